/* A panel of a few columns' vectors is laid out coordinate by coordinate, and several rows run
 * against it at once with all their sums in registers. The first two groups of rows prefetch the
 * next panel, or else wide rows would wait for memory half of the time. */
#include "base/lanes.h"
#include "items/vector/rows/pairs.h"

#ifdef MC_AVX2
#include <immintrin.h>
#endif

enum { HEIGHT = MC_REGISTERS * 3 / 8, LOW = 4, WIDTH = 2 * MC_LANES, DEPTH = 256 };

typedef double panel_line[WIDTH];

/* A run of coordinates of up to WIDTH vectors. */
typedef struct {
    size_t first, depth, width;
    const double *values; /* a panel_line for each coordinate */
    const char *ahead;    /* a line of the cache for each coordinate, to be prefetched meanwhile */
} panel;

#ifdef MC_AVX2
/* Transposes four coordinates of four vectors. */
MC_INLINE void pack_square(panel_line *lines, const double *const *vectors, size_t k, size_t j)
{
    const __m256d a = _mm256_loadu_pd(vectors[j] + k);
    const __m256d b = _mm256_loadu_pd(vectors[j + 1] + k);
    const __m256d c = _mm256_loadu_pd(vectors[j + 2] + k);
    const __m256d d = _mm256_loadu_pd(vectors[j + 3] + k);
    const __m256d even[] = {_mm256_unpacklo_pd(a, b), _mm256_unpacklo_pd(c, d)};
    const __m256d odd[] = {_mm256_unpackhi_pd(a, b), _mm256_unpackhi_pd(c, d)};
    _mm256_storeu_pd(&lines[k][j], _mm256_permute2f128_pd(even[0], even[1], 0x20));
    _mm256_storeu_pd(&lines[k + 1][j], _mm256_permute2f128_pd(odd[0], odd[1], 0x20));
    _mm256_storeu_pd(&lines[k + 2][j], _mm256_permute2f128_pd(even[0], even[1], 0x31));
    _mm256_storeu_pd(&lines[k + 3][j], _mm256_permute2f128_pd(odd[0], odd[1], 0x31));
}
#endif

/* Lanes past the last column repeat it, and their sums are thrown away. */
static void pack(panel_line *lines, const panel *packed, mc_vectors columns, size_t column)
{
    const size_t first = mc_min(packed->first, columns.matrix->size2);
    const size_t present = mc_min(packed->depth, columns.matrix->size2 - first);
    const double *vectors[WIDTH];
    for (size_t j = 0; j < WIDTH; j++) {
        const size_t item = mc_at(columns.index, column + mc_min(j, packed->width - 1));
        vectors[j] = mc_row(columns.matrix, item) + first;
    }
    size_t k = 0;
#ifdef MC_AVX2
    for (; k + 4 <= present; k += 4)
        for (size_t j = 0; j < WIDTH; j += 4)
            pack_square(lines, vectors, k, j);
#endif
    for (; k < present; k++)
        for (size_t j = 0; j < WIDTH; j++)
            lines[k][j] = vectors[j][k];
    if (present < packed->depth)
        memset(lines[present], 0, (packed->depth - present) * sizeof *lines);
}

double *MC_SIMD(mc_pack_panels)(const gsl_matrix *matrix, mc_context *context)
{
    const mc_vectors all = {matrix, mc_range(0, matrix->size1)};
    panel_line *lines =
        mc_allocate_raw(mc_parts(matrix->size1, WIDTH) * matrix->size2, sizeof *lines, context);
    for (size_t j = 0; lines != NULL && j < matrix->size1; j += WIDTH) {
        const panel whole = {0, matrix->size2, mc_min(WIDTH, matrix->size1 - j)};
        pack(lines + j / WIDTH * matrix->size2, &whole, all, j);
    }
    return (double *)lines;
}

/* The values of the panel that begins at a column: those packed beforehand, or else packed into the
 * buffer. */
MC_INLINE const double *find_panel(panel_line *buffer, const panel *packed, mc_vectors columns,
                                   size_t column)
{
    const size_t item = columns.index.first + column, length = columns.matrix->size2;
    if (columns.panels != NULL && columns.index.list == NULL && item % WIDTH == 0 &&
        packed->first + packed->depth <= length)
        return columns.panels + item * length + packed->first * WIDTH;
    pack(buffer, packed, columns, column);
    return buffer[0];
}

/* An addition done as a fused multiply-add, for loops in which the adders are the bottleneck. */
MC_INLINE mc_lanes add_by_fma(mc_lanes sum, mc_lanes term)
{
    return mc_multiply_add(term, mc_broadcast(1), sum);
}

MC_INLINE mc_lanes add_term(mc_measure measure, mc_lanes sum, mc_lanes x, mc_lanes z)
{
    const mc_lanes difference = x - z;
    switch (measure) {
    case MC_PRODUCTS:
        return mc_multiply_add(x, z, sum);
    case MC_SQUARES:
        return mc_multiply_add(difference, difference, sum);
    case MC_ABSOLUTES:
        return add_by_fma(sum, mc_absolute(difference));
    case MC_MINIMA:
        return add_by_fma(sum, mc_lesser(x, z));
    default:
        return sum + mc_keep(x + z > 0, difference * difference / (x + z));
    }
}

/* Continues the sums of height rows against a full panel; they lie in rows of the given stride. */
MC_INLINE void run_block(mc_measure measure, size_t height, const double *const *rows,
                         const panel *packed, double *sums, size_t stride)
{
    mc_lanes sum[HEIGHT][2];
    for (size_t i = 0; i < height; i++)
        for (size_t half = 0; half < 2; half++)
            sum[i][half] =
                packed->first > 0 ? mc_load(sums + i * stride + half * MC_LANES) : mc_broadcast(0);
    for (size_t k = 0; k < packed->depth; k++) {
        __builtin_prefetch(packed->ahead + k * MC_CACHE_LINE, 0, 2);
        const mc_lanes left = mc_load(packed->values + k * WIDTH);
        const mc_lanes right = mc_load(packed->values + k * WIDTH + MC_LANES);
        for (size_t i = 0; i < height; i++) {
            const mc_lanes x = mc_broadcast(rows[i][k]);
            sum[i][0] = add_term(measure, sum[i][0], x, left);
            sum[i][1] = add_term(measure, sum[i][1], x, right);
        }
    }
    for (size_t i = 0; i < height; i++)
        for (size_t half = 0; half < 2; half++)
            mc_store(sums + i * stride + half * MC_LANES, sum[i][half]);
}

/* The same from a given row on, against any panel. A narrow one goes through a buffer. */
MC_INLINE void run_rows(mc_measure measure, size_t height, mc_vectors rows, size_t row,
                        const panel *packed, gsl_matrix *tile, size_t column)
{
    const double *vectors[HEIGHT];
    for (size_t i = 0; i < height; i++)
        vectors[i] = mc_row(rows.matrix, mc_at(rows.index, row + i)) + packed->first;
    if (packed->width == WIDTH) {
        run_block(measure, height, vectors, packed, mc_row(tile, row) + column, tile->tda);
        return;
    }
    const size_t size = packed->width * sizeof(double);
    double buffer[HEIGHT * WIDTH] = {0};
    for (size_t i = 0; packed->first > 0 && i < height; i++)
        memcpy(buffer + i * WIDTH, mc_row(tile, row + i) + column, size);
    run_block(measure, height, vectors, packed, buffer, WIDTH);
    for (size_t i = 0; i < height; i++)
        memcpy(mc_row(tile, row + i) + column, buffer + i * WIDTH, size);
}

MC_INLINE void run_tile(mc_measure measure, mc_vectors rows, mc_vectors columns, gsl_matrix *tile)
{
    /* Some measures need more registers for their terms, and leave fewer for sums. */
    const size_t height = measure == MC_PRODUCTS || measure == MC_SQUARES ? HEIGHT : HEIGHT * 2 / 3;
    _Alignas(64) panel_line buffer[DEPTH];
    panel packed;
    for (packed.first = 0; packed.first < rows.matrix->size2; packed.first += DEPTH) {
        packed.depth = mc_min(DEPTH, rows.matrix->size2 - packed.first);
        for (size_t j = 0; j < columns.index.count; j += WIDTH) {
            packed.width = mc_min(WIDTH, columns.index.count - j);
            packed.values = find_panel(buffer, &packed, columns, j);
            const bool has_next = packed.values != buffer[0] && j + WIDTH < columns.index.count;
            const char *next =
                (const char *)(packed.values + (has_next ? columns.matrix->size2 * WIDTH : 0));
            packed.ahead = next;
            size_t i = 0;
            for (; i + height <= rows.index.count; i += height) {
                run_rows(measure, height, rows, i, &packed, tile, j);
                if (sizeof(panel_line) > MC_CACHE_LINE)
                    packed.ahead = next + packed.depth * MC_CACHE_LINE;
            }
            for (; i + LOW <= rows.index.count; i += LOW)
                run_rows(measure, LOW, rows, i, &packed, tile, j);
            for (; i < rows.index.count; i++)
                run_rows(measure, 1, rows, i, &packed, tile, j);
        }
    }
}

void MC_SIMD(mc_measure_pairs)(mc_measure measure, mc_vectors rows, mc_vectors columns,
                               gsl_matrix *tile)
{
    switch (measure) {
    case MC_PRODUCTS:
        run_tile(MC_PRODUCTS, rows, columns, tile);
        break;
    case MC_SQUARES:
        run_tile(MC_SQUARES, rows, columns, tile);
        break;
    case MC_ABSOLUTES:
        run_tile(MC_ABSOLUTES, rows, columns, tile);
        break;
    case MC_MINIMA:
        run_tile(MC_MINIMA, rows, columns, tile);
        break;
    case MC_CHI_SQUARES:
        run_tile(MC_CHI_SQUARES, rows, columns, tile);
        break;
    }
}

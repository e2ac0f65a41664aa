/* The scheme is that of pairs_simd.c. Each run of DEPTH coordinates is summed apart, which keeps
 * the rounding error of a long row near that of a short one. */
#include "base/floats.h"
#include "items/vector/rows/single_pairs.h"

enum { HEIGHT = MC_REGISTERS * 3 / 8, LOW = 4, WIDTH = 2 * MC_FLOAT_LANES, DEPTH = 256 };

/* Where a block's operands and sums lie. A panel has WIDTH values for each coordinate. */
typedef struct {
    mc_single_vectors rows;
    size_t first, depth; /* of the run of coordinates */
    const float *panel;
    gsl_matrix_float sums; /* the panel's columns of the tile */
    const char *ahead;     /* a line of the cache for each coordinate, to be prefetched */
} block;

/* Lanes past the last vector repeat it. */
static void pack(float *panel, mc_single_vectors vectors, size_t column, size_t first, size_t depth)
{
    for (size_t j = 0; j < WIDTH; j++) {
        const size_t item = mc_at(vectors.index, mc_min(column + j, vectors.index.count - 1));
        const float *vector = mc_single_row(vectors.matrix, item) + first;
        for (size_t k = 0; k < depth; k++)
            panel[k * WIDTH + j] = vector[k];
    }
}

void MC_SIMD(mc_pack_single_panels)(const gsl_matrix_float *matrix, float *panels)
{
    const mc_single_vectors all = {matrix, mc_range(0, matrix->size1)};
    const size_t length = matrix->size2;
    for (size_t j = 0; j < matrix->size1; j += WIDTH)
        for (size_t k = 0; k < length; k += DEPTH)
            pack(panels + j * length + k * WIDTH, all, j, k, mc_min(DEPTH, length - k));
}

MC_INLINE mc_floats add_term(mc_measure measure, mc_floats sum, mc_floats x, mc_floats z)
{
    if (measure == MC_PRODUCTS)
        return mc_multiply_add_floats(x, z, sum);
    const mc_floats difference = x - z;
    if (measure == MC_SQUARES)
        return mc_multiply_add_floats(difference, difference, sum);
    return sum + (mc_floats)((mc_float_mask)difference & INT32_MAX);
}

MC_INLINE void add_sums(const block *part, size_t row, mc_floats left, mc_floats right)
{
    float *sums = mc_single_row(&part->sums, row);
    if (part->sums.size2 == WIDTH) {
        if (part->first > 0) {
            left += mc_load_floats(sums);
            right += mc_load_floats(sums + MC_FLOAT_LANES);
        }
        mc_store_floats(sums, left);
        mc_store_floats(sums + MC_FLOAT_LANES, right);
        return;
    }
    float line[WIDTH];
    mc_store_floats(line, left);
    mc_store_floats(line + MC_FLOAT_LANES, right);
    for (size_t j = 0; j < part->sums.size2; j++)
        sums[j] = part->first > 0 ? line[j] + sums[j] : line[j];
}

MC_INLINE void run_rows(mc_measure measure, size_t height, const block *part, size_t row)
{
    const float *x[HEIGHT];
    mc_floats left[HEIGHT], right[HEIGHT];
    for (size_t i = 0; i < height; i++) {
        x[i] = mc_single_row(part->rows.matrix, mc_at(part->rows.index, row + i)) + part->first;
        left[i] = right[i] = mc_broadcast_float(0);
    }
    for (size_t k = 0; k < part->depth; k++) {
        __builtin_prefetch(part->ahead + k * MC_CACHE_LINE, 0, 2);
        const mc_floats low = mc_load_floats(part->panel + k * WIDTH);
        const mc_floats high = mc_load_floats(part->panel + k * WIDTH + MC_FLOAT_LANES);
        for (size_t i = 0; i < height; i++) {
            left[i] = add_term(measure, left[i], mc_broadcast_float(x[i][k]), low);
            right[i] = add_term(measure, right[i], mc_broadcast_float(x[i][k]), high);
        }
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < height; i++)
        add_sums(part, row + i, left[i], right[i]);
}

MC_INLINE void run_tile(mc_measure measure, mc_single_vectors rows, mc_single_vectors columns,
                        gsl_matrix_float *tile)
{
    const size_t length = rows.matrix->size2;
    const bool is_packed =
        columns.panels != NULL && columns.index.list == NULL && columns.index.first % WIDTH == 0;
    _Alignas(64) float buffer[DEPTH * WIDTH];
    for (size_t k = 0; k < length; k += DEPTH)
        for (size_t j = 0; j < tile->size2; j += WIDTH) {
            block part = {rows, k, mc_min(DEPTH, length - k),
                          is_packed
                              ? columns.panels + (columns.index.first + j) * length + k * WIDTH
                              : buffer,
                          mc_single_part(tile, 0, j, tile->size1, mc_min(WIDTH, tile->size2 - j))};
            if (!is_packed)
                pack(buffer, columns, j, k, part.depth);
            const bool has_next = is_packed && j + WIDTH < tile->size2;
            const char *next = (const char *)(part.panel + (has_next ? length * WIDTH : 0));
            part.ahead = next;
            size_t i = 0;
            for (; i + HEIGHT <= tile->size1; i += HEIGHT) {
                run_rows(measure, HEIGHT, &part, i);
                if (WIDTH * sizeof(float) > MC_CACHE_LINE)
                    part.ahead = next + part.depth * MC_CACHE_LINE;
            }
            for (; i + LOW <= tile->size1; i += LOW)
                run_rows(measure, LOW, &part, i);
            for (; i < tile->size1; i++)
                run_rows(measure, 1, &part, i);
        }
}

void MC_SIMD(mc_measure_single_pairs)(mc_measure measure, mc_single_vectors rows,
                                      mc_single_vectors columns, gsl_matrix_float *tile)
{
    if (measure == MC_PRODUCTS)
        run_tile(MC_PRODUCTS, rows, columns, tile);
    else if (measure == MC_SQUARES)
        run_tile(MC_SQUARES, rows, columns, tile);
    else
        run_tile(MC_ABSOLUTES, rows, columns, tile);
}

/* Products of dense vectors of small counts. Each vector lies in one piece, so that scattered
 * columns cost no more than consecutive ones. */
#include "base/lanes.h"
#include "items/counts/sparse_index.h"

#ifdef MC_AVX2
#include <immintrin.h>
#endif

enum { HEIGHT = 2, WIDTH = 4 };

#ifdef MC_AVX2
/* Compilers keep the result of this load in a register, where they would repeat a plain one. */
MC_INLINE __m256i load(const void *vector, size_t offset)
{
    return _mm256_lddqu_si256((const void *)((const char *)vector + offset));
}

/* No part of a sum carries into the next, so additions of any width serve. */
MC_INLINE __m256i add_products(bool narrow, __m256i sum, __m256i x, __m256i z)
{
    return sum + (narrow ? _mm256_maddubs_epi16(x, z) : _mm256_madd_epi16(x, z));
}

/* The totals of four registers. */
MC_INLINE __m256d totals(bool narrow, const __m256i sums[WIDTH])
{
    __m256i wide[WIDTH];
    for (size_t j = 0; j < WIDTH; j++)
        wide[j] = narrow ? _mm256_madd_epi16(sums[j], _mm256_set1_epi16(1)) : sums[j];
    const __m256i halves =
        _mm256_hadd_epi32(_mm256_hadd_epi32(wide[0], wide[1]), _mm256_hadd_epi32(wide[2], wide[3]));
    return _mm256_cvtepi32_pd(
        _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

MC_INLINE void run_block(bool narrow, size_t height, mc_dense rows, size_t row,
                         const void *const *columns, double *products, size_t stride)
{
    __m256i sums[HEIGHT][WIDTH] = {0};
    for (size_t k = 0; k < rows.size; k += MC_DENSE_STEP)
        for (size_t j = 0; j < WIDTH; j++) {
            const __m256i z = load(columns[j], k);
            for (size_t i = 0; i < height; i++)
                sums[i][j] =
                    add_products(narrow, sums[i][j], load(mc_dense_vector(rows, row + i), k), z);
        }
    for (size_t i = 0; i < height; i++)
        _mm256_storeu_pd(products + i * stride, totals(narrow, sums[i]));
}
#else
MC_INLINE int16_t cell(bool narrow, const void *vector, size_t k)
{
    return (int16_t)(narrow ? ((const uint8_t *)vector)[k] : ((const int16_t *)vector)[k]);
}

MC_INLINE void run_block(bool narrow, size_t height, mc_dense rows, size_t row,
                         const void *const *columns, double *products, size_t stride)
{
    for (size_t i = 0; i < height; i++) {
        const void *x = mc_dense_vector(rows, row + i);
        int32_t sums[WIDTH] = {0};
        for (size_t k = 0; k < rows.size / (narrow ? 1 : 2); k++)
            for (size_t j = 0; j < WIDTH; j++)
                sums[j] += cell(narrow, x, k) * cell(narrow, columns[j], k);
        for (size_t j = 0; j < WIDTH; j++)
            products[i * stride + j] = sums[j];
    }
}
#endif

MC_INLINE void run_tile(bool narrow, mc_dense rows, mc_dense columns, mc_index chosen,
                        gsl_matrix *tile)
{
    for (size_t j = 0; j < chosen.count; j += WIDTH) {
        /* Lanes past the last column repeat it, and their products are discarded. */
        const size_t width = mc_min(WIDTH, chosen.count - j);
        const void *vectors[WIDTH];
        for (size_t k = 0; k < WIDTH; k++)
            vectors[k] = mc_dense_vector(columns, mc_at(chosen, j + mc_min(k, width - 1)));
        size_t i = 0;
        for (; width == WIDTH && i + HEIGHT <= tile->size1; i += HEIGHT)
            run_block(narrow, HEIGHT, rows, i, vectors, mc_row(tile, i) + j, tile->tda);
        for (; i < tile->size1; i++) {
            double products[WIDTH];
            run_block(narrow, 1, rows, i, vectors, products, WIDTH);
            for (size_t k = 0; k < width; k++)
                mc_row(tile, i)[j + k] = products[k];
        }
    }
}

void MC_SIMD(mc_dense_multiply)(mc_dense rows, mc_dense columns, mc_index chosen, gsl_matrix *tile)
{
    if (columns.narrow)
        run_tile(true, rows, columns, chosen, tile);
    else
        run_tile(false, rows, columns, chosen, tile);
}

#include "gram/row_sums_simd.h"

#include "base/floats.h"

#include <stdbool.h>

/* So many rows are added between the load and the store of a sum. */
enum { HEIGHT = 8 };

/* Rows of floats, or else of doubles. */
typedef struct {
    bool is_single;
    const float *const *singles;
    const double *const *doubles;
    const double *factors;
} terms;

MC_INLINE void add_band(terms all, size_t first, size_t height, double *restrict sums, size_t width)
{
    size_t j = 0;
    for (; j + MC_LANES <= width; j += MC_LANES) {
        mc_lanes sum = mc_load(sums + j);
        for (size_t i = first; i < first + height; i++)
            sum = mc_multiply_add(all.is_single ? mc_load_widened(all.singles[i] + j)
                                                : mc_load(all.doubles[i] + j),
                                  mc_broadcast(all.factors[i]), sum);
        mc_store(sums + j, sum);
    }
    for (; j < width; j++)
        for (size_t i = first; i < first + height; i++)
            sums[j] += all.factors[i] * (all.is_single ? all.singles[i][j] : all.doubles[i][j]);
}

MC_INLINE void add_all(terms all, size_t count, double *sums, size_t width)
{
    size_t i = 0;
    for (; i + HEIGHT <= count; i += HEIGHT)
        add_band(all, i, HEIGHT, sums, width);
    for (; i < count; i++)
        add_band(all, i, 1, sums, width);
}

void MC_SIMD(mc_add_rows)(const double *const *rows, const double *factors, size_t count,
                          double *sums, size_t width)
{
    add_all((terms){false, .doubles = rows, .factors = factors}, count, sums, width);
}

void MC_SIMD(mc_add_single_rows)(const float *const *rows, const double *factors, size_t count,
                                 double *sums, size_t width)
{
    add_all((terms){true, .singles = rows, .factors = factors}, count, sums, width);
}

void MC_SIMD(mc_dot_rows)(const double *const *rows, const double *vector, size_t count,
                          double *dots, size_t width)
{
    for (size_t i = 0; i < count; i++) {
        mc_lanes sum = {0};
        size_t j = 0;
        for (; j + MC_LANES <= width; j += MC_LANES)
            sum = mc_multiply_add(mc_load(rows[i] + j), mc_load(vector + j), sum);
        for (dots[i] = mc_sum_lanes(sum); j < width; j++)
            dots[i] += rows[i][j] * vector[j];
    }
}

#include "base/lanes.h"
#include "items/vector/scaled/pulls.h"

void MC_SIMD(mc_add_sign_pulls)(const gsl_matrix *weights, size_t first, const gsl_matrix *values,
                                gsl_matrix *pulls)
{
    for (size_t i = 0; i < weights->size1; i++)
        for (size_t j = 0; j < values->size1; j++) {
            const size_t item = first + i;
            const double *w = mc_row(weights, i), *z = mc_row(values, j);
            double *pull = mc_row(pulls, j);
            const mc_lanes x = mc_broadcast(z[item]);
            mc_lanes sum = mc_broadcast(0);
            size_t k = 0;
            for (; k + MC_LANES <= item; k += MC_LANES) {
                const mc_lanes other = mc_load(z + k), weight = mc_load(w + k);
                const mc_lanes term = mc_keep(x > other, weight) - mc_keep(x < other, weight);
                sum += term;
                mc_store(pull + k, mc_load(pull + k) - term);
            }
            pull[item] += mc_sum_lanes(sum);
            for (; k < item; k++) {
                const double term = w[k] * ((z[item] > z[k]) - (z[item] < z[k]));
                pull[item] += term;
                pull[k] -= term;
            }
        }
}

void MC_SIMD(mc_add_mismatches)(const gsl_matrix *weights, size_t first, const gsl_matrix *values,
                                double *sums)
{
    for (size_t i = 0; i < weights->size1; i++)
        for (size_t c = 0; c < values->size1; c++) {
            const size_t item = first + i;
            const double *w = mc_row(weights, i), *z = mc_row(values, c);
            const mc_lanes x = mc_broadcast(z[item]);
            mc_lanes even = mc_broadcast(0), odd = even;
            size_t k = 0;
            for (; k + 2 * (size_t)MC_LANES <= item; k += 2 * (size_t)MC_LANES) {
                even += mc_keep(x != mc_load(z + k), mc_load(w + k));
                odd += mc_keep(x != mc_load(z + k + MC_LANES), mc_load(w + k + MC_LANES));
            }
            double sum = mc_sum_lanes(even + odd);
            for (; k < item; k++)
                sum += z[item] != z[k] ? w[k] : 0;
            sums[c] += sum;
        }
}

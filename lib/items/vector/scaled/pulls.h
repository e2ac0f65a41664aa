/* The inner loops of the gradient of a weighted sum of distances. */
#ifndef MERCER_ITEMS_VECTOR_SCALED_PULLS_H
#define MERCER_ITEMS_VECTOR_SCALED_PULLS_H

#include "base/memory.h"
#include "base/simd.h"

/* The weights are for the items from first on, each against those before it. The values have a row
 * for each coordinate or category, and a column for each item. */

/* Adds to each pull the derivative by that value of the weighted sum of L1 distances. */
MC_SIMD_DECLARE(void, mc_add_sign_pulls,
                (const gsl_matrix *weights, size_t first, const gsl_matrix *values,
                 gsl_matrix *pulls));
#define mc_add_sign_pulls MC_SIMD_PICK(mc_add_sign_pulls)

/* Adds to each category's sum the weights of the pairs that differ in it. */
MC_SIMD_DECLARE(void, mc_add_mismatches,
                (const gsl_matrix *weights, size_t first, const gsl_matrix *values, double *sums));
#define mc_add_mismatches MC_SIMD_PICK(mc_add_mismatches)

#endif

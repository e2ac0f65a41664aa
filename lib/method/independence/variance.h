/* The null moments of the conditional test, from factors X and Y of A = X'X and B = Y'Y. Under the
 * null the terms A_ij B_ij off the diagonal are uncorrelated, with a mean of 0. So trace(AB) has as
 * its mean the sum of those on the diagonal, and as its variance twice the sum of the squares of
 * the others. */
#ifndef MERCER_METHOD_INDEPENDENCE_VARIANCE_H
#define MERCER_METHOD_INDEPENDENCE_VARIANCE_H

#include "method/independence/null.h"

/* A factor, which is taken to be scaled to a trace of 1, so that no sum overflows. */
typedef struct {
    const gsl_matrix *rows;
    double trace; /* above 0 */
} mc_scaled_factor;

/* The diagonal of its kernel. The caller frees it. */
double *mc_scaled_diagonal(mc_scaled_factor x, mc_context *context);

/* Ways to the sum of the squares. A way that would lose digits, or take longer than all pairs,
 * gives way to all pairs. */
typedef enum {
    MC_BY_PRODUCTS, /* exact, in time n (rank of X times rank of Y)^2 */
    MC_BY_SAMPLE,   /* unbiased, with a standard error of 1%, in time that does not grow with n */
    MC_BY_PAIRS     /* exact, in time n^2 (rank of X + rank of Y) */
} mc_summation;

mc_summation mc_cheapest_summation(const gsl_matrix *x_rows, const gsl_matrix *y_rows);

mc_status mc_residual_moments(mc_scaled_factor x, mc_scaled_factor y, mc_summation way,
                              mc_null_moments *null, mc_context *context);

#endif

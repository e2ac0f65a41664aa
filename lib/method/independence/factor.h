/* Tests of independence on low-rank factors of kernels. A factor is made once for each variable,
 * and serves every test that it takes part in. */
#ifndef MERCER_METHOD_INDEPENDENCE_FACTOR_H
#define MERCER_METHOD_INDEPENDENCE_FACTOR_H

#include "lowrank/pivot.h"
#include "mercer/independence.h"

/* An F with a row for each dimension, perhaps none, and a column for each item, such that F'F is
 * the centred kernel but for a fraction of its trace, the tolerance. It misses more if the rank or
 * the budget limits its rows. A clearly indefinite kernel is an error. The caller frees it. */
gsl_matrix *mc_centered_factor(mc_kernel *kernel, double tolerance, size_t rank,
                               mc_context *context);

/* The two steps of that. The first sets a struct of all zeros, which the caller clears even on
 * failure. The second makes the factor's rows orthogonal, longest first, and moves those that the
 * tolerance can spare to the residual. */
mc_status mc_pivot_centered(mc_kernel *kernel, double tolerance, size_t rank, mc_pivoted *pivoted,
                            mc_context *context);
mc_status mc_keep_principal_rows(mc_pivoted *pivoted, double tolerance, mc_context *context);

/* The budget is shared by so many matrices of a factor's size. */
enum { MC_FACTOR_COPIES = 8 };

/* How many rows the budget allows a factor of so many items. */
size_t mc_affordable_rank(size_t size, const mc_context *context);

/* HSIC on two factors of the same items, with the gamma approximation. */
mc_status mc_test_factors(const gsl_matrix *x_rows, const gsl_matrix *y_rows,
                          mc_test_result *result, mc_context *context);

/* The same on their residuals from regressions, which is the test of Zhang, Peters, Janzing and
 * Schoelkopf (2011). Residuals are smaller than the noise, and correlated, so the moments that they
 * suggest for the null are multiplied by a correction. */
mc_status mc_test_residuals(const gsl_matrix *x_rows, const gsl_matrix *y_rows, double correction,
                            mc_test_result *result, mc_context *context);

#endif

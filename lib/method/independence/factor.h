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

/* Its first step, after which the rows are not yet orthogonal. It sets a struct of all zeros, which
 * the caller clears even on failure. */
mc_status mc_pivot_centered(mc_kernel *kernel, double tolerance, size_t rank, mc_pivoted *pivoted,
                            mc_context *context);

/* How many of a factor's squared singular values, largest first, the tolerance needs. It adds the
 * others to the residual. */
size_t mc_count_principal(const double *squares, size_t count, double tolerance, double trace,
                          double *residual);

/* Centres each row of a factor, and so its kernel. The trace takes the residual as it was. */
void mc_center_factor(mc_pivoted *pivoted);

/* Up to so many items, or if a matrix is stored, a pass over all pairs costs little. */
enum { MC_FEW_ITEMS = 2048 };
bool mc_visits_all_pairs(const mc_kernel *kernel);

/* Numbers that, taken as the means of a prepared kernel's rows, move its origin to the mean of a
 * few seeded items. That makes it semi-definite if centring does. The caller frees them. */
double *mc_anchored_means(const mc_kernel *kernel, mc_context *context);

/* Centring by means m gives k(x,z) - m(x) - m(z) + the mean of m. This shifts them all alike, so
 * that the constant takes the place of that mean. */
void mc_shift_means(double *means, size_t count, double constant);

/* Fails if the audit of a factor finds its kernel indefinite. */
mc_status mc_require_sound_pairs(const mc_kernel *kernel, mc_index items, const double *means,
                                 const mc_pivoted *pivoted, mc_context *context);

/* Fails unless the error of an indefinite kernel's factor, on the diagonal, is next to nothing. */
mc_status mc_require_slight_error(double error, double trace, mc_context *context);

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

/* The tests on factors X and Y, which stand for A = X'X and B = Y'Y. Both rest on trace(AB), the
 * sum of the squares of XY'. They work as if A and B had a trace of 1, to avoid overflow. */
#include "linalg/rows.h"
#include "method/independence/factor.h"
#include "method/independence/variance.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <math.h>

/* The sum of the squares of XY'. */
static mc_status cross_squares(mc_scaled_factor x, mc_scaled_factor y, double *sum,
                               mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *cross = mc_matrix_new(x.rows->size1, y.rows->size1, context);
    if (cross == NULL)
        return context->status;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1 / (sqrt(x.trace) * sqrt(y.trace)), x.rows, y.rows, 0,
                   cross);
    *sum = mc_sum_of_squares(cross);
    return MC_OK;
}

static mc_status find_sums(mc_scaled_factor x, mc_matrix_sums *sums, mc_context *context)
{
    const size_t size = x.rows->size2;
    MC_AUTO double *diagonal = mc_scaled_diagonal(x, context);
    if (diagonal == NULL)
        return context->status;
    const gsl_matrix row = mc_view(diagonal, 1, size);
    *sums = (mc_matrix_sums){.trace = 1, .diagonal_squares = mc_sum_of_squares(&row)};
    return cross_squares(x, x, &sums->squares, context);
}

static mc_status residual_moments(mc_scaled_factor x, mc_scaled_factor y, double correction,
                                  mc_null_moments *null, mc_context *context)
{
    MC_TRY(mc_residual_moments(x, y, mc_cheapest_summation(x.rows, y.rows), null, context));
    null->mean *= correction;
    null->variance *= correction * correction;
    return MC_OK;
}

static mc_status permutation_moments(mc_scaled_factor x, mc_scaled_factor y, mc_null_moments *null,
                                     mc_context *context)
{
    mc_matrix_sums a = {0}, b = {0};
    MC_TRY(find_sums(x, &a, context));
    MC_TRY(find_sums(y, &b, context));
    *null = mc_permutation_moments(a, b, x.rows->size2);
    return MC_OK;
}

/* The correction is NULL unless the factors are residuals. */
static mc_status test(const gsl_matrix *x_rows, const gsl_matrix *y_rows, const double *correction,
                      mc_test_result *result, mc_context *context)
{
    const mc_scaled_factor x = {x_rows, mc_sum_of_squares(x_rows)},
                           y = {y_rows, mc_sum_of_squares(y_rows)};
    if (x.trace < DBL_MIN || y.trace < DBL_MIN)
        return mc_set_test_result(0, 1, result, context);
    double product = 0;
    mc_null_moments null = {0};
    MC_TRY(cross_squares(x, y, &product, context));
    MC_TRY(correction != NULL ? residual_moments(x, y, *correction, &null, context)
                              : permutation_moments(x, y, &null, context));
    const double n = (double)x_rows->size2;
    return mc_set_test_result(product * (x.trace / n) * (y.trace / n), mc_gamma_tail(product, null),
                              result, context);
}

mc_status mc_test_factors(const gsl_matrix *x_rows, const gsl_matrix *y_rows,
                          mc_test_result *result, mc_context *context)
{
    return test(x_rows, y_rows, NULL, result, context);
}

mc_status mc_test_residuals(const gsl_matrix *x_rows, const gsl_matrix *y_rows, double correction,
                            mc_test_result *result, mc_context *context)
{
    return test(x_rows, y_rows, &correction, result, context);
}

/* The tests on factors X and Y, which stand for A = X'X and B = Y'Y. Both rest on trace(AB), the
 * sum of the squares of XY'. They work as if A and B had a trace of 1, to avoid overflow. */
#include "base/array.h"
#include "base/parallel.h"
#include "linalg/rows.h"
#include "method/independence/factor.h"
#include "method/independence/null.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <math.h>

enum { TILE = 64 };

typedef struct {
    const gsl_matrix *rows;
    double trace;
} scaled;

/* The sum of the squares of XY'. */
static mc_status cross_squares(scaled x, scaled y, double *sum, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *cross = mc_matrix_new(x.rows->size1, y.rows->size1, context);
    if (cross == NULL)
        return context->status;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1 / (sqrt(x.trace) * sqrt(y.trace)), x.rows, y.rows, 0,
                   cross);
    *sum = mc_sum_of_squares(cross);
    return MC_OK;
}

static mc_status find_sums(scaled x, mc_matrix_sums *sums, mc_context *context)
{
    const size_t size = x.rows->size2;
    MC_AUTO double *diagonal = mc_allocate(size, sizeof *diagonal, context);
    if (diagonal == NULL)
        return context->status;
    for (size_t k = 0; k < x.rows->size1; k++)
        for (size_t i = 0; i < size; i++)
            diagonal[i] += mc_row(x.rows, k)[i] * mc_row(x.rows, k)[i];
    mc_array_affine(diagonal, size, 1 / x.trace, 0);
    const gsl_matrix row = mc_view(diagonal, 1, size);
    *sums = (mc_matrix_sums){.trace = 1, .diagonal_squares = mc_sum_of_squares(&row)};
    return cross_squares(x, x, &sums->squares, context);
}

typedef struct {
    scaled x, y;
    gsl_matrix *workspace; /* two tiles for each worker */
    double *diagonal;      /* for each band, the sum of A_ii B_ii */
    double *off_diagonal;  /* and of (A_ij B_ij)^2 for j < i */
} moment_pass;

static gsl_matrix fill_tile(scaled x, mc_index rows, mc_index columns, double *workspace)
{
    const gsl_matrix left = mc_part(x.rows, 0, rows.first, x.rows->size1, rows.count);
    const gsl_matrix right = mc_part(x.rows, 0, columns.first, x.rows->size1, columns.count);
    gsl_matrix tile = mc_view(workspace, rows.count, columns.count);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1 / x.trace, &left, &right, 0, &tile);
    return tile;
}

static mc_status sum_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)context;
    const moment_pass *job = data;
    const mc_index items = mc_range(0, job->x.rows->size2);
    const mc_index rows = mc_slice(items, step * TILE, TILE);
    for (size_t first = 0; first <= rows.first; first += TILE) {
        const mc_index columns = mc_slice(items, first, TILE);
        const gsl_matrix a = fill_tile(job->x, rows, columns, mc_row(job->workspace, 2 * worker));
        const gsl_matrix b =
            fill_tile(job->y, rows, columns, mc_row(job->workspace, 2 * worker + 1));
        const gsl_matrix products = mc_view(a.data, 1, rows.count * columns.count);
        for (size_t i = 0; i < products.size2; i++)
            a.data[i] *= b.data[i];
        for (size_t i = 0; first == rows.first && i < rows.count; i++) {
            job->diagonal[step] += mc_row(&a, i)[i];
            for (size_t j = i; j < columns.count; j++)
                mc_row(&a, i)[j] = 0;
        }
        job->off_diagonal[step] += mc_sum_of_squares(&products);
    }
    return MC_OK;
}

/* Under the null the terms A_ij B_ij off the diagonal are uncorrelated, with a mean of 0. */
static mc_status residual_moments(scaled x, scaled y, double correction, mc_null_moments *null,
                                  mc_context *context)
{
    const size_t bands = mc_parts(x.rows->size2, TILE);
    MC_AUTO_MATRIX gsl_matrix *workspace =
        mc_matrix_new(2 * context->threads, (size_t)TILE * TILE, context);
    MC_AUTO double *sums = mc_allocate(2 * bands, sizeof *sums, context);
    if (workspace == NULL || sums == NULL)
        return context->status;
    moment_pass job = {x, y, workspace, sums, sums + bands};
    MC_TRY(mc_parallel(&(mc_loop){"testing", bands, sum_band, .data = &job}, context));
    null->mean = correction * mc_array_sum(job.diagonal, bands);
    null->variance = 4 * correction * correction * mc_array_sum(job.off_diagonal, bands);
    return MC_OK;
}

static mc_status permutation_moments(scaled x, scaled y, mc_null_moments *null, mc_context *context)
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
    const scaled x = {x_rows, mc_sum_of_squares(x_rows)}, y = {y_rows, mc_sum_of_squares(y_rows)};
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

/* Factors of centred kernels, with as few rows as will do. */
#include "method/independence/factor.h"

#include "base/array.h"
#include "gram/centering.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"

#include <gsl/gsl_blas.h>

/* A kernel saved with few digits is slightly indefinite. Its factor may miss this fraction of the
 * trace. */
static const double FEW_DIGITS = 1e-3;

/* A row with less of the trace than this is rounding. */
static const double NEGLIGIBLE = 1e-13;

size_t mc_affordable_rank(size_t size, const mc_context *context)
{
    return context->memory / (MC_FACTOR_COPIES * sizeof(double) * mc_max(size, 1));
}

/* The sum of the absolute diagonal entries of K - F'F. The positive ones sum to the residual. */
static double diagonal_error(const mc_pivoted *pivoted)
{
    return 2 * pivoted->residual + (mc_sum_of_squares(pivoted->factor) - pivoted->trace);
}

mc_status mc_pivot_centered(mc_kernel *kernel, double tolerance, size_t rank, mc_pivoted *pivoted,
                            mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    const mc_index items = mc_range(0, size);
    const size_t row_bytes = MC_FACTOR_COPIES * sizeof(double) * size;
    MC_TRY(mc_require_memory((double)row_bytes, "factoring a kernel", "raise --memory", context));
    MC_TRY(mc_kernel_prepare(kernel, context));
    MC_AUTO double *means = mc_allocate(size, sizeof *means, context);
    MC_AUTO double *diagonal = mc_allocate(size, sizeof *diagonal, context);
    if (means == NULL || diagonal == NULL)
        return context->status;
    MC_TRY(mc_centering_find(kernel, means, &(double){0}, context));
    MC_TRY(mc_kernel_diagonal(kernel, items, diagonal, context));
    const double trace = mc_array_sum(diagonal, size) - mc_array_sum(means, size);
    const mc_pivot_options options = {mc_min(rank, mc_affordable_rank(size, context)),
                                      tolerance * trace, means};
    MC_TRY(mc_pivot(kernel, items, &options, pivoted, context));
    double excess = 0;
    MC_TRY(mc_pivot_audit(kernel, items, means, pivoted, &excess, context));
    if (excess > 0 ||
        (pivoted->indefinite && !(diagonal_error(pivoted) < FEW_DIGITS * pivoted->trace)))
        return mc_fail(context, MC_BAD_DATA,
                       "a kernel is indefinite, so it has no factor; save it with all its digits, "
                       "or see kcheck --repair");
    return MC_OK;
}

/* Pivots come in blocks, which may be more than the tolerance needs. */
mc_status mc_keep_principal_rows(mc_pivoted *pivoted, double tolerance, mc_context *context)
{
    const gsl_matrix *factor = pivoted->factor;
    size_t count = factor->size1;
    if (count == 0)
        return MC_OK;
    MC_AUTO_MATRIX gsl_matrix *axes = mc_matrix_new(count, count, context);
    MC_AUTO double *squares = mc_allocate(count, sizeof *squares, context);
    if (axes == NULL || squares == NULL)
        return context->status;
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, factor, 0, axes);
    MC_TRY(mc_symmetric_eigen(axes, squares, true, context));
    while (count > 0 && (pivoted->residual + squares[count - 1] <= tolerance * pivoted->trace ||
                         squares[count - 1] <= NEGLIGIBLE * pivoted->trace))
        pivoted->residual += squares[--count];
    gsl_matrix *rows = mc_matrix_new(count, factor->size2, context);
    if (rows == NULL)
        return context->status;
    const gsl_matrix kept = mc_part(axes, 0, 0, count, axes->size2);
    if (count > 0)
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &kept, factor, 0, rows);
    gsl_matrix_free(pivoted->factor);
    pivoted->factor = rows;
    return MC_OK;
}

gsl_matrix *mc_centered_factor(mc_kernel *kernel, double tolerance, size_t rank,
                               mc_context *context)
{
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    if (mc_pivot_centered(mc_kernel_uncentered(kernel), tolerance, rank, &pivoted, context) !=
            MC_OK ||
        pivoted.factor == NULL || mc_keep_principal_rows(&pivoted, tolerance, context) != MC_OK)
        return NULL;
    return MC_TAKE(pivoted.factor);
}

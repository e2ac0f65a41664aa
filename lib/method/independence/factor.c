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

enum { ANCHORS = 8 };

size_t mc_affordable_rank(size_t size, const mc_context *context)
{
    return context->memory / (MC_FACTOR_COPIES * sizeof(double) * mc_max(size, 1));
}

/* The sum of the absolute diagonal entries of K - F'F. The positive ones sum to the residual. */
static double diagonal_error(const mc_pivoted *pivoted)
{
    return 2 * pivoted->residual + (mc_sum_of_squares(pivoted->factor) - pivoted->trace);
}

bool mc_visits_all_pairs(const mc_kernel *kernel)
{
    return mc_kernel_rows(kernel) <= MC_FEW_ITEMS || mc_kernel_holds_matrix(kernel);
}

void mc_shift_means(double *means, size_t count, double constant)
{
    mc_array_affine(means, count, 1, mc_centering_of(means, count).grand_mean - constant);
}

double *mc_anchored_means(const mc_kernel *kernel, mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel), count = mc_min(size, ANCHORS);
    MC_AUTO size_t *anchors = mc_random_sample(size, count, context);
    MC_AUTO_MATRIX gsl_matrix *rows = mc_matrix_new(count, size, context);
    MC_AUTO double *means = mc_allocate(size, sizeof *means, context);
    if (anchors == NULL || rows == NULL || means == NULL ||
        mc_kernel_fill_all(kernel, mc_list(anchors, count), mc_range(0, size), rows, context) !=
            MC_OK)
        return NULL;
    if (mc_check_centering_range(mc_largest_entry(rows), size, context) != MC_OK)
        return NULL;
    double of_anchors = 0;
    for (size_t k = 0; k < count; k++)
        cblas_daxpy((int)size, 1 / (double)count, mc_row(rows, k), 1, means, 1);
    for (size_t k = 0; k < count; k++)
        of_anchors += means[anchors[k]] / (double)count;
    mc_shift_means(means, size, of_anchors);
    return MC_TAKE(means);
}

static double *exact_means(const mc_kernel *kernel, mc_context *context)
{
    MC_AUTO double *means = mc_allocate(mc_kernel_rows(kernel), sizeof *means, context);
    return means != NULL && mc_centering_find(kernel, means, &(double){0}, context) == MC_OK
               ? MC_TAKE(means)
               : NULL;
}

void mc_center_factor(mc_pivoted *pivoted)
{
    mc_center_rows(pivoted->factor);
    pivoted->trace = mc_sum_of_squares(pivoted->factor) + pivoted->residual;
}

static mc_status refuse_indefinite(mc_context *context)
{
    return mc_fail(context, MC_BAD_DATA,
                   "a kernel is indefinite, so it has no factor; save it with all its digits, "
                   "or see kcheck --repair");
}

mc_status mc_require_sound_pairs(const mc_kernel *kernel, mc_index items, const double *means,
                                 const mc_pivoted *pivoted, mc_context *context)
{
    double excess = 0;
    MC_TRY(mc_pivot_audit(kernel, items, means, pivoted, &excess, context));
    return excess > 0 ? refuse_indefinite(context) : MC_OK;
}

mc_status mc_require_slight_error(double error, double trace, mc_context *context)
{
    return error < FEW_DIGITS * trace ? MC_OK : refuse_indefinite(context);
}

mc_status mc_pivot_centered(mc_kernel *kernel, double tolerance, size_t rank, mc_pivoted *pivoted,
                            mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    const mc_index items = mc_range(0, size);
    const size_t row_bytes = MC_FACTOR_COPIES * sizeof(double) * size;
    MC_TRY(mc_require_memory((double)row_bytes, "factoring a kernel", "raise --memory", context));
    MC_TRY(mc_kernel_prepare(kernel, context));
    const bool is_exact = mc_visits_all_pairs(kernel);
    MC_AUTO double *means = (is_exact ? exact_means : mc_anchored_means)(kernel, context);
    if (means == NULL)
        return context->status;
    const mc_pivot_options options = {mc_min(rank, mc_affordable_rank(size, context)), tolerance,
                                      means, .relative = true};
    MC_TRY(mc_pivot(kernel, items, &options, pivoted, context));
    MC_TRY(mc_require_sound_pairs(kernel, items, means, pivoted, context));
    if (pivoted->indefinite)
        MC_TRY(mc_require_slight_error(diagonal_error(pivoted), pivoted->trace, context));
    if (!is_exact)
        mc_center_factor(pivoted);
    return MC_OK;
}

size_t mc_count_principal(const double *squares, size_t count, double tolerance, double trace,
                          double *residual)
{
    while (count > 0 && (*residual + squares[count - 1] <= tolerance * trace ||
                         squares[count - 1] <= NEGLIGIBLE * trace))
        *residual += squares[--count];
    return count;
}

/* Makes the factor's rows orthogonal, longest first. Pivots come in blocks, which may be more than
 * the tolerance needs. */
static mc_status keep_principal_rows(mc_pivoted *pivoted, double tolerance, mc_context *context)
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
    count = mc_count_principal(squares, count, tolerance, pivoted->trace, &pivoted->residual);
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
        pivoted.factor == NULL || keep_principal_rows(&pivoted, tolerance, context) != MC_OK)
        return NULL;
    return MC_TAKE(pivoted.factor);
}

#include "method/independence/condition.h"

#include "base/array.h"
#include "items/vector/vector.h"
#include "kernel/nodes/nodes.h"
#include "linalg/rows.h"
#include "method/independence/factor.h"

#include <stdlib.h>

/* The fraction of the trace that a complete basis may miss. */
static const double TOLERANCE = 1e-9;

/* The Gaussian kernel of width w is exp(-NARROWING^(w - 1) d), where d is the squared distance over
 * its mean. */
static const double NARROWING = 3;

/* A spectrum that ends this far above the tolerance and the rounding has no more eigenvalues. */
static const double GAP = 1e3;

/* Making a basis takes up to five matrices of its size, and the tested factors two more. */
enum { WORKING_COPIES = 7 };

static void clear_basis(mc_eigenbasis *basis)
{
    gsl_matrix_free(basis->vectors);
    free(basis->values);
    *basis = (mc_eigenbasis){0};
}

void mc_condition_clear(mc_condition *condition)
{
    for (size_t tier = 0; tier < MC_TIERS; tier++)
        for (size_t width = 0; width < MC_WIDTHS; width++)
            clear_basis(&condition->bases[tier][width]);
}

static size_t rank_of(const mc_condition *condition, size_t tier)
{
    const size_t most = mc_min(condition->most_rank, mc_kernel_rows(condition->given));
    return mc_min((size_t)MC_FIRST_TIER_RANK << 2 * tier, most);
}

bool mc_is_last_tier(const mc_condition *condition, size_t tier)
{
    return tier + 1 == MC_TIERS || rank_of(condition, tier + 1) == rank_of(condition, tier);
}

/* Forgets all bases unless the budget holds them beside the work on a new one. */
static void make_room(mc_condition *condition, size_t rank, const mc_context *context)
{
    size_t rows = WORKING_COPIES * rank;
    for (size_t tier = 0; tier < MC_TIERS; tier++)
        for (size_t width = 0; width < MC_WIDTHS; width++) {
            const gsl_matrix *vectors = condition->bases[tier][width].vectors;
            rows += vectors != NULL ? vectors->size1 : 0;
        }
    if (rows * mc_kernel_rows(condition->given) * sizeof(double) > context->memory)
        mc_condition_clear(condition);
}

/* Centring the factor, and not the kernel, saves a pass over all pairs of items. */
static mc_status pivot_gaussian(const mc_condition *condition, size_t width, size_t rank,
                                mc_pivoted *pivoted, mc_context *context)
{
    const size_t size = mc_kernel_rows(condition->given);
    const double sigma = sqrt(condition->spread / pow(NARROWING, (double)width - 1));
    MC_AUTO_KERNEL mc_kernel *gaussian = mc_node_new(
        &mc_feature_gaussian_type, mc_kernel_uncentered(condition->given), NULL, sigma, context);
    MC_TRY(gaussian != NULL ? mc_kernel_prepare(gaussian, context) : context->status);
    const mc_pivot_options options = {rank, TOLERANCE * (double)size};
    MC_TRY(mc_pivot(gaussian, mc_range(0, size), &options, pivoted, context));
    for (size_t k = 0; k < pivoted->factor->size1; k++)
        mc_subtract_mean(mc_row(pivoted->factor, k), size);
    pivoted->trace = mc_sum_of_squares(pivoted->factor) + pivoted->residual;
    return MC_OK;
}

/* A kernel of few dimensions, such as a linear one, states which functions are to be regressed
 * away, and a Gaussian kernel would add others. A formula on vectors tells whether it is one;
 * otherwise the spectrum does. The factor has its principal rows. */
static bool has_few_dimensions(const mc_kernel *given, const mc_pivoted *pivoted,
                               const mc_eigenbasis *basis)
{
    const size_t rank = pivoted->factor->size1, size = pivoted->factor->size2;
    if (rank == 0)
        return true;
    while (mc_is_marker(given->type) || mc_is_scaling(given->type) ||
           given->type == &mc_center_type)
        given = given->operands[0];
    if (given->type == &mc_vector_type)
        return mc_vector_kind_of(given)->features != NULL && basis->complete && rank + 1 < size;
    const double n = (double)size;
    const double rounding = pivoted->growth * pivoted->rounding.entry * n / pivoted->trace;
    return basis->complete && rank + 1 < size &&
           basis->values[rank - 1] / n > GAP * fmax(TOLERANCE, rounding);
}

static mc_status decompose(mc_condition *condition, size_t width, size_t rank, mc_eigenbasis *basis,
                           mc_context *context)
{
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    MC_TRY(width > 0 ? pivot_gaussian(condition, width, rank, &pivoted, context)
                     : mc_pivot_centered(mc_kernel_uncentered(condition->given), TOLERANCE, rank,
                                         &pivoted, context));
    basis->complete = pivoted.factor->size1 < rank || pivoted.residual <= TOLERANCE * pivoted.trace;
    MC_TRY(mc_keep_principal_rows(&pivoted, TOLERANCE, context));
    gsl_matrix *rows = pivoted.factor;
    const double spread = pivoted.trace / (double)rows->size2;
    basis->values = mc_allocate(rows->size1, sizeof *basis->values, context);
    if (basis->values == NULL)
        return context->status;
    for (size_t k = 0; k < rows->size1; k++) {
        const double length = mc_row_length(rows, k);
        mc_array_affine(mc_row(rows, k), rows->size2, 1 / length, 0);
        basis->values[k] = length * length / spread;
    }
    basis->missed = basis->complete ? 0 : pivoted.residual / spread;
    if (width == 0 && condition->widths == 0) {
        condition->widths = has_few_dimensions(condition->given, &pivoted, basis) ? 1 : MC_WIDTHS;
        condition->spread = spread;
    }
    basis->vectors = MC_TAKE(pivoted.factor);
    return MC_OK;
}

const mc_eigenbasis *mc_condition_basis(mc_condition *condition, size_t tier, size_t width,
                                        mc_context *context)
{
    mc_eigenbasis *basis = &condition->bases[tier][width];
    if (basis->vectors != NULL)
        return basis;
    const size_t rank = rank_of(condition, tier);
    make_room(condition, rank, context);
    return decompose(condition, width, rank, basis, context) == MC_OK ? basis : NULL;
}

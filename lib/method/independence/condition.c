#include "method/independence/condition.h"

#include "items/vector/vector.h"
#include "kernel/nodes/nodes.h"
#include "linalg/rows.h"
#include "method/independence/factor.h"

#include <math.h>
#include <stdlib.h>

/* The Gaussian kernel of width w is exp(-NARROWING^(w - 1) d), where d is the squared distance over
 * its mean. */
static const double NARROWING = 3;

/* A spectrum that ends this far above the tolerance and the rounding has no more eigenvalues. */
static const double GAP = 1e3;

/* Making a basis takes up to five matrices of its size, and the tested factors two more. */
enum { WORKING_COPIES = 7 };

static void clear_regressor(mc_regressor *regressor)
{
    mc_basis_clear(&regressor->basis);
    free(MC_TAKE(regressor->fits));
}

void mc_condition_clear(mc_condition *condition)
{
    for (size_t tier = 0; tier < MC_TIERS; tier++)
        for (size_t width = 0; width < MC_WIDTHS; width++)
            clear_regressor(&condition->regressors[tier][width]);
}

size_t mc_condition_bytes(size_t size, size_t rank)
{
    return MC_FACTOR_COPIES * sizeof(double) * rank * mc_basis_columns(size, rank);
}

size_t mc_condition_rank(size_t size, size_t wanted, size_t bytes)
{
    while (mc_condition_bytes(size, wanted) > bytes)
        wanted--;
    return wanted;
}

static size_t rank_of(const mc_condition *condition, size_t tier)
{
    const size_t most = mc_min(condition->most_rank, mc_kernel_rows(condition->given));
    return mc_min((size_t)MC_FIRST_TIER_RANK << tier, most);
}

bool mc_is_last_tier(const mc_condition *condition, size_t tier)
{
    return tier + 1 == MC_TIERS || rank_of(condition, tier + 1) == rank_of(condition, tier);
}

/* Forgets all bases unless the budget holds them beside the work on a new one. */
static void make_room(mc_condition *condition, size_t rank, const mc_context *context)
{
    const size_t size = mc_kernel_rows(condition->given);
    const size_t columns =
        mc_basis_is_held(condition->given, rank) ? size : mc_basis_columns(size, rank);
    size_t bytes = WORKING_COPIES * rank * columns * sizeof(double);
    for (size_t tier = 0; tier < MC_TIERS; tier++)
        for (size_t width = 0; width < MC_WIDTHS; width++)
            bytes += mc_basis_bytes(&condition->regressors[tier][width].basis);
    if (bytes > context->memory)
        mc_condition_clear(condition);
}

/* The caller releases it. */
static mc_kernel *kernel_of_width(const mc_condition *condition, size_t width, mc_context *context)
{
    mc_kernel *given = mc_kernel_uncentered(condition->given);
    const double sigma = sqrt(condition->spread / pow(NARROWING, (double)width - 1));
    return width > 0 ? mc_node_new(&mc_feature_gaussian_type, given, NULL, sigma, context)
                     : mc_kernel_retain(given);
}

/* A kernel of few dimensions, such as a linear one, states which functions are to be regressed
 * away, and a Gaussian kernel would add others. A formula on vectors tells whether it is one;
 * otherwise the spectrum does. */
static bool has_few_dimensions(const mc_kernel *given, const mc_eigenbasis *basis)
{
    if (basis->rank == 0)
        return true;
    if (!basis->complete || basis->rank + 1 >= basis->size)
        return false;
    while (mc_is_marker(given->type) || mc_is_scaling(given->type) ||
           given->type == &mc_center_type)
        given = given->operands[0];
    if (given->type == &mc_vector_type)
        return mc_vector_kind_of(given)->features != NULL;
    return basis->values[basis->rank - 1] >
           GAP * fmax(MC_BASIS_TOLERANCE * (double)basis->size, basis->rounding);
}

static mc_status fit_regressands(mc_regressands tested, mc_regressor *own, mc_context *context)
{
    const mc_eigenbasis *basis = &own->basis;
    own->fits = mc_allocate(tested.count, sizeof *own->fits, context);
    if (own->fits == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0, row = 0; k < tested.count; row += tested.factors[k++].size1) {
        const gsl_matrix *factor = &tested.factors[k];
        const gsl_matrix components =
            mc_part(basis->components, row, 0, factor->size1, basis->rank);
        MC_TRY(
            mc_fit_signal(basis, &components, mc_sum_of_squares(factor), &own->fits[k], context));
    }
    return MC_OK;
}

static mc_status decompose(mc_condition *condition, size_t width, size_t rank, mc_regressor *own,
                           mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of_width(condition, width, context);
    if (kernel == NULL)
        return context->status;
    MC_TRY(mc_find_basis(kernel, rank, width > 0, condition->tested, &own->basis, context));
    if (width == 0 && condition->widths == 0) {
        condition->widths = has_few_dimensions(condition->given, &own->basis) ? 1 : MC_WIDTHS;
        condition->spread = own->basis.spread;
    }
    return fit_regressands(condition->tested, own, context);
}

mc_regressor *mc_condition_regressor(mc_condition *condition, size_t tier, size_t width,
                                     mc_context *context)
{
    mc_regressor *own = &condition->regressors[tier][width];
    if (own->fits != NULL)
        return own;
    const size_t rank = rank_of(condition, tier);
    make_room(condition, rank, context);
    if (decompose(condition, width, rank, own, context) == MC_OK)
        return own;
    clear_regressor(own);
    return NULL;
}

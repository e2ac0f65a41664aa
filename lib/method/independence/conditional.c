#include "method/independence/conditional.h"

#include "method/independence/factor.h"

#include <math.h>

/* The likelihood of few items may overlook a signal, and then keeps the given kernel. So the ridge
 * on that is never above the fixed one of Zhang and others. */
static const double MOST_GIVEN_RIDGE = 1e-3;

/* A smaller difference in the log likelihood is no evidence for either of two widths. */
static const double EVIDENCE = 5;

/* A test whose degrees of freedom are under this share of the items is weak. */
static const double LITTLE_FREEDOM = 0.2;

enum { SIDES = 2 };

/* Few items take every other tier. */
enum { FEW_ITEMS_STEP = 2 };
_Static_assert((MC_TIERS - 1) % FEW_ITEMS_STEP == 0, "those steps end at the last tier");

typedef struct {
    size_t tier, width;
    mc_signal_fit fits[SIDES];
    bool misses_signal;
} candidate;

static double loss_of(const candidate *own)
{
    return own->fits[0].loss + own->fits[1].loss;
}

static mc_status fit_candidate(mc_condition *condition, const size_t pair[SIDES], candidate *own,
                               mc_context *context)
{
    const mc_regressor *regressor =
        mc_condition_regressor(condition, own->tier, own->width, context);
    if (regressor == NULL)
        return context->status;
    for (size_t side = 0; side < SIDES; side++) {
        own->fits[side] = regressor->fits[pair[side]];
        own->misses_signal |= mc_misses_signal(&regressor->basis, own->fits[side].signal);
    }
    return MC_OK;
}

/* Tries ever narrower kernels than the best so far, until the likelihood clearly falls. */
static mc_status try_narrower(mc_condition *condition, const size_t pair[SIDES], candidate *best,
                              mc_context *context)
{
    for (size_t width = best->width + 1; width < condition->widths; width++) {
        candidate next = {best->tier, width};
        MC_TRY(fit_candidate(condition, pair, &next, context));
        if (loss_of(&next) > loss_of(best) + EVIDENCE)
            break;
        if (loss_of(&next) < loss_of(best) - EVIDENCE)
            *best = next;
    }
    return MC_OK;
}

static mc_status choose_width(mc_condition *condition, const size_t pair[SIDES], size_t tier,
                              candidate *best, mc_context *context)
{
    *best = (candidate){tier};
    MC_TRY(fit_candidate(condition, pair, best, context));
    return try_narrower(condition, pair, best, context);
}

/* With many items, a pass at one rank costs more than a search at half of it. So the width that was
 * best there is kept if it now misses no signal, or if no higher rank is left. Otherwise the search
 * goes on from it, since narrower kernels gain more from rank. */
static mc_status raise_rank(mc_condition *condition, const size_t pair[SIDES], candidate *best,
                            mc_context *context)
{
    if (mc_kernel_rows(condition->given) <= MC_FEW_ITEMS)
        return choose_width(condition, pair, best->tier + FEW_ITEMS_STEP, best, context);
    *best = (candidate){best->tier + 1, best->width};
    MC_TRY(fit_candidate(condition, pair, best, context));
    return best->misses_signal && !mc_is_last_tier(condition, best->tier)
               ? try_narrower(condition, pair, best, context)
               : MC_OK;
}

/* Uses the lowest rank that misses no signal, since the time grows with its square. */
static mc_status tune(mc_condition *condition, const size_t pair[SIDES], candidate *best,
                      mc_context *context)
{
    MC_TRY(choose_width(condition, pair, 0, best, context));
    while (best->misses_signal && !mc_is_last_tier(condition, best->tier))
        MC_TRY(raise_rank(condition, pair, best, context));
    return MC_OK;
}

mc_status mc_compare_conditions(mc_condition *first, mc_condition *second, const size_t pair[2],
                                bool *is_better, mc_context *context)
{
    candidate of_first = {0}, of_second = {0};
    MC_TRY(choose_width(first, pair, 0, &of_first, context));
    MC_TRY(choose_width(second, pair, 0, &of_second, context));
    *is_better = loss_of(&of_second) < loss_of(&of_first) - EVIDENCE;
    return MC_OK;
}

mc_status mc_test_given(mc_condition *condition, const size_t pair[2],
                        mc_conditional_result *result, mc_context *context)
{
    candidate chosen = {0};
    MC_TRY(tune(condition, pair, &chosen, context));
    mc_regressor *regressor = mc_condition_regressor(condition, chosen.tier, chosen.width, context);
    if (regressor == NULL)
        return context->status;
    mc_eigenbasis *basis = &regressor->basis;
    *result = (mc_conditional_result){.width = chosen.width, .cut = chosen.misses_signal};
    for (size_t side = 0; side < SIDES; side++)
        result->ridges[side] = mc_undersmoothed_ridge(
            basis, chosen.fits[side].signal, chosen.width == 0 ? MOST_GIVEN_RIDGE : INFINITY);
    result->freedom = mc_residual_freedom(basis, result->ridges);
    result->is_weak = result->freedom < LITTLE_FREEDOM * (double)basis->size;
    double correction = 1;
    MC_TRY(mc_find_correction(basis, result->ridges, &correction, context));
    MC_AUTO_MATRIX gsl_matrix *residuals =
        mc_residuals(basis, condition->tested, pair, result->ridges, context);
    if (residuals == NULL)
        return context->status;
    const size_t of_x = condition->tested.factors[pair[0]].size1;
    const gsl_matrix x = mc_part(residuals, 0, 0, of_x, basis->size);
    const gsl_matrix y = mc_part(residuals, of_x, 0, residuals->size1 - of_x, basis->size);
    return mc_test_residuals(&x, &y, correction, &result->test, context);
}

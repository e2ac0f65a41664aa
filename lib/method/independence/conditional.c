#include "method/independence/conditional.h"

#include "method/independence/factor.h"
#include "method/independence/regression.h"

#include <math.h>

/* The likelihood of few items may overlook a signal, and then keeps the given kernel. So the ridge
 * on that is never above the fixed one of Zhang and others. */
static const double MOST_GIVEN_RIDGE = 1e-3;

/* A smaller difference in the log likelihood is no evidence for either of two widths. */
static const double EVIDENCE = 5;

/* A test whose degrees of freedom are under this share of the items is weak. */
static const double LITTLE_FREEDOM = 0.2;

enum { SIDES = 2 };

typedef struct {
    size_t tier, width;
    mc_signal_fit fits[SIDES];
    bool misses_signal;
} candidate;

static double loss_of(const candidate *own)
{
    return own->fits[0].loss + own->fits[1].loss;
}

static mc_status fit_candidate(mc_condition *condition, const gsl_matrix *const factors[SIDES],
                               candidate *own, mc_context *context)
{
    const mc_eigenbasis *basis = mc_condition_basis(condition, own->tier, own->width, context);
    if (basis == NULL)
        return context->status;
    for (size_t side = 0; side < SIDES; side++) {
        MC_TRY(mc_fit_signal(basis, factors[side], &own->fits[side], context));
        own->misses_signal |= mc_misses_signal(basis, own->fits[side].signal);
    }
    return MC_OK;
}

/* Tries ever narrower kernels until the likelihood clearly falls. */
static mc_status choose_width(mc_condition *condition, const gsl_matrix *const factors[SIDES],
                              size_t tier, candidate *best, mc_context *context)
{
    *best = (candidate){tier};
    MC_TRY(fit_candidate(condition, factors, best, context));
    for (size_t width = 1; width < condition->widths; width++) {
        candidate next = {tier, width};
        MC_TRY(fit_candidate(condition, factors, &next, context));
        if (loss_of(&next) > loss_of(best) + EVIDENCE)
            break;
        if (loss_of(&next) < loss_of(best) - EVIDENCE)
            *best = next;
    }
    return MC_OK;
}

/* Uses the lowest rank that misses no signal, since the time grows with its square. */
static mc_status tune(mc_condition *condition, const gsl_matrix *const factors[SIDES],
                      candidate *best, mc_context *context)
{
    MC_TRY(choose_width(condition, factors, 0, best, context));
    while (best->misses_signal && !mc_is_last_tier(condition, best->tier))
        MC_TRY(choose_width(condition, factors, best->tier + 1, best, context));
    return MC_OK;
}

mc_status mc_compare_conditions(mc_condition *first, mc_condition *second, const gsl_matrix *x,
                                const gsl_matrix *y, bool *is_better, mc_context *context)
{
    const gsl_matrix *const factors[SIDES] = {x, y};
    candidate of_first = {0}, of_second = {0};
    MC_TRY(choose_width(first, factors, 0, &of_first, context));
    MC_TRY(choose_width(second, factors, 0, &of_second, context));
    *is_better = loss_of(&of_second) < loss_of(&of_first) - EVIDENCE;
    return MC_OK;
}

mc_status mc_test_given(mc_condition *condition, const gsl_matrix *x, const gsl_matrix *y,
                        mc_conditional_result *result, mc_context *context)
{
    const gsl_matrix *const factors[SIDES] = {x, y};
    candidate chosen = {0};
    MC_TRY(tune(condition, factors, &chosen, context));
    const mc_eigenbasis *basis = mc_condition_basis(condition, chosen.tier, chosen.width, context);
    if (basis == NULL)
        return context->status;
    *result = (mc_conditional_result){.width = chosen.width, .cut = chosen.misses_signal};
    for (size_t side = 0; side < SIDES; side++)
        result->ridges[side] = mc_undersmoothed_ridge(
            basis, chosen.fits[side].signal, chosen.width == 0 ? MOST_GIVEN_RIDGE : INFINITY);
    result->freedom = mc_residual_freedom(basis, result->ridges);
    result->is_weak = result->freedom < LITTLE_FREEDOM * (double)x->size2;
    MC_AUTO_MATRIX gsl_matrix *x_residuals = mc_residuals(basis, result->ridges[0], x, context);
    MC_AUTO_MATRIX gsl_matrix *y_residuals = mc_residuals(basis, result->ridges[1], y, context);
    if (x_residuals == NULL || y_residuals == NULL)
        return context->status;
    double correction = 1;
    MC_TRY(mc_find_correction(basis, result->ridges, &correction, context));
    return mc_test_residuals(x_residuals, y_residuals, correction, &result->test, context);
}

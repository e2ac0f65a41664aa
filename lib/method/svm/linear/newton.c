/* A round maximises the dual objective less |values - anchors|^2 / (2 sigma), where the anchors are
 * the values of the round before. For a trial weight vector and intercepts, the best value of a
 * variable is then anchor + sigma x gradient, clipped to its bounds. What is left to minimise over
 * the trial is convex and piecewise quadratic: the primal, with the corner of each loss rounded
 * off. At its minimum the trial is X'w, and the groups have their sums. As sigma grows from round
 * to round, the values converge ever faster to a solution of the problem itself. */
#include "method/svm/linear/newton.h"

#include "base/threads.h"
#include "method/svm/linear/hessian.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SEARCH_STEPS = 60 };

/* Of sigma, from round to round. */
static const double GROWTH = 5;

/* A round ends once a step promises to gain at most this share of the distance from the anchors. */
static const double ROUND_TOLERANCE = 0.1;

/* A line search ends once the derivative has fallen to this share. */
static const double SEARCH_TOLERANCE = 1e-3;

/* A variable whose value changes along the line of a search. */
typedef struct {
    double start, rate;  /* of its unclipped value, less its present value */
    double lower, upper; /* its bounds, less the same */
} mover;

typedef struct {
    mc_linear_problem *problem;
    mc_hessian hessian;
    double sigma;
    double *trial;     /* the weight vector that the gradients belong to */
    double *direction; /* of the trial, and then of the intercepts */
    double *products;  /* of each item with the direction */
    /* For each variable, anchor + sigma x gradient. It is updated and never recomputed, since a
     * large sigma would magnify the rounding of the gradients. */
    double *unclipped;
    mover *movers;
    size_t mover_count;
    double excess[MC_SMO_GROUPS];
} newton;

static void newton_clear(newton *state)
{
    mc_hessian_clear(&state->hessian);
    free(state->trial);
    free(state->direction);
    free(state->products);
    free(state->unclipped);
    free(state->movers);
}

static mc_status newton_init(newton *state, mc_linear_problem *problem, mc_context *context)
{
    const size_t width = problem->rows->width, count = problem->dual->count;
    *state = (newton){problem,
                      .trial = mc_duplicate(problem->vector, width, sizeof(double), context),
                      .direction = mc_allocate(width + MC_SMO_GROUPS, sizeof(double), context),
                      .products = mc_allocate_raw(problem->rows->count, sizeof(double), context),
                      .unclipped = mc_allocate_raw(count, sizeof(double), context),
                      .movers = mc_allocate_raw(count, sizeof(mover), context)};
    if (state->trial == NULL || state->direction == NULL || state->products == NULL ||
        state->unclipped == NULL || state->movers == NULL)
        return MC_NO_MEMORY;
    return mc_hessian_init(&state->hessian, problem, context);
}

/* Sets a variable's value from its unclipped one. It is true if it has reached or left a bound. */
static inline bool set_value(newton *state, size_t v)
{
    mc_smo_variable *variable = &state->problem->dual->variables[v];
    const double value = mc_clip(state->unclipped[v], variable), change = value - variable->value;
    if (change == 0)
        return false;
    const bool was_free = mc_smo_is_free(variable);
    variable->value = value;
    mc_linear_add(state->problem->rows, variable->index, change, state->problem->vector);
    state->excess[variable->group] += change;
    return !was_free || !mc_smo_is_free(variable);
}

/* How fast a variable's gradient falls along the direction. */
static inline double fall_of(const newton *state, const mc_smo_variable *variable)
{
    return state->products[variable->index] +
           state->direction[state->problem->rows->width + variable->group];
}

/* Lists the variables whose values change within a step of this length. */
static void find_movers(newton *state, double length)
{
    const mc_smo *dual = state->problem->dual;
    size_t count = 0;
    for (size_t v = 0; v < dual->count; v++) {
        const mc_smo_variable *at = &dual->variables[v];
        const double start = state->unclipped[v], rate = -state->sigma * fall_of(state, at);
        state->movers[count] =
            (mover){start - at->value, rate, at->lower - at->value, at->upper - at->value};
        count += (mc_clip(start + length * rate, at) != at->value) | mc_smo_is_free(at);
    }
    state->mover_count = count;
}

/* The first two derivatives of the objective along the direction. */
typedef struct {
    double first, second;
} derivatives;

/* At a length, from those of the quadratic that holds while no value changes. */
static derivatives derivatives_at(const newton *state, derivatives fixed, double length)
{
    double first = 0, second = 0;
    for (const mover *at = state->movers; at < state->movers + state->mover_count; at++) {
        const double unclipped = at->start + length * at->rate;
        const double raised = unclipped > at->lower ? unclipped : at->lower;
        const double change = raised < at->upper ? raised : at->upper;
        first += at->rate * change;
        second += at->rate * at->rate * (change == unclipped);
    }
    return (derivatives){fixed.first + length * fixed.second + first / state->sigma,
                         fixed.second + second / state->sigma};
}

/* The length at which the derivative is 0, by Newton's method within a bracket. */
static double search_line(newton *state, derivatives fixed)
{
    double low = 0, high = INFINITY, length = 1, listed = 0;
    for (size_t k = 0; k < MOST_SEARCH_STEPS; k++) {
        if (length > listed)
            find_movers(state, listed = 2 * length);
        const derivatives here = derivatives_at(state, fixed, length);
        if (fabs(here.first) <= SEARCH_TOLERANCE * -fixed.first)
            return length;
        *(here.first < 0 ? &low : &high) = length;
        const double next = length - here.first / here.second;
        length = low < next && next < high ? next : isinf(high) ? 4 * low : (low + high) / 2;
    }
    return isinf(high) ? 1 : low;
}

typedef struct {
    double decrease; /* of the objective, as its derivative promised */
    double distance; /* |values - anchors|^2 / sigma */
    bool exact;      /* no value has reached or left a bound, so the round's problem is solved */
    bool failed;
} outcome;

static void move_trial(newton *state, double length)
{
    const size_t width = state->problem->rows->width;
    cblas_daxpy((int)width, length, state->direction, 1, state->trial, 1);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        state->problem->intercepts[g] += length * state->direction[width + g];
}

static void advance(newton *state, double length, outcome *result)
{
    mc_linear_problem *problem = state->problem;
    move_trial(state, length);
    size_t crossings = 0;
    double squares = 0;
    for (size_t v = 0; v < problem->dual->count; v++) {
        const mc_smo_variable *variable = &problem->dual->variables[v];
        const double fall = length * fall_of(state, variable);
        problem->gradients[v] -= fall;
        state->unclipped[v] -= state->sigma * fall;
        crossings += set_value(state, v);
        const double moved =
            variable->value - state->unclipped[v] + state->sigma * problem->gradients[v];
        squares += moved * moved;
    }
    result->exact = crossings == 0;
    result->distance = squares / state->sigma;
}

/* Sets the direction to minus the gradient of the objective. */
static void aim_downhill(newton *state)
{
    const size_t width = state->problem->rows->width;
    for (size_t j = 0; j < width; j++)
        state->direction[j] = state->problem->vector[j] - state->trial[j];
    memcpy(state->direction + width, state->excess, sizeof state->excess);
}

/* Goes along the direction for as long as the objective falls. */
static mc_status follow(newton *state, outcome *result, mc_context *context)
{
    mc_linear_problem *problem = state->problem;
    const size_t width = problem->rows->width;
    const double *direction = state->direction;
    derivatives fixed = {-cblas_ddot(MC_SMO_GROUPS, direction + width, 1, state->excess, 1)};
    for (size_t j = 0; j < width; j++) {
        fixed.first -= direction[j] * (problem->vector[j] - state->trial[j]);
        fixed.second += direction[j] * direction[j];
    }
    *result = (outcome){.exact = fixed.first >= 0, .failed = !isfinite(fixed.first + fixed.second)};
    if (result->failed || result->exact)
        return MC_OK;
    MC_TRY(mc_linear_multiply(problem, direction, state->products, context));
    const double length = search_line(state, fixed);
    result->decrease = -fixed.first;
    advance(state, length, result);
    return MC_OK;
}

static mc_status take_step(newton *state, outcome *result, mc_context *context)
{
    MC_TRY(mc_hessian_update(&state->hessian, context));
    aim_downhill(state);
    *result =
        (outcome){.failed = !mc_hessian_solve(&state->hessian, state->sigma, state->direction)};
    return result->failed ? MC_OK : follow(state, result, context);
}

/* A new round throws many free variables to their bounds, from where Newton's steps would fetch
 * them back a few at a time. So its first step aims at where it would end if they all stayed free.
 */
static mc_status start_round(newton *state, double sigma, mc_context *context)
{
    const mc_linear_problem *problem = state->problem;
    state->sigma = sigma;
    MC_TRY(mc_hessian_update(&state->hessian, context));
    aim_downhill(state);
    for (size_t v = 0; v < problem->dual->count; v++) {
        const mc_smo_variable *variable = &problem->dual->variables[v];
        const double change = sigma * problem->gradients[v];
        if (mc_smo_is_free(variable)) {
            mc_linear_add(problem->rows, variable->index, change, state->direction);
            state->direction[problem->rows->width + variable->group] += change;
        }
        state->unclipped[v] = variable->value + change;
        set_value(state, v);
    }
    mc_linear_excess(problem, state->excess);
    outcome step;
    return mc_hessian_solve(&state->hessian, sigma, state->direction)
               ? follow(state, &step, context)
               : MC_OK;
}

/* Small enough for the first round to be well conditioned, and to have most variables free. */
static double first_sigma(const mc_linear_problem *problem)
{
    const mc_smo *dual = problem->dual;
    double range = 0;
    for (size_t v = 0; v < dual->count; v++)
        range += (dual->variables[v].upper - dual->variables[v].lower) / (double)dual->count;
    return fmin(10 / problem->mean_square, 2 * range / dual->violation);
}

/* Whether the trial is so near X'w that no gradient would change by much of the tolerance. Rounding
 * can keep a step from ever being exact, by moving a value on and off its bound. */
static bool is_settled(const newton *state, outcome step)
{
    const mc_linear_problem *problem = state->problem;
    const double curvature = 1 + state->sigma * problem->mean_square * (double)problem->dual->count;
    const double error = sqrt(step.decrease * curvature * problem->mean_square);
    return step.exact || 100 * error < problem->dual->tolerance;
}

/* A check replaces the gradients with those of X'w, so then the trial is that. */
static mc_status check(newton *state, mc_context *context)
{
    mc_linear_problem *problem = state->problem;
    mc_linear_make_feasible(problem);
    MC_TRY(mc_linear_check(problem, context));
    memcpy(state->trial, problem->vector, problem->rows->width * sizeof *state->trial);
    mc_linear_excess(problem, state->excess);
    return MC_OK;
}

mc_status mc_linear_newton(mc_linear_problem *problem, double limit, mc_context *context)
{
    /* With more threads, the last bits of a factor would depend on their number. */
    MC_BLAS_THREADS(1);
    MC_CLEANUP(newton_clear) newton state = {0};
    MC_TRY(newton_init(&state, problem, context));
    MC_TRY(start_round(&state, first_sigma(problem), context));
    for (size_t checks = 0; problem->work < limit && !problem->is_blurred;) {
        outcome step;
        MC_TRY(take_step(&state, &step, context));
        MC_TRY(mc_check_cancelled(context));
        if (step.failed)
            break;
        const bool settled = is_settled(&state, step);
        if (!settled && step.decrease > ROUND_TOLERANCE * step.distance)
            continue;
        const double violation = mc_linear_violation(problem);
        MC_TRY(mc_linear_report(problem, violation, context));
        double sigma = state.sigma * GROWTH;
        if (violation < problem->dual->tolerance) {
            if (!settled)
                continue;
            MC_TRY(check(&state, context));
            if (mc_linear_is_solved(problem))
                break;
            problem->is_blurred = ++checks == MC_LINEAR_CHECKS;
            /* What is left is rounding along the columns of the largest scale. A small sigma
             * removes that, and a large one would add more. */
            sigma = first_sigma(problem);
        }
        MC_TRY(start_round(&state, sigma, context));
    }
    return MC_OK;
}

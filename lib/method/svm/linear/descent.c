#include "method/svm/linear/descent.h"

/* An item is fetched so many steps before its turn. */
enum { LOOKAHEAD = 3 };

/* The active set is restored once the steps have cost so many passes over all variables, or once
 * its violation has fallen by this factor. */
enum { PASSES_SHRUNK = 10, GAIN_SHRUNK = 10 };

/* The weight of the squared excess of a group, as a share of an item's mean squared length. */
static const double PENALTY = 0.1;

typedef struct {
    mc_linear_problem *problem;
    size_t *active; /* the variables that shrinking has left */
    size_t count;
    uint64_t random;

    double penalty;
    double excess[MC_SMO_GROUPS];
    /* Of the last pass: the highest gradient of those variables that could rise, and the lowest of
     * those that could fall. */
    double highest[MC_SMO_GROUPS], lowest[MC_SMO_GROUPS];
} descent;

/* By Knuth's linear congruential generator, so that the solution does not depend on --seed. */
static void shuffle(descent *state)
{
    for (size_t t = state->count; t > 1; t--) {
        state->random = state->random * 6364136223846793005U + 1442695040888963407U;
        const size_t other = (size_t)(((state->random >> 32) * t) >> 32);
        const size_t moved = state->active[other];
        state->active[other] = state->active[t - 1];
        state->active[t - 1] = moved;
    }
}

static void unshrink(descent *state)
{
    const mc_smo *dual = state->problem->dual;
    state->count = 0;
    for (size_t v = 0; v < dual->count; v++)
        if (dual->variables[v].lower < dual->variables[v].upper)
            state->active[state->count++] = v;
    mc_linear_excess(state->problem, state->excess);
}

/* Moves a variable to its best value. It is false if the variable is at a bound, and its gradient
 * holds it there by more than the margin. */
static bool take_step(descent *state, size_t v, double margin)
{
    mc_linear_problem *problem = state->problem;
    mc_smo_variable *variable = &problem->dual->variables[v];
    const size_t g = variable->group, item = variable->index;
    const double gradient = variable->target - mc_linear_dot(problem->rows, item, problem->vector) -
                            problem->intercepts[g] - state->penalty * state->excess[g];
    const bool rises = variable->value<variable->upper, falls = variable->value> variable->lower;
    problem->gradients[v] = gradient;
    if (rises & (gradient > state->highest[g]))
        state->highest[g] = gradient;
    if (falls & (gradient < state->lowest[g]))
        state->lowest[g] = gradient;
    if (gradient > 0 ? !rises : !falls)
        return fabs(gradient) <= margin;
    const double old = variable->value;
    variable->value = mc_clip(old + gradient / (problem->squares[item] + state->penalty), variable);
    mc_linear_add(problem->rows, item, variable->value - old, problem->vector);
    state->excess[g] += variable->value - old;
    return true;
}

/* The method of multipliers. If no variable has been pushed against the excess, the intercept also
 * jumps the gap to the first that would be. */
static void update_intercept(descent *state, size_t g)
{
    const double excess = state->excess[g];
    const double gap = excess > 0 ? fmax(state->lowest[g], 0) : fmin(state->highest[g], 0);
    state->problem->intercepts[g] += state->penalty * excess;
    if (excess != 0 && isfinite(gap))
        state->problem->intercepts[g] += gap;
}

/* One step for each active variable, in random order. It returns the violation that they met. */
static double take_pass(descent *state, double margin)
{
    mc_linear_problem *problem = state->problem;
    const mc_smo_variable *variables = problem->dual->variables;
    shuffle(state);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++) {
        state->highest[g] = -INFINITY;
        state->lowest[g] = INFINITY;
    }
    size_t kept = 0;
    for (size_t t = 0; t < state->count; t++) {
        if (t + LOOKAHEAD < state->count)
            mc_linear_prefetch(problem->rows, variables[state->active[t + LOOKAHEAD]].index);
        if (take_step(state, state->active[t], margin))
            state->active[kept++] = state->active[t];
    }
    problem->work += 2 * (double)(state->count + 1) * mc_linear_visit_cost(problem->rows);
    state->count = kept;
    double violation = 0;
    for (size_t g = 0; g < MC_SMO_GROUPS; g++) {
        violation = fmax(violation, fmax(state->highest[g], 0) - fmin(state->lowest[g], 0));
        violation = fmax(violation, state->penalty * fabs(state->excess[g]));
        update_intercept(state, g);
    }
    return violation;
}

/* Passes over a shrinking active set, from the violation of the last pass, until the goal. */
static mc_status descend(descent *state, double violation, double goal, mc_context *context)
{
    size_t visits = 0;
    while (violation >= goal && visits < PASSES_SHRUNK * state->problem->dual->count) {
        MC_TRY(mc_check_cancelled(context));
        visits += state->count + 1;
        violation = take_pass(state, violation / 2);
    }
    return MC_OK;
}

mc_status mc_linear_descend(mc_linear_problem *problem, double limit, mc_context *context)
{
    const mc_smo *dual = problem->dual;
    MC_AUTO size_t *active = mc_allocate_raw(dual->count, sizeof *active, context);
    if (active == NULL)
        return MC_NO_MEMORY;
    descent state = {problem, active, .penalty = PENALTY * problem->mean_square};
    double goal = dual->tolerance, violation = INFINITY;
    for (size_t checks = 0;;) {
        unshrink(&state);
        violation = take_pass(&state, violation);
        MC_TRY(mc_linear_report(problem, violation, context));
        if (violation < goal || problem->work >= limit) {
            mc_linear_make_feasible(problem);
            MC_TRY(mc_linear_check(problem, context));
            if (mc_linear_is_solved(problem) || problem->work >= limit ||
                ++checks == MC_LINEAR_CHECKS)
                return MC_OK;
            goal /= 2;
        } else {
            MC_TRY(descend(&state, violation, fmax(violation / GAIN_SHRUNK, goal), context));
        }
    }
}

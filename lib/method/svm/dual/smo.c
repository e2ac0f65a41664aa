#include "method/svm/dual/smo.h"

#include "base/array.h"
#include "method/svm/dual/decomposition.h"
#include "method/svm/dual/smo_simd.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

/* The active set is shrunk after so many steps. It is restored, to check the variables outside it,
 * once the steps have cost as much as so many passes over the whole matrix. */
enum { SHRINK_INTERVAL = 100, PASSES_SHRUNK = 4 };

/* The bounds on work, which ksvm(1) states. */
enum { MOST_STEPS = 10000000, MOST_STEPS_EACH = 100 };
static const double MOST_VISITS = 3e9, MOST_PASSES = 1000;

/* What a step costs apart from its visits, as a number of visits. */
static const double STEP_OVERHEAD = 100;

static const double ROUNDING_MARGIN = 1000;

typedef struct {
    mc_smo *problem;
    mc_smo_set sets[MC_SMO_GROUPS];
    double *sums; /* scratch, for each index */
    size_t steps;
    double visits;    /* to variables, by all steps */
    double terms;     /* added to Kw, by all its updates; and the work of decomposition */
    double allowance; /* of work; infinite unless this is an attempt */
} solver;

static void set_bound_flags(mc_smo_set *set, size_t t, const mc_smo_variable *variable)
{
    set->at_upper[t] = variable->value < variable->upper ? 0 : INFINITY;
    set->at_lower[t] = variable->value > variable->lower ? 0 : INFINITY;
}

/* Pads a set whose members have changed, and finds its extremes. */
static void pad_and_scan(mc_smo_set *set, const mc_cache *rows)
{
    for (size_t t = set->count; t % MC_SMO_PADDING != 0; t++) {
        set->index[t] = set->index[0];
        set->gradient[t] = set->diagonal[t] = 0;
        set->at_upper[t] = set->at_lower[t] = INFINITY;
    }
    mc_smo_update(set, rows->diagonal, rows->diagonal, 0);
}

static mc_status overflow(mc_context *context)
{
    return mc_fail(context, MC_BAD_DATA,
                   "the solver's sums overflow a double; scale the kernel down, or lower -C");
}

/* Brings w and Kw up to date, from the rows of the items whose weights have changed. */
static mc_status update_product(solver *state, mc_context *context)
{
    const mc_smo *problem = state->problem;
    const size_t items = problem->rows->items.count;
    mc_cache_unshrink(problem->rows);
    mc_smo_sum_weights(problem, state->sums);
    for (size_t i = 0; i < items; i++) {
        if (state->sums[i] == problem->weights[i])
            continue;
        const double *row = mc_cache_row(problem->rows, i, context);
        if (row == NULL)
            return context->status;
        cblas_daxpy((int)items, state->sums[i] - problem->weights[i], row, 1, problem->product, 1);
        problem->weights[i] = state->sums[i];
        state->terms += (double)items;
    }
    return mc_array_first_nonfinite(problem->product, items) < items ? overflow(context) : MC_OK;
}

/* Makes every variable active whose bounds differ, and recomputes the gradients. */
static mc_status unshrink(solver *state, mc_context *context)
{
    const mc_smo *problem = state->problem;
    MC_TRY(update_product(state, context));
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        state->sets[g].count = 0;
    for (size_t v = 0; v < problem->count; v++) {
        const mc_smo_variable *variable = &problem->variables[v];
        if (variable->lower == variable->upper)
            continue;
        mc_smo_set *set = &state->sets[variable->group];
        const size_t t = set->count++;
        set->variable[t] = v;
        set->index[t] = variable->index;
        set->gradient[t] = variable->target - problem->product[variable->index];
        set->diagonal[t] = problem->rows->diagonal[variable->index];
        set_bound_flags(set, t, variable);
    }
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        pad_and_scan(&state->sets[g], problem->rows);
    return MC_OK;
}

/* Shrinking: drops from the active set each variable at a bound that is in no violating pair. */
static void shrink(solver *state)
{
    mc_smo_set *sets = state->sets;
    for (mc_smo_set *set = sets; set < sets + MC_SMO_GROUPS; set++) {
        size_t kept = 0;
        for (size_t t = 0; t < set->count; t++) {
            const size_t stays = (size_t)(set->gradient[t] - set->at_upper[t] >= set->lowest) |
                                 (size_t)(set->gradient[t] + set->at_lower[t] <= set->highest);
            set->variable[kept] = set->variable[t];
            set->index[kept] = set->index[t];
            set->gradient[kept] = set->gradient[t];
            set->diagonal[kept] = set->diagonal[t];
            set->at_upper[kept] = set->at_upper[t];
            set->at_lower[kept] = set->at_lower[t];
            kept += stays;
        }
        set->count = kept;
        pad_and_scan(set, state->problem->rows);
    }
    mc_cache_shrink(state->problem->rows, mc_list(sets[0].index, sets[0].count),
                    mc_list(sets[1].index, sets[1].count));
}

static mc_smo_set *worst_set(solver *state)
{
    mc_smo_set *sets = state->sets;
    return &sets[sets[1].highest - sets[1].lowest > sets[0].highest - sets[0].lowest];
}

static double violation(solver *state)
{
    const mc_smo_set *set = worst_set(state);
    return set->highest - set->lowest;
}

/* Raises one variable and lowers another by the best amount, which it returns. */
static double move_pair(mc_smo *problem, mc_smo_set *set, size_t i, size_t j, double between)
{
    mc_smo_variable *rising = &problem->variables[set->variable[i]];
    mc_smo_variable *falling = &problem->variables[set->variable[j]];
    const double curvature = set->diagonal[i] + set->diagonal[j] - 2 * between;
    if (curvature < 0)
        mc_smo_meet_curvature(problem, set->index[i], set->index[j], between);
    const double step =
        mc_smo_move(rising, falling,
                    curvature > 0 ? (set->gradient[i] - set->gradient[j]) / curvature : INFINITY);
    set_bound_flags(set, i, rising);
    set_bound_flags(set, j, falling);
    return step;
}

static mc_status take_step(solver *state, mc_context *context)
{
    mc_cache *rows = state->problem->rows;
    mc_smo_set *set = worst_set(state);
    const size_t i = set->max_violator;
    const double *rising = mc_cache_row(rows, set->index[i], context);
    if (rising == NULL)
        return context->status;
    const size_t j = mc_smo_select_second(set, rising, MC_SMO_TAU * rows->scale);
    const double *falling = mc_cache_row(rows, set->index[j], context);
    if (falling == NULL)
        return context->status;
    const double step = move_pair(state->problem, set, i, j, rising[set->index[j]]);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        if (state->sets[g].count > 0) {
            mc_smo_update(&state->sets[g], rising, falling, step);
            state->visits += (double)state->sets[g].count;
        }
    state->steps++;
    return MC_OK;
}

static double work_done(const solver *state)
{
    return state->visits + STEP_OVERHEAD * (double)state->steps + state->terms;
}

static size_t most_steps(const mc_smo *problem)
{
    return mc_max(MOST_STEPS, MOST_STEPS_EACH * problem->count);
}

static double most_visits(const mc_smo *problem)
{
    return fmax(MOST_VISITS, MOST_PASSES * (double)problem->count * (double)problem->count);
}

static bool is_exhausted(const solver *state)
{
    return work_done(state) >= state->allowance || state->steps >= most_steps(state->problem) ||
           state->visits >= most_visits(state->problem);
}

/* Optimises a shrinking active set, until its KKT violation meets the goal or it is time to
 * unshrink. */
static mc_status descend(solver *state, double goal, mc_context *context)
{
    const mc_smo *problem = state->problem;
    const double next_unshrink =
        state->visits + PASSES_SHRUNK * (double)problem->count * (double)problem->count;
    const double first = violation(state);
    double least = first;
    while (violation(state) >= goal && state->visits < next_unshrink && !is_exhausted(state)) {
        for (size_t i = 0; i < SHRINK_INTERVAL && violation(state) >= goal; i++)
            MC_TRY(take_step(state, context));
        MC_TRY(mc_check_cancelled(context));
        shrink(state);
        least = fmin(least, violation(state));
        mc_smo_report(problem, first, least, goal, context);
    }
    return MC_OK;
}

/* The mean gradient of the free variables; without any, the middle of the range that is allowed. */
static double group_offset(const mc_smo_set *set)
{
    double mean = 0, seen = 0;
    for (size_t t = 0; t < set->count; t++)
        if (set->at_upper[t] == 0 && set->at_lower[t] == 0)
            mean += (set->gradient[t] - mean) / ++seen;
    if (seen > 0 || set->count == 0)
        return mean;
    return mc_smo_middle(set->highest, set->lowest);
}

mc_status mc_smo_check_rounding(const mc_smo *problem, mc_context *context)
{
    double term = 0, signal = ROUNDING_MARGIN * problem->tolerance;
    for (const mc_smo_variable *at = problem->variables; at < problem->variables + problem->count;
         at++) {
        term = fmax(term, fabs(at->value * problem->rows->diagonal[at->index]));
        signal = fmax(signal, fabs(at->target));
    }
    /* Terms that cancel exactly, as those of equal items do, have lost nothing. */
    if (DBL_EPSILON * term <= signal ||
        mc_array_largest(problem->product, problem->rows->items.count) == 0)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the solver's sums are lost in rounding, as the kernel's values times the cost "
                   "are too large; scale the data (kgram -S or -N), or lower -C");
}

static mc_status solve(solver *state, mc_context *context)
{
    mc_smo *problem = state->problem;
    MC_TRY(unshrink(state, context));
    while (violation(state) >= mc_smo_goal(problem)) {
        if (is_exhausted(state) && isfinite(state->allowance))
            break;
        if (is_exhausted(state))
            return mc_fail(context, MC_BAD_DATA,
                           "the solver does not converge in %zu steps, as the problem is badly "
                           "conditioned; scale the data (kgram -S or -N), lower -C or raise "
                           "--tolerance",
                           state->steps);
        MC_TRY(mc_smo_check_rounding(problem, context));
        MC_TRY(descend(state, mc_smo_goal(problem), context));
        MC_TRY(unshrink(state, context));
    }
    MC_TRY(mc_smo_check_rounding(problem, context));
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        problem->offsets[g] = group_offset(&state->sets[g]);
    problem->violation = violation(state);
    problem->work = work_done(state);
    mc_progress(context, problem->task, 1, 1);
    return isfinite(problem->offsets[0] + problem->offsets[1]) ? MC_OK : overflow(context);
}

mc_status mc_smo_attempt(mc_smo *problem, double allowance, mc_context *context)
{
    const size_t items = problem->rows->items.count, size = problem->count + MC_SMO_PADDING;
    if (!isfinite(4 * problem->rows->scale))
        return overflow(context);
    memset(problem->weights, 0, items * sizeof *problem->weights);
    memset(problem->product, 0, items * sizeof *problem->product);
    problem->work = 0;
    const mc_decomposition limits = {MC_WORKING_SET, most_steps(problem),
                                     fmin(allowance, most_visits(problem))};
    if (problem->rows->twin != NULL)
        MC_TRY(mc_decompose(problem, limits, context));
    MC_AUTO double *sums = mc_allocate_raw(items, sizeof *sums, context);
    MC_AUTO size_t *indices = mc_allocate_raw(size * 2 * MC_SMO_GROUPS, sizeof *indices, context);
    MC_AUTO double *numbers = mc_allocate_raw(size * 4 * MC_SMO_GROUPS, sizeof *numbers, context);
    if (sums == NULL || indices == NULL || numbers == NULL)
        return MC_NO_MEMORY;
    solver state = {problem, .sums = sums, .terms = problem->work, .allowance = allowance};
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        state.sets[g] = (mc_smo_set){.variable = indices + 2 * g * size,
                                     .index = indices + (2 * g + 1) * size,
                                     .gradient = numbers + 4 * g * size,
                                     .diagonal = numbers + (4 * g + 1) * size,
                                     .at_upper = numbers + (4 * g + 2) * size,
                                     .at_lower = numbers + (4 * g + 3) * size};
    return solve(&state, context);
}

double mc_smo_resolution(const mc_smo *problem)
{
    double largest = mc_array_largest(problem->product, problem->rows->items.count);
    for (const mc_smo_variable *at = problem->variables; at < problem->variables + problem->count;
         at++)
        largest = fmax(
            largest, fmax(fabs(at->target), fabs(at->value * problem->rows->diagonal[at->index])));
    return fmax(MC_SMO_RESOLUTION * largest, DBL_MIN);
}

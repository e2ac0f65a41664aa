#include "method/svm/dual/decomposition.h"

#include "method/svm/dual/screening.h"
#include "method/svm/dual/subproblem.h"

#include <stdlib.h>

/* A kernel's scale must be this near 1, either way, for floats to hold its curvatures. */
static const double MOST_SCALE = 1e20;

/* A round aims a little below the goal, to leave room for its rounding errors, but at no less than
 * floats can resolve of the violation that it began with. */
static const double AIM = 0.9, FINEST_REDUCTION = 1e-5;

/* A round is undone if its errors in Kw are above this share of that violation. */
static const double MOST_ERROR = 0.25;

/* Screening is not worth its pass if its errors may exceed this share of the first violation. */
static const double MOST_SCREENING_ERROR = 0.1;

/* Shrinking is tried after so many working sets. It moves every stored row, so it is done only if
 * it keeps at most this share of the items. */
enum { SHRINK_INTERVAL = 2 };
static const double MOST_KEPT = 0.6;

/* Work is counted in the visits of smo.c. One takes about as long as so many entries of a tile, or
 * so many members of a block in a step; choosing a working set takes so many for each item. */
static const double ENTRIES_A_VISIT = 4, MEMBERS_A_VISIT = 4, VISITS_TO_CHOOSE = 4;

/* Shrinking may be wrong, so a round ends after as much work as so many passes over the matrix, and
 * one more for each nanosecond that an entry costs. */
static const double PASSES_SHRUNK = 4;

typedef struct {
    mc_smo *problem;
    mc_decomposition limits;
    mc_subproblem *part;
    mc_screening screening;
    size_t steps;
    double first, least;  /* violations, for progress reports */
    size_t *kept, *moved; /* scratch, for each index */
    double *values;       /* of the variables when the round began */
} solver;

static void clear_solver(solver *state)
{
    mc_free_subproblem_variable(&state->part);
    free(state->kept);
    free(state->moved);
    mc_screening_clear(&state->screening);
    free(state->values);
}

static void count_entries(mc_smo *problem, size_t rows, size_t columns)
{
    problem->work += (double)rows * (double)columns / ENTRIES_A_VISIT;
}

/* Values that the first round starts from enter its gradients in single precision too. */
static mc_status add_start(const solver *state, mc_active_set *active, mc_single_rows *rows,
                           mc_context *context)
{
    const double *changes = state->screening.changes;
    MC_AUTO mc_row_term *terms =
        mc_allocate_raw(mc_screening_find_changes(&state->screening), sizeof *terms, context);
    if (terms == NULL)
        return MC_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (changes[i] != 0)
            terms[count++] = (mc_row_term){i, changes[i]};
    count_entries(state->problem, count, rows->count);
    return mc_single_rows_add(rows, terms, count, active->product, context);
}

static mc_status shrink(const solver *state, mc_active_set *active, mc_single_rows *rows,
                        mc_context *context)
{
    const mc_index kept =
        mc_list(state->kept, mc_active_survivors(active, state->kept, state->moved));
    if ((double)kept.count > MOST_KEPT * (double)active->items)
        return MC_OK;
    mc_active_shrink(active, kept, state->moved);
    return mc_single_rows_shrink(rows, kept, state->moved, context);
}

static mc_status solve_working_set(solver *state, mc_active_set *active, mc_single_rows *rows,
                                   double goal, mc_context *context)
{
    mc_subproblem *part = state->part;
    mc_active_choose(active, state->limits.size);
    MC_TRY(mc_subproblem_solve(part, state->problem, active, rows, goal, context));
    MC_TRY(mc_single_rows_add(rows, part->changes, part->changed, active->product, context));
    mc_active_scan(active);
    const size_t size = active->chosen_count;
    state->steps += part->steps;
    state->problem->work +=
        (double)(part->steps * size) / MEMBERS_A_VISIT + VISITS_TO_CHOOSE * (double)active->items;
    count_entries(state->problem, size, size);
    count_entries(state->problem, part->changed, active->items);
    return MC_OK;
}

static bool is_exhausted(const solver *state)
{
    return state->steps >= state->limits.most_steps ||
           state->problem->work >= state->limits.most_work;
}

/* Optimises a shrinking active set, until it meets the goal or it is time to unshrink. */
static mc_status descend(solver *state, mc_active_set *active, mc_single_rows *rows, double goal,
                         bool *is_stuck, mc_context *context)
{
    const mc_smo *problem = state->problem;
    const double passes = PASSES_SHRUNK + mc_kernel_cost(problem->rows->gram->kernel);
    const double end = problem->work + passes * (double)problem->count * (double)problem->count;
    state->first = fmax(state->first, active->violation);
    for (size_t turn = 0; active->violation >= goal && problem->work < end; turn++) {
        if (turn % SHRINK_INTERVAL == 0)
            MC_TRY(shrink(state, active, rows, context));
        MC_TRY(solve_working_set(state, active, rows, goal, context));
        state->least = fmin(state->least, fmin(active->violation, state->first));
        mc_smo_report(problem, state->first, state->least, problem->tolerance, context);
        *is_stuck =
            state->part->changed == 0 || active->violation == INFINITY || is_exhausted(state);
        if (*is_stuck)
            break;
    }
    return MC_OK;
}

/* Whether the round's own Kw lies within a margin of the true one, for all that stayed active. */
static bool was_accurate(const mc_smo *problem, const mc_active_set *active, double margin)
{
    bool is_accurate = true;
    for (const mc_active_variable *at = active->variables; at < mc_active_end(active); at++)
        is_accurate &=
            fabs(active->product[at->position] - problem->product[at->variable->index]) <= margin;
    return is_accurate;
}

static mc_status undo_round(solver *state, mc_context *context)
{
    for (size_t v = 0; v < state->problem->count; v++)
        state->problem->variables[v].value = state->values[v];
    return mc_screening_restart(&state->screening, context);
}

/* The first round's gradients begin in single precision, so only a later one can find the problem
 * solved. Any other end leaves all of Kw exact, for the steps on pairs. */
static mc_status run_round(solver *state, bool is_first, bool *is_last, mc_context *context)
{
    mc_smo *problem = state->problem;
    MC_AUTO_ACTIVE mc_active_set active = {0};
    MC_AUTO_SINGLE_ROWS mc_single_rows rows = {0};
    MC_TRY(mc_active_open(&active, problem, state->limits.size, context));
    MC_TRY(mc_single_rows_open(&rows, problem->rows, context));
    MC_TRY(add_start(state, &active, &rows, context));
    mc_active_scan(&active);
    const double violation = active.violation, goal = mc_smo_goal(problem);
    if (!(violation >= goal && isfinite(violation))) {
        *is_last = !is_first;
        return is_first || !(violation < goal) ? mc_screening_restart(&state->screening, context)
                                               : MC_OK;
    }
    for (size_t v = 0; v < problem->count; v++)
        state->values[v] = problem->variables[v].value;
    MC_TRY(descend(state, &active, &rows, fmax(AIM * goal, FINEST_REDUCTION * violation), is_last,
                   context));
    MC_TRY(mc_screening_update(&state->screening, &active, MOST_SCREENING_ERROR * state->first,
                               context));
    if (was_accurate(problem, &active, MOST_ERROR * violation))
        return *is_last ? mc_screening_end(&state->screening, context) : MC_OK;
    *is_last = true;
    return undo_round(state, context);
}

mc_status mc_decompose(mc_smo *problem, mc_decomposition limits, mc_context *context)
{
    if (problem->rows->scale > MOST_SCALE || problem->rows->scale < 1 / MOST_SCALE)
        return MC_OK;
    const size_t items = problem->rows->items.count;
    MC_CLEANUP(clear_solver)
    solver state = {problem,
                    limits,
                    mc_subproblem_new(problem, limits.size, context),
                    .least = INFINITY,
                    .kept = mc_allocate_raw(items, sizeof(size_t), context),
                    .moved = mc_allocate_raw(items, sizeof(size_t), context),
                    .values = mc_allocate_raw(problem->count, sizeof(double), context)};
    if (state.part == NULL || state.kept == NULL || state.moved == NULL || state.values == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_screening_init(&state.screening, problem, context));
    for (bool is_first = true, is_last = false; !is_last; is_first = false)
        MC_TRY(run_round(&state, is_first, &is_last, context));
    return MC_OK;
}

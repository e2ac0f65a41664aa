#include "linalg/conjugate.h"

#include "linalg/rows.h"

#include <gsl/gsl_blas.h>
#include <math.h>

/* How many times the tolerance a true residual may be, once the recurrence has met it. */
static const double allowed_drift = 1e5;

/* The residual tends to fall faster in later steps than in the first. */
static const double expected_speedup = 1.5;

enum { STEPS_TO_JUDGE = 6 };

typedef struct {
    double tolerance; /* for the residual's length */
    double rho;       /* the residual times the preconditioned residual; 0 before the first step */
    bool converged;
} side_state;

typedef struct {
    gsl_matrix *solutions, *residuals, *directions;
    gsl_matrix *images; /* of the residuals or the directions, by turns */
    side_state *sides;  /* one for each row */
} iteration;

static double dot(const gsl_matrix *a, const gsl_matrix *b, size_t row)
{
    return cblas_ddot((int)a->size2, mc_row(a, row), 1, mc_row(b, row), 1);
}

static void add(gsl_matrix *sum, double factor, const gsl_matrix *term, size_t row)
{
    cblas_daxpy((int)sum->size2, factor, mc_row(term, row), 1, mc_row(sum, row), 1);
}

/* True if all rows have converged. If not, it gives the largest ratio of a residual to its
 * tolerance. */
static bool test_convergence(const iteration *state, double *ratio)
{
    bool all = true;
    *ratio = 0;
    for (size_t i = 0; i < state->residuals->size1; i++) {
        side_state *side = &state->sides[i];
        const double length = mc_row_length(state->residuals, i);
        side->converged = length <= side->tolerance;
        all &= side->converged;
        if (!side->converged)
            *ratio = fmax(*ratio, length / side->tolerance);
    }
    return all;
}

/* The scale of a preconditioned residual cancels from the steps. It is set near 1, since otherwise
 * rho and the curvature would grow as squares, and might overflow. */
static void update_directions(const iteration *state)
{
    for (size_t i = 0; i < state->residuals->size1; i++) {
        side_state *side = &state->sides[i];
        if (side->converged)
            continue;
        gsl_matrix image = mc_part(state->images, i, 0, 1, state->images->size2);
        mc_scale_to_unit(&image);
        const double rho = dot(state->residuals, state->images, i);
        cblas_dscal((int)state->directions->size2, side->rho > 0 ? rho / side->rho : 0,
                    mc_row(state->directions, i), 1);
        add(state->directions, 1, state->images, i);
        side->rho = rho;
    }
}

/* False if a direction has no positive curvature. */
static bool update_solutions(const iteration *state)
{
    for (size_t i = 0; i < state->residuals->size1; i++) {
        if (state->sides[i].converged)
            continue;
        const double curvature = dot(state->directions, state->images, i);
        if (!(curvature > 0))
            return false;
        const double step_length = state->sides[i].rho / curvature;
        add(state->solutions, step_length, state->directions, i);
        add(state->residuals, -step_length, state->images, i);
    }
    return true;
}

/* Whether, at the pace of the later half of the steps so far, the rest would be far over the limit.
 * The history has the logarithm of the least ratio up to each step. */
static bool is_hopeless(const double *history, size_t step, size_t most_steps)
{
    if (step < mc_max(STEPS_TO_JUDGE, most_steps / 12))
        return false;
    const size_t half = step / 2;
    const double pace = (history[half] - history[step]) / (double)(step - half);
    return history[step] > expected_speedup * pace * (double)most_steps;
}

static mc_status iterate(const mc_linear_system *system, const iteration *state,
                         mc_convergence *outcome, mc_context *context)
{
    const size_t limit = (system->is_impatient ? 2 : 1) * system->most_steps;
    MC_AUTO double *history = mc_allocate_raw(limit + 1, sizeof *history, context);
    if (history == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_PROGRESS mc_solver_progress progress = {"solving", context};
    *outcome = MC_UNCONVERGED;
    double ratio = 0;
    for (size_t step = 0; !test_convergence(state, &ratio); step++) {
        history[step] = fmin(log(ratio), step > 0 ? history[step - 1] : INFINITY);
        if (step == limit ||
            (system->is_impatient && is_hopeless(history, step, system->most_steps)))
            return MC_OK;
        mc_report_residual(&progress, ratio, (double)step / (double)limit);
        MC_TRY(system->precondition(system->data, state->residuals, state->images, context));
        update_directions(state);
        MC_TRY(system->multiply(system->data, state->directions, state->images, context));
        if (!update_solutions(state)) {
            *outcome = MC_NOT_POSITIVE;
            return MC_OK;
        }
    }
    *outcome = MC_CONVERGED;
    return MC_OK;
}

mc_status mc_conjugate_gradients(const mc_linear_system *system, const gsl_matrix *sides,
                                 gsl_matrix *solutions, mc_convergence *outcome,
                                 mc_context *context)
{
    const size_t count = sides->size1;
    MC_AUTO_MATRIX gsl_matrix *residuals = mc_matrix_copy(sides, context);
    MC_AUTO_MATRIX gsl_matrix *directions = mc_matrix_copy(sides, context);
    MC_AUTO_MATRIX gsl_matrix *images = mc_matrix_copy(sides, context);
    MC_AUTO side_state *states = mc_allocate(count, sizeof *states, context);
    if (residuals == NULL || directions == NULL || images == NULL || states == NULL)
        return context->status;
    gsl_matrix_set_zero(solutions);
    for (size_t i = 0; i < count; i++)
        states[i].tolerance = system->tolerance * mc_row_length(sides, i);
    const iteration state = {solutions, residuals, directions, images, states};
    MC_TRY(iterate(system, &state, outcome, context));
    /* Under so loose a tolerance, even a solution of zeros would pass the check below. */
    if (*outcome != MC_CONVERGED || allowed_drift * system->tolerance >= 1)
        return MC_OK;
    MC_TRY(system->multiply(system->data, solutions, images, context));
    gsl_matrix_sub(images, sides);
    for (size_t i = 0; i < count; i++)
        if (!(mc_row_length(images, i) <= allowed_drift * states[i].tolerance))
            *outcome = MC_UNCONVERGED;
    return MC_OK;
}

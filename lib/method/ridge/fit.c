/* Fitting ridge models: small systems are factored, and large ones solved as cost.c advises. */
#include "method/ridge/calibration.h"

#include "base/array.h"
#include "linalg/tiled.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

/* Makes the coefficients sum to 0, as they would but for rounding, each by its share of the weight.
 */
static void remove_sum(double *alpha, const mc_ridge_problem *problem,
                       const mc_ridge_system *system)
{
    const size_t size = system->gram->size;
    if (problem->weights == NULL)
        mc_subtract_mean(alpha, size);
    else
        cblas_daxpy((int)size, -mc_array_sum(alpha, size) / system->total, problem->weights, 1,
                    alpha, 1);
}

static mc_status set_coefficients(mc_model *model, const mc_ridge_problem *problem,
                                  const mc_ridge_system *system, gsl_matrix *solution,
                                  mc_context *context)
{
    const mc_gram *gram = system->gram;
    mc_ridge_scale_columns(solution, system->roots);
    for (size_t k = 0; k < solution->size1; k++) {
        const double unit = problem->units[k];
        double *alpha = mc_row(solution, k), *offset = &model->offsets->data[k];
        if (problem->centered) {
            remove_sum(alpha, problem, system);
            *offset = unit * (problem->means[k] -
                              cblas_ddot((int)gram->size, system->centering.means, 1, alpha, 1));
        }
        mc_array_affine(alpha, gram->size, unit, 0);
        if (!isfinite(*offset) || mc_array_first_nonfinite(alpha, gram->size) < gram->size)
            return mc_fail(context, MC_BAD_DATA,
                           "a coefficient overflows a double; raise -l, or scale the labels down");
    }
    gsl_matrix_transpose_memcpy(model->weights, solution);
    return MC_OK;
}

static mc_status solve_by_triangle(mc_gram *gram, double lambda, const gsl_matrix *targets,
                                   gsl_matrix *solution, mc_context *context)
{
    bool solved = false;
    if (mc_ridge_prefers_single(gram, targets->size1, context))
        MC_TRY(mc_ridge_solve_single(gram, lambda, targets,
                                     mc_ridge_refining_steps(gram, targets->size1, context),
                                     solution, &solved, context));
    if (solved)
        return MC_OK;
    gsl_matrix_memcpy(solution, targets);
    return mc_ridge_solve_double(gram, lambda, solution, context);
}

/* Gives the factor of the system, which the caller frees. */
static gsl_matrix *solve_by_square(const mc_ridge_system *system, double lambda,
                                   const gsl_matrix *targets, gsl_matrix *solution,
                                   mc_context *context)
{
    mc_gram *gram = system->gram;
    mc_gram_spare(gram, mc_ridge_factor_bytes(gram->size), context);
    MC_AUTO_MATRIX gsl_matrix *factor = mc_ridge_factor(system, lambda, context);
    if (factor == NULL)
        return NULL;
    const mc_tiled square = mc_tiled_square(factor);
    gsl_matrix_memcpy(solution, targets);
    return mc_tiled_solve(&square, solution, context) == MC_OK ? MC_TAKE(factor) : NULL;
}

typedef struct {
    bool is_large, keeps_factor;
    bool calibrates;      /* now, since a model will have neither the matrix nor its factor */
    mc_ridge_route route; /* of a large system */
} plan;

typedef struct {
    mc_held_out *each; /* for each lambda; NULL unless the fit calibrates */
    size_t count;
} samples;

static void samples_clear(samples *held)
{
    for (size_t i = 0; held->each != NULL && i < held->count; i++)
        mc_held_out_clear(&held->each[i]);
    free(held->each);
}

static mc_status draw_samples(const mc_ridge_problem *problem, bool iterates, samples *held,
                              mc_context *context)
{
    const size_t size = problem->targets->size2;
    const size_t most = iterates ? mc_ridge_sample_size(size, true) : size;
    *held = (samples){mc_allocate(problem->count, sizeof *held->each, context), problem->count};
    if (held->each == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < problem->count; i++)
        MC_TRY(mc_held_out_draw(&held->each[i], size, most, problem->weights,
                                problem->targets->size1, context));
    return MC_OK;
}

/* The factor is NULL if iteration has solved the system, and has found the held-out errors. */
static mc_status calibrate(mc_model *model, const mc_ridge_problem *problem, const double *roots,
                           const gsl_matrix *factor, mc_held_out *held, mc_context *context)
{
    const mc_ridge_state *state = model->state;
    if (factor != NULL)
        MC_TRY(mc_ridge_leave_out(model, factor, held, context));
    else
        mc_ridge_scale_columns(held->errors, problem->units);
    mc_held_out_set_targets(held, problem, roots);
    return mc_ridge_keep_calibration(
        model, held, mc_ridge_noise(state->lambda, problem->weights, model->weights->size1),
        context);
}

static mc_status fit_each(const mc_ridge_problem *problem, const mc_ridge_system *system,
                          plan chosen, mc_model **models, mc_context *context)
{
    const size_t count = problem->count, rows = problem->targets->size1, size = system->gram->size;
    MC_AUTO_MATRIX gsl_matrix *solutions = mc_matrix_new(count * rows, size, context);
    MC_AUTO bool *solved = mc_allocate(count, sizeof *solved, context);
    MC_CLEANUP(samples_clear) samples held = {0};
    if (solutions == NULL || solved == NULL)
        return context->status;
    if (chosen.calibrates)
        MC_TRY(draw_samples(problem, chosen.is_large, &held, context));
    if (chosen.is_large && chosen.route == MC_RIDGE_ITERATE)
        MC_TRY(mc_ridge_iterate(problem, system, solutions, solved, held.each, context));
    for (size_t i = 0; i < count; i++) {
        gsl_matrix solution = mc_part(solutions, i * rows, 0, rows, size);
        models[i] = mc_ridge_model_new(&mc_ridge_method, problem, system->kernel, context);
        if (models[i] == NULL)
            return context->status;
        mc_ridge_state *state = models[i]->state;
        state->lambda = problem->lambdas[i];
        state->intercept = problem->centered;
        if (!solved[i] && chosen.is_large && !chosen.calibrates) {
            MC_TRY(solve_by_triangle(system->gram, state->lambda, problem->targets, &solution,
                                     context));
            solved[i] = true;
        }
        MC_AUTO_MATRIX gsl_matrix *factor =
            solved[i]
                ? NULL
                : solve_by_square(system, state->lambda, problem->targets, &solution, context);
        if (!solved[i] && factor == NULL)
            return context->status;
        MC_TRY(set_coefficients(models[i], problem, system, &solution, context));
        if (held.each != NULL)
            MC_TRY(calibrate(models[i], problem, system->roots, factor, &held.each[i], context));
        if (chosen.keeps_factor)
            state->factor = MC_TAKE(factor);
    }
    return MC_OK;
}

/* What the cache of entries must leave of the budget. */
static double spare_bytes(const mc_ridge_problem *problem, plan chosen, const mc_context *context)
{
    const size_t size = problem->targets->size2, rows = problem->targets->size1;
    if (chosen.route == MC_RIDGE_FACTOR_UNCACHED)
        return INFINITY;
    const double solver =
        !chosen.is_large ? mc_ridge_factor_bytes(size)
        : chosen.route == MC_RIDGE_FACTOR
            ? mc_ridge_single_bytes(size, rows, context)
            : mc_ridge_iteration_bytes(problem->kernel, rows, chosen.calibrates, context);
    return solver + (double)((2 * problem->count + 1) * rows) * (double)size * sizeof(double);
}

mc_status mc_ridge_fit_exact(mc_ridge_problem *problem, mc_model **models, mc_context *context)
{
    MC_TRY(mc_ridge_set_targets(problem, context));
    const size_t size = problem->targets->size2;
    const bool is_large =
        size > MC_RIDGE_SMALL || mc_ridge_factor_bytes(size) > (double)context->memory;
    const bool loses_matrix = mc_ridge_loses_matrix(problem->kernel);
    const bool keeps_factor = loses_matrix && !is_large && problem->count == 1;
    plan chosen = {is_large, keeps_factor, problem->calibrates && loses_matrix && !keeps_factor};
    if (is_large && !chosen.calibrates)
        MC_TRY(mc_ridge_forecast(problem, &chosen.route, context));
    MC_AUTO_RIDGE_SYSTEM mc_ridge_system system = {0};
    MC_TRY(mc_ridge_system_open(&system, problem->kernel, problem->weights, problem->centered,
                                spare_bytes(problem, chosen, context), context));
    MC_TRY(mc_ridge_check_scale(problem, system.gram->largest * ((double)size / system.total),
                                context));
    mc_ridge_scale_columns(problem->targets, system.roots);
    return fit_each(problem, &system, chosen, models, context);
}

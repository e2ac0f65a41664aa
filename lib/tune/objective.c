#include "tune/objective.h"

#include "base/array.h"
#include "base/parallel.h"
#include "items/vector/scaled/scales.h"
#include "tune/targets.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>

/* A kernel with no derivative by a parameter is computed again with that less by this share. */
static const double STEP = 1e-6;

void mc_objective_clear(mc_objective *objective)
{
    mc_kernel_release(MC_TAKE(objective->kernel));
    gsl_matrix_free(MC_TAKE(objective->targets));
    gsl_matrix_free(MC_TAKE(objective->workspace));
}

double mc_objective_bytes(size_t size, const mc_recipe *recipe)
{
    enum { COPIES_OF_TARGETS = 4 };
    const size_t rows = mc_min(size, recipe->classes) + recipe->targets->size1;
    return (double)size * (double)(MC_LOSS_MATRICES * size + COPIES_OF_TARGETS * rows) *
           sizeof(double);
}

mc_status mc_objective_open(mc_objective *objective, mc_context *context)
{
    const mc_blocks *blocks = objective->blocks;
    const size_t largest = mc_parts(blocks->count, blocks->blocks);
    const double affordable =
        (double)context->memory / mc_objective_bytes(largest, objective->recipe);
    objective->workers =
        (size_t)fmax(1, fmin(affordable, (double)mc_min(context->threads, blocks->blocks)));
    objective->picked =
        mc_kernel_can_pick(objective->whole) && mc_kernel_anchors(objective->whole).count == 0;
    objective->kernel =
        objective->picked
            ? mc_kernel_pick(objective->whole, mc_list(blocks->items, blocks->count), context)
            : mc_kernel_retain(objective->whole);
    if (objective->kernel == NULL)
        return context->status;
    objective->targets = mc_gather_labels(objective->recipe, mc_list(blocks->items, blocks->count),
                                          &objective->log_unit, context);
    objective->workspace =
        mc_matrix_new(objective->workers, MC_LOSS_MATRICES * largest * largest, context);
    return objective->targets != NULL && objective->workspace != NULL ? MC_OK : MC_NO_MEMORY;
}

/* What the loss is differentiated through, for a named parameter or for the scales of a leaf. */
typedef struct {
    mc_kernel *kernel; /* the derivative, the kernel a step back, or the sensitivity */
    bool is_step;
    double value;          /* of the parameter */
    const mc_kernel *leaf; /* or NULL */
} tangent;

typedef struct {
    const mc_objective *objective;
    mc_loss_settings settings;
    mc_kernel *kernel;
    tangent *tangents;
    size_t count;
    gsl_matrix *results; /* for each block the loss, the log likelihood, and then the gradient */
} evaluation;

enum { LOSS, LOG_LIKELIHOOD, GRADIENT };

static void clear_evaluation(evaluation *job)
{
    while (job->count > 0)
        mc_kernel_release(job->tangents[--job->count].kernel);
    free(job->tangents);
    mc_kernel_release(job->kernel);
    gsl_matrix_free(job->results);
}

static mc_status add_tangent(evaluation *job, tangent made, mc_context *context)
{
    job->tangents[job->count++] = made;
    return made.kernel != NULL ? mc_kernel_prepare(made.kernel, context) : context->status;
}

static mc_status find_tangents(evaluation *job, const double *x, mc_context *context)
{
    const mc_space *space = job->objective->space;
    MC_AUTO const mc_kernel **leaves = mc_scalable_leaves(job->kernel, context);
    job->tangents =
        mc_allocate(space->parameters + space->leaf_count, sizeof *job->tangents, context);
    if (leaves == NULL || job->tangents == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < space->parameters; i++) {
        const char *name = space->starts[i].name;
        tangent made = {.value = space->starts[i].value *
                                 exp(mc_logarithm_at(space, x, MC_FIRST_PARAMETER + i))};
        mc_context trial = mc_quiet_subcontext(context);
        made.kernel = mc_kernel_derivative(job->kernel, name, &trial);
        made.is_step = made.kernel == NULL;
        if (made.is_step && trial.status != MC_BAD_USAGE)
            return mc_fail(context, trial.status, "%s", trial.message);
        if (made.is_step)
            made.kernel = mc_kernel_with_parameters(
                job->kernel, &(mc_setting){name, made.value * exp(-STEP)}, 1, context);
        MC_TRY(add_tangent(job, made, context));
    }
    for (size_t i = 0; i < space->leaf_count; i++) {
        const mc_kernel *leaf = leaves[space->leaves[i].ordinal];
        MC_TRY(add_tangent(
            job, (tangent){mc_kernel_sensitivity(job->kernel, leaf, context), .leaf = leaf},
            context));
    }
    return MC_OK;
}

/* Adds a block's gradient by the logarithms of the parameters and scales. */
static mc_status follow_tangents(const evaluation *job, mc_index items, gsl_matrix *matrices,
                                 double *gradient, mc_context *context)
{
    const mc_space *space = job->objective->space;
    const double *by_entries = matrices[MC_GRADIENT_MATRIX].data;
    gsl_matrix *values = &matrices[MC_SCRATCH_MATRIX];
    const int entries = (int)(items.count * items.count);
    for (size_t i = 0; i < job->count; i++) {
        const tangent *own = &job->tangents[i];
        MC_TRY(mc_kernel_fill_all(own->kernel, items, items, values, context));
        if (own->is_step)
            cblas_daxpy(entries, -1, matrices[MC_KERNEL_MATRIX].data, 1, values->data, 1);
        if (own->leaf == NULL) {
            gradient[MC_FIRST_PARAMETER + i] = (own->is_step ? -1 / STEP : own->value) *
                                               cblas_ddot(entries, values->data, 1, by_entries, 1);
            continue;
        }
        const gsl_matrix *scales = own->leaf->scales;
        MC_AUTO_MATRIX gsl_matrix *by_scales =
            mc_matrix_zeros(scales->size1, scales->size2, context);
        if (by_scales == NULL)
            return MC_NO_MEMORY;
        for (int k = 0; k < entries; k++)
            values->data[k] *= by_entries[k];
        MC_TRY(mc_scales_gradient(own->leaf, items, values, by_scales, context));
        mc_add_linked_gradient(&space->leaves[i - space->parameters], scales, by_scales, gradient);
    }
    return MC_OK;
}

static mc_status evaluate_block(const evaluation *job, size_t block, size_t worker,
                                mc_context *context)
{
    const mc_objective *objective = job->objective;
    const mc_index range = mc_block_range(objective->blocks, block);
    const mc_index items =
        objective->picked ? range : mc_list(objective->blocks->items + range.first, range.count);
    const gsl_matrix own =
        mc_part(objective->targets, 0, range.first, objective->targets->size1, range.count);
    /* Equal labels suit every kernel. */
    if (mc_labels_are_constant(&own))
        return MC_OK;
    MC_AUTO_MATRIX gsl_matrix *targets = mc_targets_of_labels(objective->recipe, &own, context);
    if (targets == NULL)
        return MC_NO_MEMORY;
    gsl_matrix matrices[MC_LOSS_MATRICES];
    for (size_t k = 0; k < MC_LOSS_MATRICES; k++)
        matrices[k] = mc_view(mc_row(objective->workspace, worker) + k * range.count * range.count,
                              range.count, range.count);
    MC_TRY(mc_kernel_fill_all(job->kernel, items, items, &matrices[MC_KERNEL_MATRIX], context));
    mc_loss loss;
    MC_TRY(mc_find_loss(&job->settings, matrices, targets, job->tangents != NULL, &loss, context));
    double *result = mc_row(job->results, block);
    result[LOSS] = loss.loss;
    result[LOG_LIKELIHOOD] =
        loss.log_likelihood - objective->log_unit * (double)(range.count - job->settings.intercept);
    result[GRADIENT + MC_FACTOR_COORDINATE] = loss.by_factor;
    result[GRADIENT + MC_SLOPE_COORDINATE] = loss.by_slope;
    return follow_tangents(job, items, matrices, result + GRADIENT, context);
}

/* Each worker takes every so many blocks, with its own matrices. */
static mc_status run_worker(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const evaluation *job = data;
    for (size_t b = step; b < job->results->size1; b += job->objective->workers)
        MC_TRY(evaluate_block(job, b, step, context));
    return MC_OK;
}

mc_status mc_objective_evaluate(void *data, const double *x, double *value, double *gradient,
                                mc_context *context)
{
    mc_objective *objective = data;
    const mc_space *space = objective->space;
    MC_CLEANUP(clear_evaluation)
    evaluation job = {objective, objective->settings,
                      mc_kernel_at(space, x, objective->kernel, context)};
    job.settings.factor *= exp(mc_logarithm_at(space, x, MC_FACTOR_COORDINATE));
    job.settings.slope *= exp(mc_logarithm_at(space, x, MC_SLOPE_COORDINATE));
    if (job.kernel == NULL ||
        (job.results =
             mc_matrix_zeros(objective->blocks->blocks, GRADIENT + space->count, context)) == NULL)
        return context->status;
    MC_TRY(mc_kernel_prepare(job.kernel, context));
    if (gradient != NULL)
        MC_TRY(find_tangents(&job, x, context));
    /* A lone worker has all the threads for its tiles and for BLAS. */
    MC_TRY(
        objective->workers > 1
            ? mc_parallel(&(mc_loop){NULL, objective->workers, run_worker, .data = &job}, context)
            : run_worker(&job, 0, 0, context));
    double *sums = job.results->data;
    for (size_t b = 1; b < job.results->size1; b++)
        for (size_t k = 0; k < job.results->size2; k++)
            sums[k] += mc_row(job.results, b)[k];
    objective->log_likelihood = sums[LOG_LIKELIHOOD];
    *value = sums[LOSS] + mc_add_prior(space, x, sums + GRADIENT);
    for (size_t i = 0; gradient != NULL && i < space->count; i++)
        gradient[i] = sums[GRADIENT + i] * space->coordinates[i].step;
    return MC_OK;
}

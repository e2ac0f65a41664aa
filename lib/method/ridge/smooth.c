/* Nadaraya-Watson regression: the mean of the targets, weighted by the kernel. A negative weight is
 * an error, and an item whose weights are all 0 gets the plain mean. An item's own weight
 * multiplies the kernel's. A model's coefficients are the targets, and its offsets are zeros.
 * Lambda has no effect. */
#include "base/array.h"
#include "kernel/core/bands.h"
#include "linalg/rows.h"
#include "method/ridge/calibration.h"

#include <gsl/gsl_blas.h>
#include <stdatomic.h>

typedef struct {
    const gsl_matrix *targets;
    const double *item_weights; /* or NULL */
    gsl_matrix *means;
    mc_index left_out; /* for each row, its own place in the support; empty for new items */
    atomic_size_t isolated;
} averaging;

/* Turns an item's row of the kernel into weights that add up to 1. */
static mc_status make_weights(averaging *job, size_t index, double *row, mc_context *context)
{
    const size_t size = job->targets->size1;
    const size_t item = job->left_out.count > 0 ? mc_at(job->left_out, index) : size;
    if (item < size)
        row[item] = 0;
    for (size_t j = 0; j < size; j++)
        if (row[j] < 0)
            return mc_fail(context, MC_BAD_DATA,
                           "--smooth takes the kernel's values as weights, but some are negative; "
                           "use an uncentred kernel that has none, such as the Gaussian");
    const double largest = mc_array_largest(row, size);
    if (largest > 0) {
        for (size_t j = 0; j < size; j++)
            row[j] /= largest;
    } else {
        job->isolated++;
        for (size_t j = 0; j < size; j++)
            row[j] = j != item;
    }
    gsl_matrix weights = mc_view(row, 1, size);
    if (job->item_weights != NULL) {
        mc_ridge_scale_columns(&weights, job->item_weights);
        mc_scale_to_unit(&weights);
    }
    mc_array_affine(row, size, 1 / mc_array_sum(row, size), 0);
    return MC_OK;
}

static mc_status average_band(void *data, size_t first, gsl_matrix *band, size_t worker,
                              mc_context *context)
{
    (void)worker;
    averaging *job = data;
    for (size_t i = 0; i < band->size1; i++)
        MC_TRY(make_weights(job, first + i, mc_row(band, i), context));
    gsl_matrix means = mc_part(job->means, first, 0, band->size1, job->means->size2);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, band, job->targets, 0, &means);
    return MC_OK;
}

static gsl_matrix *average(const mc_model *model, const mc_kernel *kernel, mc_index left_out,
                           mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *means =
        mc_matrix_new(mc_kernel_rows(kernel), model->weights->size2, context);
    averaging job = {model->weights, mc_ridge_item_weights(model), means, left_out, 0};
    if (means == NULL || mc_visit_bands(kernel, mc_model_support(model), "smoothing", average_band,
                                        &job, context) != MC_OK)
        return NULL;
    const size_t isolated = job.isolated;
    if (isolated > 0)
        mc_note(context,
                "all weights are 0 for %zu item%s, so the plain mean stands in; "
                "a wider kernel would reach further",
                isolated, mc_plural(isolated));
    return MC_TAKE(means);
}

static gsl_matrix *scores(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    return average(model, kernel, mc_range(0, 0), context);
}

/* Sets a sample of at most so many items, each left out alone; clear it in any case. */
static mc_status leave_out(const mc_model *model, size_t most, mc_held_out *held,
                           mc_context *context)
{
    const mc_index support = mc_model_support(model);
    const size_t columns = model->weights->size2;
    MC_TRY(mc_held_out_draw(held, support.count, most, mc_ridge_item_weights(model), columns,
                            context));
    if (held->count == 0)
        return MC_OK;
    MC_AUTO size_t *places = mc_index_list(mc_list(held->items, held->count), context);
    if (places == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < held->count; i++)
        held->items[i] = mc_at(support, places[i]);
    MC_AUTO_KERNEL mc_kernel *rows =
        mc_kernel_rows_of(model->kernel, mc_list(held->items, held->count), context);
    if (rows == NULL)
        return context->status;
    mc_context quiet = mc_quiet_subcontext(context);
    MC_AUTO_MATRIX gsl_matrix *means = average(model, rows, mc_list(places, held->count), &quiet);
    if (means == NULL)
        return mc_fail(context, quiet.status, "%s", quiet.message);
    for (size_t i = 0; i < held->count; i++)
        for (size_t k = 0; k < columns; k++) {
            const double target = mc_row(held->targets, i)[k] =
                mc_row(model->weights, places[i])[k];
            mc_row(held->errors, i)[k] = target - mc_row(means, i)[k];
        }
    return MC_OK;
}

static mc_status calibrate(const mc_model *model, mc_prepared *prepared, mc_context *context)
{
    MC_AUTO_HELD_OUT mc_held_out held = {0};
    MC_TRY(leave_out(model, MC_MOST_HELD_OUT, &held, context));
    prepared->calibration = mc_ridge_calibration(model, &held, 0, context);
    return prepared->calibration != NULL ? MC_OK : context->status;
}

static size_t save(const mc_model *model, mc_encoder *encoder)
{
    mc_put_matrix(encoder, ((const mc_ridge_state *)model->state)->item_weights);
    mc_put_matrix(encoder, ((const mc_ridge_state *)model->state)->calibration);
    return 2;
}

static void load(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder)
{
    (void)variant;
    mc_expect(decoder, mc_model_is_linear(model));
    mc_ridge_load_weights(model, &extras[0], decoder);
    mc_ridge_load_calibration(model, &extras[1], decoder);
}

const mc_method mc_smooth_method = {
    .name = "kridge --smooth",
    .state_size = sizeof(mc_ridge_state),
    .clear = mc_ridge_state_clear,
    .version = mc_ridge_version,
    .save = save,
    .load = load,
    .scores = scores,
    .check_result = mc_ridge_check_result,
    .calibrate = calibrate,
    .prepare = mc_ridge_prepare,
    .probabilities = mc_ridge_probabilities,
    .margins = mc_ridge_margins,
};

static mc_model *new_model(const mc_ridge_problem *problem, mc_context *context)
{
    mc_model *model = mc_ridge_model_new(&mc_smooth_method, problem, problem->kernel, context);
    if (model != NULL) {
        gsl_matrix_transpose_memcpy(model->weights, problem->targets);
        mc_ridge_scale_columns(model->weights, problem->units);
    }
    return model;
}

mc_status mc_ridge_fit_smooth(mc_ridge_problem *problem, mc_model **models, mc_context *context)
{
    MC_TRY(mc_ridge_set_targets(problem, context));
    for (size_t i = 0; i < problem->count; i++) {
        models[i] = new_model(problem, context);
        if (models[i] == NULL)
            return context->status;
        if (!problem->calibrates || !mc_ridge_loses_matrix(problem->kernel))
            continue;
        MC_AUTO_HELD_OUT mc_held_out held = {0};
        MC_TRY(leave_out(models[i], mc_ridge_sample_size(problem->labels->count, false), &held,
                         context));
        MC_TRY(mc_ridge_keep_calibration(models[i], &held, 0, context));
    }
    return MC_OK;
}

mc_status mc_ridge_loo_smooth(mc_ridge_problem *problem, const mc_receiver *receiver,
                              mc_context *context)
{
    MC_TRY(mc_ridge_set_targets(problem, context));
    MC_AUTO_MODEL mc_model *model = new_model(problem, context);
    if (model == NULL)
        return context->status;
    MC_AUTO_MATRIX gsl_matrix *means =
        average(model, problem->kernel, mc_model_support(model), context);
    MC_AUTO_MATRIX gsl_matrix *errors = mc_matrix_copy(problem->targets, context);
    if (means == NULL || errors == NULL)
        return context->status;
    for (size_t k = 0; k < errors->size1; k++)
        for (size_t i = 0; i < errors->size2; i++)
            mc_row(errors, k)[i] -= mc_row(means, i)[k] / problem->units[k];
    for (size_t i = 0; i < problem->count; i++)
        MC_TRY(mc_ridge_predict(problem, errors, i, receiver, context));
    return MC_OK;
}

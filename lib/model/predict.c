#include "model/predict.h"

#include "base/threads.h"
#include "gram/gram.h"
#include "kernel/nodes/nodes.h"
#include "model/primal.h"

#include <stdlib.h>
#include <string.h>

gsl_matrix *mc_linear_scores(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    gsl_matrix *scores = mc_gram_times(kernel, mc_model_support(model), model->weights, context);
    for (size_t i = 0; scores != NULL && i < scores->size1; i++)
        for (size_t j = 0; j < scores->size2; j++)
            mc_row(scores, i)[j] += model->offsets->data[j];
    return scores;
}

size_t mc_class_of_scores(const double *scores, size_t count)
{
    size_t best = count == 1 && scores[0] > 0;
    for (size_t j = 1; j < count; j++)
        best = scores[j] > scores[best] ? j : best;
    return best;
}

static gsl_matrix *classify(const mc_model *model, const gsl_matrix *scores, mc_context *context)
{
    const mc_method *method = model->method;
    MC_AUTO_MATRIX gsl_matrix *answers = mc_matrix_new(scores->size1, 1, context);
    if (answers == NULL || (method->classify != NULL &&
                            method->classify(model, scores, answers->data, context) != MC_OK))
        return NULL;
    for (size_t i = 0; method->classify == NULL && i < scores->size1; i++)
        answers->data[i] = (double)mc_class_of_scores(mc_row(scores, i), scores->size2);
    return MC_TAKE(answers);
}

static gsl_matrix *class_scores(const mc_model *model, const gsl_matrix *scores,
                                mc_context *context)
{
    if (model->method->class_scores == NULL)
        return mc_matrix_copy(scores, context);
    MC_AUTO_MATRIX gsl_matrix *result =
        mc_matrix_zeros(scores->size1, mc_result_columns(model, MC_CLASS_SCORES), context);
    return result != NULL && model->method->class_scores(model, scores, result, context) == MC_OK
               ? MC_TAKE(result)
               : NULL;
}

size_t mc_result_columns(const mc_model *model, mc_result result)
{
    if (result == MC_PROBABILITIES || (result == MC_CLASS_SCORES && model->classes.count > 2))
        return model->classes.count;
    if (result == MC_INTERVALS)
        return 3 * model->offsets->size2;
    const bool is_class = result == MC_ANSWERS && model->classes.count > 0;
    return is_class || result == MC_VARIANCES ? 1 : model->offsets->size2;
}

mc_status mc_refuse_probabilities(const mc_model *model, mc_context *context)
{
    return mc_fail(context, MC_BAD_USAGE,
                   "a model of %s gives no probabilities; kfda, kridge and ksvm --probability make "
                   "ones that do",
                   mc_model_name(model));
}

mc_status mc_model_check_result(const mc_model *model, mc_result result, mc_context *context)
{
    const mc_method *method = model->method;
    if (result == MC_PROBABILITIES && method->probabilities == NULL)
        return mc_refuse_probabilities(model, context);
    if (result == MC_INTERVALS && method->margins == NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "a model of %s gives no intervals; a regression of kridge does",
                       mc_model_name(model));
    if (result == MC_CLASS_SCORES && model->classes.count == 0)
        return mc_fail(context, MC_BAD_USAGE, "this model of %s has no classes to score",
                       mc_model_name(model));
    if (result == MC_VARIANCES && method->variances == NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "a model of %s gives no variance; kridge without --rank makes one that does",
                       mc_model_name(model));
    return method->check_result != NULL ? method->check_result(model, result, context) : MC_OK;
}

static mc_status prepare(mc_model *model, mc_result result, mc_context *context)
{
    MC_TRY(mc_model_check_result(model, result, context));
    return model->method->prepare != NULL
               ? model->method->prepare(model, result, &model->prepared, context)
               : MC_OK;
}

mc_status mc_model_prepare(mc_model *model, mc_result result, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    MC_TRY(prepare(model, result, context));
    return model->prepared.primal == NULL ? mc_model_primal(model, &model->prepared.primal, context)
                                          : MC_OK;
}

/* A model that cannot be changed, prepared for a result. The copy borrows all but that work. */
typedef struct {
    mc_model model;
    mc_prepared borrowed;
} prepared_copy;

#define AUTO_COPY MC_CLEANUP(copy_clear)
static void copy_clear(prepared_copy *copy)
{
    if (copy->borrowed.factor == NULL)
        gsl_matrix_free(copy->model.prepared.factor);
    if (copy->borrowed.calibration == NULL)
        gsl_matrix_free(copy->model.prepared.calibration);
    if (copy->borrowed.primal == NULL)
        gsl_matrix_free(copy->model.prepared.primal);
}

static mc_status prepare_copy(prepared_copy *copy, const mc_model *model, mc_result result,
                              mc_context *context)
{
    *copy = (prepared_copy){*model, model->prepared};
    return prepare(&copy->model, result, context);
}

/* Leaves the scores NULL unless the model has weight vectors. */
static mc_status score_by_primal(const mc_model *model, const mc_kernel *kernel,
                                 gsl_matrix **scores, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *own = NULL;
    if (model->prepared.primal == NULL)
        MC_TRY(mc_model_primal(model, &own, context));
    const gsl_matrix *primal = own != NULL ? own : model->prepared.primal;
    return primal != NULL ? mc_primal_scores(primal, kernel, scores, context) : MC_OK;
}

static gsl_matrix *find_scores(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    const mc_method *method = model->method;
    MC_AUTO_MATRIX gsl_matrix *scores = NULL;
    if (mc_kernel_prepare(kernel, context) != MC_OK ||
        score_by_primal(model, kernel, &scores, context) != MC_OK)
        return NULL;
    if (scores == NULL)
        scores =
            (method->scores != NULL ? method->scores : mc_linear_scores)(model, kernel, context);
    return scores != NULL && mc_require_finite(scores, "an item's score", context) == MC_OK
               ? MC_TAKE(scores)
               : NULL;
}

/* The value, the low end and the high end of each score in turn. */
static gsl_matrix *find_intervals(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *values = find_scores(model, kernel, context);
    MC_AUTO_MATRIX gsl_matrix *margins =
        values != NULL ? model->method->margins(model, kernel, context) : NULL;
    MC_AUTO_MATRIX gsl_matrix *intervals =
        margins != NULL ? mc_matrix_new(values->size1, 3 * values->size2, context) : NULL;
    if (intervals == NULL)
        return NULL;
    for (size_t i = 0; i < values->size1; i++)
        for (size_t k = 0; k < values->size2; k++) {
            const double value = mc_row(values, i)[k], margin = mc_row(margins, i)[k];
            memcpy(mc_row(intervals, i) + 3 * k, (double[]){value, value - margin, value + margin},
                   3 * sizeof(double));
        }
    return mc_require_finite(intervals, "an interval", context) == MC_OK ? MC_TAKE(intervals)
                                                                         : NULL;
}

/* True if the result is computed from the scores, and is not the scores themselves. */
static bool is_derived(const mc_model *model, mc_result result)
{
    return result == MC_PROBABILITIES || result == MC_CLASS_SCORES ||
           (result == MC_ANSWERS && model->classes.count > 0);
}

gsl_matrix *mc_model_derive(const mc_model *model, mc_result result, const gsl_matrix *scores,
                            mc_context *context)
{
    if (!is_derived(model, result))
        return mc_matrix_copy(scores, context);
    if (result == MC_CLASS_SCORES)
        return class_scores(model, scores, context);
    if (result == MC_ANSWERS)
        return classify(model, scores, context);
    AUTO_COPY prepared_copy ready = {0};
    return prepare_copy(&ready, model, result, context) == MC_OK
               ? model->method->probabilities(&ready.model, scores, context)
               : NULL;
}

/* How many items to evaluate at a time, for their scores to keep within the model's budget. */
static size_t batch_size(const mc_model *model, const mc_context *context)
{
    /* Memory of this size is reused from batch to batch; more would be fresh pages each time. */
    enum { REUSED = 24 << 20 };
    return mc_max(1, mc_min(mc_model_budget(context), REUSED) / sizeof(double) /
                         model->offsets->size2);
}

void mc_predictions_clear(mc_predictions *predictions)
{
    for (size_t result = 0; result < MC_RESULTS; result++)
        gsl_matrix_free(MC_TAKE(predictions->results[result]));
    gsl_matrix_free(MC_TAKE(predictions->sums));
    free(MC_TAKE(predictions->residuals));
}

/* The first thread to come allocates the result, since only a model knows its width. */
static mc_status record(const gsl_matrix *found, mc_index items, mc_result result,
                        mc_predictions *predictions, mc_context *context)
{
    gsl_matrix *all = NULL;
#pragma omp critical(mc_predictions)
    {
        if (predictions->results[result] == NULL)
            predictions->results[result] = mc_matrix_new(predictions->items, found->size2, context);
        all = predictions->results[result];
    }
    for (size_t i = 0; all != NULL && i < items.count; i++)
        memcpy(mc_row(all, mc_at(items, i)), mc_row(found, i), found->size2 * sizeof(double));
    return all != NULL ? MC_OK : MC_NO_MEMORY;
}

/* The items as new ones. A model of two views expects them as the two operands of a sum. */
static mc_kernel *select_new(mc_kernel *const known[MC_MAX_VIEWS], mc_index items,
                             mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *first = mc_kernel_select_new(known[0], items, context);
    if (first == NULL || known[1] == NULL)
        return MC_TAKE(first);
    MC_AUTO_KERNEL mc_kernel *second = mc_kernel_select_new(known[1], items, context);
    return second != NULL ? mc_node_new(&mc_sum_type, first, second, 0, context) : NULL;
}

mc_status mc_model_predict_batch(const mc_model *model, mc_kernel *batch, mc_index items,
                                 mc_predictions *predictions, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *scores = find_scores(model, batch, context);
    if (scores == NULL)
        return context->status;
    if (predictions->pool != NULL) {
        if (predictions->sums == NULL &&
            (predictions->sums = mc_matrix_zeros(2, scores->size2, context)) == NULL)
            return MC_NO_MEMORY;
        predictions->pool(scores, predictions->sums);
    }
    for (mc_result result = MC_ANSWERS; (size_t)result < MC_RESULTS; result++) {
        if (!predictions->wanted[result])
            continue;
        MC_TRY(mc_model_check_result(model, result, context));
        MC_AUTO_MATRIX gsl_matrix *derived =
            is_derived(model, result) ? mc_model_derive(model, result, scores, context) : NULL;
        if (derived == NULL && is_derived(model, result))
            return context->status;
        MC_TRY(record(derived != NULL ? derived : scores, items, result, predictions, context));
    }
    return MC_OK;
}

mc_status mc_model_predict(const mc_model *model, mc_kernel *const known[MC_MAX_VIEWS],
                           mc_index items, mc_predictions *predictions, mc_context *context)
{
    const size_t most = batch_size(model, context);
    for (size_t done = 0; done < items.count; done += most) {
        const mc_index chosen = mc_slice(items, done, most);
        MC_AUTO_KERNEL mc_kernel *batch = select_new(known, chosen, context);
        if (batch == NULL)
            return context->status;
        MC_TRY(mc_model_predict_batch(model, batch, chosen, predictions, context));
    }
    return MC_OK;
}

gsl_matrix *mc_model_evaluate(const mc_model *model, mc_result result, mc_kernel *kernel,
                              mc_context *context)
{
    AUTO_COPY prepared_copy ready = {0};
    if (prepare_copy(&ready, model, result, context) != MC_OK ||
        mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    model = &ready.model;
    if (result == MC_INTERVALS)
        return find_intervals(model, kernel, context);
    if (result == MC_VARIANCES)
        return model->method->variances(model, kernel, context);
    if (!is_derived(model, result))
        return find_scores(model, kernel, context);
    const mc_index items = mc_range(0, mc_kernel_rows(kernel));
    /* New items are in batches already, from mc_model_stream. */
    if (mc_kernel_is_bound(kernel) || items.count <= batch_size(model, context)) {
        MC_AUTO_MATRIX gsl_matrix *scores = find_scores(model, kernel, context);
        return scores != NULL ? mc_model_derive(model, result, scores, context) : NULL;
    }
    MC_AUTO_PREDICTIONS mc_predictions all = {items.count};
    all.wanted[result] = true;
    MC_AUTO_KERNEL mc_kernel *known = mc_kernel_select(kernel, items, context);
    if (known == NULL ||
        mc_model_predict(model, (mc_kernel *[]){known, NULL}, items, &all, context) != MC_OK)
        return NULL;
    return MC_TAKE(all.results[result]);
}

mc_status mc_model_stream(const mc_model *model, mc_source *const *sources, size_t count,
                          mc_stream_options options, mc_batch_function receive, void *data,
                          mc_context *context)
{
    MC_AUTO_BINDER mc_binder *binder =
        mc_binder_open(model->kernel, sources, count, options, context);
    if (binder == NULL)
        return context->status;
    const size_t most = mc_min(mc_binder_batch(binder, context), batch_size(model, context));
    for (;;) {
        mc_new_items batch;
        MC_TRY(mc_binder_next(binder, most, &batch, context));
        MC_AUTO_KERNEL mc_kernel *owned = batch.kernel;
        MC_TRY(receive(data, &batch, context));
        if (owned == NULL && batch.gaps.count == 0)
            return MC_OK;
    }
}

typedef struct {
    const mc_model *model;
    mc_result result;
    mc_growing_matrix *rows;
} collecting;

static mc_status collect(void *data, const mc_new_items *batch, mc_context *context)
{
    const collecting *job = data;
    if (batch->kernel == NULL)
        return MC_OK;
    MC_AUTO_MATRIX gsl_matrix *rows =
        mc_model_evaluate(job->model, job->result, batch->kernel, context);
    return rows != NULL ? mc_growing_append(job->rows, rows, context) : context->status;
}

gsl_matrix *mc_model_apply(const mc_model *model, mc_result result, mc_source *const *sources,
                           size_t count, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    MC_AUTO_GROWING mc_growing_matrix all = {0};
    AUTO_COPY prepared_copy ready = {*model, model->prepared};
    collecting job = {&ready.model, result, &all};
    if (mc_model_prepare(&ready.model, result, context) != MC_OK ||
        mc_model_stream(model, sources, count, (mc_stream_options){0}, collect, &job, context) !=
            MC_OK)
        return NULL;
    return mc_matrix_adopt(MC_TAKE(all.values), all.rows, all.columns, context);
}

#include "method/predict.h"

#include "base/parallel.h"
#include "kernel/bind.h"

#include <gsl/gsl_blas.h>
#include <stdlib.h>
#include <string.h>

enum { BAND = 48, STRETCH = 1024 };

typedef struct {
    const mc_model *model;
    const mc_kernel *kernel;
    gsl_matrix *scores;
} scoring;

static mc_status score_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const scoring *job = data;
    const gsl_matrix *weights = job->model->weights;
    const mc_index rows = mc_slice(mc_range(0, job->scores->size1), step * BAND, BAND);
    gsl_matrix scores = mc_part(job->scores, rows.first, 0, rows.count, weights->size2);
    MC_AUTO double *room = mc_allocate_raw(rows.count * STRETCH, sizeof *room, context);
    if (room == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows.count; i++)
        memcpy(mc_row(&scores, i), job->model->offsets->data, weights->size2 * sizeof(double));
    for (size_t j = 0; j < weights->size1; j += STRETCH) {
        const mc_index columns = mc_slice(mc_range(0, weights->size1), j, STRETCH);
        const gsl_matrix part = mc_part(weights, j, 0, columns.count, weights->size2);
        gsl_matrix tile = mc_view(room, rows.count, columns.count);
        MC_TRY(mc_kernel_fill(job->kernel, rows, columns, &tile, context));
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &tile, &part, 1, &scores);
    }
    return MC_OK;
}

gsl_matrix *mc_model_scores(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    const size_t rows = mc_kernel_rows(kernel);
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(rows, model->weights->size2, context);
    scoring job = {model, kernel, scores};
    const mc_loop loop = {"predicting", mc_parts(rows, BAND), score_band, .data = &job};
    if (scores == NULL || mc_kernel_prepare(kernel, context) != MC_OK ||
        mc_parallel(&loop, context) != MC_OK)
        return NULL;
    return MC_TAKE(scores);
}

mc_status mc_model_stream(const mc_model *model, mc_source *const *sources, size_t count,
                          mc_batch_function receive, void *data, mc_context *context)
{
    MC_AUTO_BINDER mc_binder *binder = mc_binder_open(model->kernel, sources, count, context);
    if (binder == NULL)
        return context->status;
    for (;;) {
        MC_AUTO_KERNEL mc_kernel *batch = NULL;
        MC_TRY(mc_binder_next(binder, mc_binder_batch(binder, context), &batch, context));
        if (batch == NULL)
            return MC_OK;
        MC_TRY(receive(data, batch, context));
    }
}

void mc_growing_clear(mc_growing_matrix *matrix)
{
    free(MC_TAKE(matrix->values));
}

mc_status mc_growing_append(mc_growing_matrix *matrix, const gsl_matrix *band, mc_context *context)
{
    matrix->columns = band->size2;
    MC_TRY(mc_reserve(&matrix->values, &matrix->capacity,
                      (matrix->rows + band->size1) * band->size2, sizeof(double), context));
    for (size_t i = 0; i < band->size1; i++)
        memcpy(matrix->values + matrix->rows++ * band->size2, mc_row(band, i),
               band->size2 * sizeof(double));
    return MC_OK;
}

typedef struct {
    const mc_model *model;
    mc_growing_matrix *scores;
} collecting;

static mc_status collect(void *data, mc_kernel *batch, mc_context *context)
{
    const collecting *job = data;
    MC_AUTO_MATRIX gsl_matrix *scores = mc_model_scores(job->model, batch, context);
    return scores != NULL ? mc_growing_append(job->scores, scores, context) : context->status;
}

gsl_matrix *mc_model_apply(const mc_model *model, mc_source *const *sources, size_t count,
                           mc_context *context)
{
    MC_AUTO_GROWING mc_growing_matrix scores = {0};
    collecting job = {model, &scores};
    if (mc_model_stream(model, sources, count, collect, &job, context) != MC_OK)
        return NULL;
    return mc_matrix_adopt(MC_TAKE(scores.values), scores.rows, scores.columns, context);
}

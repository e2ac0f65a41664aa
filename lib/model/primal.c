#include "model/primal.h"

#include "base/parallel.h"
#include "kernel/core/linear/rows.h"

/* The numbers that the weight vectors may have: so many, and so many more for each of the model. */
enum { FREE_NUMBERS = 1 << 20, MOST_GROWTH = 4 };

/* Items in a step of the parallel loop. */
enum { BAND = 1024 };

/* The answer depends on the model alone, so that an item has the same scores in any batch. */
static bool pays(const mc_model *model, const mc_linear_rows *rows)
{
    /* What a product costs beyond its entries, and how much quicker an entry is in a tile. */
    const double overhead = 32, tile_advantage = 4;
    const double scores = (double)model->offsets->size2, support = (double)model->weights->size1;
    const double numbers = support * (rows->entries + (double)model->weights->size2);
    return tile_advantage * scores * (rows->entries + overhead) < numbers &&
           scores * (double)rows->width < FREE_NUMBERS + MOST_GROWTH * numbers;
}

size_t mc_linear_terms(const mc_model *model, size_t score, size_t *rows, double *weights)
{
    for (size_t i = 0; i < model->weights->size1; i++) {
        rows[i] = i;
        weights[i] = mc_row(model->weights, i)[score];
    }
    return model->weights->size1;
}

static gsl_matrix *combine(const mc_model *model, const mc_linear_rows *support,
                           mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *primal =
        mc_matrix_zeros(model->offsets->size2, support->width + 1, context);
    MC_AUTO size_t *rows = mc_allocate_raw(support->count, sizeof *rows, context);
    MC_AUTO double *weights = mc_allocate_raw(support->count, sizeof *weights, context);
    if (primal == NULL || rows == NULL || weights == NULL)
        return NULL;
    for (size_t s = 0; s < primal->size1; s++) {
        if (mc_check_cancelled(context) != MC_OK)
            return NULL;
        const size_t count =
            (model->method->terms != NULL ? model->method->terms : mc_linear_terms)(model, s, rows,
                                                                                    weights);
        double *vector = mc_row(primal, s);
        const double total = mc_linear_combine(support, mc_list(rows, count), weights, vector);
        vector[support->width] = model->offsets->data[s] + total * support->offset;
    }
    return MC_TAKE(primal);
}

mc_status mc_model_primal(const mc_model *model, gsl_matrix **primal, mc_context *context)
{
    if (model->method->scores != NULL && model->method->terms == NULL)
        return MC_OK;
    MC_AUTO_LINEAR mc_linear_rows support = {0};
    MC_TRY(mc_kernel_linear(model->kernel, mc_model_support(model), &support, context));
    if (support.items == NULL || !pays(model, &support))
        return MC_OK;
    mc_linear_center(&support);
    *primal = combine(model, &support, context);
    return *primal != NULL ? MC_OK : context->status;
}

typedef struct {
    const gsl_matrix *primal;
    const mc_linear_rows *rows;
    gsl_matrix *scores;
} scoring;

static mc_status score_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker, (void)context;
    const scoring *job = data;
    for (size_t i = step * BAND; i < mc_min((step + 1) * BAND, job->rows->count); i++)
        for (size_t s = 0; s < job->primal->size1; s++) {
            const double *vector = mc_row(job->primal, s);
            mc_row(job->scores, i)[s] =
                mc_linear_dot(job->rows, i, vector) + vector[job->rows->width];
        }
    return MC_OK;
}

mc_status mc_primal_scores(const gsl_matrix *primal, const mc_kernel *kernel, gsl_matrix **scores,
                           mc_context *context)
{
    MC_AUTO_LINEAR mc_linear_rows rows = {0};
    MC_TRY(mc_kernel_linear(kernel, mc_range(0, mc_kernel_rows(kernel)), &rows, context));
    if (rows.items == NULL || rows.width + 1 != primal->size2)
        return MC_OK;
    scoring job = {primal, &rows, *scores = mc_matrix_new(rows.count, primal->size1, context)};
    return job.scores != NULL
               ? mc_parallel(&(mc_loop){NULL, mc_parts(rows.count, BAND), score_band, .data = &job},
                             context)
               : MC_NO_MEMORY;
}

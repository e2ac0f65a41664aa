/* Applying a model. */
#ifndef MERCER_MODEL_PREDICT_H
#define MERCER_MODEL_PREDICT_H

#include "kernel/nodes/bind.h"
#include "model/model.h"

/* A result for each row of a kernel whose columns are the items of the model's kernel: that kernel
 * itself, or one bound to it. A classifier holds the scores of only a batch of training items at a
 * time, unless they are the result. The caller frees the matrix. */
gsl_matrix *mc_model_evaluate(const mc_model *model, mc_result result, mc_kernel *kernel,
                              mc_context *context);

/* Any result that the model gives but variances and intervals, from its MC_SCORES. The caller frees
 * it. */
gsl_matrix *mc_model_derive(const mc_model *model, mc_result result, const gsl_matrix *scores,
                            mc_context *context);

/* How many numbers such a result has for an item. */
size_t mc_result_columns(const mc_model *model, mc_result result);

/* Fails unless the model's method gives such a result. */
mc_status mc_model_check_result(const mc_model *model, mc_result result, mc_context *context);

/* The failure of that check for probabilities. */
mc_status mc_refuse_probabilities(const mc_model *model, mc_context *context);

/* The default scores of a method. */
gsl_matrix *mc_linear_scores(const mc_model *model, mc_kernel *kernel, mc_context *context);

/* The index of the largest score, the first on a tie; or, of one score, 1 if it is above 0. */
size_t mc_class_of_scores(const double *scores, size_t count);

/* The bytes that scores, or models fitted together, may take: a small part of the budget. */
static inline size_t mc_model_budget(const mc_context *context)
{
    enum { PARTS = 8, LEAST = 1 << 20 };
    return mc_max(context->memory / PARTS, LEAST);
}

/* Predictions hold no intervals, which come last among the results. */
enum { MC_RESULTS = MC_CLASS_SCORES + 1, MC_MAX_VIEWS = 2 };

/* Adds what a batch of scores contributes to sums of two rows, with a column for each score. */
typedef void (*mc_pool_function)(const gsl_matrix *scores, gsl_matrix *sums);

/* Results for a set of items, which several models may fill in, each for some of them. Set the
 * first three members and zero the rest. It owns what it points to. */
typedef struct {
    size_t items;
    bool wanted[MC_RESULTS]; /* any but MC_VARIANCES */
    mc_pool_function pool;   /* if not NULL, it fills the sums, and only one thread may predict */
    gsl_matrix *sums;
    gsl_matrix *results[MC_RESULTS]; /* a row for each item */
    /* label - answer, laid out like the answers, if known more exactly than by subtracting; or NULL
     */
    double *residuals;
} mc_predictions;

#define MC_AUTO_PREDICTIONS MC_CLEANUP(mc_predictions_clear)
void mc_predictions_clear(mc_predictions *predictions);

/* Fills in the rows of some items, a batch at a time. Each known kernel is an mc_kernel_select of
 * the model's items, in one of its views, and the items are numbered as in the kernel under it.
 * Threads may do this at once for different items. */
mc_status mc_model_predict(const mc_model *model, mc_kernel *const known[MC_MAX_VIEWS],
                           mc_index items, mc_predictions *predictions, mc_context *context);

/* The same for one batch, given as a bound kernel with a row for each of the items. */
mc_status mc_model_predict_batch(const mc_model *model, mc_kernel *batch, mc_index items,
                                 mc_predictions *predictions, mc_context *context);

/* Receives each batch of new items, whose kernel is bound to the model's, and last an empty one. */
typedef mc_status (*mc_batch_function)(void *data, const mc_new_items *batch, mc_context *context);

mc_status mc_model_stream(const mc_model *model, mc_source *const *sources, size_t count,
                          mc_stream_options options, mc_batch_function receive, void *data,
                          mc_context *context);

#endif

/* In discriminant coordinates each class is taken to be normal, with covariance I. So the log of a
 * class's posterior at z is log(prior) - |z - mean|^2 / 2, but for a term that all classes share.
 */
#include "base/names.h"
#include "method/fisher/fisher.h"
#include "model/softmax.h"

#include <gsl/gsl_blas.h>
#include <math.h>

typedef struct {
    gsl_matrix *means;  /* a row for each class */
    gsl_matrix *counts; /* one row: the classes' sizes, which give the priors */
} fisher_state;

mc_status mc_fisher_set_classes(mc_model *model, const mc_names *classes, const mc_moments *moments,
                                const gsl_matrix *directions, mc_context *context)
{
    fisher_state *state = model->state;
    const gsl_matrix counts = mc_view(moments->counts, 1, classes->count);
    state->counts = mc_matrix_copy(&counts, context);
    state->means = mc_matrix_new(classes->count, directions->size1, context);
    if (state->counts == NULL || state->means == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, moments->means, directions, 0, state->means);
    for (size_t c = 0; c < directions->size1; c++)
        MC_TRY(mc_names_add_format(&model->headings, context, "LD%zu", c + 1));
    return mc_names_add_all(&model->classes, classes, context);
}

/* Sets the log posteriors of one item, and the index of the first of the largest. */
static mc_status log_posteriors(const mc_model *model, const double *point, double *logs,
                                size_t *best, mc_context *context)
{
    const fisher_state *state = model->state;
    const gsl_matrix *means = state->means;
    bool defined = true;
    *best = 0;
    for (size_t c = 0; c < means->size1; c++) {
        const double *mean = mc_row(means, c);
        logs[c] = log(state->counts->data[c]);
        for (size_t j = 0; j < means->size2; j++)
            logs[c] += mean[j] * (point[j] - mean[j] / 2);
        defined &= !isnan(logs[c]);
        *best = logs[c] > logs[*best] ? c : *best;
    }
    if (!defined || !isfinite(logs[*best]))
        return mc_fail(context, MC_BAD_DATA,
                       "an item's distance from the classes overflows a double");
    return MC_OK;
}

static mc_status classify(const mc_model *model, const gsl_matrix *scores, double *answers,
                          mc_context *context)
{
    MC_AUTO double *logs = mc_allocate(model->classes.count, sizeof *logs, context);
    if (logs == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < scores->size1; i++) {
        size_t best = 0;
        MC_TRY(log_posteriors(model, mc_row(scores, i), logs, &best, context));
        answers[i] = (double)best;
    }
    return MC_OK;
}

/* The log of the sum of the posteriors of all classes but one. */
static double log_sum_without(const double *logs, size_t classes, size_t skipped)
{
    double top = -INFINITY, sum = 0;
    for (size_t c = 0; c < classes; c++)
        top = c != skipped ? fmax(top, logs[c]) : top;
    for (size_t c = 0; c < classes && isfinite(top); c++)
        sum += c != skipped ? exp(logs[c] - top) : 0;
    return top + log(sum);
}

/* Log odds rank items as probabilities do, but do not tie where those round to 0 or 1. */
static mc_status log_odds(const mc_model *model, const gsl_matrix *scores, gsl_matrix *result,
                          mc_context *context)
{
    const size_t classes = model->classes.count, first = classes - result->size2;
    MC_AUTO double *logs = mc_allocate(classes, sizeof *logs, context);
    if (logs == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < scores->size1; i++) {
        size_t best = 0;
        MC_TRY(log_posteriors(model, mc_row(scores, i), logs, &best, context));
        const double all = log_sum_without(logs, classes, classes);
        /* Only the best class can have nearly all the probability, which 1 - p would cancel. */
        for (size_t c = first; c < classes; c++)
            mc_row(result, i)[c - first] = logs[c] - (c == best ? log_sum_without(logs, classes, c)
                                                                : all + log1p(-exp(logs[c] - all)));
    }
    return MC_OK;
}

static gsl_matrix *probabilities(const mc_model *model, const gsl_matrix *scores,
                                 mc_context *context)
{
    const size_t classes = model->classes.count;
    MC_AUTO_MATRIX gsl_matrix *shares = mc_matrix_new(scores->size1, classes, context);
    for (size_t i = 0; shares != NULL && i < scores->size1; i++) {
        double *row = mc_row(shares, i);
        size_t best = 0;
        if (log_posteriors(model, mc_row(scores, i), row, &best, context) != MC_OK)
            return NULL;
        mc_softmax(row, classes, 1);
    }
    return MC_TAKE(shares);
}

static size_t save(const mc_model *model, mc_encoder *encoder)
{
    const fisher_state *state = model->state;
    mc_put_matrix(encoder, state->means);
    mc_put_matrix(encoder, state->counts);
    return 2;
}

static void load(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder)
{
    (void)variant;
    fisher_state *state = model->state;
    *state = (fisher_state){MC_TAKE(extras[0]), MC_TAKE(extras[1])};
    const size_t scores = model->offsets->size2;
    mc_expect(decoder, model->weights->size2 == scores && model->classes.count == scores + 1 &&
                           mc_has_shape(state->means, scores + 1, scores) &&
                           mc_has_shape(state->counts, 1, scores + 1) &&
                           gsl_matrix_isnonneg(state->counts) && !gsl_matrix_isnull(state->counts));
}

static void clear(void *state)
{
    gsl_matrix_free(((fisher_state *)state)->means);
    gsl_matrix_free(((fisher_state *)state)->counts);
}

const mc_method mc_fisher_method = {
    .name = "fisher",
    .state_size = sizeof(fisher_state),
    .clear = clear,
    .save = save,
    .load = load,
    .classify = classify,
    .class_scores = log_odds,
    .probabilities = probabilities,
};

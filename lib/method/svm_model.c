/* What the models of support vector machines answer. */
#include "method/svm_model.h"

#include "kernel/bands.h"
#include "method/methods.h"
#include "method/svm_probability.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <string.h>

typedef struct {
    const mc_model *model;
    gsl_matrix *scores;
} scoring;

/* Adds what one class's support gives against each other class. */
static void add_class(const gsl_matrix *sums, size_t own, gsl_matrix *scores)
{
    const size_t classes = sums->size2 + 1;
    for (size_t other = 0; other < classes; other++) {
        if (other == own)
            continue;
        const size_t pair = mc_pair_at(classes, mc_min(own, other), mc_max(own, other));
        for (size_t i = 0; i < sums->size1; i++)
            mc_row(scores, i)[pair] += mc_row(sums, i)[mc_weight_column(own, other)];
    }
}

static mc_status score_band(void *data, size_t first, gsl_matrix *band, size_t worker,
                            mc_context *context)
{
    (void)worker;
    const scoring *job = data;
    const mc_model *model = job->model;
    gsl_matrix scores = mc_part(job->scores, first, 0, band->size1, job->scores->size2);
    MC_AUTO_MATRIX gsl_matrix *sums = mc_matrix_new(band->size1, model->weights->size2, context);
    if (sums == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < scores.size1; i++)
        memcpy(mc_row(&scores, i), model->offsets->data, scores.size2 * sizeof(double));
    for (size_t own = 0, start = 0; own < model->classes.count; own++) {
        const size_t count = (size_t)model->extras[MC_SVM_COUNTS]->data[own];
        if (count == 0)
            continue;
        const gsl_matrix entries = mc_part(band, 0, start, band->size1, count);
        const gsl_matrix weights = mc_part(model->weights, start, 0, count, sums->size2);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &entries, &weights, 0, sums);
        add_class(sums, own, &scores);
        start += count;
    }
    return MC_OK;
}

static gsl_matrix *score_pairs(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    const size_t rows = mc_kernel_rows(kernel), pairs = model->offsets->size2;
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(rows, pairs, context);
    scoring job = {model, scores};
    if (scores == NULL || mc_visit_bands(kernel, mc_model_support(model), "applying the kernel",
                                         score_band, &job, context) != MC_OK)
        return NULL;
    return MC_TAKE(scores);
}

static size_t elect(const double *scores, const double *arrivals, size_t classes, size_t *votes)
{
    memset(votes, 0, classes * sizeof *votes);
    for (size_t first = 0; first < classes; first++) {
        size_t won = 0;
        for (size_t second = first + 1; second < classes; second++, scores++) {
            const size_t lost = *scores == 0 ? arrivals[second] < arrivals[first] : *scores > 0;
            votes[second] += lost;
            won += 1 - lost;
        }
        votes[first] += won;
    }
    size_t best = 0;
    for (size_t c = 1; c < classes; c++)
        if (votes[c] > votes[best] || (votes[c] == votes[best] && arrivals[c] < arrivals[best]))
            best = c;
    return best;
}

static mc_status vote(const mc_model *model, const gsl_matrix *scores, double *answers,
                      mc_context *context)
{
    const double *arrivals = model->extras[MC_SVM_ARRIVALS]->data;
    MC_AUTO size_t *votes = mc_allocate(model->classes.count, sizeof *votes, context);
    if (votes == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < scores->size1; i++)
        answers[i] = (double)elect(mc_row(scores, i), arrivals, model->classes.count, votes);
    return MC_OK;
}

static double chance(const mc_model *model, const double *scores, size_t score)
{
    const double *sigmoid = mc_row(model->extras[MC_SVM_SIGMOIDS], score);
    return mc_sigmoid_at((mc_sigmoid){sigmoid[0], sigmoid[1]}, scores[score]);
}

static gsl_matrix *couple_pairs(const mc_model *model, const gsl_matrix *scores,
                                mc_context *context)
{
    const size_t classes = model->classes.count;
    MC_AUTO_MATRIX gsl_matrix *result = mc_matrix_new(scores->size1, classes, context);
    MC_AUTO_MATRIX gsl_matrix *pairwise = mc_matrix_new(classes, classes, context);
    if (result == NULL || pairwise == NULL)
        return NULL;
    for (size_t i = 0; i < scores->size1; i++) {
        for (size_t first = 0, pair = 0; first < classes; first++)
            for (size_t second = first + 1; second < classes; second++, pair++) {
                mc_row(pairwise, second)[first] = chance(model, mc_row(scores, i), pair);
                mc_row(pairwise, first)[second] = 1 - mc_row(pairwise, second)[first];
            }
        mc_couple(pairwise, mc_row(result, i));
    }
    return MC_TAKE(result);
}

static gsl_matrix *share_out(const mc_model *model, const gsl_matrix *scores, mc_context *context)
{
    gsl_matrix *result = mc_matrix_new(scores->size1, scores->size2, context);
    for (size_t i = 0; result != NULL && i < scores->size1; i++) {
        double *row = mc_row(result, i), sum = 0;
        for (size_t c = 0; c < scores->size2; c++) {
            row[c] = chance(model, mc_row(scores, i), c);
            sum += row[c];
        }
        for (size_t c = 0; c < scores->size2; c++)
            row[c] /= sum;
    }
    return result;
}

static bool can_vote(const mc_model *model)
{
    const size_t classes = model->classes.count;
    if (classes != model->weights->size2 + 1 || model->offsets->size2 != mc_pair_count(classes) ||
        !mc_has_shape(model->extras[MC_SVM_COUNTS], 1, classes) ||
        !mc_has_shape(model->extras[MC_SVM_ARRIVALS], 1, classes))
        return false;
    double total = 0;
    for (size_t c = 0; c < classes; c++) {
        const double count = model->extras[MC_SVM_COUNTS]->data[c];
        if (count < 0 || count != floor(count))
            return false;
        total += count;
    }
    return total == (double)model->weights->size1;
}

static bool has_sigmoids(const mc_model *model)
{
    return mc_has_shape(model->extras[MC_SVM_SIGMOIDS], model->offsets->size2, 2);
}

static bool can_couple(const mc_model *model)
{
    return can_vote(model) && has_sigmoids(model);
}

static bool can_vote_on_landmarks(const mc_model *model)
{
    const size_t classes = model->classes.count, pairs = model->offsets->size2;
    return pairs == mc_pair_count(classes) && pairs == model->weights->size2 &&
           mc_has_shape(model->extras[MC_SVM_ARRIVALS], 1, classes);
}

static bool can_couple_on_landmarks(const mc_model *model)
{
    return can_vote_on_landmarks(model) && has_sigmoids(model);
}

static bool can_share_out(const mc_model *model)
{
    return mc_model_is_linear(model) && model->classes.count == model->offsets->size2 &&
           has_sigmoids(model);
}

const mc_method mc_svm_method = {.name = "ksvm"};

const mc_method mc_svm_rest_probability_method = {.name = "ksvm --one-vs-rest --probability",
                                                  .probabilities = share_out,
                                                  .is_consistent = can_share_out};

const mc_method mc_svm_vote_method = {
    .name = "ksvm's votes", .scores = score_pairs, .classify = vote, .is_consistent = can_vote};

const mc_method mc_svm_probability_method = {.name = "ksvm --probability",
                                             .scores = score_pairs,
                                             .classify = vote,
                                             .probabilities = couple_pairs,
                                             .is_consistent = can_couple};

const mc_method mc_svm_landmark_vote_method = {
    .name = "ksvm --rank", .classify = vote, .is_consistent = can_vote_on_landmarks};

const mc_method mc_svm_landmark_probability_method = {.name = "ksvm --rank --probability",
                                                      .classify = vote,
                                                      .probabilities = couple_pairs,
                                                      .is_consistent = can_couple_on_landmarks};

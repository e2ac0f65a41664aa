/* What the models of support vector machines answer. */
#include "method/svm/model.h"

#include "kernel/core/bands.h"
#include "model/predict.h"
#include "model/primal.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A pair's score is its offset, plus a sum over the support of each of its two classes. The sums of
 * one class with all earlier ones belong far apart among the scores. So that they meet in the
 * cache, pairs are scored in square tiles, with at most this many classes along a side. */
enum { TILE = 64 };

typedef struct {
    const mc_model *model;
    const size_t *starts; /* where each class begins in the support, and where the last one ends */
    size_t side;          /* of a tile */
    gsl_matrix *scores;
} scoring;

/* The pairs of a range of first classes with the later ones among a range of second classes. For
 * each item of a band, the sums of either range are a square with a row for each of its classes,
 * and a column for each class of the other range. */
typedef struct {
    mc_index firsts, seconds;
    gsl_matrix *first_sums, *second_sums;
} tile;

/* Sets what a class's support gives each item against a range of others, from a column of the sums
 * on. The others are all before it or all after it. */
static void sum_class(const scoring *job, const gsl_matrix *band, size_t own, mc_index others,
                      gsl_matrix *sums, size_t column)
{
    const size_t start = job->starts[own], count = job->starts[own + 1] - start;
    gsl_matrix part = mc_part(sums, 0, column, band->size1, others.count);
    if (count == 0) {
        gsl_matrix_set_zero(&part);
        return;
    }
    const gsl_matrix entries = mc_part(band, 0, start, band->size1, count);
    const gsl_matrix weights = mc_part(job->model->weights, start,
                                       mc_weight_column(own, others.first), count, others.count);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &entries, &weights, 0, &part);
}

/* How many of a tile's second classes do not come after a first class. */
static size_t unpaired(const tile *pairs, size_t first)
{
    return mc_max(first + 1, pairs->seconds.first) - pairs->seconds.first;
}

static void sum_tile(const scoring *job, const gsl_matrix *band, const tile *pairs)
{
    for (size_t f = 0; f < pairs->firsts.count; f++) {
        const size_t first = mc_at(pairs->firsts, f), from = unpaired(pairs, first);
        sum_class(job, band, first, mc_slice(pairs->seconds, from, TILE), pairs->first_sums,
                  f * job->side + from);
    }
    for (size_t s = 0; s < pairs->seconds.count; s++) {
        const size_t second = mc_at(pairs->seconds, s);
        sum_class(job, band, second, mc_slice(pairs->firsts, 0, second - pairs->firsts.first),
                  pairs->second_sums, s * job->side);
    }
}

static void score_tile(const scoring *job, const tile *pairs, size_t item, double *restrict scores)
{
    const double *offsets = job->model->offsets->data;
    const double *first_sums = mc_row(pairs->first_sums, item);
    const double *second_sums = mc_row(pairs->second_sums, item);
    const size_t classes = job->model->classes.count, side = job->side;
    for (size_t f = 0; f < pairs->firsts.count; f++) {
        const size_t first = mc_at(pairs->firsts, f), from = unpaired(pairs, first);
        size_t pair = mc_pair_at(classes, first, mc_at(pairs->seconds, from));
        for (size_t s = from; s < pairs->seconds.count; s++, pair++)
            scores[pair] = offsets[pair] + first_sums[f * side + s] + second_sums[s * side + f];
    }
}

static mc_status score_band(void *data, size_t top, gsl_matrix *band, size_t worker,
                            mc_context *context)
{
    (void)worker;
    const scoring *job = data;
    const size_t others = job->model->classes.count - 1, square = job->side * job->side;
    MC_AUTO_MATRIX gsl_matrix *first_sums = mc_matrix_new(band->size1, square, context);
    MC_AUTO_MATRIX gsl_matrix *second_sums = mc_matrix_new(band->size1, square, context);
    if (first_sums == NULL || second_sums == NULL)
        return MC_NO_MEMORY;
    for (size_t down = 0; down < others; down += TILE)
        for (size_t across = down; across < others; across += TILE) {
            const tile pairs = {mc_slice(mc_range(0, others), down, TILE),
                                mc_slice(mc_range(1, others), across, TILE), first_sums,
                                second_sums};
            sum_tile(job, band, &pairs);
            for (size_t i = 0; i < band->size1; i++)
                score_tile(job, &pairs, i, mc_row(job->scores, top + i));
        }
    return MC_OK;
}

static gsl_matrix *find_scores(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    const mc_svm_state *state = model->state;
    if (state->support_counts == NULL)
        return mc_linear_scores(model, kernel, context);
    const size_t rows = mc_kernel_rows(kernel), classes = model->classes.count;
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(rows, model->offsets->size2, context);
    MC_AUTO size_t *starts = mc_allocate(classes + 1, sizeof *starts, context);
    if (scores == NULL || starts == NULL)
        return NULL;
    for (size_t c = 0; c < classes; c++)
        starts[c + 1] = starts[c] + state->support_counts[c];
    scoring job = {model, starts, mc_min(TILE, classes - 1), scores};
    if (mc_visit_bands(kernel, mc_model_support(model), "applying the kernel", score_band, &job,
                       context) != MC_OK)
        return NULL;
    return MC_TAKE(scores);
}

static size_t find_terms(const mc_model *model, size_t score, size_t *rows, double *weights)
{
    const size_t *counts = ((const mc_svm_state *)model->state)->support_counts;
    if (counts == NULL)
        return mc_linear_terms(model, score, rows, weights);
    const size_t classes = model->classes.count;
    size_t first = 0, found = 0;
    while (mc_pair_at(classes, first, classes - 1) < score)
        first++;
    const size_t second = classes - 1 - (mc_pair_at(classes, first, classes - 1) - score);
    for (size_t c = 0, start = 0; c <= second; start += counts[c++])
        for (size_t i = start; (c == first || c == second) && i < start + counts[c]; i++) {
            rows[found] = i;
            weights[found++] = mc_row(model->weights, i)[mc_weight_column(c, first + second - c)];
        }
    return found;
}

static size_t vote(const double *scores, const size_t *first_items, size_t classes, size_t *votes)
{
    memset(votes, 0, classes * sizeof *votes);
    for (size_t first = 0; first < classes; first++) {
        size_t won = 0;
        for (size_t second = first + 1; second < classes; second++, scores++) {
            const size_t lost =
                *scores == 0 ? first_items[second] < first_items[first] : *scores > 0;
            votes[second] += lost;
            won += 1 - lost;
        }
        votes[first] += won;
    }
    size_t best = 0;
    for (size_t c = 1; c < classes; c++)
        if (votes[c] > votes[best] ||
            (votes[c] == votes[best] && first_items[c] < first_items[best]))
            best = c;
    return best;
}

static mc_status classify(const mc_model *model, const gsl_matrix *scores, double *answers,
                          mc_context *context)
{
    const size_t *first_items = ((const mc_svm_state *)model->state)->first_items;
    MC_AUTO size_t *votes = mc_allocate(model->classes.count, sizeof *votes, context);
    if (votes == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < scores->size1; i++) {
        const double *row = mc_row(scores, i);
        answers[i] =
            (double)(first_items != NULL ? vote(row, first_items, model->classes.count, votes)
                                         : mc_class_of_scores(row, scores->size2));
    }
    return MC_OK;
}

/* A class's votes, plus the sum of its decision values squeezed to within a third of 0, which
 * breaks ties and never outweighs a vote. */
static double votes_and_margin(const double *scores, size_t classes, size_t own)
{
    double votes = 0, margin = 0;
    for (size_t other = 0; other < classes; other++) {
        if (other == own)
            continue;
        const double score = scores[mc_pair_at(classes, mc_min(own, other), mc_max(own, other))];
        votes += (score > 0) == (own > other);
        margin += own > other ? score : -score;
    }
    return votes + margin / (3 * (fabs(margin) + 1));
}

static mc_status class_scores(const mc_model *model, const gsl_matrix *scores, gsl_matrix *result,
                              mc_context *context)
{
    (void)context;
    const size_t classes = model->classes.count;
    const bool votes = classes > 2 && ((const mc_svm_state *)model->state)->first_items != NULL;
    for (size_t i = 0; i < result->size1; i++)
        for (size_t c = 0; c < result->size2; c++)
            mc_row(result, i)[c] =
                votes ? votes_and_margin(mc_row(scores, i), classes, c) : mc_row(scores, i)[c];
    return MC_OK;
}

static double probability_of(const mc_model *model, const double *scores, size_t score)
{
    return mc_sigmoid_at(((const mc_svm_state *)model->state)->sigmoids[score], scores[score]);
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
                mc_row(pairwise, second)[first] = probability_of(model, mc_row(scores, i), pair);
                mc_row(pairwise, first)[second] = 1 - mc_row(pairwise, second)[first];
            }
        mc_couple(pairwise, mc_row(result, i));
    }
    return MC_TAKE(result);
}

static gsl_matrix *normalize_sigmoids(const mc_model *model, const gsl_matrix *scores,
                                      mc_context *context)
{
    gsl_matrix *result = mc_matrix_new(scores->size1, scores->size2, context);
    for (size_t i = 0; result != NULL && i < scores->size1; i++) {
        double *row = mc_row(result, i), sum = 0;
        for (size_t c = 0; c < scores->size2; c++) {
            row[c] = probability_of(model, mc_row(scores, i), c);
            sum += row[c];
        }
        for (size_t c = 0; c < scores->size2; c++)
            row[c] /= sum;
    }
    return result;
}

static gsl_matrix *probabilities(const mc_model *model, const gsl_matrix *scores,
                                 mc_context *context)
{
    const mc_svm_state *state = model->state;
    return (state->first_items != NULL ? couple_pairs : normalize_sigmoids)(model, scores, context);
}

static bool is_calibrated(const mc_model *model)
{
    return ((const mc_svm_state *)model->state)->sigmoids != NULL;
}

static mc_status check_result(const mc_model *model, mc_result result, mc_context *context)
{
    return result == MC_PROBABILITIES && !is_calibrated(model)
               ? mc_refuse_probabilities(model, context)
               : MC_OK;
}

/* A variant is twice the layout of the weights, plus 1 with probabilities. */
typedef enum { LINEAR, PAIRS, PAIRS_ON_LANDMARKS } layout;
static const char *const other_names[] = {"ksvm --one-vs-rest --probability",
                                          "ksvm's votes",
                                          "ksvm --probability",
                                          "ksvm --rank",
                                          "ksvm --rank --probability",
                                          NULL};

static size_t variant_of(const mc_model *model)
{
    const mc_svm_state *state = model->state;
    const layout pairs = state->support_counts != NULL ? PAIRS : PAIRS_ON_LANDMARKS;
    return 2 * (size_t)(state->first_items != NULL ? pairs : LINEAR) + is_calibrated(model);
}

/* As a matrix of one row, or none. */
static void put_counts(mc_encoder *encoder, const size_t *counts, size_t size)
{
    mc_put_size(encoder, counts != NULL);
    if (counts == NULL)
        return;
    mc_put_size(encoder, 1);
    mc_put_size(encoder, size);
    for (size_t i = 0; i < size; i++)
        mc_put_number(encoder, (double)counts[i]);
}

static size_t save(const mc_model *model, mc_encoder *encoder)
{
    const mc_svm_state *state = model->state;
    const gsl_matrix sigmoids = mc_view((double *)state->sigmoids, model->offsets->size2, 2);
    mc_put_matrix(encoder, state->sigmoids != NULL ? &sigmoids : NULL);
    put_counts(encoder, state->support_counts, model->classes.count);
    put_counts(encoder, state->first_items, model->classes.count);
    if (state->first_items != NULL)
        return 3;
    const gsl_matrix facts = mc_view((double[]){state->has_support_vectors, state->tube}, 1, 2);
    mc_put_matrix(encoder, &facts);
    return 4;
}

static size_t *get_counts(const gsl_matrix *row, size_t size, mc_decoder *decoder)
{
    if (!mc_expect(decoder, mc_has_shape(row, 1, size)))
        return NULL;
    size_t *counts = mc_allocate(size, sizeof *counts, decoder->context);
    if (counts == NULL)
        decoder->status = MC_NO_MEMORY;
    for (size_t i = 0; counts != NULL && i < size; i++) {
        const double count = row->data[i];
        if (mc_expect(decoder, count >= 0 && count <= INT32_MAX && count == floor(count)))
            counts[i] = (size_t)count;
    }
    return counts;
}

static void load(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder)
{
    mc_svm_state *state = model->state;
    const size_t classes = model->classes.count, scores = model->offsets->size2;
    const layout weights = (layout)(variant / 2);
    if (variant % 2 == 1 && mc_expect(decoder, mc_has_shape(extras[0], scores, 2))) {
        state->sigmoids =
            mc_duplicate(extras[0]->data, scores, sizeof(mc_sigmoid), decoder->context);
        if (state->sigmoids == NULL)
            decoder->status = MC_NO_MEMORY;
    }
    if (weights == LINEAR) {
        mc_expect(decoder, mc_model_is_linear(model) && (variant == 0 || classes == scores));
        if (extras[3] != NULL && mc_expect(decoder, mc_has_shape(extras[3], 1, 2))) {
            state->has_support_vectors = extras[3]->data[0] != 0;
            state->tube = extras[3]->data[1];
        }
        return;
    }
    mc_expect(decoder, scores == mc_pair_count(classes) &&
                           model->weights->size2 == (weights == PAIRS ? classes - 1 : scores));
    state->first_items = get_counts(extras[2], classes, decoder);
    state->support_counts = weights == PAIRS ? get_counts(extras[1], classes, decoder) : NULL;
    state->has_support_vectors = weights == PAIRS;
    size_t support = 0;
    for (size_t c = 0; state->support_counts != NULL && c < classes; c++)
        support += state->support_counts[c];
    mc_expect(decoder, weights != PAIRS || support == model->weights->size1);
}

static void clear(void *data)
{
    const mc_svm_state *state = data;
    free(state->sigmoids);
    free(state->first_items);
    free(state->support_counts);
}

const mc_method mc_svm_method = {
    .name = "ksvm",
    .other_names = other_names,
    .variant = variant_of,
    .state_size = sizeof(mc_svm_state),
    .clear = clear,
    .save = save,
    .load = load,
    .scores = find_scores,
    .terms = find_terms,
    .classify = classify,
    .class_scores = class_scores,
    .probabilities = probabilities,
    .check_result = check_result,
};

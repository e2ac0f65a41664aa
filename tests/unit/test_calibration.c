/* The intervals and probabilities of ridge models, against fits that really leave items out. */
#include "mercer/vector.h"
#include "method/ridge/calibration.h"
#include "model/conformal.h"
#include "unit/support.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

enum { SIZE = 40, NEW = 3 };

static const double LAMBDA = 0.3;

typedef struct {
    mc_ridge_options options;
    bool weighted, stored;
    bool tight; /* the factor is over the budget, so a quarter of the items are left out together */
} setting;

/* The rank is that of the linear kernel which it gets, so any landmarks give the same fit. */
static const setting settings[] = {
    {{0}},
    {{.no_intercept = true}},
    {{0}, .weighted = true},
    {{.no_intercept = true}, .weighted = true, .stored = true},
    {{0}, .stored = true},
    {{0}, .tight = true},
    {{0}, .weighted = true, .tight = true},
    {{0}, .weighted = true, .stored = true, .tight = true},
    {{.no_intercept = true}, .stored = true, .tight = true},
    {{.smooth = true}},
    {{.smooth = true}, .weighted = true, .stored = true},
    {{.rank = 2}},
    {{.rank = 2}, .weighted = true},
    {{.rank = 2, .no_intercept = true}, .stored = true},
};

/* Points in the plane. The last few have the weight 0, and serve as new items. */
typedef struct {
    setting how;
    mc_kernel *kernel;
    gsl_matrix *matrix;
    mc_labels *labels;
    double weights[SIZE + NEW];
    mc_model *model;
    size_t held[SIZE], count; /* the items that calibration leaves out */
} experiment;

static void finish(experiment *job)
{
    mc_model_free(job->model);
    mc_labels_free(job->labels);
    gsl_matrix_free(job->matrix);
    mc_kernel_release(job->kernel);
}

static mc_model *fit(const experiment *job, const double *weights)
{
    MC_AUTO_LEARNER mc_learner *learner = mc_ridge_learner(&job->how.options, LAMBDA, context);
    const mc_fit_options options = {sizeof options, .weights = weights};
    mc_model *model =
        mc_learner_fit(learner, job->kernel, job->labels, &options, MC_ANSWERS, NULL, context);
    assert_made(model);
    return model;
}

static void begin(experiment *job, setting how, size_t classes)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(SIZE + NEW, 2, -2, 2);
    const mc_vector_options linear = {0}, gaussian = {.kernel = {"gaussian", {{"sigma", 1}}}};
    MC_AUTO_KERNEL mc_kernel *lazy =
        mc_vector_kernel(points, how.options.rank > 0 ? &linear : &gaussian, context);
    how.options.classify = classes > 0;
    *job = (experiment){how, .matrix = mc_kernel_matrix(lazy, context)};
    job->kernel = how.stored ? mc_kernel_of_matrix(job->matrix, context) : MC_TAKE(lazy);
    double values[SIZE + NEW];
    for (size_t i = 0; i < SIZE + NEW; i++) {
        const double share = (2 + *mc_row(points, i) + 2 * gsl_rng_uniform(generator)) / 6;
        values[i] = classes > 0 ? floor(share * (double)classes) : 100 + 50 * share;
        job->weights[i] = i >= SIZE ? 0 : how.weighted ? 1 + 4 * gsl_rng_uniform(generator) : 1;
    }
    job->labels = mc_labels_of_numbers(values, SIZE + NEW, context);
    if (how.tight)
        context->memory = (size_t)mc_ridge_factor_bytes(SIZE) - 1;
    mc_context_set_threads(context, 1);
    job->model = fit(job, job->weights);
    job->count = how.tight ? SIZE / 4 : SIZE;
    MC_AUTO size_t *sample = mc_random_sample(SIZE, job->count, context);
    memcpy(job->held, sample, job->count * sizeof *sample);
}

/* A result for all items, from a fit without the i-th of those that are held out. */
static gsl_matrix *without(const experiment *job, size_t i, mc_result result)
{
    double weights[SIZE + NEW];
    memcpy(weights, job->weights, sizeof weights);
    for (size_t j = 0; j < job->count; j++)
        if (j == i || job->how.tight)
            weights[job->held[j]] = 0;
    MC_AUTO_MODEL mc_model *model = fit(job, weights);
    gsl_matrix *found = mc_model_evaluate(model, result, job->kernel, context);
    assert_made(found);
    return found;
}

static double nearest_other(const experiment *job, size_t item)
{
    const mc_index support = mc_model_support(job->model);
    double least = INFINITY;
    for (size_t s = 0; s < support.count; s++) {
        const size_t j = mc_at(support, s);
        if (j != item)
            least = fmin(least, mc_row(job->matrix, item)[item] + mc_row(job->matrix, j)[j] -
                                    2 * mc_row(job->matrix, item)[j]);
    }
    return least;
}

START_TEST(intervals_are_quantiles_of_the_errors_of_refits)
{
    MC_CLEANUP(finish) experiment job;
    begin(&job, settings[_i], 0);
    const mc_ridge_options options = job.how.options;
    const bool has_variance = !job.how.tight && !options.smooth && options.rank == 0;
    double total = 0, errors[SIZE], spreads[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        total += job.weights[i];
    double base = options.smooth ? 0 : LAMBDA * SIZE / total;
    for (size_t i = 0; i < job.count; i++) {
        const size_t item = job.held[i];
        MC_AUTO_MATRIX gsl_matrix *values = without(&job, i, MC_SCORES);
        MC_AUTO_MATRIX gsl_matrix *variances = has_variance ? without(&job, i, MC_VARIANCES) : NULL;
        errors[i] = fabs(job.labels->values[item] - values->data[item]);
        spreads[i] = has_variance ? variances->data[item] : nearest_other(&job, item);
        base += has_variance ? 0 : spreads[i] / (double)job.count;
    }
    for (size_t i = 0; i < job.count; i++)
        errors[i] /= sqrt(base + spreads[i]);
    gsl_sort(errors, 1, job.count);
    const double quantile = errors[(size_t)ceil(0.8 * (double)(job.count + 1)) - 1];

    assert_ok(mc_model_set_level(job.model, 0.8, context));
    MC_AUTO_MATRIX gsl_matrix *found =
        mc_model_evaluate(job.model, MC_INTERVALS, job.kernel, context);
    assert_made(found);
    MC_AUTO_MATRIX gsl_matrix *values =
        mc_model_evaluate(job.model, MC_SCORES, job.kernel, context);
    MC_AUTO_MATRIX gsl_matrix *variances =
        has_variance ? mc_model_evaluate(job.model, MC_VARIANCES, job.kernel, context) : NULL;
    for (size_t i = SIZE; i < SIZE + NEW; i++) {
        const double *row = mc_row(found, i);
        const double margin =
            quantile * sqrt(base + (has_variance ? variances->data[i] : nearest_other(&job, i)));
        const double tolerance = (job.how.tight ? 0.02 : 1e-8) * margin;
        ck_assert_double_eq(row[0], values->data[i]);
        ck_assert_double_eq_tol(row[0] - row[1], margin, tolerance);
        ck_assert_double_eq_tol(row[2] - row[0], margin, tolerance);
    }
}
END_TEST

/* Of held-out scores, with a column for each class, against labels that are doubted a little. */
static double cross_entropy(const experiment *job, const gsl_matrix *scores, double slope)
{
    const double doubt = 1 / (double)(job->count + 2), others = (double)scores->size2 - 1;
    double loss = 0;
    for (size_t i = 0; i < job->count; i++) {
        const size_t item = job->held[i];
        double sum = 0;
        for (size_t c = 0; c < scores->size2; c++)
            sum += exp(slope * mc_row(scores, i)[c]);
        for (size_t c = 0; c < scores->size2; c++)
            loss -= job->weights[item] *
                    (c == job->labels->class_of[item] ? 1 - doubt : doubt / others) *
                    log(exp(slope * mc_row(scores, i)[c]) / sum);
    }
    return loss;
}

static double score_of(const gsl_matrix *scores, size_t item, size_t class)
{
    return scores->size2 > 1 ? mc_row(scores, item)[class]
                             : (class > 0 ? 1 : -1) * scores->data[item];
}

START_TEST(probabilities_have_the_best_temperature_for_the_scores_of_refits)
{
    const size_t classes = 2 + (size_t)_i % 2;
    MC_CLEANUP(finish) experiment job;
    begin(&job, settings[_i / 2], classes);
    MC_AUTO_MATRIX gsl_matrix *held_out = mc_matrix_new(job.count, classes, context);
    for (size_t i = 0; i < job.count; i++) {
        MC_AUTO_MATRIX gsl_matrix *scores = without(&job, i, MC_SCORES);
        for (size_t c = 0; c < classes; c++)
            mc_row(held_out, i)[c] = score_of(scores, job.held[i], c);
    }
    MC_AUTO_MATRIX gsl_matrix *scores =
        mc_model_evaluate(job.model, MC_SCORES, job.kernel, context);
    MC_AUTO_MATRIX gsl_matrix *found =
        mc_model_evaluate(job.model, MC_PROBABILITIES, job.kernel, context);
    assert_made(found);
    const double slope =
        log(found->data[1] / found->data[0]) / (score_of(scores, 0, 1) - score_of(scores, 0, 0));
    const double step = job.how.tight ? 1.05 : 1.0001, least = cross_entropy(&job, held_out, slope);
    ck_assert_double_lt(least, cross_entropy(&job, held_out, slope * step));
    ck_assert_double_lt(least, cross_entropy(&job, held_out, slope / step));
    for (size_t i = 0; i < found->size1; i++) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++)
            sum += exp(slope * score_of(scores, i, c));
        for (size_t c = 0; c < classes; c++)
            ck_assert_double_eq_tol(mc_row(found, i)[c], exp(slope * score_of(scores, i, c)) / sum,
                                    1e-9);
    }
}
END_TEST

/* The k-th smallest error is k, so interpolation is exact. */
START_TEST(a_short_table_gives_every_conformal_quantile)
{
    enum { COUNT = 999, MOST = 100 };
    double errors[COUNT], table[MOST];
    for (size_t i = 0; i < COUNT; i++)
        errors[i] = (double)(i * 7 % COUNT + 1);
    ck_assert_uint_le(mc_conformal_table_size(COUNT), MOST);
    mc_conformal_tabulate(errors, COUNT, table);
    for (int k = 1; k <= COUNT; k++) {
        assert_ok(mc_conformal_check(COUNT, k / 1000.0, context));
        ck_assert_double_eq_tol(mc_conformal_quantile(table, COUNT, k / 1000.0), k, 1e-9);
        ck_assert_double_eq_tol(mc_conformal_quantile(table, COUNT, (k - 0.9) / 1000), k, 1e-9);
    }
    ck_assert_int_eq(mc_conformal_check(COUNT, 0.9991, context), MC_BAD_DATA);
    assert_contains(context->message, "1111 held-out items");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, intervals_are_quantiles_of_the_errors_of_refits, 0,
                        MC_COUNT(settings));
    tcase_add_loop_test(tests, probabilities_have_the_best_temperature_for_the_scores_of_refits, 0,
                        2 * MC_COUNT(settings));
    tcase_add_test(tests, a_short_table_gives_every_conformal_quantile);
}

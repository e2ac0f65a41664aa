/* Ridge regression, its variance, leave-one-out and pivoting, against their definitions. */
#include "lowrank/pivot.h"
#include "mercer/vector.h"
#include "method/ridge/ridge.h"
#include "model/learner.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

#define AUTO_LABELS MC_CLEANUP(free_labels)
static void free_labels(mc_labels **labels)
{
    mc_labels_free(*labels);
}

typedef enum { GAUSSIAN, LINEAR, MINUS_DISTANCE, DISTANCE } shape;

/* A stored kernel of random points in the plane. */
static mc_kernel *random_kernel(shape kind, size_t size)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(size, 2, -2, 2);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_new(size, size, context);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            const double *x = mc_row(points, i), *z = mc_row(points, j);
            const double r = hypot(x[0] - z[0], x[1] - z[1]);
            const double values[] = {exp(-r * r), x[0] * z[0] + x[1] * z[1], -r, r};
            mc_row(matrix, i)[j] = values[kind];
        }
    mc_kernel *kernel = mc_kernel_of_matrix(matrix, context);
    assert_made(kernel);
    return kernel;
}

/* Random amounts, or so many classes in turn. */
static mc_labels *some_labels(size_t size, size_t classes)
{
    MC_AUTO char *text = mc_allocate(size + 1, 16, context);
    char *end = text;
    for (size_t i = 0; i < size; i++)
        end += snprintf(end, 16, "%.6f\n",
                        classes > 0 ? (double)(i % classes) : 5 + gsl_rng_uniform(generator));
    mc_source *source = source_of(text);
    mc_labels *labels = mc_labels_read(source, NULL, size, context);
    mc_source_close(source);
    assert_made(labels);
    return labels;
}

/* The weight of each item's target in the prediction for one item, then the multiplier of the
 * constraint that they add up to 1, from the bordered system by LU. The caller frees it. */
static gsl_vector *influence(const gsl_matrix *matrix, double lambda, bool intercept, size_t item,
                             bool left_out)
{
    const size_t size = matrix->size1;
    MC_AUTO_MATRIX gsl_matrix *system = gsl_matrix_calloc(size + 1, size + 1);
    gsl_vector *weights = gsl_vector_calloc(size + 1);
    const size_t absent = left_out ? item : size;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++)
            mc_row(system, i)[j] =
                i == absent || j == absent ? i == j : mc_row(matrix, i)[j] + lambda * (i == j);
        mc_row(system, i)[size] = mc_row(system, size)[i] = intercept && i != absent;
        weights->data[i] = i == absent ? 0 : mc_row(matrix, item)[i];
    }
    mc_row(system, size)[size] = !intercept;
    weights->data[size] = intercept;
    gsl_permutation *order = gsl_permutation_alloc(size + 1);
    int sign = 0;
    gsl_linalg_LU_decomp(system, order, &sign);
    gsl_linalg_LU_svx(system, order, weights);
    gsl_permutation_free(order);
    return weights;
}

static double dot(const double *a, const double *b, size_t size)
{
    return cblas_ddot((int)size, a, 1, b, 1);
}

static const struct {
    shape kind;
    bool no_intercept;
    double lambda;
} cases[] = {{GAUSSIAN, false, 0.1}, {GAUSSIAN, true, 0.1},        {LINEAR, false, 0.01},
             {LINEAR, true, 2},      {MINUS_DISTANCE, false, 0.5}, {MINUS_DISTANCE, false, 0}};

START_TEST(fits_variances_and_left_out_errors_match_the_bordered_system)
{
    enum { SIZE = 35 };
    const mc_ridge_options options = {.no_intercept = cases[_i].no_intercept};
    const double lambda = cases[_i].lambda;
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(cases[_i].kind, SIZE);
    const gsl_matrix *matrix = mc_kernel_stored(kernel);
    AUTO_LABELS mc_labels *labels = some_labels(SIZE, 0);
    MC_AUTO_MODEL mc_model *model = mc_ridge_fit(kernel, labels, &options, lambda, context);
    assert_made(model);
    MC_AUTO_MATRIX gsl_matrix *fitted = mc_model_evaluate(model, MC_ANSWERS, kernel, context);
    MC_AUTO_MATRIX gsl_matrix *variances = mc_model_evaluate(model, MC_VARIANCES, kernel, context);
    assert_made(variances);
    double squares = 0, score = 0;
    for (size_t i = 0; i < SIZE; i++) {
        gsl_vector *with = influence(matrix, lambda, !options.no_intercept, i, false);
        gsl_vector *without = influence(matrix, lambda, !options.no_intercept, i, true);
        const double *row = mc_row(matrix, i);
        ck_assert_double_eq_tol(fitted->data[i], dot(with->data, labels->values, SIZE), 1e-10);
        ck_assert_double_eq_tol(variances->data[i],
                                row[i] - dot(with->data, row, SIZE) - with->data[SIZE], 1e-10);
        ck_assert_double_ge(variances->data[i], 0);
        squares += pow(labels->values[i] - dot(without->data, labels->values, SIZE), 2);
        gsl_vector_free(with);
        gsl_vector_free(without);
    }
    assert_ok(mc_ridge_leave_one_out(kernel, labels, &options, &lambda, 1, &score, context));
    ck_assert_double_eq_tol(score, sqrt(squares / SIZE), 1e-9);
}
END_TEST

START_TEST(left_out_accuracy_matches_refitting)
{
    enum { SIZE = 36 };
    const size_t classes = (size_t)_i;
    const double lambda = 0.3;
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(GAUSSIAN, SIZE);
    AUTO_LABELS mc_labels *labels = some_labels(SIZE, classes);
    double right = 0, score = 0;
    for (size_t i = 0; i < SIZE; i++) {
        gsl_vector *weights = influence(mc_kernel_stored(kernel), lambda, true, i, true);
        double votes[4] = {0};
        for (size_t j = 0; j < SIZE; j++)
            votes[labels->class_of[j]] += weights->data[j];
        right += gsl_stats_max_index(votes, 1, classes) == labels->class_of[i];
        gsl_vector_free(weights);
    }
    assert_ok(mc_ridge_leave_one_out(kernel, labels, &(mc_ridge_options){.classify = true}, &lambda,
                                     1, &score, context));
    ck_assert_double_eq(score, right / SIZE);
}
END_TEST

/* A budget below the factor's size forces iteration, here on a kernel that is not stored. */
START_TEST(iteration_matches_the_factor)
{
    enum { SIZE = 150 };
    const size_t which = (size_t)_i / 2, classes = _i % 2 == 0 ? 0 : 7;
    const mc_ridge_options options = {cases[which].no_intercept, .classify = classes > 0};
    MC_AUTO_KERNEL mc_kernel *stored = random_kernel(cases[which].kind, SIZE);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_compose("2 * K1", &stored, 1, context);
    AUTO_LABELS mc_labels *labels = some_labels(SIZE, classes);
    gsl_matrix *scores[2];
    for (size_t i = 0; i < 2; i++) {
        MC_AUTO_MODEL mc_model *model =
            mc_ridge_fit(kernel, labels, &options, cases[which].lambda, context);
        assert_made(model);
        ck_assert((((mc_ridge_state *)model->state)->factor != NULL) == (i == 0));
        scores[i] = mc_model_evaluate(model, MC_SCORES, kernel, context);
        context->memory = (size_t)mc_ridge_factor_bytes(SIZE) - 1;
    }
    assert_close(scores[1], scores[0], 1e-9);
    gsl_matrix_free(scores[0]);
    gsl_matrix_free(scores[1]);
}
END_TEST

/* The last lambda is lost in the rounding of floats, so that refinement must own to failing. */
START_TEST(a_refined_single_factor_matches_the_double_one)
{
    enum { SIZE = 150 };
    const double scales[] = {1, 1e-200, 1e200, 1}, lambdas[] = {0.01, 0.1, 0.1, 1e-9};
    const size_t which = (size_t)_i / 2, rows = 1 + which % 3;
    const bool centered = _i % 2 == 1;
    char expression[32];
    snprintf(expression, sizeof expression, "%g * K1", scales[which]);
    MC_AUTO_KERNEL mc_kernel *stored = random_kernel(GAUSSIAN, SIZE);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_compose(expression, &stored, 1, context);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_new(kernel, centered, which == 1 ? INFINITY : 0, context);
    MC_AUTO_MATRIX gsl_matrix *targets = random_matrix(rows, SIZE, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *refined = mc_matrix_new(rows, SIZE, context);
    for (size_t k = 0; centered && k < rows; k++)
        mc_subtract_mean(mc_row(targets, k), SIZE);
    const double lambda = lambdas[which] * scales[which];
    bool solved = false;
    assert_ok(mc_ridge_solve_single(gram, lambda, targets, 20, refined, &solved, context));
    ck_assert(solved == (which < 3));
    assert_ok(mc_ridge_solve_double(gram, lambda, targets, context));
    gsl_matrix_scale(targets, lambda);
    gsl_matrix_scale(refined, lambda);
    if (solved)
        assert_close(refined, targets, 1e-10);
}
END_TEST

/* Iteration is helped by a large lambda, by a low rank, or by a matrix near the identity. */
START_TEST(the_forecast_factors_only_what_is_hard)
{
    enum { SIZE = 6000 };
    const struct {
        double gamma, lambda;
    } problems[] = {{0.3, 1e-3}, {0.3, 100}, {1e-3, 1e-3}, {30, 1e-9}};
    const mc_vector_options options = {{"gaussian", {{"gamma", problems[_i].gamma}}}};
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(SIZE, 10, -1.7, 1.7);
    MC_AUTO_MATRIX gsl_matrix *targets = mc_matrix_zeros(1, SIZE, context);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_vector_kernel(points, &options, context);
    const mc_ridge_problem problem = {kernel, .lambdas = &problems[_i].lambda, .count = 1,
                                      .targets = targets};
    mc_ridge_route route = MC_RIDGE_FACTOR;
    assert_ok(mc_ridge_forecast(&problem, &route, context));
    ck_assert_int_eq(route, _i == 0 ? MC_RIDGE_FACTOR_UNCACHED : MC_RIDGE_ITERATE);
}
END_TEST

/* One lambda is easy for iteration, and the other hard. */
START_TEST(a_large_fit_meets_its_equations)
{
    enum { SIZE = MC_RIDGE_SMALL + 1 };
    const double lambdas[] = {1000, 0};
    const mc_ridge_options options = {0};
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(MINUS_DISTANCE, SIZE);
    AUTO_LABELS mc_labels *labels = some_labels(SIZE, 0);
    mc_model *models[2] = {0};
    MC_AUTO_LEARNER mc_learner *learner = mc_ridge_learner(&options, 1, context);
    assert_ok(learner->fit(learner, &(mc_dataset){{kernel}, labels}, lambdas, 2, models, context));
    for (size_t k = 0; k < 2; k++) {
        MC_AUTO_MODEL mc_model *model = models[k];
        MC_AUTO_MATRIX gsl_matrix *fitted = mc_model_evaluate(model, MC_ANSWERS, kernel, context);
        for (size_t i = 0; i < SIZE; i++)
            ck_assert_double_eq_tol(fitted->data[i] + lambdas[k] * model->weights->data[i],
                                    labels->values[i], 1e-8);
        ck_assert_int_eq(mc_model_prepare(model, MC_VARIANCES, context), MC_BAD_DATA);
        assert_contains(context->message, "only up to 2000 items");
    }
}
END_TEST

START_TEST(hopeless_systems_name_their_cause)
{
    enum { SIZE = 120 };
    const struct {
        shape kind;
        double lambda;
        const char *cause;
    } hopeless[] = {{LINEAR, 0, "is singular"}, {DISTANCE, 1, "is indefinite"}};
    const mc_ridge_options options = {.no_intercept = _i / 2 == 1};
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(hopeless[_i % 2].kind, SIZE);
    AUTO_LABELS mc_labels *labels = some_labels(SIZE, 0);
    double lambda = hopeless[_i % 2].lambda, score = 0;
    ck_assert_int_eq(mc_ridge_leave_one_out(kernel, labels, &options, &lambda, 1, &score, context),
                     MC_BAD_DATA);
    assert_contains(context->message, hopeless[_i % 2].cause);
    for (size_t i = 0; i < 2; i++) {
        context->message[0] = '\0';
        ck_assert_ptr_null(mc_ridge_fit(kernel, labels, &options, lambda, context));
        assert_contains(context->message, hopeless[_i % 2].cause);
        context->memory = (size_t)mc_ridge_factor_bytes(SIZE) - 1;
    }
}
END_TEST

START_TEST(pivots_leave_the_trace_that_they_report)
{
    enum { SIZE = 300, CHOSEN = 150 };
    const size_t most[] = {0, 5, 1000, 1000};
    size_t list[CHOSEN];
    for (size_t i = 0; i < CHOSEN; i++)
        list[i] = SIZE - 1 - 2 * i;
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(_i == 3 ? LINEAR : GAUSSIAN, SIZE);
    const mc_index items = mc_list(list, CHOSEN);
    MC_AUTO_MATRIX gsl_matrix *rest = mc_matrix_new(CHOSEN, CHOSEN, context);
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    assert_ok(mc_kernel_prepare(kernel, context));
    assert_ok(mc_kernel_fill(kernel, items, items, rest, context));
    assert_ok(mc_pivot(kernel, items, &(mc_pivot_options){most[_i]}, &pivoted, context));
    const size_t rank = pivoted.factor->size1;
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, -1, pivoted.factor, pivoted.factor, 1, rest);
    double left = 0;
    for (size_t i = 0; i < CHOSEN; i++)
        left += mc_row(rest, i)[i];
    ck_assert_double_eq_tol(pivoted.residual, left, 1e-9);
    ck_assert(!pivoted.indefinite);
    for (size_t k = 0; k < rank; k++)
        for (size_t j = 0; j < CHOSEN; j++)
            ck_assert_double_eq_tol(mc_row(rest, pivoted.pivots[k])[j], 0, 1e-9);
    if (_i < 2)
        ck_assert_uint_eq(rank, most[_i]);
    else
        ck_assert_double_eq(pivoted.residual, 0);
    if (_i == 3)
        ck_assert_uint_eq(rank, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fits_variances_and_left_out_errors_match_the_bordered_system, 0,
                        MC_COUNT(cases));
    tcase_add_loop_test(tests, left_out_accuracy_matches_refitting, 2, 5);
    tcase_add_loop_test(tests, iteration_matches_the_factor, 0, 2 * MC_COUNT(cases));
    tcase_add_loop_test(tests, a_refined_single_factor_matches_the_double_one, 0, 8);
    tcase_add_loop_test(tests, the_forecast_factors_only_what_is_hard, 0, 4);
    tcase_add_test(tests, a_large_fit_meets_its_equations);
    tcase_add_loop_test(tests, hopeless_systems_name_their_cause, 0, 4);
    tcase_add_loop_test(tests, pivots_leave_the_trace_that_they_report, 0, 4);
}

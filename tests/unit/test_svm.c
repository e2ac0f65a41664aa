/* Support vector machines, against the conditions that define their solutions. */
/* Runs on every SIMD path. */
#include "method/svm/model.h"
#include "model/predict.h"
#include "unit/support.h"
#include "validate/validate.h"

#include <math.h>
#include <stdio.h>

enum { ITEMS = 160 };

typedef struct {
    gsl_matrix *gram;
    mc_kernel *kernel; /* lazy, so that its rows go through the cache */
    mc_labels *labels;
} problem;

static void clear_problem(problem *task)
{
    gsl_matrix_free(task->gram);
    mc_kernel_release(task->kernel);
    mc_labels_free(task->labels);
}

#define AUTO_PROBLEM MC_CLEANUP(clear_problem)

static problem problem_of(const gsl_matrix *gram, const char *labels)
{
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(gram, context);
    assert_made(stored);
    mc_source *source = source_of(labels);
    const problem task = {mc_matrix_copy(gram, context),
                          mc_kernel_compose("1*K", &stored, 1, context),
                          mc_labels_read(source, NULL, gram->size1, context)};
    mc_source_close(source);
    assert_made(task.kernel);
    assert_made(task.labels);
    return task;
}

/* Noisy bands of unequal width in a square, under a Gaussian kernel. No classes means quantities.
 */
static problem bands(size_t classes)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 3, 0, 1);
    MC_AUTO_MATRIX gsl_matrix *gram = mc_matrix_new(ITEMS, ITEMS, context);
    char text[ITEMS * 16], *end = text;
    for (size_t i = 0; i < ITEMS; i++) {
        const double *x = mc_row(points, i), y = pow(0.8 * x[0] + 0.2 * x[2], 1.3);
        end += sprintf(end, "%.6f\n", classes > 0 ? floor(y * (double)classes) : 3 * y);
        for (size_t j = 0; j < ITEMS; j++) {
            const double *z = mc_row(points, j);
            mc_row(gram, i)[j] = exp(-8 * (pow(x[0] - z[0], 2) + pow(x[1] - z[1], 2)));
        }
    }
    return problem_of(gram, text);
}

static mc_svm_options options_for(mc_svm_type type)
{
    return (mc_svm_options){type, .cost = 5, .nu = 0.4, .epsilon = 0.1, .tolerance = 1e-8};
}

/* A solution of one machine, with sums over the items. */
typedef struct {
    double w[ITEMS], f[ITEMS], y[ITEMS], offset, sum, size, largest, norm;
} solution;

static solution solution_of(const mc_model *model, const problem *task, mc_svm_type type)
{
    solution s = {.offset = model->offsets->data[0]};
    for (size_t i = 0; i < model->weights->size1; i++) {
        ck_assert(model->weights->data[i] != 0);
        s.w[model->support[i]] = model->weights->data[i];
    }
    for (size_t i = 0; i < ITEMS; i++) {
        s.f[i] = s.offset;
        for (size_t j = 0; j < ITEMS; j++)
            s.f[i] += mc_row(task->gram, i)[j] * s.w[j];
        s.y[i] =
            mc_svm_classifies(type) ? 2 * task->labels->values[i] - 1 : task->labels->values[i];
        s.sum += s.w[i];
        s.size += fabs(s.w[i]);
        s.largest = fmax(s.largest, fabs(s.w[i]));
        s.norm += s.w[i] * (s.f[i] - s.offset);
    }
    return s;
}

/* The half width of the tube that nu chose: the error of a support vector that is not capped. */
static double tube_of(const solution *s, double cost)
{
    for (size_t i = 0; i < ITEMS; i++)
        if (s->w[i] != 0 && fabs(s->w[i]) < cost)
            return fabs(s->y[i] - s->f[i]);
    ck_abort_msg("no free support vector");
    return 0;
}

/* A solution with nu is one with the cost, or the tube, that it implies. */
static void assert_optimal(const mc_model *model, const problem *task, mc_svm_options options)
{
    const mc_svm_type type = options.type;
    const solution s = solution_of(model, task, type);
    const double cost = mc_svm_has_cost(type) ? options.cost : type == MC_SVM_NU ? s.largest : 1;
    const double tube = type == MC_SVM_NU_SVR ? tube_of(&s, cost) : options.epsilon;
    if (mc_svm_regresses(type))
        ck_assert_double_eq_tol(((mc_svm_state *)model->state)->tube, tube, 1e-6);
    double positives = 0, primal = s.norm / 2, dual = -s.norm / 2;
    for (size_t i = 0; i < ITEMS; i++)
        positives += s.y[i] > 0;
    for (size_t i = 0; i < ITEMS; i++) {
        const double peers = s.y[i] > 0 ? positives : ITEMS - positives;
        const double cap = options.balanced ? cost * ITEMS / (2 * peers) : cost;
        double excess = -s.f[i], sign = 1;
        if (mc_svm_classifies(type)) {
            excess = 1 - s.y[i] * s.f[i];
            sign = s.y[i];
            dual += fabs(s.w[i]);
        } else if (mc_svm_regresses(type)) {
            excess = fabs(s.y[i] - s.f[i]) - tube;
            sign = s.y[i] - s.f[i];
            dual += s.y[i] * s.w[i] - tube * fabs(s.w[i]);
        }
        ck_assert(s.w[i] * sign >= 0 && fabs(s.w[i]) <= cap * (1 + 1e-12));
        ck_assert(s.w[i] == 0 || excess > -1e-5);
        ck_assert(fabs(s.w[i]) > cap * (1 - 1e-12) || excess < 1e-5);
        primal += cap * fmax(excess, 0);
    }
    if (type == MC_SVM_ONE_CLASS)
        primal += s.offset * s.sum;
    else
        ck_assert_double_eq_tol(s.sum, 0, 1e-9);
    if (mc_svm_has_nu(type))
        ck_assert_double_eq_tol(s.size / cost, options.nu * ITEMS, 1e-8);
    ck_assert_double_eq_tol(primal, dual, 1e-6 * fabs(dual));
}

START_TEST(each_type_is_optimal_with_any_cache)
{
    mc_svm_options options = options_for((mc_svm_type)(_i % 6 % 5));
    options.balanced = _i % 6 == 5;
    AUTO_PROBLEM problem task = bands(mc_svm_regresses(options.type) ? 0 : 2);
    if (_i >= 6)
        context->memory = _i >= 12 ? 1 : 10 * ITEMS * sizeof(double);
    MC_AUTO_MODEL mc_model *model = mc_svm_fit(task.kernel, task.labels, &options, context);
    assert_made(model);
    assert_optimal(model, &task, options);
    ck_assert_str_eq(notes, "");
}

START_TEST(warm_starts_are_optimal)
{
    static const mc_svm_type types[] = {MC_SVM_C, MC_SVM_SVR, MC_SVM_NU_SVR};
    static const double costs[] = {0.1, 3, 100, 300, 1};
    mc_svm_options options = options_for(types[_i]);
    AUTO_PROBLEM problem task = bands(_i == 0 ? 2 : 0);
    mc_model *models[MC_COUNT(costs)] = {0};
    MC_AUTO_LEARNER mc_learner *learner = mc_svm_learner(&options, context);
    const size_t width = mc_learner_parameters(learner);
    double settings[2 * MC_COUNT(costs)];
    for (size_t i = 0; i < width * MC_COUNT(costs); i++)
        settings[i] = i % width == 0 ? costs[i / width] : learner->values[1];
    assert_ok(learner->fit(learner, &(mc_dataset){{task.kernel}, task.labels}, settings,
                           MC_COUNT(costs), models, context));
    for (size_t v = 0; v < MC_COUNT(costs); v++) {
        options.cost = costs[v];
        assert_optimal(models[v], &task, options);
        mc_model_free(models[v]);
    }
}

static gsl_matrix *result_of(const problem *task, mc_svm_options options, mc_result result)
{
    MC_AUTO_MODEL mc_model *model = mc_svm_fit(task->kernel, task->labels, &options, context);
    assert_made(model);
    gsl_matrix *values = mc_model_evaluate(model, result, task->kernel, context);
    assert_made(values);
    return values;
}

START_TEST(each_pair_scores_as_it_would_alone)
{
    AUTO_PROBLEM problem task = bands(6);
    const mc_svm_options options = options_for(MC_SVM_C);
    MC_AUTO_MATRIX gsl_matrix *all = result_of(&task, options, MC_SCORES);
    size_t pair = 0;
    for (size_t a = 0; a < task.labels->classes.count; a++)
        for (size_t b = a + 1; b < task.labels->classes.count; b++, pair++) {
            size_t items[ITEMS], count = 0;
            char text[2 * ITEMS + 1] = {0};
            for (size_t i = 0; i < ITEMS; i++)
                if (task.labels->class_of[i] == a || task.labels->class_of[i] == b) {
                    sprintf(text + 2 * count, "%d\n", task.labels->class_of[i] == b);
                    items[count++] = i;
                }
            MC_AUTO_KERNEL mc_kernel *view =
                mc_kernel_select(task.kernel, mc_list(items, count), context);
            MC_AUTO_MATRIX gsl_matrix *gram = mc_kernel_matrix(view, context);
            AUTO_PROBLEM problem two = problem_of(gram, text);
            MC_AUTO_MATRIX gsl_matrix *alone = result_of(&two, options, MC_SCORES);
            for (size_t i = 0; i < count; i++)
                ck_assert_double_eq_tol(mc_row(all, items[i])[pair], alone->data[i], 1e-5);
        }
    ck_assert_uint_eq(pair, all->size2);
}

START_TEST(training_answers_are_the_models)
{
    AUTO_PROBLEM problem task = bands(5);
    mc_svm_options options = options_for(MC_SVM_C);
    options.one_vs_rest = _i == 1;
    MC_AUTO_LEARNER mc_learner *learner = mc_svm_learner(&options, context);
    MC_AUTO_MATRIX gsl_matrix *answers = NULL;
    mc_model_free(
        mc_learner_fit(learner, task.kernel, task.labels, NULL, MC_ANSWERS, &answers, context));
    assert_made(answers);
    MC_AUTO_MATRIX gsl_matrix *expected = result_of(&task, options, MC_ANSWERS);
    assert_close(answers, expected, 0);
}

START_TEST(nu_does_not_mind_the_scale)
{
    AUTO_PROBLEM problem task = bands(2);
    MC_AUTO_MATRIX gsl_matrix *expected = result_of(&task, options_for(MC_SVM_NU), MC_SCORES);
    MC_AUTO_KERNEL mc_kernel *plain = task.kernel;
    task.kernel = mc_kernel_compose(_i == 0 ? "1e-200*K" : "1e200*K", &plain, 1, context);
    MC_AUTO_MATRIX gsl_matrix *scores = result_of(&task, options_for(MC_SVM_NU), MC_SCORES);
    assert_close(scores, expected, 1e-4);
}

/* Below 1 / n no weight reaches its bound, so a smaller nu only scales the solution down. */
START_TEST(a_tiny_nu_is_a_hard_margin)
{
    mc_svm_options options = options_for(_i % 2 == 0 ? MC_SVM_NU : MC_SVM_ONE_CLASS);
    options.rank = _i < 2 ? 0 : 100;
    options.nu = 1.0 / ITEMS;
    AUTO_PROBLEM problem task = bands(2);
    gsl_matrix_add_diagonal(task.gram, 0.1);
    mc_kernel_release(task.kernel);
    task.kernel = mc_kernel_of_matrix(task.gram, context);
    MC_AUTO_MATRIX gsl_matrix *expected = result_of(&task, options, MC_SCORES);
    options.nu *= 1e-6;
    options.tolerance = 1e-3;
    MC_AUTO_MATRIX gsl_matrix *scores = result_of(&task, options, MC_SCORES);
    gsl_matrix_scale(scores, options.type == MC_SVM_ONE_CLASS ? 1e6 : 1);
    assert_close(scores, expected, options.type == MC_SVM_ONE_CLASS ? 1e-3 : 3e-2);
}

START_TEST(regression_does_not_mind_the_unit)
{
    static const double unit = 1e-6;
    mc_svm_options options = options_for(_i % 2 == 0 ? MC_SVM_SVR : MC_SVM_NU_SVR);
    options.rank = _i < 2 ? 0 : 30;
    AUTO_PROBLEM problem task = bands(0);
    MC_AUTO_MATRIX gsl_matrix *expected = result_of(&task, options, MC_ANSWERS);
    for (size_t i = 0; i < ITEMS; i++)
        task.labels->values[i] *= unit;
    options.cost *= unit;
    options.epsilon *= unit;
    options.tolerance = 1e-3;
    MC_AUTO_MATRIX gsl_matrix *answers = result_of(&task, options, MC_ANSWERS);
    gsl_matrix_scale(answers, 1 / unit);
    assert_close(answers, expected, 2e-2);
}

START_TEST(a_tiny_cost_still_ranks_classes_against_the_rest)
{
    AUTO_PROBLEM problem task = bands(4);
    mc_svm_options options = {MC_SVM_C, .cost = 1e-8, .tolerance = 1e-13, .one_vs_rest = true};
    MC_AUTO_MATRIX gsl_matrix *expected = result_of(&task, options, MC_SCORES);
    options.tolerance = 1e-3;
    MC_AUTO_MATRIX gsl_matrix *scores = result_of(&task, options, MC_SCORES);
    assert_close(scores, expected, options.cost / 20);
}

START_TEST(folds_are_not_calibrated)
{
    AUTO_PROBLEM problem task = bands(3);
    mc_svm_options options = options_for(MC_SVM_C);
    double plain, calibrated;
    /* A class of three items leaves a fold one or two, whose calibration would give a note. */
    for (size_t i = 0; i < ITEMS; i++)
        task.labels->class_of[i] = i < 3 ? 2 : task.labels->class_of[i] % 2;
    for (size_t i = 0; i < 2; i++) {
        options.probability = i == 1;
        MC_AUTO_LEARNER mc_learner *learner = mc_svm_learner(&options, context);
        assert_ok(mc_score_values(learner, &(mc_dataset){{task.kernel}, task.labels}, 2,
                                  &options.cost, 1, i == 0 ? &plain : &calibrated, context));
    }
    ck_assert_double_eq(calibrated, plain);
    ck_assert_str_eq(notes, "");
}

START_TEST(a_tie_goes_to_the_first_class_seen)
{
    MC_AUTO_MATRIX gsl_matrix *gram = matrix_of(3, 3, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1});
    AUTO_PROBLEM problem task = problem_of(gram, "b\nc\na\n");
    const mc_svm_options options = mc_svm_defaults();
    MC_AUTO_MODEL mc_model *model = mc_svm_fit(task.kernel, task.labels, &options, context);
    MC_AUTO_MATRIX gsl_matrix *scores = matrix_of(2, 3, (double[]){1, -1, 1, 1, 1, 1});
    double answers[2];
    assert_ok(model->method->classify(model, scores, answers, context));
    ck_assert(answers[0] == 1 && answers[1] == 2);
}

START_TEST(coupling_recovers_consistent_probabilities)
{
    const double expected[] = {0.5, 0.05, 0.3, 0.15};
    double pairs[4][4], found[4];
    for (size_t i = 0; i < 4; i++)
        for (size_t j = 0; j < 4; j++)
            pairs[i][j] = expected[i] / (expected[i] + expected[j]);
    gsl_matrix pairwise = mc_view(pairs[0], 4, 4);
    mc_couple(&pairwise, found);
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq_tol(found[i], expected[i], 1e-12);
}

START_TEST(a_sigmoid_meets_platts_aims)
{
    const double decisions[] = {-2, 4, 4, 4};
    const mc_example examples[] = {{-1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}};
    const mc_sigmoid sigmoid = mc_sigmoid_fit(decisions, examples, 4, true);
    ck_assert_double_eq_tol(mc_sigmoid_at(sigmoid, -2), 1.0 / 3, 1e-4);
    ck_assert_double_eq_tol(mc_sigmoid_at(sigmoid, 4), 4.0 / 5, 1e-4);
}

START_TEST(probabilities_favour_the_true_class)
{
    AUTO_PROBLEM problem task = bands(3);
    mc_svm_options options = options_for(MC_SVM_C);
    options.probability = true;
    options.one_vs_rest = _i == 1;
    MC_AUTO_MATRIX gsl_matrix *chances = result_of(&task, options, MC_PROBABILITIES);
    double mean = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        const double *row = mc_row(chances, i);
        ck_assert_double_eq_tol(row[0] + row[1] + row[2], 1, 1e-12);
        mean += row[task.labels->class_of[i]] / ITEMS;
    }
    ck_assert_double_gt(mean, 0.65);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_type_is_optimal_with_any_cache, 0, 18);
    tcase_add_loop_test(tests, warm_starts_are_optimal, 0, 3);
    tcase_add_test(tests, each_pair_scores_as_it_would_alone);
    tcase_add_loop_test(tests, training_answers_are_the_models, 0, 2);
    tcase_add_loop_test(tests, nu_does_not_mind_the_scale, 0, 2);
    tcase_add_loop_test(tests, a_tiny_nu_is_a_hard_margin, 0, 4);
    tcase_add_loop_test(tests, regression_does_not_mind_the_unit, 0, 4);
    tcase_add_test(tests, a_tiny_cost_still_ranks_classes_against_the_rest);
    tcase_add_test(tests, folds_are_not_calibrated);
    tcase_add_test(tests, a_tie_goes_to_the_first_class_seen);
    tcase_add_test(tests, coupling_recovers_consistent_probabilities);
    tcase_add_test(tests, a_sigmoid_meets_platts_aims);
    tcase_add_loop_test(tests, probabilities_favour_the_true_class, 0, 2);
}

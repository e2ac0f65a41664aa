/* The regressions of the conditional test, and their tuning. */
#include "linalg/cholesky.h"
#include "mercer/vector.h"
#include "method/independence/conditional.h"
#include "method/independence/factor.h"
#include "method/independence/regression.h"
#include "tune/criterion.h"
#include "unit/sample.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

/* Both x and y are the sum of a term for each given column, plus noise. */
typedef struct {
    size_t items, given;
    double (*term)(double z);
    double deviation;
} model;

static double square(double z)
{
    return z * z;
}

static double identity(double z)
{
    return z;
}

static double wave(double z)
{
    return sin(6 * z);
}

static const model models[] = {{300, 3, identity, 0.25}, {300, 5, square, 1}, {200, 1, wave, 0.3}};

static sample draw(const model *truth, double correlation, const char *kernel)
{
    MC_AUTO_MATRIX gsl_matrix *table = mc_matrix_new(truth->items, Z + truth->given, context);
    for (size_t i = 0; i < truth->items; i++) {
        double *row = mc_row(table, i);
        gsl_ran_bivariate_gaussian(generator, truth->deviation, truth->deviation, correlation,
                                   &row[X], &row[Y]);
        for (size_t j = Z; j < table->size2; j++) {
            row[j] = gsl_ran_ugaussian(generator);
            row[X] += truth->term(row[j]);
            row[Y] += truth->term(row[j]);
        }
    }
    sample kernels;
    for (size_t v = 0; v < VARIABLES; v++) {
        const gsl_matrix columns = mc_part(table, 0, v, truth->items, v == Z ? truth->given : 1);
        kernels.of[v] = mc_vector_kernel(&columns, &(mc_vector_options){{kernel}}, context);
        assert_made(kernels.of[v]);
    }
    return kernels;
}

static double p_value_given(const sample *kernels, mc_kernel *given)
{
    MC_AUTO mc_test_result *result =
        mc_test_conditional(kernels->of[X], kernels->of[Y], given, NULL, context);
    assert_made(result);
    return result->p_value;
}

static size_t rejections(const model *truth, double correlation, size_t trials)
{
    size_t count = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        AUTO_SAMPLE kernels = draw(truth, correlation, "gaussian");
        count += p_value_given(&kernels, kernels.of[Z]) <= 0.05;
    }
    return count;
}

/* With a fixed width and ridge, most of these true nulls are rejected. */
START_TEST(tuning_keeps_the_level_and_finds_an_effect)
{
    mc_context_set_threads(context, 1);
    ck_assert_uint_le(rejections(&models[_i], 0, 12), 2);
    ck_assert_uint_eq(rejections(&models[_i], 0.8, 3), 3);
}
END_TEST

static double mean_diagonal(gsl_matrix *matrix)
{
    const gsl_vector diagonal = gsl_matrix_diagonal(matrix).vector;
    return gsl_blas_dasum(&diagonal) / (double)diagonal.size;
}

/* The centred kernel of a width, with a mean diagonal entry of 1. */
static gsl_matrix *dense_kernel(mc_kernel *given, size_t width)
{
    gsl_matrix *matrix = centered(given);
    if (width > 0) {
        MC_AUTO_MATRIX gsl_matrix *plain = matrix;
        MC_AUTO_MATRIX gsl_matrix *narrow = mc_matrix_copy(plain, context);
        const double gamma = pow(3, (double)width - 1) / (2 * mean_diagonal(plain));
        for (size_t i = 0; i < plain->size1; i++)
            for (size_t j = 0; j < plain->size1; j++)
                mc_row(narrow, i)[j] = exp(
                    -gamma * (mc_row(plain, i)[i] + mc_row(plain, j)[j] - 2 * mc_row(plain, i)[j]));
        MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(narrow, context);
        matrix = centered(kernel);
    }
    gsl_matrix_scale(matrix, 1 / mean_diagonal(matrix));
    return matrix;
}

/* R K R, for K centred and R = ridge (C + ridge I)^-1. */
static gsl_matrix *dense_residual(mc_kernel *kernel, const gsl_matrix *given, double ridge)
{
    MC_AUTO_MATRIX gsl_matrix *system = mc_matrix_copy(given, context);
    gsl_matrix_add_diagonal(system, ridge);
    ck_assert(mc_cholesky(system, 0));
    gsl_matrix *residual = centered(kernel);
    for (size_t side = 0; side < 2; side++) {
        mc_cholesky_solve(system, residual);
        gsl_matrix_scale(residual, ridge);
        gsl_matrix_transpose(residual);
    }
    return residual;
}

static const size_t both[] = {X, Y};

/* A condition that has the factors of x and y as its regressands. */
typedef struct {
    gsl_matrix *factors[2], views[2];
    mc_condition condition;
} setting;

static void free_setting(setting **variable)
{
    mc_condition_clear(&(*variable)->condition);
    gsl_matrix_free((*variable)->factors[X]);
    gsl_matrix_free((*variable)->factors[Y]);
    free(*variable);
}
#define AUTO_SETTING MC_CLEANUP(free_setting) setting

static setting *setting_of(const sample *kernels, size_t most_rank)
{
    setting *own = mc_allocate(1, sizeof *own, context);
    for (size_t v = X; v <= Y; v++) {
        own->factors[v] = mc_centered_factor(kernels->of[v], 1e-10, 100, context);
        own->views[v] = *own->factors[v];
    }
    own->condition = (mc_condition){kernels->of[Z], most_rank, {own->views, 2}};
    return own;
}

static mc_conditional_result test_given(mc_condition *condition, const size_t pair[2])
{
    mc_conditional_result result;
    assert_ok(mc_test_given(condition, pair, &result, context));
    return result;
}

/* Linear kernels keep their width, and a wave needs a narrower one. */
START_TEST(the_conditional_statistic_meets_its_definition)
{
    AUTO_SAMPLE kernels = draw(&models[2], 0.3, _i == 0 ? "linear" : "gaussian");
    AUTO_SETTING *own = setting_of(&kernels, SIZE_MAX);
    const mc_conditional_result result = test_given(&own->condition, both);
    ck_assert((result.width == 0) == (_i == 0));
    MC_AUTO_MATRIX gsl_matrix *given = dense_kernel(kernels.of[Z], result.width);
    MC_AUTO_MATRIX gsl_matrix *a = dense_residual(kernels.of[X], given, result.ridges[0]);
    MC_AUTO_MATRIX gsl_matrix *b = dense_residual(kernels.of[Y], given, result.ridges[1]);
    const size_t entries = a->size1 * a->size1;
    const double expected = cblas_ddot((int)entries, a->data, 1, b->data, 1) / (double)entries;
    ck_assert_double_eq_tol(result.test.statistic / expected, 1, 1e-4);
}
END_TEST

/* R^2, which is the residual of the identity. */
static gsl_matrix *dense_square(const gsl_matrix *given, double ridge)
{
    MC_AUTO_MATRIX gsl_matrix *identity = mc_matrix_copy(given, context);
    gsl_matrix_set_identity(identity);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(identity, context);
    return dense_residual(kernel, given, ridge);
}

static double trace_of_product(const gsl_matrix *a, const gsl_matrix *b)
{
    return cblas_ddot((int)(a->size1 * a->size2), a->data, 1, b->data, 1);
}

static double bias_of(const gsl_matrix *given, double signal, double ridge)
{
    MC_AUTO_MATRIX gsl_matrix *square = dense_square(given, ridge);
    return signal * trace_of_product(square, given) / sqrt(trace_of_product(square, square));
}

START_TEST(the_ridge_and_the_correction_meet_their_definitions)
{
    AUTO_SAMPLE kernels = draw(&(model){80, 2, square, 1}, 0, "gaussian");
    MC_AUTO_CONDITION mc_condition condition = {kernels.of[Z], SIZE_MAX};
    mc_regressor *regressor = mc_condition_regressor(&condition, 0, 0, context);
    assert_made(regressor);
    mc_eigenbasis *basis = &regressor->basis;
    MC_AUTO_MATRIX gsl_matrix *given = dense_kernel(kernels.of[Z], 0);
    const double signal = 20, ridge = mc_undersmoothed_ridge(basis, signal, INFINITY);
    ck_assert_double_le(bias_of(given, signal, ridge), 0.07);
    ck_assert_double_gt(bias_of(given, signal, 1.5 * ridge), 0.07);

    const double ridges[] = {0.003, 0.2};
    MC_AUTO_MATRIX gsl_matrix *r = dense_square(given, ridges[0]);
    MC_AUTO_MATRIX gsl_matrix *s = dense_square(given, ridges[1]);
    const int stride = (int)r->size1 + 1;
    double correction = 0;
    assert_ok(mc_find_correction(basis, ridges, &correction, context));
    ck_assert_double_eq_tol(
        correction,
        trace_of_product(r, s) / cblas_ddot((int)r->size1, r->data, stride, s->data, stride), 1e-4);
    MC_AUTO_MATRIX gsl_matrix *identity = mc_matrix_copy(r, context);
    gsl_matrix_set_identity(identity);
    ck_assert_double_eq_tol(mc_residual_freedom(basis, (double[]){ridges[0], ridges[0]}),
                            pow(trace_of_product(r, identity), 2) / trace_of_product(r, r), 1e-2);
}
END_TEST

START_TEST(the_signal_maximises_the_likelihood_of_ktune)
{
    AUTO_SAMPLE kernels = draw(&(model){80, 2, square, 1}, 0, "gaussian");
    AUTO_SETTING *own = setting_of(&kernels, SIZE_MAX);
    gsl_matrix *x = own->factors[X];
    const mc_signal_fit fit = mc_condition_regressor(&own->condition, 0, 0, context)->fits[X];
    MC_AUTO_MATRIX gsl_matrix *given = dense_kernel(kernels.of[Z], 0);
    const size_t size = given->size1;
    MC_AUTO_MATRIX gsl_matrix *room = mc_matrix_zeros(MC_LOSS_MATRICES * size, size, context);
    gsl_matrix matrices[MC_LOSS_MATRICES];
    for (size_t k = 0; k < MC_LOSS_MATRICES; k++)
        matrices[k] = mc_part(room, k * size, 0, size, size);
    gsl_matrix_memcpy(&matrices[MC_KERNEL_MATRIX], given);
    mc_loss losses[3];
    for (size_t k = 0; k < MC_COUNT(losses); k++) {
        const mc_loss_settings settings = {1, .intercept = true,
                                           .factor = fit.signal * pow(1.2, (double)k - 1)};
        assert_ok(mc_find_loss(&settings, matrices, x, false, &losses[k], context));
    }
    ck_assert_double_lt(losses[1].loss, fmin(losses[0].loss, losses[2].loss));
}
END_TEST

START_TEST(a_stored_or_centred_condition_is_tuned_like_a_lazy_one)
{
    AUTO_SAMPLE kernels = draw(&models[2], 0, "gaussian");
    MC_AUTO_MATRIX gsl_matrix *matrix =
        _i == 0 ? mc_kernel_matrix(kernels.of[Z], context) : centered(kernels.of[Z]);
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(matrix, context);
    ck_assert_double_eq_tol(p_value_given(&kernels, stored), p_value_given(&kernels, kernels.of[Z]),
                            1e-4);
}
END_TEST

/* A small budget makes the condition forget its bases, and a large one keeps them. */
START_TEST(earlier_tests_and_the_budget_leave_a_result_alone)
{
    AUTO_SAMPLE kernels = draw(&models[1], 0, "gaussian"), others = draw(&models[1], 0, "gaussian");
    AUTO_SETTING *fresh = setting_of(&kernels, 150), *other = setting_of(&others, 150);
    const gsl_matrix all[] = {other->views[X], fresh->views[X], other->views[Y], fresh->views[Y]};
    MC_AUTO_CONDITION mc_condition used = {kernels.of[Z], 150, {all, MC_COUNT(all)}};
    mc_context_set_threads(context, 1);
    test_given(&used, (size_t[]){0, 2});
    const mc_conditional_result expected = test_given(&used, (size_t[]){1, 3});
    context->memory = mc_condition_bytes(models[1].items, used.most_rank);
    ck_assert_double_eq(test_given(&fresh->condition, both).test.p_value, expected.test.p_value);
    ck_assert_ptr_nonnull(used.regressors[0][0].fits);
    ck_assert_ptr_null(fresh->condition.regressors[0][0].fits);
}
END_TEST

START_TEST(the_rank_rises_only_as_the_signal_needs)
{
    AUTO_SAMPLE kernels = draw(&models[1], 0, "gaussian"), easy = draw(&models[2], 0, "gaussian");
    AUTO_SETTING *low = setting_of(&kernels, 100), *high = setting_of(&kernels, SIZE_MAX);
    ck_assert(test_given(&low->condition, both).cut);
    ck_assert(!test_given(&high->condition, both).cut);
    AUTO_SETTING *line = setting_of(&easy, SIZE_MAX);
    ck_assert(!test_given(&line->condition, both).cut);
    for (size_t tier = 1; tier < MC_TIERS; tier++)
        ck_assert_ptr_null(line->condition.regressors[tier][0].fits);
}
END_TEST

/* A stored matrix has a factor of all its items, and exact means. */
START_TEST(landmarks_give_the_result_of_a_stored_condition)
{
    AUTO_SAMPLE kernels = draw(&(model){MC_FEW_ITEMS + 99, 1, wave, 1}, 0.05, "gaussian");
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernels.of[Z], context);
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(matrix, context);
    const double expected = p_value_given(&kernels, stored);
    ck_assert(expected > 1e-4 && expected < 0.99);
    ck_assert_double_eq_tol(p_value_given(&kernels, kernels.of[Z]) / expected, 1, 1e-3);
}
END_TEST

START_TEST(many_items_raise_the_rank_and_keep_the_level)
{
    AUTO_SAMPLE kernels = draw(&(model){3000, 3, identity, 0.5}, 0, "gaussian");
    AUTO_SETTING *own = setting_of(&kernels, SIZE_MAX);
    const mc_conditional_result result = test_given(&own->condition, both);
    ck_assert(!result.cut);
    ck_assert_ptr_nonnull(own->condition.regressors[1][result.width].fits);
    ck_assert_ptr_null(own->condition.regressors[MC_TIERS - 1][result.width].fits);
    ck_assert_double_gt(result.test.p_value, 0.01);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tuning_keeps_the_level_and_finds_an_effect, 0, MC_COUNT(models));
    tcase_add_loop_test(tests, the_conditional_statistic_meets_its_definition, 0, 2);
    tcase_add_test(tests, the_ridge_and_the_correction_meet_their_definitions);
    tcase_add_test(tests, the_signal_maximises_the_likelihood_of_ktune);
    tcase_add_loop_test(tests, a_stored_or_centred_condition_is_tuned_like_a_lazy_one, 0, 2);
    tcase_add_test(tests, earlier_tests_and_the_budget_leave_a_result_alone);
    tcase_add_test(tests, the_rank_rises_only_as_the_signal_needs);
    tcase_add_test(tests, landmarks_give_the_result_of_a_stored_condition);
    tcase_add_test(tests, many_items_raise_the_rank_and_keep_the_level);
}

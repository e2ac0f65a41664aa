#include "mercer/vector.h"
#include "method/independence/factor.h"
#include "method/independence/null.h"
#include "unit/sample.h"

#include <gsl/gsl_permutation.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { MOST = 100 };
typedef enum { PERMUTED, GAMMA, GROUPS, CONDITIONAL, TESTS } test_kind;

static mc_kernel *kernel_of(const char *name, double *values, size_t size)
{
    const gsl_matrix column = mc_view(values, size, 1);
    mc_kernel *kernel = mc_vector_kernel(&column, &(mc_vector_options){.kernel = {name}}, context);
    assert_made(kernel);
    return kernel;
}

/* The effect adds x^2 to y or, for groups, shifts the odd items. */
static sample draw(test_kind test, bool effect, size_t size)
{
    double values[VARIABLES][MOST];
    for (size_t i = 0; i < size; i++) {
        const double z = gsl_ran_ugaussian(generator), cause = test == CONDITIONAL ? z : 0;
        const double shift = effect && test == GROUPS ? 1.5 * (double)(i % 2) : 0;
        const double x = tanh(2 * cause) + shift + gsl_ran_ugaussian(generator);
        values[X][i] = x;
        values[Y][i] = 2 * sin(cause) + (effect ? x * x : 0) + gsl_ran_gaussian(generator, 0.5);
        values[Z][i] = z;
    }
    sample kernels;
    for (size_t v = 0; v < VARIABLES; v++)
        kernels.of[v] = kernel_of("gaussian", values[v], size);
    return kernels;
}

static mc_test_result take(mc_test_result *made)
{
    MC_AUTO mc_test_result *result = made;
    assert_made(result);
    return *result;
}

#define PERMUTING(count) (&(mc_test_options){sizeof(mc_test_options), (count) == 0, count})

static mc_test_result run(test_kind test, const sample *kernels)
{
    mc_kernel *const *of = kernels->of;
    size_t parity[MOST];
    for (size_t i = 0; i < MOST; i++)
        parity[i] = i % 2;
    const mc_labels groups = {mc_kernel_rows(of[X]), {.count = 2}, parity};
    if (test == CONDITIONAL)
        return take(mc_test_conditional(of[X], of[Y], of[Z], NULL, context));
    if (test == GROUPS)
        return take(mc_test_groups(of[X], &groups, PERMUTING(39), context));
    return take(mc_test_independence(of[X], of[Y], PERMUTING(test == GAMMA ? 0 : 39), context));
}

/* trace(AB) / n^2, with B's items in the given order, or as they are if it is NULL. */
static double hsic(const gsl_matrix *a, const gsl_matrix *b, const size_t *order)
{
    const mc_index index = mc_list(order, a->size1);
    double sum = 0;
    for (size_t i = 0; i < a->size1; i++)
        for (size_t j = 0; j < a->size1; j++)
            sum += mc_row(a, i)[j] * mc_row(b, mc_at(index, i))[mc_at(index, j)];
    return sum / (double)(a->size1 * a->size1);
}

START_TEST(p_values_agree_with_a_count_of_all_orders)
{
    enum { SIZE = 6, ORDERS = 720 };
    AUTO_SAMPLE kernels = draw(GAMMA, true, SIZE);
    MC_AUTO_MATRIX gsl_matrix *a = centered(kernels.of[X]), *b = centered(kernels.of[Y]);
    const double observed = hsic(a, b, NULL);
    size_t order[SIZE] = {0, 1, 2, 3, 4, 5};
    double mean = 0, square = 0, tail = 0;
    do {
        const double value = hsic(a, b, order);
        mean += value / ORDERS;
        square += value * value / ORDERS;
        tail += value >= observed ? 1.0 / ORDERS : 0;
    } while (gsl_permutation_next(&(gsl_permutation){SIZE, order}) == GSL_SUCCESS);
    mc_test_result result = run(GAMMA, &kernels);
    ck_assert_double_eq_tol(result.statistic, observed, 1e-14);
    ck_assert_double_eq_tol(result.p_value,
                            mc_gamma_tail(observed, (mc_null_moments){mean, square - mean * mean}),
                            1e-10);
    result = take(mc_test_independence(kernels.of[X], kernels.of[Y], PERMUTING(9999), context));
    ck_assert_double_eq_tol(result.p_value, tail, 0.02);
}
END_TEST

START_TEST(factors_give_what_whole_kernels_give)
{
    AUTO_SAMPLE kernels = draw(GAMMA, false, MOST);
    MC_AUTO_MATRIX gsl_matrix *x = mc_centered_factor(kernels.of[X], 1e-10, MOST, context);
    MC_AUTO_MATRIX gsl_matrix *y = mc_centered_factor(kernels.of[Y], 1e-10, MOST, context);
    mc_test_result result, whole = run(GAMMA, &kernels);
    assert_ok(mc_test_factors(x, y, &result, context));
    ck_assert_uint_lt(x->size1, 30);
    ck_assert_double_eq_tol(result.statistic, whole.statistic, 1e-10);
    ck_assert_double_eq_tol(result.p_value, whole.p_value, 1e-7);
}
END_TEST

START_TEST(linear_mmd_is_the_squared_distance_between_means)
{
    double values[] = {0, 1, 2, 4, 6, 10};
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of("linear", values, 6);
    const mc_labels two = {6, {.count = 2}, (size_t[]){0, 0, 1, 1, 1, 1}};
    mc_test_result result = take(mc_test_groups(kernel, &two, PERMUTING(0), context));
    ck_assert_double_eq_tol(result.statistic, 25, 1e-12);
    const mc_labels three = {6, {.count = 3}, (size_t[]){0, 0, 0, 1, 1, 2}};
    result = take(mc_test_groups(kernel, &three, PERMUTING(0), context));
    ck_assert_double_eq_tol(result.statistic, (6 * 16 + 3 * 81 + 2 * 25) / 11.0, 1e-12);
}
END_TEST

/* Given a constant, R only centres, and the correction is n / (n - 1). */
START_TEST(the_conditional_null_meets_its_definition)
{
    AUTO_SAMPLE kernels = draw(GAMMA, false, MOST);
    mc_kernel_release(kernels.of[Z]);
    kernels.of[Z] = kernel_of("linear", (double[MOST]){0}, MOST);
    MC_AUTO_MATRIX gsl_matrix *a = centered(kernels.of[X]), *b = centered(kernels.of[Y]);
    mc_null_moments null = {0};
    for (size_t i = 0; i < MOST; i++)
        for (size_t j = 0; j < MOST; j++) {
            const double term = mc_row(a, i)[j] * mc_row(b, i)[j] / (MOST * (MOST - 1));
            null.mean += i == j ? term : 0;
            null.variance += i == j ? 0 : 2 * term * term;
        }
    ck_assert_double_eq_tol(run(CONDITIONAL, &kernels).p_value,
                            mc_gamma_tail(hsic(a, b, NULL), null), 1e-6);
}
END_TEST

static size_t rejections(test_kind test, bool effect, size_t trials)
{
    size_t count = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        AUTO_SAMPLE kernels = draw(test, effect, 60);
        context->seed++;
        count += run(test, &kernels).p_value <= 0.05;
    }
    return count;
}

START_TEST(each_test_keeps_its_level_and_finds_an_effect)
{
    mc_context_set_threads(context, 1);
    const size_t false_alarms = rejections((test_kind)_i, false, 200);
    ck_assert_uint_ge(false_alarms, 3);
    ck_assert_uint_le(false_alarms, 19);
    ck_assert_uint_ge(rejections((test_kind)_i, true, 20), 18);
}
END_TEST

START_TEST(scale_and_threads_leave_the_p_value_alone)
{
    AUTO_SAMPLE kernels = draw((test_kind)_i, false, MOST);
    AUTO_SAMPLE scaled = {{mc_kernel_compose("1e200 * K", &kernels.of[X], 1, context),
                           mc_kernel_compose("1e-200 * K", &kernels.of[Y], 1, context),
                           mc_kernel_compose("1e-100 * K", &kernels.of[Z], 1, context)}};
    mc_context_set_threads(context, 1);
    const double expected = run((test_kind)_i, &kernels).p_value;
    mc_context_set_threads(context, 3);
    ck_assert_double_eq_tol(run((test_kind)_i, &scaled).p_value, expected, 1e-4);
}
END_TEST

START_TEST(a_constant_kernel_depends_on_nothing)
{
    AUTO_SAMPLE kernels = draw(GAMMA, true, 7);
    mc_kernel_release(kernels.of[X]);
    kernels.of[X] = kernel_of("linear", (double[]){0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3}, 7);
    const mc_test_result result = run((test_kind)_i, &kernels);
    ck_assert_double_eq(result.statistic, 0);
    ck_assert_double_eq(result.p_value, 1);
}
END_TEST

START_TEST(all_orders_tie_under_the_identity)
{
    AUTO_SAMPLE kernels = draw(GAMMA, true, 30);
    MC_AUTO_MATRIX gsl_matrix *identity = mc_matrix_new(30, 30, context);
    gsl_matrix_set_identity(identity);
    mc_kernel_release(kernels.of[X]);
    kernels.of[X] = mc_kernel_of_matrix(identity, context);
    ck_assert_double_eq(run((test_kind)_i, &kernels).p_value, 1);
}
END_TEST

/* For a large shape the tail at z deviations is the normal one, plus a term for the skew. */
START_TEST(the_gamma_tail_holds_for_any_shape)
{
    const double shape = pow(10, _i);
    for (int halves = -6; halves <= 6; halves++) {
        const double z = 0.49 * halves + 0.05;
        const double skew = (z * z - 1) * gsl_ran_ugaussian_pdf(z) / (3 * sqrt(shape));
        ck_assert_double_eq_tol(
            mc_gamma_tail(shape + z * sqrt(shape), (mc_null_moments){shape, shape}),
            erfc(z / sqrt(2)) / 2 + skew, 1e-7 + 1 / shape);
    }
}
END_TEST

START_TEST(too_many_permutations_are_refused)
{
    static double values[2000];
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of("linear", values, MC_COUNT(values));
    ck_assert_ptr_null(mc_test_independence(kernel, kernel, PERMUTING(500001), context));
    ck_assert_int_eq(context->status, MC_BAD_DATA);
    assert_contains(context->message, "at most 500000");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_gamma_tail_holds_for_any_shape, 4, 13);
    tcase_add_test(tests, too_many_permutations_are_refused);
    tcase_add_test(tests, p_values_agree_with_a_count_of_all_orders);
    tcase_add_test(tests, factors_give_what_whole_kernels_give);
    tcase_add_test(tests, linear_mmd_is_the_squared_distance_between_means);
    tcase_add_test(tests, the_conditional_null_meets_its_definition);
    tcase_add_loop_test(tests, each_test_keeps_its_level_and_finds_an_effect, 0, TESTS);
    tcase_add_loop_test(tests, scale_and_threads_leave_the_p_value_alone, 0, TESTS);
    tcase_add_loop_test(tests, a_constant_kernel_depends_on_nothing, 0, TESTS);
    tcase_add_loop_test(tests, all_orders_tie_under_the_identity, 0, CONDITIONAL);
}

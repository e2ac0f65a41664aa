/* The exponential of an array against the C library's, taken in higher precision. */
/* Runs on every SIMD path. */
#include "base/array.h"
#include "unit/support.h"

#include <float.h>
#include <math.h>

enum { COUNT = 100003 };

START_TEST(exp_is_within_a_unit_in_the_last_place)
{
    static const double ranges[][2] = {{-708.39, 709.78}, {-40, 0},          {-1.1, 1.1},
                                       {-1e-9, 1e-9},     {-708.39, -707.0}, {709, 709.78}};
    MC_AUTO_MATRIX gsl_matrix *given = random_matrix(1, COUNT, ranges[_i][0], ranges[_i][1]);
    MC_AUTO_MATRIX gsl_matrix *results = mc_matrix_copy(given, context);
    mc_array_exp(results->data, COUNT, 1);
    long double worst = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const long double exact = expl(given->data[i]);
        const long double error =
            fabsl(results->data[i] - exact) / ldexpl(DBL_EPSILON, ilogbl(exact));
        worst = error <= worst ? worst : error;
        if (isnan(error))
            break;
    }
    ck_assert_ldouble_lt(worst, 1);
}
END_TEST

START_TEST(exp_does_not_depend_on_position)
{
    MC_AUTO_MATRIX gsl_matrix *alone = random_matrix(1, 1003, 0, 400);
    MC_AUTO_MATRIX gsl_matrix *together = mc_matrix_copy(alone, context);
    mc_array_exp(together->data, together->size2, -2);
    for (size_t i = 0; i < alone->size2; i++)
        mc_array_exp(alone->data + i, 1, -2);
    ck_assert_mem_eq(alone->data, together->data, alone->size2 * sizeof(double));
}
END_TEST

START_TEST(exp_meets_the_ends_of_the_range)
{
    const double largest = log(DBL_MAX);
    double ones[] = {0, -0.0, DBL_TRUE_MIN, -1e-300};
    double zeros[] = {-708.4, -745, -1e18, -INFINITY};
    double infinities[] = {nextafter(largest, INFINITY), 1500, 1e18, INFINITY};
    double others[] = {NAN, largest};
    mc_array_exp(ones, MC_COUNT(ones), 1);
    mc_array_exp(zeros, MC_COUNT(zeros), 1);
    mc_array_exp(infinities, MC_COUNT(infinities), 1);
    mc_array_exp(others, MC_COUNT(others), 1);
    for (size_t i = 0; i < MC_COUNT(ones); i++) {
        ck_assert_double_eq(ones[i], 1);
        ck_assert_double_eq(zeros[i], 0);
        ck_assert_double_eq(infinities[i], INFINITY);
    }
    ck_assert_double_nan(others[0]);
    ck_assert_double_eq_tol(others[1] / exp(largest), 1, 2 * DBL_EPSILON);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, exp_is_within_a_unit_in_the_last_place, 0, 6);
    tcase_add_test(tests, exp_does_not_depend_on_position);
    tcase_add_test(tests, exp_meets_the_ends_of_the_range);
}

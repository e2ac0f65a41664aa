/* The optimiser, on functions whose minima are known. */
#include "tune/minimize.h"
#include "unit/support.h"

/* What goes wrong where the first coordinate is beyond the edge. */
typedef enum {
    NOTHING,
    UNDEFINED,
    NAN_GRADIENT,
    NAN_VALUE,
    INFINITE_VALUE,
    NO_MEMORY,
    TROUBLES
} trouble;

/* Rosenbrock's valley, times the height. Its floor is y = x^2, and it is 0 at (1, 1). */
typedef struct {
    double lower[2], upper[2], height, edge;
    trouble beyond;
    size_t calls, calls_beyond;
} valley;

static double height_at(const valley *own, const double *x)
{
    return own->height * (pow(1 - x[0], 2) + 10 * pow(x[1] - x[0] * x[0], 2));
}

static mc_status evaluate(void *data, const double *x, double *value, double *gradient,
                          mc_context *inner)
{
    valley *own = data;
    for (size_t i = 0; i < 2; i++)
        ck_assert(x[i] >= own->lower[i] && x[i] <= own->upper[i]);
    const trouble met = x[0] > own->edge ? own->beyond : NOTHING;
    own->calls++;
    own->calls_beyond += met != NOTHING;
    if (met == UNDEFINED || met == NO_MEMORY)
        return mc_fail(inner, met == UNDEFINED ? MC_BAD_DATA : MC_NO_MEMORY, "beyond the edge");
    *value = met == NAN_VALUE ? NAN : met == INFINITE_VALUE ? -INFINITY : height_at(own, x);
    gradient[1] = met == NAN_GRADIENT ? NAN : own->height * 20 * (x[1] - x[0] * x[0]);
    gradient[0] = own->height * 2 * (x[0] - 1) - 2 * x[0] * gradient[1];
    return MC_OK;
}

static const valley WIDE = {{-9, -9}, {9, 9}, .height = 1};

/* On success the value is that at the point. */
static mc_status descend(valley *own, size_t evaluations, double *x)
{
    const mc_minimization problem = {
        evaluate, own, 2, own->lower, own->upper, evaluations, 1e-12 * own->height};
    double value = NAN;
    MC_TRY(mc_minimize(&problem, x, &value, context));
    ck_assert_double_eq(value, height_at(own, x));
    ck_assert_uint_le(own->calls, evaluations);
    return MC_OK;
}

START_TEST(the_minimum_is_found_in_any_unit)
{
    static const double heights[] = {1, 1e-40, 1e40};
    for (size_t i = 0; i < MC_COUNT(heights); i++) {
        valley own = WIDE;
        own.height = heights[i];
        double x[] = {-1.2, 1};
        assert_ok(descend(&own, 100, x));
        ck_assert_double_eq_tol(x[0], 1, 1e-4);
        ck_assert_double_eq_tol(x[1], 1, 1e-4);
    }
}
END_TEST

START_TEST(bounds_hold_even_if_they_meet)
{
    static const double lowest[] = {-9, 0.5};
    for (size_t i = 0; i < MC_COUNT(lowest); i++) {
        valley own = {{lowest[i], -9}, {0.5, 9}, .height = 1};
        double x[] = {fmax(lowest[i], -1), 3};
        assert_ok(descend(&own, 100, x));
        ck_assert_double_eq_tol(x[0], 0.5, 1e-9);
        ck_assert_double_eq_tol(x[1], 0.25, 1e-4);
    }
}
END_TEST

START_TEST(a_start_at_the_minimum_stays)
{
    valley own = WIDE;
    double x[] = {1, 1};
    assert_ok(descend(&own, 100, x));
    ck_assert(x[0] == 1 && x[1] == 1 && own.calls == 1);
}
END_TEST

START_TEST(more_evaluations_never_end_higher)
{
    double last = INFINITY;
    for (size_t evaluations = 1; evaluations < 12; evaluations++) {
        valley own = WIDE;
        double x[] = {-1.2, 1};
        assert_ok(descend(&own, evaluations, x));
        ck_assert_uint_eq(own.calls, evaluations);
        ck_assert_double_le(height_at(&own, x), last);
        last = height_at(&own, x);
    }
    ck_assert_double_lt(last, height_at(&WIDE, (double[]){-1.2, 1}));
}
END_TEST

/* The first step has a length of 1, and so goes over the edge. */
START_TEST(it_steps_back_from_where_the_function_is_undefined)
{
    valley own = WIDE;
    own.beyond = (trouble)_i;
    own.edge = 1.05;
    double x[] = {0.6, 0.7};
    assert_ok(descend(&own, 200, x));
    ck_assert_uint_gt(own.calls_beyond, 0);
    ck_assert_double_eq_tol(x[0], 1, 1e-4);
}
END_TEST

START_TEST(a_minimum_out_of_reach_is_approached)
{
    valley own = WIDE;
    own.beyond = (trouble)_i;
    own.edge = 0.5;
    double x[] = {0, 0};
    assert_ok(descend(&own, 200, x));
    ck_assert(x[0] > 0.4 && x[0] <= own.edge);
}
END_TEST

START_TEST(trouble_at_the_start_is_an_error)
{
    valley own = WIDE;
    own.beyond = (trouble)_i;
    double x[] = {2, 0};
    ck_assert_int_eq(descend(&own, 100, x), _i == NO_MEMORY ? MC_NO_MEMORY : MC_BAD_DATA);
    assert_contains(context->message, _i == UNDEFINED || _i == NO_MEMORY ? "edge" : "overflows");
    ck_assert(x[0] == 2 && x[1] == 0 && own.calls == 1);
}
END_TEST

START_TEST(any_other_failure_ends_the_search)
{
    valley own = WIDE;
    own.beyond = NO_MEMORY;
    own.edge = 0.5;
    ck_assert_int_eq(descend(&own, 100, (double[]){0, 0}), MC_NO_MEMORY);
    assert_contains(context->message, "beyond the edge");
    ck_assert_uint_eq(own.calls_beyond, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_minimum_is_found_in_any_unit);
    tcase_add_test(tests, bounds_hold_even_if_they_meet);
    tcase_add_test(tests, a_start_at_the_minimum_stays);
    tcase_add_test(tests, more_evaluations_never_end_higher);
    tcase_add_loop_test(tests, it_steps_back_from_where_the_function_is_undefined, UNDEFINED,
                        NO_MEMORY);
    tcase_add_loop_test(tests, a_minimum_out_of_reach_is_approached, UNDEFINED, NO_MEMORY);
    tcase_add_loop_test(tests, trouble_at_the_start_is_an_error, UNDEFINED, TROUBLES);
    tcase_add_test(tests, any_other_failure_ends_the_search);
}

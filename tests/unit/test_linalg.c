/* What the solvers promise beside accuracy, which test_numerics.c judges. */
#include "base/parallel.h"
#include "linalg/leading.h"
#include "linalg/rows.h"
#include "linalg/singular.h"
#include "linalg/symmetric.h"
#include "linalg/workspace.h"
#include "reference/known_spectrum.h"
#include "unit/support.h"

#include <math.h>
#include <sched.h>

enum { SIZE = 160, WANTED = 8 };

static mc_status multiply_diagonal(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                                   mc_context *unused)
{
    (void)unused;
    const double *diagonal = data;
    for (size_t v = 0; v < vectors->size1; v++)
        for (size_t i = 0; i < SIZE; i++)
            mc_row(products, v)[i] = diagonal[i] * mc_row(vectors, v)[i];
    return MC_OK;
}

static mc_status solve(double *diagonal, size_t width, double *values, gsl_matrix *vectors,
                       mc_context *caller)
{
    return mc_leading_eigen(&(mc_operator){SIZE, 2 * SIZE, multiply_diagonal, diagonal},
                            &(mc_leading_problem){SIZE, vectors->size1},
                            (mc_leading_plan){width, 32}, values, vectors, caller);
}

/* Each number of copies is tried with blocks of 1 to 3 vectors. The rest of the spectrum falls
 * steadily, or quickly, or is one value, on which the recurrence breaks down, or is negative. */
START_TEST(every_copy_of_a_repeated_eigenvalue_is_found)
{
    const size_t copies = (size_t)_i / 4, shape = (size_t)_i % 4;
    double diagonal[SIZE], values[WANTED];
    for (size_t i = 0; i < SIZE; i++) {
        const double place = i < copies ? 0 : (double)(i - copies + 1);
        const double shapes[] = {SIZE - place, exp2(-place), place > 0 ? 1 : 2, -1 - sqrt(place)};
        diagonal[i] = shapes[shape];
    }
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(WANTED, SIZE, context);
    for (size_t width = 1; width <= 3; width++) {
        assert_ok(solve(diagonal, width, values, vectors, context));
        for (size_t i = 0; i < WANTED; i++)
            ck_assert_double_eq_tol(values[i], diagonal[i], 1e-11);
        ck_assert_double_lt(orthogonality_loss(vectors), 1e-12);
    }
}
END_TEST

START_TEST(a_plan_fits_its_bytes_and_its_matrix)
{
    for (size_t trial = 0; trial < 200; trial++) {
        const size_t size = 101 + gsl_rng_uniform_int(generator, trial % 2 ? 100 : 20000);
        const mc_leading_problem problem = {size, 1 + gsl_rng_uniform_int(generator, size / 8), 3,
                                            pow(10, (double)(trial % 5) - 1)};
        const double least = mc_leading_bytes(&problem, mc_leading_choose(&problem, 0));
        const double bytes = least * pow(100, gsl_rng_uniform(generator));
        const mc_leading_plan plan = mc_leading_choose(&problem, bytes);
        ck_assert(mc_leading_bytes(&problem, plan) <= bytes && plan.capacity + plan.width < size);
        ck_assert_uint_gt(plan.capacity, problem.count + 2 * plan.width);
    }
}
END_TEST

static mc_status solve_diagonal(void *data, size_t step, size_t worker, mc_context *shared)
{
    (void)worker;
    double diagonal[SIZE];
    MC_AUTO_MATRIX gsl_matrix *vector = gsl_matrix_calloc(1, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        diagonal[i] = (double)(i + step);
    return solve(diagonal, 2, (double *)data + step, vector, shared);
}

START_TEST(threads_may_solve_at_once)
{
    double values[8];
    mc_context_set_threads(context, 2);
    const mc_loop loop = {NULL, MC_COUNT(values), solve_diagonal, .data = values};
    assert_ok(mc_parallel(&loop, context));
    for (size_t i = 0; i < MC_COUNT(values); i++)
        ck_assert_double_eq_tol(values[i], (double)(SIZE - 1 + i), 1e-9);
}
END_TEST

typedef struct {
    size_t counts[200];
    size_t failing; /* the step that fails, if any */
} chain;

static mc_status count_on(void *data, size_t step, size_t worker, mc_context *shared)
{
    (void)worker;
    chain *job = data;
    if (step > 0 && !mc_await_step(step - 1))
        return MC_OK;
    sched_yield();
    if (step == job->failing)
        return mc_fail(shared, MC_BAD_DATA, "the chain breaks");
    job->counts[step] = 1 + (step > 0 ? job->counts[step - 1] : 0);
    return MC_OK;
}

START_TEST(a_step_sees_what_it_awaits_or_learns_of_a_failure)
{
    chain job = {.failing = _i == 0 ? SIZE_MAX : 70};
    mc_context_set_threads(context, 4);
    const mc_loop loop = {NULL, MC_COUNT(job.counts), count_on, .data = &job};
    ck_assert_int_eq(mc_parallel(&loop, context), _i == 0 ? MC_OK : MC_BAD_DATA);
    for (size_t i = 0; i < loop.steps; i++)
        ck_assert_uint_eq(job.counts[i], i < job.failing ? i + 1 : 0);
}
END_TEST

START_TEST(the_centered_spectrum_is_that_of_the_centered_matrix)
{
    double values[SIZE], centered_values[SIZE], means[SIZE] = {0}, mean = 0;
    AUTO_KNOWN known_spectrum known = known_spectrum_of(REPEATED, SIZE, SIZE);
    gsl_matrix *matrix = known.matrix;
    MC_AUTO_MATRIX gsl_matrix *centered = mc_matrix_copy(matrix, context);
    for (size_t i = 0; i < SIZE; i++) {
        for (size_t j = 0; j < SIZE; j++)
            means[i] += mc_row(matrix, i)[j] / SIZE;
        mean += means[i] / SIZE;
    }
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++)
            mc_row(centered, i)[j] += mean - means[i] - means[j];
    assert_ok(mc_symmetric_spectra(matrix, values, centered_values, context));
    assert_ok(mc_symmetric_eigen(centered, values, false, context));
    for (size_t i = 0; i + 1 < SIZE; i++)
        ck_assert_double_eq_tol(centered_values[i], values[i], 1e-10);
}
END_TEST

/* On a few of these LAPACK's bisection gives fewer vectors than were asked for. Which they are
 * depends on the last bits. */
START_TEST(a_few_of_many_equal_singular_values_are_found)
{
    mc_context_set_threads(context, 1);
    for (size_t trial = 0; trial < 24; trial++) {
        MC_AUTO_MATRIX gsl_matrix *rotation = random_rotation(101, 101);
        MC_AUTO_MATRIX gsl_matrix *scratch = mc_matrix_copy(rotation, context);
        MC_AUTO_SINGULAR mc_singular found = {0};
        assert_ok(mc_singular_find(scratch, 1 + trial % 2, &found, context));
        ck_assert_double_eq_tol(found.values[trial % 2], 1, 1e-13);
        ck_assert_double_lt(longest_residual(rotation, found.right, NULL, found.left), 1e-13);
        ck_assert_double_lt(orthogonality_loss(found.left), 1e-13);
    }
}
END_TEST

START_TEST(what_lapack_cannot_take_is_refused)
{
    double values[2], undefined[] = {1, NAN, NAN, 1}, huge[] = {1e308, 1e308, 1e308, 1e308};
    gsl_matrix matrix = mc_view(undefined, 2, 2);
    ck_assert_int_eq(mc_symmetric_eigen(&matrix, values, true, context), MC_BAD_DATA);
    matrix = mc_view(huge, 2, 2);
    ck_assert_int_eq(mc_symmetric_eigen(&matrix, values, true, context), MC_BAD_DATA);
    assert_contains(context->message, "overflows");
    MC_AUTO_SINGULAR mc_singular singular = {0};
    matrix = mc_view(undefined, 2, 2);
    ck_assert_int_eq(mc_singular_find(&matrix, 1, &singular, context), MC_BAD_DATA);
    matrix = mc_view(huge, 2, 2);
    gsl_matrix_set_all(&matrix, 1e308);
    ck_assert_int_eq(mc_singular_find(&matrix, 1, &singular, context), MC_BAD_DATA);
    assert_contains(context->message, "a singular value overflows");
    MC_AUTO_WORKSPACE mc_workspace space = {0};
    ck_assert_int_eq(mc_workspace_init(&space, -2147418106, 0, context), MC_BAD_DATA);
    ck_assert_int_eq(mc_workspace_init(&space, 0x1p31, 0, context), MC_BAD_DATA);
    ck_assert_int_eq(mc_require_eigen(32767, true, "", context), MC_BAD_DATA);
    context->memory = 1000;
    ck_assert_int_eq(mc_require_eigen(100, false, "", context), MC_NO_MEMORY);
}
END_TEST

START_TEST(the_first_of_the_largest_entries_sets_the_sign)
{
    const double cases[][3] = {{1, -3, -1}, {-1, 1 + 1e-12, -1}, {-1, 1 + 1e-8, 1}, {0, 0, 1}};
    for (size_t i = 0; i < MC_COUNT(cases); i++) {
        const gsl_vector vector = gsl_vector_const_view_array(cases[i], 2).vector;
        ck_assert_double_eq(mc_canonical_sign(&vector), cases[i][2]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_copy_of_a_repeated_eigenvalue_is_found, 4 * 2, 4 * 10);
    tcase_add_test(tests, a_plan_fits_its_bytes_and_its_matrix);
    tcase_add_test(tests, threads_may_solve_at_once);
    tcase_add_loop_test(tests, a_step_sees_what_it_awaits_or_learns_of_a_failure, 0, 2);
    tcase_add_test(tests, the_centered_spectrum_is_that_of_the_centered_matrix);
    tcase_add_test(tests, a_few_of_many_equal_singular_values_are_found);
    tcase_add_test(tests, what_lapack_cannot_take_is_refused);
    tcase_add_test(tests, the_first_of_the_largest_entries_sets_the_sign);
}

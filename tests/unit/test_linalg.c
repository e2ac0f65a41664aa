/* The eigensolvers, on matrices made from a known spectrum. */
#include "base/parallel.h"
#include "linalg/leading.h"
#include "linalg/sign.h"
#include "linalg/symmetric.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { SIZE = 160, WANTED = 8 };

static const double scales[] = {1, 1e-30, 1e-280, 1e280};

/* Q diag(values) Q' for a random rotation Q. */
static gsl_matrix *with_spectrum(const double values[SIZE])
{
    MC_AUTO_MATRIX gsl_matrix *work = random_matrix(SIZE, SIZE, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *rotation = mc_matrix_new(SIZE, SIZE, context);
    gsl_matrix *matrix = mc_matrix_new(SIZE, SIZE, context);
    double factors[SIZE];
    gsl_vector reflections = gsl_vector_view_array(factors, SIZE).vector;
    gsl_linalg_QR_decomp(work, &reflections);
    gsl_linalg_QR_unpack(work, &reflections, rotation, matrix);
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++)
            mc_row(work, i)[j] = mc_row(rotation, i)[j] * values[j];
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, work, rotation, 0, matrix);
    return matrix;
}

/* Asserts that the rows are orthonormal, and eigenvectors for the expected values. */
static void assert_pairs(const gsl_matrix *matrix, const double *values, const gsl_matrix *vectors,
                         const double *expected, double scale)
{
    const size_t count = vectors->size1;
    MC_AUTO_MATRIX gsl_matrix *images = mc_matrix_new(count, SIZE, context);
    MC_AUTO_MATRIX gsl_matrix *overlaps = mc_matrix_new(count, count, context);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1 / scale, vectors, matrix, 0, images);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, vectors, vectors, 0, overlaps);
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        ck_assert_double_eq_tol(values[i] / scale, expected[i] / scale, 1e-11);
        for (size_t j = 0; j < count; j++)
            worst += fabs(mc_row(overlaps, i)[j] - (i == j));
        for (size_t j = 0; j < SIZE; j++)
            worst += fabs(mc_row(images, i)[j] - values[i] / scale * mc_row(vectors, i)[j]) / SIZE;
    }
    ck_assert_double_lt(worst, 1e-8);
}

static mc_status multiply(void *data, const double *vector, double *product, mc_context *unused)
{
    (void)unused;
    const gsl_vector operand = gsl_vector_const_view_array(vector, SIZE).vector;
    gsl_vector result = gsl_vector_view_array(product, SIZE).vector;
    gsl_blas_dgemv(CblasNoTrans, 1, data, &operand, 0, &result);
    return MC_OK;
}

static void assert_leading(const double expected[SIZE], double scale)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = with_spectrum(expected);
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(WANTED, SIZE, context);
    const mc_operator product = {SIZE, 2 * scale, multiply, matrix};
    double values[WANTED];
    assert_ok(mc_leading_eigen(&product, values, vectors, context));
    assert_pairs(matrix, values, vectors, expected, scale);
}

START_TEST(both_solvers_work_at_any_scale)
{
    double expected[SIZE], values[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        expected[i] = scales[_i] * (1 / (1 + (double)i) - 0.02);
    assert_leading(expected, scales[_i]);
    MC_AUTO_MATRIX gsl_matrix *matrix = with_spectrum(expected);
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_copy(matrix, context);
    assert_ok(mc_symmetric_eigen(vectors, values, true, context));
    assert_pairs(matrix, values, vectors, expected, scales[_i]);
}
END_TEST

START_TEST(every_copy_of_a_repeated_eigenvalue_is_found)
{
    const size_t copies = (size_t)_i;
    double expected[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        expected[i] = i < copies ? 1 : 1 - (double)(i - copies + 1) / SIZE;
    assert_leading(expected, 1);
    for (size_t i = 0; i < SIZE; i++)
        expected[i] -= 1.001;
    assert_leading(expected, 1);
}
END_TEST

START_TEST(the_identity_and_a_low_rank_are_solved)
{
    const double low_rank[SIZE] = {1, 0.5};
    assert_leading(low_rank, 1);
    double ones[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        ones[i] = 1;
    assert_leading(ones, 1);
}
END_TEST

static mc_status solve_diagonal(void *data, size_t step, size_t worker, mc_context *shared)
{
    (void)worker;
    MC_AUTO_MATRIX gsl_matrix *matrix = gsl_matrix_calloc(SIZE, SIZE);
    MC_AUTO_MATRIX gsl_matrix *vector = gsl_matrix_calloc(1, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        mc_row(matrix, i)[i] = (double)(i + step);
    const mc_operator product = {SIZE, 2 * SIZE, multiply, matrix};
    return mc_leading_eigen(&product, (double *)data + step, vector, shared);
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

START_TEST(the_centered_spectrum_is_that_of_the_centered_matrix)
{
    double expected[SIZE], values[SIZE], centered_values[SIZE], means[SIZE] = {0}, mean = 0;
    for (size_t i = 0; i < SIZE; i++)
        expected[i] = SIZE - (double)i;
    MC_AUTO_MATRIX gsl_matrix *matrix = with_spectrum(expected);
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
    for (size_t i = 0; i < SIZE; i++)
        ck_assert_double_eq_tol(values[i], expected[i], 1e-10);
    assert_ok(mc_symmetric_eigen(centered, values, false, context));
    for (size_t i = 0; i + 1 < SIZE; i++)
        ck_assert_double_eq_tol(centered_values[i], values[i], 1e-10);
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
    tcase_add_loop_test(tests, both_solvers_work_at_any_scale, 0, MC_COUNT(scales));
    tcase_add_loop_test(tests, every_copy_of_a_repeated_eigenvalue_is_found, 5, 10);
    tcase_add_test(tests, the_identity_and_a_low_rank_are_solved);
    tcase_add_test(tests, threads_may_solve_at_once);
    tcase_add_test(tests, the_centered_spectrum_is_that_of_the_centered_matrix);
    tcase_add_test(tests, what_lapack_cannot_take_is_refused);
    tcase_add_test(tests, the_first_of_the_largest_entries_sets_the_sign);
}

/* The kernel as an operator, and kernel PCA, against their definitions. */
#include "gram/gram.h"
#include "linalg/symmetric.h"
#include "mercer/pca.h"
#include "model/model.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <math.h>

/* The Gaussian kernel of points in the plane, stored. */
static mc_kernel *gaussian_of(const gsl_matrix *points)
{
    const size_t size = points->size1;
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_new(size, size, context);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            const double *x = mc_row(points, i), *z = mc_row(points, j);
            mc_row(matrix, i)[j] = exp(-pow(x[0] - z[0], 2) - pow(x[1] - z[1], 2));
        }
    mc_kernel *kernel = mc_kernel_of_matrix(matrix, context);
    assert_made(kernel);
    return kernel;
}

static mc_kernel *random_kernel(size_t size)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(size, 2, -2, 2);
    return gaussian_of(points);
}

static gsl_matrix *centered_matrix(mc_kernel *kernel)
{
    MC_AUTO_KERNEL mc_kernel *centered = mc_kernel_center(kernel, context);
    gsl_matrix *matrix = mc_kernel_matrix(centered, context);
    assert_made(matrix);
    return matrix;
}

static void assert_operator(mc_kernel *kernel, bool centered, double spare_bytes)
{
    const size_t size = mc_kernel_rows(kernel);
    MC_AUTO_MATRIX gsl_matrix *matrix =
        centered ? centered_matrix(kernel) : mc_kernel_matrix(kernel, context);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_new(kernel, centered, spare_bytes, context);
    assert_made(gram);
    for (size_t count = 1; count <= 9; count += 8) {
        MC_AUTO_MATRIX gsl_matrix *vectors = random_matrix(count, size, -1, 1);
        MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_copy(vectors, context);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, vectors, matrix, 0, expected);
        assert_ok(mc_gram_multiply(gram, vectors, vectors, context));
        assert_close(vectors, expected, 1e-12);
    }
    MC_AUTO_MATRIX gsl_matrix *triangle = mc_matrix_new(size, size, context);
    assert_ok(mc_gram_triangle(gram, triangle, context));
    gsl_matrix_transpose_tricpy(CblasLower, CblasUnit, triangle, triangle);
    assert_close(triangle, matrix, 1e-13);
    const gsl_vector diagonal = gsl_matrix_diagonal(matrix).vector;
    ck_assert_double_eq_tol(gram->trace, gsl_vector_sum(&diagonal), 1e-9);
}

static const size_t sizes[] = {1, 31, 32, 33, 1061};

START_TEST(products_are_right_however_much_is_held)
{
    MC_AUTO_KERNEL mc_kernel *stored = random_kernel(sizes[_i]);
    MC_AUTO_KERNEL mc_kernel *lazy = mc_kernel_normalize(stored, context);
    assert_operator(stored, false, 0);
    assert_operator(lazy, true, 0);
    assert_operator(lazy, false, mc_gram_budget(context) - 1e6);
    assert_operator(lazy, true, INFINITY);
}
END_TEST

/* Asserts that the eigenvalues are the dense solver's, that the scores are orthogonal eigenvectors
 * of the right length, and that the model gives them again. */
static void assert_pca(mc_kernel *kernel, const mc_pca *pca)
{
    const size_t size = mc_kernel_rows(kernel), count = pca->components;
    MC_AUTO_MATRIX gsl_matrix *centered = centered_matrix(kernel);
    MC_AUTO double *values = mc_allocate(size, sizeof *values, context);
    assert_ok(mc_symmetric_eigen(centered, values, false, context));
    MC_AUTO_MATRIX gsl_matrix *expected = gsl_matrix_calloc(count, count);
    MC_AUTO_MATRIX gsl_matrix *scatter = gsl_matrix_calloc(count, count);
    for (size_t c = 0; c < count; c++) {
        ck_assert_double_eq_tol(pca->eigenvalues[c], values[c], 1e-10);
        mc_row(expected, c)[c] = values[c];
    }
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, pca->scores, pca->scores, 0, scatter);
    assert_close(scatter, expected, 1e-10);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *again = mc_matrix_new(size, count, context);
    for (size_t i = 0; i < size; i++)
        for (size_t c = 0; c < count; c++)
            mc_row(again, i)[c] = pca->model->offsets->data[c];
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, matrix, pca->model->weights, 1, again);
    assert_close(again, pca->scores, 1e-8);
}

static void assert_fit(mc_kernel *kernel, size_t components)
{
    mc_pca *pca = mc_pca_fit(kernel, &(mc_pca_options){.components = components}, context);
    assert_made(pca);
    ck_assert_uint_eq(pca->components, components);
    assert_pca(kernel, pca);
    mc_pca_free(pca);
}

START_TEST(few_and_many_components_agree_with_the_definition)
{
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(200);
    assert_fit(kernel, 1);
    assert_fit(kernel, 10);
    assert_fit(kernel, 40);
}
END_TEST

START_TEST(points_on_a_circle_have_double_eigenvalues)
{
    enum { POINTS = 240 };
    MC_AUTO_MATRIX gsl_matrix *points = mc_matrix_new(POINTS, 2, context);
    for (size_t i = 0; i < POINTS; i++) {
        mc_row(points, i)[0] = _i * _i * cos(2 * M_PI * (double)i / POINTS);
        mc_row(points, i)[1] = _i * _i * sin(2 * M_PI * (double)i / POINTS);
    }
    MC_AUTO_KERNEL mc_kernel *kernel = gaussian_of(points);
    for (size_t components = 2; components <= 8; components += 3)
        assert_fit(kernel, components);
}
END_TEST

START_TEST(the_identity_a_constant_and_zeros_are_analysed)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = gsl_matrix_calloc(150, 150);
    gsl_matrix_add_diagonal(matrix, _i == 0);
    gsl_matrix_add_constant(matrix, _i == 1 ? 0.1 : 0);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(matrix, context);
    assert_fit(kernel, 5);
    if (_i > 0)
        assert_contains(notes, "components 1 to 5 are null");
}
END_TEST

START_TEST(a_share_takes_the_fewest_components_that_hold_it)
{
    const double shares[] = {0.01, 0.5, 0.95, 0.9999};
    MC_AUTO_KERNEL mc_kernel *kernel = random_kernel(400);
    mc_pca *pca = mc_pca_fit(kernel, &(mc_pca_options){.explained = shares[_i]}, context);
    assert_made(pca);
    assert_pca(kernel, pca);
    MC_AUTO_MATRIX gsl_matrix *table = mc_pca_shares(pca, context);
    const double *last = mc_row(table, pca->components - 1);
    ck_assert_double_ge(last[2], shares[_i]);
    ck_assert_double_lt(last[2] - last[1], shares[_i]);
    mc_pca_free(pca);
}
END_TEST

START_TEST(weights_that_overflow_are_refused)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = matrix_of(2, 2, (double[]){1e-310, 0, 0, 2e-310});
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(matrix, context);
    ck_assert_ptr_null(mc_pca_fit(kernel, &(mc_pca_options){1, .whiten = true}, context));
    assert_contains(context->message, "too small to divide by");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, weights_that_overflow_are_refused);
    tcase_add_loop_test(tests, products_are_right_however_much_is_held, 0, MC_COUNT(sizes));
    tcase_add_test(tests, few_and_many_components_agree_with_the_definition);
    tcase_add_loop_test(tests, points_on_a_circle_have_double_eigenvalues, 1, 5);
    tcase_add_loop_test(tests, the_identity_a_constant_and_zeros_are_analysed, 0, 3);
    tcase_add_loop_test(tests, a_share_takes_the_fewest_components_that_hold_it, 0, 4);
}

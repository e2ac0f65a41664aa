/* The parts of the conditional test that take the place of passes over all pairs of items. */
#include "base/array.h"
#include "kernel/core/bands.h"
#include "linalg/rows.h"
#include "mercer/vector.h"
#include "method/independence/condition.h"
#include "method/independence/factor.h"
#include "method/independence/variance.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum { MANY = MC_FEW_ITEMS + 301 };

static gsl_matrix *normal_matrix(size_t rows, size_t columns, double mean)
{
    gsl_matrix *matrix = mc_matrix_new(rows, columns, context);
    for (size_t i = 0; i < rows * columns; i++)
        matrix->data[i] = mean + gsl_ran_ugaussian(generator);
    return matrix;
}

static mc_kernel *kernel_on(const gsl_matrix *points, const char *name)
{
    mc_kernel *kernel = mc_vector_kernel(points, &(mc_vector_options){{name}}, context);
    assert_made(kernel);
    return kernel;
}

static gsl_matrix *centered_row(void)
{
    gsl_matrix *row = normal_matrix(1, MANY, 0);
    mc_subtract_mean(row->data, MANY);
    return row;
}

/* The centred kernel times a centred vector, from every entry. */
static gsl_matrix *times(mc_kernel *kernel, double *vector)
{
    const gsl_matrix column = mc_view(vector, MANY, 1);
    gsl_matrix *product = mc_kernel_times(kernel, mc_range(0, MANY), &column, context);
    assert_made(product);
    mc_subtract_mean(product->data, MANY);
    return product;
}

static const struct {
    const char *kernel;
    size_t columns;
    double mean;
} shapes[] = {{"gaussian", 1, 0}, {"linear", 5, 100}, {"poly", 2, 1}};

START_TEST(an_anchored_factor_is_that_of_the_centred_kernel)
{
    MC_AUTO_MATRIX gsl_matrix *points = normal_matrix(MANY, shapes[_i].columns, shapes[_i].mean);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, shapes[_i].kernel);
    MC_AUTO_MATRIX gsl_matrix *factor = mc_centered_factor(kernel, 1e-10, 100, context);
    assert_made(factor);
    MC_AUTO_MATRIX gsl_matrix *probe = centered_row(), *error = times(kernel, probe->data);
    const double size = mc_largest_entry(error);
    for (size_t k = 0; k < factor->size1; k++) {
        const double *row = mc_row(factor, k);
        cblas_daxpy(MANY, -cblas_ddot(MANY, row, 1, probe->data, 1), row, 1, error->data, 1);
        ck_assert_double_eq_tol(mc_array_sum(row, MANY), 0, 1e-8 * mc_row_length(factor, 0));
    }
    ck_assert_double_lt(mc_largest_entry(error), 1e-6 * size);
}
END_TEST

/* The residuals e of x solve C e = ridge (x - e). */
START_TEST(residuals_on_landmarks_solve_the_normal_equations)
{
    MC_AUTO_MATRIX gsl_matrix *points = normal_matrix(MANY, shapes[_i].columns, shapes[_i].mean);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, shapes[_i].kernel);
    MC_AUTO_MATRIX gsl_matrix *x = centered_row();
    MC_AUTO_CONDITION mc_condition condition = {kernel, SIZE_MAX, {x, 1}};
    const mc_regressor *own = mc_condition_regressor(&condition, 0, 0, context);
    assert_made(own);
    ck_assert(own->basis.factor == NULL && own->basis.complete);
    const double ridges[] = {0.5, 50};
    MC_AUTO_MATRIX gsl_matrix *residuals =
        mc_residuals(&own->basis, condition.tested, (size_t[]){0, 0}, ridges, context);
    for (size_t side = 0; side < 2; side++) {
        double *left = mc_row(residuals, side);
        MC_AUTO_MATRIX gsl_matrix *product = times(kernel, left);
        for (size_t i = 0; i < MANY; i++)
            ck_assert_double_eq_tol(product->data[i] / own->basis.spread,
                                    ridges[side] * (x->data[i] - left[i]), 1e-4);
    }
}
END_TEST

/* One item in many has a dimension of its own, which the other dimensions hide at a low rank. */
START_TEST(landmarks_reach_an_item_that_a_sample_misses)
{
    enum { ITEMS = 8 * MC_FEW_ITEMS, COLUMNS = 40 };
    MC_AUTO_MATRIX gsl_matrix *points = normal_matrix(ITEMS, COLUMNS, 0);
    for (size_t i = 0; i < ITEMS; i++)
        mc_row(points, i)[0] = i == 1000 + (size_t)_i;
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "linear");
    MC_AUTO_CONDITION mc_condition condition = {kernel, SIZE_MAX};
    const mc_regressor *own = mc_condition_regressor(&condition, 0, 0, context);
    assert_made(own);
    ck_assert_uint_eq(own->basis.rank, COLUMNS);
    ck_assert_uint_eq(condition.widths, 1);
}
END_TEST

START_TEST(landmarks_refuse_an_indefinite_kernel_and_take_a_constant_one)
{
    MC_AUTO_MATRIX gsl_matrix *points = normal_matrix(MANY, 2, 0);
    MC_AUTO_KERNEL mc_kernel *indefinite = kernel_on(points, "sigmoid");
    gsl_matrix_set_all(points, 3);
    MC_AUTO_KERNEL mc_kernel *constant = kernel_on(points, "gaussian");
    MC_AUTO_CONDITION mc_condition good = {constant, SIZE_MAX}, bad = {indefinite, SIZE_MAX};
    const mc_regressor *own = mc_condition_regressor(&good, 0, 0, context);
    assert_made(own);
    ck_assert_uint_eq(own->basis.rank, 0);
    ck_assert_ptr_null(mc_condition_regressor(&bad, 0, 0, context));
    ck_assert_ptr_nonnull(strstr(context->message, "indefinite"));
}
END_TEST

static double correction_of(mc_kernel *kernel)
{
    MC_AUTO_CONDITION mc_condition condition = {kernel, SIZE_MAX};
    mc_regressor *own = mc_condition_regressor(&condition, 0, 0, context);
    assert_made(own);
    double correction = 0;
    assert_ok(mc_find_correction(&own->basis, (double[]){1e-3, 3}, &correction, context));
    return correction;
}

/* The rows' lengths, and so their leverages, are very unequal. */
START_TEST(a_sampled_correction_is_near_that_of_all_items)
{
    MC_AUTO_MATRIX gsl_matrix *points = normal_matrix(MANY, 60, 0);
    for (size_t i = 0; i < MANY; i++)
        mc_array_affine(mc_row(points, i), points->size2, exp(gsl_ran_ugaussian(generator)), 0);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "linear");
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(matrix, context);
    const double expected = correction_of(stored);
    ck_assert_double_gt(expected, 1.01);
    ck_assert_double_eq_tol(correction_of(kernel), expected, 2e-3);
}
END_TEST

static double product_of_columns(mc_scaled_factor x, size_t i, size_t j)
{
    double sum = 0;
    for (size_t k = 0; k < x.rows->size1; k++)
        sum += mc_row(x.rows, k)[i] * mc_row(x.rows, k)[j];
    return sum / x.trace;
}

static mc_null_moments plain_moments(mc_scaled_factor x, mc_scaled_factor y)
{
    mc_null_moments null = {0};
    for (size_t i = 0; i < x.rows->size2; i++)
        for (size_t j = 0; j <= i; j++) {
            const double term = product_of_columns(x, i, j) * product_of_columns(y, i, j);
            null.mean += i == j ? term : 0;
            null.variance += i == j ? 0 : 4 * term * term;
        }
    return null;
}

/* The second pair of factors has long tails. In the third, one item is so large that products
 * cancel and a sample draws no other. */
START_TEST(each_way_to_the_null_meets_its_definition)
{
    enum { ITEMS = 1100 };
    MC_AUTO_MATRIX gsl_matrix *a = normal_matrix(3, ITEMS, 0), *b = normal_matrix(4, ITEMS, 0);
    for (size_t i = 0; _i == 1 && i < a->size1 * ITEMS; i++)
        a->data[i] = pow(a->data[i], 3);
    if (_i == 2)
        a->data[7] = b->data[7] = 1e6;
    const mc_scaled_factor x = {a, mc_sum_of_squares(a)}, y = {b, mc_sum_of_squares(b)};
    const mc_null_moments expected = plain_moments(x, y);
    for (mc_summation way = MC_BY_PRODUCTS; way <= MC_BY_PAIRS; way++) {
        mc_null_moments null;
        assert_ok(mc_residual_moments(x, y, way, &null, context));
        ck_assert_double_eq_tol(null.mean / expected.mean, 1, 1e-12);
        const double error = fabs(null.variance / expected.variance - 1);
        ck_assert(way == MC_BY_SAMPLE && _i < 2 ? error > 1e-9 && error < 0.03 : error < 1e-9);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_anchored_factor_is_that_of_the_centred_kernel, 0,
                        MC_COUNT(shapes));
    tcase_add_loop_test(tests, residuals_on_landmarks_solve_the_normal_equations, 0,
                        MC_COUNT(shapes));
    tcase_add_loop_test(tests, landmarks_reach_an_item_that_a_sample_misses, 0, 2);
    tcase_add_test(tests, landmarks_refuse_an_indefinite_kernel_and_take_a_constant_one);
    tcase_add_test(tests, a_sampled_correction_is_near_that_of_all_items);
    tcase_add_loop_test(tests, each_way_to_the_null_meets_its_definition, 0, 3);
}

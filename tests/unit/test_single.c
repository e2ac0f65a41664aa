/* Entries in single precision, against those in double. */
/* Runs on every SIMD path. */
#include "support.h"

#include "items/vector/vector.h"

#include <float.h>
#include <math.h>

START_TEST(decay_is_within_two_units_of_exp)
{
    enum { COUNT = 1001 };
    float values[COUNT], decayed[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        decayed[i] = values[i] = (float)(i * i) * 1e-4F;
    mc_single_decay(decayed, COUNT, 1);
    for (size_t i = 0; i < COUNT; i++) {
        const double expected = exp(-(double)values[i]);
        ck_assert_double_le(fabs(decayed[i] - expected),
                            fmax(2 * FLT_EPSILON * expected, 1.01 * FLT_MIN));
        float alone = values[i];
        mc_single_decay(&alone, 1, 1);
        ck_assert(alone == decayed[i] && (alone == 0 || alone >= FLT_MIN));
    }
    float extremes[] = {0, 1e-30F, FLT_MAX};
    mc_single_decay(extremes, 3, 1e300);
    ck_assert(extremes[0] == 1 && extremes[1] == 0 && extremes[2] == 0);
}
END_TEST

START_TEST(any_value_that_is_not_finite_is_found)
{
    enum { COUNT = 37 };
    for (size_t i = 0; i < COUNT; i++) {
        float values[COUNT] = {FLT_MAX, -FLT_MAX};
        ck_assert(mc_single_all_finite(values, COUNT));
        values[i] = i % 2 == 0 ? NAN : -INFINITY;
        ck_assert(!mc_single_all_finite(values, COUNT));
    }
}
END_TEST

static mc_kernel *kernel_on(const gsl_matrix *rows, const char *name)
{
    mc_kernel *kernel = mc_vector_kernel(rows, &(mc_vector_options){{name}}, context);
    assert_made(kernel);
    return kernel;
}

/* The twin is close to the kernel, and any tile of floats has the bits of the twin's whole matrix.
 */
static void assert_twin(mc_kernel *kernel, bool has_own)
{
    MC_AUTO_KERNEL mc_kernel *twin = mc_kernel_audited_single(kernel, context);
    assert_made(twin);
    ck_assert((twin != kernel) == has_own);
    MC_AUTO_MATRIX gsl_matrix *exact = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *rough = mc_kernel_matrix(twin, context);
    assert_made(rough);
    assert_close(rough, exact, 2e-6);
    static const size_t scattered[] = {40, 3, 3, 17, 0, 33, 8};
    const mc_index choices[] = {mc_range(0, 41), mc_range(32, 9), mc_range(5, 17),
                                mc_list(scattered, 7)};
    for (size_t pair = 0; pair < MC_COUNT(choices) * MC_COUNT(choices); pair++) {
        const mc_index rows = choices[pair / MC_COUNT(choices)];
        const mc_index columns = choices[pair % MC_COUNT(choices)];
        MC_AUTO float *values = mc_allocate(rows.count * columns.count, sizeof *values, context);
        gsl_matrix_float tile = mc_single_view(values, rows.count, columns.count);
        assert_ok(mc_kernel_fill_single(twin, rows, columns, &tile, context));
        size_t wrong = 0;
        for (size_t i = 0; i < rows.count; i++)
            for (size_t j = 0; j < columns.count; j++)
                wrong += mc_single_row(&tile, i)[j] !=
                         (float)mc_row(rough, mc_at(rows, i))[mc_at(columns, j)];
        ck_assert_uint_eq(wrong, 0);
    }
}

START_TEST(twins_agree_with_their_kernels)
{
    static const char *const names[] = {"linear",      "poly",      "gaussian",
                                        "exponential", "laplacian", "laplacian1",
                                        "matern",      "cosine",    "chi2"};
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(67, _i % 2 == 0 ? 5 : 261, 0, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(rows, names[_i / 2]);
    const bool has_own = _i / 2 + 1 < (int)MC_COUNT(names);
    assert_twin(kernel, has_own);
    MC_AUTO_KERNEL mc_kernel *view = mc_kernel_select(kernel, mc_range(20, 45), context);
    MC_AUTO_KERNEL mc_kernel *others = mc_kernel_select_new(view, mc_range(1, 42), context);
    assert_twin(others, has_own);
    MC_AUTO_MATRIX gsl_matrix *new_rows = random_matrix(43, rows->size2, 0, 1);
    MC_AUTO_SOURCE mc_source *source = mc_source_of_matrix("new", new_rows, context);
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(kernel, source, context);
    assert_twin(bound, has_own);
}
END_TEST

/* The rows are narrow or wide, and form one cluster or two that lie far apart. They are more than
 * one thread rounds at a time. */
START_TEST(a_twins_errors_are_within_its_bound)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(1100, _i % 2 == 0 ? 1 : 40, 0, 1);
    for (size_t i = 0; _i >= 2 && i < 100; i++)
        mc_row(rows, i)[0] += 1e4;
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(rows, "gaussian");
    MC_AUTO_KERNEL mc_kernel *twin = mc_kernel_single(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *exact = mc_matrix_new(12, 1100, context);
    MC_AUTO_MATRIX gsl_matrix *rough = mc_matrix_new(12, 1100, context);
    assert_ok(mc_kernel_fill(kernel, mc_range(94, 12), mc_range(0, 1100), exact, context));
    assert_ok(mc_kernel_fill(twin, mc_range(94, 12), mc_range(0, 1100), rough, context));
    ck_assert_double_lt(mc_kernel_single_error(twin), _i < 2 ? 1e-5 : 1e-2);
    assert_close(rough, exact, mc_kernel_single_error(twin));
}
END_TEST

START_TEST(a_twin_keeps_its_digits_far_from_the_origin)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(50, 3, 1e9, 1e9 + 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(rows, "gaussian");
    assert_twin(kernel, true);
}
END_TEST

START_TEST(rows_beyond_the_range_of_floats_have_no_twin)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(50, 3, 0, _i == 0 ? 1e-30 : 1e30);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(rows, "gaussian");
    assert_twin(kernel, false);
}
END_TEST

/* A code for missing values puts a few rows far out, yet hardly moves the mean. */
START_TEST(the_audit_refuses_a_twin_of_distant_clusters)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(300, 3, 0, 1);
    for (size_t i = 0; i < 3; i++)
        mc_row(rows, 7 * i + (size_t)_i)[0] += 9999;
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(rows, "gaussian");
    assert_twin(kernel, false);
    assert_contains(notes, "computed in double");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, decay_is_within_two_units_of_exp);
    tcase_add_test(tests, any_value_that_is_not_finite_is_found);
    tcase_add_loop_test(tests, twins_agree_with_their_kernels, 0, 18);
    tcase_add_loop_test(tests, a_twins_errors_are_within_its_bound, 0, 4);
    tcase_add_test(tests, a_twin_keeps_its_digits_far_from_the_origin);
    tcase_add_loop_test(tests, rows_beyond_the_range_of_floats_have_no_twin, 0, 2);
    tcase_add_loop_test(tests, the_audit_refuses_a_twin_of_distant_clusters, 0, 4);
}

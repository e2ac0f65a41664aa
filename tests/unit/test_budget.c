/* Methods on a kernel that the memory budget cannot hold give what they give in memory. */
#include "gram/spectrum.h"
#include "linalg/leading.h"
#include "mercer/pca.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <string.h>

enum { SIZE = 200, COUNT = 6 };

enum { DECAYING, CROWDED, REPEATED, LOW_RANK, IDENTITY, NEGATIVE, TINY, SHAPES };

/* Spectra on which a short basis may stall. */
enum { CLUSTER = SHAPES, HARD_TAIL, FLAT_TOP };

static double eigenvalue(int kind, size_t place)
{
    const double i = (double)place;
    const double values[] = {[DECAYING] = exp(-i),
                             [CROWDED] = 1 - i / SIZE,
                             [REPEATED] = 1 / (1 + floor(i / 5)),
                             [LOW_RANK] = fmax(3 - i, 0) / 3,
                             [IDENTITY] = 1,
                             [NEGATIVE] = -(1 + i) / SIZE,
                             [TINY] = 1e-200 / (1 + i),
                             [CLUSTER] = 1 - (i < 13 ? 1e-9 * i : i / SIZE),
                             [HARD_TAIL] = i < 2    ? 1 / (1 + i)
                                           : i < 40 ? 1e-9 / i
                                                    : -i / SIZE,
                             [FLAT_TOP] = 1 - i * i / (SIZE * SIZE)};
    return values[kind];
}

typedef struct {
    int kind;
    size_t passes;
} diagonal;

static mc_status multiply(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *context)
{
    (void)context;
    diagonal *matrix = data;
    matrix->passes++;
    for (size_t j = 0; j < SIZE; j++) {
        const double value = eigenvalue(matrix->kind, j);
        for (size_t i = 0; i < vectors->size1; i++)
            mc_row(products, i)[j] = value * mc_row(vectors, i)[j];
    }
    return MC_OK;
}

/* Each shape is tried with the least basis, which restarts all the time, and with the longest. */
START_TEST(blocks_find_known_spectra)
{
    diagonal matrix = {_i / 2, 0};
    const double norm = matrix.kind == TINY ? 1e-200 : 1;
    const mc_leading_problem problem = {SIZE, COUNT, .by_gaps = true};
    const mc_leading_plan plan = {16, _i % 2 ? 176 : 48};
    double values[COUNT];
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(COUNT, SIZE, context);
    assert_ok(mc_leading_eigen(&(mc_operator){SIZE, norm, multiply, &matrix}, &problem, plan,
                               values, vectors, context));
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_double_eq_tol(values[i] / norm, eigenvalue(matrix.kind, i) / norm, 1e-12);
        for (size_t j = 0; j < SIZE; j++)
            ck_assert_double_eq_tol(
                (eigenvalue(matrix.kind, j) - values[i]) / norm * mc_row(vectors, i)[j], 0, 1e-7);
        for (size_t j = 0; j <= i; j++)
            ck_assert_double_eq_tol(cblas_ddot(SIZE, mc_row(vectors, i), 1, mc_row(vectors, j), 1),
                                    i == j, 1e-12);
    }
    ck_assert(matrix.kind != DECAYING || matrix.passes <= 4);
}
END_TEST

/* The cluster has more values than a restart usually keeps. The tail is not wanted, and cannot be
 * resolved. The wide block makes only one pass between restarts. */
START_TEST(a_short_basis_does_not_stall)
{
    static const struct {
        int kind;
        size_t count;
        mc_leading_plan plan;
    } cases[] = {{CLUSTER, 1, {1, 20}}, {HARD_TAIL, 2, {1, 20}}, {FLAT_TOP, 1, {8, 12}}};
    const mc_leading_problem problem = {SIZE, cases[_i].count};
    diagonal matrix = {cases[_i].kind, 0};
    double values[COUNT];
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(problem.count, SIZE, context);
    assert_ok(mc_leading_eigen(&(mc_operator){SIZE, 1, multiply, &matrix}, &problem, cases[_i].plan,
                               values, vectors, context));
    for (size_t i = 0; i < problem.count; i++)
        ck_assert_double_eq_tol(values[i], eigenvalue(matrix.kind, i), 1e-10);
}
END_TEST

START_TEST(a_sound_basis_comes_before_a_wide_block)
{
    mc_leading_problem problem = {10000, 60, .entry_cost = 10, .most_bytes = 2e7};
    for (int megabytes = 0; megabytes < 30; megabytes++)
        ck_assert_uint_gt(mc_leading_choose(&problem, 1e6 * megabytes).capacity, 2 * problem.count);
    problem.most_bytes = 1.3e7;
    ck_assert_double_le(mc_leading_bytes(&problem, mc_leading_choose(&problem, 0)), 1.3e7);
}
END_TEST

/* A Gaussian kernel that is not stored, as far as the operator can see. */
static mc_kernel *lazy_kernel(size_t size)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(size, 2, -2, 2);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_new(size, size, context);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            const double *x = mc_row(points, i), *z = mc_row(points, j);
            mc_row(matrix, i)[j] = exp(-pow(x[0] - z[0], 2) - pow(x[1] - z[1], 2));
        }
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(matrix, context);
    return mc_kernel_normalize(stored, context);
}

typedef struct {
    const char *task; /* NULL between tasks */
    double fraction;
    size_t reports;
} watcher;

static void watch(void *listener, const char *task, double fraction)
{
    watcher *seen = listener;
    if (seen->task != NULL && strcmp(task, seen->task) != 0)
        return; /* it is nested in the one that is shown */
    ck_assert(seen->task == NULL || fraction >= seen->fraction);
    *seen = (watcher){fraction < 1 ? task : NULL, fraction, seen->reports + 1};
}

/* The first budget has room for a wide block, and the second only for a narrow one. */
START_TEST(components_do_not_depend_on_the_budget)
{
    context->threads = 2;
    const size_t budgets[] = {1500000, 300000};
    const mc_pca_options options = {.components = 5};
    MC_AUTO_KERNEL mc_kernel *kernel = lazy_kernel(500);
    mc_pca *expected = mc_pca_fit(kernel, &options, context);
    watcher seen = {0};
    context->memory = budgets[_i];
    context->progress = watch;
    void *const listener = context->listener;
    context->listener = &seen;
    mc_pca *actual = mc_pca_fit(kernel, &options, context);
    context->listener = listener;
    assert_made(actual);
    assert_close(actual->scores, expected->scores, 1e-6);
    ck_assert(seen.task == NULL && seen.reports > 5);
    mc_pca_free(expected);
    mc_pca_free(actual);
}
END_TEST

START_TEST(cached_bands_give_way_to_a_wider_search)
{
    MC_AUTO_KERNEL mc_kernel *kernel = lazy_kernel(1200);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_new(kernel, true, 0, context);
    MC_AUTO_SPECTRUM mc_spectrum expected = {0};
    MC_AUTO_SPECTRUM mc_spectrum actual = {0};
    assert_ok(mc_spectrum_find(gram, 10, true, &expected, context));
    const size_t all = gram->cached_bands;
    context->threads = 2;
    context->memory = 12000000;
    assert_ok(mc_spectrum_find(gram, 10, true, &actual, context));
    ck_assert(gram->cached_bands > 0 && gram->cached_bands < all);
    for (size_t i = 0; i < 10; i++)
        ck_assert_double_eq_tol(actual.values[i], expected.values[i], 1e-9);
}
END_TEST

/* No passes are expected, so the cache starts with one slice, and grows as they go on. */
START_TEST(a_cache_that_fills_late_changes_no_bit)
{
    enum { ITEMS = 800 };
    context->threads = 1;
    MC_AUTO_KERNEL mc_kernel *kernel = lazy_kernel(ITEMS);
    MC_AUTO_GRAM mc_gram *eager = mc_gram_new(kernel, true, 0, context);
    MC_AUTO_GRAM mc_gram *late = mc_gram_for_passes(kernel, true, 0, 0, context);
    ck_assert(late->filled_bands > 0 && late->filled_bands < eager->filled_bands);
    MC_AUTO_MATRIX gsl_matrix *vectors = random_matrix(9, ITEMS, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_copy(vectors, context);
    MC_AUTO_MATRIX gsl_matrix *actual = mc_matrix_copy(vectors, context);
    assert_ok(mc_gram_multiply(eager, vectors, expected, context));
    for (size_t pass = 0; pass < 200 && late->filled_bands < eager->filled_bands; pass++) {
        assert_ok(mc_gram_operator(late).multiply(late, vectors, actual, context));
        ck_assert(gsl_matrix_equal(actual, expected));
    }
    ck_assert_uint_eq(late->filled_bands, eager->filled_bands);
    assert_ok(mc_gram_multiply(late, vectors, actual, context));
    ck_assert(gsl_matrix_equal(actual, expected));
}
END_TEST

START_TEST(a_refusal_gives_the_size_and_names_rank)
{
    double bytes = 0;
    context->memory = 1000000;
    ck_assert(mc_spectrum_plan(58000, _i ? 58000 : 10, _i == 0, &bytes, context) != MC_OK);
    assert_contains(context->message, mc_format_size(bytes).text);
    assert_contains(context->message, "--rank");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, blocks_find_known_spectra, 0, 2 * SHAPES);
    tcase_add_loop_test(tests, a_short_basis_does_not_stall, 0, 3);
    tcase_add_test(tests, a_sound_basis_comes_before_a_wide_block);
    tcase_add_loop_test(tests, components_do_not_depend_on_the_budget, 0, 2);
    tcase_add_test(tests, cached_bands_give_way_to_a_wider_search);
    tcase_add_test(tests, a_cache_that_fills_late_changes_no_bit);
    tcase_add_loop_test(tests, a_refusal_gives_the_size_and_names_rank, 0, 2);
}

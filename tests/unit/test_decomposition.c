/* Decomposition of the SVM's dual problem, and the sums of rows that it rests on. */
/* Runs on every SIMD path. */
#include "support.h"

#include "gram/row_sums.h"
#include "gram/single_rows.h"
#include "items/vector/vector.h"
#include "method/svm/dual/decomposition.h"
#include "method/svm/dual/screening.h"
#include "method/svm/dual/smo.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <stdint.h>

enum { ITEMS = 150, SMALL_SET = 24 };

static mc_kernel *kernel_on(const gsl_matrix *points, const char *name)
{
    mc_kernel *kernel = mc_vector_kernel(points, &(mc_vector_options){{name}}, context);
    assert_made(kernel);
    assert_ok(mc_kernel_prepare(kernel, context));
    return kernel;
}

typedef struct {
    mc_gram *gram;
    mc_kernel *twin;
    mc_cache rows;
    mc_smo dual;
    mc_smo_variable variables[2 * ITEMS];
    double weights[ITEMS], product[ITEMS], sums[MC_SMO_GROUPS];
} fixture;

static void clear_fixture(fixture *task)
{
    mc_cache_clear(&task->rows);
    mc_kernel_release(task->twin);
    mc_gram_free(task->gram);
}

#define AUTO_FIXTURE MC_CLEANUP(clear_fixture)

static void open_rows(fixture *task, mc_kernel *kernel, size_t budget)
{
    task->gram = mc_gram_open(kernel, MC_READ_FEW, context);
    task->twin = mc_kernel_single(kernel, context);
    ck_assert(task->gram != NULL && task->twin != NULL && task->twin != kernel);
    task->twin->cost = 100; /* so that rows are worth storing */
    task->rows = (mc_cache){task->gram, budget, task->twin};
    assert_ok(mc_cache_open(&task->rows, mc_range(0, task->gram->size), NULL, context));
}

typedef enum { REGRESSION = 1, TWO_GROUPS = 2, TIGHT = 4, ALL_FEATURES = 7 } feature;

/* The labels are noisy, the costs unequal, and some of them 0. Two groups start away from 0. */
static void pose(fixture *task, const gsl_matrix *points, int features)
{
    const size_t count = features & REGRESSION ? 2 * ITEMS : ITEMS;
    task->dual = (mc_smo){&task->rows,
                          task->variables,
                          count,
                          features & TIGHT ? 1e-9 : 1e-3,
                          .weights = task->weights,
                          .product = task->product};
    for (size_t v = 0; v < count; v++) {
        const size_t i = v % ITEMS;
        const double y = mc_row(points, i)[0] + 0.3 * sin((double)(i * i));
        const double sign = (features & REGRESSION ? v < ITEMS : y > 0) ? 1 : -1;
        const double bound = sign * (double)(i % 7);
        task->variables[v] = (mc_smo_variable){i,
                                               features & TWO_GROUPS && sign < 0,
                                               features & REGRESSION ? y - sign / 10 : sign,
                                               fmin(bound, 0),
                                               fmax(bound, 0),
                                               features & TWO_GROUPS ? bound / 3 : 0};
        task->sums[task->variables[v].group] += task->variables[v].value;
    }
}

static void decompose(fixture *task, double most_work)
{
    assert_ok(
        mc_decompose(&task->dual, (mc_decomposition){SMALL_SET, 1000000, most_work}, context));
}

/* Asserts that the values are feasible, and that w and Kw are theirs. Returns their violation of
 * the KKT conditions. */
static double checked_violation(const fixture *task)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(task->gram->kernel, context);
    const mc_smo_variable *end = task->variables + task->dual.count;
    double weights[ITEMS] = {0}, product[ITEMS] = {0}, sums[MC_SMO_GROUPS] = {0}, error = 0;
    double highest[] = {-INFINITY, -INFINITY}, lowest[] = {INFINITY, INFINITY};
    for (const mc_smo_variable *at = task->variables; at < end; at++) {
        weights[at->index] += at->value;
        sums[at->group] += at->value;
        error += !(at->lower <= at->value && at->value <= at->upper);
    }
    for (size_t i = 0; i < ITEMS; i++) {
        for (size_t j = 0; j < ITEMS; j++)
            product[i] += mc_row(matrix, i)[j] * weights[j];
        const bool may_be_screened = weights[i] == 0 && i % 7 != 0;
        error += fabs(product[i] - task->product[i]) * (may_be_screened ? 1e-6 : 1) +
                 fabs(weights[i] - task->weights[i]);
    }
    ck_assert_double_lt(error + fabs(sums[0] - task->sums[0]) + fabs(sums[1] - task->sums[1]),
                        1e-9);
    for (const mc_smo_variable *at = task->variables; at < end; at++) {
        if (at->value < at->upper)
            highest[at->group] = fmax(highest[at->group], at->target - product[at->index]);
        if (at->value > at->lower)
            lowest[at->group] = fmin(lowest[at->group], at->target - product[at->index]);
    }
    return fmax(highest[0] - lowest[0], highest[1] - lowest[1]);
}

/* Some points are equal, so some curvatures are 0. */
START_TEST(decomposition_alone_meets_the_tolerance)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 5, -1, 1);
    memcpy(mc_row(points, 0), mc_row(points, 10), 10 * points->tda * sizeof(double));
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, _i % 3 == 2 ? "laplacian" : "rbf");
    AUTO_FIXTURE fixture task = {0};
    open_rows(&task, kernel, 0);
    pose(&task, points, _i);
    decompose(&task, INFINITY);
    ck_assert_double_lt(checked_violation(&task), task.dual.tolerance);
    ck_assert(!task.dual.indefinite);
}

START_TEST(neither_threads_nor_stored_rows_change_a_bit)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 5, -1, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "rbf");
    double weights[3][ITEMS];
    for (size_t run = 0; run < 3; run++) {
        AUTO_FIXTURE fixture task = {0};
        context->threads = 1 + run;
        open_rows(&task, kernel, run * run * run * run * 10000);
        pose(&task, points, 0);
        decompose(&task, INFINITY);
        memcpy(weights[run], task.weights, sizeof task.weights);
        ck_assert_mem_eq(weights[run], weights[0], sizeof task.weights);
    }
}

START_TEST(it_stops_at_its_allowance_of_work)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 5, -1, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "rbf");
    AUTO_FIXTURE fixture task = {0};
    open_rows(&task, kernel, 0);
    pose(&task, points, 0);
    decompose(&task, 1);
    ck_assert(checked_violation(&task) > 0.1 && task.dual.work > 1);
}

/* A few points lie so far away that, as floats, the others are nearly all the same. */
START_TEST(double_precision_takes_over_where_single_fails)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 3, -1, 1);
    for (size_t i = 0; i < 10; i++)
        mc_row(points, i)[1] += 1e9;
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "rbf");
    AUTO_FIXTURE fixture task = {0};
    open_rows(&task, kernel, 1 << 20);
    pose(&task, points, _i);
    decompose(&task, INFINITY);
    ck_assert_double_gt(checked_violation(&task), 0.1);
    assert_ok(mc_smo_attempt(&task.dual, INFINITY, context));
    ck_assert_double_lt(checked_violation(&task), task.dual.tolerance);
}

START_TEST(negative_curvature_is_noticed)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 2, -3, 3);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "sigmoid");
    AUTO_FIXTURE fixture task = {0};
    open_rows(&task, kernel, 0);
    pose(&task, points, 0);
    decompose(&task, INFINITY);
    ck_assert(task.dual.indefinite && checked_violation(&task) < task.dual.tolerance);
}

/* The active set is empty, so all items without weight are screened. Of those, the ones with the
 * extreme gradients must come back, as must all in the end. */
START_TEST(screening_leaves_the_extremes_exact)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ITEMS, 3, -1, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "rbf");
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    AUTO_FIXTURE fixture task = {0};
    open_rows(&task, kernel, 0);
    pose(&task, points, REGRESSION);
    MC_CLEANUP(mc_screening_clear) mc_screening screening;
    assert_ok(mc_screening_init(&screening, &task.dual, context));
    for (size_t round = 0; round < 4; round++) {
        for (size_t v = round; round < 3 && v < 2 * ITEMS; v += 23)
            task.variables[v].value = (task.variables[v].lower + task.variables[v].upper) / 9;
        assert_ok(round < 3 ? mc_screening_update(&screening, &(mc_active_set){0}, 1, context)
                            : mc_screening_end(&screening, context));
        double errors[ITEMS], gradients[2 * ITEMS], rising[2 * ITEMS], falling[2 * ITEMS];
        size_t screened = 0, wrong = 0;
        for (size_t v = 0; v < 2 * ITEMS; v++) {
            const mc_smo_variable at = task.variables[v];
            const double exact = cblas_ddot(ITEMS, mc_row(matrix, at.index), 1, task.weights, 1);
            errors[at.index] = fabs(exact - task.product[at.index]);
            gradients[v] = at.target - exact;
            rising[v] = at.value < at.upper ? gradients[v] : -INFINITY;
            falling[v] = at.value > at.lower ? gradients[v] : INFINITY;
            screened += errors[at.index] > 1e-12;
            wrong += errors[at.index] > (screening.is_exact[at.index] ? 1e-12 : screening.error);
        }
        ck_assert(wrong == 0 && (round < 3 ? screened > ITEMS / 2 : screened == 0));
        ck_assert(errors[gsl_stats_max_index(rising, 1, 2 * ITEMS) % ITEMS] < 1e-12);
        ck_assert(errors[gsl_stats_min_index(falling, 1, 2 * ITEMS) % ITEMS] < 1e-12);
    }
}

/* The terms end inside the first tile, in the middle of a later one, or with the last item. The
 * sums that are wanted include theirs, or not. */
START_TEST(sums_of_rows_are_the_product)
{
    enum { COUNT = 531 };
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(COUNT + 3, 2, -1, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "rbf");
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *factors = random_matrix(1, COUNT, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *sums = random_matrix(1, COUNT, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_copy(sums, context);
    bool wanted[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        wanted[i] = i % 15 != (_i % 2 == 0 ? 0 : 14) || _i == 5;
    for (size_t i = 0; i < COUNT; i++) {
        factors->data[i] *= i % 5 <= (size_t)_i / 2 * 2;
        for (size_t j = 0; j < COUNT; j++)
            expected->data[j] += wanted[j] * factors->data[i] * mc_row(matrix, i + 3)[j + 3];
    }
    context->threads = 2;
    assert_ok(
        mc_add_kernel_rows(kernel, mc_range(3, COUNT), factors->data, wanted, sums->data, context));
    assert_close(sums, expected, 1e-13);
}

/* There are more terms and columns than a tile has, and memory for only some of the rows. */
START_TEST(stored_rows_outlast_shrinking)
{
    enum { COUNT = 401, KEPT = COUNT / 2 };
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(COUNT, 5, -1, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(points, "rbf");
    AUTO_FIXTURE fixture task = {0};
    open_rows(&task, kernel, 60 * COUNT * sizeof(float));
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(task.twin, context);
    MC_AUTO_SINGLE_ROWS mc_single_rows rows = {0};
    assert_ok(mc_single_rows_open(&rows, &task.rows, context));
    size_t kept[KEPT], moved[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        moved[i] = i % 2 == 1 ? i / 2 : SIZE_MAX;
        kept[i / 2 % KEPT] = 2 * (i / 2 % KEPT) + 1;
    }
    for (size_t stride = 1; stride <= 2; stride++) {
        mc_row_term terms[COUNT];
        double sums[COUNT] = {0}, expected[COUNT] = {0};
        for (size_t i = 0; i < rows.count; i++) {
            terms[i] = (mc_row_term){i, sin((double)i), i % 3 == 0};
            for (size_t j = 0; j < rows.count; j++)
                expected[j] +=
                    terms[i].factor * mc_row(matrix, stride * (i + 1) - 1)[stride * (j + 1) - 1];
        }
        assert_ok(mc_single_rows_add(&rows, terms, rows.count, sums, context));
        ck_assert(rows.stored >= 60 && rows.stored < rows.count);
        const gsl_matrix actual = mc_view(sums, 1, COUNT), wanted = mc_view(expected, 1, COUNT);
        assert_close(&actual, &wanted, 1e-12);
        if (stride == 1)
            assert_ok(mc_single_rows_shrink(&rows, mc_list(kept, KEPT), moved, context));
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, decomposition_alone_meets_the_tolerance, 0, ALL_FEATURES + 1);
    tcase_add_test(tests, neither_threads_nor_stored_rows_change_a_bit);
    tcase_add_test(tests, it_stops_at_its_allowance_of_work);
    tcase_add_loop_test(tests, double_precision_takes_over_where_single_fails, 0, 2);
    tcase_add_test(tests, negative_curvature_is_noticed);
    tcase_add_loop_test(tests, sums_of_rows_are_the_product, 0, 6);
    tcase_add_test(tests, screening_leaves_the_extremes_exact);
    tcase_add_test(tests, stored_rows_outlast_shrinking);
}

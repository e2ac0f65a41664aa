/* The loss of a kernel matrix against its definitions, which here fit each model afresh. */
#include "tune/criterion.h"
#include "unit/support.h"

#include <gsl/gsl_linalg.h>

enum { ITEMS = 12, CLASSES = 3 };

static const struct {
    mc_loss_settings settings;
    size_t rows;    /* of the targets */
    bool distances; /* the kernel is minus the distance, which is only conditionally positive */
} cases[] = {
    {{1, 0, .factor = 7}, 1},
    {{1, 0, .intercept = true, .factor = 7}, 1},
    {{0, 1, .factor = 7}, 1},
    {{0, 1, .intercept = true, .factor = 7}, 1},
    {{0.3, 0.6, .intercept = true, .floor = 0.01, .factor = 40}, 3},
    {{0.3, 0.6, .floor = 0.01, .factor = 40}, 2},
    {{0.5, 0.5, .intercept = true, .floor = 0.01, .factor = 9}, 1, .distances = true},
    {{1, 0, .classes = true, .factor = 3, .slope = 4}, CLASSES},
    {{0, 1, .classes = true, .intercept = true, .factor = 3, .slope = 4}, 2},
    {{0.2, 1, .classes = true, .intercept = true, .floor = 0.01, .factor = 3, .slope = 6}, CLASSES},
};

static gsl_matrix *random_kernel(bool distances)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(2, ITEMS, 0, 2);
    gsl_matrix *kernel = mc_matrix_new(ITEMS, ITEMS, context);
    const double *x = mc_row(points, 0), *y = mc_row(points, 1);
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t j = 0; j < ITEMS; j++) {
            const double distance = hypot(x[i] - x[j], y[i] - y[j]);
            mc_row(kernel, i)[j] = distances ? -distance : exp(-distance * distance) + x[i] * x[j];
        }
    return kernel;
}

static gsl_matrix *random_targets(size_t rows, bool classes)
{
    gsl_matrix *targets = random_matrix(rows, ITEMS, -1, 2);
    for (size_t r = 0; classes && r < rows; r++)
        for (size_t i = 0; i < ITEMS; i++)
            mc_row(targets, r)[i] = i % 5 % rows == r;
    return targets;
}

/* The gradient by the kernel may be NULL. */
static mc_status find_loss(const mc_loss_settings *settings, const gsl_matrix *kernel,
                           const gsl_matrix *targets, mc_loss *loss, gsl_matrix *gradient)
{
    double space[MC_LOSS_MATRICES][ITEMS * ITEMS] = {{0}};
    gsl_matrix matrices[MC_LOSS_MATRICES];
    for (size_t k = 0; k < MC_LOSS_MATRICES; k++)
        matrices[k] = mc_view(space[k], ITEMS, ITEMS);
    gsl_matrix_memcpy(&matrices[MC_KERNEL_MATRIX], kernel);
    if (gradient != NULL)
        matrices[MC_GRADIENT_MATRIX] = *gradient;
    MC_AUTO_MATRIX gsl_matrix *scratch = mc_matrix_copy(targets, context);
    return mc_find_loss(settings, matrices, scratch, gradient != NULL, loss, context);
}

static double noise_of(const mc_loss_settings *settings, const gsl_matrix *kernel)
{
    double diagonal = 0, mean = 0;
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t j = 0; j < ITEMS; j++) {
            diagonal += i == j ? mc_row(kernel, i)[j] / ITEMS : 0;
            mean += mc_row(kernel, i)[j] / ITEMS / ITEMS;
        }
    return 1 + settings->floor * settings->factor * fmax(diagonal, diagonal - mean);
}

/* Solves ridge regression on all but one item, or on all if that is ITEMS. The solution has a
 * coefficient for each item and then the intercept, which borders the system with ones. Returns the
 * logarithm of the size of the determinant. */
static double solve(const mc_loss_settings *settings, const gsl_matrix *kernel, const double *y,
                    size_t left_out, double solution[ITEMS + 1])
{
    double entries[ITEMS + 1][ITEMS + 1] = {{0}};
    const double noise = noise_of(settings, kernel);
    for (size_t i = 0; i < ITEMS; i++) {
        for (size_t j = 0; j < ITEMS; j++)
            if (i != left_out && j != left_out)
                entries[i][j] = settings->factor * mc_row(kernel, i)[j];
        entries[i][i] += noise;
        entries[i][ITEMS] = entries[ITEMS][i] = settings->intercept && i != left_out;
        solution[i] = i != left_out ? y[i] : 0;
    }
    entries[ITEMS][ITEMS] = !settings->intercept;
    solution[ITEMS] = 0;
    gsl_matrix system = mc_view(&entries[0][0], ITEMS + 1, ITEMS + 1);
    gsl_permutation order = {ITEMS + 1, (size_t[ITEMS + 1]){0}};
    gsl_vector_view unknowns = gsl_vector_view_array(solution, ITEMS + 1);
    gsl_linalg_LU_decomp(&system, &order, &(int){0});
    gsl_linalg_LU_svx(&system, &order, &unknowns.vector);
    return gsl_linalg_LU_lndet(&system);
}

/* The Gaussian log density at the best multiple of the covariance. With an intercept it is that of
 * orthonormal contrasts (Harville, 1974). The indicators of classes have their means taken off, and
 * one of them follows from the others. */
static double log_likelihood(const mc_loss_settings *settings, const gsl_matrix *kernel,
                             const gsl_matrix *targets)
{
    double squares = 0, log_determinant = 0;
    for (size_t r = 0; r < targets->size1; r++) {
        double y[ITEMS], solution[ITEMS + 1], mean = 0;
        for (size_t i = 0; settings->classes && i < ITEMS; i++)
            mean += mc_row(targets, r)[i] / ITEMS;
        for (size_t i = 0; i < ITEMS; i++)
            y[i] = mc_row(targets, r)[i] - mean;
        log_determinant =
            solve(settings, kernel, y, ITEMS, solution) - (settings->intercept ? log(ITEMS) : 0);
        for (size_t i = 0; i < ITEMS; i++)
            squares += y[i] * solution[i];
    }
    const double outputs = (double)(targets->size1 - settings->classes);
    const double count = outputs * (ITEMS - settings->intercept), multiple = squares / count;
    return -(squares / multiple + count * log(2 * M_PI * multiple) + outputs * log_determinant) / 2;
}

/* The cross-entropy of classes, or what the Gaussian errors of amounts have for it, less a
 * constant. */
static double leave_one_out(const mc_loss_settings *settings, const gsl_matrix *kernel,
                            const gsl_matrix *targets)
{
    double squares = 0, entropy = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        double total = 0;
        for (size_t r = 0; r < targets->size1; r++) {
            const double *y = mc_row(targets, r);
            double solution[ITEMS + 1];
            solve(settings, kernel, y, i, solution);
            double predicted = solution[ITEMS];
            for (size_t j = 0; j < ITEMS; j++)
                predicted += settings->factor * mc_row(kernel, i)[j] * solution[j];
            squares += (y[i] - predicted) * (y[i] - predicted);
            total += exp(settings->slope * predicted);
            entropy -= y[i] * settings->slope * predicted;
        }
        entropy += log(total);
    }
    return settings->classes ? entropy
                             : (double)(targets->size1 * ITEMS) / 2 * log(squares / ITEMS);
}

START_TEST(the_loss_equals_its_definition)
{
    const mc_loss_settings *settings = &cases[_i].settings;
    MC_AUTO_MATRIX gsl_matrix *kernel = random_kernel(cases[_i].distances);
    MC_AUTO_MATRIX gsl_matrix *targets = random_targets(cases[_i].rows, settings->classes);
    MC_AUTO_MATRIX gsl_matrix *gradient = mc_matrix_zeros(ITEMS, ITEMS, context);
    const double likelihood = log_likelihood(settings, kernel, targets);
    const double expected = settings->loo_weight * leave_one_out(settings, kernel, targets) -
                            settings->likelihood_weight * likelihood;
    for (int with_gradient = 0; with_gradient <= 1; with_gradient++) {
        mc_loss loss;
        assert_ok(find_loss(settings, kernel, targets, &loss, with_gradient ? gradient : NULL));
        ck_assert_double_eq_tol(loss.log_likelihood, likelihood, 1e-10);
        ck_assert_double_eq_tol(loss.loss, expected, 1e-10);
    }
}
END_TEST

/* The central difference by a number that the arguments point to, and by its twin, if any. */
static double quotient(const mc_loss_settings *settings, const gsl_matrix *kernel,
                       const gsl_matrix *targets, double *number, double *twin)
{
    const double step = 1e-6, before = *number;
    mc_loss above, below;
    *twin = *number = before + step;
    assert_ok(find_loss(settings, kernel, targets, &above, NULL));
    *twin = *number = before - step;
    assert_ok(find_loss(settings, kernel, targets, &below, NULL));
    *twin = *number = before;
    return (above.loss - below.loss) / (2 * step);
}

START_TEST(the_gradient_by_each_entry_equals_finite_differences)
{
    mc_loss_settings settings = cases[_i].settings;
    MC_AUTO_MATRIX gsl_matrix *kernel = random_kernel(cases[_i].distances);
    MC_AUTO_MATRIX gsl_matrix *targets = random_targets(cases[_i].rows, settings.classes);
    MC_AUTO_MATRIX gsl_matrix *gradient = mc_matrix_zeros(ITEMS, ITEMS, context);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_zeros(ITEMS, ITEMS, context);
    mc_loss loss;
    assert_ok(find_loss(&settings, kernel, targets, &loss, gradient));
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t j = 0; j <= i; j++)
            mc_row(expected, i)[j] = mc_row(expected, j)[i] =
                quotient(&settings, kernel, targets, mc_row(kernel, i) + j, mc_row(kernel, j) + i) /
                (i == j ? 1 : 2);
    assert_close(gradient, expected, 1e-7);
    const double by_factor = quotient(&settings, kernel, targets, &settings.factor, &(double){0});
    const double by_slope = quotient(&settings, kernel, targets, &settings.slope, &(double){0});
    ck_assert_double_eq_tol(loss.by_factor, settings.factor * by_factor, 1e-5);
    ck_assert_double_eq_tol(loss.by_slope, settings.slope * by_slope, 1e-5);
}
END_TEST

START_TEST(an_undefined_loss_is_bad_data)
{
    MC_AUTO_MATRIX gsl_matrix *kernel = random_kernel(true);
    MC_AUTO_MATRIX gsl_matrix *targets = random_targets(1, false);
    mc_loss_settings settings = {0.5, 0.5, .factor = 10};
    mc_loss loss;
    ck_assert_int_eq(find_loss(&settings, kernel, targets, &loss, NULL), MC_BAD_DATA);
    assert_contains(context->message, "indefinite");
    settings.intercept = true;
    gsl_matrix_scale(targets, 1e200);
    ck_assert_int_eq(find_loss(&settings, kernel, targets, &loss, NULL), MC_BAD_DATA);
    assert_contains(context->message, "overflows");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_loss_equals_its_definition, 0, MC_COUNT(cases));
    tcase_add_loop_test(tests, the_gradient_by_each_entry_equals_finite_differences, 0,
                        MC_COUNT(cases));
    tcase_add_test(tests, an_undefined_loss_is_bad_data);
}

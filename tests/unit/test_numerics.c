/* Every solver on every kind of spectrum, in the manner of LAPACK's tests. Each error is taken
 * relative to the matrix's norm and divided by n eps, or by the solver's own tolerance if that is
 * larger. No such ratio may pass one threshold. Set SHOW_RATIOS to see them all. */
#include "linalg/block.h"
#include "linalg/cholesky.h"
#include "linalg/conjugate.h"
#include "linalg/leading.h"
#include "linalg/rows.h"
#include "linalg/singular.h"
#include "linalg/symmetric.h"
#include "linalg/tiled.h"
#include "matrix/algebra.h"
#include "reference/known_spectrum.h"
#include "unit/support.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { THRESHOLD = 20, WANTED = 8, SIDES = 3, MOST_SIZE = 101 };

static const struct {
    spectrum_shape shape;
    double scale;
} spectra[] = {{ALL_ZERO, 1},      {RANK_ONE, 1},    {ALL_EQUAL, 1},     {CLUSTERED, 1},
               {REPEATED, 1},      {GRADED, 1},      {MOST_REPEATED, 1}, {INDEFINITE, 1},
               {NEGATIVE, 1},      {GRADED, 1e-150}, {REPEATED, 1e-300}, {INDEFINITE, 1e-300},
               {CLUSTERED, 1e150}, {GRADED, 1e300},  {INDEFINITE, 1e300}};

static const char *solver_name;
static size_t spectrum_number;

static void judge(const known_spectrum *known, const char *measure, double error, double tolerance)
{
    const double ratio = error / fmax((double)known->size * DBL_EPSILON, tolerance);
    char line[128];
    snprintf(line, sizeof line, "%s\t%s\t%.3g\tspectrum %zu, size %zu", solver_name, measure, ratio,
             spectrum_number, known->size);
    if (getenv("SHOW_RATIOS") != NULL)
        dprintf(2, "%s\n", line);
    ck_assert_msg(ratio <= THRESHOLD, "%s", line);
}

/* Takes the scale out of the values, and compares them with the largest that are known. */
static void judge_values(const known_spectrum *known, double *values, size_t count,
                         double tolerance)
{
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] /= known->scale;
        worst = isnan(values[i]) ? INFINITY : fmax(worst, fabs(values[i] - known->values[i]));
    }
    judge(known, "values", worst, tolerance);
}

static void judge_pairs(const known_spectrum *known, double *values, const gsl_matrix *vectors,
                        double tolerance)
{
    judge_values(known, values, vectors->size1, tolerance);
    judge(known, "residual", longest_residual(known->unit, vectors, values, vectors), tolerance);
    judge(known, "orthogonality", orthogonality_loss(vectors), 0);
}

static mc_status multiply(void *matrix, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *unused)
{
    (void)unused;
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, vectors, matrix, 0, products);
    return MC_OK;
}

/* Its norm is overstated, as a kernel's is. */
static mc_operator operator_of(const known_spectrum *known)
{
    return (mc_operator){known->size, 4 * known->scale, multiply, known->matrix};
}

static void try_dense(known_spectrum *known)
{
    double values[MOST_SIZE], centered_values[MOST_SIZE];
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_copy(known->matrix, context);
    assert_ok(mc_symmetric_eigen(vectors, values, true, context));
    judge_pairs(known, values, vectors, 0);
    assert_ok(mc_symmetric_spectra(known->matrix, values, centered_values, context));
    judge_values(known, values, known->size, 0);
}

static void try_leading(known_spectrum *known, mc_leading_plan plan, bool by_gaps)
{
    double values[WANTED];
    const mc_operator matrix = operator_of(known);
    const mc_leading_problem problem = {known->size, WANTED, .by_gaps = by_gaps};
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(WANTED, known->size, context);
    assert_ok(mc_leading_eigen(&matrix, &problem, plan, values, vectors, context));
    judge_pairs(known, values, vectors, by_gaps ? 1e-7 : 1e-10);
}

static void try_lanczos(known_spectrum *known)
{
    try_leading(known, (mc_leading_plan){1, 18}, false);
    try_leading(known, (mc_leading_plan){2, 30}, false);
}

static void try_block(known_spectrum *known)
{
    try_leading(known, (mc_leading_plan){16, 48}, true);
}

/* Davidson's form, which keeps the Ritz vectors from both ends in turn. */
static void try_ends(known_spectrum *known)
{
    enum { WIDTH = 8, KEPT = 3 * WIDTH, CAPACITY = 5 * WIDTH };
    const double tolerance = 1e-7;
    const mc_operator matrix = operator_of(known);
    MC_CLEANUP(mc_block_clear) mc_block_lanczos search;
    assert_ok(mc_block_init(&search, &matrix, WIDTH, CAPACITY, true, context));
    double coefficients[KEPT * CAPACITY];
    gsl_matrix kept = mc_view(coefficients, 0, 0);
    do {
        assert_ok(mc_block_step(&search, kept, context));
        const size_t count = search.basis->size1;
        kept = mc_view(coefficients, mc_min(KEPT, count), count);
        for (size_t i = 0; i < kept.size1; i++)
            cblas_dcopy((int)count, mc_row(search.ritz, i % 2 ? count - 1 - i / 2 : i / 2), 1,
                        mc_row(&kept, i), 1);
        const gsl_matrix outermost = mc_part(&kept, 0, 0, WIDTH, count);
        mc_block_use_residuals(&search, &outermost);
    } while (search.passes < 60 &&
             4 * fmax(mc_row_length(search.block, 0), mc_row_length(search.block, 1)) > tolerance);
    for (size_t i = 0; i < 2; i++) {
        const double value = 4 * search.values[i * (kept.size2 - 1)];
        const gsl_matrix end = mc_part(&kept, i, 0, 1, kept.size2);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &end, search.basis, 0, search.scratch);
        judge(known, "values", fabs(value - known->values[i * (known->size - 1)]), tolerance);
        judge(known, "residual",
              longest_residual(known->unit, search.scratch, &value, search.scratch), tolerance);
    }
    judge(known, "orthogonality", orthogonality_loss(search.basis), 0);
}

static void try_general_on_symmetric(known_spectrum *known)
{
    double values[MOST_SIZE];
    MC_AUTO_EIGENPAIRS mc_eigenpairs pairs = {0};
    assert_ok(mc_eigenpairs_find(known->matrix, &pairs, context));
    ck_assert_ptr_null(pairs.imaginary);
    cblas_dcopy((int)known->size, pairs.real->data, (int)pairs.real->tda, values, 1);
    const gsl_matrix vectors = mc_part(pairs.real, 0, 1, known->size, known->size);
    judge_pairs(known, values, &vectors, 0);
}

/* For the pair (a + bi, x + yi), Ax = ax - by and Ay = bx + ay. */
static void judge_complex_pairs(const known_spectrum *known, const mc_eigenpairs *pairs)
{
    const size_t n = known->size;
    MC_AUTO_MATRIX gsl_matrix *parts = mc_matrix_new(2 * n, n, context);
    MC_AUTO_MATRIX gsl_matrix *images = mc_matrix_new(2 * n, n, context);
    const double zeros[MOST_SIZE + 1] = {0};
    double length_error = 0;
    for (size_t i = 0; i < n; i++) {
        const double *x = mc_row(pairs->real, i);
        const double *y = pairs->imaginary != NULL ? mc_row(pairs->imaginary, i) : zeros;
        const double a = x[0] / known->scale, b = y[0] / known->scale;
        for (size_t j = 0; j < n; j++) {
            mc_row(parts, i)[j] = x[1 + j];
            mc_row(parts, n + i)[j] = y[1 + j];
            mc_row(images, i)[j] = a * x[1 + j] - b * y[1 + j];
            mc_row(images, n + i)[j] = b * x[1 + j] + a * y[1 + j];
        }
        const double length = hypot(mc_row_length(parts, i), mc_row_length(parts, n + i));
        length_error = fmax(length_error, fabs(length - 1));
    }
    judge(known, "residual", longest_residual(known->unit, parts, NULL, images), 0);
    judge(known, "length", length_error, 0);
}

/* Exchanging two pairs of columns keeps the norm, spoils the symmetry and makes complex values. */
static void try_general(known_spectrum *known)
{
    for (size_t j = 1; j < mc_min(known->size, 3); j++) {
        gsl_matrix_swap_columns(known->unit, 0, j);
        gsl_matrix_swap_columns(known->matrix, 0, j);
    }
    MC_AUTO_EIGENPAIRS mc_eigenpairs pairs = {0};
    assert_ok(mc_eigenpairs_find(known->matrix, &pairs, context));
    judge_complex_pairs(known, &pairs);
}

static int compare_sizes(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a < b) - (a > b);
}

static void judge_singular(const known_spectrum *known, const gsl_matrix *unit,
                           const gsl_matrix *transposed, size_t count)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_copy(unit, context);
    gsl_matrix_scale(matrix, known->scale);
    MC_AUTO_SINGULAR mc_singular found = {0};
    assert_ok(mc_singular_find(matrix, count, &found, context));
    judge_values(known, found.values, count, 0);
    judge(known, "residual", longest_residual(unit, found.right, found.values, found.left), 0);
    judge(known, "residual", longest_residual(transposed, found.left, found.values, found.right),
          0);
    judge(known, "orthogonality", orthogonality_loss(found.left), 0);
    judge(known, "orthogonality", orthogonality_loss(found.right), 0);
}

static void try_wide_and_tall(known_spectrum *known, size_t count)
{
    const size_t n = known->size;
    MC_AUTO_MATRIX gsl_matrix *rotation = random_rotation(n, n + 3);
    MC_AUTO_MATRIX gsl_matrix *wide = mc_matrix_new(n, n + 3, context);
    MC_AUTO_MATRIX gsl_matrix *tall = mc_matrix_new(n + 3, n, context);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, known->unit, rotation, 0, wide);
    gsl_matrix_transpose_memcpy(tall, wide);
    for (size_t i = 0; i < n; i++)
        known->values[i] = fabs(known->values[i]);
    qsort(known->values, n, sizeof(double), compare_sizes);
    judge_singular(known, wide, tall, count);
    judge_singular(known, tall, wide, count);
}

static void try_singular(known_spectrum *known)
{
    try_wide_and_tall(known, known->size);
}

static void try_few_singular(known_spectrum *known)
{
    try_wide_and_tall(known, 2);
}

/* Rows b = Ax for random x of length 1, without the scale. The caller frees them. */
static gsl_matrix *sides_of(const known_spectrum *known)
{
    MC_AUTO_MATRIX gsl_matrix *answers = random_rotation(mc_min(SIDES, known->size), known->size);
    gsl_matrix *sides = mc_matrix_copy(answers, context);
    multiply(known->unit, answers, sides, context);
    return sides;
}

static double least_value(const known_spectrum *known)
{
    return known->values[known->size - 1];
}

static void try_cholesky(known_spectrum *known)
{
    const double noise = THRESHOLD * (double)known->size * DBL_EPSILON;
    const bool factored = mc_cholesky(known->matrix, noise * known->scale);
    ck_assert(factored == (least_value(known) > 0));
    if (!factored)
        return;
    MC_AUTO_MATRIX gsl_matrix *sides = sides_of(known);
    MC_AUTO_MATRIX gsl_matrix *solutions = mc_matrix_copy(sides, context);
    gsl_matrix_scale(solutions, known->scale);
    mc_cholesky_solve(known->matrix, solutions);
    judge(known, "residual", longest_residual(known->unit, solutions, NULL, sides), 0);
}

static void try_semidefinite(known_spectrum *known)
{
    const double noise = (double)known->size * DBL_EPSILON;
    mc_semidefinite found = {0};
    assert_ok(mc_semidefinite_factor(known->matrix, noise * known->scale, &found, context));
    free(found.order);
    MC_AUTO_MATRIX gsl_matrix *factor = found.factor;
    if (least_value(known) < 0) {
        ck_assert_double_ge(found.error / known->scale * (double)known->size,
                            -least_value(known) / 2);
        return;
    }
    size_t rank = 0;
    while (rank < known->size && known->values[rank] > 0)
        rank++;
    ck_assert_uint_eq(factor->size2, rank);
    judge(known, "stated error", found.error / known->scale, 0);
    gsl_matrix_scale(factor, 1 / sqrt(known->scale));
    if (rank > 0)
        judge(known, "residual", longest_residual(factor, factor, NULL, known->unit), 0);
}

static mc_status copy_part(const void *matrix, size_t row, size_t column, gsl_matrix *part,
                           mc_context *unused)
{
    (void)unused;
    const gsl_matrix from = mc_part(matrix, row, column, part->size1, part->size2);
    gsl_matrix_memcpy(part, &from);
    return MC_OK;
}

/* The solutions for the sides, which the caller frees; or NULL if there is no factor. */
static gsl_matrix *solve_by_tiles(const known_spectrum *known, mc_tiled factor, size_t threads,
                                  const gsl_matrix *sides)
{
    const size_t size = factor.size = known->size;
    const size_t bytes = factor.stride > 0 ? size * factor.stride * sizeof(double)
                                           : (size_t)mc_tiled_bytes(size, factor.is_single);
    MC_AUTO void *entries = mc_allocate_raw(bytes, 1, context);
    factor.entries = entries;
    const mc_tiled_source source = {copy_part, known->matrix, known->scale,
                                    THRESHOLD * (double)size * DBL_EPSILON * known->scale};
    mc_context team = mc_subcontext(context);
    team.threads = threads;
    bool definite = false;
    assert_ok(mc_tiled_factor(&factor, &source, &definite, &team));
    if (!definite)
        return NULL;
    gsl_matrix *solutions = mc_matrix_copy(sides, context);
    gsl_matrix_scale(solutions, known->scale);
    assert_ok(mc_tiled_solve(&factor, solutions, &team));
    return solutions;
}

static void try_tiled(known_spectrum *known)
{
    MC_AUTO_MATRIX gsl_matrix *sides = sides_of(known);
    const mc_tiled layouts[] = {{0}, {.stride = known->size + 1}};
    for (size_t i = 0; i < MC_COUNT(layouts); i++) {
        MC_AUTO_MATRIX gsl_matrix *alone = solve_by_tiles(known, layouts[i], 1, sides);
        MC_AUTO_MATRIX gsl_matrix *shared = solve_by_tiles(known, layouts[i], 3, sides);
        ck_assert((alone != NULL) == (least_value(known) > 0) &&
                  (shared != NULL) == (alone != NULL));
        if (alone == NULL)
            continue;
        judge(known, "residual", longest_residual(known->unit, alone, NULL, sides), 0);
        ck_assert(gsl_matrix_equal(alone, shared));
    }
}

/* With a ridge there is a factor at any scale, whose solutions are right but for their lengths. */
static void try_tiled_single(known_spectrum *known)
{
    const double ridge = 0.01;
    gsl_matrix_add_diagonal(known->unit, ridge);
    gsl_matrix_add_diagonal(known->matrix, ridge * known->scale);
    MC_AUTO_MATRIX gsl_matrix *sides = sides_of(known);
    MC_AUTO_MATRIX gsl_matrix *found =
        solve_by_tiles(known, (mc_tiled){.is_single = true}, 3, sides);
    ck_assert((found != NULL) == (least_value(known) > -ridge));
    if (found == NULL)
        return;
    MC_AUTO_MATRIX gsl_matrix *images = mc_matrix_copy(sides, context);
    multiply(known->unit, found, images, context);
    for (size_t i = 0; i < found->size1; i++)
        cblas_dscal((int)known->size, mc_row_length(sides, i) / mc_row_length(images, i),
                    mc_row(found, i), 1);
    ck_assert_double_le(longest_residual(known->unit, found, NULL, sides), 1e-4);
}

static mc_status leave_alone(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                             mc_context *unused)
{
    (void)data;
    (void)unused;
    gsl_matrix_memcpy(products, vectors);
    return MC_OK;
}

/* A ridge keeps the steps few. The sides are of the matrix's size, and then near 1. */
static void try_conjugate(known_spectrum *known)
{
    const double ridge = 0.01, tolerance = 1e-12, sizes[] = {known->scale, 1};
    gsl_matrix_add_diagonal(known->unit, ridge);
    gsl_matrix_add_diagonal(known->matrix, ridge * known->scale);
    const mc_linear_system system = {multiply, leave_alone, known->matrix, tolerance, 1000};
    MC_AUTO_MATRIX gsl_matrix *sides = sides_of(known);
    for (size_t i = 0; i < MC_COUNT(sizes); i++) {
        MC_AUTO_MATRIX gsl_matrix *given = mc_matrix_copy(sides, context);
        MC_AUTO_MATRIX gsl_matrix *solutions = mc_matrix_copy(sides, context);
        gsl_matrix_scale(given, sizes[i]);
        mc_convergence outcome = MC_UNCONVERGED;
        assert_ok(mc_conjugate_gradients(&system, given, solutions, &outcome, context));
        ck_assert_msg(outcome == (least_value(known) < 0 ? MC_NOT_POSITIVE : MC_CONVERGED),
                      "outcome %d on spectrum %zu", (int)outcome, spectrum_number);
        gsl_matrix_scale(solutions, known->scale / sizes[i]);
        if (outcome == MC_CONVERGED)
            judge(known, "residual", longest_residual(known->unit, solutions, NULL, sides),
                  tolerance);
    }
}

/* LAPACK changes its ways above 25, 32, 64 and 75 rows, and we ours above 64 and 100. */
static const struct {
    const char *name;
    void (*try)(known_spectrum *known);
    size_t sizes[6]; /* until a 0 */
} solvers[] = {{"dense", try_dense, {1, 2, 7, 33, 101}},
               {"Lanczos", try_lanczos, {33, 101}},
               {"block", try_block, {65, 101}},
               {"ends", try_ends, {85}},
               {"general, symmetric", try_general_on_symmetric, {1, 2, 7, 65}},
               {"general", try_general, {2, 3, 7, 21, 77}},
               {"singular", try_singular, {1, 2, 7, 33}},
               {"singular, few", try_few_singular, {101}},
               {"Cholesky", try_cholesky, {1, 2, 7, 101}},
               {"tiled", try_tiled, {1, 32, 33, 101}},
               {"tiled in single precision", try_tiled_single, {1, 33, 101}},
               {"semidefinite", try_semidefinite, {1, 2, 7, 101}},
               {"conjugate gradients", try_conjugate, {1, 2, 7, 65}}};

START_TEST(no_ratio_passes_the_threshold)
{
    mc_context_set_threads(context, 1);
    solver_name = solvers[_i].name;
    for (spectrum_number = 0; spectrum_number < MC_COUNT(spectra); spectrum_number++)
        for (const size_t *size = solvers[_i].sizes; *size > 0; size++) {
            AUTO_KNOWN known_spectrum known = known_spectrum_of(
                spectra[spectrum_number].shape, *size, spectra[spectrum_number].scale);
            solvers[_i].try(&known);
        }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_ratio_passes_the_threshold, 0, MC_COUNT(solvers));
}

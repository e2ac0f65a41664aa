/* The auto kernel and kernels with scales against their definitions, and the gradient by scales. */
/* Runs on every SIMD path. */
#include "items/vector/scaled/pulls.h"
#include "kernel/core/parameters.h"
#include "reference/scaled.h"
#include "unit/mixed.h"

enum { ROWS = 23, NEW_ROWS = 9 };

static const table_shape shapes[] = {{0, 1}, {2, 0}, {2, 3}, {0, 4, 2}, {1, 5, 1}, {1, 30, 3}};

static mc_kernel *bound_to_cells(mc_kernel *training, const gsl_matrix *cells, size_t categories)
{
    MC_AUTO char *text = text_of_cells(cells, categories);
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    mc_kernel *bound = mc_kernel_bind(training, source, context);
    assert_made(bound);
    return bound;
}

/* They have a level that training lacks, values beyond its range, and a gap where it had none. */
static gsl_matrix *new_cells(table_shape shape, bool with_gap)
{
    gsl_matrix *cells = random_cells(shape, NEW_ROWS, LEVELS + 1);
    if (shape.categories > 0)
        cells->data[0] = LEVELS;
    if (shape.numbers > 0) {
        mc_row(cells, 3)[shape.categories] = -7;
        mc_row(cells, 4)[shape.categories] = 40;
    }
    /* A lone gap would be an empty line. */
    if (with_gap && shape.numbers > 1)
        mc_row(cells, 5)[shape.categories] = NAN;
    return cells;
}

static gsl_matrix *random_scales(const mc_kernel *leaf, bool full)
{
    MC_AUTO_MATRIX gsl_matrix *shape = mc_scales_new(leaf, full, context);
    gsl_matrix *scales = random_matrix(shape->size1, shape->size2, 0.05, 0.6);
    gsl_matrix metric = mc_metric_part(leaf, scales);
    gsl_matrix_add_constant(&metric, -0.3);
    return scales;
}

static mc_kernel *with_scales(mc_kernel *kernel, const mc_kernel *leaf, const gsl_matrix *scales)
{
    mc_kernel *scaled = mc_kernel_with_scales(kernel, leaf, scales, context);
    assert_made(scaled);
    return scaled;
}

/* It frees the expected entries. */
static void assert_entries(mc_kernel *kernel, gsl_matrix *expected)
{
    MC_AUTO_MATRIX gsl_matrix *actual = mc_kernel_matrix(kernel, context);
    assert_close(actual, expected, 1e-11);
    gsl_matrix_free(expected);
    assert_kernel_promises(kernel);
}

START_TEST(auto_equals_its_definition)
{
    enum { AS_READ, BY_COLUMNS, FULL };
    const table_shape shape = shapes[_i];
    MC_AUTO_MATRIX gsl_matrix *cells = random_cells(shape, ROWS, LEVELS);
    MC_AUTO_MATRIX gsl_matrix *others = new_cells(shape, true);
    MC_AUTO_KERNEL mc_kernel *leaf = kernel_on_cells((mc_choice){"auto"}, cells, shape.categories);
    for (int kind = AS_READ; kind <= FULL; kind++) {
        MC_AUTO_MATRIX gsl_matrix *scales =
            kind != AS_READ ? random_scales(leaf, kind == FULL) : NULL;
        MC_AUTO_KERNEL mc_kernel *kernel = with_scales(leaf, leaf, scales);
        MC_AUTO_KERNEL mc_kernel *bound = bound_to_cells(kernel, others, shape.categories);
        assert_entries(kernel, reference_auto_kernel(
                                   (reference_tables){cells, cells, shape.categories}, scales));
        assert_entries(bound, reference_auto_kernel(
                                  (reference_tables){others, cells, shape.categories}, scales));
    }
}
END_TEST

START_TEST(auto_does_not_depend_on_units)
{
    static const double units[] = {1e-300, 1e300, 3};
    MC_AUTO_MATRIX gsl_matrix *cells = random_cells((table_shape){0, MC_COUNT(units), 1}, ROWS, 0);
    gsl_matrix *expected = reference_auto_kernel((reference_tables){cells, cells}, NULL);
    for (size_t k = 0; k < ROWS * MC_COUNT(units); k++)
        cells->data[k] = (cells->data[k] - 5) * units[k % MC_COUNT(units)];
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_vector_kernel(cells, &(mc_vector_options){{"auto"}}, context);
    assert_entries(kernel, expected);
}
END_TEST

static const struct {
    mc_choice choice;
    reference_parameters given;
} on_distances[] = {
    {{"gaussian", {{"sigma", 0.7}, {"offset", 1}}}, {.sigma = 0.7, .offset = 1}},
    {{"exponential", {{"gamma", 0.8}}}, {.gamma = 0.8}},
    {{"laplacian", {{"sigma", 2}}}, {.sigma = 2}},
    {{"laplacian1", {{"sigma", 3}}}, {.sigma = 3}},
    {{"power", {{"degree", 0.7}}}, {.degree = 0.7}},
    {{"log", {{"degree", 2}}}, {.degree = 2}},
    {{"matern", {{"sigma", 2}, {"nu", 2.5}}}, {.sigma = 2, .nu = 2.5}},
    {{"rational", {{"sigma", 2}, {"alpha", 0.7}}}, {.sigma = 2, .alpha = 0.7}},
    {{"periodic", {{"sigma", 1.2}, {"period", 3}}}, {.sigma = 1.2, .period = 3}},
    {{"bessel", {{"gamma", 3}}}, {.gamma = 3, .degree = 1, .order = 1}},
};

START_TEST(scaled_kernels_equal_their_definitions)
{
    const table_shape shape = {2, 3};
    const mc_choice choice = on_distances[_i].choice;
    const reference_parameters *given = &on_distances[_i].given;
    MC_AUTO_MATRIX gsl_matrix *cells = random_cells(shape, ROWS, LEVELS);
    MC_AUTO_MATRIX gsl_matrix *others = new_cells(shape, false);
    const reference_tables own = {cells, cells, shape.categories},
                           new = {others, cells, shape.categories};
    MC_AUTO_KERNEL mc_kernel *leaf = kernel_on_cells(choice, cells, shape.categories);
    MC_AUTO_KERNEL mc_kernel *plain_bound = bound_to_cells(leaf, others, shape.categories);
    for (int full = 0; full <= 1; full++) {
        MC_AUTO_MATRIX gsl_matrix *scales = random_scales(leaf, full);
        MC_AUTO_KERNEL mc_kernel *kernel = with_scales(leaf, leaf, scales);
        MC_AUTO_KERNEL mc_kernel *bound = bound_to_cells(kernel, others, shape.categories);
        MC_AUTO_KERNEL mc_kernel *bound_before = with_scales(plain_bound, leaf, scales);
        assert_entries(kernel, reference_scaled_kernel(choice.name, given, own, scales));
        assert_entries(bound, reference_scaled_kernel(choice.name, given, new, scales));
        assert_entries(bound_before, reference_scaled_kernel(choice.name, given, new, scales));
    }
}
END_TEST

START_TEST(every_kernel_that_takes_scales_is_tested)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(ROWS, 2, 0, 1);
    for (mc_formula_table formula = mc_vector_formulas; *formula != NULL; formula++) {
        const mc_vector_kind *kind = (const mc_vector_kind *)*formula;
        if (kind->takes_matrix || kind->automatic)
            continue;
        MC_AUTO_KERNEL mc_kernel *leaf =
            mc_vector_kernel(rows, &(mc_vector_options){{kind->formula.name}}, context);
        assert_made(leaf);
        bool tested = false;
        for (size_t i = 0; i < MC_COUNT(on_distances); i++)
            tested |= strcmp(on_distances[i].choice.name, kind->formula.name) == 0;
        ck_assert_msg(tested == mc_takes_scales(leaf), "%s", kind->formula.name);
    }
}
END_TEST

/* The sum of w_ij k_ij over some items, with the scales moved by a step in some direction. */
static double weighted_sum(mc_kernel *leaf, const gsl_matrix *direction, double step,
                           mc_index items, const gsl_matrix *weights)
{
    MC_AUTO_MATRIX gsl_matrix *scales = mc_matrix_copy(direction, context);
    gsl_matrix_scale(scales, step);
    gsl_matrix_add(scales, leaf->scales);
    MC_AUTO_KERNEL mc_kernel *moved = with_scales(leaf, leaf, scales);
    MC_AUTO_MATRIX gsl_matrix *entries = mc_matrix_new(items.count, items.count, context);
    assert_ok(mc_kernel_prepare(moved, context));
    assert_ok(mc_kernel_fill_all(moved, items, items, entries, context));
    long double sum = 0;
    for (size_t i = 0; i < items.count; i++)
        for (size_t j = 0; j < i; j++)
            sum += 2 * mc_row(weights, i)[j] * mc_row(entries, i)[j];
    return (double)sum;
}

/* So many items are shared among threads. test_objective.c checks each scale, on few items. */
START_TEST(the_gradient_over_many_items_does_not_depend_on_threads)
{
    enum { MANY = 830, CHOSEN = 811 };
    const double step = 1e-5;
    MC_AUTO_MATRIX gsl_matrix *cells = random_cells((table_shape){1, 3, 1}, MANY, LEVELS);
    MC_AUTO_KERNEL mc_kernel *plain = kernel_on_cells((mc_choice){"auto"}, cells, 1);
    MC_AUTO_MATRIX gsl_matrix *scales = random_scales(plain, true);
    MC_AUTO_KERNEL mc_kernel *leaf = with_scales(plain, plain, scales);
    MC_AUTO size_t *chosen = mc_random_sample(MANY, CHOSEN, context);
    const mc_index items = mc_list(chosen, CHOSEN);
    MC_AUTO_MATRIX gsl_matrix *weights = random_matrix(CHOSEN, CHOSEN, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *alone = mc_scales_new(leaf, true, context);
    MC_AUTO_MATRIX gsl_matrix *shared = mc_scales_new(leaf, true, context);
    assert_ok(mc_kernel_prepare(leaf, context));
    mc_context_set_threads(context, 2);
    assert_ok(mc_scales_gradient(leaf, items, weights, shared, context));
    mc_context_set_threads(context, 1);
    assert_ok(mc_scales_gradient(leaf, items, weights, alone, context));
    assert_close(shared, alone, 0);

    MC_AUTO_MATRIX gsl_matrix *direction = random_matrix(scales->size1, scales->size2, -1, 1);
    double slope = 0;
    for (size_t k = 0; k < scales->size1 * scales->size2; k++)
        slope += alone->data[k] * direction->data[k];
    const double rise = weighted_sum(leaf, direction, step, items, weights) -
                        weighted_sum(leaf, direction, -step, items, weights);
    ck_assert_double_eq_tol(slope, rise / (2 * step), 1e-6 * fabs(slope));
}
END_TEST

/* The bands begin at each place in a register, and the values have ties. */
START_TEST(pulls_equal_plain_loops)
{
    enum { BAND = 5, WIDTH = 3 };
    for (size_t first = 0; first < 20; first++) {
        const size_t count = first + BAND;
        MC_AUTO_MATRIX gsl_matrix *weights = random_matrix(BAND, count, -1, 1);
        MC_AUTO_MATRIX gsl_matrix *values = random_matrix(WIDTH, count, -2, 2);
        MC_AUTO_MATRIX gsl_matrix *pulls = random_matrix(WIDTH, count, -1, 1);
        MC_AUTO_MATRIX gsl_matrix *sums = random_matrix(1, WIDTH, -1, 1);
        MC_AUTO_MATRIX gsl_matrix *plain_pulls = mc_matrix_copy(pulls, context);
        MC_AUTO_MATRIX gsl_matrix *plain_sums = mc_matrix_copy(sums, context);
        for (size_t k = 0; k < WIDTH * count; k++)
            values->data[k] = floor(values->data[k]);
        for (size_t j = 0; j < WIDTH; j++)
            for (size_t item = first; item < count; item++)
                for (size_t other = 0; other < item; other++) {
                    const double difference = mc_row(values, j)[item] - mc_row(values, j)[other];
                    const double weight =
                        difference != 0 ? mc_row(weights, item - first)[other] : 0;
                    mc_row(plain_pulls, j)[item] += weight * copysign(1, difference);
                    mc_row(plain_pulls, j)[other] -= weight * copysign(1, difference);
                    plain_sums->data[j] += weight;
                }
        mc_add_sign_pulls(weights, first, values, pulls);
        mc_add_mismatches(weights, first, values, sums->data);
        assert_close(pulls, plain_pulls, 1e-14);
        assert_close(sums, plain_sums, 1e-14);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, auto_equals_its_definition, 0, MC_COUNT(shapes));
    tcase_add_test(tests, auto_does_not_depend_on_units);
    tcase_add_loop_test(tests, scaled_kernels_equal_their_definitions, 0, MC_COUNT(on_distances));
    tcase_add_test(tests, every_kernel_that_takes_scales_is_tested);
    tcase_add_test(tests, the_gradient_over_many_items_does_not_depend_on_threads);
    tcase_add_test(tests, pulls_equal_plain_loops);
}

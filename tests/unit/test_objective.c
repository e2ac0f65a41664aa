/* The gradient that tuning follows equals finite differences, for every kind of kernel. */
#include "tune/objective.h"
#include "unit/families.h"
#include "unit/mixed.h"

enum { ITEMS = 19 };

/* Apart from the weights of the criteria, all zeros is one amount, one block and one thread. */
typedef struct {
    mc_loss_settings settings;
    mc_scales scales;
    size_t classes, more_amounts, more_blocks, more_threads;
} trial;

static const mc_loss_settings BOTH = {0.4,           0.7,         .intercept = true,
                                      .floor = 1e-3, .factor = 5, .slope = 3};

static gsl_matrix *random_targets(const trial *own)
{
    gsl_matrix *targets = random_matrix(1 + own->more_amounts, ITEMS, 0, 1);
    for (size_t i = 0; own->classes > 0 && i < ITEMS; i++)
        targets->data[i] = floor(targets->data[i] * (double)own->classes);
    return targets;
}

/* A coordinate for each parameter that can move by a factor, and for the scales. */
static void lay_out(mc_space *space, mc_kernel *kernel, const mc_parameter_list *list,
                    mc_scales scales)
{
    space->starts = mc_allocate(list->count, sizeof *space->starts, context);
    for (const mc_kernel_parameter *own = list->at; own < list->at + list->count; own++)
        if (!own->range.whole && own->value > 0)
            space->starts[space->parameters++] = (mc_setting){own->name, own->value};
    assert_ok(mc_space_add(space, (mc_coordinate){0.7, 2}, MC_FIRST_PARAMETER, context));
    assert_ok(mc_space_add(space, (mc_coordinate){0.6, INFINITY}, space->parameters, context));
    assert_ok(mc_space_add_scales(space, kernel, scales, context));
}

static double value_at(mc_objective *objective, const gsl_matrix *point)
{
    double value = NAN;
    assert_ok(mc_objective_evaluate(objective, point->data, &value, NULL, context));
    return value;
}

static void assert_quotients(mc_objective *objective, gsl_matrix *point, const double *gradient,
                             const char *name)
{
    const double step = 1e-5;
    for (size_t k = 0; k < point->size2; k++) {
        const double before = point->data[k];
        point->data[k] = before + step;
        const double above = value_at(objective, point);
        point->data[k] = before - step;
        const double expected = (above - value_at(objective, point)) / (2 * step);
        point->data[k] = before;
        if (!(fabs(gradient[k] - expected) <= 2e-6 + 1e-5 * fabs(expected)))
            ck_abort_msg("%s: coordinate %zu has %.12g, not %.12g", name, k, gradient[k], expected);
    }
}

/* Returns the number of leaves that had scales. Every coordinate is below 0, so that no parameter
 * passes its upper bound. */
static size_t check_gradient(mc_kernel *kernel, trial own, const char *name)
{
    mc_context_set_threads(context, 1 + own.more_threads);
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    MC_AUTO_SPACE mc_space space = {0};
    MC_AUTO_BLOCKS mc_blocks blocks = {0};
    MC_AUTO_RECIPE mc_recipe recipe = {.classes = own.classes, .targets = random_targets(&own)};
    assert_ok(mc_kernel_parameters(kernel, &list, context));
    lay_out(&space, kernel, &list, own.scales);
    assert_ok(mc_choose_blocks(&blocks, mc_range(1, ITEMS - 2),
                               mc_parts(ITEMS - 2, 1 + own.more_blocks), ITEMS, NULL, context));
    own.settings.classes = own.classes > 0;
    MC_AUTO_OBJECTIVE mc_objective objective = {&space, &blocks, &recipe, own.settings, kernel};
    assert_ok(mc_objective_open(&objective, context));
    ck_assert_uint_eq(objective.workers, 1 + mc_min(own.more_threads, own.more_blocks));

    MC_AUTO_MATRIX gsl_matrix *point = random_matrix(1, space.count, -0.6, -0.05);
    MC_AUTO double *gradient = mc_allocate(space.count, sizeof *gradient, context);
    double value = NAN;
    assert_ok(mc_objective_evaluate(&objective, point->data, &value, gradient, context));
    ck_assert_double_eq_tol(value, value_at(&objective, point), 1e-11);
    assert_quotients(&objective, point, gradient, name);
    return space.leaf_count;
}

static mc_kernel *on_table(mc_choice choice, table_shape shape)
{
    MC_AUTO_MATRIX gsl_matrix *cells = random_cells(shape, ITEMS, LEVELS);
    return kernel_on_cells(choice, cells, shape.categories);
}

START_TEST(for_each_criterion_and_kind_of_label)
{
    static const mc_loss_settings criteria[] = {
        {1, 0, .factor = 5, .slope = 3},
        {1, 0, .intercept = true, .factor = 5, .slope = 3},
        {0, 1, .intercept = true, .factor = 5, .slope = 3},
        {0.4, 0.7, .intercept = true, .floor = 0.01, .factor = 50, .slope = 3}};
    static const trial labels[] = {
        {.classes = 0}, {.more_amounts = 2}, {.classes = 2}, {.classes = 4}};
    MC_AUTO_KERNEL mc_kernel *kernel = on_table((mc_choice){"auto"}, (table_shape){1, 2, 1});
    for (size_t i = 0; i < MC_COUNT(criteria); i++) {
        trial own = labels[_i];
        own.settings = criteria[i];
        own.scales = MC_SCALES_COLUMNS;
        ck_assert_uint_eq(check_gradient(kernel, own, "auto"), 1);
    }
}
END_TEST

START_TEST(for_auto_on_any_table)
{
    static const table_shape shapes[] = {{0, 1}, {2, 0}, {2, 3, 2}};
    MC_AUTO_KERNEL mc_kernel *kernel = on_table((mc_choice){"auto"}, shapes[_i]);
    for (mc_scales scales = MC_SCALES_CHOSEN; scales <= MC_SCALES_FULL; scales++)
        ck_assert_uint_eq(check_gradient(kernel, (trial){BOTH, scales}, "auto"), 1);
}
END_TEST

/* With a factor by which f K + I is positive definite, or for a kernel that may be indefinite,
 * whose entries lie within 1 of 0, by which it is so whatever they are. */
static trial trial_for(mc_kernel *kernel, const char *name, mc_scales scales)
{
    MC_AUTO_MATRIX gsl_matrix *entries = mc_kernel_matrix(kernel, context);
    assert_made(entries);
    trial own = {BOTH, scales};
    own.settings.factor = strstr("sigmoid adaptive periodic bessel", name) != NULL
                              ? 0.5 / ITEMS
                              : 10 / (gsl_matrix_max(entries) - gsl_matrix_min(entries));
    return own;
}

/* A parameter with no derivative gets a difference of two kernels in its place. */
START_TEST(for_every_formula)
{
    const family *kind = &families[_i];
    for (mc_formula_table formula = kind->formulas; *formula != NULL; formula++) {
        const char *name = (*formula)->name;
        MC_AUTO char *text = items_of(kind, *formula, 1, ITEMS);
        MC_AUTO_SOURCE mc_source *source = source_of(text);
        MC_AUTO_KERNEL mc_kernel *leaf = kind->read(source, *formula, (mc_choice){name});
        assert_made(leaf);
        check_gradient(leaf, trial_for(leaf, name, MC_SCALES_NONE), name);
        if (!mc_takes_scales(leaf))
            continue;
        MC_AUTO_KERNEL mc_kernel *mixed = on_table((mc_choice){name}, (table_shape){1, 3});
        for (mc_scales scales = MC_SCALES_COLUMNS; scales <= MC_SCALES_FULL; scales++)
            ck_assert_uint_eq(check_gradient(mixed, trial_for(mixed, name, scales), name), 1);
    }
}
END_TEST

static const struct {
    const char *expression;
    size_t scaled_leaves;
} expressions[] = {
    {"2 * K1 + K2 / 3 + 0.5 * K3 + 0.1 * I", 2},
    {"K1 * K2 * K1 * (K3 + 1)", 2},
    {"normalize(K1 + 2 * K2 + K3)", 2},
    {"(K1 + 1)^2.9 * exp(K2) / 20 + K3", 2},
    {"gaussian(K1 + K2 + K3, 1.5)", 2},
    {"center(K1 + K2 * K3)", 2},
    {"center(K1) * K2 + K3", 1},
    {"normalize(center(K1 + K2 + K3))", 0},
};

/* Of auto, a Gaussian, and a stored matrix, which cannot be picked from. */
static mc_kernel *composed(const char *expression)
{
    MC_AUTO_KERNEL mc_kernel *first = on_table((mc_choice){"auto"}, (table_shape){1, 2, 1});
    MC_AUTO_KERNEL mc_kernel *second = on_table((mc_choice){"gaussian"}, (table_shape){0, 2});
    MC_AUTO_KERNEL mc_kernel *lazy = on_table((mc_choice){"laplacian"}, (table_shape){0, 3});
    MC_AUTO_MATRIX gsl_matrix *entries = mc_kernel_matrix(lazy, context);
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(entries, context);
    mc_kernel *const operands[] = {first, second, stored};
    mc_kernel *kernel =
        mc_kernel_compose(expression, operands, strstr(expression, "K3") != NULL ? 3 : 2, context);
    assert_made(kernel);
    return kernel;
}

START_TEST(for_expressions)
{
    const char *expression = expressions[_i].expression;
    MC_AUTO_KERNEL mc_kernel *kernel = composed(expression);
    const size_t scaled =
        check_gradient(mc_kernel_uncentered(kernel), (trial){BOTH, MC_SCALES_FULL}, expression);
    ck_assert_uint_eq(scaled, expressions[_i].scaled_leaves);
}
END_TEST

/* Of many classes a small block lacks some, and one of two items may have just one. */
START_TEST(for_blocks_on_threads)
{
    static const trial trials[] = {{.more_blocks = 2},
                                   {.more_blocks = 2, .more_threads = 1, .more_amounts = 1},
                                   {.more_blocks = 3, .more_threads = 1, .classes = 5},
                                   {.more_blocks = 7, .classes = 2},
                                   {.more_threads = 1}};
    static const char *const sums[] = {"K1 + 2 * K2", "K1 + 2 * K2 + K3"};
    trial own = trials[_i];
    own.settings = BOTH;
    own.scales = MC_SCALES_COLUMNS;
    for (size_t i = 0; i < MC_COUNT(sums); i++) {
        MC_AUTO_KERNEL mc_kernel *kernel = composed(sums[i]);
        ck_assert_uint_eq(check_gradient(kernel, own, sums[i]), 2);
    }
}
END_TEST

/* At the origin of a space with no scales. */
static double loss_of(mc_kernel *kernel, const mc_recipe *recipe, mc_blocks blocks)
{
    MC_AUTO_SPACE mc_space space = {0};
    assert_ok(mc_space_add(&space, (mc_coordinate){1, 1}, MC_FIRST_PARAMETER, context));
    MC_AUTO_OBJECTIVE mc_objective objective = {&space, &blocks, recipe, BOTH, kernel};
    objective.settings.classes = true;
    assert_ok(mc_objective_open(&objective, context));
    MC_AUTO_MATRIX gsl_matrix *origin = mc_matrix_zeros(1, space.count, context);
    return value_at(&objective, origin);
}

START_TEST(the_loss_is_the_sum_over_the_blocks_of_their_own_items)
{
    size_t items[] = {17, 3, 8, 11, 0, 5, 14, 9, 1, 18, 6, 12, 4};
    MC_AUTO_KERNEL mc_kernel *lazy = composed("K1 + K2");
    MC_AUTO_MATRIX gsl_matrix *entries = mc_kernel_matrix(lazy, context);
    MC_AUTO_KERNEL mc_kernel *stored = mc_kernel_of_matrix(entries, context);
    MC_AUTO_RECIPE mc_recipe recipe = {.classes = 3,
                                       .targets = random_targets(&(trial){.classes = 3})};
    const double apart = loss_of(stored, &recipe, (mc_blocks){items, 6, 1}) +
                         loss_of(stored, &recipe, (mc_blocks){items + 6, 7, 1});
    for (size_t threads = 1; threads <= 2; threads++) {
        mc_context_set_threads(context, threads);
        ck_assert_double_eq_tol(loss_of(lazy, &recipe, (mc_blocks){items, 13, 2}), apart, 1e-12);
        ck_assert_double_eq_tol(loss_of(stored, &recipe, (mc_blocks){items, 13, 2}), apart, 1e-12);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, for_each_criterion_and_kind_of_label, 0, 4);
    tcase_add_loop_test(tests, for_auto_on_any_table, 0, 3);
    tcase_add_loop_test(tests, for_every_formula, 0, MC_COUNT(families));
    tcase_add_loop_test(tests, for_expressions, 0, MC_COUNT(expressions));
    tcase_add_loop_test(tests, for_blocks_on_threads, 0, 5);
    tcase_add_test(tests, the_loss_is_the_sum_over_the_blocks_of_their_own_items);
}

/* Listing parameters, copies with other values, derivatives, and names and labels under views. */
#include "kernel/core/parameters.h"
#include "unit/families.h"

#include <stdlib.h>

enum { NEW = 3 };

static mc_kernel *made(mc_kernel *kernel)
{
    assert_made(kernel);
    return kernel;
}

static mc_kernel *read_items(const family *kind, const mc_formula *formula, mc_choice choice,
                             const char *text)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return made(kind->read(source, formula, choice));
}

static mc_kernel *bind_to(mc_kernel *training, const char *text)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return made(mc_kernel_bind(training, source, context));
}

static mc_kernel *with(mc_kernel *kernel, const char *name, double value)
{
    return made(mc_kernel_with_parameters(kernel, &(mc_setting){name, value}, 1, context));
}

static mc_kernel *reloaded(const mc_kernel *kernel)
{
    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
    mc_put_kernel(&encoder, kernel);
    assert_ok(encoder.status);
    mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size,
                          .version = encoder.version};
    return made(mc_get_kernel(&decoder));
}

static void assert_same_entries(mc_kernel *actual, mc_kernel *expected)
{
    MC_AUTO_MATRIX gsl_matrix *first = entries_of(actual);
    MC_AUTO_MATRIX gsl_matrix *second = entries_of(expected);
    assert_close(first, second, 0);
}

/* The original is prepared first, so that nothing that it has derived may leak into a copy. */
static void assert_copy_equals(mc_kernel *original, mc_setting setting, mc_kernel *afresh)
{
    assert_ok(mc_kernel_prepare(original, context));
    MC_AUTO_KERNEL mc_kernel *copy = with(original, setting.name, setting.value);
    assert_same_entries(copy, afresh);
    MC_AUTO_KERNEL mc_kernel *copy_loaded = reloaded(copy);
    assert_same_entries(copy_loaded, afresh);
    MC_AUTO_KERNEL mc_kernel *loaded = reloaded(original);
    MC_AUTO_KERNEL mc_kernel *loaded_copy = with(loaded, setting.name, setting.value);
    assert_same_entries(loaded_copy, afresh);
}

static void assert_is_quotient(const gsl_matrix *derivative, gsl_matrix *above,
                               const gsl_matrix *below_it, double step)
{
    gsl_matrix_sub(above, below_it);
    gsl_matrix_scale(above, 0.5 / step);
    assert_close(derivative, above, 1e-6);
}

/* Compares each derivative, and its diagonal, with central differences. Returns how many there are.
 */
static size_t check_derivatives(mc_kernel *kernel)
{
    const double step = 1e-6;
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    assert_ok(mc_kernel_parameters(kernel, &list, context));
    size_t checked = 0;
    for (const mc_kernel_parameter *by = list.at; by < list.at + list.count; by++) {
        MC_AUTO_KERNEL mc_kernel *derivative = mc_kernel_derivative(kernel, by->name, context);
        if (!by->differentiable) {
            ck_assert_ptr_null(derivative);
            assert_contains(context->message, "has no derivative");
            continue;
        }
        MC_AUTO_KERNEL mc_kernel *higher = with(kernel, by->name, by->value + step);
        MC_AUTO_KERNEL mc_kernel *lower = with(kernel, by->name, by->value - step);
        gsl_matrix *(*const parts[])(mc_kernel *, mc_context *) = {mc_kernel_matrix,
                                                                   mc_kernel_self_values};
        for (size_t i = 0; i < MC_COUNT(parts); i++) {
            MC_AUTO_MATRIX gsl_matrix *exact = parts[i](made(derivative), context);
            MC_AUTO_MATRIX gsl_matrix *high = parts[i](higher, context);
            MC_AUTO_MATRIX gsl_matrix *low = parts[i](lower, context);
            assert_made(exact);
            assert_is_quotient(exact, high, low, step);
        }
        checked++;
    }
    return checked;
}

static mc_kernel *composed(const char *expression, mc_kernel *first, mc_kernel *second)
{
    return made(mc_kernel_compose(expression, (mc_kernel *[]){first, second},
                                  second != NULL ? 2 : 1, context));
}

static size_t count_derivatives(const mc_kernel *leaf)
{
    const mc_kernel *own = leaf->formula != NULL ? leaf : leaf->operands[0];
    size_t count = 0;
    for (size_t i = 0; i < mc_parameter_count(own->formula); i++)
        count += own->formula->parameters[i].derivative == MC_DIFFERENTIABLE &&
                 !isnan(own->parameters[i]);
    return count;
}

static void check_parameter(const family *kind, const mc_formula *formula,
                            const mc_parameter *parameter)
{
    MC_AUTO char *known = items_of(kind, formula, 1, KNOWN - 1);
    MC_AUTO char *others = items_of(kind, formula, KNOWN, NEW);
    const mc_interval range = mc_parameter_range(parameter);
    const double value = !isnan(parameter->default_value) ? parameter->default_value
                         : range.whole                    ? 2
                                                          : 0.8;
    const mc_setting changed = {parameter->name, range.whole ? value + 1
                                                 : value > 0 ? 0.7 * value
                                                             : 0.3};
    MC_AUTO_KERNEL mc_kernel *leaf =
        read_items(kind, formula, (mc_choice){formula->name, {{changed.name, value}}}, known);
    MC_AUTO_KERNEL mc_kernel *fresh_leaf = read_items(
        kind, formula, (mc_choice){formula->name, {{changed.name, changed.value}}}, known);
    MC_AUTO_KERNEL mc_kernel *copy = with(leaf, changed.name, changed.value);
    ck_assert_ptr_eq(copy->items, leaf->items);
    ck_assert_ptr_ne(copy, leaf);

    MC_AUTO_KERNEL mc_kernel *tree = composed("center(normalize(K + 100))", leaf, NULL);
    MC_AUTO_KERNEL mc_kernel *fresh_tree = composed("center(normalize(K + 100))", fresh_leaf, NULL);
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(tree, others);
    MC_AUTO_KERNEL mc_kernel *fresh_bound = bind_to(fresh_tree, others);
    assert_copy_equals(leaf, changed, fresh_leaf);
    assert_copy_equals(tree, changed, fresh_tree);
    assert_copy_equals(bound, changed, fresh_bound);
    /* The tree has a shift too. */
    ck_assert_uint_eq(check_derivatives(leaf), count_derivatives(leaf));
    ck_assert_uint_eq(check_derivatives(bound), count_derivatives(leaf) + 1);
}

START_TEST(every_parameter_of_every_formula_can_change)
{
    for (mc_formula_table formula = families[_i].formulas; *formula != NULL; formula++)
        for (size_t i = 0; i < mc_parameter_count(*formula); i++)
            check_parameter(&families[_i], *formula, &(*formula)->parameters[i]);
}
END_TEST

static const char table[] = "id,x,y\na,0.1,0.9\nb,0.5,0.2\nc,1.2,0.4\nd,0.7,1.1\ne,0.3,0.3\n";
static const char new_rows[] = "id,x,y\nf,0.2,0.6\ng,1.0,0.1\n";

static mc_kernel *on_table(mc_choice choice)
{
    MC_AUTO_SOURCE mc_source *source = source_of(table);
    return made(mc_vector_read(source, &(mc_vector_options){choice}, context));
}

static mc_kernel *of_two_gaussians(const char *expression)
{
    MC_AUTO_KERNEL mc_kernel *first = on_table((mc_choice){"gaussian", {{"sigma", 1}}});
    MC_AUTO_KERNEL mc_kernel *second = on_table((mc_choice){"laplacian", {{"sigma", 2}}});
    return composed(expression, first, second);
}

static void assert_names(const mc_kernel *kernel, const char *expected)
{
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    assert_ok(mc_kernel_parameters(kernel, &list, context));
    char text[256] = "";
    for (size_t i = 0; i < list.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s=%g ", list.at[i].name,
                 list.at[i].value);
    ck_assert_str_eq(text, expected);
}

START_TEST(names_are_unique_and_stable)
{
    static const char expected[] = "K1.sigma=1 offset=0 scale1=2 K2.sigma=2 sigma=5 scale2=3 ";
    MC_AUTO_KERNEL mc_kernel *kernel = of_two_gaussians("2 * K1 * K1 + 3 * gaussian(K2, 5)");
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, new_rows);
    MC_AUTO_KERNEL mc_kernel *loaded = reloaded(bound);
    MC_AUTO_KERNEL mc_kernel *view = made(mc_kernel_select(kernel, mc_range(1, 2), context));
    assert_names(kernel, expected);
    assert_names(bound, expected);
    assert_names(loaded, expected);
    assert_names(view, expected);

    MC_AUTO_KERNEL mc_kernel *pair = of_two_gaussians("K1 * K2");
    MC_AUTO_KERNEL mc_kernel *poly = on_table((mc_choice){"poly"});
    MC_AUTO_KERNEL mc_kernel *nested = composed("K1 + K2", poly, pair);
    assert_names(nested,
                 "K1.offset=1 gamma=1 degree=2 K2.K1.sigma=1 K2.K1.offset=0 K2.K2.sigma=2 ");
}
END_TEST

START_TEST(values_are_checked_as_the_tools_check_them)
{
    static const struct {
        const char *kernel;
        mc_setting setting;
        const char *message;
    } cases[] = {{"gaussian", {"sigma", 0}, "--sigma of the gaussian kernel must be above 0"},
                 {"gaussian", {"gamma", 1}, "no parameter 'gamma'"},
                 {"poly", {"degree", 1.5}, "must be a whole number"},
                 {"poly", {"offset", NAN}, "must be finite"},
                 {"poly", {"divisor", 0}, "not 0"},
                 {"matern", {"nu", 101}, "at most 100"}};
    for (size_t i = 0; i < MC_COUNT(cases); i++) {
        MC_AUTO_KERNEL mc_kernel *leaf = on_table((mc_choice){cases[i].kernel});
        MC_AUTO_KERNEL mc_kernel *kernel = composed("K / 2", leaf, NULL);
        ck_assert_ptr_null(mc_kernel_with_parameters(kernel, &cases[i].setting, 1, context));
        assert_contains(context->message, cases[i].message);
    }
    MC_AUTO_KERNEL mc_kernel *adaptive = on_table((mc_choice){"adaptive", {{"neighbors", 2}}});
    ck_assert_ptr_null(
        mc_kernel_with_parameters(adaptive, &(mc_setting){"neighbors", 5}, 1, context));
    assert_contains(context->message, "needs more rows");

    MC_AUTO_KERNEL mc_kernel *matern = on_table((mc_choice){"matern"});
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    assert_ok(mc_kernel_parameters(matern, &list, context));
    ck_assert(list.at[1].range.least > 0 && list.at[1].range.most == 100 &&
              !list.at[1].range.whole);
}
END_TEST

START_TEST(a_copy_shares_what_does_not_change)
{
    MC_AUTO_KERNEL mc_kernel *kernel = of_two_gaussians("K1 * K1 + center(K2)");
    MC_AUTO_KERNEL mc_kernel *same = with(kernel, "K1.sigma", 1);
    MC_AUTO_KERNEL mc_kernel *copy = with(kernel, "K1.sigma", 3);
    ck_assert_ptr_eq(same, kernel);
    ck_assert_ptr_eq(copy->operands[1], kernel->operands[1]);
    mc_kernel *const *factors = copy->operands[0]->operands;
    ck_assert_ptr_eq(factors[0], factors[1]);
    ck_assert_ptr_eq(factors[0]->operands[0]->items,
                     kernel->operands[0]->operands[0]->operands[0]->items);
    assert_names(kernel, "K1.sigma=1 offset=0 K2.sigma=2 ");
    assert_names(copy, "K1.sigma=3 offset=0 K2.sigma=2 ");
}
END_TEST

START_TEST(a_shared_node_keeps_its_name_when_the_kernel_is_rebuilt)
{
    static const char expected[] = "sigma=1 offset=0 scale=2 shift=1 ";
    MC_AUTO_KERNEL mc_kernel *leaf = on_table((mc_choice){"gaussian", {{"sigma", 1}}});
    MC_AUTO_KERNEL mc_kernel *inner = composed("2 * center(K)", leaf, NULL);
    MC_AUTO_KERNEL mc_kernel *kernel = composed("K * (K + 1)", inner, NULL);
    MC_AUTO_KERNEL mc_kernel *sampled = made(mc_kernel_sample_centers(kernel, 2, context));
    MC_AUTO_KERNEL mc_kernel *picked = made(mc_kernel_pick(sampled, mc_range(0, 5), context));
    assert_names(kernel, expected);
    assert_names(sampled, expected);
    assert_names(picked, expected);
}
END_TEST

START_TEST(a_default_width_is_listed)
{
    MC_AUTO_KERNEL mc_kernel *anova = on_table((mc_choice){"anova"});
    MC_AUTO_KERNEL mc_kernel *bessel = on_table((mc_choice){"bessel"});
    MC_AUTO_KERNEL mc_kernel *by_sigma = on_table((mc_choice){"anova", {{"sigma", 2}}});
    assert_names(anova, "gamma=1 degree=1 ");
    assert_names(bessel, "gamma=1 degree=1 order=1 ");
    assert_names(by_sigma, "sigma=2 degree=1 ");
}
END_TEST

START_TEST(the_numbers_of_nodes_can_change)
{
    MC_AUTO_KERNEL mc_kernel *kernel = of_two_gaussians("(2 * K1 + 1)^2 / 4 + gaussian(K2, 1)");
    MC_AUTO_KERNEL mc_kernel *afresh = of_two_gaussians("(3 * K1 + 5)^0.5 / 7 + gaussian(K2, 2)");
    const mc_setting settings[] = {
        {"scale", 3}, {"shift", 5}, {"power", 0.5}, {"divisor", 7}, {"sigma", 2}};
    MC_AUTO_KERNEL mc_kernel *copy =
        made(mc_kernel_with_parameters(kernel, settings, MC_COUNT(settings), context));
    assert_same_entries(copy, afresh);
}
END_TEST

START_TEST(a_copy_keeps_the_anchors_of_centring)
{
    const mc_index anchors = mc_list((size_t[]){3, 1}, 2);
    MC_AUTO_KERNEL mc_kernel *narrow = on_table((mc_choice){"gaussian", {{"sigma", 1}}});
    MC_AUTO_KERNEL mc_kernel *wide = on_table((mc_choice){"gaussian", {{"sigma", 2}}});
    MC_AUTO_KERNEL mc_kernel *kernel = made(mc_kernel_center_on(narrow, anchors, context));
    MC_AUTO_KERNEL mc_kernel *afresh = made(mc_kernel_center_on(wide, anchors, context));
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, new_rows);
    assert_copy_equals(kernel, (mc_setting){"sigma", 2}, afresh);
    ck_assert_uint_eq(check_derivatives(kernel), 2);
    ck_assert_uint_eq(check_derivatives(bound), 2);
}
END_TEST

START_TEST(derivatives_follow_the_chain_rule)
{
    static const struct {
        const char *expression;
        size_t derivatives;
    } cases[] = {{"2 * K1 + K2 / 3 + 0.5 * I", 6},     {"K1 * K2 * K1 + K1", 3},
                 {"(K1 + 1)^1.5 * exp(K2)", 5},        {"normalize(center(K1) + 2 * K2)", 4},
                 {"tanimoto(center(K1) + 2 * K2)", 4}, {"center(gaussian(K1 * (K2 + 2), 1.5))", 5}};
    for (size_t i = 0; i < MC_COUNT(cases); i++) {
        MC_AUTO_KERNEL mc_kernel *kernel = of_two_gaussians(cases[i].expression);
        MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, new_rows);
        MC_AUTO_KERNEL mc_kernel *view =
            made(mc_kernel_select(kernel, mc_list((size_t[]){4, 0, 2}, 3), context));
        MC_AUTO_KERNEL mc_kernel *others =
            made(mc_kernel_select_new(view, mc_list((size_t[]){3, 1}, 2), context));
        MC_AUTO_KERNEL mc_kernel *centered = made(mc_kernel_center(others, context));
        mc_kernel *const all[] = {kernel, bound, view, others, centered};
        for (size_t j = 0; j < MC_COUNT(all); j++)
            ck_assert_uint_eq(check_derivatives(all[j]), cases[i].derivatives);
    }
}
END_TEST

START_TEST(a_node_with_no_chain_rule_refuses_a_derivative)
{
    static const mc_kernel_type opaque = {"opaque", 1};
    MC_AUTO_KERNEL mc_kernel *leaf = on_table((mc_choice){"gaussian", {{"sigma", 1}}});
    MC_AUTO_KERNEL mc_kernel *node = made(mc_node_new(&opaque, leaf, NULL, 0, context));
    MC_AUTO_KERNEL mc_kernel *kernel = composed("2 * K", node, NULL);
    MC_AUTO_KERNEL mc_kernel *by_scale = mc_kernel_derivative(kernel, "scale", context);
    ck_assert_ptr_eq(by_scale, node);
    ck_assert_ptr_null(mc_kernel_derivative(kernel, "sigma", context));
    ck_assert_int_eq(context->status, MC_BAD_USAGE);
    assert_contains(context->message, "the opaque kernel has no derivative by sigma");
}
END_TEST

START_TEST(matern_has_a_derivative_for_any_nu)
{
    static const double orders[] = {0.5, 1.5, 2.5, 0.8, 4};
    for (size_t i = 0; i < MC_COUNT(orders); i++) {
        MC_AUTO_KERNEL mc_kernel *kernel = on_table((mc_choice){"matern", {{"nu", orders[i]}}});
        ck_assert_uint_eq(check_derivatives(kernel), 1);
    }
}
END_TEST

/* The expected text has each item's name and then its label. */
static void assert_items(const mc_kernel *kernel, const char *expected)
{
    const mc_names *names = mc_kernel_names(kernel);
    MC_AUTO_TARGETS mc_targets targets = {0};
    assert_ok(mc_kernel_targets(kernel, &targets, context));
    ck_assert_uint_eq(targets.headings.count, 1);
    const mc_labels *labels = targets.labels[0];
    ck_assert_uint_eq(2 * names->count, strlen(expected));
    ck_assert_uint_eq(labels->count, names->count);
    for (size_t i = 0; i < names->count; i++) {
        ck_assert_int_eq(names->text[i][0], expected[2 * i]);
        ck_assert_int_eq(labels->classes.text[labels->class_of[i]][0], expected[2 * i + 1]);
        ck_assert_double_eq(labels->values[i], expected[2 * i + 1] - '0');
    }
}

START_TEST(names_and_labels_survive_views)
{
    MC_AUTO_METADATA mc_metadata metadata = {{[MC_TARGET_CELLS] = {"y"}}};
    assert_ok(mc_names_add_text(&metadata.columns[MC_TARGET_CELLS].headings, "y", context));
    for (const char *label = "12132"; *label != '\0'; label++)
        assert_ok(mc_metadata_add(&metadata, &(mc_span){label, 1}, (mc_location){"labels"},
                                  &(bool){0}, context));
    MC_AUTO_KERNEL mc_kernel *leaf = on_table((mc_choice){"gaussian"});
    ck_assert_uint_eq(mc_kernel_target_headings(leaf)->count, 0);
    assert_ok(mc_kernel_take_metadata(leaf, &metadata, context));

    MC_AUTO_KERNEL mc_kernel *tree = composed("I + normalize(K)", leaf, NULL);
    MC_AUTO_KERNEL mc_kernel *view =
        made(mc_kernel_select(tree, mc_list((size_t[]){4, 0, 3}, 3), context));
    MC_AUTO_KERNEL mc_kernel *inner = made(mc_kernel_select(view, mc_range(1, 2), context));
    MC_AUTO_KERNEL mc_kernel *others = made(mc_kernel_select_new(view, mc_range(1, 2), context));
    MC_AUTO_KERNEL mc_kernel *copy = with(view, "sigma", 3);
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(tree, new_rows);
    assert_items(inner, "a1d3");
    assert_items(others, "b2c1");
    assert_items(copy, "e2a1d3");
    assert_items(mc_kernel_training(bound), "a1b2c1d3e2");
    ck_assert_str_eq(mc_kernel_names(bound)->text[1], "g");
    ck_assert_str_eq(mc_kernel_target_headings(bound)->text[0], "y");

    MC_AUTO_KERNEL mc_kernel *loaded = reloaded(tree);
    assert_items(loaded, "a1b2c1d3e2");
    MC_AUTO_KERNEL mc_kernel *picked = made(mc_kernel_pick(tree, mc_range(2, 2), context));
    ck_assert_str_eq(mc_kernel_names(picked)->text[1], "d");
    ck_assert_str_eq(mc_kernel_target_headings(picked)->text[0], "y");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_parameter_of_every_formula_can_change, 0, MC_COUNT(families));
    tcase_add_test(tests, names_are_unique_and_stable);
    tcase_add_test(tests, values_are_checked_as_the_tools_check_them);
    tcase_add_test(tests, a_copy_shares_what_does_not_change);
    tcase_add_test(tests, a_shared_node_keeps_its_name_when_the_kernel_is_rebuilt);
    tcase_add_test(tests, a_default_width_is_listed);
    tcase_add_test(tests, the_numbers_of_nodes_can_change);
    tcase_add_test(tests, a_copy_keeps_the_anchors_of_centring);
    tcase_add_test(tests, derivatives_follow_the_chain_rule);
    tcase_add_test(tests, a_node_with_no_chain_rule_refuses_a_derivative);
    tcase_add_test(tests, matern_has_a_derivative_for_any_nu);
    tcase_add_test(tests, names_and_labels_survive_views);
}

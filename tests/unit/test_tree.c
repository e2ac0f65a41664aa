/* The tree kernels, against their definitions and at their limits. */
#include "kernel/core/type.h"
#include "reference/tree.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TREES = 24, NEW_TREES = 9 };

/* The first have no form for unordered trees. */
enum { ONLY_ORDERED = 2 };
static const mc_choice choices[] = {
    {"allsubtree", {{"lambda", 0.7}}},
    {"allsubtree", {{"lambda", 0x1p90}}},
    {"sst", {{"lambda", 0.7}}},
    {"sst", {{"lambda", 0.3}, {"leaves", 1}}},
    {"corooted", {{"lambda", 0.7}}},
    {"subtree", {{"lambda", 0.7}}},
    {"subtree", {{"lambda", 1.5}, {"leaves", 1}}},
    {"partial", {{"lambda", 0.7}, {"mu", 0.9}, {"terminal", 1}}},
    {"partial", {{"lambda", 0.6}, {"mu", 0.8}, {"terminal", 0.3}}},
    /* These values are large or small enough to need wide numbers. */
    {"sst", {{"lambda", 1e-200}}},
    {"partial", {{"lambda", 0.7}, {"mu", 0x1p80}, {"terminal", 0.5}}},
    /* This has no features, and stands last. */
    {"partial", {{"lambda", 0.4}, {"mu", 0.4}, {"terminal", 5}}},
};

/* Those that have a reference for unordered trees. */
static const mc_choice unordered_choices[] = {
    {"sst", {{"lambda", 0.7}}},
    {"sst", {{"lambda", 0x1p90}, {"leaves", 1}}},
    {"corooted", {{"lambda", 0.7}}},
    {"subtree", {{"lambda", 1.5}, {"leaves", 1}}},
    {"partial", {{"lambda", 0.7}, {"mu", 0.9}, {"terminal", 1}}},
    {"partial", {{"lambda", 0.7}, {"mu", 0x1p60}, {"terminal", 1}}},
};

static mc_kernel *kernel_with(const mc_tree_options *options, bool unordered, const char *text)
{
    mc_source *source = source_of(text);
    mc_kernel *kernel = mc_tree_read_as(
        source, options, &(mc_tree_input){sizeof(mc_tree_input), unordered}, context);
    mc_source_close(source);
    assert_made(kernel);
    return kernel;
}

static mc_kernel *kernel_of(mc_choice choice, const char *text)
{
    return kernel_with(&(mc_tree_options){choice}, false, text);
}

static mc_kernel *bound_to(mc_kernel *training, const char *text)
{
    mc_source *source = source_of(text);
    mc_kernel *kernel = mc_kernel_bind(training, source, context);
    mc_source_close(source);
    assert_made(kernel);
    return kernel;
}

static double entry_of(mc_kernel *kernel, size_t row, size_t column)
{
    double value = 0;
    gsl_matrix tile = mc_view(&value, 1, 1);
    assert_ok(mc_kernel_prepare(kernel, context));
    assert_ok(mc_kernel_fill(kernel, mc_range(row, 1), mc_range(column, 1), &tile, context));
    return value;
}

/* The first tree is a single node, and every sixth has many small children. The caller frees the
 * text. */
static char *random_trees(reference_tree *trees, size_t count, const char *labels)
{
    char *text = mc_allocate(count, REFERENCE_TEXT + 1, context);
    for (size_t t = 0; t < count; t++) {
        reference_tree *tree = &trees[t];
        tree->count = t == 0 ? 1 : 1 + (int)gsl_rng_uniform_int(generator, REFERENCE_NODES);
        for (int node = 0; node < tree->count; node++) {
            int parent = node - 1;
            while (parent > 0 && gsl_rng_uniform(generator) < 0.5)
                parent = tree->parents[parent];
            tree->parents[node] = t % 6 == 1 && node > 0 ? (node % 2 == 1 ? 0 : node - 1) : parent;
            tree->labels[node] = labels[gsl_rng_uniform_int(generator, strlen(labels))];
        }
        reference_tree_text(tree, text + strlen(text));
        text[strlen(text)] = '\n';
    }
    return text;
}

/* Unlike assert_close, this holds each entry to its own size. */
static void assert_entries(const gsl_matrix *actual, const gsl_matrix *expected)
{
    assert_made(actual);
    ck_assert(mc_has_shape(actual, expected->size1, expected->size2));
    for (size_t i = 0; i < expected->size1; i++)
        for (size_t j = 0; j < expected->size2; j++)
            if (!(fabs(mc_row(actual, i)[j] - mc_row(expected, i)[j]) <=
                  1e-12 * mc_row(expected, i)[j]))
                ck_abort_msg("entry (%zu, %zu) is %.17g, not %.17g", i, j, mc_row(actual, i)[j],
                             mc_row(expected, i)[j]);
}

static void assert_matrix(mc_kernel *kernel, const gsl_matrix *expected)
{
    MC_AUTO_MATRIX gsl_matrix *actual = mc_kernel_matrix(kernel, context);
    assert_entries(actual, expected);
    assert_kernel_promises(kernel);
}

static void assert_definition(mc_tree_options options, bool unordered)
{
    reference_tree trees[TREES];
    reference_tree new_trees[NEW_TREES];
    MC_AUTO char *text = random_trees(trees, TREES, "aaab");
    MC_AUTO char *new_text = random_trees(new_trees, NEW_TREES, "caaaabd");
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_with(&options, unordered, text);
    MC_AUTO_MATRIX gsl_matrix *square =
        reference_tree_matrix(&options, unordered, trees, TREES, trees, TREES);
    assert_matrix(kernel, square);

    MC_AUTO_KERNEL mc_kernel *again = bound_to(kernel, text);
    assert_matrix(again, square);
    MC_AUTO_KERNEL mc_kernel *bound = bound_to(kernel, new_text);
    MC_AUTO_MATRIX gsl_matrix *cross =
        reference_tree_matrix(&options, unordered, new_trees, NEW_TREES, trees, TREES);
    assert_matrix(bound, cross);
    MC_AUTO_MATRIX gsl_matrix *selves = mc_kernel_self_values(bound, context);
    for (size_t i = 0; i < NEW_TREES; i++) {
        MC_AUTO_MATRIX gsl_matrix *self =
            reference_tree_matrix(&options, unordered, &new_trees[i], 1, &new_trees[i], 1);
        const gsl_matrix actual = mc_part(selves, i, 0, 1, 1);
        assert_entries(&actual, self);
    }
}

START_TEST(each_kernel_equals_its_definition)
{
    assert_definition((mc_tree_options){choices[_i / 2], .shape = _i % 2}, false);
}
END_TEST

START_TEST(each_unordered_kernel_equals_its_definition)
{
    assert_definition((mc_tree_options){unordered_choices[_i / 2], .shape = _i % 2}, true);
}
END_TEST

/* Writes a subtree with the children of each node in a random order. */
static void write_shuffled(FILE *stream, const reference_tree *tree, int node)
{
    int order[REFERENCE_NODES];
    for (int i = 0; i < tree->count; i++)
        order[i] = i;
    gsl_ran_shuffle(generator, order, (size_t)tree->count, sizeof *order);
    fprintf(stream, "(%c", tree->labels[node]);
    for (int i = 0; i < tree->count; i++)
        if (tree->parents[order[i]] == node)
            write_shuffled(stream, tree, order[i]);
    fputc(')', stream);
}

/* The shuffled trees follow one that gives their labels other numbers. */
START_TEST(neither_the_order_of_children_nor_another_tree_changes_a_bit)
{
    const mc_tree_options options = {choices[_i / 2], .shape = _i % 2};
    reference_tree trees[TREES];
    MC_AUTO char *text = random_trees(trees, TREES, "aaab");
    MC_AUTO char *shuffled = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&shuffled, &length);
    fprintf(stream, "(%c)", trees[0].labels[0] == 'a' ? 'b' : 'a');
    for (size_t t = 0; t < TREES; t++)
        write_shuffled(stream, &trees[t], 0);
    fclose(stream);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_with(&options, true, text);
    MC_AUTO_KERNEL mc_kernel *other = kernel_with(&options, true, shuffled);
    for (size_t i = 0; i < TREES; i++)
        for (size_t j = 0; j <= i; j++)
            ck_assert_double_eq(entry_of(kernel, i, j), entry_of(other, i + 1, j + 1));
}
END_TEST

START_TEST(normalising_cancels_the_scales)
{
    reference_tree trees[TREES];
    MC_AUTO char *text = random_trees(trees, TREES, "aaab");
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(choices[_i], text);
    MC_AUTO_KERNEL mc_kernel *normal = mc_kernel_normalize(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *plain = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_copy(plain, context);
    for (size_t i = 0; i < TREES; i++)
        for (size_t j = 0; j < TREES; j++)
            if (mc_row(plain, i)[j] != 0)
                mc_row(expected, i)[j] /= sqrt(mc_row(plain, i)[i]) * sqrt(mc_row(plain, j)[j]);
    assert_matrix(normal, expected);
}
END_TEST

START_TEST(features_multiply_to_the_kernel)
{
    reference_tree trees[TREES];
    MC_AUTO char *text = random_trees(trees, TREES, "aaab");
    const bool unordered = _i / 2 % 2 == 1 && _i / 4 >= ONLY_ORDERED;
    MC_AUTO_KERNEL mc_kernel *kernel =
        kernel_with(&(mc_tree_options){choices[_i / 4], .shape = _i % 2}, unordered, text);
    MC_AUTO_FEATURES mc_features features = {0};
    assert_ok(mc_kernel_features(kernel, &features, context));
    MC_AUTO_MATRIX gsl_matrix *products = mc_matrix_new(TREES, TREES, context);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, features.values, features.values, 0, products);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_kernel_matrix(kernel, context);
    assert_entries(products, expected);
}
END_TEST

START_TEST(features_are_named_in_brackets)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of((mc_choice){"sst"}, "(('x y')A,b)S;");
    MC_AUTO_FEATURES mc_features features = {0};
    assert_ok(mc_kernel_features(kernel, &features, context));
    ck_assert_uint_eq(features.names.count, 3);
    ck_assert_str_eq(features.names.text[0], "(A x\\ y)");
    ck_assert_str_eq(features.names.text[1], "(S (A x\\ y) b)");
    ck_assert_str_eq(features.names.text[2], "(S A b)");
}
END_TEST

START_TEST(a_large_terminal_has_features_only_if_leaves_have_their_own_labels)
{
    const mc_choice choice = choices[MC_COUNT(choices) - 1];
    MC_AUTO_KERNEL mc_kernel *apart = kernel_of(choice, "(A x)");
    MC_AUTO_KERNEL mc_kernel *mixed = kernel_of(choice, "(A A)");
    MC_AUTO_FEATURES mc_features features = {0};
    ck_assert_int_eq(mc_kernel_features(mixed, &features, context), MC_BAD_DATA);
    assert_contains(context->message, "terminal");
    assert_ok(mc_kernel_features(apart, &features, context));
    const gsl_vector_view row = gsl_matrix_row(features.values, 0);
    ck_assert_double_eq_tol(pow(gsl_blas_dnrm2(&row.vector), 2), entry_of(apart, 0, 0), 1e-14);
}
END_TEST

START_TEST(a_weight_that_overflows_is_refused)
{
    MC_AUTO_KERNEL mc_kernel *kernel =
        kernel_of((mc_choice){"sst", {{"lambda", 1e300}}}, "(A (B (C x)))");
    MC_AUTO_FEATURES mc_features features = {0};
    ck_assert_int_eq(mc_kernel_features(kernel, &features, context), MC_BAD_DATA);
    assert_contains(context->message, "overflows");
}
END_TEST

static const char brought[] = "(VP (V brought) (NP (D a) (N cat)))";
static const char tees[] = "(S (A x) (A x))";
static const char near_pair[] = "(S (A x) (B y))\n(S (A x) (B z))";
static const struct {
    mc_choice choice;
    const char *trees;
    double value; /* of the first tree with the last */
} examples[] = {
    {{"corooted"}, brought, 10},
    {{"sst"}, brought, 17},
    {{"allsubtree"}, brought, 17},
    {{"subtree"}, brought, 5},
    {{"partial", {{"lambda", 1}, {"mu", 1}}}, brought, 48},
    {{"sst"}, tees, 8},
    {{"allsubtree"}, tees, 5},
    {{"sst", {{"lambda", 0.5}}}, near_pair, 1.25},
    {{"subtree", {{"lambda", 0.5}}}, near_pair, 0.5},
};

START_TEST(worked_examples_have_their_values)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(examples[_i].choice, examples[_i].trees);
    ck_assert_double_eq(entry_of(kernel, 0, kernel->columns - 1), examples[_i].value);
}
END_TEST

START_TEST(many_trees_take_several_indexes)
{
    enum { MANY = 1500 };
    MC_AUTO reference_tree *trees = mc_allocate(MANY, sizeof *trees, context);
    MC_AUTO char *text = random_trees(trees, MANY, "ab");
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(choices[7], text);
    MC_AUTO_MATRIX gsl_matrix *row = mc_matrix_new(1, MANY, context);
    assert_ok(mc_kernel_prepare(kernel, context));
    assert_ok(mc_kernel_fill(kernel, mc_range(MANY - 9, 1), mc_range(0, MANY), row, context));
    for (size_t j = 0; j < MANY; j++)
        ck_assert_double_eq(row->data[j], entry_of(kernel, j, MANY - 9));
}
END_TEST

typedef enum { CHAIN, FAN } outline;

/* For each ending, a tree of size nodes in a chain or under a root, with the given number of
 * different labels; its last leaf is the ending. The caller frees the text. */
static char *large_trees(outline form, size_t size, size_t labels, const char *endings)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (; *endings != '\0'; endings++) {
        fputs("(R ", stream);
        for (size_t i = 0; i < size; i++)
            fprintf(stream, "(n%zu %s", i % labels, form == FAN && i + 1 < size ? "x) " : "");
        fputc(*endings, stream);
        for (size_t i = 0; i <= (form == FAN ? 1 : size); i++)
            fputc(')', stream);
        fputc('\n', stream);
    }
    fclose(stream);
    return text;
}

START_TEST(a_deep_chain_works)
{
    enum { DEPTH = 100000 };
    const double inner = DEPTH + 1;
    const double stretches = inner * (inner + 1) / 2;
    const struct {
        mc_choice choice;
        double value;
    } cases[] = {{{"sst"}, stretches},
                 {{"allsubtree"}, stretches},
                 {{"corooted"}, inner},
                 {{"subtree"}, inner},
                 {{"partial", {{"lambda", 1}, {"mu", 1}}}, stretches + inner + 1}};
    MC_AUTO char *text = large_trees(CHAIN, DEPTH, DEPTH, "x");
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(cases[_i].choice, text);
    ck_assert_double_eq(entry_of(kernel, 0, 0), cases[_i].value);
}
END_TEST

START_TEST(too_much_work_is_refused)
{
    const char *const names[] = {"sst", "partial", "allsubtree"};
    MC_AUTO char *text = large_trees(CHAIN, 6000, 1, "x");
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of((mc_choice){names[_i]}, text);
    ck_assert_int_eq(mc_kernel_prepare(kernel, context), MC_BAD_DATA);
    assert_contains(context->message, "too much work");
    assert_contains(context->message, _i == 2 ? "kernel sst" : "kernel subtree");
}
END_TEST

/* Each of the like subtrees differs in one child, so any set of them has a meet of its own. */
START_TEST(allsubtree_refuses_too_many_overlaps)
{
    enum { WIDTH = 30 };
    MC_AUTO char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs("(R", stream);
    for (size_t i = 0; i < WIDTH; i++)
        for (size_t c = 0; c < WIDTH; c++)
            fprintf(stream, "%s (A %c)%s", c == 0 ? " (S" : "", c == i ? 'y' : 'x',
                    c + 1 == WIDTH ? ")" : "");
    fputs(")", stream);
    fclose(stream);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of((mc_choice){"allsubtree"}, text);
    ck_assert_int_eq(mc_kernel_prepare(kernel, context), MC_BAD_DATA);
    assert_contains(context->message, "overlap in too many ways");
    assert_contains(context->message, "sst");
}
END_TEST

/* The root has 2^10000 fragments, of which the two trees share half. */
START_TEST(a_wide_node_overflows_but_normalises)
{
    const char *const names[] = {"sst", "corooted", "allsubtree"};
    MC_AUTO char *text = large_trees(FAN, 10000, 10000, "xy");
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of((mc_choice){names[_i]}, text);
    MC_AUTO_KERNEL mc_kernel *normal = mc_kernel_normalize(kernel, context);
    ck_assert_double_eq(entry_of(normal, 0, 1), 0.5);
    ck_assert_double_eq(entry_of(normal, 1, 1), 1);
    ck_assert_ptr_null(mc_kernel_matrix(kernel, context));
    MC_AUTO_FEATURES mc_features features = {0};
    ck_assert_int_eq(mc_kernel_features(kernel, &features, context), MC_BAD_DATA);
    assert_contains(context->message, "more fragments than the limit");
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = MC_COUNT(choices);
    tcase_add_loop_test(tests, each_kernel_equals_its_definition, 0, 2 * count);
    tcase_add_loop_test(tests, each_unordered_kernel_equals_its_definition, 0,
                        2 * MC_COUNT(unordered_choices));
    tcase_add_loop_test(tests, neither_the_order_of_children_nor_another_tree_changes_a_bit,
                        2 * ONLY_ORDERED, 2 * count);
    tcase_add_loop_test(tests, normalising_cancels_the_scales, 0, count);
    tcase_add_loop_test(tests, features_multiply_to_the_kernel, 0, 4 * (count - 1));
    tcase_add_test(tests, features_are_named_in_brackets);
    tcase_add_test(tests, a_large_terminal_has_features_only_if_leaves_have_their_own_labels);
    tcase_add_test(tests, a_weight_that_overflows_is_refused);
    tcase_add_loop_test(tests, worked_examples_have_their_values, 0, MC_COUNT(examples));
    tcase_add_test(tests, many_trees_take_several_indexes);
    tcase_add_loop_test(tests, a_deep_chain_works, 0, 5);
    tcase_add_loop_test(tests, too_much_work_is_refused, 0, 3);
    tcase_add_test(tests, allsubtree_refuses_too_many_overlaps);
    tcase_add_loop_test(tests, a_wide_node_overflows_but_normalises, 0, 3);
}

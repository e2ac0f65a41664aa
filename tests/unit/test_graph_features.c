/* The kernels that count parts of graphs, against their definitions. */
#include "mercer/graph.h"
#include "reference/graph_features.h"
#include "unit/support.h"

#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 12, MOST = REFERENCE_MOST_NODES, NO_STEPS = -1 };

typedef struct {
    int steps; /* NO_STEPS for shortest paths */
    size_t nodes, labels;
    double density;
    size_t edge_labels; /* 0 if they are not compared */
    bool assigns;       /* wloa, not wl */
} trial;

static const trial trials[] = {
    {NO_STEPS, 9, 1, 0.3},     {NO_STEPS, 14, 3, 0.15},
    {NO_STEPS, 25, 4, 0.08},   {0, 9, 3, 0.3},
    {1, 12, 3, 0.2},           {3, 10, 1, 0.2},
    {5, 14, 2, 0.1},           {1, MOST, 3, 0.97},
    {NO_STEPS, 9, 1, 0.4, 2},  {NO_STEPS, 16, 2, 0.15, 3},
    {3, 10, 1, 0.2, 2},        {1, MOST, 2, 0.97, 3},
    {0, 9, 3, 0.3, 0, true},   {3, 25, 2, 0.08, 0, true},
    {2, 14, 1, 0.15, 2, true},
};

typedef struct {
    reference_labelled_graph graphs[ITEMS];
} sample;

/* The first graph is empty, and the second as large as may be. Some nodes have loops. */
static void draw(sample *set, const trial *given, size_t more_labels)
{
    const size_t labels = given->labels + more_labels;
    const size_t edge_labels = given->edge_labels > 0 ? given->edge_labels + more_labels : 1;
    for (size_t i = 1; i < ITEMS; i++) {
        reference_labelled_graph *g = &set->graphs[i];
        g->nodes = i == 1 ? given->nodes : 1 + gsl_rng_uniform_int(generator, given->nodes);
        for (size_t a = 0; a < g->nodes; a++) {
            g->labels[a] = gsl_rng_uniform_int(generator, labels);
            for (size_t b = 0; b <= a; b++)
                if (gsl_rng_uniform(generator) < given->density)
                    g->joined[a][b] = g->joined[b][a] =
                        (unsigned char)(1 + gsl_rng_uniform_int(generator, edge_labels));
        }
    }
}

/* Every call numbers the nodes anew. A node's label 0 and an edge's label 1 are the empty one. */
static void write_graph(FILE *file, const reference_labelled_graph *g)
{
    size_t order[MOST];
    for (size_t a = 0; a < MOST; a++)
        order[a] = a;
    if (g->nodes > 0)
        gsl_ran_shuffle(generator, order, g->nodes, sizeof *order);
    for (size_t a = 0; a < g->nodes; a++) {
        fprintf(file, " %zu", a);
        if (g->labels[order[a]] > 0)
            fprintf(file, ":L%zu", g->labels[order[a]]);
    }
    for (size_t a = 0; a < g->nodes; a++)
        for (size_t b = 0; b <= a; b++)
            if (g->joined[order[a]][order[b]] == 1)
                fprintf(file, " %zu-%zu", a, b);
            else if (g->joined[order[a]][order[b]] > 1)
                fprintf(file, " %zu-:L%d-%zu", a, g->joined[order[a]][order[b]] - 1, b);
    fputc('\n', file);
}

static mc_kernel *kernel_for(const char *text, const trial *given, mc_kernel *training)
{
    const mc_graph_input input = {sizeof input, given->edge_labels};
    const mc_graph_options paths = {{"shortestpath"}};
    const mc_graph_options subtrees = {{given->assigns ? "wloa" : "wl", {{"steps", given->steps}}}};
    mc_source *source = source_of(text);
    mc_kernel *kernel =
        training != NULL ? mc_kernel_bind(training, source, context)
                         : mc_graph_read_as(source, given->steps == NO_STEPS ? &paths : &subtrees,
                                            &input, context);
    mc_source_close(source);
    assert_made(kernel);
    return kernel;
}

static mc_kernel *kernel_on(const char *text, int steps)
{
    return kernel_for(text, &(trial){steps}, NULL);
}

static mc_kernel *kernel_of(const sample *set, const trial *given, mc_kernel *training)
{
    MC_AUTO char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (size_t i = 0; i < ITEMS; i++)
        write_graph(file, &set->graphs[i]);
    fclose(file);
    return kernel_for(text, given, training);
}

static double defined(const reference_labelled_graph *g, const reference_labelled_graph *h,
                      const trial *given)
{
    if (given->steps == NO_STEPS)
        return reference_shortest_paths(g, h);
    return (given->assigns ? reference_color_intersection
                           : reference_weisfeiler_lehman)(g, h, (size_t)given->steps);
}

static void assert_definition(mc_kernel *kernel, const sample *rows, const sample *columns,
                              const trial *given)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(kernel, context);
    assert_made(matrix);
    assert_made(squares);
    ck_assert(mc_has_shape(matrix, ITEMS, ITEMS));
    MC_AUTO_FEATURES mc_features map = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    for (size_t i = 0; i < ITEMS; i++) {
        const reference_labelled_graph *g = &rows->graphs[i];
        ck_assert_double_eq(squares->data[i], defined(g, g, given));
        for (size_t j = 0; j < ITEMS; j++) {
            ck_assert_double_eq(mc_row(matrix, i)[j], defined(g, &columns->graphs[j], given));
            double product = 0;
            for (size_t f = 0; f < map.names.count; f++)
                product += mc_row(map.values, i)[f] * mc_row(map.values, j)[f];
            ck_assert_double_eq(product, defined(g, &rows->graphs[j], given));
        }
    }
    assert_kernel_promises(kernel);
}

START_TEST(each_kernel_equals_its_definition)
{
    const trial *given = &trials[_i];
    sample old = {0};
    sample new = {0};
    draw(&old, given, 0);
    draw(&new, given, 2);
    new.graphs[2] = old.graphs[1];
    MC_AUTO_KERNEL mc_kernel *training = kernel_of(&old, given, NULL);
    MC_AUTO_KERNEL mc_kernel *bound = kernel_of(&new, given, training);
    assert_definition(bound, &new, &old, given);
    assert_definition(training, &old, &old, given);
}
END_TEST

enum { COPIES = 60 };

static mc_kernel *kernel_of_copies(const sample *set, const trial *given, mc_kernel *training)
{
    MC_AUTO char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (size_t i = 0; i < (size_t)COPIES * ITEMS; i++)
        write_graph(file, &set->graphs[i % ITEMS]);
    fclose(file);
    return kernel_for(text, given, training);
}

static void assert_copies(mc_kernel *kernel, const sample *rows, const sample *columns,
                          const trial *given)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    assert_made(matrix);
    ck_assert(mc_has_shape(matrix, (size_t)COPIES * ITEMS, (size_t)COPIES * ITEMS));
    double expected[ITEMS][ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t j = 0; j < ITEMS; j++)
            expected[i][j] = defined(&rows->graphs[i], &columns->graphs[j], given);
    size_t wrong = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        for (size_t j = 0; j < matrix->size2; j++)
            wrong += mc_row(matrix, i)[j] != expected[i % ITEMS][j % ITEMS];
    ck_assert_uint_eq(wrong, 0);
}

START_TEST(threads_agree_on_labels_and_features)
{
    const trial given = {
        _i % 2 == 0 ? NO_STEPS : 3, _i < 2 ? 25 : 15, 4, 0.1, _i < 2 ? 0 : 2, _i == 3};
    sample old = {0};
    sample new = {0};
    draw(&old, &given, 0);
    draw(&new, &given, 2);
    new.graphs[2] = old.graphs[1];
    mc_context_set_threads(context, 3);
    MC_AUTO_KERNEL mc_kernel *training = kernel_of_copies(&old, &given, NULL);
    MC_AUTO_KERNEL mc_kernel *bound = kernel_of_copies(&new, &given, training);
    assert_copies(bound, &new, &old, &given);
    assert_copies(training, &old, &old, &given);
}
END_TEST

/* The lines fill more than a page. From the first bad one on all are bad, the last in its field. */
START_TEST(threads_report_the_first_bad_line)
{
    enum { LINES = 4500, FIRST_BAD = 4200, WIDTH = 1000 };
    MC_AUTO char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (int line = 1; line < LINES; line++)
        fprintf(file, "x\t%-*s\n", WIDTH, line < FIRST_BAD ? "1-2" : "1-");
    fputs("x\n", file);
    fclose(file);
    mc_context_set_threads(context, 3);
    mc_source *source = source_of(text);
    ck_assert_ptr_null(mc_graph_read(source, &(mc_graph_options){{"wl"}, .field = 2}, context));
    mc_source_close(source);
    assert_contains(context->message, ":4200:5: an edge lacks a node");
}
END_TEST

START_TEST(renumbering_nodes_changes_nothing)
{
    sample set = {0};
    draw(&set, &trials[_i], 0);
    mc_features maps[2] = {0};
    gsl_matrix *matrices[2];
    for (size_t k = 0; k < 2; k++) {
        MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(&set, &trials[_i], NULL);
        assert_ok(mc_kernel_features(kernel, &maps[k], context));
        matrices[k] = mc_kernel_matrix(kernel, context);
        assert_made(matrices[k]);
    }
    assert_close(matrices[0], matrices[1], 0);
    assert_close(maps[0].values, maps[1].values, 0);
    for (size_t f = 0; f < maps[0].names.count; f++)
        ck_assert_str_eq(maps[0].names.text[f], maps[1].names.text[f]);
    for (size_t k = 0; k < 2; k++) {
        mc_features_clear(&maps[k]);
        gsl_matrix_free(matrices[k]);
    }
}
END_TEST

START_TEST(wloa_is_the_best_assignment_of_nodes)
{
    const trial given = {3, 6, 2, 0.3, (size_t)_i * 2, true};
    sample set = {0};
    draw(&set, &given, 0);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(&set, &given, NULL);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    assert_made(matrix);
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t j = 0; j < ITEMS; j++)
            ck_assert_double_eq(mc_row(matrix, i)[j],
                                reference_best_assignment(&set.graphs[i], &set.graphs[j], 3));
}
END_TEST

START_TEST(one_label_on_all_edges_changes_nothing)
{
    trial given = {_i == 0 ? NO_STEPS : 3, 20, 2, 0.2, 0, _i == 2};
    sample set = {0};
    draw(&set, &given, 0);
    MC_AUTO_KERNEL mc_kernel *plain = kernel_of(&set, &given, NULL);
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t cell = 0; cell < (size_t)MOST * MOST; cell++)
            set.graphs[i].joined[cell / MOST][cell % MOST] *= 2;
    given.edge_labels = 1;
    MC_AUTO_KERNEL mc_kernel *labelled = kernel_of(&set, &given, NULL);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_kernel_matrix(plain, context);
    MC_AUTO_MATRIX gsl_matrix *actual = mc_kernel_matrix(labelled, context);
    assert_close(actual, expected, 0);
}
END_TEST

static void assert_two_by_two(const char *text, int steps, double first, double both, double second)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(text, steps);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *expected = matrix_of(2, 2, (double[]){first, both, both, second});
    assert_made(matrix);
    assert_close(matrix, expected, 0);
}

START_TEST(small_graphs_have_their_known_values)
{
    assert_two_by_two("1:H-2:O 2-3:H\n1:H-2:O 2-3:H 2-4:H\n", NO_STEPS, 12, 24, 54);
    assert_two_by_two("1 2\n1\n", NO_STEPS, 0, 0, 0);
    assert_two_by_two("\n\n", INT32_MAX, 0, 0, 0);
}
END_TEST

START_TEST(a_hub_is_the_same_whatever_the_order_of_its_many_labels)
{
    enum { LEAVES = 700 };
    MC_AUTO char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (int k = 0; k < 2 * LEAVES; k++)
        fprintf(file, "0-%d:L%d%c", k + 1, k < LEAVES ? k : 2 * LEAVES - 1 - k,
                (k + 1) % LEAVES == 0 ? '\n' : ' ');
    fclose(file);
    const double all = 3 * (LEAVES + 1);
    assert_two_by_two(text, 2, all, all, all);
}
END_TEST

static void assert_names(const char *text, trial given, const char *const *names)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_for(text, &given, NULL);
    MC_AUTO_FEATURES mc_features map = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    for (size_t f = 0; f < map.names.count; f++)
        ck_assert_pstr_eq(map.names.text[f], names[f]);
    ck_assert_ptr_null(names[map.names.count]);
}

START_TEST(features_have_readable_and_distinct_names)
{
    const char *water = "1:H-2:O 2-3:H\n";
    assert_names(water, (trial){NO_STEPS}, (const char *[]){"1:H-O", "1:O-H", "2:H-H", NULL});
    assert_names(water, (trial){2},
                 (const char *[]){"0:H", "0:O", "1:H(O)", "1:O(H H)", "2:H(O(H H))",
                                  "2:O(H(O) H(O))", NULL});
    assert_names("1 2:* 3:a(b)\n", (trial){0},
                 (const char *[]){"0:*", "0:\\x2A", "0:a\\x28b\\x29", NULL});
    assert_names(water, (trial){0, .assigns = true},
                 (const char *[]){"0:H", "0:H >=2", "0:O", NULL});
    assert_names(
        "1:C-:[=]-2:O\n", (trial){1, .edge_labels = 1},
        (const char *[]){"0:C", "0:O", "1:C([\\x5B=\\x5D]O)", "1:O([\\x5B=\\x5D]C)", NULL});
    assert_names("1-:b-2-:a-3-:b-4-:a-1\n", (trial){NO_STEPS, .edge_labels = 1},
                 (const char *[]){"1:*-[a]-*", "1:*-[b]-*", "2:*-[a|b][a|b]-*", NULL});
}
END_TEST

START_TEST(work_past_a_limit_is_refused)
{
    MC_AUTO_KERNEL mc_kernel *endless = kernel_on("1-2\n", INT32_MAX);
    ck_assert_int_eq(mc_kernel_prepare(endless, context), MC_BAD_DATA);
    assert_contains(context->message, "lower -p");

    MC_AUTO_KERNEL mc_kernel *many_rounds = kernel_on("1-2\n", 100001);
    ck_assert_int_eq(mc_kernel_prepare(many_rounds, context), MC_BAD_DATA);
    assert_contains(context->message, "100000 rounds");

    MC_AUTO char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (int k = 0; k < 58000; k++)
        fprintf(file, "%d-%d ", k, k + 1);
    fclose(file);
    MC_AUTO_KERNEL mc_kernel *path = kernel_on(text, NO_STEPS);
    ck_assert_int_eq(mc_kernel_prepare(path, context), MC_BAD_DATA);
    assert_contains(context->message, "use smaller graphs");

    MC_AUTO char *labelled = mc_allocate(100000, 1, context);
    for (char *end = labelled; end < labelled + 90000;)
        end += sprintf(end, "%td-:a-", end - labelled);
    labelled[strlen(labelled)] = 'z';
    MC_AUTO_KERNEL mc_kernel *routes =
        kernel_for(labelled, &(trial){NO_STEPS, .edge_labels = 1}, NULL);
    ck_assert_int_eq(mc_kernel_prepare(routes, context), MC_BAD_DATA);
    assert_contains(context->message, "the edge labels of the shortest paths");

    MC_AUTO_KERNEL mc_kernel *triangle = kernel_on("1-2 2-3 3-1\n", 60);
    MC_AUTO_FEATURES mc_features map = {0};
    ck_assert_int_eq(mc_kernel_features(triangle, &map, context), MC_BAD_DATA);
    assert_contains(context->message, "its names take more");

    MC_AUTO_KERNEL mc_kernel *deep = kernel_on("1-2\n", 100000);
    context->memory = 1000000;
    ck_assert_int_ne(mc_kernel_prepare(deep, context), MC_OK);
    assert_contains(context->message, "memory budget");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_agree_on_labels_and_features, 0, 4);
    tcase_add_test(tests, threads_report_the_first_bad_line);
    tcase_add_loop_test(tests, each_kernel_equals_its_definition, 0, MC_COUNT(trials));
    tcase_add_loop_test(tests, renumbering_nodes_changes_nothing, 0, MC_COUNT(trials));
    tcase_add_loop_test(tests, wloa_is_the_best_assignment_of_nodes, 0, 2);
    tcase_add_loop_test(tests, one_label_on_all_edges_changes_nothing, 0, 3);
    tcase_add_test(tests, small_graphs_have_their_known_values);
    tcase_add_test(tests, a_hub_is_the_same_whatever_the_order_of_its_many_labels);
    tcase_add_test(tests, features_have_readable_and_distinct_names);
    tcase_add_test(tests, work_past_a_limit_is_refused);
}

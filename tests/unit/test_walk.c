/* The walk kernel against the product graph's dense matrix, and the kernels between nodes against
 * their series. */
#include "mercer/graph.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GRAPHS = 7, MOST = 6, PAIRS = MOST * MOST };

typedef struct {
    size_t size;
    char labels[MOST];
    char edges[MOST][MOST]; /* their labels, or 0 */
} graph;

static graph random_graph(size_t size, size_t labels, size_t edge_labels)
{
    graph made = {size};
    for (size_t i = 0; i < size; i++) {
        made.labels[i] = (char)('A' + gsl_rng_uniform_int(generator, labels));
        for (size_t j = 0; j < i; j++)
            if (gsl_rng_uniform(generator) < 0.5)
                made.edges[i][j] = made.edges[j][i] =
                    (char)('A' + gsl_rng_uniform_int(generator, edge_labels));
    }
    return made;
}

/* Nodes are numbered as they are first named, so naming them backwards renumbers them. */
static mc_source *source_of_graphs(const graph *graphs, bool backwards)
{
    char text[GRAPHS * 256];
    char *end = text;
    for (const graph *each = graphs; each < graphs + GRAPHS; each++) {
        for (size_t k = 0; k < each->size; k++) {
            const size_t i = backwards ? each->size - 1 - k : k;
            end += sprintf(end, "%zu:%c ", i, each->labels[i]);
        }
        for (size_t i = 0; i < each->size; i++)
            for (size_t j = 0; j < i; j++)
                end +=
                    each->edges[i][j] ? sprintf(end, "%zu-:%c-%zu ", i, each->edges[i][j], j) : 0;
        end = stpcpy(end, "\n");
    }
    return source_of(text);
}

static double by_definition(const graph *a, const graph *b, double lambda, size_t steps)
{
    double weights[PAIRS];
    bool matched[PAIRS];
    for (size_t p = 0; p < PAIRS; p++)
        weights[p] = matched[p] =
            p / MOST < a->size && p % MOST < b->size && a->labels[p / MOST] == b->labels[p % MOST];
    double sum = 0;
    for (size_t q = 0; q <= steps; q++) {
        double next[PAIRS] = {0};
        for (size_t p = 0; p < PAIRS; p++) {
            sum += weights[p];
            for (size_t r = 0; weights[p] > 0 && r < PAIRS; r++)
                if (matched[r] && a->edges[p / MOST][r / MOST] &&
                    a->edges[p / MOST][r / MOST] == b->edges[p % MOST][r % MOST])
                    next[r] += lambda * weights[p];
        }
        memcpy(weights, next, sizeof next);
    }
    return sum;
}

static void assert_defined(mc_kernel *kernel, const graph *rows, const graph *columns,
                           double lambda, size_t steps)
{
    assert_kernel_promises(kernel);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_new(GRAPHS, GRAPHS, context);
    for (size_t i = 0; i < GRAPHS; i++)
        for (size_t j = 0; j < GRAPHS; j++)
            mc_row(expected, i)[j] = by_definition(&rows[i], &columns[j], lambda, steps);
    MC_AUTO_MATRIX gsl_matrix *actual = mc_kernel_matrix(kernel, context);
    assert_close(actual, expected, 1e-13);
}

START_TEST(walks_equal_their_definition_however_nodes_are_numbered)
{
    static const struct {
        mc_choice choice;
        size_t steps, labels, edge_labels;
    } cases[] = {{{"walk", {{"lambda", 0.03}}}, 150, 1},
                 {{"walk", {{"lambda", 0.03}}}, 150, 2},
                 {{"walk", {{"lambda", 2}, {"steps", 3}}}, 3, 2},
                 {{"walk", {{"lambda", 1}, {"steps", 0}}}, 0, 3},
                 {{"walk", {{"lambda", 0.03}}}, 150, 2, 1},
                 {{"walk", {{"lambda", 0.03}}}, 150, 1, 2},
                 {{"walk", {{"lambda", 2}, {"steps", 3}}}, 3, 2, 3}};
    const size_t edge_labels = cases[_i].edge_labels;
    const double lambda = cases[_i].choice.settings[0].value;
    graph training[GRAPHS], others[GRAPHS];
    for (size_t i = 0; i < GRAPHS; i++) {
        training[i] = random_graph(mc_min(2 * i, MOST), cases[_i].labels, mc_max(edge_labels, 1));
        others[i] = random_graph(MOST - i, cases[_i].labels + 1, edge_labels + 1);
    }
    MC_AUTO_SOURCE mc_source *source = source_of_graphs(training, false);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_graph_read_as(source, &(mc_graph_options){cases[_i].choice},
                         &(mc_graph_input){sizeof(mc_graph_input), edge_labels}, context);
    assert_defined(kernel, training, training, lambda, cases[_i].steps);
    for (int pass = 0; pass < 2; pass++) {
        MC_AUTO_SOURCE mc_source *items = source_of_graphs(pass == 0 ? training : others, true);
        MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(kernel, items, context);
        assert_defined(bound, pass == 0 ? training : others, training, lambda, cases[_i].steps);
    }
}
END_TEST

static gsl_matrix *walks_of(const char *text, double lambda)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_graph_read(source, &(mc_graph_options){{"walk", {{"lambda", lambda}}}}, context);
    assert_made(kernel);
    return mc_kernel_matrix(kernel, context);
}

/* A triangle has 3 x 2^q walks of q steps, so the sum is 9 / (1 - 4 lambda). */
START_TEST(a_sum_that_diverges_is_refused_with_a_safe_bound)
{
    MC_AUTO_MATRIX gsl_matrix *near_the_edge = walks_of("1-2 2-3 3-1\n", 0.249);
    assert_made(near_the_edge);
    ck_assert_double_eq_tol(near_the_edge->data[0], 2250, 1e-8);
    ck_assert_ptr_null(walks_of("1-2 2-3 3-1\n", 0.25));
    assert_contains(context->message, "-l 0.247 or less");
    ck_assert_ptr_null(walks_of("1-2\n1-2 2-3 3-1 4-5 6 7 8 9\n", 0.26));
    assert_contains(context->message, "line 2");
}
END_TEST

/* The first graph takes far longer to fail than the second. */
START_TEST(threads_name_the_first_graph_that_diverges)
{
    char text[2000] = "0";
    char *end = text + 1;
    for (int node = 1; node < 200; node++)
        end += sprintf(end, "-%d", node);
    stpcpy(end, "\n1-2-3-1\n");
    mc_context_set_threads(context, 2);
    ck_assert_ptr_null(walks_of(text, 0.251));
    assert_contains(context->message, "diverges for line 1,");
}
END_TEST

static gsl_matrix *steps_on_an_edge(double steps)
{
    MC_AUTO_SOURCE mc_source *source = source_of("1-2\n");
    const mc_graph_options options = {{"walk", {{"lambda", 0.9}, {"steps", steps}}}};
    MC_AUTO_KERNEL mc_kernel *kernel = mc_graph_read(source, &options, context);
    assert_made(kernel);
    return mc_kernel_matrix(kernel, context);
}

START_TEST(long_walks_end_once_they_add_nothing_and_have_a_limit)
{
    MC_AUTO_MATRIX gsl_matrix *sum = steps_on_an_edge(1e8);
    assert_made(sum);
    ck_assert_double_eq_tol(sum->data[0], 40, 1e-12);
    ck_assert_ptr_null(steps_on_an_edge(1e9));
    assert_contains(context->message, "lower -p");
}
END_TEST

static gsl_matrix *nodes_of(const char *text, mc_choice choice)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_graph_read_nodes(source, &choice, context);
    return kernel != NULL ? mc_kernel_matrix(kernel, context) : NULL;
}

START_TEST(kernels_between_nodes_equal_their_series)
{
    static const char text[] = "# a path, and a lone node\nb a 2\nb,c\n\na b 2\nd\n";
    static const double laplacian[] = {3, -2, -1, 0, -2, 2, 0, 0, -1, 0, 1, 0, 0, 0, 0, 0};
    const double p = sqrt(2.0 / 3), q = sqrt(1.0 / 3);
    const double one_step[] = {1, p, q, 0, p, 1, 0, 0, q, 0, 1, 0, 0, 0, 0, 2};
    const mc_choice choices[] = {{"diffusion", {{"lambda", 0.1}}},
                                 {"regularized", {{"lambda", 0.1}}},
                                 {"pstep", {{"steps", 5}}}};
    MC_AUTO_MATRIX gsl_matrix *factor = matrix_of(4, 4, _i == 2 ? one_step : laplacian);
    MC_AUTO_MATRIX gsl_matrix *term = mc_matrix_new(4, 4, context);
    gsl_matrix_set_identity(term);
    MC_AUTO_MATRIX gsl_matrix *sum = mc_matrix_copy(term, context);
    for (int k = 1; k <= (_i == 2 ? 5 : 60); k++) {
        MC_AUTO_MATRIX gsl_matrix *before = mc_matrix_copy(term, context);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans,
                       _i == 0   ? -0.1 / k
                       : _i == 1 ? -0.1
                                 : 1,
                       before, factor, 0, term);
        gsl_matrix_add(sum, term);
    }
    MC_AUTO_MATRIX gsl_matrix *actual = nodes_of(text, choices[_i]);
    assert_close(actual, _i == 2 ? term : sum, 1e-14);
}
END_TEST

/* Each is a path of four nodes whose first edge weighs 0.5, and the note that it gets. */
static const char *const spellings[][2] = {
    {"a,b,0.5\r\nb, c,\r\n,,\r\nc\t\td\r\n", ""},
    {"sep=;\n# x y\na;b;0,5\nb;New York;1\nNew York ; d\n", ""},
    {"\"a, z\",\"b \"\"c\"\"\",\"0.5\"\n\"b \"\"c\"\"\" \"#c\"\n\"#c\" \"d\n", ""},
    {"a \u00e9 0.5\ne\u0301 c\nc d\n", ""},
    {"k;a k;b 0.5\nk;b c\nc d\n", ":1: a semicolon is read as part of a name"},
    {"a\tb 0.5\nb\tc\nc\td\n", ":1: the number after the space is read as a weight"},
};

START_TEST(an_edge_list_has_many_spellings)
{
    MC_AUTO_MATRIX gsl_matrix *expected = nodes_of("a b 0.5\nb c\nc d\n", (mc_choice){0});
    MC_AUTO_MATRIX gsl_matrix *actual = nodes_of(spellings[_i][0], (mc_choice){0});
    assert_made(actual);
    assert_close(actual, expected, 0);
    if (*spellings[_i][1] == '\0')
        ck_assert_str_eq(notes, "");
    else
        assert_contains(notes, spellings[_i][1]);
}
END_TEST

START_TEST(a_header_that_is_read_as_an_edge_gets_a_note)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = nodes_of("\nsource,target\na,b\nb,c\n", (mc_choice){0});
    ck_assert(mc_has_shape(matrix, 5, 5));
    assert_contains(notes, ":2: no other line has this line's nodes");
}
END_TEST

static const char *const malformed[][2] = {
    {"a b\nb c -1\n", "text:2:5: a weight"},
    {"a b 1\nb a 2\n", "text:2: this edge had the weight 1 before"},
    {"a b 0\nb a 2\n", "text:2: this edge had the weight 0 before"},
    {"a b 1 2\n", "text:1:7"},
    {"a b 0,5\n", "text:1:7"},
    {"a;b;x\n", "text:1:5: a weight"},
    {"New York,Boston\n", "double quotes"},
    {",b,2\n", "text:1:2: a field is empty"},
    {"a,,2\n", "text:1:4: a field is empty"},
    {"a \"\"\n", "text:1:3: a field is empty"},
    {"# nothing\n", "empty"},
};

START_TEST(a_malformed_edge_list_gives_its_place)
{
    ck_assert_ptr_null(nodes_of(malformed[_i][0], (mc_choice){0}));
    assert_contains(context->message, malformed[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, walks_equal_their_definition_however_nodes_are_numbered, 0, 7);
    tcase_add_test(tests, a_sum_that_diverges_is_refused_with_a_safe_bound);
    tcase_add_test(tests, threads_name_the_first_graph_that_diverges);
    tcase_add_test(tests, long_walks_end_once_they_add_nothing_and_have_a_limit);
    tcase_add_loop_test(tests, kernels_between_nodes_equal_their_series, 0, 3);
    tcase_add_loop_test(tests, an_edge_list_has_many_spellings, 0, MC_COUNT(spellings));
    tcase_add_test(tests, a_header_that_is_read_as_an_edge_gets_a_note);
    tcase_add_loop_test(tests, a_malformed_edge_list_gives_its_place, 0, MC_COUNT(malformed));
}

#include "method/causal/kernel_tests.h"
#include "unit/support.h"

#include <gsl/gsl_permutation.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

static void assert_same(const mc_pdag *actual, const mc_pdag *expected)
{
    ck_assert_uint_eq(actual->count, expected->count);
    for (size_t a = 0; a < actual->count; a++)
        ck_assert_uint_eq(actual->arcs[a], expected->arcs[a]);
}

/* A graph from arcs such as "ab bc cb". */
static mc_pdag graph_of(size_t count, const char *arcs)
{
    mc_pdag graph = {count};
    for (size_t i = 0; i < strlen(arcs); i += 3)
        graph.arcs[arcs[i] - 'a'] |= mc_only((size_t)(arcs[i + 1] - 'a'));
    return graph;
}

static void shuffle(size_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        places[i] = i;
    gsl_ran_shuffle(generator, places, count, sizeof *places);
}

static mc_variables moved_set(mc_variables set, const size_t *places)
{
    mc_variables moved = 0;
    for (size_t a = 0; a < MC_MOST_VARIABLES; a++)
        moved |= mc_among(a, set) ? mc_only(places[a]) : 0;
    return moved;
}

static mc_pdag moved_graph(const mc_pdag *graph, const size_t *places)
{
    mc_pdag moved = {graph->count};
    for (size_t a = 0; a < graph->count; a++)
        moved.arcs[places[a]] = moved_set(graph->arcs[a], places);
    return moved;
}

static mc_pdag random_dag(size_t count, double density)
{
    mc_pdag dag = {count};
    for (size_t b = 0; b < count; b++)
        for (size_t a = 0; a < b; a++)
            dag.arcs[a] |= gsl_rng_uniform(generator) < density ? mc_only(b) : 0;
    size_t places[MC_MOST_VARIABLES] = {0};
    shuffle(places, count);
    return moved_graph(&dag, places);
}

/* Joins the variables of a set that are parent and child, or have a child in it. */
static mc_pdag moral_graph(const mc_pdag *dag, mc_variables set)
{
    mc_pdag moral = {dag->count};
    for (size_t a = 0; a < dag->count; a++)
        for (size_t b = 0; b < dag->count; b++)
            if (a != b && ((dag->arcs[a] | mc_only(a)) & (dag->arcs[b] | mc_only(b)) & set) != 0)
                moral.arcs[a] |= mc_only(b);
    return moral;
}

/* d-separation is separation in the moral graph of the ancestors. */
static mc_status oracle(void *data, mc_question *questions, size_t count, mc_context *unused)
{
    (void)unused;
    const mc_pdag *dag = data;
    for (mc_question *asked = questions; asked < questions + count; asked++) {
        mc_variables reached = mc_only(asked->x);
        mc_variables ancestors = reached | mc_only(asked->y) | asked->given;
        for (size_t round = 0; round < dag->count; round++)
            for (size_t a = 0; a < dag->count; a++)
                ancestors |= (dag->arcs[a] & ancestors) != 0 ? mc_only(a) : 0;
        const mc_pdag moral = moral_graph(dag, ancestors);
        for (size_t round = 0; round < dag->count; round++)
            for (size_t a = 0; a < dag->count; a++)
                reached |= mc_among(a, reached) ? moral.arcs[a] & ~asked->given : 0;
        asked->independent = !mc_among(asked->y, reached);
    }
    return MC_OK;
}

static bool are_joined(const mc_pdag *graph, size_t a, size_t b)
{
    return mc_among(b, graph->arcs[a]) || mc_among(a, graph->arcs[b]);
}

static bool have_same_colliders(const mc_pdag *one, const mc_pdag *other)
{
    for (size_t b = 0; b < one->count; b++)
        for (size_t a = 0; a < b; a++)
            if (!are_joined(one, a, b) &&
                (one->arcs[a] & one->arcs[b]) != (other->arcs[a] & other->arcs[b]))
                return false;
    return true;
}

/* The union of all DAGs with the same skeleton and colliders, found by trying every order. */
static mc_pdag class_of(const mc_pdag *dag)
{
    mc_pdag all = {dag->count};
    gsl_permutation *order = gsl_permutation_calloc(dag->count);
    do {
        mc_pdag other = {dag->count};
        for (size_t a = 0; a < dag->count; a++)
            for (size_t b = 0; b < dag->count; b++)
                if (order->data[a] < order->data[b] && are_joined(dag, a, b))
                    other.arcs[a] |= mc_only(b);
        if (have_same_colliders(dag, &other))
            for (size_t a = 0; a < dag->count; a++)
                all.arcs[a] |= other.arcs[a];
    } while (gsl_permutation_next(order) == GSL_SUCCESS);
    gsl_permutation_free(order);
    return all;
}

START_TEST(an_oracle_gives_the_true_class_and_the_moral_graph)
{
    for (size_t trial = 0; trial < 300; trial++) {
        mc_pdag dag = random_dag(2 + trial % 6, gsl_rng_uniform(generator)), found;
        const mc_causal_test test = {dag.count, SIZE_MAX, oracle, &dag};
        const mc_pdag truth = class_of(&dag), moral = moral_graph(&dag, UINT64_MAX);
        assert_ok(mc_pc_search(&test, SIZE_MAX, &found, context));
        assert_same(&found, &truth);
        assert_ok(mc_markov_search(&test, &found, context));
        assert_same(&found, &moral);
    }
}
END_TEST

typedef struct {
    uint64_t salt, rarity; /* one in so many sets separates a pair */
    size_t places[MC_MOST_VARIABLES];
} whims;

/* Answers that fit no DAG, but follow the variables when they move. */
static mc_status whimsical(void *data, mc_question *questions, size_t count, mc_context *unused)
{
    (void)unused;
    const whims *own = data;
    for (mc_question *asked = questions; asked < questions + count; asked++) {
        uint64_t hash = moved_set(mc_only(asked->x) | mc_only(asked->y), own->places) << 16 |
                        moved_set(asked->given, own->places) | own->salt << 32;
        for (size_t round = 0; round < 3; round++)
            hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U;
        asked->independent = (hash >> 32) % (asked->given == 0 ? 3 : own->rarity) == 0;
        asked->strength = asked->given == 0 && !asked->independent ? (double)(hash >> 62) : 0;
    }
    return MC_OK;
}

START_TEST(wrong_answers_give_one_graph_in_any_order)
{
    for (uint64_t trial = 0; trial < 200; trial++) {
        whims own = {trial, trial % 2 == 0 ? 12 : 3};
        const mc_causal_test test = {8, SIZE_MAX, whimsical, &own};
        mc_pdag graphs[2];
        for (size_t i = 0; i < 2; i++) {
            shuffle(own.places, test.variables);
            assert_ok(mc_pc_search(&test, SIZE_MAX, &graphs[i], context));
            graphs[i] = moved_graph(&graphs[i], own.places);
        }
        assert_same(&graphs[0], &graphs[1]);
    }
}
END_TEST

START_TEST(conflicts_and_cycles_stay_undirected)
{
    static const char *const cases[][3] = {
        {"ab ba bc cb cd dc", "ab cb bc dc", "ab bc cb dc"},
        {"ab ba bc cb ca ac ad da", "ab bc ca da", "ab ba bc cb ca ac da"},
    };
    static mc_triples triples;
    mc_pdag graph = graph_of(4, cases[_i][0]);
    const mc_pdag claims = graph_of(4, cases[_i][1]), expected = graph_of(4, cases[_i][2]);
    memcpy(triples.colliders, claims.arcs, sizeof claims.arcs);
    mc_causal_orient(&graph, &triples);
    assert_same(&graph, &expected);
}
END_TEST

/* b and c are joined, and a has lost its edges to both. d is not sure to depend on any. */
START_TEST(sure_dependence_gets_the_likeliest_path)
{
    static const struct {
        mc_pair_record ab, ac;
        const char *arcs;
    } cases[] = {{{0.5, 1}, {0.4, 1}, "ab ba bc cb"},
                 {{0.5, 1}, {0.4, 2}, "ac ca bc cb"},
                 {{0.5, 1}, {0.5, 1}, "ab ba ac ca bc cb"},
                 {{0, 2}, {0, 1}, "bc cb"}};
    static mc_pair_records records;
    records.at[0][1] = cases[_i].ab;
    records.at[0][2] = cases[_i].ac;
    records.at[0][3] = (mc_pair_record){0, 2};
    mc_pdag graph = graph_of(4, "bc cb");
    const mc_pdag expected = graph_of(4, cases[_i].arcs);
    mc_causal_reconnect(&graph, &records);
    assert_same(&graph, &expected);
}
END_TEST

START_TEST(depth_and_work_are_bounded)
{
    mc_pdag diamond = graph_of(4, "ab ac bd cd"), found;
    mc_causal_test test = {4, SIZE_MAX, oracle, &diamond};
    for (size_t depth = 0; depth < 3; depth++) {
        assert_ok(mc_pc_search(&test, depth, &found, context));
        ck_assert(are_joined(&found, 1, 2) == (depth < 1));
        ck_assert(are_joined(&found, 0, 3) == (depth < 2));
    }
    test.most_questions = 10;
    ck_assert_int_eq(mc_pc_search(&test, SIZE_MAX, &found, context), MC_BAD_DATA);
    assert_contains(context->message, "--depth");
}
END_TEST

enum { CHAIN, FORK, COLLIDER, STRUCTURES };

static void draw(int structure, double *row)
{
    const double u = gsl_ran_ugaussian(generator), v = gsl_ran_ugaussian(generator);
    const double square = u * u + gsl_ran_gaussian(generator, 0.5);
    const double rows[STRUCTURES][3] = {[CHAIN] = {u, square, 2 * tanh(square) + v / 2},
                                        [FORK] = {square, u, 2 * sin(u) + v / 2},
                                        [COLLIDER] = {u, square + 2 * sin(v), v}};
    memcpy(row, rows[structure], sizeof rows[structure]);
}

static mc_pdag search_in(const gsl_matrix *data)
{
    MC_AUTO_KERNEL_TESTS mc_causal_test test = {0};
    mc_pdag graph;
    assert_ok(mc_kernel_tests_prepare(data, 0.05, &test, context));
    assert_ok(mc_pc_search(&test, SIZE_MAX, &graph, context));
    return graph;
}

START_TEST(nonlinear_structures_are_found)
{
    const mc_pdag truth = graph_of(3, _i == COLLIDER ? "ab cb" : "ab ba bc cb");
    MC_AUTO_MATRIX gsl_matrix *data = mc_matrix_new(300, 3, context);
    size_t right = 0;
    for (size_t trial = 0; trial < 15; trial++) {
        for (size_t i = 0; i < data->size1; i++)
            draw(_i, mc_row(data, i));
        const mc_pdag found = search_in(data);
        right += memcmp(found.arcs, truth.arcs, sizeof truth.arcs) == 0;
    }
    ck_assert_uint_ge(right, 12);
    ck_assert_str_eq(notes, "");
}
END_TEST

/* d and e are near copies of c, so given them c seems to have little to do with its causes. */
START_TEST(near_copies_of_an_effect_do_not_hide_its_causes)
{
    enum { A, B, C, D, E, COLUMNS };
    const mc_pdag truth = graph_of(COLUMNS, "ac bc cd ce");
    MC_AUTO_MATRIX gsl_matrix *data = mc_matrix_new(800, COLUMNS, context);
    size_t right = 0;
    for (size_t trial = 0; trial < 10; trial++) {
        for (size_t i = 0; i < data->size1; i++) {
            double *row = mc_row(data, i);
            for (size_t j = 0; j < COLUMNS; j++)
                row[j] = gsl_ran_gaussian(generator, j < C ? 1 : 0.25);
            row[C] += row[A] + row[B];
            row[D] += row[C];
            row[E] += row[C];
        }
        const mc_pdag found = search_in(data);
        bool same = true;
        for (size_t b = 0; b < COLUMNS; b++)
            for (size_t a = 0; a < b; a++)
                same &= are_joined(&found, a, b) == are_joined(&truth, a, b);
        right += same;
    }
    ck_assert_uint_ge(right, 7);
}
END_TEST

START_TEST(order_scale_threads_and_budget_change_nothing)
{
    enum { ROWS = 120, COLUMNS = 8, CONSTANT = 6, COPY = 7 };
    MC_AUTO_MATRIX gsl_matrix *data = mc_matrix_new(ROWS, COLUMNS, context);
    MC_AUTO_MATRIX gsl_matrix *moved = mc_matrix_new(ROWS, COLUMNS, context);
    size_t places[MC_MOST_VARIABLES] = {0};
    shuffle(places, COLUMNS);
    for (size_t i = 0; i < ROWS; i++) {
        double *row = mc_row(data, i);
        draw(COLLIDER, row);
        draw(CHAIN, row + 3);
        row[CONSTANT] = 0.1;
        row[COPY] = row[3];
        for (size_t j = 0; j < COLUMNS; j++)
            mc_row(moved, i)[places[j]] = ldexp(row[j], j % 2 == 0 ? 900 : -900);
    }
    mc_context_set_threads(context, 3);
    const mc_pdag first = search_in(data), expected = moved_graph(&first, places);
    ck_assert_uint_eq(first.arcs[CONSTANT], 0);
    ck_assert(are_joined(&first, 3, COPY));
    mc_context_set_threads(context, 1);
    context->memory = 650000;
    const mc_pdag second = search_in(moved);
    assert_same(&second, &expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_oracle_gives_the_true_class_and_the_moral_graph);
    tcase_add_test(tests, wrong_answers_give_one_graph_in_any_order);
    tcase_add_loop_test(tests, conflicts_and_cycles_stay_undirected, 0, 2);
    tcase_add_loop_test(tests, sure_dependence_gets_the_likeliest_path, 0, 4);
    tcase_add_test(tests, depth_and_work_are_bounded);
    tcase_add_loop_test(tests, nonlinear_structures_are_found, 0, STRUCTURES);
    tcase_add_test(tests, near_copies_of_an_effect_do_not_hide_its_causes);
    tcase_add_test(tests, order_scale_threads_and_budget_change_nothing);
}

/* The PC algorithm in the form of Colombo and Maathuis (2014), whose result does not depend on the
 * order of the variables, over any test of conditional independence. */
#ifndef MERCER_METHOD_CAUSAL_SEARCH_H
#define MERCER_METHOD_CAUSAL_SEARCH_H

#include "base/memory.h"
#include "mercer/causal.h"

#include <stdint.h>

enum { MC_MOST_VARIABLES = 64 };

/* A set of variables, with a bit for each. */
typedef uint64_t mc_variables;

static inline mc_variables mc_only(size_t variable)
{
    return (mc_variables)1 << variable;
}

static inline bool mc_among(size_t variable, mc_variables set)
{
    return (set & mc_only(variable)) != 0;
}

static inline size_t mc_variable_count(mc_variables set)
{
    return (size_t)__builtin_popcountll(set);
}

/* A partially directed graph. If b is among arcs[a] there is an edge a -> b, or a -- b if a is
 * among arcs[b] too. */
typedef struct {
    size_t count;
    mc_variables arcs[MC_MOST_VARIABLES];
} mc_pdag;

/* Are x and y independent, given the set? */
typedef struct {
    mc_variables given;
    size_t x, y;
    bool independent;
    bool is_doubtful; /* the test had too few items, or too low a rank, to be trusted */
    double strength;  /* of a dependence that is beyond doubt with nothing given; else it stays 0 */
} mc_question;

/* A test answers many questions at a time. Those with the same given set come together. */
typedef struct {
    size_t variables; /* at most MC_MOST_VARIABLES */
    size_t most_questions;
    mc_status (*answer)(void *data, mc_question *questions, size_t count, mc_context *context);
    void *data;
} mc_causal_test;

/* Finds the equivalence class, given at most depth variables at a time. A stage that could take
 * the search past most_questions is refused before it starts. */
mc_status mc_pc_search(const mc_causal_test *test, size_t depth, mc_pdag *graph,
                       mc_context *context);

/* Joins each two variables unless they are independent given all the rest. */
mc_status mc_markov_search(const mc_causal_test *test, mc_pdag *graph, mc_context *context);

/* How the tests of a pair went. */
typedef struct {
    double strength; /* as in mc_question */
    size_t level;    /* the size of the set that separated the two, if one did */
} mc_pair_record;

/* The pair of x and a later y is at[x][y]. */
typedef struct {
    mc_pair_record at[MC_MOST_VARIABLES][MC_MOST_VARIABLES];
} mc_pair_records;

/* Gives a skeleton back some edges, until a path joins each two variables that surely depend on
 * each other. */
void mc_causal_reconnect(mc_pdag *graph, const mc_pair_records *records);

/* What the tests say of the unshielded triples: the paths a -- b -- c whose ends are not joined. A
 * triple on which they are evenly divided is in neither table. */
typedef struct {
    mc_variables colliders[MC_MOST_VARIABLES];                       /* [a] has b if a -> b <- c */
    mc_variables noncolliders[MC_MOST_VARIABLES][MC_MOST_VARIABLES]; /* [a][b] has c if not so */
} mc_triples;

/* Orients the colliders of a skeleton, then applies Meek's rules. An edge that would get both
 * directions, or that would lie on a cycle, stays undirected. */
void mc_causal_orient(mc_pdag *graph, const mc_triples *triples);

/* Sets the edges of a graph that has its variables, sorted by their names. */
mc_status mc_list_edges(const mc_pdag *found, mc_causal_graph *graph, mc_context *context);

#endif

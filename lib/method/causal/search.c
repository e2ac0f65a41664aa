#include "method/causal/search.h"

#include "base/intern.h"

#include <stdlib.h>

/* Between batches, the questions on edges that have been removed are dropped. */
enum { SETS_IN_BATCH = 16 };

typedef struct {
    const mc_causal_test *test;
    mc_pdag *graph; /* loses the edge of each pair that proves independent */
    size_t depth;
    size_t level; /* the size of the conditioning sets that are being listed */
    mc_question *questions;
    size_t count, capacity;
    size_t listed;                /* in all stages so far */
    mc_interner asked, separated; /* the questions answered, and those answered with yes */
    mc_pair_records *records;     /* borrowed; NULL if none are kept */
} search;

static void search_clear(search *state)
{
    free(state->questions);
    mc_interner_clear(&state->asked);
    mc_interner_clear(&state->separated);
}

typedef bool pair_filter(const mc_pdag *graph, size_t x, size_t y);

typedef struct {
    uint64_t given, x, y;
} question_key;

static bool is_in(const mc_interner *record, const mc_question *question)
{
    const question_key key = {question->given, question->x, question->y};
    return mc_intern_find(record, &key, sizeof key, &(uint32_t){0});
}

static int by_given_set(const void *first, const void *second)
{
    const mc_question *a = first, *b = second;
    return (a->given > b->given) - (a->given < b->given);
}

static void record_answer(const search *state, const mc_question *question)
{
    if (state->records == NULL)
        return;
    mc_pair_record *record = &state->records->at[question->x][question->y];
    if (question->given == 0)
        record->strength = question->strength;
    if (question->independent)
        record->level = state->level;
}

/* Tests a batch, records the answers, and removes the edges of the independent pairs. */
static mc_status ask_batch(search *state, mc_question *batch, size_t count, mc_context *context)
{
    MC_TRY(state->test->answer(state->test->data, batch, count, context));
    for (const mc_question *question = batch; question < batch + count; question++) {
        const question_key key = {question->given, question->x, question->y};
        MC_TRY(mc_intern(&state->asked, &key, sizeof key, &(uint32_t){0}, context));
        record_answer(state, question);
        if (!question->independent)
            continue;
        MC_TRY(mc_intern(&state->separated, &key, sizeof key, &(uint32_t){0}, context));
        state->graph->arcs[question->x] &= ~mc_only(question->y);
        state->graph->arcs[question->y] &= ~mc_only(question->x);
    }
    return MC_OK;
}

/* Asks the listed questions in batches that share their conditioning sets. It skips those that were
 * asked before, and those whose pairs are no longer wanted. */
static mc_status ask(search *state, pair_filter *wanted, const char *task, mc_context *context)
{
    const size_t total = state->count;
    if (total == 0)
        return MC_OK;
    qsort(state->questions, total, sizeof(mc_question), by_given_set);
    MC_AUTO mc_question *batch = mc_allocate_raw(total, sizeof *batch, context);
    if (batch == NULL)
        return MC_NO_MEMORY;
    for (size_t next = 0; next < total;) {
        size_t count = 0;
        for (size_t sets = 0; next < total; next++) {
            const mc_question *question = &state->questions[next];
            if (!wanted(state->graph, question->x, question->y) || is_in(&state->asked, question))
                continue;
            sets += count == 0 || question->given != batch[count - 1].given;
            if (sets > SETS_IN_BATCH)
                break;
            batch[count++] = *question;
        }
        MC_TRY(ask_batch(state, batch, count, context));
        mc_progress(context, task, (double)next, (double)total);
    }
    return MC_OK;
}

static mc_status list_question(search *state, mc_question question, mc_context *context)
{
    const size_t most = state->test->most_questions;
    if (++state->listed > most)
        return mc_fail(context, MC_BAD_DATA,
                       "the search would pass the limit of %zu tests for these rows, with %zu "
                       "variable%s given; %s",
                       most, state->level, mc_plural(state->level),
                       state->level > 0 && state->depth > 0
                           ? "lower --depth, or choose fewer columns with -f"
                           : "use fewer rows, or choose fewer columns with -f");
    MC_TRY(mc_reserve(&state->questions, &state->capacity, state->count + 1, sizeof question,
                      context));
    state->questions[state->count++] = question;
    return MC_OK;
}

/* The members of a set whose indices in it are the bits of the choice. */
static mc_variables choose(mc_variables set, uint64_t choice)
{
    mc_variables chosen = 0;
    for (; choice != 0; choice >>= 1, set &= set - 1)
        chosen |= (choice & 1) != 0 ? set & -set : 0;
    return chosen;
}

/* The next larger number with as many bits set. After 0 there is none. */
static uint64_t next_choice(uint64_t choice)
{
    if (choice == 0)
        return UINT64_MAX;
    const uint64_t lowest = choice & -choice, carried = choice + lowest;
    return carried | ((choice ^ carried) / lowest >> 2);
}

/* Lists a pair with each set of the present size that lies among the neighbours of either one. */
static mc_status list_pair(search *state, size_t x, size_t y, mc_context *context)
{
    const mc_variables sides[] = {state->graph->arcs[x] & ~mc_only(y),
                                  state->graph->arcs[y] & ~mc_only(x)};
    for (size_t side = 0; side < MC_COUNT(sides); side++)
        for (uint64_t choice = mc_only(state->level) - 1;
             choice < mc_only(mc_variable_count(sides[side])); choice = next_choice(choice)) {
            const mc_variables given = choose(sides[side], choice);
            if (side == 0 || (given & ~sides[0]) != 0)
                MC_TRY(list_question(state, (mc_question){given, x, y}, context));
        }
    return MC_OK;
}

static bool are_joined(const mc_pdag *graph, size_t x, size_t y)
{
    return mc_among(y, graph->arcs[x]);
}

static bool end_unshielded_triple(const mc_pdag *graph, size_t x, size_t y)
{
    return !are_joined(graph, x, y) && (graph->arcs[x] & graph->arcs[y]) != 0;
}

static mc_status list_pairs(search *state, pair_filter *wanted, mc_context *context)
{
    for (size_t y = 0; y < state->graph->count; y++)
        for (size_t x = 0; x < y; x++)
            if (wanted(state->graph, x, y))
                MC_TRY(list_pair(state, x, y, context));
    return MC_OK;
}

/* A level is listed before any edge is removed, so the skeleton does not depend on the order. */
static mc_status test_edges(search *state, mc_context *context)
{
    state->count = 0;
    MC_TRY(list_pairs(state, are_joined, context));
    return ask(state, are_joined, "testing edges", context);
}

/* Each set that separates x and y votes on whether b lies between them or is their effect. */
static void classify_triple(const search *state, const mc_question *separations, size_t count,
                            size_t b, mc_triples *triples)
{
    const size_t x = separations->x, y = separations->y;
    if (!are_joined(state->graph, x, b) || !are_joined(state->graph, y, b))
        return;
    size_t holding = 0;
    for (size_t i = 0; i < count; i++)
        holding += mc_among(b, separations[i].given);
    if (2 * holding < count) {
        triples->colliders[x] |= mc_only(b);
        triples->colliders[y] |= mc_only(b);
    } else if (2 * holding > count) {
        triples->noncolliders[x][b] |= mc_only(y);
        triples->noncolliders[y][b] |= mc_only(x);
    }
}

static int by_pair(const void *first, const void *second)
{
    const mc_question *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static void classify_triples(search *state, mc_triples *triples)
{
    mc_question *separations = state->questions;
    size_t count = 0;
    for (size_t i = 0; i < state->count; i++)
        if (is_in(&state->separated, &state->questions[i]))
            separations[count++] = state->questions[i];
    if (count > 0)
        qsort(separations, count, sizeof *separations, by_pair);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_pair(&separations[first], &separations[end]) == 0)
            end++;
        for (size_t b = 0; b < state->graph->count; b++)
            classify_triple(state, separations + first, end - first, b, triples);
    }
}

static mc_status find_directions(search *state, mc_context *context)
{
    state->count = 0;
    for (state->level = 0; state->level <= state->depth; state->level++)
        MC_TRY(list_pairs(state, end_unshielded_triple, context));
    MC_TRY(ask(state, end_unshielded_triple, "testing colliders", context));
    MC_AUTO mc_triples *triples = mc_allocate(1, sizeof *triples, context);
    if (triples == NULL)
        return MC_NO_MEMORY;
    classify_triples(state, triples);
    mc_causal_orient(state->graph, triples);
    return MC_OK;
}

static mc_pdag complete_graph(size_t count)
{
    mc_pdag graph = {.count = count};
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            graph.arcs[a] |= a != b ? mc_only(b) : 0;
    return graph;
}

mc_status mc_pc_search(const mc_causal_test *test, size_t depth, mc_pdag *graph,
                       mc_context *context)
{
    *graph = complete_graph(test->variables);
    MC_AUTO mc_pair_records *records = mc_allocate(1, sizeof *records, context);
    if (records == NULL)
        return MC_NO_MEMORY;
    MC_CLEANUP(search_clear)
    search state = {test, graph, mc_min(depth, MC_MOST_VARIABLES - 2), .records = records};
    for (; state.level <= state.depth; state.level++)
        MC_TRY(test_edges(&state, context));
    mc_causal_reconnect(graph, records);
    state.records = NULL; /* the tests of directions are not recorded */
    return find_directions(&state, context);
}

mc_status mc_markov_search(const mc_causal_test *test, mc_pdag *graph, mc_context *context)
{
    *graph = complete_graph(test->variables);
    MC_CLEANUP(search_clear)
    search state = {test, graph, .level = mc_max(graph->count, 2) - 2};
    return test_edges(&state, context);
}

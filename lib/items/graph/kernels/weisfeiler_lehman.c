/* The Weisfeiler-Lehman subtree kernel (Shervashidze et al., 2011). A node's colour in round 0 is
 * its label. In each later round it is its last colour with its neighbours' last colours, sorted.
 * Colours are the features, and each is named by its round and the tree that it stands for, like
 * 2:H(O(H H)). With edge labels, each neighbour's colour goes with the label of its edge.
 *
 * The optimal assignment kernel (Kriege, Giscard and Wilson, 2016) on those colours is the sum,
 * over colours, of the lesser of the two graphs' counts. That is a dot product too, if a colour
 * that comes c times stands for c features: its first occurrence, its second, and so on.
 *
 * Limits: graphs with n nodes and m edges in all take (p + 1) (n + 2m) steps, and more than 10^9
 * are refused, which also keeps a graph's counts below 2^32. The counts must fit the memory budget.
 * Names grow exponentially with p, up to MC_MAX_FEATURE_TEXT in all. */
#include "items/graph/kernels/counts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS };
enum { MAX_WORK = 1000000000, MOST_ROUNDS = 100000, FEW_NEIGHBORS = 48 };

/* A colour's key. In round 0 it has the label for its last colour, and no neighbours. */
enum { ROUND, LAST_COLOR, NEIGHBORS };

/* What a key holds for each neighbour, if edges have labels. */
typedef struct {
    uint32_t color, label;
} branch;
enum { BRANCH_WORDS = sizeof(branch) / sizeof(uint32_t) };

/* The key of a colour's second or later occurrence. The first is the colour's own feature. */
enum { COLOR = ROUND + 1, MARK, OCCURRENCE, REPEAT_WORDS };
static const uint32_t repeat_mark = UINT32_MAX; /* which is no neighbour's colour */

/* The nodes of a buffer's graphs, counted from the first of them. */
typedef struct {
    mc_count_buffer *buffer;
    const mc_graphs *graphs;
    size_t first, nodes;
    uint32_t *colors; /* of each in the last round */
    mc_query *keys;   /* of each in this round */
    uint32_t *words;  /* of those keys */
    uint32_t *spare;  /* as long as the colours */
} refinement;

static void sort_by_insertion(uint32_t *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint32_t value = values[i];
        size_t index = i;
        for (; index > 0 && values[index - 1] > value; index--)
            values[index] = values[index - 1];
        values[index] = value;
    }
}

static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t count, unsigned shift)
{
    size_t starts[UCHAR_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift & UCHAR_MAX) + 1]++;
    for (size_t byte = 1; byte <= UCHAR_MAX; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & UCHAR_MAX]++] = from[i];
}

/* Long lists get a radix sort, so that a node of high degree takes linear time. */
static void sort_colors(uint32_t *colors, uint32_t *spare, size_t count)
{
    if (count <= FEW_NEIGHBORS) {
        sort_by_insertion(colors, count);
        return;
    }
    for (unsigned shift = 0; shift < CHAR_BIT * sizeof *colors; shift += 2 * CHAR_BIT) {
        sort_by_byte(colors, spare, count, shift);
        sort_by_byte(spare, colors, count, shift + CHAR_BIT);
    }
}

static int compare_branches(const void *first, const void *second)
{
    const branch *a = first, *b = second;
    return a->color != b->color ? (a->color > b->color) - (a->color < b->color)
                                : (a->label > b->label) - (a->label < b->label);
}

/* Lists the branches of count edges from the given one on, sorted. */
static void write_branches(const mc_graphs *graphs, size_t edge, size_t count,
                           const uint32_t *colors, branch *branches)
{
    for (size_t k = 0; k < count; k++) {
        const branch next = {colors[graphs->neighbors[edge + k]], graphs->edge_labels[edge + k]};
        size_t index = k;
        for (; count <= FEW_NEIGHBORS && index > 0 &&
               compare_branches(&branches[index - 1], &next) > 0;
             index--)
            branches[index] = branches[index - 1];
        branches[index] = next;
    }
    if (count > FEW_NEIGHBORS)
        qsort(branches, count, sizeof *branches, compare_branches);
}

static size_t words_per_neighbor(const mc_graphs *graphs)
{
    return graphs->edge_labels != NULL ? BRANCH_WORDS : 1;
}

/* Writes the keys of a graph's nodes from the given word on, and gives the word after them. */
static uint32_t *write_keys(const refinement *job, size_t graph, uint32_t round, uint32_t *key)
{
    const mc_graphs *graphs = job->graphs;
    const size_t first = graphs->starts[graph];
    const size_t *edge_starts = graphs->edge_starts + first;
    const uint32_t *last = round > 0 ? job->colors + (first - job->first) : graphs->labels + first;
    for (size_t node = 0; node < graphs->starts[graph + 1] - first; node++) {
        const size_t degree = round > 0 ? edge_starts[node + 1] - edge_starts[node] : 0;
        key[ROUND] = round;
        key[LAST_COLOR] = last[node];
        if (graphs->edge_labels != NULL) {
            write_branches(graphs, edge_starts[node], degree, last, (branch *)(key + NEIGHBORS));
        } else {
            for (size_t k = 0; k < degree; k++)
                key[NEIGHBORS + k] = last[graphs->neighbors[edge_starts[node] + k]];
            sort_colors(key + NEIGHBORS, job->spare, degree);
        }
        const size_t length = NEIGHBORS + degree * words_per_neighbor(graphs);
        job->keys[first - job->first + node] = mc_query_of(key, length * sizeof *key);
        key += length;
    }
    return key;
}

/* Counts a graph's colours by sorting them, reusing the storage of the keys. */
static void buffer_colors(const refinement *job, size_t graph)
{
    const size_t *starts = job->graphs->starts + graph;
    const size_t nodes = starts[1] - starts[0];
    uint32_t *sorted =
        memcpy(job->words, job->colors + (starts[0] - job->first), nodes * sizeof *sorted);
    sort_colors(sorted, job->spare, nodes);
    for (size_t start = 0, end = 1; end <= nodes; end++)
        if (end == nodes || sorted[end] != sorted[start]) {
            mc_buffer_add(job->buffer, graph, (mc_term){sorted[start], (uint32_t)(end - start)});
            start = end;
        }
}

static mc_status count_round(const refinement *job, uint32_t round, mc_context *context)
{
    mc_count_buffer *buffer = job->buffer;
    uint32_t *words = job->words;
    for (size_t g = buffer->first; g < buffer->end; g++)
        words = write_keys(job, g, round, words);
    MC_TRY(mc_buffer_intern(buffer, job->keys, job->nodes, context));
    for (size_t node = 0; node < job->nodes; node++)
        job->colors[node] = job->keys[node].number;
    for (size_t g = buffer->first; g < buffer->end; g++)
        buffer_colors(job, g);
    return MC_OK;
}

/* Turns each of a round's counts, which begin at the given entry, into so many counts of 1. */
static mc_status split_counts(const refinement *job, uint32_t round, size_t first,
                              mc_context *context)
{
    mc_count_buffer *buffer = job->buffer;
    const size_t end = buffer->count;
    size_t repeats = 0;
    for (size_t i = first; i < end; i++)
        for (uint32_t k = 2; k <= buffer->entries[i].term.count; k++, repeats++) {
            uint32_t *key = job->words + repeats * REPEAT_WORDS;
            key[ROUND] = round;
            key[COLOR] = buffer->entries[i].term.feature;
            key[MARK] = repeat_mark;
            key[OCCURRENCE] = k;
            job->keys[repeats] = mc_query_of(key, REPEAT_WORDS * sizeof *key);
        }
    MC_TRY(mc_buffer_intern(buffer, job->keys, repeats, context));
    const mc_query *repeat = job->keys;
    for (mc_count_entry *entry = buffer->entries + first; entry < buffer->entries + end; entry++)
        for (; entry->term.count > 1; entry->term.count--, repeat++)
            mc_buffer_add(buffer, entry->graph, (mc_term){repeat->number, 1});
    return MC_OK;
}

static mc_status check_work(const mc_kernel *kernel, mc_context *context)
{
    const mc_graphs *graphs = mc_graphs_of(kernel);
    const size_t nodes = graphs->starts[graphs->count];
    const double work =
        (kernel->parameters[STEPS] + 1) * (double)(nodes + graphs->edge_starts[nodes]);
    if (nodes > 0 && kernel->parameters[STEPS] > MOST_ROUNDS)
        return mc_fail(context, MC_BAD_DATA,
                       "the %s kernel has a limit of %d rounds; in kgraph, lower -p",
                       kernel->formula->name, MOST_ROUNDS);
    if (work <= MAX_WORK)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the rounds visit %.3g nodes and ends of edges, over the limit of %.3g; "
                   "lower kgraph -p or use fewer graphs",
                   work, (double)MAX_WORK);
}

static mc_status count_colors(mc_count_buffer *buffer, mc_context *context)
{
    const mc_graphs *graphs = mc_graphs_of(buffer->kernel);
    const size_t first = graphs->starts[buffer->first];
    const size_t nodes = graphs->starts[buffer->end] - first;
    const size_t ends = graphs->edge_starts[first + nodes] - graphs->edge_starts[first];
    const bool assigns = mc_counting_kind_of(buffer->kernel) == &mc_optimal_assignment;
    const size_t words = mc_max(NEIGHBORS * nodes + words_per_neighbor(graphs) * ends,
                                assigns ? REPEAT_WORDS * nodes : 0);
    MC_AUTO mc_query *keys = mc_allocate_raw(nodes, sizeof *keys, context);
    MC_AUTO uint32_t *workspace = mc_allocate_raw(2 * nodes + words, sizeof *workspace, context);
    if (keys == NULL || workspace == NULL)
        return MC_NO_MEMORY;
    const refinement job = {
        buffer, graphs, first, nodes, workspace, keys, workspace + 2 * nodes, workspace + nodes};
    const size_t last = (size_t)buffer->kernel->parameters[STEPS];
    for (uint32_t round = 0; nodes > 0 && round <= last; round++) {
        const size_t before = buffer->count;
        MC_TRY(count_round(&job, round, context));
        if (assigns)
            MC_TRY(split_counts(&job, round, before, context));
        /* Colours only ever split, so no round has fewer entries than the one before. */
        MC_TRY(mc_buffer_check_memory(buffer, (last - round) * (buffer->count - before), context));
    }
    return MC_OK;
}

/* The name of an earlier colour, without its round. */
static mc_span tree_of(const mc_naming *name, uint32_t color)
{
    mc_span text = mc_interned_text(&name->earlier, color);
    mc_span_take(&text, ":");
    return text;
}

typedef struct {
    mc_span label, tree;
} branch_text;

static int by_text(const void *first, const void *second)
{
    const branch_text *a = first, *b = second;
    const int order = mc_compare_texts(a->label, b->label);
    return order != 0 ? order : mc_compare_texts(a->tree, b->tree);
}

static mc_status name_branches(mc_naming *name, mc_context *context)
{
    const size_t words = words_per_neighbor(mc_graphs_of(name->kernel));
    const size_t count = (name->key_length - NEIGHBORS) / words;
    const bool labelled = words == BRANCH_WORDS;
    MC_AUTO branch_text *branches = mc_allocate(count, sizeof *branches, context);
    if (branches == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0; k < count; k++) {
        const uint32_t *neighbor = name->key + NEIGHBORS + k * words;
        branches[k].tree = tree_of(name, neighbor[0]);
        if (labelled)
            branches[k].label = mc_graph_label(name->kernel, neighbor[1]);
    }
    qsort(branches, count, sizeof *branches, by_text);
    for (size_t k = 0; k < count; k++) {
        MC_TRY(mc_naming_add(name, k == 0 ? "(" : " ", 1, context));
        if (labelled)
            MC_TRY(mc_naming_add_edge(name, &branches[k].label, 1, context));
        MC_TRY(mc_naming_add(name, branches[k].tree.data, branches[k].tree.size, context));
    }
    return mc_naming_add(name, ")", 1, context);
}

static mc_status name_color(mc_naming *name, mc_context *context)
{
    if (name->key[ROUND] == 0)
        return mc_naming_add_label(name, name->key[LAST_COLOR], context);
    mc_span tree = tree_of(name, name->key[LAST_COLOR]);
    const mc_span root = mc_span_take(&tree, "(");
    MC_TRY(mc_naming_add(name, root.data, root.size, context));
    return name->key_length > NEIGHBORS ? name_branches(name, context) : MC_OK;
}

static mc_status name_occurrence(mc_naming *name, mc_context *context)
{
    if (name->key_length != REPEAT_WORDS || name->key[MARK] != repeat_mark)
        return name_color(name, context);
    const mc_span tree = tree_of(name, name->key[COLOR]);
    MC_TRY(mc_naming_add(name, tree.data, tree.size, context));
    char count[16];
    const int length = snprintf(count, sizeof count, " >=%u", name->key[OCCURRENCE]);
    return mc_naming_add(name, count, (size_t)length, context);
}

const mc_counting_kind mc_weisfeiler_lehman = {
    {{"wl", "shared Weisfeiler-Lehman subtrees of rounds 0 to p", {{"steps", 3, MC_WHOLE_FROM_0}}},
     MC_GRAPH_COUNT_FUNCTIONS},
    .check = check_work,
    .count = count_colors,
    .write_name = name_color,
};

const mc_counting_kind mc_optimal_assignment = {
    {{"wloa",
      "the best matching of nodes by their Weisfeiler-Lehman subtrees of rounds 0 to p",
      {{"steps", 3, MC_WHOLE_FROM_0}}},
     MC_GRAPH_COUNT_FUNCTIONS},
    .check = check_work,
    .count = count_colors,
    .write_name = name_occurrence,
};

/* The leaf for graphs. */
#ifndef MERCER_ITEMS_GRAPH_GRAPHS_H
#define MERCER_ITEMS_GRAPH_GRAPHS_H

#include "items/common/kind.h"
#include "items/common/storage.h"
#include "mercer/graph.h"

/* Undirected graphs with labelled nodes, whose nodes are numbered one graph after another. An edge
 * is listed at both its ends, a loop once, and none twice. A graph may have no nodes. */
typedef struct {
    size_t count;
    size_t *starts;        /* of each graph's nodes, and then the end of the last */
    uint32_t *labels;      /* of each node: a number in the vocabulary */
    size_t *edge_starts;   /* of each node's neighbours, and then the end of the last */
    uint32_t *neighbors;   /* counted from the first node of their graph, in increasing order */
    uint32_t *edge_labels; /* beside each neighbour, in the same vocabulary; or NULL */
} mc_graphs;

/* One of them, with its nodes counted from 0. It borrows their arrays. */
typedef struct {
    size_t size;
    const uint32_t *labels;
    const size_t *edge_starts;
    const uint32_t *neighbors;
    const uint32_t *edge_labels;
} mc_graph;

static inline mc_graph mc_graph_at(const mc_graphs *graphs, size_t item)
{
    const size_t first = graphs->starts[item];
    return (mc_graph){graphs->starts[item + 1] - first, graphs->labels + first,
                      graphs->edge_starts + first, graphs->neighbors, graphs->edge_labels};
}

static inline size_t mc_degree(mc_graph graph, size_t node)
{
    return graph.edge_starts[node + 1] - graph.edge_starts[node];
}

static inline size_t mc_total_degree(mc_graph graph)
{
    return graph.edge_starts[graph.size] - graph.edge_starts[0];
}

enum { MC_MAX_GRAPH_NODES = INT32_MAX }; /* in all the graphs of a leaf */

/* The data of an item set. One of new items has the first two members only. It numbers labels as
 * the training set does, and those that training lacks after them. A node or edge with no label
 * has the empty one. */
typedef struct {
    mc_graphs graphs;
    mc_interner labels; /* the text of each; for new items, of those that training lacks */

    mc_graph_format format;
    size_t field;
    bool header;
    bool has_edge_labels;
} mc_graph_set;

extern const mc_kernel_type mc_graph_type;
extern const mc_formula *const mc_graph_formulas[];
extern const mc_kind mc_walks;

/* The kernels of mc_graph_read_nodes. */
extern const mc_formula *const mc_node_formulas[];

/* The text of one of this leaf's labels. */
static inline mc_span mc_graph_label(const mc_kernel *kernel, uint32_t label)
{
    const mc_graph_set *set = mc_row_items(kernel), *training = mc_column_items(kernel);
    return mc_vocabulary_text(&training->labels, &set->labels, label);
}

static inline size_t mc_graph_label_count(const mc_kernel *kernel)
{
    const mc_graph_set *set = mc_row_items(kernel), *training = mc_column_items(kernel);
    return mc_vocabulary_size(&training->labels, &set->labels);
}

static inline const mc_graphs *mc_graphs_of(const mc_kernel *kernel)
{
    return &((const mc_graph_set *)mc_row_items(kernel))->graphs;
}

extern const mc_item_reader mc_graph_reader;
void mc_graph_set_clear(void *data);

#endif

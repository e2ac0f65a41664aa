/* Puts graphs into a leaf, a node and an edge at a time. */
#ifndef MERCER_ITEMS_GRAPH_BUILDER_H
#define MERCER_ITEMS_GRAPH_BUILDER_H

#include "items/graph/graphs.h"

/* An edge in one direction. */
typedef struct {
    uint32_t from, to;
} mc_arc;

/* It borrows its first three members; the rest begin as zeros. Nodes are counted from 0 within the
 * open graph, which is the one after the last that was ended. */
typedef struct {
    mc_graph_set *set;
    const mc_graph_set *training; /* may be the set itself */
    mc_context *context;

    size_t first_node; /* of the open graph, among all */
    uint32_t nodes;    /* in the open graph */
    mc_arc *arcs;      /* likewise */
    size_t arc_count, arc_capacity;
    mc_interner labelled_edges; /* of the open graph, each as its arc from the lower node */
    uint32_t *label_of_edge;    /* for each of those */
    size_t labelled_capacity;
    bool saw_edge_label; /* in any graph, even if it was dropped */
    size_t start_capacity, label_capacity, edge_start_capacity, neighbor_capacity;
    size_t edge_label_capacity;
} mc_graph_builder;

#define MC_AUTO_GRAPH_BUILDER MC_CLEANUP(mc_graph_builder_clear)
void mc_graph_builder_clear(mc_graph_builder *builder);

/* Makes the leaf a valid one with no graphs. */
mc_status mc_graph_builder_begin(mc_graph_builder *builder);

mc_status mc_graph_add_nodes(mc_graph_builder *builder, size_t count);

/* The number of a label, or UINT32_MAX if neither training nor any graph so far has it. */
uint32_t mc_graph_find_label(const mc_graph_builder *builder, mc_span text);

/* The text is in Normalization Form C. If the node has another label already it keeps that, and
 * *agrees is false. */
mc_status mc_graph_label_node(mc_graph_builder *builder, uint32_t node, mc_span text, bool *agrees);

/* An edge may be added more than once, and from either end. */
mc_status mc_graph_add_edge(mc_graph_builder *builder, uint32_t from, uint32_t to);

/* The same with a label, as for a node. It is dropped if the training set has no edge labels. */
mc_status mc_graph_add_labelled_edge(mc_graph_builder *builder, mc_arc edge, mc_span text,
                                     bool *agrees);

mc_status mc_graph_end(mc_graph_builder *builder);

/* Takes the open graph's nodes and edges away. */
void mc_graph_abandon(mc_graph_builder *builder);

/* Adds all the labels of a leaf that is not bound, in their order, and copies of some of its
 * graphs. The open graph has no nodes. */
mc_status mc_graph_append(mc_graph_builder *builder, const mc_graph_set *from, mc_index items);

#endif

/* The formats of graphs. Each gives the builder's open graph its nodes and edges. */
#ifndef MERCER_ITEMS_GRAPH_READER_H
#define MERCER_ITEMS_GRAPH_READER_H

#include "items/common/input.h"
#include "items/graph/builder.h"

/* Text with a graph on each line. */
typedef struct {
    mc_item_input input;
    bool graph6;
    bool noted_name, noted_empty, noted_tab, noted_comment, noted_format, noted_edges;
} mc_graph_text;

/* Parses lines on all threads until the builder has so many graphs, and lists each one's line. */
mc_status mc_parse_graphs(mc_graph_text *text, mc_graph_builder *builder, size_t limit,
                          size_t **lines);

/* Notes, once each, signs that a line was not meant as the graph that it is read as. */
void mc_diagnose_graph(mc_graph_text *text, mc_passage line, mc_context *context);

void mc_note_ignored_edge_labels(const char *file, const mc_context *context);

/* Reads a line such as "1:C-2:O 3". */
mc_status mc_parse_graph_line(mc_passage line, mc_graph_builder *builder);

mc_status mc_parse_graph6(mc_passage line, mc_graph_builder *builder);
/* What is left of a line without the blanks around it and the optional ">>graph6<<". */
mc_span mc_graph6_code(mc_span line);

typedef struct {
    mc_arc arc;
    uint32_t label; /* a number in the folder's labels, if those of edges are read */
    size_t line;    /* of that label */
} mc_tu_edge;

/* A whole folder in the layout of TU Dortmund, with nodes and graphs counted from 0. It owns its
 * arrays, and begins as zeros. */
typedef struct {
    size_t graph_count, node_count;
    uint32_t *graph_of; /* each node; non-decreasing */
    uint32_t *label_of; /* each node, as a number in labels; NULL if there are none */
    mc_interner labels;
    mc_tu_edge *edges; /* those of each graph together, in the order of the graphs */
    size_t edge_count;
    mc_names edge_label_file; /* its path, if edge labels are read; else empty */
    mc_names classes;         /* of each graph, if they were asked for and the folder has them */
    size_t graphs_taken, nodes_taken, edges_taken;
} mc_tu_folder;

/* Reads the folder that the source names, and opens the cells for it. */
mc_status mc_tu_read(mc_tu_folder *folder, mc_source *source, mc_item_cells *cells,
                     bool edge_labels, mc_context *context);
/* Adds the next graphs, until the builder has limit of them. */
mc_status mc_tu_take(mc_tu_folder *folder, mc_item_cells *cells, mc_graph_builder *builder,
                     size_t limit);
/* Leaves it as zeros. */
void mc_tu_clear(mc_tu_folder *folder);

static inline bool mc_is_graph_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline mc_span mc_graph_trim(mc_span text)
{
    while (text.size > 0 && mc_is_graph_blank(text.data[0]))
        text = (mc_span){text.data + 1, text.size - 1};
    while (text.size > 0 && mc_is_graph_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

#endif

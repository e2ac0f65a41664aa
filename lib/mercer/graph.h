/* Kernels between graphs, and between the nodes of one graph. kgraph(1) defines them. */
#ifndef MERCER_GRAPH_H
#define MERCER_GRAPH_H

#include "mercer/kernel.h"

MC_BEGIN_PUBLIC

typedef enum { MC_GRAPH_LINES, MC_GRAPH6, MC_GRAPH_TU, MC_GRAPH_SDF } mc_graph_format;

/* All zeros is the walk kernel on graphs that stand one to a line. */
typedef struct {
    mc_choice kernel;
    mc_graph_format format;
    size_t field; /* tab-separated, from 1; 0 for the whole line */
    bool header;  /* the first line is skipped */
} mc_graph_options;

/* A training kernel on the graphs of a source, which for MC_GRAPH_TU is opened on a folder. It
 * keeps nothing of its arguments. */
mc_kernel *mc_graph_read(mc_source *graphs, const mc_graph_options *options, mc_context *context);

/* More about how graphs are read. Apart from the size, all zeros adds nothing. */
typedef struct {
    size_t size;        /* of this struct */
    size_t edge_labels; /* if not 0, the kernel compares the labels of edges too */
} mc_graph_input;

/* The same with those options too, which may be NULL. */
mc_kernel *mc_graph_read_as(mc_source *graphs, const mc_graph_options *options,
                            const mc_graph_input *input, mc_context *context);

/* A training kernel on the nodes of one graph, read as an edge a line. It takes no new items. */
mc_kernel *mc_graph_read_nodes(mc_source *edges, const mc_choice *kernel, mc_context *context);

MC_END_PUBLIC

#endif

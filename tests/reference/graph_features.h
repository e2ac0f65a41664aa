/* The shortest-path and Weisfeiler-Lehman kernels between two small graphs, by comparing nodes. */
#ifndef MERCER_REFERENCE_GRAPH_FEATURES_H
#define MERCER_REFERENCE_GRAPH_FEATURES_H

#include <stdbool.h>
#include <stddef.h>

enum { REFERENCE_MOST_NODES = 60 };

typedef struct {
    size_t nodes;
    size_t labels[REFERENCE_MOST_NODES];
    bool joined[REFERENCE_MOST_NODES][REFERENCE_MOST_NODES];
} reference_labelled_graph;

double reference_shortest_paths(const reference_labelled_graph *g,
                                const reference_labelled_graph *h);
double reference_weisfeiler_lehman(const reference_labelled_graph *g,
                                   const reference_labelled_graph *h, size_t steps);

#endif

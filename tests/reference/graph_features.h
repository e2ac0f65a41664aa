/* The shortest-path, Weisfeiler-Lehman and assignment kernels between two small graphs, by
 * comparing nodes. */
#ifndef MERCER_REFERENCE_GRAPH_FEATURES_H
#define MERCER_REFERENCE_GRAPH_FEATURES_H

#include <stddef.h>

enum { REFERENCE_MOST_NODES = 60 };

typedef struct {
    size_t nodes;
    size_t labels[REFERENCE_MOST_NODES];
    /* 0 for no edge, or else the edge's label, which is below 32. */
    unsigned char joined[REFERENCE_MOST_NODES][REFERENCE_MOST_NODES];
} reference_labelled_graph;

double reference_shortest_paths(const reference_labelled_graph *g,
                                const reference_labelled_graph *h);
double reference_weisfeiler_lehman(const reference_labelled_graph *g,
                                   const reference_labelled_graph *h, size_t steps);

/* The sum, over rounds and colours, of the lesser of the two graphs' counts. */
double reference_color_intersection(const reference_labelled_graph *g,
                                    const reference_labelled_graph *h, size_t steps);

/* The most that a one-to-one matching of nodes scores, where a pair scores the rounds in which it
 * has one colour. It tries them all, so the graphs must be tiny. */
double reference_best_assignment(const reference_labelled_graph *g,
                                 const reference_labelled_graph *h, size_t steps);

#endif

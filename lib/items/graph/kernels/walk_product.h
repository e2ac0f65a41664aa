/* Walks on the direct product of two graphs, whose nodes are the pairs of nodes with equal labels.
 * With A and B the two adjacency matrices, one step takes a table X of values on the pairs to A X
 * B, so the product's own matrix is never formed (Vishwanathan, Schraudolph, Kondor and Borgwardt,
 * 2010). With edge labels it takes X to the sum of such terms, one for the edges of each label. */
#ifndef MERCER_ITEMS_GRAPH_KERNELS_WALK_PRODUCT_H
#define MERCER_ITEMS_GRAPH_KERNELS_WALK_PRODUCT_H

#include "items/graph/graphs.h"

/* It owns its arrays, and begins as zeros. */
typedef struct {
    double *values;
    uint32_t *row_of_label; /* if edges have labels; all zeros between uses */
} mc_walk_scratch;

#define MC_AUTO_WALK_SCRATCH MC_CLEANUP(mc_walk_scratch_clear)
void mc_walk_scratch_clear(mc_walk_scratch *scratch);

/* The scratch for a pair of a leaf's graphs, of at most so many nodes. */
size_t mc_walk_scratch_bytes(const mc_kernel *kernel, size_t first, size_t second);
mc_status mc_walk_scratch_begin(mc_walk_scratch *scratch, const mc_kernel *kernel, size_t first,
                                size_t second, mc_context *context);

/* The sum of lambda^q times the product's walks of q steps, for q from 0 to steps. This and
 * the next give the same bits for either order of the graphs. */
double mc_sum_short_walks(mc_graph a, mc_graph b, double lambda, size_t steps,
                          mc_walk_scratch scratch);

/* The same without end, or NaN if it diverges. */
double mc_sum_all_walks(mc_graph a, mc_graph b, double lambda, mc_walk_scratch scratch);

#endif

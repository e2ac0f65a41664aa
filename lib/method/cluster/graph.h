/* A kernel as the weights of a graph's edges, the affinities. Its diagonal is no edge. */
#ifndef MERCER_METHOD_CLUSTER_GRAPH_H
#define MERCER_METHOD_CLUSTER_GRAPH_H

#include "gram/gram.h"

/* An item whose degree is at most this share of the median is faint. The eigenvectors are too small
 * there to be found, so it is left out of them, and is placed like a new item. */
#define MC_FAINT_DEGREE 1e-8

/* It owns what it points to. */
typedef struct {
    mc_gram *gram;     /* whose products leave out the diagonal */
    gsl_matrix *loops; /* that diagonal, as a column */
    double *degrees;   /* each item's sum of affinities */
    double *scales;    /* 1 / sqrt(degree), or 0 for a faint item */
    size_t *root_of;   /* the first item of each item's connected component */
} mc_affinity;

#define MC_AUTO_AFFINITY MC_CLEANUP(mc_affinity_clear)
void mc_affinity_clear(mc_affinity *graph);

/* Sets a graph of all zeros from a prepared kernel; clear it in any case. It leaves spare_bytes of
 * the budget free, and fails if an entry is negative. */
mc_status mc_affinity_open(mc_kernel *kernel, double spare_bytes, mc_affinity *graph,
                           mc_context *context);

/* Fails if a tile, on the given rows and columns, has an entry below minus the tolerance. */
mc_status mc_check_affinities(const gsl_matrix *tile, mc_index rows, mc_index columns,
                              double tolerance, mc_context *context);

/* Gives a note if the item with the least k(x,x) above 0 has a larger value with another, as under
 * a linear kernel. */
mc_status mc_note_unnormalized(mc_kernel *kernel, mc_context *context);

/* The tolerance for negative entries, for a kernel with this largest entry and this rounding. */
static inline double mc_affinity_tolerance(double largest, const mc_rounding *rounding)
{
    return fmax(1e-12 * largest, rounding->entry);
}

#endif

/* k-means by Lloyd's algorithm, on items that are known by coordinates or by a kernel. */
#ifndef MERCER_METHOD_CLUSTER_LLOYD_H
#define MERCER_METHOD_CLUSTER_LLOYD_H

#include "kernel/core/kernel.h"

/* It borrows what it points to. An item's row is its coordinates, or its row of the kernel. */
typedef struct {
    size_t clusters;
    const gsl_matrix *points; /* a row for each item, or NULL */
    mc_kernel *kernel;        /* prepared, if there are no points */
    bool spherical;           /* the points have length 1, and so must the centres */
} mc_kmeans_problem;

/* A centre is its factor times the sum of its members. An item's score for a cluster is its inner
 * product with the centre, plus the offset; the nearest centre gives the largest. It owns what it
 * points to. */
typedef struct {
    size_t *member_of; /* each item's cluster */
    size_t *counts;    /* of each cluster's members */
    gsl_matrix *sums;  /* of the rows of each cluster's members */
    double *factors, *offsets;
    double cost;  /* the sum of the items' squared distances from their nearest centres */
    bool settled; /* each item's own centre is the nearest, by more than rounding */
} mc_partition;

#define MC_AUTO_PARTITION MC_CLEANUP(mc_partition_clear)
void mc_partition_clear(mc_partition *partition);

/* Sets a partition of all zeros to the best from several seeded starts; clear it in any case. It
 * fails if the items lie at fewer points than there are clusters, or the kernel is indefinite. */
mc_status mc_kmeans(const mc_kmeans_problem *problem, mc_partition *best, mc_context *context);

/* The centres of a partition of points, a row for each. The caller frees them. */
gsl_matrix *mc_partition_centers(const mc_partition *partition, mc_context *context);

/* The failure for too few points. */
mc_status mc_refuse_coincident(size_t clusters, mc_context *context);

#endif

/* The ways to cluster. Each sets a clustering of all zeros; clear it in any case. */
#ifndef MERCER_METHOD_CLUSTER_METHODS_H
#define MERCER_METHOD_CLUSTER_METHODS_H

#include "mercer/cluster.h"
#include "method/cluster/model.h"

typedef mc_status mc_clusterer(mc_kernel *kernel, const mc_cluster_options *options,
                               mc_clustering *result, mc_context *context);

/* For one cluster, or as many as there are distinct items; it fails if there are fewer of those,
 * and otherwise leaves the clustering as it is. */
mc_clusterer mc_cluster_trivially;

mc_clusterer mc_kmeans_exactly, mc_kmeans_low_rank, mc_spectral_exactly, mc_spectral_low_rank;

#endif

/* A clustering's model is linear, with a score for each cluster, and the largest score wins. */
#ifndef MERCER_METHOD_CLUSTER_MODEL_H
#define MERCER_METHOD_CLUSTER_MODEL_H

#include "model/model.h"

#include <stdint.h>

/* The cluster of an item whose spectral scores are all 0. It ends up in the first. */
#define MC_UNPLACED SIZE_MAX

/* What a method finds. It owns what it points to. */
typedef struct {
    mc_model *model;    /* with its clusters in any order, and unnamed */
    size_t *cluster_of; /* each item's, by that model; NULL if the method does not know them */
} mc_clustering;

#define MC_AUTO_CLUSTERING MC_CLEANUP(mc_clustering_clear)
void mc_clustering_clear(mc_clustering *clustering);

/* Finds the items' clusters if they are not known, and numbers and names the clusters in order of
 * first appearance. It fails if one is empty. */
mc_status mc_clustering_finish(mc_clustering *clustering, mc_context *context);

/* Sets the cluster of each row of a model's scores, or MC_UNPLACED. */
void mc_best_clusters(const mc_model *model, const gsl_matrix *scores, size_t *cluster_of);

#endif

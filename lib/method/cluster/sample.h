/* What both methods take from an approximation. k-means runs on a sample of the items, since the
 * coordinates of all need not fit in memory. */
#ifndef MERCER_METHOD_CLUSTER_SAMPLE_H
#define MERCER_METHOD_CLUSTER_SAMPLE_H

#include "lowrank/embedding.h"

/* As mc_embedding_moments, with a note if the approximation is too coarse to trust the clusters. */
mc_status mc_cluster_moments(mc_embedding *embedding, const gsl_matrix *targets,
                             mc_moments *moments, mc_context *context);

/* The coordinates of a seeded sample, large enough for so many clusters, and of the landmarks,
 * which stand for rare items. If skipped is not NULL, it marks items to leave out. The caller frees
 * them. */
gsl_matrix *mc_sample_coordinates(const mc_embedding *embedding, size_t clusters,
                                  const bool *skipped, mc_context *context);

#endif

/* The last steps of spectral clustering, from eigenvectors to clusters.
 *
 * An eigenvector v of the normalised affinities gives weights v / sqrt(degree), and any item's
 * coordinate is its kernel values times those weights: the Nystrom extension. The training items
 * get theirs by the same rule, so duplicates coincide and a model gives back the clusters. Items
 * are then grouped by the angles between them (Ng, Jordan and Weiss, 2002). */
#ifndef MERCER_METHOD_CLUSTER_ANGLES_H
#define MERCER_METHOD_CLUSTER_ANGLES_H

#include "method/cluster/model.h"

/* Takes the leading eigenvalues, largest first. It fails if one more than the clusters are 1, and
 * notes a tie at the last that is used. */
mc_status mc_check_eigenvalues(const double *values, size_t count, size_t clusters,
                               mc_context *context);

/* The failure for a graph in more pieces than clusters. */
mc_status mc_refuse_pieces(size_t clusters, mc_context *context);

/* Replaces the rows of images, one for each of those eigenvalues, by orthonormal combinations, and
 * the rows of weights by the same combinations. Both lose a row for each that is null. */
mc_status mc_whiten_together(gsl_matrix *images, gsl_matrix *weights, const double *values,
                             mc_context *context);

/* Runs k-means on the directions of some points, a row for each, which it scales to length 1. It
 * gives the centres, a row for each, which the caller frees. */
gsl_matrix *mc_cluster_angles(gsl_matrix *points, size_t clusters, mc_context *context);

#endif

/* Clustering, from the definitions. Clusters are given as each item's number from 0. */
#ifndef MERCER_REFERENCE_CLUSTER_H
#define MERCER_REFERENCE_CLUSTER_H

#include <gsl/gsl_matrix.h>

/* The adjusted Rand index, by looking at every pair of items. */
double reference_rand_index(const double *first, const double *second, size_t count);

/* An item's squared distance, in feature space, from the mean of a cluster. */
double reference_mean_distance(const gsl_matrix *kernel, const double *clusters, size_t item,
                               double cluster);

/* The cosines between the items' spectral coordinates, as kcluster(1) defines them, from so many
 * eigenvectors. The caller frees them. */
gsl_matrix *reference_spectral_cosines(const gsl_matrix *kernel, size_t count);

#endif

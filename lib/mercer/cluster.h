/* Spectral clustering and kernel k-means. See kcluster(1). */
#ifndef MERCER_CLUSTER_H
#define MERCER_CLUSTER_H

#include "mercer/model.h"

MC_BEGIN_PUBLIC

typedef enum { MC_CLUSTER_SPECTRAL, MC_CLUSTER_KMEANS } mc_cluster_type;

typedef struct {
    size_t size; /* of this struct */
    mc_cluster_type type;
    size_t clusters; /* how many, from 1 */
    size_t rank;     /* of a Nystrom approximation; 0 for the exact answer */
} mc_cluster_options;

/* Clusters the items of a training kernel. The model is a classifier, whose classes are named 1, 2,
 * ... in order of first appearance. If answers is not NULL, it receives one column with each item's
 * cluster, as its index from 0. The caller frees the model and that matrix. */
mc_model *mc_cluster_fit(mc_kernel *kernel, const mc_cluster_options *options, gsl_matrix **answers,
                         mc_context *context);

/* The adjusted Rand index of such a column and the items' labels: 1 if they group the items alike,
 * and about 0 if they are unrelated. */
mc_status mc_adjusted_rand_index(const gsl_matrix *answers, const mc_labels *labels, double *index,
                                 mc_context *context);

MC_END_PUBLIC

#endif

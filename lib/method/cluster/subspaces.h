/* Points in mutually orthogonal subspaces. In a spectral embedding each connected component has
 * such a subspace, with a dimension for each eigenvector that lives on it. */
#ifndef MERCER_METHOD_CLUSTER_SUBSPACES_H
#define MERCER_METHOD_CLUSTER_SUBSPACES_H

#include "base/memory.h"

/* It owns what it points to. */
typedef struct {
    size_t count;
    size_t *subspace_of; /* for each point */
    size_t *dimensions;  /* of each subspace */
} mc_subspaces;

#define MC_AUTO_SUBSPACES MC_CLEANUP(mc_subspaces_clear)
void mc_subspaces_clear(mc_subspaces *subspaces);

/* Parts some points of length 1, a row for each, into subspaces that are nearly orthogonal. It sets
 * subspaces of all zeros; clear them in any case. */
mc_status mc_find_subspaces(const gsl_matrix *points, mc_subspaces *subspaces, mc_context *context);

#endif

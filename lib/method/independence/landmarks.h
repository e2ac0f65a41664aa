/* A factor F of a kernel whose items are too many to hold one. The column of an item is L^-1 times
 * its kernel values with a few others, the landmarks, whose own matrix is L L'.
 *
 * A regression on it must fit every item, the rare ones too: a few hundred in a million that it
 * leaves out on both sides look like dependence. A uniform sample, as in lowrank/embedding.h, does
 * not reach so far. So the landmarks are pivots among candidates, which are drawn from all items
 * by how much of each an earlier factor missed. */
#ifndef MERCER_METHOD_INDEPENDENCE_LANDMARKS_H
#define MERCER_METHOD_INDEPENDENCE_LANDMARKS_H

#include "gram/centering.h"
#include "method/independence/sums.h"

/* It owns what it points to. */
typedef struct {
    mc_kernel *kernel;
    double *means; /* NULL, or those of mc_anchored_means */
    mc_centering centering;
    size_t *items;
    gsl_matrix *inverse; /* L^-1 */
} mc_landmarks;

void mc_landmarks_clear(mc_landmarks *landmarks);

/* About how many candidates a factor of some rank has. They take most of its memory. */
size_t mc_candidate_count(size_t rank);

typedef struct {
    size_t rank;
    double tolerance;      /* the fraction of the trace that a complete factor may miss */
    bool is_semidefinite;  /* if that is not known, the kernel is anchored and audited */
    mc_regressands tested; /* whose products with F are wanted */
} mc_landmark_options;

/* Chooses landmarks for a kernel, by the context's seed, and sums over all items. It sets structs
 * of all zeros; clear them whether or not it succeeds. */
mc_status mc_choose_landmarks(mc_kernel *kernel, const mc_landmark_options *options,
                              mc_landmarks *landmarks, mc_factor_sums *sums, mc_context *context);

/* Sets some items' kernel values with the landmarks, a column for each item. */
mc_status mc_landmark_values(const mc_landmarks *landmarks, mc_index items, gsl_matrix *values,
                             mc_context *context);

#endif

/* A method seldom works on just the kernel that was read. It may give that other parameters, centre
 * it, take a view of some of its items, and weigh those, in that order. A recipe tells the other
 * ranks how to do the same. */
#ifndef MERCER_GRAM_SHARED_RECIPE_H
#define MERCER_GRAM_SHARED_RECIPE_H

#include "gram/shared/sharing.h"

/* The sharing that a kernel comes from by those steps alone, or NULL. */
mc_sharing *mc_sharing_of(mc_kernel *kernel);

/* For a kernel that has one. */
void mc_put_recipe(mc_encoder *encoder, mc_kernel *kernel);

/* A kernel that was made by a recipe, and what it borrows. */
typedef struct {
    mc_kernel *kernel, *unweighted;
    double *roots, *means;
} mc_replica;

void mc_replica_clear(mc_replica *replica);

/* Fills a replica of all zeros, and prepares its kernel. Clear it whether or not this succeeds. */
mc_status mc_get_recipe(mc_decoder *decoder, const mc_sharing *sharing, mc_replica *replica);

#endif

/* A search looks for the largest values. Distances become those of a kernel that falls as they
 * grow, and then distances again. */
#ifndef MERCER_METHOD_NEAR_DISTANCE_H
#define MERCER_METHOD_NEAR_DISTANCE_H

#include "kernel/core/kernel.h"
#include "mercer/near.h"

/* A pair's squared distance is offset - factor x its value in the kernel. */
typedef struct {
    mc_kernel *kernel;     /* prepared */
    const mc_kernel *base; /* whose distances these are: that kernel or its operand */
    double offset, factor;
    gsl_matrix *row_squares, *column_squares; /* the k(x,x) that cancel in it */
} mc_closeness;

#define MC_AUTO_CLOSENESS MC_CLEANUP(mc_closeness_clear)
void mc_closeness_clear(mc_closeness *closeness);

/* Sets a closeness of all zeros. Clear it whether or not this succeeds. */
mc_status mc_closeness_init(mc_closeness *closeness, mc_kernel *kernel, mc_context *context);

/* A value that every pair closer than the distance is above. */
double mc_closeness_limit(const mc_closeness *closeness, double distance);

/* Turns the values into distances, and keeps the pairs that are below the limit. It fails if the
 * kernel has no distances, and notes those that rounding has spoilt. */
mc_status mc_closeness_to_distances(const mc_closeness *closeness, const mc_kernel *kernel,
                                    double limit, mc_neighbors *neighbors, mc_context *context);

#endif

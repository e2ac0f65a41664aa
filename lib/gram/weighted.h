/* A kernel whose items have weights: S (K + shift) S, where S is the diagonal matrix of the
 * weights' roots, and K may first be centred. */
#ifndef MERCER_GRAM_WEIGHTED_H
#define MERCER_GRAM_WEIGHTED_H

#include "gram/centering.h"

/* It borrows all that it points to. */
typedef struct {
    mc_kernel *kernel; /* K, prepared */
    const double *roots;
    mc_centering centering;
    double shift; /* counts only with centring */
} mc_weighting;

double mc_weigh_entry(const mc_weighting *weighting, double entry, size_t row, size_t column);

/* The result borrows the same, and can be neither bound nor saved. */
mc_kernel *mc_kernel_weighted(const mc_weighting *weighting, mc_context *context);

/* The weighting of such a kernel; NULL of any other. */
const mc_weighting *mc_weighting_of(const mc_kernel *kernel);

#endif

/* Kernels that are a function of the dot product of two vectors of counts, and of their norms. */
#ifndef MERCER_METHOD_NEAR_SIMILARITY_H
#define MERCER_METHOD_NEAR_SIMILARITY_H

#include "items/counts/sparse.h"

/* The dot product that a column of norm t must exceed: constant + linear t + quadratic t^2. */
typedef struct {
    double constant, linear, quadratic;
} mc_threshold;

typedef struct {
    /* The kernel's entry, to the bit, from the product and the two squared norms. */
    double (*value)(double product, double square, double other_square);
    /* What it takes for a row of this squared norm to have an entry above a value. */
    mc_threshold (*threshold)(double value, double square);
    double lowest, highest; /* bounds on the entries */
} mc_similarity;

typedef struct {
    const mc_similarity *similarity; /* NULL for any other kernel */
    mc_kernel *leaf;                 /* borrowed */
    mc_sparse_factors factors;
} mc_count_kernel;

/* Takes a prepared kernel apart. */
mc_count_kernel mc_as_count_kernel(mc_kernel *kernel);

#endif

/* Symmetric matrices that are known only by their products. */
#ifndef MERCER_LINALG_OPERATOR_H
#define MERCER_LINALG_OPERATOR_H

#include "base/memory.h"

/* Applies a symmetric matrix to each row of vectors. */
typedef mc_status (*mc_block_function)(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                                       mc_context *context);

typedef struct {
    size_t size;
    double norm; /* finite, positive and no less than the size of any eigenvalue */
    mc_block_function multiply;
    void *data;
} mc_operator;

/* Multiplies by the matrix over its norm, which keeps squares of the products in range. */
mc_status mc_multiply_scaled(const mc_operator *matrix, const gsl_matrix *vectors,
                             gsl_matrix *products, mc_context *context);

#endif

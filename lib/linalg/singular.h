/* The largest singular values of a matrix, with their vectors, by LAPACK. */
#ifndef MERCER_LINALG_SINGULAR_H
#define MERCER_LINALG_SINGULAR_H

#include "base/memory.h"

/* It owns what it points to. */
typedef struct {
    double *values;           /* largest first */
    gsl_matrix *left, *right; /* a unit vector in a row for each value */
} mc_singular;

#define MC_AUTO_SINGULAR MC_CLEANUP(mc_singular_clear)
void mc_singular_clear(mc_singular *singular);

/* Finds count of them, from 1 to the lesser size of a matrix, which is left as scratch.
 * Values under about 1e-8 of the largest may be wrong. Clear the result even on failure. */
mc_status mc_singular_find(gsl_matrix *matrix, size_t count, mc_singular *result,
                           mc_context *context);

/* The bytes that this takes beside the matrix. */
double mc_singular_bytes(size_t rows, size_t columns, size_t count);

#endif

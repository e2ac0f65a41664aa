/* The largest eigenvalues of a symmetric matrix that is dear to pass over, however few vectors a
 * pass multiplies. */
#ifndef MERCER_LINALG_BLOCK_H
#define MERCER_LINALG_BLOCK_H

#include "linalg/operator.h"

/* How many vectors each pass multiplies, to find count eigenvalues. */
size_t mc_block_width(size_t count);

/* How many vectors to keep, given so many bytes; 0 if the bytes or the size are too few. */
size_t mc_block_basis(size_t size, size_t count, double bytes);

/* The bytes that a search with such a basis allocates. */
double mc_block_bytes(size_t size, size_t count, size_t basis);

/* Gives an eigenvalue for each row of vectors, largest first and each as often as it occurs, and
 * makes the rows the matching unit eigenvectors. The basis comes from mc_block_basis. */
mc_status mc_block_eigen(const mc_operator *matrix, size_t basis, double *values,
                         gsl_matrix *vectors, mc_context *context);

#endif

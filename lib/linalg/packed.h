/* Solving by a Cholesky factor that takes half the memory of a square matrix. */
#ifndef MERCER_LINALG_PACKED_H
#define MERCER_LINALG_PACKED_H

#include "base/memory.h"

/* A symmetric matrix in half the memory: LAPACK's rectangular full packed format. Its entries are
 * size (size + 1) / 2 numbers, which the caller allocates. */
typedef struct {
    double *entries;
    size_t size;
} mc_packed;

/* Sets some rows of the lower triangle from a band that reaches their diagonal. */
void mc_packed_set_rows(mc_packed matrix, size_t first, const gsl_matrix *band);

/* As mc_cholesky and then, if that is true, mc_cholesky_solve. */
bool mc_packed_solve(mc_packed matrix, double least, gsl_matrix *rows);

#endif

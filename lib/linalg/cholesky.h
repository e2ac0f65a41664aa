/* Cholesky factors, by LAPACK. Only lower triangles are read or written. */
#ifndef MERCER_LINALG_CHOLESKY_H
#define MERCER_LINALG_CHOLESKY_H

#include "base/memory.h"

/* Overwrites a symmetric matrix A with the L for which A = L L'. It is false, and the triangle is
 * scratch, unless each pivot, the square of a diagonal entry of L, is finite and above least. */
bool mc_cholesky(gsl_matrix *matrix, double least);

/* Replaces each row b with the x for which L x = b. */
void mc_cholesky_forward(const gsl_matrix *factor, gsl_matrix *rows);

/* Replaces each row b with the x for which L L' x = b. */
void mc_cholesky_solve(const gsl_matrix *factor, gsl_matrix *rows);

#endif

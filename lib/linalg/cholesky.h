/* Cholesky factors, by LAPACK: of definite, regularised and semi-definite matrices. */
#ifndef MERCER_LINALG_CHOLESKY_H
#define MERCER_LINALG_CHOLESKY_H

#include "base/memory.h"

/* Overwrites a symmetric matrix A with the L for which A = L L'. It is false, and the triangle is
 * scratch, unless each pivot, the square of a diagonal entry of L, is finite and above least. Only
 * lower triangles are read or written, here and in the two solvers. */
bool mc_cholesky(gsl_matrix *matrix, double least);

/* Replaces each row b with the x for which L x = b. */
void mc_cholesky_forward(const gsl_matrix *factor, gsl_matrix *rows);

/* Replaces each row b with the x for which L L' x = b. */
void mc_cholesky_solve(const gsl_matrix *factor, gsl_matrix *rows);

/* Replaces the factor with the inverse of L L', in both triangles. */
void mc_cholesky_invert(gsl_matrix *factor);

/* A sum of outer products of centred items. It owns the matrix, whose lower triangle counts. */
typedef struct {
    gsl_matrix *matrix;
    double noise; /* a scatter this small, along a unit vector, may be rounding */
} mc_scatter;

/* The lower triangle L with L L' = scatter + lambda I, whose inverse whitens the data. The caller
 * frees it. If the sum has an eigenvalue within the noise it fails, with the name as the subject of
 * its message. */
gsl_matrix *mc_scatter_root(const mc_scatter *scatter, double lambda, const char *name,
                            mc_context *context);

/* A = G G' for a positive semi-definite A, with as few columns as its numerical rank. The caller
 * frees both arrays, even on failure. */
typedef struct {
    gsl_matrix *factor; /* G, with A's order of rows; it may have no columns */
    size_t *order;      /* of all rows, pivots first; the pivots' rows of G are a lower triangle */
    double error;       /* the largest absolute value in A - G G': large if A is indefinite */
} mc_semidefinite;

/* Factors a matrix of at least one row, with both triangles set, and leaves it as scratch. It stops
 * when the pivots are as small as the errors in the entries: the tolerance, or more if a negative
 * diagonal entry shows more. */
mc_status mc_semidefinite_factor(gsl_matrix *matrix, double tolerance, mc_semidefinite *result,
                                 mc_context *context);

/* Fails unless mc_scatter_root takes this lambda. */
mc_status mc_check_lambda(double lambda, mc_context *context);

#endif

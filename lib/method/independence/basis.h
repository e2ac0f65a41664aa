/* The leading eigenvectors of a centred kernel, which is scaled to a mean diagonal entry of 1. They
 * are combinations of the rows of a factor, which is held if the items are few, or of the kernel's
 * rows at some landmarks, which are computed for each pass. */
#ifndef MERCER_METHOD_INDEPENDENCE_BASIS_H
#define MERCER_METHOD_INDEPENDENCE_BASIS_H

#include "method/independence/landmarks.h"

/* It owns what it points to. */
typedef struct {
    size_t size, rank;      /* the numbers of items and of eigenvectors, which may be 0 */
    double *values;         /* largest first */
    double missed;          /* the sum of the other eigenvalues */
    bool complete;          /* a higher rank would add nothing */
    double spread;          /* the mean diagonal entry before the scaling */
    double rounding;        /* how far the rounding of stored entries may move an eigenvalue */
    gsl_matrix *components; /* the products of each regressand's rows with the eigenvectors */

    /* The rest is private. */
    gsl_matrix *factor;
    mc_landmarks landmarks;
    gsl_matrix *combinations; /* a row for each eigenvector */
    gsl_matrix *sampled;
} mc_eigenbasis;

void mc_basis_clear(mc_eigenbasis *basis);

/* The fraction of the trace that a complete basis may miss. */
#define MC_BASIS_TOLERANCE 1e-9

/* Whether a basis of this rank holds a factor of all the kernel's items. */
bool mc_basis_is_held(const mc_kernel *kernel, size_t rank);

/* The columns of the matrices that making a basis of some rank takes, if no matrix is stored. */
size_t mc_basis_columns(size_t size, size_t rank);

/* The bytes that it keeps. */
size_t mc_basis_bytes(const mc_eigenbasis *basis);

/* Sets a basis of all zeros; clear it whether or not this succeeds. Unless the kernel is known to
 * be semi-definite, it need only be so once centred, and this fails if it clearly is not. */
mc_status mc_find_basis(mc_kernel *kernel, size_t rank, bool is_semidefinite, mc_regressands tested,
                        mc_eigenbasis *basis, mc_context *context);

/* Subtracts from each centred row the sum of the eigenvectors, times its row of weights. */
mc_status mc_subtract_eigenvectors(const mc_eigenbasis *basis, const gsl_matrix *weights,
                                   gsl_matrix *rows, mc_context *context);

/* The eigenvectors' entries, which are borrowed: a row for each vector, and a column for each item
 * if the factor is held, or else for each of a seeded sample. */
const gsl_matrix *mc_sampled_eigenvectors(mc_eigenbasis *basis, mc_context *context);

#endif

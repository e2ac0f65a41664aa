/* Matrices made from a chosen spectrum, and the ratios by which LAPACK's tests judge a solver. */
#ifndef MERCER_TESTS_REFERENCE_KNOWN_SPECTRUM_H
#define MERCER_TESTS_REFERENCE_KNOWN_SPECTRUM_H

#include "base/memory.h"

typedef enum {
    ALL_ZERO,
    RANK_ONE,
    ALL_EQUAL,
    CLUSTERED,     /* a third of the values within 1e-11 of the largest */
    REPEATED,      /* six copies of the largest, then pairs */
    MOST_REPEATED, /* all but the last */
    GRADED,        /* geometrically, down to 1e-12 */
    INDEFINITE,    /* evenly from 1 to -1 */
    NEGATIVE       /* REPEATED, moved below 0 */
} spectrum_shape;

/* It owns what it points to. No eigenvalue is larger in size than the scale. */
typedef struct {
    size_t size;
    double scale;
    double *values;     /* D, largest first, without the scale */
    gsl_matrix *unit;   /* Q D Q' for a random rotation Q, exactly symmetric */
    gsl_matrix *matrix; /* that times the scale */
} known_spectrum;

#define AUTO_KNOWN MC_CLEANUP(known_spectrum_clear)
known_spectrum known_spectrum_of(spectrum_shape shape, size_t size, double scale);
void known_spectrum_clear(known_spectrum *known);

/* The longest row of X A' - diag(factors) Y; the factors are 1 if NULL. It is NaN if any is. */
double longest_residual(const gsl_matrix *a, const gsl_matrix *x, const double *factors,
                        const gsl_matrix *y);

/* The longest row of V V' - I. */
double orthogonality_loss(const gsl_matrix *vectors);

/* A matrix of random orthonormal rows, no more than its columns. The caller frees it. */
gsl_matrix *random_rotation(size_t rows, size_t columns);

#endif

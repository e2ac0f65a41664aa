/* Random errors in the entries of a symmetric matrix, as its eigenvalues show them. They spread the
 * zero eigenvalues over a band that is symmetric about 0 (Wigner's semicircle), whereas the
 * negative eigenvalues of a matrix that is indefinite in itself are few, or fade, or have no mirror
 * images.
 */
#ifndef MERCER_LINALG_NOISE_H
#define MERCER_LINALG_NOISE_H

#include <stddef.h>

typedef struct {
    double radius;    /* of the band */
    double deviation; /* the standard deviation of an entry's error */
} mc_noise;

/* Takes all the eigenvalues, largest first. The result is zeros if they have no such band, or only
 * one that the rounding of doubles explains. */
mc_noise mc_noise_in_spectrum(const double *values, size_t count);

#endif

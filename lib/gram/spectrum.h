/* The largest eigenvalues of a kernel, by whichever solver suits their number. */
#ifndef MERCER_GRAM_SPECTRUM_H
#define MERCER_GRAM_SPECTRUM_H

#include "gram/gram.h"

typedef struct {
    size_t count;
    double *values;      /* largest first; one that is within rounding of 0 is 0 */
    gsl_matrix *vectors; /* a unit row for each value, if they were asked for */
    bool rounded;        /* some value is 0 only because the kernel was saved short */
} mc_spectrum;

#define MC_AUTO_SPECTRUM MC_CLEANUP(mc_spectrum_clear)
void mc_spectrum_clear(mc_spectrum *spectrum);

/* Fails if count eigenvalues of so many items are past a limit or the budget. Otherwise it gives
 * the least bytes that they take. */
mc_status mc_spectrum_plan(size_t size, size_t count, bool vectors, double *bytes,
                           mc_context *context);

/* Checks the same, and opens the centred kernel as an operator for finding that many. */
mc_gram *mc_spectrum_open(mc_kernel *kernel, size_t count, bool vectors, mc_context *context);

/* Replaces a spectrum, which may be all zeros, by one of at least count eigenvalues. The operator
 * gives up cached bands if the search needs their memory, and learns of its rounding from a whole
 * spectrum. */
mc_status mc_spectrum_find(mc_gram *gram, size_t count, bool vectors, mc_spectrum *spectrum,
                           mc_context *context);

/* How far the rounding of the kernel's entries, as doubles, may move an eigenvalue. */
double mc_spectrum_noise(const mc_gram *gram);

#endif

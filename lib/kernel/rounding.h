/* How far a kernel is off because the matrices in it were saved short: as float32, as float16, or
 * as text of few digits. Whatever judges rank or definiteness asks here, and allows for this beside
 * its own tolerance for the rounding of doubles. */
#ifndef MERCER_KERNEL_ROUNDING_H
#define MERCER_KERNEL_ROUNDING_H

#include "kernel/kernel.h"

#include <math.h>

/* The errors are 0 in a kernel that is exact, or has the precision of doubles. */
typedef struct {
    double eigenvalue; /* how far one may be off: the spectral norm of the errors */
    double entry;      /* how far a typical entry may be off */
    double share;      /* the same for the largest entries, as a share of their size */
    double largest;    /* about their size, if the kernel holds a stored matrix; else 0 */
    const char *cause; /* completes "the precision of" */
} mc_rounding;

/* How far an entry of the given value may be off. */
static inline double mc_rounding_of_entry(const mc_rounding *rounding, double value)
{
    const double own = rounding->share * fabs(value);
    return own > rounding->entry ? own : rounding->entry;
}

/* The most that a Cholesky factor is taken to make of an entry's error, the more the closer its
 * pivots lie. Anything more, or over a twentieth of the largest pivot, shows an indefinite kernel.
 */
static inline double mc_elimination_error(double error, double largest_pivot)
{
    return fmin(100 * error, largest_pivot / 20);
}

/* Only a stored matrix can bring such errors into a kernel. */
bool mc_kernel_holds_matrix(const mc_kernel *kernel);

/* Estimates it for a prepared training kernel, from a sample of items by the context's seed. */
mc_status mc_kernel_rounding(const mc_kernel *kernel, mc_rounding *rounding, mc_context *context);

/* How far an eigenvalue may be off if short numbers that may be exact are rounded too, and if
 * doubles were made from rounded numbers. This is for notes, and changes no verdict. */
mc_status mc_kernel_possible_rounding(const mc_kernel *kernel, double *eigenvalue,
                                      mc_context *context);

/* Notes that the rounding of its entries could explain why a kernel is indefinite. */
void mc_note_possible_rounding(const mc_context *context);

/* Gives that note if an eigenvalue or a pivot, which is so far below 0, is within that estimate. */
mc_status mc_rounding_doubt(const mc_kernel *kernel, double depth, mc_context *context);

/* Sets whether the rounding explains an error that a Cholesky factor leaves. If it does not, but
 * possible rounding would, that note is given. */
mc_status mc_rounding_explains(const mc_kernel *kernel, double error, double largest_pivot,
                               bool *explains, mc_context *context);

/* Adds what all the eigenvalues, largest first, show of errors that a sample of full rank hid. */
void mc_rounding_observe(mc_rounding *rounding, const double *values, size_t count);

/* Sets the eigenvalues that are within the rounding to 0, and is true if that changed any. */
bool mc_rounding_drop(const mc_rounding *rounding, double *values, size_t count);

/* Notes that a result rests on the rounding. The text is the same in every fold of a run. */
void mc_rounding_note(const mc_rounding *rounding, const char *consequence,
                      const mc_context *context);

#endif

/* Minimising a smooth function within bounds, by NLopt's L-BFGS. */
#ifndef MERCER_TUNE_MINIMIZE_H
#define MERCER_TUNE_MINIMIZE_H

#include "base/memory.h"

/* Sets the value and the gradient at x. MC_BAD_DATA says that the function is undefined there. */
typedef mc_status mc_function(void *data, const double *x, double *value, double *gradient,
                              mc_context *context);

typedef struct {
    mc_function *function;
    void *data;
    size_t count;
    const double *lower, *upper;
    size_t most_evaluations;
    double tolerance; /* a step that gains less ends the search */
} mc_minimization;

/* Roughly what a search over so many coordinates takes, with their bounds. */
double mc_minimization_bytes(size_t count);

/* Moves x to the lowest point that it finds, and sets the value there. It steps back from where the
 * function is undefined, and fails if it is so at the start. */
mc_status mc_minimize(const mc_minimization *problem, double *x, double *value,
                      mc_context *context);

#endif

/* Seeded random choices, on GSL's generator. */
#ifndef MERCER_BASE_RANDOM_H
#define MERCER_BASE_RANDOM_H

#include "base/memory.h"

#include <gsl/gsl_rng.h>

#define MC_AUTO_RANDOM MC_CLEANUP(mc_free_random_variable)
void mc_free_random_variable(gsl_rng **variable);

/* A generator started from the context's seed, to be freed with gsl_rng_free. */
gsl_rng *mc_random_new(mc_context *context);

/* Chooses count of the numbers below total, in increasing order. The caller frees the array. */
size_t *mc_random_sample(size_t total, size_t count, mc_context *context);

#endif

#include "base/random.h"

void mc_free_random_variable(gsl_rng **variable)
{
    gsl_rng_free(*variable);
}

gsl_rng *mc_random_new(mc_context *context)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    if (random == NULL)
        mc_fail(context, MC_NO_MEMORY, "out of memory");
    else
        gsl_rng_set(random, context->seed);
    return random;
}

size_t *mc_random_sample(size_t total, size_t count, mc_context *context)
{
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    size_t *sample = random != NULL ? mc_allocate(count, sizeof *sample, context) : NULL;
    if (sample == NULL)
        return NULL;
    size_t chosen = 0;
    for (size_t i = 0; i < total && chosen < count; i++)
        if ((double)(total - i) * gsl_rng_uniform(random) < (double)(count - chosen))
            sample[chosen++] = i;
    return sample;
}

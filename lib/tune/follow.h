/* Following a recipe. */
#ifndef MERCER_TUNE_FOLLOW_H
#define MERCER_TUNE_FOLLOW_H

#include "kernel/nodes/recipe.h"

/* A tuned node over the kernel, on all its items, with the values that the labels of just some of
 * them suggest. It sets how many of those it left out as repeats of others. */
mc_kernel *mc_follow_recipe(mc_kernel *kernel, const mc_recipe *recipe, mc_index items,
                            size_t *repeats, mc_context *context);

/* The kernel with every tuning in it done again on the labels of just some items, as in a fold. */
mc_kernel *mc_kernel_retune(mc_kernel *kernel, mc_index items, mc_context *context);

#endif

/* Following a recipe: the stages of the search for a kernel's parameters. */
#ifndef MERCER_TUNE_SEARCH_H
#define MERCER_TUNE_SEARCH_H

#include "kernel/nodes/recipe.h"

/* A tuned node over the kernel, on all its items, with the values that the labels of just some of
 * them suggest. Whatever the recipe learns, it starts from the recipe's values, not the kernel's.
 */
mc_kernel *mc_follow_recipe(mc_kernel *kernel, const mc_recipe *recipe, mc_index items,
                            mc_context *context);

/* The kernel with every tuning in it done again on the labels of just some items. */
mc_kernel *mc_kernel_retune(mc_kernel *kernel, mc_index items, mc_context *context);

#endif

/* Items that are exact copies of others, label and all. Each predicts its copy without error, so a
 * criterion would find no noise, and a kernel that is far too narrow. */
#ifndef MERCER_TUNE_REPEATS_H
#define MERCER_TUNE_REPEATS_H

#include "kernel/nodes/recipe.h"

/* Shortens a list of items to one of each set of copies, in their order. It leaves the list whole
 * if equal items often differ in their labels, as among a few categories: then the repeats are
 * observations, and they measure the noise. */
mc_status mc_drop_repeats(mc_kernel *kernel, const mc_recipe *recipe, size_t *items, size_t *count,
                          mc_context *context);

#endif

/* Where a search starts: the settings of its loss, and the coordinates of the named parameters. */
#ifndef MERCER_TUNE_START_H
#define MERCER_TUNE_START_H

#include "tune/criterion.h"
#include "tune/space.h"

/* The settings for a recipe's criterion on so many items, with a factor of 1. */
mc_loss_settings mc_first_settings(const mc_recipe *recipe, const mc_kernel *kernel, size_t items);

/* The mean squared distance in feature space of the first few items from their centre; or 1 if that
 * is 0 or out of range. */
mc_status mc_find_spread(mc_kernel *kernel, mc_index items, double *spread, mc_context *context);

/* Adds the coordinates of the settings and of the space's starts, which name parameters of the
 * kernel. The start of a term's weight becomes what gives it a spread of 1 on the sample. */
mc_status mc_space_add_parameters(mc_space *space, const mc_kernel *kernel, mc_criterion criterion,
                                  mc_index sample, mc_context *context);

#endif

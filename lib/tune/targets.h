/* From a recipe's labels to the targets of a regression. The caller frees the results. */
#ifndef MERCER_TUNE_TARGETS_H
#define MERCER_TUNE_TARGETS_H

#include "kernel/nodes/recipe.h"

/* A column for each of some items: its class, or its amounts, standardised. It adds to *log_unit
 * the logarithm of what each amount was divided by. */
gsl_matrix *mc_gather_labels(const mc_recipe *recipe, mc_index items, double *log_unit,
                             mc_context *context);

/* From some of those columns: a copy of the amounts, or a row of 0 and 1 for each class present. */
gsl_matrix *mc_targets_of_labels(const mc_recipe *recipe, const gsl_matrix *labels,
                                 mc_context *context);

bool mc_labels_are_constant(const gsl_matrix *labels);

#endif

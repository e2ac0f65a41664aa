/* The state of a tuned node: how ktune made its operand, so that cross-validation can do the same
 * with fewer labels, and what it found. */
#ifndef MERCER_KERNEL_NODES_RECIPE_H
#define MERCER_KERNEL_NODES_RECIPE_H

#include "kernel/core/candidates.h"
#include "kernel/core/type.h"
#include "mercer/tune.h"

/* It owns what it points to. That of a bound node is all zeros, and a model's has no targets. */
typedef struct {
    mc_criterion criterion;
    mc_scales scales;
    /* Where each parameter that is not fixed began, in a row for each combination of candidates.
     * The first so many are learnt by gradients, and the rest have candidates. */
    mc_grid starts;
    size_t continuous;
    size_t classes; /* 0 for amounts */
    gsl_matrix
        *targets; /* a row for each amount, or one of class indices; a column for each item */

    /* Of the items that it worked on last: their number, their log marginal likelihood, and the
     * effective number of parameters that were learnt from them. */
    size_t items;
    double likelihood, parameters;
} mc_recipe;

#define MC_AUTO_RECIPE MC_CLEANUP(mc_recipe_clear)

/* Sets a recipe of all zeros. Clear it whether or not this succeeds. */
mc_status mc_recipe_duplicate(mc_recipe *copy, const mc_recipe *recipe, mc_context *context);

/* Members of mc_tuned_type. */
void mc_recipe_clear(void *recipe);
mc_status mc_recipe_copy(mc_kernel *copy, const mc_kernel *node, mc_context *context);
mc_status mc_recipe_pick(mc_kernel *picked, const mc_kernel *node, mc_index items,
                         mc_context *context);
void mc_recipe_save(const mc_kernel *node, mc_encoder *encoder);
void mc_recipe_load(mc_kernel *node, mc_decoder *decoder);

#endif

/* What tuning minimises: the loss of the kernel at a point of its space, over some blocks of items,
 * less the log density of the prior there. */
#ifndef MERCER_TUNE_OBJECTIVE_H
#define MERCER_TUNE_OBJECTIVE_H

#include "tune/blocks.h"
#include "tune/criterion.h"
#include "tune/minimize.h"
#include "tune/space.h"

/* The caller sets the first five members, which are borrowed, and the rest begin as zeros. */
typedef struct {
    const mc_space *space;
    const mc_blocks *blocks;
    const mc_recipe *recipe;   /* for its targets */
    mc_loss_settings settings; /* at the origin of the space */
    mc_kernel *whole;          /* with values for all its candidates */

    mc_kernel *kernel; /* on just the blocks' items, in their order, if it can be */
    bool picked;
    gsl_matrix *targets; /* of those items */
    double log_unit;     /* the sum over amounts of the logarithm of what they were divided by */
    size_t workers;
    gsl_matrix *workspace; /* a row for each worker's matrices */
    double log_likelihood; /* of the labels in their own units, at the last point evaluated */
} mc_objective;

#define MC_AUTO_OBJECTIVE MC_CLEANUP(mc_objective_clear)
void mc_objective_clear(mc_objective *objective);

/* The bytes that one worker needs for a block of this size. */
double mc_objective_bytes(size_t size, const mc_recipe *recipe);

/* Clear the objective whether or not this succeeds. */
mc_status mc_objective_open(mc_objective *objective, mc_context *context);

/* Its data is the objective, and the gradient may be NULL. */
mc_function mc_objective_evaluate;

#endif

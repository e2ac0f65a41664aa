/* The dual problem in the variables of a working set alone. */
#ifndef MERCER_METHOD_SVM_DUAL_SUBPROBLEM_H
#define MERCER_METHOD_SVM_DUAL_SUBPROBLEM_H

#include "gram/single_rows.h"
#include "method/svm/dual/active.h"
#include "method/svm/dual/block_simd.h"

typedef struct {
    mc_block block;
    mc_active_variable *members[MC_BLOCK_MOST]; /* of the block; NULL in its padding */
    size_t positions[MC_BLOCK_MOST];            /* of their items */
    double *sums;                               /* for each position; 0 between uses */

    /* What the last solution took, and how it changed w. */
    size_t steps, changed;
    mc_row_term changes[MC_BLOCK_MOST];
} mc_subproblem;

#define MC_AUTO_SUBPROBLEM MC_CLEANUP(mc_free_subproblem_variable)
void mc_free_subproblem_variable(mc_subproblem **variable);

/* For working sets of at most a given size, which must fit a block with its padding. */
mc_subproblem *mc_subproblem_new(const mc_smo *problem, size_t size, mc_context *context);

/* Moves the chosen variables until their violation of the KKT conditions is a small part of the
 * active set's, or below the goal. It leaves Kw to the caller. */
mc_status mc_subproblem_solve(mc_subproblem *part, mc_smo *problem, const mc_active_set *active,
                              const mc_single_rows *rows, double goal, mc_context *context);

#endif

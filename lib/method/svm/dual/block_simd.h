/* Sequential minimal optimisation of a working set, on its own block of the kernel in floats. */
#ifndef MERCER_METHOD_SVM_DUAL_BLOCK_SIMD_H
#define MERCER_METHOD_SVM_DUAL_BLOCK_SIMD_H

#include "base/single.h"
#include "method/svm/dual/problem.h"

/* The most members of a block is a power of two. */
enum { MC_BLOCK_MOST = 1024, MC_BLOCK_PADDING = 2 * MC_MOST_LANES };

/* The members of group g lie from starts[g] up to starts[g + 1], and are padded to a multiple of
 * MC_BLOCK_PADDING with variables that cannot move. */
typedef struct {
    size_t starts[MC_SMO_GROUPS + 1];
    mc_smo_variable variables[MC_BLOCK_MOST];
    /* Less a constant for each group, and divided by the unit, so that floats resolve them. */
    float gradient[MC_BLOCK_MOST];
    double unit;
    gsl_matrix_float entries;
    float tau; /* stands in for a curvature that is not positive */

    float least_curvature; /* that any step has met, if below 0; and the pair that had it */
    size_t least_curved[2];
} mc_block;

/* Takes steps until the violation of the KKT conditions, in the block's unit, is at most the goal.
 * It returns their number, which is at most the given one. */
MC_SIMD_DECLARE(size_t, mc_block_solve, (mc_block * block, float goal, size_t most_steps));
#define mc_block_solve MC_SIMD_PICK(mc_block_solve)

#endif

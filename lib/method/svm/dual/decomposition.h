/* Decomposition (Joachims 1999): optimises hundreds of variables at a time, and then updates the
 * gradients by tiles of the kernel's single-precision twin.
 *
 * It goes in rounds, as iterative refinement does. Each ends by computing Kw in double precision,
 * so the next one corrects what rounding and shrinking have missed. */
#ifndef MERCER_METHOD_SVM_DUAL_DECOMPOSITION_H
#define MERCER_METHOD_SVM_DUAL_DECOMPOSITION_H

#include "method/svm/dual/problem.h"

enum { MC_WORKING_SET = 512 };

typedef struct {
    size_t size;       /* of a working set, from 16 to MC_WORKING_SET */
    size_t most_steps; /* within working sets */
    double most_work;
} mc_decomposition;

/* Takes a problem whose rows have a twin towards its solution. Its w, Kw and work begin as 0, and
 * are kept up to date. It stops short of the tolerance at a limit, or if single precision proves
 * too coarse, so the caller must check the KKT conditions. If it does not stop short, Kw may be
 * screened; see screening.h. */
mc_status mc_decompose(mc_smo *problem, mc_decomposition limits, mc_context *context);

#endif

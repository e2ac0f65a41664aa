/* Solves a dual problem on the weight vector if its kernel is linear and that pays, else by SMO. */
#ifndef MERCER_METHOD_SVM_LINEAR_SOLVE_H
#define MERCER_METHOD_SVM_LINEAR_SOLVE_H

#include "method/svm/dual/smo.h"

/* As mc_smo_attempt. An attempt that falls short
 * leaves feasible values, but perhaps no results. */
mc_status mc_dual_solve(mc_smo *dual, double allowance, mc_context *context);

/* Sets whether machines of so many of a kernel's items would start on the weight vector, so that
 * entries are not worth computing ahead, even if each could serve so many fits. */
mc_status mc_prefers_weight_vector(mc_kernel *kernel, size_t items, size_t fits, bool *prefers,
                                   mc_context *context);

#endif

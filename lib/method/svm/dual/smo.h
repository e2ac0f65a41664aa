/* Sequential minimal optimisation, with the second-order choice of Fan, Chen and Lin (2005). A
 * large problem goes through decomposition.h first. */
#ifndef MERCER_METHOD_SVM_DUAL_SMO_H
#define MERCER_METHOD_SVM_DUAL_SMO_H

#include "method/svm/dual/problem.h"

/* Fails if it reaches a bound on its work, or if rounding swamps its sums. */
mc_status mc_smo_solve(mc_smo *problem, mc_context *context);

/* The same within a finite allowance of work. There, or at the bound, it does not fail but stops
 * with a violation above the tolerance. */
mc_status mc_smo_attempt(mc_smo *problem, double allowance, mc_context *context);

/* Fails if the rounding error of one term of Kw outweighs both the targets and the tolerance. */
mc_status mc_smo_check_rounding(const mc_smo *problem, mc_context *context);

/* The least tolerance that rounding lets the solver meet near its last solution. It is above 0. */
double mc_smo_resolution(const mc_smo *problem);

#endif

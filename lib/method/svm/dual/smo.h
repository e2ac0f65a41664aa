/* Sequential minimal optimisation, with the second-order choice of Fan, Chen and Lin (2005). A
 * large problem goes through decomposition.h first. */
#ifndef MERCER_METHOD_SVM_DUAL_SMO_H
#define MERCER_METHOD_SVM_DUAL_SMO_H

#include "method/svm/dual/problem.h"

/* Fails if rounding swamps its sums, or if the allowance of work is infinite and it reaches its own
 * bound. With a finite one it stops there, or at the bound, with a violation above the tolerance.
 */
mc_status mc_smo_attempt(mc_smo *problem, double allowance, mc_context *context);

/* Fails if the rounding error of one term of Kw outweighs both the targets and the tolerance. */
mc_status mc_smo_check_rounding(const mc_smo *problem, mc_context *context);

/* The least tolerance that rounding lets the solver meet near its last solution. It is above 0. */
double mc_smo_resolution(const mc_smo *problem);

#endif

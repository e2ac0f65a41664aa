/* The proximal point method on the dual, with each of its problems solved in the primal by a
 * semismooth Newton method (as in Li, Sun and Toh 2018). A step costs a pass over the items and a
 * Cholesky factor with a row for each column, but the number of steps hardly depends on the
 * condition of the problem. */
#ifndef MERCER_METHOD_SVM_LINEAR_NEWTON_H
#define MERCER_METHOD_SVM_LINEAR_NEWTON_H

#include "method/svm/linear/problem.h"

/* Goes on from a checked problem until it is solved, or its work reaches the limit, or rounding
 * stops it. If it is not solved, its values need not be feasible. */
mc_status mc_linear_newton(mc_linear_problem *problem, double limit, mc_context *context);

#endif

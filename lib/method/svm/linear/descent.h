/* Dual coordinate descent with shrinking (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008), with
 * an augmented Lagrangian for the groups' sums. A step costs one item's entries, however many
 * columns there are, but the number of steps grows with the condition of the problem. */
#ifndef MERCER_METHOD_SVM_LINEAR_DESCENT_H
#define MERCER_METHOD_SVM_LINEAR_DESCENT_H

#include "method/svm/linear/problem.h"

/* Goes on from a checked problem until it is solved, or its work reaches the limit, or rounding
 * stops it. In any case it is left feasible and checked. */
mc_status mc_linear_descend(mc_linear_problem *problem, double limit, mc_context *context);

#endif

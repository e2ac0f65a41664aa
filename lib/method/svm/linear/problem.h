/* The dual problem of dual/problem.h on a linear kernel, as its solvers share it.
 *
 * With X for the rows and w for the items' weights, the weight vector is X'w, and the gradient of
 * a variable is its target less its item's product with that vector. Each group keeps its sum, so
 * moving the origin only adds a constant to the gradients. The solvers thus work on centred rows.
 * They hold each group's sum by a Lagrange multiplier, which is the intercept. */
#ifndef MERCER_METHOD_SVM_LINEAR_PROBLEM_H
#define MERCER_METHOD_SVM_LINEAR_PROBLEM_H

#include "kernel/core/linear/rows.h"
#include "method/svm/dual/problem.h"

/* A solver gives up once so many of its answers have failed mc_linear_check. */
enum { MC_LINEAR_CHECKS = 8 };

typedef struct {
    mc_smo *dual;
    const mc_linear_rows *rows;
    double sums[MC_SMO_GROUPS]; /* that the groups must keep */
    double *squares;            /* the squared length of each centred item */
    double mean_square;         /* of those; above 0 */

    double *vector; /* X'w */
    double intercepts[MC_SMO_GROUPS];
    double *gradients; /* of each variable when it was last seen, less its intercept */

    bool is_blurred; /* Newton's method has converged, but rounding has spoilt every check */

    double work;            /* so far, in estimated nanoseconds */
    double first_violation; /* for reports of progress, as is the next */
    double least_violation;
} mc_linear_problem;

#define MC_AUTO_LINEAR_PROBLEM MC_CLEANUP(mc_linear_problem_clear)
void mc_linear_problem_clear(mc_linear_problem *problem);

/* Starts from the dual's values, which are feasible, and checks them. Clear it even on failure. */
mc_status mc_linear_problem_init(mc_linear_problem *problem, mc_smo *dual,
                                 const mc_linear_rows *rows, mc_context *context);

/* Estimated nanoseconds for an item's product with a vector, and for what goes with it. */
static inline double mc_linear_visit_cost(const mc_linear_rows *rows)
{
    const double dense = (double)rows->dense.size2;
    return 10 + 0.25 * dense + (rows->entries - dense);
}

static inline double mc_clip(double value, const mc_smo_variable *variable)
{
    const double raised = value > variable->lower ? value : variable->lower;
    return raised < variable->upper ? raised : variable->upper;
}

/* How far each group's values exceed its sum. */
void mc_linear_excess(const mc_linear_problem *problem, double excess[MC_SMO_GROUPS]);

/* The largest violation of the KKT conditions, by the gradients as they stand. */
double mc_linear_violation(const mc_linear_problem *problem);

/* Sets the products of the centred items with a vector, on all threads. */
mc_status mc_linear_multiply(mc_linear_problem *problem, const double *vector, double *products,
                             mc_context *context);

/* Gives each group exactly its sum, by the moves that the gradients speak least against. */
void mc_linear_make_feasible(mc_linear_problem *problem);

/* Computes everything anew from feasible values: the vector, the intercepts and the gradients, and
 * the dual's weights, product, offsets and violation. That is infinite if a sum overflows. */
mc_status mc_linear_check(mc_linear_problem *problem, mc_context *context);

static inline bool mc_linear_is_solved(const mc_linear_problem *problem)
{
    return problem->dual->violation < problem->dual->tolerance;
}

/* Reports progress by an estimate of the violation, and fails on cancellation. */
mc_status mc_linear_report(mc_linear_problem *problem, double violation, mc_context *context);

#endif

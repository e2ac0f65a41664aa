/* Sequential minimal optimisation, with the second-order choice of Fan, Chen and Lin (2005).
 *
 * It maximises  sum of target x value - w'Kw / 2,  where an item's weight w is the sum of the
 * values of its variables. Each value stays within its bounds, and each group keeps its sum. Values
 * carry their own signs, so the solver knows nothing of labels. */
#ifndef MERCER_METHOD_SVM_DUAL_SMO_H
#define MERCER_METHOD_SVM_DUAL_SMO_H

#include "gram/row_cache.h"

enum { MC_SMO_GROUPS = 2 };

typedef struct {
    size_t index; /* of its item in the rows */
    size_t group;
    double target, lower, upper;
    double value; /* where to start, and then the solution */
} mc_smo_variable;

/* It borrows what it points to. */
typedef struct {
    mc_cache *rows;
    mc_smo_variable *variables;
    size_t count;
    double tolerance; /* of the largest violation of the KKT conditions */
    const char *task; /* its name in progress reports, or NULL for none */

    double *weights, *product;     /* receive w and Kw, for each index */
    double offsets[MC_SMO_GROUPS]; /* the gradient that a group's free variables share */
    double violation;              /* the largest violation of the KKT conditions that is left */
    double work;                   /* that the last solution took, in visits to variables */
    bool indefinite;               /* set if a step met clearly negative curvature */
} mc_smo;

/* Fails if it reaches a bound on its work, or if rounding swamps its sums. */
mc_status mc_smo_solve(mc_smo *problem, mc_context *context);

/* The same within a finite allowance of work. There, or at the bound, it does not fail but stops
 * with a violation above the tolerance. */
mc_status mc_smo_attempt(mc_smo *problem, double allowance, mc_context *context);

/* The least tolerance that rounding lets the solver meet near its last solution. It is above 0. */
double mc_smo_resolution(const mc_smo *problem);

#endif

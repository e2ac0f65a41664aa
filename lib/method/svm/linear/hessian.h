/* The matrix of Newton's method: the sum of z z' over the free variables, where z is a variable's
 * centred item followed by a 1 for its group. It is kept up to date as they come and go. */
#ifndef MERCER_METHOD_SVM_LINEAR_HESSIAN_H
#define MERCER_METHOD_SVM_LINEAR_HESSIAN_H

#include "method/svm/linear/problem.h"

typedef struct {
    mc_linear_problem *problem;
    gsl_matrix *sum, *factor; /* lower triangles */
    gsl_matrix *block;        /* scratch, for some z */
    bool *included;           /* for each variable, whether the sum has it */
    size_t removed;           /* how many terms were subtracted since the sum was last 0 */
} mc_hessian;

void mc_hessian_clear(mc_hessian *hessian);

double mc_hessian_bytes(size_t width);

/* Estimated nanoseconds to add so many terms, and to solve once. */
double mc_hessian_cost(size_t width, size_t terms);

/* Starts with no term. Clear it even on failure. */
mc_status mc_hessian_init(mc_hessian *hessian, mc_linear_problem *problem, mc_context *context);

/* Makes it the sum over the variables whose values are now free. */
mc_status mc_hessian_update(mc_hessian *hessian, mc_context *context);

/* Multiplies a vector by the inverse of D + sigma x sum, where D is the identity on the items'
 * coordinates. It is false if rounding or overflow leaves no factor. */
bool mc_hessian_solve(mc_hessian *hessian, double sigma, double *vector);

#endif

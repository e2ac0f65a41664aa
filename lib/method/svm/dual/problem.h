/* The dual problem of any machine.
 *
 * It is to maximise  sum of target x value - w'Kw / 2,  where an item's weight w is the sum of the
 * values of its variables. Each value stays within its bounds, and each group keeps its sum. Values
 * carry their own signs, so the solver knows nothing of labels. */
#ifndef MERCER_METHOD_SVM_DUAL_PROBLEM_H
#define MERCER_METHOD_SVM_DUAL_PROBLEM_H

#include "gram/row_cache.h"

#include <math.h>

enum { MC_SMO_GROUPS = 2 };

/* TAU, times the kernel's scale, is LIBSVM's stand-in for a curvature that is not positive. The
 * resolution is the share of a sum that rounding lets the solver rely on. */
static const double MC_SMO_TAU = 1e-12, MC_SMO_RESOLUTION = 1e-13;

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

    double *weights, *product;     /* receive w and Kw, for each index; but see screening.h */
    double offsets[MC_SMO_GROUPS]; /* the gradient that a group's free variables share */
    double violation;              /* the largest violation of the KKT conditions that is left */
    double work;                   /* that the last solution took, in visits to variables */
    bool indefinite;               /* set if a step met clearly negative curvature */
} mc_smo;

/* Raises one variable and lowers another by a step, or as far as their bounds allow. It returns the
 * step that was taken. */
static inline double mc_smo_move(mc_smo_variable *rising, mc_smo_variable *falling, double step)
{
    const double above = rising->upper - rising->value, below = falling->value - falling->lower;
    step = fmin(step, fmin(above, below));
    rising->value = step < above ? fmin(rising->value + step, rising->upper) : rising->upper;
    falling->value = step < below ? fmax(falling->value - step, falling->lower) : falling->lower;
    return step;
}

static inline bool mc_smo_is_free(const mc_smo_variable *variable)
{
    return (variable->lower < variable->value) & (variable->value < variable->upper);
}

/* The offset of a group without free variables: the middle of the range that its extreme gradients
 * allow. At least one of them is finite. */
static inline double mc_smo_middle(double highest, double lowest)
{
    if (isinf(highest) || isinf(lowest))
        return isinf(highest) ? lowest : highest;
    return highest / 2 + lowest / 2;
}

/* Sets each index's weight from the values. */
void mc_smo_sum_weights(const mc_smo *problem, double *weights);

/* The tolerance, or more if need be: the gradients of the free variables cannot be made to agree
 * beyond the last digits of their targets. */
double mc_smo_goal(const mc_smo *problem);

/* Marks the problem as indefinite if the entry between two indices shows that it is. */
void mc_smo_meet_curvature(mc_smo *problem, size_t first, size_t second, double between);

/* Reports how far the least violation so far has come from the first towards the goal. */
void mc_smo_report(const mc_smo *problem, double first, double least, double goal,
                   mc_context *context);

#endif

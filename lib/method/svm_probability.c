#include "method/svm_probability.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

enum { FOLDS = 5, NEWTON_STEPS = 100, HALVINGS = 34 };

static const double LEAST_PROBABILITY = 1e-7, LEVEL_ENOUGH = 1e-5, RIDGE = 1e-12, ARMIJO = 1e-4;

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

double mc_sigmoid_at(mc_sigmoid sigmoid, double decision)
{
    const double probability = logistic(sigmoid.slope * decision + sigmoid.shift);
    return fmin(fmax(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
}

typedef struct {
    const double *decisions;
    const mc_example *examples;
    size_t count;
    double unit;    /* decisions are measured in this, so that their scale does not matter */
    double aims[2]; /* the probabilities to aim at, for a negative and for a positive example */
} sample;

/* The cross entropy, and its first and second derivatives by slope and shift. */
typedef struct {
    double loss, by_slope, by_shift, slope_slope, slope_shift, shift_shift;
} expansion;

static expansion expand(const sample *data, mc_sigmoid at)
{
    expansion sum = {.slope_slope = RIDGE, .shift_shift = RIDGE};
    for (size_t i = 0; i < data->count; i++) {
        const double x = data->decisions[i] / data->unit, z = at.slope * x + at.shift;
        const double aim = data->aims[data->examples[i].target > 0], p = logistic(z);
        sum.loss += fmax(z, 0) + log1p(exp(-fabs(z))) - aim * z;
        sum.by_slope += (p - aim) * x;
        sum.by_shift += p - aim;
        sum.slope_slope += p * (1 - p) * x * x;
        sum.slope_shift += p * (1 - p) * x;
        sum.shift_shift += p * (1 - p);
    }
    return sum;
}

/* Takes as much of a Newton step as lowers the loss enough. False if there is no more to gain. */
static bool improve(const sample *data, mc_sigmoid *at, expansion *here)
{
    if (fmax(fabs(here->by_slope), fabs(here->by_shift)) < LEVEL_ENOUGH)
        return false;
    const double determinant =
        here->slope_slope * here->shift_shift - here->slope_shift * here->slope_shift;
    const mc_sigmoid step = {
        (here->slope_shift * here->by_shift - here->shift_shift * here->by_slope) / determinant,
        (here->slope_shift * here->by_slope - here->slope_slope * here->by_shift) / determinant};
    const double promise = here->by_slope * step.slope + here->by_shift * step.shift;
    for (int halvings = 0; halvings < HALVINGS; halvings++) {
        const double part = ldexp(1, -halvings);
        const mc_sigmoid next = {at->slope + part * step.slope, at->shift + part * step.shift};
        const expansion there = expand(data, next);
        if (there.loss < here->loss + ARMIJO * part * promise) {
            *at = next;
            *here = there;
            return true;
        }
    }
    return false;
}

mc_sigmoid mc_sigmoid_fit(const double *decisions, const mc_example *examples, size_t count)
{
    double counts[2] = {0}, unit = 1e-300;
    for (size_t i = 0; i < count; i++) {
        counts[examples[i].target > 0]++;
        unit = fmax(unit, fabs(decisions[i]));
    }
    const sample data = {
        decisions, examples, count, unit, {1 / (counts[0] + 2), (counts[1] + 1) / (counts[1] + 2)}};
    mc_sigmoid at = {0, log((counts[1] + 1) / (counts[0] + 1))};
    expansion here = expand(&data, at);
    for (int step = 0; step < NEWTON_STEPS; step++)
        if (!improve(&data, &at, &here))
            break;
    return (mc_sigmoid){at.slope / unit, at.shift};
}

/* The negative examples are dealt out and then the positive, so each fold has its share of both. */
static void deal(const mc_example *examples, const size_t *order, size_t count, size_t *fold_of)
{
    size_t dealt = 0;
    for (int positive = 0; positive <= 1; positive++)
        for (size_t i = 0; i < count; i++)
            if ((examples[order[i]].target > 0) == positive)
                fold_of[order[i]] = dealt++ % FOLDS;
}

/* A fold stays in the problem with no share of the cost. So all folds use the same rows, and the
 * solver leaves the decision values of the items that were held out. */
mc_status mc_machine_calibrate(const mc_machine *machine, double value, const size_t *order,
                               mc_sigmoid *sigmoid, mc_context *context)
{
    const size_t count = machine->dual.rows->items.count;
    MC_AUTO double *decisions = mc_allocate(count, sizeof *decisions, context);
    MC_AUTO size_t *fold_of = mc_allocate(count, sizeof *fold_of, context);
    if (decisions == NULL || fold_of == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_MACHINE mc_machine part = {0};
    MC_TRY(mc_machine_init(&part, machine->options, machine->dual.rows, context));
    part.dual.task = machine->dual.task;
    deal(machine->examples, order, count, fold_of);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        for (size_t i = 0; i < count; i++)
            part.examples[i] = (mc_example){machine->examples[i].target,
                                            fold_of[i] == fold ? 0 : machine->examples[i].share};
        part.last_cost = 0;
        MC_TRY(mc_machine_train(&part, value, context));
        for (size_t i = 0; i < count; i++)
            if (fold_of[i] == fold)
                decisions[i] = mc_machine_decision(&part, i);
    }
    *sigmoid = mc_sigmoid_fit(decisions, machine->examples, count);
    return MC_OK;
}

/* The least p'Qp with a sum of 1 is also the least p'(Q + 11')p, whose matrix is definite. So p is
 * in proportion to the solution of (Q + 11')x = 1. */
void mc_couple(gsl_matrix *pairwise, double *probabilities)
{
    const size_t classes = pairwise->size1;
    for (size_t i = 0; i < classes; i++)
        mc_row(pairwise, i)[i] = probabilities[i] = 1;
    for (size_t i = 0; i < classes; i++)
        for (size_t j = 0; j < i; j++) {
            const double wins = mc_row(pairwise, i)[j], loses = mc_row(pairwise, j)[i];
            mc_row(pairwise, i)[i] += loses * loses;
            mc_row(pairwise, j)[j] += wins * wins;
            mc_row(pairwise, i)[j] = 1 - wins * loses;
        }
    gsl_vector_view solution = gsl_vector_view_array(probabilities, classes);
    gsl_linalg_cholesky_decomp1(pairwise);
    gsl_linalg_cholesky_svx(pairwise, &solution.vector);
    double sum = 0;
    for (size_t i = 0; i < classes; i++) {
        probabilities[i] = fmax(probabilities[i], 0);
        sum += probabilities[i];
    }
    gsl_vector_scale(&solution.vector, 1 / sum);
}

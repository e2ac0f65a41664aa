/* One machine: the dual problem of each type, as the solver takes it (Chang and Lin 2011), and the
 * way from its decision values to probabilities. */
#ifndef MERCER_METHOD_SVM_MACHINE_H
#define MERCER_METHOD_SVM_MACHINE_H

#include "method/svm/dual/smo.h"
#include "method/svm/svm.h"

#include <math.h>

typedef struct {
    double target; /* a value to regress on; else 1 or -1 */
    double share;  /* of the cost; 0 leaves the item out */
    double weight; /* in Platt scaling, where only the ratios count */
} mc_example;

typedef enum {
    MC_SVM_INDEFINITE = 1 << 0,
    MC_SVM_UNRESOLVED = 1 << 1,      /* a solution was too small for the tolerance */
    MC_SVM_UNRESOLVED_FOLD = 1 << 2, /* so was that of a fold which the sigmoid rests on */
    MC_SVM_TOUCHES_ORIGIN = 1 << 3,  /* a one-class boundary is too near the origin */
    MC_SVM_IN_SAMPLE = 1 << 4,       /* a side has too few items to calibrate on held-out ones */
    MC_SVM_FLAT = 1 << 5 /* the decision values say nothing of the class, so the slope is 0 */
} mc_svm_warning;

/* Its decision value is (K dual.weights + offset) x gain. */
typedef struct {
    const mc_svm_options *options;
    mc_example *examples; /* for each index in the rows */
    mc_smo dual;
    double offset, gain;
    double last_cost;      /* of a solution to start from, or 0 */
    unsigned warnings;     /* the bits of mc_svm_warning, from all its solutions */
    bool skips_refinement; /* if set, training leaves out mc_machine_refine */
} mc_machine;

#define MC_AUTO_MACHINE MC_CLEANUP(mc_machine_clear)
void mc_machine_clear(mc_machine *machine);

/* Roughly the bytes of a machine, of its solver, and of the lists that go with its rows. */
size_t mc_machine_bytes(mc_svm_type type, size_t items);

/* Allocates for the items of some open rows; then set the examples. Clear it even on failure. */
mc_status mc_machine_init(mc_machine *machine, const mc_svm_options *options, mc_cache *rows,
                          mc_context *context);

/* Solves for a cost, or for nu if the type has no cost, and refines the solution. It starts from
 * the last solution if it can; set last_cost to 0 after changing the examples. */
mc_status mc_machine_train(mc_machine *machine, double value, mc_context *context);

/* LIBSVM's tolerance is absolute, and suits decision values of about 1. If they are so much smaller
 * that the tolerance hides them, this solves the dual again to a tolerance relative to them. Where
 * that takes too much work or precision, the first solution stays, with MC_SVM_UNRESOLVED. */
mc_status mc_machine_refine(mc_machine *machine, mc_context *context);

/* The mean share of the items that are not left out. */
static inline double mc_machine_mean_share(const mc_machine *machine)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < machine->dual.rows->items.count; i++) {
        sum += machine->examples[i].share;
        count += machine->examples[i].share > 0;
    }
    return count > 0 ? sum / count : 1;
}

/* In MC_SVM_ONE_CLASS, how far the support is from the origin: its mean of Kw, weighted by w. If
 * that is 0 at the optimum, the solver leaves it below the tolerance. */
double mc_machine_origin_distance(const mc_machine *machine);

/* In MC_SVM_NU, half the distance between the two classes' margins, before the gain. */
static inline double mc_machine_margin(const mc_machine *machine)
{
    return (machine->dual.offsets[1] - machine->dual.offsets[0]) / 2;
}

/* In regression, the largest error that costs nothing. */
static inline double mc_machine_tube(const mc_machine *machine)
{
    return machine->options->type == MC_SVM_SVR ? machine->options->epsilon
                                                : fabs(mc_machine_margin(machine));
}

static inline double mc_machine_decision(const mc_machine *machine, size_t index)
{
    return (machine->dual.product[index] + machine->offset) * machine->gain;
}

/* The positive class has the probability 1 / (1 + exp(-(slope x decision + shift))). */
typedef struct {
    double slope, shift;
} mc_sigmoid;

/* It stays 1e-7 away from 0 and from 1. */
double mc_sigmoid_at(mc_sigmoid sigmoid, double decision);

/* Platt's fit, by Newton's method as in Lin, Lin and Weng (2007). Without a shift, a decision value
 * of 0 has the probability 1/2. */
mc_sigmoid mc_sigmoid_fit(const double *decisions, const mc_example *examples, size_t count,
                          bool has_shift);

/* The class probabilities that best suit those of the pairs, by the second method of Wu, Lin and
 * Weng (2004). In the square matrix, which is overwritten, entry i,j is that of i against j. */
void mc_couple(gsl_matrix *pairwise, double *probabilities);

enum { MC_CALIBRATION_FOLDS = 5 };

/* Platt scaling of a machine that was last trained with this value, on folds drawn by the context's
 * seed. The slope is never negative. It may add to the machine's warnings. */
mc_status mc_machine_calibrate(mc_machine *machine, double value, mc_sigmoid *sigmoid,
                               mc_context *context);

#endif

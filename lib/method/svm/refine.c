/* Solves further where the tolerance is too coarse for the scale of the solution. */
#include "method/svm/linear/solve.h"
#include "method/svm/machine.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* The most that one round divides the KKT violation by. The scale of a rough solution may be far
 * from that of the optimum, so it is measured again after each. */
static const double TIGHTENING = 30;

/* The work that all rounds together may take: a multiple of the first solution's, or a floor if
 * that is more. The solver makes some 3e8 visits a second. ksvm(1) states these. */
typedef struct {
    double multiple, floor;
} budget;
static const budget FAR_BUDGET = {3, 2e7}, NEAR_BUDGET = {30, 1e8};

/* The larger budget applies while the scale is at least this share of the tolerance. The margin of
 * a degenerate problem is only the solver's error, and stays below that as both shrink. */
static const double NEAR_SCALE = 0.1;

static double range_of(const double *values, size_t count)
{
    double least, most;
    gsl_stats_minmax(&least, &most, values, 1, count);
    return most - least;
}

static double range_of_targets(const mc_machine *machine)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < machine->dual.rows->items.count; i++) {
        least = fmin(least, machine->examples[i].target);
        most = fmax(most, machine->examples[i].target);
    }
    return most - least;
}

/* The largest ratio of tolerance to scale that needs no refinement. It is 1% by default, so that
 * ordinary problems keep LIBSVM's solutions. Classifiers allow more, since only the signs of their
 * decision values count. A nu-SVM allows up to its whole margin, unless its weights sum to less
 * than their mean bound: that is a hard-margin solution scaled down, and is held to the usual
 * ratio. */
static double coarsest_ratio(const mc_machine *machine)
{
    const mc_svm_options *options = machine->options;
    const int items = (int)machine->dual.rows->items.count;
    double slack = options->type == MC_SVM_C ? 100 : 10;
    if (options->type == MC_SVM_NU &&
        cblas_dasum(items, machine->dual.weights, 1) >= mc_machine_mean_share(machine))
        slack = 1000;
    return fmin(1, slack * fmax(options->tolerance, MC_SVM_TOLERANCE));
}

/* The range of Kw over the items. That is near 0 if all are support vectors on the boundary, so the
 * range of the largest weight's own term counts too. */
static mc_status measure_decisions(const mc_machine *machine, double *scale, mc_context *context)
{
    const mc_smo *dual = &machine->dual;
    const size_t items = dual->rows->items.count;
    *scale = range_of(dual->product, items);
    if (dual->tolerance <= coarsest_ratio(machine) * *scale)
        return MC_OK;
    const size_t heaviest = cblas_idamax((int)items, dual->weights, 1);
    const double *row = mc_cache_row(dual->rows, heaviest, context);
    if (row == NULL)
        return context->status;
    *scale = fmax(*scale, fabs(dual->weights[heaviest]) * range_of(row, items));
    return MC_OK;
}

double mc_machine_origin_distance(const mc_machine *machine)
{
    const mc_smo *dual = &machine->dual;
    const int items = (int)dual->rows->items.count;
    return fabs(cblas_ddot(items, dual->weights, 1, dual->product, 1)) /
           cblas_dasum(items, dual->weights, 1);
}

/* Sets the size of what the solver must resolve, in the units of its tolerance. */
static mc_status measure(const mc_machine *machine, double *scale, mc_context *context)
{
    if (mc_svm_regresses(machine->options->type))
        *scale = range_of_targets(machine);
    else if (machine->options->type == MC_SVM_NU)
        *scale = mc_machine_margin(machine);
    else
        MC_TRY(measure_decisions(machine, scale, context));
    if (machine->options->type == MC_SVM_ONE_CLASS)
        *scale = fmin(*scale, mc_machine_origin_distance(machine));
    return MC_OK;
}

/* If the tolerance exceeds every gradient, the solver takes no step. So the first solution is
 * counted as at least one pass over the matrix. */
static double work_allowed(const mc_smo *dual, double first_work, double scale)
{
    const budget chosen = scale >= NEAR_SCALE * dual->tolerance ? NEAR_BUDGET : FAR_BUDGET;
    const double pass = (double)dual->count * (double)dual->count;
    return fmax(chosen.multiple * fmax(first_work, pass), chosen.floor);
}

mc_status mc_machine_refine(mc_machine *machine, mc_context *context)
{
    mc_smo *dual = &machine->dual;
    const double coarsest = coarsest_ratio(machine);
    const double wanted = fmin(machine->options->tolerance, coarsest / 2);
    double scale = 0;
    MC_TRY(measure(machine, &scale, context));
    const bool is_constant = scale == 0 && machine->options->type != MC_SVM_NU;
    if (is_constant || dual->tolerance <= coarsest * scale)
        return MC_OK;
    MC_AUTO mc_smo_variable *kept =
        mc_duplicate(dual->variables, dual->count, sizeof *kept, context);
    if (kept == NULL)
        return MC_NO_MEMORY;
    const double first_tolerance = dual->tolerance, first_work = dual->work;
    double kept_tolerance = first_tolerance, spent = 0;
    for (;;) {
        const double finest = fmax(wanted * scale, mc_smo_resolution(dual));
        const double allowance = work_allowed(dual, first_work, scale) - spent;
        if (dual->tolerance <= 2 * finest || allowance <= 0)
            break;
        dual->tolerance = fmax(finest, dual->violation / TIGHTENING);
        MC_TRY(mc_dual_solve(dual, allowance, context));
        spent += dual->work;
        if (dual->violation >= dual->tolerance)
            break;
        MC_TRY(measure(machine, &scale, context));
        if (dual->tolerance <= coarsest * scale) {
            memcpy(kept, dual->variables, dual->count * sizeof *kept);
            kept_tolerance = dual->tolerance;
        }
    }
    if (kept_tolerance == first_tolerance)
        machine->warnings |= MC_SVM_UNRESOLVED;
    if (dual->tolerance == kept_tolerance)
        return MC_OK;
    memcpy(dual->variables, kept, dual->count * sizeof *kept);
    dual->tolerance = kept_tolerance;
    return mc_dual_solve(dual, INFINITY, context);
}

/* From labels to the targets of least squares, and from errors back to predictions. */
#include "base/array.h"
#include "method/ridge/calibration.h"
#include "model/softmax.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_machine.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A coefficient this many times under the least normal double still has ten digits. */
static const double MOST_SUBNORMAL = 1e5;

static void set_class(const mc_ridge_problem *problem, size_t row)
{
    const mc_labels *labels = problem->labels;
    const size_t class = row + labels->classes.count - problem->targets->size1;
    problem->units[row] = 1;
    for (size_t i = 0; i < labels->count; i++)
        mc_row(problem->targets, row)[i] = labels->class_of[i] == class ? 1 : -1;
}

static void set_amounts(const mc_ridge_problem *problem, size_t row)
{
    const mc_labels *labels =
        problem->several != NULL ? problem->several->labels[row] : problem->labels;
    const double largest = mc_array_largest(labels->values, labels->count);
    problem->units[row] = largest > 0 ? ldexp(1, ilogb(fmax(largest, GSL_DBL_MIN))) : 1;
    for (size_t i = 0; i < labels->count; i++)
        mc_row(problem->targets, row)[i] = labels->values[i] / problem->units[row];
}

/* Twice, so that what the first mean lost to rounding is not left in the values. */
static double take_mean(double *values, const double *weights, size_t count)
{
    double total = 0;
    for (int round = 0; round < 2; round++) {
        const double mean = weights != NULL ? cblas_ddot((int)count, values, 1, weights, 1) /
                                                  mc_array_sum(weights, count)
                                            : mc_array_sum(values, count) / (double)count;
        mc_array_affine(values, count, 1, -mean);
        total += mean;
    }
    return total;
}

size_t mc_ridge_rows(const mc_ridge_problem *problem)
{
    const size_t classes = problem->labels->classes.count;
    if (problem->classify)
        return classes > 2 ? classes : 1;
    return problem->several != NULL ? problem->several->headings.count : 1;
}

mc_status mc_ridge_set_targets(mc_ridge_problem *problem, mc_context *context)
{
    const size_t rows = mc_ridge_rows(problem), items = problem->labels->count;
    MC_TRY(mc_require_memory((double)rows * (double)items * sizeof(double),
                             "a target for each item and class", "raise --memory", context));
    problem->targets = mc_matrix_new(rows, items, context);
    problem->means = mc_allocate(rows, sizeof *problem->means, context);
    problem->units = mc_allocate(rows, sizeof *problem->units, context);
    if (problem->targets == NULL || problem->means == NULL || problem->units == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0; k < rows; k++) {
        (problem->classify ? set_class : set_amounts)(problem, k);
        if (problem->centered)
            problem->means[k] = take_mean(mc_row(problem->targets, k), problem->weights, items);
    }
    return MC_OK;
}

mc_status mc_ridge_check_scale(const mc_ridge_problem *problem, double kernel_size,
                               mc_context *context)
{
    const double unit = gsl_stats_min(problem->units, 1, problem->targets->size1);
    if (kernel_size * GSL_DBL_MIN <= MOST_SUBNORMAL * unit)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the labels are so small beside the kernel that the coefficients underflow a "
                   "double; scale the labels up, or the kernel down");
}

/* The probabilities of leave-one-out scores, at the temperature that suits those. */
static gsl_matrix *probabilities_of(const mc_ridge_problem *problem, const gsl_matrix *scores,
                                    mc_context *context)
{
    mc_temperature found;
    if (mc_fit_temperature(scores, problem->labels->class_of, problem->weights, &found, context) !=
        MC_OK)
        return NULL;
    return mc_softmax_rows(scores, found.slope, context);
}

mc_status mc_ridge_predict(const mc_ridge_problem *problem, const gsl_matrix *errors, size_t lambda,
                           const mc_receiver *receiver, mc_context *context)
{
    const bool classify = problem->classify;
    const size_t rows = errors->size1, items = errors->size2;
    MC_AUTO_PREDICTIONS mc_predictions predictions = {items};
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(items, rows, context);
    predictions.results[MC_ANSWERS] = mc_matrix_new(items, classify ? 1 : rows, context);
    predictions.residuals =
        classify ? NULL : mc_allocate_raw(items * rows, sizeof(double), context);
    if (scores == NULL || predictions.results[MC_ANSWERS] == NULL ||
        (!classify && predictions.residuals == NULL))
        return MC_NO_MEMORY;
    for (size_t i = 0; i < items; i++) {
        double *row = mc_row(scores, i);
        for (size_t k = 0; k < rows; k++) {
            const double unit = problem->units[k], error = mc_row(errors, k)[i];
            row[k] = unit * (mc_row(problem->targets, k)[i] + problem->means[k] - error);
            if (!classify)
                predictions.residuals[i * rows + k] = unit * error;
        }
        if (classify)
            predictions.results[MC_ANSWERS]->data[i] = (double)mc_class_of_scores(row, rows);
    }
    if (!classify)
        gsl_matrix_memcpy(predictions.results[MC_ANSWERS], scores);
    if (receiver->wanted[MC_CLASS_SCORES] &&
        (predictions.results[MC_CLASS_SCORES] = mc_matrix_copy(scores, context)) == NULL)
        return MC_NO_MEMORY;
    if (receiver->wanted[MC_PROBABILITIES] && !classify)
        return mc_fail(context, MC_BAD_USAGE, "a regression gives no probabilities");
    if (receiver->wanted[MC_PROBABILITIES] &&
        (predictions.results[MC_PROBABILITIES] = probabilities_of(problem, scores, context)) ==
            NULL)
        return MC_NO_MEMORY;
    if (receiver->wanted[MC_SCORES])
        predictions.results[MC_SCORES] = MC_TAKE(scores);
    return receiver->receive(receiver->data, lambda, &predictions, context);
}

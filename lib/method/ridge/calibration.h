/* Intervals and probabilities, calibrated on the errors of held-out items.
 *
 * A model that holds enough to find those errors is calibrated when it is first asked, and so costs
 * nothing more to fit or to save. Any other is calibrated on a sample as it is fitted. */
#ifndef MERCER_METHOD_RIDGE_CALIBRATION_H
#define MERCER_METHOD_RIDGE_CALIBRATION_H

#include "method/ridge/ridge.h"

/* calibration.c */

enum { MC_MOST_HELD_OUT = 2000 };

/* How many items to hold out where each adds to the time of a fit, or, if they are left out
 * together, takes from its data. */
size_t mc_ridge_sample_size(size_t items, bool together);

/* Some training items, each predicted by a fit without it. It owns what it points to. */
struct mc_held_out {
    size_t count;
    size_t *items; /* in increasing order */
    gsl_matrix
        *targets;       /* a row for each item, and a column for each score; in the labels' units */
    gsl_matrix *errors; /* target - prediction, likewise */
    double *weights;
    double *variances; /* of a Gaussian process without the item; NULL if not known */
};

#define MC_AUTO_HELD_OUT MC_CLEANUP(mc_held_out_clear)
void mc_held_out_clear(mc_held_out *held);

/* Sets one of all zeros to a seeded sample of at most so many items; clear it in any case. The
 * weights are those of all items, or NULL. Items of next to no weight are passed over. */
mc_status mc_held_out_draw(mc_held_out *held, size_t items, size_t most, const double *weights,
                           size_t scores, mc_context *context);

/* Sets the targets from those of a problem, whose columns have been multiplied by any roots. */
void mc_held_out_set_targets(mc_held_out *held, const mc_ridge_problem *problem,
                             const double *roots);

/* A calibration is a matrix, as mercer-formats(5) describes. A row has these columns, and for a
 * regression then the table of conformal.h, of the held-out errors over their deviations. */
enum { MC_CALIBRATION_KIND, MC_CALIBRATION_ITEMS, MC_CALIBRATION_VALUE, MC_CALIBRATION_TABLE };

typedef enum {
    /* Of a classifier, whose value is the slope of an mc_temperature. */
    MC_SLOPE,
    MC_FLAT_SLOPE,
    /* Of a regression. An item's deviation is the root of the value plus: */
    MC_BY_NOTHING,
    MC_BY_DISTANCE, /* its squared distance from the nearest of the support, in feature space */
    MC_BY_VARIANCE  /* its variance, which needs the factor; this kind is never saved */
} mc_calibration_kind;

/* The calibration of a model from items of its kernel, whose noise has this variance as a Gaussian
 * process. The caller frees it. */
gsl_matrix *mc_ridge_calibration(const mc_model *model, const mc_held_out *held, double noise,
                                 mc_context *context);

/* Gives a model that is being fitted its calibration. If the items allow none, the fit goes on. */
mc_status mc_ridge_keep_calibration(mc_model *model, const mc_held_out *held, double noise,
                                    mc_context *context);

/* Takes a saved calibration, which may be NULL, into a model's state. */
void mc_ridge_load_calibration(mc_model *model, gsl_matrix **saved, mc_decoder *decoder);

/* Lambda over the mean of the weights, which may be NULL: a new item is taken to be of that weight.
 */
double mc_ridge_noise(double lambda, const double *weights, size_t items);

/* Each row's squared distance from the nearest of a model's support, as a column that the caller
 * frees. If the rows are training items, give their numbers, and each overlooks itself. */
gsl_matrix *mc_ridge_distances(const mc_model *model, mc_kernel *kernel, const size_t *items,
                               mc_context *context);

/* held_out.c */

/* Sets the errors of items that are each left out alone, and their variances, from the factor of
 * an exact model. The items are numbered as in its support. It may drop some. */
mc_status mc_ridge_leave_out(const mc_model *model, const gsl_matrix *factor, mc_held_out *held,
                             mc_context *context);

mc_status mc_ridge_calibrate_exact(const mc_model *model, mc_prepared *prepared,
                                   mc_context *context);

/* uncertainty.c */

/* Parts of the mc_method of each kind of model. */
mc_status mc_ridge_check_result(const mc_model *model, mc_result result, mc_context *context);
mc_status mc_ridge_prepare(const mc_model *model, mc_result result, mc_prepared *prepared,
                           mc_context *context);
gsl_matrix *mc_ridge_probabilities(const mc_model *model, const gsl_matrix *scores,
                                   mc_context *context);
gsl_matrix *mc_ridge_margins(const mc_model *model, mc_kernel *kernel, mc_context *context);

#endif

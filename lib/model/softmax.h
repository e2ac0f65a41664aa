/* From scores to probabilities by a softmax, and its calibration by temperature scaling. One slope
 * serves all classes, so the largest score keeps the largest probability. */
#ifndef MERCER_MODEL_SOFTMAX_H
#define MERCER_MODEL_SOFTMAX_H

#include "base/memory.h"

/* Replaces each value v with exp(slope v) over the sum of those. The slope is above 0. */
void mc_softmax(double *values, size_t count, double slope);

/* Scores have a column for each class; or of two classes only the second's, whose negative is the
 * first's. The result has a column for each class, and the caller frees it. */
gsl_matrix *mc_softmax_rows(const gsl_matrix *scores, double slope, mc_context *context);

typedef struct {
    double slope; /* the inverse of the temperature; above 0 */
    bool flat;    /* the scores say nothing of the classes, and the slope is only a token */
} mc_temperature;

/* The slope of the least cross entropy, for held-out scores of at least one item. The weights may
 * be NULL. As in Platt scaling, labels are doubted a little, which keeps the slope finite. */
mc_status mc_fit_temperature(const gsl_matrix *scores, const size_t *class_of,
                             const double *weights, mc_temperature *temperature,
                             mc_context *context);

#endif

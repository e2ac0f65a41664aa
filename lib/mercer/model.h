/* A model: a kernel and the coefficients that a method has fitted on it. */
#ifndef MERCER_MODEL_H
#define MERCER_MODEL_H

#include "mercer/kernel.h"

MC_BEGIN_PUBLIC

/* The caller frees each model; freeing NULL does nothing. */
typedef struct mc_model mc_model;

mc_model *mc_model_read(mc_source *source, mc_context *context);
mc_status mc_model_write(mc_sink *sink, const mc_model *model, mc_context *context);
void mc_model_free(mc_model *model);

/* The labels that a classifier answers with, which are borrowed; empty for any other model. */
const mc_names *mc_model_classes(const mc_model *model);

typedef enum {
    MC_ANSWERS,       /* a classifier's class, as its index from 0; else the same as MC_SCORES */
    MC_SCORES,        /* values, decision values or coordinates */
    MC_PROBABILITIES, /* a column for each class */
    MC_VARIANCES,     /* of a Gaussian process */
    MC_CLASS_SCORES,  /* of each class against the rest; of two classes, only the second's */
    MC_INTERVALS /* value, low, high for a new observation of each target of a ridge regression */
} mc_result;

/* Sets the probability that an interval is to hold its observation: above 0 and below 1. It is 0.95
 * at first, and is not saved. */
mc_status mc_model_set_level(mc_model *model, double level, mc_context *context);

/* Fails unless the model gives such a result, and does now the work that each call below would
 * repeat: a ridge model's calibration or factor, which may take as long as its fit. */
mc_status mc_model_prepare(mc_model *model, mc_result result, mc_context *context);

/* Applies a model to new items, given as kpredict(1) takes them: in one source for each input of
 * its kernel, or in one for all. The result has a row for each; the caller frees it. */
gsl_matrix *mc_model_apply(const mc_model *model, mc_result result, mc_source *const *sources,
                           size_t count, mc_context *context);

/* The same for new items that are the rows of one matrix. */
gsl_matrix *mc_model_apply_matrix(const mc_model *model, mc_result result, const gsl_matrix *rows,
                                  mc_context *context);

MC_END_PUBLIC

#endif

/* A model on a linear kernel, as one weight vector for each score. An item's scores then cost no
 * more for a larger support. */
#ifndef MERCER_MODEL_PRIMAL_H
#define MERCER_MODEL_PRIMAL_H

#include "model/model.h"

/* The default terms of a method. */
size_t mc_linear_terms(const mc_model *model, size_t score, size_t *rows, double *weights);

/* Sets a matrix, which the caller frees, with a row for each score: its weight vector, and then its
 * intercept. It stays NULL if the kernel is not linear, or if the support is the quicker. */
mc_status mc_model_primal(const mc_model *model, gsl_matrix **primal, mc_context *context);

/* Sets the scores of a prepared kernel's rows, which the caller frees. They stay NULL if it does
 * not lend its rows. */
mc_status mc_primal_scores(const gsl_matrix *primal, const mc_kernel *kernel, gsl_matrix **scores,
                           mc_context *context);

#endif

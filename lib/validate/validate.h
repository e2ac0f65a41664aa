/* Cross-validation, as the methods' own public functions reach it, and its parts. */
#ifndef MERCER_VALIDATE_VALIDATE_H
#define MERCER_VALIDATE_VALIDATE_H

#include "kernel/core/parameters.h"
#include "mercer/validate.h"
#include "model/learner.h"
#include "validate/folds.h"

/* Sets the default metric of each of the learner's settings. Folds are as in mc_validation_options.
 */
mc_status mc_score_values(const mc_learner *learner, const mc_dataset *data, size_t folds,
                          const double *settings, size_t count, double *scores,
                          mc_context *context);

/* held_out.c */

/* True if each fold has to tune a kernel again. */
bool mc_is_tuned(const mc_dataset *data);

/* How a learner's items are divided. With 0 folds, each item is left out exactly. */
mc_folding mc_folding_of(const mc_learner *learner, const mc_dataset *data, size_t folds,
                         const mc_labels *groups);

/* Fails unless the data suits the learner and the folds, and if the kernel has seen the labels. */
mc_status mc_check_validation(const mc_learner *learner, const mc_dataset *data,
                              const mc_folding *folding, mc_context *context);

/* Delivers the held-out predictions of each of the learner's settings. */
mc_status mc_hold_out(const mc_learner *learner, const mc_dataset *data, const mc_folding *folding,
                      const double *settings, size_t count, const mc_receiver *receiver,
                      mc_context *context);

/* candidates.c */

/* The candidates of a search, each with values for the parameters of the learner and the kernel.
 * It borrows the kernel and the options' names. */
typedef struct {
    mc_kernel *kernel;
    gsl_matrix *settings; /* a row for each candidate, with all the learner's parameters */
    size_t varying;       /* how many of the kernel's parameters the options name */
    mc_setting *values;   /* of those, candidate after candidate */
} mc_candidates;

void mc_candidates_clear(mc_candidates *candidates);

/* Sets a struct of all zeros, and checks every candidate. A parameter that the options do not name
 * keeps its value. Clear the struct even on failure. */
mc_status mc_candidates_init(mc_candidates *candidates, const mc_learner *learner,
                             mc_kernel *kernel, const mc_validation_options *options,
                             mc_context *context);

/* The candidates with the same kernel as the given one, listed in members; or none, if it is not
 * the first of them. */
mc_index mc_candidates_group(const mc_candidates *candidates, size_t first, size_t *members);

/* A candidate's kernel, which the caller releases. */
mc_kernel *mc_candidates_kernel(const mc_candidates *candidates, size_t candidate,
                                mc_context *context);

/* Puts the values of a candidate's kernel before the context's error, and returns its status. */
mc_status mc_blame_candidate(const mc_candidates *candidates, size_t candidate,
                             mc_context *context);

#endif

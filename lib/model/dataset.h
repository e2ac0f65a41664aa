/* What a learner is fitted to: kernels, labels and weights; and the functions that take it. */
#ifndef MERCER_MODEL_DATASET_H
#define MERCER_MODEL_DATASET_H

#include "mercer/learner.h"
#include "model/predict.h"

/* It borrows what it points to. */
typedef struct {
    mc_kernel *views[MC_MAX_VIEWS]; /* training kernels of the same items; the second may be NULL */
    const mc_labels *labels;
    bool skips_calibration;      /* nobody will ask the models for probabilities or intervals */
    const mc_targets *targets;   /* if there are several, of which labels is the first; else NULL */
    const double *weights;       /* of the items; NULL if they are all 1 */
    const double *class_weights; /* of the labels' classes; likewise */
} mc_dataset;

/* Sets a dataset of one view from a public function's arguments. The options may be NULL. */
mc_status mc_dataset_init(mc_dataset *data, mc_kernel *kernel, const mc_labels *labels,
                          const mc_fit_options *options, mc_context *context);

/* Some items of a dataset, with their own views, labels, targets and weights. Do not copy it. */
typedef struct {
    mc_dataset data;
    mc_targets targets; /* what the data points to, like the weights */
    double *weights;
} mc_subset;

#define MC_AUTO_SUBSET MC_CLEANUP(mc_subset_clear)
void mc_subset_clear(mc_subset *subset);

/* Sets a subset of all zeros; clear it whether or not this succeeds. */
mc_status mc_dataset_select(const mc_dataset *all, mc_index items, mc_subset *subset,
                            mc_context *context);

/* Where the held-out predictions of each setting go, one setting at a time. */
typedef struct {
    bool wanted[MC_RESULTS];
    mc_pool_function pool; /* or NULL; as in mc_predictions */
    /* It may take away what the predictions hold. */
    mc_status (*receive)(void *data, size_t setting, mc_predictions *predictions,
                         mc_context *context);
    void *data;
} mc_receiver;

/* Sets a model for each setting, sharing what work it can. The caller frees those that are set,
 * even on failure. */
typedef mc_status mc_fit_function(const mc_learner *learner, const mc_dataset *data,
                                  const double *settings, size_t count, mc_model **models,
                                  mc_context *context);

/* For each setting, delivers the answers, and scores if wanted, that each item would get from a fit
 * to all the others. */
typedef mc_status mc_leave_out_function(const mc_learner *learner, const mc_dataset *data,
                                        const double *settings, size_t count,
                                        const mc_receiver *receiver, mc_context *context);

#endif

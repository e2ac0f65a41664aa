/* A learner: a method that learns from labels, with its options and its named parameters. Each
 * method's header has the function that makes one. */
#ifndef MERCER_MERCER_LEARNER_H
#define MERCER_MERCER_LEARNER_H

#include "mercer/model.h"

MC_BEGIN_PUBLIC

/* The caller frees each learner; freeing NULL does nothing. It keeps nothing of its arguments. */
typedef struct mc_learner mc_learner;
void mc_learner_free(mc_learner *learner);

/* Changes a parameter. It fails, and changes nothing, if there is none of this name or the value is
 * out of range. */
mc_status mc_learner_set(mc_learner *learner, const char *name, double value, mc_context *context);

/* What a fit may have besides one column of labels. It borrows what it points to. */
typedef struct {
    size_t size; /* of this struct */
    /* If there are any, they stand in place of the labels. Only ridge regression takes several. */
    const mc_targets *targets;
    /* For ridge and the SVM: how many times each item counts, from 0; or NULL for once. */
    const double *weights;
    /* For their classifiers: a factor above 0 for each of the labels' classes; or NULL. */
    const double *class_weights;
    /* The model will not be asked for probabilities or intervals, which may save some time. */
    bool skips_calibration;
} mc_fit_options;

/* Fits a training kernel; the options may be NULL. If fitted is not NULL, it receives the given
 * result for the training items. The caller frees the model and that matrix. */
mc_model *mc_learner_fit(const mc_learner *learner, mc_kernel *kernel, const mc_labels *labels,
                         const mc_fit_options *options, mc_result result, gsl_matrix **fitted,
                         mc_context *context);

MC_END_PUBLIC

#endif

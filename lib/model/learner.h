/* What a method implements so that it can be fitted and validated by name. */
#ifndef MERCER_MODEL_LEARNER_H
#define MERCER_MODEL_LEARNER_H

#include "model/dataset.h"

typedef enum {
    MC_CLASSIFICATION,
    MC_REGRESSION,
    MC_NOVELTY_DETECTION, /* has no labels */
    MC_CORRELATION,       /* of two views, and has no labels */
    MC_CLUSTERING         /* no learner does it, but its models are scored */
} mc_task;

enum { MC_MAX_LEARNER_PARAMETERS = 3 };

/* A setting is a value for each of the learner's parameters, in their order. Where a function takes
 * several, they follow each other in one array. Only fit is required. */
struct mc_learner {
    mc_task task;
    const char *names[MC_MAX_LEARNER_PARAMETERS + 1]; /* ended by NULL */
    double values[MC_MAX_LEARNER_PARAMETERS];         /* the setting of a plain fit */
    void *options;                                    /* the method's own struct */

    bool takes_weights, takes_several_targets;
    bool pairwise;     /* it may have a score for each pair of classes */
    bool low_rank;     /* it reads few entries of the kernel */
    bool no_intercept; /* centring on all items then leaks the held-out ones into the fit */
    /* With up to so many classes, where a regression counts as one, a fit is best left on one
     * thread while the folds run in parallel. */
    size_t parallel_fold_classes;

    /* Fails unless a setting is in range. The functions below get no other. */
    mc_status (*check)(const mc_learner *learner, const double *setting, mc_context *context);

    /* For a method that reads few entries of some kernels, though it is not low_rank: sets whether
     * it does so of the data's, when each entry could serve so many fits. */
    mc_status (*reads_few)(const mc_learner *learner, const mc_dataset *data, size_t fits,
                           bool *few, mc_context *context);

    mc_fit_function *fit;

    /* For a method that finds its MC_ANSWERS for the training items faster while it fits. No
     * weight is 0. The caller frees them, and the model even on failure. */
    gsl_matrix *(*fit_and_answer)(const mc_learner *learner, const mc_dataset *data,
                                  mc_model **model, mc_context *context);

    mc_leave_out_function *leave_one_out;
};

#define MC_AUTO_LEARNER MC_CLEANUP(mc_free_learner_variable)
void mc_free_learner_variable(mc_learner **variable);

/* A copy of a learner with a copy of its method's options, once its values are checked. */
mc_learner *mc_learner_new(const mc_learner *prototype, const void *options, size_t size,
                           mc_context *context);

size_t mc_learner_parameters(const mc_learner *learner);

/* Fails unless the data suits the learner: its labels, targets and weights. */
mc_status mc_learner_check_data(const mc_learner *learner, const mc_dataset *data,
                                mc_context *context);

/* Fails unless the labels suit the task: two classes or more, but not thousands of lone items, or
 * numbers for regression; one for each item of a training kernel; and not equal to one of its input
 * columns. */
mc_status mc_check_labels(const mc_kernel *kernel, const mc_labels *labels, bool classifies,
                          mc_context *context);

/* Fails, naming the first that is not, unless all labels are numbers. */
mc_status mc_require_numbers(const mc_labels *labels, mc_context *context);

#endif

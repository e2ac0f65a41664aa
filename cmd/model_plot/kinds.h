/* Telling the kinds of model apart. */
#ifndef MERCER_MODEL_PLOT_KINDS_H
#define MERCER_MODEL_PLOT_KINDS_H

#include "method/svm/model.h"

/* All zeros for any model but an SVM. */
static inline mc_svm_state svm_state_of(const mc_model *model)
{
    return model->method == &mc_svm_method ? *(mc_svm_state *)model->state : (mc_svm_state){0};
}

static inline bool is_regression(const mc_model *model)
{
    return model->classes.count == 0 && !model->method->unsupervised;
}

/* True for an SVM with a score for each pair of classes. */
static inline bool votes(const mc_model *model)
{
    return svm_state_of(model).first_items != NULL;
}

/* Its second class is the inside of its region. */
static inline bool is_one_class(const mc_model *model)
{
    return model->method == &mc_svm_method && !votes(model) &&
           model->classes.count > model->offsets->size2 && model->headings.count == 0;
}

static inline bool makes_up_classes(const mc_model *model)
{
    return model->method->clusters || is_one_class(model);
}

#endif

/* What kind of model it is, and which items are its support vectors. */
#ifndef MERCER_MODEL_PLOT_MACHINE_H
#define MERCER_MODEL_PLOT_MACHINE_H

#include "kernel/nodes/bind.h"
#include "method/svm/model.h"
#include "model_plot/plane.h"

static inline bool is_regression(const mc_model *model)
{
    return model->classes.count == 0 && !model->method->unsupervised;
}

/* True for an SVM with a score for each pair of classes. */
static inline bool votes(const mc_model *model)
{
    return model->method == &mc_svm_method && ((mc_svm_state *)model->state)->first_items != NULL;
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

/* All zeros has none. */
typedef struct {
    mc_interner keys; /* of each: its coordinates, and its name if they do not tell its place */
    bool by_name;
    size_t met; /* how many times support_has has found one */
} support_vectors;

void support_clear(support_vectors *support);

/* Finds none but in an SVM that was trained without --rank. */
mc_status support_find(support_vectors *support, const model_plane *plane, mc_context *context);

/* Tells whether a new item, which lies at these coordinates, is one of them. */
mc_status support_has(support_vectors *support, const mc_new_items *batch, size_t item,
                      const double *at, bool *found, mc_context *context);

#endif

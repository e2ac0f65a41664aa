/* Recognising an SVM's support vectors among the items of a file. */
#ifndef MERCER_MODEL_PLOT_SUPPORT_H
#define MERCER_MODEL_PLOT_SUPPORT_H

#include "kernel/nodes/bind.h"
#include "model_plot/plane.h"

/* All zeros has none. */
typedef struct {
    mc_interner keys; /* of each: its coordinates, and its name if they do not tell its place */
    bool by_name;
} support_vectors;

void support_clear(support_vectors *support);

/* Finds none but in an SVM that was trained without --rank. */
mc_status support_find(support_vectors *support, const model_plane *plane, mc_context *context);

/* Tells whether a new item, which lies at these coordinates, is one of them. */
mc_status support_has(const support_vectors *support, const mc_new_items *batch, size_t item,
                      const double *at, bool *found, mc_context *context);

#endif

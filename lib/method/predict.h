/* Applying a model to new items. */
#ifndef MERCER_METHOD_PREDICT_H
#define MERCER_METHOD_PREDICT_H

#include "method/model.h"

/* The scores of a kernel's rows: (its matrix) x weights + offsets. The kernel is the model's own,
 * or bound to it. The caller frees the result. */
gsl_matrix *mc_model_scores(const mc_model *model, mc_kernel *kernel, mc_context *context);

/* Receives each batch of new items, as a kernel bound to the model's. */
typedef mc_status (*mc_batch_function)(void *data, mc_kernel *batch, mc_context *context);

mc_status mc_model_stream(const mc_model *model, mc_source *const *sources, size_t count,
                          mc_batch_function receive, void *data, mc_context *context);

/* A matrix that grows by bands of rows. All zeros is an empty one. */
typedef struct {
    double *values;
    size_t rows, columns, capacity;
} mc_growing_matrix;

#define MC_AUTO_GROWING MC_CLEANUP(mc_growing_clear)
void mc_growing_clear(mc_growing_matrix *matrix);
mc_status mc_growing_append(mc_growing_matrix *matrix, const gsl_matrix *band, mc_context *context);

#endif

/* What is inside a model. Every method's scores are linear in the kernel: for new items they are
 * (the new-by-training matrix) x weights + offsets. */
#ifndef MERCER_METHOD_MODEL_H
#define MERCER_METHOD_MODEL_H

#include "kernel/kernel.h"
#include "mercer/model.h"

/* The numbers stand in saved files. */
typedef enum { MC_METHOD_PCA, MC_METHOD_COUNT } mc_method;

struct mc_model {
    mc_method method;
    mc_kernel *kernel;   /* prepared */
    gsl_matrix *weights; /* a row for each training item, a column for each score */
    gsl_matrix *offsets; /* one row */
    mc_names headings;   /* of the scores; may be empty */
};

#define MC_AUTO_MODEL MC_CLEANUP(mc_free_model_variable)
void mc_free_model_variable(mc_model **variable);

/* A model whose weights and offsets are zeros. It prepares the kernel and keeps a reference. */
mc_model *mc_model_new(mc_method method, mc_kernel *kernel, size_t scores, mc_context *context);

#endif

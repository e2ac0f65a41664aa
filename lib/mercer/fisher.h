/* Kernel Fisher discriminant analysis. See kfda(1). */
#ifndef MERCER_FISHER_H
#define MERCER_FISHER_H

#include "mercer/model.h"

/* The default lambda: 0.01 of the items' variance in the kernel's feature space. */
mc_status mc_fisher_default_lambda(mc_kernel *kernel, double *lambda, mc_context *context);

/* Adds lambda I to the within-class scatter, and finds the discriminants. The model's scores are
 * the classes - 1 coordinates, and it gives classes and probabilities too. The caller frees it. */
mc_model *mc_fisher_fit(mc_kernel *kernel, const mc_labels *labels, double lambda,
                        mc_context *context);

#endif

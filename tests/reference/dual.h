/* Ridge regression in its dual form, in whose terms discriminants and canonical variates are
 * defined. The caller frees each matrix. */
#ifndef MERCER_REFERENCE_DUAL_H
#define MERCER_REFERENCE_DUAL_H

#include "mercer/kernel.h"

/* C (K + lambda I)^-1, where C is a kernel's matrix and K that of its training kernel, both
 * centred. It turns the training items' targets into predictions for the rows. */
gsl_matrix *reference_hat(mc_kernel *kernel, double lambda, mc_context *context);

/* A hat matrix times one column of targets. */
gsl_matrix *reference_smooth(const gsl_matrix *hat, const gsl_matrix *targets, size_t column);

#endif

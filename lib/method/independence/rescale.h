/* Scales for the columns of a condition, so that those which do not matter blur no others. */
#ifndef MERCER_METHOD_INDEPENDENCE_RESCALE_H
#define MERCER_METHOD_INDEPENDENCE_RESCALE_H

#include "kernel/core/kernel.h"

/* Sets the given kernel with the scales that ktune(1) would learn for predicting the leading rows
 * of two factors; or NULL if it has under two columns that take scales, or too many for its items.
 * The caller releases it. */
mc_status mc_rescale_given(mc_kernel *given, const gsl_matrix *x, const gsl_matrix *y,
                           mc_kernel **rescaled, mc_context *context);

#endif

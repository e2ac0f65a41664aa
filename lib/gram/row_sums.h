/* The product of a kernel with a vector that may be mostly zeros, without holding any entries. */
#ifndef MERCER_GRAM_ROW_SUMS_H
#define MERCER_GRAM_ROW_SUMS_H

#include "kernel/core/kernel.h"

/* Adds K x factors to the sums that are wanted, where K is a prepared training kernel among some of
 * its items. It computes only the rows whose factors are not 0, on all threads; and if all their
 * sums are wanted, only half their entries with each other. The result does not depend on the
 * threads. */
mc_status mc_add_kernel_rows(const mc_kernel *kernel, mc_index items, const double *factors,
                             const bool *wanted, double *sums, mc_context *context);

#endif

/* Passes over a kernel that hold a few of its rows at a time, on all threads. */
#ifndef MERCER_KERNEL_CORE_BANDS_H
#define MERCER_KERNEL_CORE_BANDS_H

#include "kernel/core/kernel.h"

/* Receives the rows from first on, against all the chosen columns, and may overwrite them. Threads
 * call it at once, each with its own worker number below context->threads. */
typedef mc_status (*mc_band_function)(void *data, size_t first, gsl_matrix *band, size_t worker,
                                      mc_context *context);

/* Visits every row of a prepared kernel once. The task names the pass in progress reports. */
mc_status mc_visit_bands(const mc_kernel *kernel, mc_index columns, const char *task,
                         mc_band_function visit, void *data, mc_context *context);

/* (A prepared kernel's chosen columns) x weights. The caller frees it. */
gsl_matrix *mc_kernel_times(const mc_kernel *kernel, mc_index columns, const gsl_matrix *weights,
                            mc_context *context);

/* Sets just a range of the rows of that product. */
mc_status mc_kernel_times_rows(const mc_kernel *kernel, mc_index rows, mc_index columns,
                               const gsl_matrix *weights, gsl_matrix *product, mc_context *context);

#endif

/* A pass over the items on all threads, which holds a band of a few of them at a time. */
#ifndef MERCER_METHOD_INDEPENDENCE_SWEEP_H
#define MERCER_METHOD_INDEPENDENCE_SWEEP_H

#include "kernel/core/kernel.h"

/* Adds some consecutive items' terms to the sums. The band is scratch, with a column for each. */
typedef mc_status (*mc_sweep_step)(const void *data, mc_index items, gsl_matrix *band,
                                   gsl_matrix *sums, mc_context *context);

typedef struct {
    const char *task; /* its name in progress reports */
    size_t items, band_rows;
    mc_sweep_step visit;
    const void *data;
} mc_sweep;

/* Adds all the items' terms to the sums, in an order that does not depend on the threads. The sums
 * may be NULL. */
mc_status mc_sweep_items(const mc_sweep *sweep, gsl_matrix *sums, mc_context *context);

#endif

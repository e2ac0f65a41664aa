/* What the first rank tells the others, and the steps that all then take alike. */
#ifndef MERCER_GRAM_SHARED_ORDERS_H
#define MERCER_GRAM_SHARED_ORDERS_H

#include "gram/gram.h"
#include "gram/shared/sharing.h"

typedef enum {
    MC_ORDER_OPEN,  /* a recipe follows: open your bands of it, and sum the first pass */
    MC_ORDER_PASS,  /* vectors follow: multiply them by those bands, and sum the products */
    MC_ORDER_TIMES, /* a recipe, weights and columns follow: see mc_sum_times */
    MC_ORDER_STOP
} mc_order_kind;

typedef struct {
    mc_order_kind kind;
    size_t count;        /* the passes that an operator expects, or the vectors of a pass */
    bool caches;         /* to open: whether bands are worth keeping */
    bool skips_diagonal; /* for a pass: as in mc_gram */
} mc_order;

/* Adds what each rank's part has found to the first rank's. A part of NULL has failed to open. */
mc_status mc_sum_first_pass(mc_sharing *sharing, mc_gram *part, mc_context *context);

/* As mc_kernel_times, with an equal range of rows for each rank. Only the first gets the whole. A
 * kernel of NULL stands for a failure. */
gsl_matrix *mc_sum_times(mc_sharing *sharing, const mc_kernel *kernel, mc_index columns,
                         const gsl_matrix *weights, mc_context *context);

#endif

/* What a regression needs to know of a factor F: sums over the items, which can be taken a band of
 * them at a time. */
#ifndef MERCER_METHOD_INDEPENDENCE_SUMS_H
#define MERCER_METHOD_INDEPENDENCE_SUMS_H

#include "kernel/core/kernel.h"

/* The centred factors that are regressed, which are borrowed. Any of them may have no rows. */
typedef struct {
    const gsl_matrix *factors;
    size_t count;
} mc_regressands;

/* How many rows those before the given one have. */
size_t mc_rows_before(mc_regressands tested, size_t factor);

/* It owns the matrix. */
typedef struct {
    /* The lower triangle of FF'; under it, the products of each regressand's rows with those of F;
     * and last, the sums of F's rows. */
    gsl_matrix *products;
    double trace, residual; /* of the centred kernel, and the part of that which F misses */
    double rounding;        /* how far the rounding of stored entries may move an eigenvalue */
    bool complete;          /* a higher rank would add nothing */
} mc_factor_sums;

#define MC_AUTO_FACTOR_SUMS MC_CLEANUP(mc_factor_sums_clear)
void mc_factor_sums_clear(mc_factor_sums *sums);

/* Products of all zeros, for an F of so many rows. The caller frees them. */
gsl_matrix *mc_products_new(size_t rows, mc_regressands tested, mc_context *context);

/* Adds the terms of some columns of F, which are those from the first on. */
void mc_add_products(const gsl_matrix *band, size_t first, mc_regressands tested,
                     gsl_matrix *products);

/* Turns the products of all so many columns into those of the centred F, and sets the trace. */
void mc_center_sums(mc_factor_sums *sums, size_t size);

#endif

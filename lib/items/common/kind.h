/* What the leaves of strings, trees and graphs share: each passes the kernel interface on to the
 * kernel that was chosen, which builds an index of the items. */
#ifndef MERCER_ITEMS_COMMON_KIND_H
#define MERCER_ITEMS_COMMON_KIND_H

#include "items/counts/sparse.h"
#include "kernel/core/features.h"
#include "kernel/core/reader.h"

/* One kernel. Each function is the one of mc_kernel_type, and takes the leaf. */
typedef struct {
    mc_formula formula;
    /* Sets the leaf's cost and its derived data, or refuses work past a limit. Any training leaf is
     * prepared first. */
    mc_status (*prepare)(mc_kernel *kernel, mc_context *context);
    void (*free_derived)(void *derived);
    /* With scaled, these serve as fill_scaled and diagonal_scaled. A kernel whose values stay
     * within the range of a double may ignore it. */
    mc_status (*fill)(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                      gsl_matrix *tile, mc_context *context);
    mc_status (*diagonal)(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                          mc_context *context);
    /* Adds every feature of the kernel's own items. It is NULL if they cannot be listed. */
    mc_status (*features)(const mc_kernel *kernel, mc_feature_list *list, mc_context *context);
    unsigned traits; /* whose meaning belongs to the kind of item */
    /* The factors of a prepared leaf whose entries are just mc_sparse_multiply of them; else zeros.
     * It may be NULL. */
    mc_sparse_factors (*factors)(const mc_kernel *kernel);
} mc_kind;

static inline const mc_kind *mc_kind_of(const mc_kernel *leaf)
{
    return (const mc_kind *)leaf->formula;
}

/* The members of mc_kernel_type that pass each call on to the kind. */
#define MC_KIND_FUNCTIONS                                                           \
    .prepare = mc_kind_prepare, .fill = mc_kind_fill, .diagonal = mc_kind_diagonal, \
    .fill_scaled = mc_kind_fill_scaled, .diagonal_scaled = mc_kind_diagonal_scaled, \
    .features = mc_kind_features

mc_status mc_kind_prepare(mc_kernel *kernel, mc_context *context);
mc_status mc_kind_fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                       mc_context *context);
mc_status mc_kind_fill_scaled(const mc_kernel *kernel, mc_index rows, mc_index columns,
                              gsl_matrix *tile, mc_context *context);
mc_status mc_kind_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                           mc_context *context);
mc_status mc_kind_diagonal_scaled(const mc_kernel *kernel, mc_index rows, double *values,
                                  mc_context *context);
mc_status mc_kind_features(const mc_kernel *kernel, mc_features *map, mc_context *context);

/* Sets weights of all zeros to linear combinations of a prepared leaf's items in its feature map.
 * The coefficients have a row for each item, and the weights one for each feature. Clear the
 * weights whether or not this succeeds. */
mc_status mc_kind_weights(const mc_kernel *kernel, const gsl_matrix *coefficients,
                          mc_features *weights, mc_context *context);

#endif

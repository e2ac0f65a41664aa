/* Building explicit feature maps, within the stated limits. */
#ifndef MERCER_KERNEL_CORE_FEATURES_H
#define MERCER_KERNEL_CORE_FEATURES_H

#include "base/intern.h"
#include "kernel/core/kernel.h"

enum { MC_MAX_FEATURE_TEXT = 100000000 };

/* Refuses a feature table of this shape if it is past the limits. */
mc_status mc_check_feature_count(double items, double features, mc_context *context);
/* The same for so many bytes of names. */
mc_status mc_check_feature_text(size_t bytes, mc_context *context);

/* A feature table that is built one cell at a time. Begin with {.items = ...}. With coefficients,
 * which have a row for each real item, its own items are linear combinations of those, one for each
 * column; so it never holds the features of a real item. */
typedef struct {
    size_t items;
    const gsl_matrix *coefficients; /* borrowed, or NULL */
    mc_interner names;
    double *cells; /* column-major: all the items of each feature in turn */
    size_t used, capacity;
} mc_feature_list;

#define MC_AUTO_FEATURE_LIST MC_CLEANUP(mc_feature_list_clear)
void mc_feature_list_clear(mc_feature_list *list);

/* Fails if so many features would be past the limits. */
mc_status mc_feature_list_check(const mc_feature_list *list, double features, mc_context *context);

/* Adds to an item's value of the named feature. It fails once the table is past the limits. */
mc_status mc_feature_add(mc_feature_list *list, size_t item, const char *name, size_t length,
                         double weight, mc_context *context);

/* The same in two steps, for a caller that meets a feature often and remembers its number. */
mc_status mc_feature_find(mc_feature_list *list, const char *name, size_t length, uint32_t *feature,
                          mc_context *context);
void mc_feature_add_to(mc_feature_list *list, size_t item, uint32_t feature, double weight);

mc_status mc_feature_list_finish(const mc_feature_list *list, mc_features *features,
                                 mc_context *context);

#endif

/* Explicit feature maps, as tables with their columns in sorted order. */
#include "kernel/type.h"

#include <stdlib.h>
#include <string.h>

void mc_features_clear(mc_features *features)
{
    mc_names_clear(&features->names);
    gsl_matrix_free(MC_TAKE(features->values));
}

mc_status mc_check_feature_count(double items, double features, mc_context *context)
{
    if (features <= MC_MAX_FEATURES && items * features <= MC_MAX_FEATURE_CELLS)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the feature table is too large: the limits are %d features and %d cells; "
                   "use fewer items or smaller features",
                   MC_MAX_FEATURES, MC_MAX_FEATURE_CELLS);
}

typedef struct {
    char *name;
    size_t column;
} feature;

static int by_name(const void *first, const void *second)
{
    const feature *a = first;
    const feature *b = second;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->column > b->column) - (a->column < b->column);
}

static mc_status sort_features(mc_features *features, mc_context *context)
{
    const size_t count = features->names.count;
    MC_AUTO feature *order = mc_allocate(count, sizeof *order, context);
    MC_AUTO double *sorted = mc_allocate(count, sizeof *sorted, context);
    if (order == NULL || sorted == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < count; j++)
        order[j] = (feature){features->names.text[j], j};
    qsort(order, count, sizeof *order, by_name);
    for (size_t j = 0; j < count; j++)
        features->names.text[j] = order[j].name;
    for (size_t i = 0; i < features->values->size1; i++) {
        double *row = mc_row(features->values, i);
        for (size_t j = 0; j < count; j++)
            sorted[j] = row[order[j].column];
        memcpy(row, sorted, count * sizeof *row);
    }
    return MC_OK;
}

mc_status mc_kernel_features(mc_kernel *kernel, mc_features *features, mc_context *context)
{
    if (kernel->type->features == NULL)
        return mc_fail(context, MC_BAD_USAGE, "this kernel has no table of features");
    MC_TRY(mc_kernel_prepare(kernel, context));
    MC_TRY(kernel->type->features(kernel, features, context));
    return sort_features(features, context);
}

#include "kernel/core/features.h"

#include "kernel/core/type.h"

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

mc_status mc_check_feature_text(size_t bytes, mc_context *context)
{
    if (bytes <= MC_MAX_FEATURE_TEXT)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the feature table is too large: its names take more than the limit of %s",
                   mc_format_size(MC_MAX_FEATURE_TEXT).text);
}

void mc_feature_list_clear(mc_feature_list *list)
{
    mc_interner_clear(&list->names);
    free(MC_TAKE(list->cells));
}

mc_status mc_feature_list_check(const mc_feature_list *list, double features, mc_context *context)
{
    if (list->coefficients == NULL)
        return mc_check_feature_count((double)list->items, features, context);
    if ((double)list->items * features <= MC_MAX_FEATURE_CELLS)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "there are more weights than the limit of %d; use smaller features",
                   MC_MAX_FEATURE_CELLS);
}

mc_status mc_feature_find(mc_feature_list *list, const char *name, size_t length, uint32_t *feature,
                          mc_context *context)
{
    MC_TRY(mc_intern(&list->names, name, length, feature, context));
    MC_TRY(mc_feature_list_check(list, (double)list->names.count, context));
    MC_TRY(mc_check_feature_text(list->names.size, context));
    const size_t cells = list->names.count * list->items;
    MC_TRY(mc_reserve(&list->cells, &list->capacity, cells, sizeof *list->cells, context));
    memset(list->cells + list->used, 0, (cells - list->used) * sizeof *list->cells);
    list->used = cells;
    return MC_OK;
}

void mc_feature_add_to(mc_feature_list *list, size_t item, uint32_t feature, double weight)
{
    double *column = list->cells + feature * list->items;
    if (list->coefficients == NULL)
        column[item] += weight;
    for (size_t k = 0; list->coefficients != NULL && k < list->items; k++)
        column[k] += weight * mc_row(list->coefficients, item)[k];
}

mc_status mc_feature_add(mc_feature_list *list, size_t item, const char *name, size_t length,
                         double weight, mc_context *context)
{
    uint32_t feature = 0;
    MC_TRY(mc_feature_find(list, name, length, &feature, context));
    mc_feature_add_to(list, item, feature, weight);
    return MC_OK;
}

mc_status mc_feature_list_finish(const mc_feature_list *list, mc_features *features,
                                 mc_context *context)
{
    features->values = mc_matrix_new(list->items, list->names.count, context);
    if (features->values == NULL)
        return MC_NO_MEMORY;
    for (uint32_t j = 0; j < list->names.count; j++) {
        size_t length = 0;
        const char *name = mc_interned(&list->names, j, &length);
        MC_TRY(mc_names_add(&features->names, name, length, context));
        for (size_t i = 0; i < list->items; i++)
            mc_row(features->values, i)[j] = list->cells[j * list->items + i];
    }
    return MC_OK;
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

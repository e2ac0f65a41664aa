/* The kernel interface over strings. */
#include "string/leaf.h"

#include <stdlib.h>

static const mc_string_kind *kind_of(const mc_kernel *kernel)
{
    return ((const mc_string_leaf *)mc_column_state(kernel))->kind;
}

static void drop_index(mc_string_leaf *leaf)
{
    if (leaf->index != NULL)
        leaf->kind->free_index(MC_TAKE(leaf->index));
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    mc_string_leaf *leaf = kernel->state;
    if (kernel->training != NULL)
        MC_TRY(mc_kernel_prepare(kernel->training, context));
    /* A bound leaf needs the kind too, to free its index. */
    leaf->kind = kind_of(kernel);
    const mc_status status = leaf->kind->prepare(kernel, context);
    if (status != MC_OK)
        drop_index(leaf);
    return status;
}

static mc_status fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    return kind_of(kernel)->fill(kernel, rows, columns, tile, context);
}

static mc_status diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                          mc_context *context)
{
    return kind_of(kernel)->diagonal(kernel, rows, values, context);
}

static mc_status fill_scaled(const mc_kernel *kernel, mc_index rows, mc_index columns,
                             gsl_matrix *tile, mc_context *context)
{
    const mc_fill_function scaled = kind_of(kernel)->fill_scaled;
    return (scaled != NULL ? scaled : fill)(kernel, rows, columns, tile, context);
}

static mc_status diagonal_scaled(const mc_kernel *kernel, mc_index rows, double *values,
                                 mc_context *context)
{
    const mc_diagonal_function scaled = kind_of(kernel)->diagonal_scaled;
    return (scaled != NULL ? scaled : diagonal)(kernel, rows, values, context);
}

static mc_status features(const mc_kernel *kernel, mc_features *map, mc_context *context)
{
    MC_AUTO_FEATURE_LIST mc_feature_list list = {.items = kernel->rows};
    MC_TRY(kind_of(kernel)->features(kernel, &list, context));
    return mc_feature_list_finish(&list, map, context);
}

static void clear(void *state)
{
    mc_string_leaf *leaf = state;
    drop_index(leaf);
    free(leaf->strings.starts);
    free(leaf->strings.symbols);
    mc_interner_clear(&leaf->symbols);
}

const mc_kernel_type mc_string_type = {
    .name = "string",
    .state_size = sizeof(mc_string_leaf),
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .fill_scaled = fill_scaled,
    .diagonal_scaled = diagonal_scaled,
    .overflow_remedy = "normalise, as kstring -N does",
    .features = features,
    .reader = &mc_string_reader,
    .pick = mc_string_pick,
    .save = mc_string_save,
    .load = mc_string_load,
    .clear = clear,
};

/* The kernel interface over trees. */
#include "tree/leaf.h"

#include <stdlib.h>

static const mc_tree_kind *kind_of(const mc_kernel *kernel)
{
    return ((const mc_tree_leaf *)mc_column_state(kernel))->kind;
}

size_t mc_tree_label_count(const mc_tree_leaf *leaf, const mc_tree_leaf *training)
{
    if (training->shape)
        return 1;
    return training->labels.count + (leaf != training ? leaf->labels.count : 0);
}

mc_span mc_tree_label(const mc_kernel *kernel, uint32_t label)
{
    const mc_tree_leaf *leaf = kernel->state;
    const mc_tree_leaf *training = mc_column_state(kernel);
    if (training->shape)
        return (mc_span){"*", 1};
    const uint32_t known = (uint32_t)training->labels.count;
    mc_span text;
    text.data = label < known ? mc_interned(&training->labels, label, &text.size)
                              : mc_interned(&leaf->labels, label - known, &text.size);
    return text;
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    if (kernel->training != NULL)
        MC_TRY(mc_kernel_prepare(kernel->training, context));
    /* A bound leaf notes the kind too, since clear sees its state alone. */
    mc_tree_leaf *leaf = kernel->state;
    leaf->kind = kind_of(kernel);
    if (leaf->index != NULL) /* left by an attempt that failed */
        leaf->kind->free_index(MC_TAKE(leaf->index));
    return leaf->kind->prepare(kernel, context);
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
    mc_tree_leaf *leaf = state;
    if (leaf->index != NULL)
        leaf->kind->free_index(leaf->index);
    free(leaf->trees.starts);
    free(leaf->trees.nodes);
    mc_interner_clear(&leaf->labels);
}

const mc_kernel_type mc_tree_type = {
    .name = "tree",
    .state_size = sizeof(mc_tree_leaf),
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .fill_scaled = fill_scaled,
    .diagonal_scaled = diagonal_scaled,
    .overflow_remedy = "normalise with ktree -N, or give a smaller -l",
    .features = features,
    .reader = &mc_tree_item_reader,
    .pick = mc_tree_pick,
    .save = mc_tree_save,
    .load = mc_tree_load,
    .clear = clear,
};

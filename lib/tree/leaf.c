/* The kernel interface over trees. */
#include "tree/leaf.h"

#include <stdlib.h>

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
    mc_span text;
    text.data = mc_interned_after(&training->labels, &leaf->labels, label, &text.size);
    return text;
}

static void clear(void *state)
{
    mc_tree_leaf *leaf = state;
    mc_kind_drop_index(&leaf->base);
    free(leaf->trees.starts);
    free(leaf->trees.nodes);
    mc_interner_clear(&leaf->labels);
}

const mc_kernel_type mc_tree_type = {
    .name = "tree",
    .state_size = sizeof(mc_tree_leaf),
    MC_KIND_FUNCTIONS,
    .overflow_remedy = "normalise with ktree -N, or give a smaller -l",
    .reader = &mc_tree_item_reader,
    .pick = mc_tree_pick,
    .save = mc_tree_save,
    .load = mc_tree_load,
    .clear = clear,
};

/* A kernel on some of another's items. */
#include "kernel/core/copies.h"
#include "kernel/core/type.h"

bool mc_kernel_can_pick(const mc_kernel *kernel)
{
    const mc_kernel_type *type = kernel->type;
    bool can = kernel->training == NULL && kernel->source == NULL &&
               (type->reader == NULL || type->pick != NULL) &&
               (type->needs_all_items == NULL || !type->needs_all_items(kernel));
    for (size_t i = 0; can && i < type->arity; i++)
        can = mc_kernel_can_pick(kernel->operands[i]);
    return can;
}

static mc_kernel *pick_leaf(const mc_kernel *leaf, mc_index items, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *picked = mc_leaf_new(leaf->type, items.count, NULL, context);
    return picked != NULL && mc_inherit_metadata(picked, leaf, context) == MC_OK &&
                   mc_copy_formula(picked, leaf, context) == MC_OK
               ? MC_TAKE(picked)
               : NULL;
}

/* The result is borrowed from the copies. A leaf that is shared thereby remains one input. */
static mc_kernel *pick_node(mc_copies *copies, const mc_kernel *node, mc_index items,
                            mc_context *context)
{
    const mc_kernel_type *type = node->type;
    mc_kernel *picked = mc_copy_of(copies, node), *operands[2] = {NULL, NULL};
    if (picked != NULL)
        return picked;
    for (size_t i = 0; i < type->arity; i++)
        if ((operands[i] = pick_node(copies, node->operands[i], items, context)) == NULL)
            return NULL;
    picked = type->arity == 0 ? pick_leaf(node, items, context)
                              : mc_node_new(type, operands[0], operands[1], node->number, context);
    if (mc_keep_copy(copies, node, picked, context) == NULL ||
        (type->pick != NULL && type->pick(picked, node, items, context) != MC_OK))
        return NULL;
    return picked;
}

mc_kernel *mc_kernel_pick(const mc_kernel *kernel, mc_index items, mc_context *context)
{
    MC_AUTO_COPIES mc_copies copies = {0};
    mc_kernel *picked = pick_node(&copies, kernel, items, context);
    if (picked == NULL ||
        mc_kernel_identify(kernel, items, &mc_first_item_set(picked)->names, context) != MC_OK)
        return NULL;
    return mc_kernel_retain(picked);
}

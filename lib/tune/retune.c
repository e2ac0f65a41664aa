/* Tuning again, as a fold of cross-validation must. */
#include "kernel/core/copies.h"
#include "kernel/nodes/nodes.h"
#include "tune/search.h"

/* The result is borrowed. */
static mc_kernel *retune(mc_copies *copies, mc_kernel *node, mc_index items, mc_context *context)
{
    if (!mc_kernel_has_type(node, &mc_tuned_type))
        return node;
    if (mc_copy_of(copies, node) != NULL)
        return mc_copy_of(copies, node);
    mc_kernel *first = retune(copies, node->operands[0], items, context);
    if (first == NULL)
        return NULL;
    const mc_recipe *recipe = node->type == &mc_tuned_type ? node->state : NULL;
    if (recipe != NULL && recipe->targets == NULL) {
        mc_fail(context, MC_BAD_DATA,
                "the tuned kernel has lost its labels, so it cannot be tuned again");
        return NULL;
    }
    mc_kernel *copy =
        recipe != NULL
            ? mc_follow_recipe(first, recipe, items, context)
            : mc_node_like(node, first, retune(copies, node->operands[1], items, context), context);
    return mc_keep_copy(copies, node, copy, context);
}

mc_kernel *mc_kernel_retune(mc_kernel *kernel, mc_index items, mc_context *context)
{
    MC_AUTO_COPIES mc_copies copies = {0};
    return mc_kernel_retain(retune(&copies, kernel, items, context));
}

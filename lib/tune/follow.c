#include "tune/follow.h"

#include "kernel/core/copies.h"
#include "kernel/nodes/nodes.h"
#include "tune/repeats.h"
#include "tune/space.h"
#include "tune/trial.h"

/* The kernel with the scales that its leaves were read with. */
static mc_kernel *without_scales(mc_kernel *kernel, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *result = mc_kernel_retain(kernel);
    for (size_t i = 0; result != NULL; i++) {
        MC_AUTO_KERNEL mc_kernel *before = MC_TAKE(result);
        MC_AUTO const mc_kernel **leaves = mc_scalable_leaves(before, context);
        if (leaves != NULL && leaves[i] == NULL)
            return MC_TAKE(before);
        if (leaves != NULL)
            result = leaves[i]->scales != NULL
                         ? mc_kernel_with_scales(before, leaves[i], NULL, context)
                         : MC_TAKE(before);
    }
    return NULL;
}

mc_kernel *mc_follow_recipe(mc_kernel *kernel, const mc_recipe *recipe, mc_index items,
                            size_t *repeats, mc_context *context)
{
    mc_context quiet = mc_quiet_subcontext(context);
    MC_AUTO_KERNEL mc_kernel *plain = without_scales(kernel, &quiet);
    MC_AUTO size_t *list = plain != NULL ? mc_index_list(items, &quiet) : NULL;
    size_t count = items.count;
    if (list == NULL || mc_drop_repeats(plain, recipe, list, &count, &quiet) != MC_OK) {
        mc_fail(context, quiet.status, "%s", quiet.message);
        return NULL;
    }
    *repeats = items.count - count;
    const mc_search_plan plan = {recipe, recipe->scales, mc_list(list, count), 0, 1};
    mc_kernel *node = mc_search_after_trial(plain, plan, context);
    if (node != NULL)
        mc_report_tuning(&plan, 1, context);
    return node;
}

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
            ? mc_follow_recipe(first, recipe, items, &(size_t){0}, context)
            : mc_node_like(node, first, retune(copies, node->operands[1], items, context), context);
    return mc_keep_copy(copies, node, copy, context);
}

mc_kernel *mc_kernel_retune(mc_kernel *kernel, mc_index items, mc_context *context)
{
    MC_AUTO_COPIES mc_copies copies = {0};
    return mc_kernel_retain(retune(&copies, kernel, items, context));
}

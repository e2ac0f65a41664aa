/* A kernel on some of another's items. */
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

/* The leaves picked so far. One that is shared stays shared, so that it remains one input. */
typedef struct {
    mc_index items;
    size_t count;
    struct {
        const mc_kernel *original;
        mc_kernel *picked;
    } leaves[];
} picking;

static mc_kernel *pick_leaf(picking *job, const mc_kernel *leaf, mc_context *context)
{
    for (size_t i = 0; i < job->count; i++)
        if (job->leaves[i].original == leaf)
            return mc_kernel_retain(job->leaves[i].picked);
    MC_AUTO_KERNEL mc_kernel *picked = mc_leaf_new(leaf->type, job->items.count, NULL, context);
    if (picked == NULL || mc_inherit_metadata(picked, leaf, context) != MC_OK ||
        mc_copy_formula(picked, leaf, context) != MC_OK ||
        (leaf->type->pick != NULL && leaf->type->pick(picked, leaf, job->items, context) != MC_OK))
        return NULL;
    job->leaves[job->count].original = leaf;
    job->leaves[job->count++].picked = picked;
    return MC_TAKE(picked);
}

static mc_kernel *pick_node(picking *job, const mc_kernel *node, mc_context *context)
{
    if (node->type->arity == 0)
        return pick_leaf(job, node, context);
    MC_AUTO_KERNEL mc_kernel *first = pick_node(job, node->operands[0], context);
    MC_AUTO_KERNEL mc_kernel *second = NULL;
    if (first != NULL && node->type->arity == 2)
        second = pick_node(job, node->operands[1], context);
    MC_AUTO_KERNEL mc_kernel *picked =
        mc_node_new(node->type, first, second, node->number, context);
    if (picked == NULL ||
        (node->type->pick != NULL && node->type->pick(picked, node, job->items, context) != MC_OK))
        return NULL;
    return MC_TAKE(picked);
}

mc_kernel *mc_kernel_pick(const mc_kernel *kernel, mc_index items, mc_context *context)
{
    MC_AUTO picking *job =
        mc_allocate(1, sizeof *job + kernel->nodes * sizeof job->leaves[0], context);
    if (job == NULL)
        return NULL;
    job->items = items;
    MC_AUTO_KERNEL mc_kernel *picked = pick_node(job, kernel, context);
    if (picked == NULL ||
        mc_kernel_identify(kernel, items, &mc_first_item_set(picked)->names, context) != MC_OK)
        return NULL;
    return MC_TAKE(picked);
}

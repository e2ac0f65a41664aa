/* The canonical order of children, in which trees that differ only by that order are the same. It
 * goes by the labels' text and not by their numbers, so it owes nothing to the other trees. */
#include "items/tree/reader.h"

#include <stdlib.h>

typedef struct sorting sorting;

/* A node with its children, which are sorted before it is. */
typedef struct subtree {
    mc_tree_node node;
    struct subtree *children;
    const sorting *job; /* qsort passes nothing else to a comparison */
} subtree;

typedef struct {
    const subtree *a, *b;
} pair;

/* Each array is as long as the tree. */
struct sorting {
    const mc_tree_builder *builder;
    subtree *stack, *children;
    pair *queue;
};

static void clear_sorting(sorting *job)
{
    free(job->stack);
    free(job->children);
    free(job->queue);
}

static int compare_labels(const subtree *a, const subtree *b)
{
    if (a->node.label == b->node.label)
        return 0;
    const mc_tree_builder *builder = a->job->builder;
    const mc_interner *known = &builder->training->labels, *own = &builder->set->labels;
    return mc_compare_texts(mc_vocabulary_text(known, own, a->node.label),
                            mc_vocabulary_text(known, own, b->node.label));
}

/* The roots' labels decide, and then each node's production, in breadth-first order. So
 * children with one label stand together, and among them so do those with one production, as the
 * kernels require. */
static int compare_subtrees(const void *first, const void *second)
{
    pair *queue = ((const subtree *)first)->job->queue;
    queue[0] = (pair){first, second};
    int order = compare_labels(first, second);
    for (size_t next = 0, end = 1; order == 0 && next < end; next++) {
        const subtree *a = queue[next].a, *b = queue[next].b;
        order = (a->node.children > b->node.children) - (a->node.children < b->node.children);
        for (size_t c = 0; order == 0 && c < a->node.children; c++) {
            order = compare_labels(&a->children[c], &b->children[c]);
            queue[end++] = (pair){&a->children[c], &b->children[c]};
        }
    }
    return order;
}

/* Leaves the root at the bottom of the stack. */
static void sort_upwards(const sorting *job, const mc_tree_node *nodes, size_t count)
{
    subtree *children = job->children;
    for (size_t i = 0, depth = 0; i < count; i++) {
        const size_t arity = nodes[i].children;
        depth -= arity;
        memcpy(children, job->stack + depth, arity * sizeof *children);
        qsort(children, arity, sizeof *children, compare_subtrees);
        job->stack[depth++] = (subtree){nodes[i], children, job};
        children += arity;
    }
}

/* Postorder, read backwards, has each node before its children, and those from right to left. */
static void write_postorder(subtree *stack, mc_tree_node *nodes, size_t count)
{
    for (size_t i = count, depth = 1; i-- > 0;) {
        const subtree top = stack[--depth];
        nodes[i] = top.node;
        memcpy(stack + depth, top.children, top.node.children * sizeof *stack);
        depth += top.node.children;
    }
}

mc_status mc_builder_sort_last(mc_tree_builder *builder)
{
    mc_context *context = builder->context;
    const mc_trees *trees = &builder->set->trees;
    mc_tree_node *nodes = trees->nodes + trees->starts[trees->count - 1];
    const size_t count = mc_tree_size(trees, trees->count - 1);
    MC_CLEANUP(clear_sorting)
    sorting job = {builder, mc_allocate(count, sizeof *job.stack, context),
                   mc_allocate(count, sizeof *job.children, context),
                   mc_allocate(count, sizeof *job.queue, context)};
    if (job.stack == NULL || job.children == NULL || job.queue == NULL)
        return MC_NO_MEMORY;
    sort_upwards(&job, nodes, count);
    write_postorder(job.stack, nodes, count);
    return MC_OK;
}

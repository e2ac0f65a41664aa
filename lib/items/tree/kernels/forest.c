/* Turns trees into DAGs, and refuses a tree that is too much work.
 *
 * Limits: a tree compared with itself may have 25 million pairs of subtrees with equal keys, at 16
 * bytes each within the memory budget, and may take 400 million steps, a step being a pair of
 * subtrees or of their children. By Cauchy-Schwarz, no pair of accepted trees needs more. */
#include "items/tree/kernels/forest.h"

#include <stdlib.h>

enum { MOST_PAIRS = 25000000, MOST_STEPS = 400000000 };

/* A node on the stack of the postorder traversal, whose parent is yet to come. */
typedef struct {
    uint32_t label, key, subtree;
} stacked_node;

/* The subtrees with one key: their number and size in the current tree, and size in all trees. */
typedef struct {
    double subtrees, size, total_size;
} key_total;

typedef struct {
    mc_dag_builder dag;
    const mc_forest *training; /* may be the forest itself */
    /* Each is long enough for the largest tree. */
    stacked_node *stack;
    uint32_t *signature, *paths;
    key_total *totals; /* for each key */
    size_t total_count, total_capacity;
} builder;

static void clear_builder(builder *job)
{
    mc_interner_clear(&job->dag.seen);
    free(job->stack);
    free(job->signature);
    free(job->paths);
    free(job->totals);
}

static mc_status intern_key(builder *job, const uint32_t *signature, size_t count, uint32_t *key,
                            mc_context *context)
{
    mc_forest *forest = job->dag.forest;
    MC_TRY(mc_intern_after(&job->training->keys, &forest->keys, signature,
                           count * sizeof *signature, key, context));
    forest->key_count = mc_max(forest->key_count, (size_t)*key + 1);
    return MC_OK;
}

/* Numbers each node's path from the root, visiting parents first. The signature array serves as the
 * stack of the paths of the nodes to come. If children are paired, a path is just a depth. */
static mc_status find_paths(builder *job, const mc_tree_node *nodes, size_t count,
                            mc_context *context)
{
    const bool pairs = job->dag.forest->settings.pairs_children;
    size_t depth = 0;
    job->signature[depth++] = MC_NO_SUBTREE;
    for (size_t i = count; i-- > 0;) {
        job->paths[i] = job->signature[--depth];
        for (uint32_t c = 0; c < nodes[i].children; c++)
            MC_TRY(intern_key(job, (uint32_t[]){job->paths[i], pairs ? 0 : c}, 2,
                              &job->signature[depth++], context));
    }
    return MC_OK;
}

/* The key is the node's label for partial, its complete subtree for subtree, and otherwise its
 * production, together with its path for corooted. */
static mc_status find_key(builder *job, mc_tree_node node, const stacked_node *children,
                          uint32_t path, uint32_t *key, mc_context *context)
{
    const mc_tree_variant variant = job->dag.forest->settings.variant;
    size_t count = 0;
    job->signature[count++] = node.label;
    for (size_t c = 0; variant != MC_PARTIAL && c < node.children; c++)
        job->signature[count++] = variant == MC_SUBTREE ? children[c].key : children[c].label;
    if (variant == MC_COROOTED)
        job->signature[count++] = path;
    return intern_key(job, job->signature, count, key, context);
}

static mc_status add_node(builder *job, mc_tree_node node, stacked_node *children, uint32_t path,
                          mc_context *context)
{
    const mc_tree_settings *settings = &job->dag.forest->settings;
    const bool linked = node.children > 0 || settings->variant == MC_PARTIAL;
    stacked_node made = {node.label, 0, MC_NO_SUBTREE};
    if (linked || settings->leaves || settings->variant == MC_SUBTREE)
        MC_TRY(find_key(job, node, children, path, &made.key, context));
    if (linked || settings->leaves) {
        job->signature[0] = made.key;
        uint32_t arity = 0;
        for (size_t c = 0; c < node.children; c++)
            if (children[c].subtree != MC_NO_SUBTREE || !settings->pairs_children)
                job->signature[++arity] = children[c].subtree;
        uint32_t subtree = 0;
        MC_TRY(mc_dag_add(&job->dag, job->signature, arity, &subtree, context));
        mc_dag_subtree(&job->dag, subtree)->count +=
            settings->variant != MC_COROOTED || path == MC_NO_SUBTREE;
        made.subtree = linked ? subtree : MC_NO_SUBTREE;
    }
    children[0] = made;
    return MC_OK;
}

static mc_status check_work(const mc_dag_builder *dag, double pairs, double steps,
                            mc_context *context)
{
    const char *remedy = dag->forest->settings.variant == MC_ALL_SUBTREE
                             ? "use the kernel sst or smaller trees"
                             : "use the kernel subtree or smaller trees";
    if (pairs > MOST_PAIRS || steps > MOST_STEPS)
        return mc_fail(context, MC_BAD_DATA,
                       "%s is too much work: the tree has %.0f pairs of like subtrees and takes "
                       "%.0f steps, and the limits are %d and %d; %s",
                       mc_describe_item(dag->kernel, dag->item).text, pairs, steps, MOST_PAIRS,
                       MOST_STEPS, remedy);
    return mc_require_memory(16 * pairs, "comparing two of the trees",
                             "raise --memory or use smaller trees", context);
}

/* A pair of subtrees takes as many steps as the product of their sizes. */
static double size_of(const mc_subtree *subtree, const mc_tree_settings *settings)
{
    return settings->variant == MC_PARTIAL || settings->pairs_children ? subtree->arity + 1.0
                                                                       : sqrt(subtree->arity + 1.0);
}

static mc_status measure_tree(builder *job, mc_dag *tree, mc_context *context)
{
    const mc_forest *forest = job->dag.forest;
    MC_TRY(mc_reserve(&job->totals, &job->total_capacity, forest->key_count + 1,
                      sizeof *job->totals, context));
    for (; job->total_count < forest->key_count; job->total_count++)
        job->totals[job->total_count] = (key_total){0};
    for (size_t u = tree->first; u < forest->subtree_count; u++) {
        job->totals[forest->subtrees[u].key].subtrees++;
        job->totals[forest->subtrees[u].key].size +=
            size_of(&forest->subtrees[u], &forest->settings);
    }
    double pairs = 0;
    double steps = 0;
    for (size_t u = tree->first; u < forest->subtree_count; u++) {
        key_total *same_key = &job->totals[forest->subtrees[u].key];
        pairs += same_key->subtrees * same_key->subtrees;
        steps += same_key->size * same_key->size;
        *same_key = (key_total){.total_size = same_key->total_size + same_key->size};
    }
    tree->count = forest->subtree_count - tree->first;
    tree->match_norm = sqrt(pairs);
    return check_work(&job->dag, pairs, steps, context);
}

static mc_status add_tree(builder *job, const mc_trees *trees, size_t item, mc_context *context)
{
    mc_forest *forest = job->dag.forest;
    const mc_tree_node *nodes = trees->nodes + trees->starts[item];
    const size_t count = mc_tree_size(trees, item);
    mc_interner_clear(&job->dag.seen);
    job->dag = (mc_dag_builder){job->dag.kernel, item, forest, forest->subtree_count};
    forest->trees[item].first = forest->subtree_count;
    if (forest->settings.variant == MC_COROOTED)
        MC_TRY(find_paths(job, nodes, count, context));
    for (size_t i = 0, depth = 0; i < count; i++) {
        depth -= nodes[i].children;
        MC_TRY(add_node(job, nodes[i], &job->stack[depth++], job->paths[i], context));
    }
    if (forest->settings.variant == MC_ALL_SUBTREE)
        MC_TRY(mc_dag_count_distinct(&job->dag, context));
    return measure_tree(job, &forest->trees[item], context);
}

/* Estimates the nanoseconds of an entry from the mean number of steps for a pair of trees. */
static double cost_of(const builder *job, size_t trees)
{
    const double count = (double)mc_max(1, trees);
    double steps = 0;
    for (size_t key = 0; key < job->total_count; key++)
        steps += pow(job->totals[key].total_size / count, 2);
    return 5 + (double)job->dag.forest->subtree_count / count + 1.5 * steps;
}

mc_status mc_forest_build(mc_kernel *kernel, mc_tree_settings settings, mc_context *context)
{
    const mc_tree_set *set = mc_row_items(kernel);
    const mc_trees *trees = &set->trees;
    mc_forest *forest = kernel->derived = mc_allocate(1, sizeof *forest, context);
    if (forest == NULL)
        return MC_NO_MEMORY;
    size_t largest = 0;
    for (size_t i = 0; i < trees->count; i++)
        largest = mc_max(largest, mc_tree_size(trees, i) + 1);
    MC_CLEANUP(clear_builder)
    builder job = {{kernel, .forest = forest},
                   mc_column_kernel(kernel)->derived,
                   mc_allocate(largest, sizeof *job.stack, context),
                   mc_allocate(largest, sizeof *job.signature, context),
                   mc_allocate(largest, sizeof *job.paths, context)};
    forest->settings = settings;
    forest->key_count = job.training->key_count;
    forest->trees = mc_allocate(trees->count, sizeof *forest->trees, context);
    if (job.stack == NULL || job.signature == NULL || job.paths == NULL || forest->trees == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < trees->count; i++)
        MC_TRY(add_tree(&job, trees, i, context));
    kernel->cost = kernel->training != NULL ? kernel->training->cost : cost_of(&job, trees->count);
    return MC_OK;
}

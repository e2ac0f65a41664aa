/* Trees as the kernels see them. Each is a minimal DAG of its distinct subtrees, with the number of
 * times that each occurs (Aiolli, Da San Martino, Sperduti and Moschitti, 2006). A subtree's key is
 * what another must share to match it at all, such as the production at its root. */
#ifndef MERCER_ITEMS_TREE_KERNELS_FOREST_H
#define MERCER_ITEMS_TREE_KERNELS_FOREST_H

#include "items/tree/trees.h"

typedef enum { MC_SST, MC_COROOTED, MC_ALL_SUBTREE, MC_SUBTREE, MC_PARTIAL } mc_tree_variant;

/* A kernel and its parameters. */
typedef struct {
    mc_tree_variant variant;
    double lambda, mu, terminal;
    bool leaves;
    /* Like children, which are those with one key, are paired in every way. A fragment goes on into
     * at most two of them: with no such bound, the sum over the pairings would be a permanent. */
    bool pairs_children;
} mc_tree_settings;

#define MC_NO_SUBTREE UINT32_MAX

typedef struct {
    uint32_t key;
    uint32_t arity;
    size_t links; /* where its children are listed, as indices among its tree's subtrees */
    double count; /* a whole number, which for allsubtree may be negative */
} mc_subtree;

typedef struct {
    size_t first, count; /* its subtrees, each after its children */
    double match_norm; /* the square root of the number of its pairs of subtrees with equal keys */
    bool wide;         /* its values may overflow or underflow a double, and need mc_wide */
    int64_t scale;     /* its scaled values are divided by 2 to this power */
    double diagonal, scaled_diagonal;
} mc_dag;

/* What a leaf keeps as its index. */
typedef struct {
    mc_tree_settings settings;
    mc_dag *trees;
    mc_subtree *subtrees;
    /* Except in partial, a leaf is MC_NO_SUBTREE, or is left out if children are paired. */
    uint32_t *links;
    size_t subtree_count, subtree_capacity, link_count, link_capacity;
    mc_interner keys; /* in a bound leaf, those that training lacks, which it numbers after */
    size_t key_count; /* every key is below it */
} mc_forest;

/* Trees are visited in any order, so the next is seldom in the cache. */
static inline void mc_prefetch_tree(const mc_forest *forest, size_t item)
{
    enum { LINE = 64 };
    const mc_dag *tree = &forest->trees[item];
    for (size_t u = 0; u < tree->count; u += LINE / sizeof(mc_subtree))
        __builtin_prefetch(&forest->subtrees[tree->first + u]);
}

/* Sets the leaf's derived forest, without the diagonal, and its cost. */
mc_status mc_forest_build(mc_kernel *kernel, mc_tree_settings settings, mc_context *context);

/* The functions of an mc_kind, which all five kernels share. */
mc_status mc_forest_prepare(mc_kernel *kernel, mc_tree_settings settings, mc_context *context);
void mc_forest_free(void *forest);
mc_status mc_forest_fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                         gsl_matrix *tile, mc_context *context);
mc_status mc_forest_diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                             mc_context *context);
mc_status mc_list_fragments(const mc_kernel *kernel, mc_tree_settings settings,
                            mc_feature_list *list, mc_context *context);

/* The tree whose subtrees are being added to the end of a forest. */
typedef struct {
    const mc_kernel *kernel;
    size_t item;
    mc_forest *forest;
    size_t first;
    mc_interner seen;
} mc_dag_builder;

static inline mc_subtree *mc_dag_subtree(const mc_dag_builder *dag, uint32_t subtree)
{
    return &dag->forest->subtrees[dag->first + subtree];
}

/* Finds the subtree with a signature, which is a key and then arity children, or adds it with a
 * count of 0. */
mc_status mc_dag_add(mc_dag_builder *dag, const uint32_t *signature, uint32_t arity,
                     uint32_t *subtree, mc_context *context);

/* Adds subtrees and changes counts so that each distinct fragment is counted once in all. */
mc_status mc_dag_count_distinct(mc_dag_builder *dag, mc_context *context);

#endif

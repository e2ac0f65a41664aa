/* The leaf for trees. */
#ifndef MERCER_ITEMS_TREE_TREES_H
#define MERCER_ITEMS_TREE_TREES_H

#include "items/common/kind.h"
#include "items/common/storage.h"
#include "mercer/tree.h"

typedef struct {
    uint32_t label;    /* a number from 0; always 0 if labels are ignored */
    uint32_t children; /* how many */
} mc_tree_node;

/* Each tree is its nodes in postorder: children from left to right, then their parent. A stack
 * therefore rebuilds it in one pass, whatever its depth. Every tree has a node. */
typedef struct {
    size_t count;
    size_t *starts; /* of each tree's nodes, and then the end of the last */
    mc_tree_node *nodes;
} mc_trees;

static inline size_t mc_tree_size(const mc_trees *trees, size_t tree)
{
    return trees->starts[tree + 1] - trees->starts[tree];
}

enum { MC_MAX_TREE_NODES = INT32_MAX }; /* in all the trees of a leaf */

/* The data of an item set. One of new items has the first two members only. It numbers labels as
 * the training set does, and those that training lacks after them. */
typedef struct {
    mc_trees trees;
    mc_interner labels; /* the text of each; for new items, of those that training lacks */

    mc_tree_format format;
    bool shape, header;
    bool unordered; /* and so children are in the canonical order of sort.c */
    size_t field;
} mc_tree_set;

extern const mc_kernel_type mc_tree_type;
extern const mc_formula *const mc_tree_formulas[];

/* The text of one of this leaf's labels, which is "*" if labels are ignored. */
static inline mc_span mc_tree_label(const mc_kernel *kernel, uint32_t label)
{
    const mc_tree_set *set = mc_row_items(kernel), *training = mc_column_items(kernel);
    return training->shape ? (mc_span){"*", 1}
                           : mc_vocabulary_text(&training->labels, &set->labels, label);
}

static inline size_t mc_tree_label_count(const mc_kernel *kernel)
{
    const mc_tree_set *set = mc_row_items(kernel), *training = mc_column_items(kernel);
    return training->shape ? 1 : mc_vocabulary_size(&training->labels, &set->labels);
}

extern const mc_item_reader mc_tree_item_reader;

#endif

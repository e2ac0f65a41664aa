/* The tree kernels from their definitions: every fragment is listed. For small trees only. */
#ifndef MERCER_TESTS_REFERENCE_TREE_H
#define MERCER_TESTS_REFERENCE_TREE_H

#include "mercer/tree.h"

enum { REFERENCE_NODES = 12, REFERENCE_TEXT = 4 * REFERENCE_NODES + 1 };

/* The nodes in preorder, each with a label of one letter. The root's parent is -1. */
typedef struct {
    int count;
    char labels[REFERENCE_NODES];
    int parents[REFERENCE_NODES];
} reference_tree;

/* Writes a tree in Penn brackets. */
void reference_tree_text(const reference_tree *tree, char text[REFERENCE_TEXT]);

/* The options must name their kernel and set lambda, and for partial also mu and terminal. The
 * caller frees the matrix. If trees are unordered, terminal must be 1. */
gsl_matrix *reference_tree_matrix(const mc_tree_options *options, bool unordered,
                                  const reference_tree *rows, size_t row_count,
                                  const reference_tree *columns, size_t column_count);

#endif

/* Kernels on rooted trees. ktree(1) defines them. */
#ifndef MERCER_TREE_H
#define MERCER_TREE_H

#include "mercer/kernel.h"

MC_BEGIN_PUBLIC

typedef enum { MC_TREES_GUESS, MC_TREES_PENN, MC_TREES_NEWICK, MC_TREES_CONLLU } mc_tree_format;

/* All zeros is the subset-tree kernel on labelled trees, in whichever format they come. */
typedef struct {
    mc_choice kernel;
    bool shape; /* labels are ignored */

    /* Where the trees are. */
    mc_tree_format format;
    size_t field; /* tab-separated, from 1; 0 for all of the text */
    bool header;  /* the first line is skipped */
} mc_tree_options;

/* A training kernel on the trees of a source. It keeps nothing of its arguments. */
mc_kernel *mc_tree_read(mc_source *trees, const mc_tree_options *options, mc_context *context);

/* More about how trees are read. Apart from the size, all zeros adds nothing. */
typedef struct {
    size_t size;      /* of this struct */
    size_t unordered; /* unless it is 0, the order of children changes nothing */
} mc_tree_input;

/* The same with those options too, which may be NULL. */
mc_kernel *mc_tree_read_as(mc_source *trees, const mc_tree_options *options,
                           const mc_tree_input *input, mc_context *context);

MC_END_PUBLIC

#endif

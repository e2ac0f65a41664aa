/* The readers of trees. */
#include "fuzz/use.h"

static bool read_trees(mc_tree_format format, mc_span input, size_t choice, mc_context *context)
{
    static const char *const kernels[] = {"sst", "corooted", "allsubtree", "subtree", "partial"};
    mc_tree_options options = {.kernel.name = PICK(choice, kernels)};
    options.format = pick(&choice, 2) == 0 ? format : MC_TREES_GUESS;
    options.shape = pick(&choice, 2);
    options.field = pick(&choice, 3) == 2 && format != MC_TREES_CONLLU ? 2 : 0;
    const mc_tree_input more = {sizeof more, pick(&choice, 2)};
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    return use_items(mc_tree_read_as(source, &options, &more, context), input, context);
}

static bool run_penn(mc_span input, size_t choice, mc_context *context)
{
    return read_trees(MC_TREES_PENN, input, choice, context);
}

static bool run_newick(mc_span input, size_t choice, mc_context *context)
{
    return read_trees(MC_TREES_NEWICK, input, choice, context);
}

static bool run_conllu(mc_span input, size_t choice, mc_context *context)
{
    return read_trees(MC_TREES_CONLLU, input, choice, context);
}

const fuzz_target fuzz_trees[] = {
    {"penn", run_penn},
    {"newick", run_newick},
    {"conllu", run_conllu},
    {0},
};

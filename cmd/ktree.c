/* ktree: the kernel matrix of trees. */
#include "cli/producer.h"
#include "items/tree/trees.h"

static mc_tree_options given;
static bool unordered;

static mc_status set_to_1(const cli_option *option, const char *text, mc_context *context)
{
    (void)text;
    return cli_setting(option, "1", context);
}

static const cli_option options[] = {
    {'k', "kernel", "NAME", cli_text, &given.kernel.name, "sst (default), subtree, partial, ..."},
    {'l', "lambda", "L", cli_setting, &given.kernel, "the decay (1; 0.4 for partial or CoNLL-U)"},
    {0, "mu", "MU", cli_setting, &given.kernel, "partial's decay for each node (0.4)"},
    {0, "terminal", "T", cli_setting, &given.kernel, "partial's factor for a leaf (1)"},
    {0, "leaves", NULL, set_to_1, &given.kernel, "count equal leaves in sst and subtree"},
    {0, "shape", NULL, cli_flag, &given.shape, "ignore labels"},
    {0, "unordered", NULL, cli_flag, &unordered, "ignore the order of children", .generation = 3},
    {0, "from", "penn|newick|conllu", cli_word_1, &given.format,
     "the format (that of the first tree)"},
    {'f', "field", "N", cli_count, &given.field, "a tree is each line's N-th tab-separated field"},
    {0},
};

static mc_kernel *read_trees(cli_session *session, mc_source *trees)
{
    const mc_tree_input input = {sizeof input, unordered};
    mc_kernel *kernel = mc_tree_read_as(trees, &given, &input, session->context);
    const mc_tree_set *set = kernel != NULL ? mc_row_items(kernel) : NULL;
    if (set != NULL && set->format == MC_TREES_NEWICK && !unordered)
        mc_note(session->context,
                "the order of children counts; for phylogenies give --unordered%s",
                strcmp(kernel->formula->name, "allsubtree") == 0 ? " and another kernel" : "");
    return kernel;
}

static mc_status run(cli_session *session)
{
    given.header = session->dialect.header == MC_HEADER_PRESENT;
    return cli_produce(session, mc_tree_formulas, read_trees);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "ktree",
        .arguments = "[FILE...]",
        .summary = "Write the kernel matrix of trees in Penn brackets, Newick or CoNLL-U.",
        .example = "ktree -l 0.4 -N -f 2 < parses.tsv | kpca",
        .options = {options, cli_producer_options},
        .traits = CLI_WRITES_KERNEL,
        .most_arguments = SIZE_MAX,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}

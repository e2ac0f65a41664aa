/* kgraph: the kernel matrix of graphs, or of the nodes of one graph. */
#include "cli/producer.h"
#include "items/graph/graphs.h"

#include <sys/stat.h>

static mc_graph_options given;
static enum { NOT_GIVEN, LINES, GRAPH6, TU, SDF } from;
static bool nodes, edge_labels;

static const cli_option options[] = {
    {'k', "kernel", "NAME", cli_text, &given.kernel.name,
     "walk (default), shortestpath, wl, wloa, ..."},
    {'p', "steps", "P", cli_setting, &given.kernel, "the steps of walk or pstep, or wl's rounds"},
    {'l', "lambda", "L", cli_setting, &given.kernel, "the weight of a step"},
    {0, "from", "lines|graph6|tu|sdf", cli_word_1, &from, "the format (lines); tu reads a folder"},
    {'f', "field", "N", cli_count, &given.field, "a graph is each line's N-th tab-separated field"},
    {0, "edge-labels", NULL, cli_flag, &edge_labels,
     "compare the labels of edges, or bond types, too", .generation = 3},
    {0, "nodes", NULL, cli_flag, &nodes, "compare the nodes of one graph, given an edge a line"},
    {0},
};

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static mc_kernel *read_graphs(cli_session *session, mc_source *source)
{
    const char *path = mc_source_name(source);
    if (nodes && (mc_source_metadata(source) != NULL || mc_source_has_next_file(source))) {
        mc_fail(session->context, MC_BAD_USAGE, "--nodes reads %s",
                mc_source_has_next_file(source)
                    ? "one graph from one file; join the files with cat"
                    : "edges, and a node has no cells; drop -t and --id, and give the method -y");
        return NULL;
    }
    if (from != TU && !nodes && is_folder(path)) {
        mc_fail(session->context, MC_IO_FAILED,
                "%s is a folder; if it has the TU layout, give --from tu", path);
        return NULL;
    }
    const mc_graph_input input = {sizeof input, edge_labels};
    return nodes ? mc_graph_read_nodes(source, &given.kernel, session->context)
                 : mc_graph_read_as(source, &given, &input, session->context);
}

static mc_status run(cli_session *session)
{
    given.header = session->dialect.header == MC_HEADER_PRESENT;
    if (nodes && cli_has_reference())
        return mc_fail(session->context, MC_BAD_USAGE,
                       "a kernel on nodes takes no new items; drop -r");
    if (nodes && (from != NOT_GIVEN || given.field > 0 || given.header))
        return mc_fail(session->context, MC_BAD_USAGE,
                       "--nodes reads an edge a line; drop --from, -f and --header");
    if (nodes && edge_labels)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "the edges of --nodes have weights, not labels; drop --edge-labels");
    static const mc_graph_format formats[] = {
        MC_GRAPH_LINES, [LINES] = MC_GRAPH_LINES, [GRAPH6] = MC_GRAPH6, [TU] = MC_GRAPH_TU,
        [SDF] = MC_GRAPH_SDF};
    given.format = formats[from];
    return cli_produce(session, nodes ? mc_node_formulas : mc_graph_formulas, read_graphs);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kgraph",
        .arguments = "[FILE...]",
        .summary = "Write the kernel matrix of graphs, or of the nodes of one graph.",
        .example = "kgraph -k wl -N --from tu MUTAG | kpca",
        .options = {options, cli_producer_options},
        .traits = CLI_WRITES_KERNEL,
        .most_arguments = SIZE_MAX,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}

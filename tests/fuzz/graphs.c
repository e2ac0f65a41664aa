/* The readers of graphs. */
#include "fuzz/use.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The files of a TU folder are the parts of the input between form feeds. */
static mc_kernel *read_folder(mc_span input, mc_graph_options options, mc_context *context)
{
    static const char *const files[] = {"A", "graph_indicator", "node_labels"};
    char folder[] = "/tmp/mercer-fuzz-XXXXXX", paths[MC_COUNT(files)][64];
    const char *part = input.data, *end = input.data + input.size;
    if (mkdtemp(folder) == NULL)
        abort();
    for (size_t i = 0; i < MC_COUNT(files); i++) {
        const char *feed = memchr(part, '\f', (size_t)(end - part));
        snprintf(paths[i], sizeof paths[i], "%s/G_%s.txt", folder, files[i]);
        FILE *file = fopen(paths[i], "we");
        assert(file != NULL);
        fwrite(part, 1, (size_t)((feed != NULL ? feed : end) - part), file);
        fclose(file);
        part = feed != NULL ? feed + 1 : end;
    }
    options.format = MC_GRAPH_TU;
    MC_AUTO_SOURCE mc_source *source = mc_source_open(folder, context);
    mc_kernel *kernel = mc_graph_read(source, &options, context);
    for (size_t i = 0; i < MC_COUNT(files); i++)
        unlink(paths[i]);
    rmdir(folder);
    return kernel;
}

static bool run_graph(mc_span input, size_t choice, mc_context *context)
{
    enum { EDGE_LIST = MC_GRAPH6 + 1 };
    static const mc_choice of_graphs[] = {{"wl"}, {"shortestpath"}, {"walk", {{"steps", 2}}}};
    static const mc_choice of_nodes[] = {{"diffusion"}, {"regularized"}, {"pstep"}};
    const unsigned kernel = pick(&choice, MC_COUNT(of_graphs));
    mc_graph_options options = {of_graphs[kernel]};
    if (memchr(input.data, '\f', input.size) != NULL)
        return use_kernel(read_folder(input, options, context), context);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    const unsigned format = pick(&choice, EDGE_LIST + 1);
    if (format == EDGE_LIST)
        return use_kernel(mc_graph_read_nodes(source, &of_nodes[kernel], context), context);
    options.format = format;
    options.field = pick(&choice, 3) == 2 ? 2 : 0;
    return use_items(mc_graph_read(source, &options, context), input, context);
}

const fuzz_target fuzz_graphs[] = {
    {"graph", run_graph},
    {0},
};

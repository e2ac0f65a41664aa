/* The readers of graphs. */
#include "fuzz/use.h"
#include "io/text/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The files of a TU folder are the parts of the input between form feeds. */
static mc_kernel *read_folder(mc_span input, mc_graph_options options, const mc_graph_input *more,
                              mc_context *context)
{
    static const char *const files[] = {"A", "graph_indicator", "node_labels", "edge_labels"};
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
    mc_kernel *kernel = mc_graph_read_as(source, &options, more, context);
    for (size_t i = 0; i < MC_COUNT(files); i++)
        unlink(paths[i]);
    rmdir(folder);
    return kernel;
}

static const mc_choice of_graphs[] = {{"wl"}, {"shortestpath"}, {"walk", {{"steps", 2}}}, {"wloa"}};

static bool run_graph(mc_span input, size_t choice, mc_context *context)
{
    enum { EDGE_LIST = MC_GRAPH6 + 1 };
    static const mc_choice of_nodes[] = {{"diffusion"}, {"regularized"}, {"pstep"}};
    const unsigned kernel = pick(&choice, MC_COUNT(of_graphs));
    mc_graph_options options = {of_graphs[kernel]};
    const mc_graph_input more = {sizeof more, pick(&choice, 2)};
    if (memchr(input.data, '\f', input.size) != NULL)
        return use_kernel(read_folder(input, options, &more, context), context);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    const unsigned format = pick(&choice, EDGE_LIST + 1);
    if (format == EDGE_LIST)
        return use_kernel(
            mc_graph_read_nodes(source, &of_nodes[kernel % MC_COUNT(of_nodes)], context), context);
    options.format = format;
    options.field = pick(&choice, 3) == 2 ? 2 : 0;
    return use_items(mc_graph_read_as(source, &options, &more, context), input, context);
}

static bool run_sdf(mc_span input, size_t choice, mc_context *context)
{
    static const char *const targets[] = {NULL, "y", "title,y,file"};
    const mc_graph_options options = {PICK(choice, of_graphs), MC_GRAPH_SDF};
    const mc_graph_input more = {sizeof more, pick(&choice, 2)};
    const char *target = PICK(choice, targets);
    MC_AUTO_METADATA mc_metadata metadata = {{[MC_TARGET_CELLS] = {target}},
                                             .skips_unlabelled = true};
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    mc_source_set_metadata(source, target != NULL ? &metadata : NULL);
    mc_kernel *kernel = mc_graph_read_as(source, &options, &more, context);
    assert(kernel == NULL || target == NULL || metadata.count == mc_kernel_rows(kernel));
    return use_items(kernel, input, context);
}

const fuzz_target fuzz_graphs[] = {
    {"graph", run_graph},
    {"sdf", run_sdf},
    {0},
};

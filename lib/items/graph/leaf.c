/* The kernel interface over graphs. */
#include "base/options.h"
#include "items/graph/builder.h"
#include "items/graph/kernels/counts.h"

#include <stdlib.h>

/* The saved flags. Version 1 has only the first. */
enum { HEADER = 1, EDGE_LABELS = 2 };

static mc_status pick(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                      mc_context *context)
{
    const mc_graph_set *set = mc_row_items(kernel);
    mc_graph_set *copy = mc_row_items(picked);
    *copy = *set;
    copy->graphs = (mc_graphs){0};
    copy->labels = (mc_interner){0};
    MC_AUTO_GRAPH_BUILDER mc_graph_builder builder = {copy, copy, context};
    MC_TRY(mc_graph_builder_begin(&builder));
    return mc_graph_append(&builder, set, items);
}

static size_t version(const mc_kernel *kernel)
{
    const mc_graph_set *set = mc_column_items(kernel);
    const bool is_newer = set->has_edge_labels || set->format == MC_GRAPH_SDF ||
                          kernel->formula == &mc_optimal_assignment.kind.formula;
    return is_newer ? 2 : MC_FIRST_VERSION;
}

static void save(const mc_kernel *kernel, mc_encoder *encoder)
{
    const mc_graph_set *set = mc_row_items(kernel);
    const mc_graphs *graphs = &set->graphs;
    if (kernel->training == NULL) {
        mc_put_formula(encoder, kernel->formula, kernel->parameters);
        mc_put_size(encoder, set->format);
        mc_put_size(encoder, (set->header ? HEADER : 0) | (set->has_edge_labels ? EDGE_LABELS : 0));
        mc_put_size(encoder, set->field);
    }
    mc_put_interner(encoder, &set->labels);
    const size_t nodes = graphs->starts[graphs->count];
    mc_put_array(encoder, graphs->starts, graphs->count + 1, sizeof *graphs->starts);
    mc_put_array(encoder, graphs->labels, nodes, sizeof *graphs->labels);
    mc_put_array(encoder, graphs->edge_starts, nodes + 1, sizeof *graphs->edge_starts);
    const size_t ends = graphs->edge_starts[nodes];
    mc_put_array(encoder, graphs->neighbors, ends, sizeof *graphs->neighbors);
    if (graphs->edge_labels != NULL)
        mc_put_array(encoder, graphs->edge_labels, ends, sizeof *graphs->edge_labels);
}

static void load_options(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_graph_set *set = mc_row_items(kernel);
    kernel->formula = mc_get_formula(decoder, mc_graph_formulas, kernel->parameters);
    const bool is_newer = decoder->version > MC_FIRST_VERSION;
    set->format = (mc_graph_format)mc_get_size(decoder, is_newer ? MC_GRAPH_SDF : MC_GRAPH_TU);
    const size_t flags = mc_get_size(decoder, is_newer ? HEADER | EDGE_LABELS : HEADER);
    set->header = (flags & HEADER) != 0;
    set->has_edge_labels = (flags & EDGE_LABELS) != 0;
    set->field = mc_get_size(decoder, SIZE_MAX);
}

static int compare_nodes(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* True if one of a node's edges is listed at its other end too, with the same valid label. */
static bool is_mirrored(mc_graph graph, uint32_t node, size_t edge, size_t label_count)
{
    const uint32_t other = graph.neighbors[edge], *labels = graph.edge_labels;
    const uint32_t *back = bsearch(&node, graph.neighbors + graph.edge_starts[other],
                                   mc_degree(graph, other), sizeof node, compare_nodes);
    return back != NULL && (labels == NULL || (labels[edge] < label_count &&
                                               labels[edge] == labels[back - graph.neighbors]));
}

static bool is_valid(mc_graph graph, size_t label_count)
{
    for (uint32_t node = 0; node < graph.size; node++) {
        if (graph.labels[node] >= label_count)
            return false;
        const uint32_t *neighbors = graph.neighbors + graph.edge_starts[node];
        for (size_t i = 0; i < mc_degree(graph, node); i++)
            if (neighbors[i] >= graph.size || (i > 0 && neighbors[i] <= neighbors[i - 1]) ||
                !is_mirrored(graph, node, graph.edge_starts[node] + i, label_count))
                return false;
    }
    return true;
}

static void load(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_graph_set *set = mc_row_items(kernel);
    mc_graphs *graphs = &set->graphs;
    if (kernel->training == NULL)
        load_options(kernel, decoder);
    mc_get_interner(decoder, &set->labels);
    graphs->count = kernel->rows;
    const size_t nodes = mc_get_starts(decoder, graphs->count, MC_MAX_GRAPH_NODES, &graphs->starts);
    graphs->labels = mc_get_array(decoder, nodes, sizeof *graphs->labels);
    const size_t ends = mc_get_starts(decoder, nodes, SIZE_MAX, &graphs->edge_starts);
    graphs->neighbors = mc_get_array(decoder, ends, sizeof *graphs->neighbors);
    if (((const mc_graph_set *)mc_column_items(kernel))->has_edge_labels)
        graphs->edge_labels = mc_get_array(decoder, ends, sizeof *graphs->edge_labels);
    for (size_t i = 0; i < graphs->count && decoder->status == MC_OK; i++)
        mc_expect(decoder, is_valid(mc_graph_at(graphs, i), mc_graph_label_count(kernel)));
}

const mc_kernel_type mc_graph_type = {
    .name = "graph",
    .items_size = sizeof(mc_graph_set),
    .formulas = mc_graph_formulas,
    MC_KIND_FUNCTIONS,
    .overflow_remedy = "lower kgraph -l or kgraph -p",
    .reader = &mc_graph_reader,
    .pick = pick,
    .version = version,
    .save = save,
    .load = load,
    .clear_items = mc_graph_set_clear,
};

static mc_status check_options(const mc_graph_set *set, mc_context *context)
{
    if (set->format == MC_GRAPH_TU && (set->field > 0 || set->header))
        return mc_fail(context, MC_BAD_USAGE,
                       "the TU layout has no fields or header; drop -f and --header");
    if (set->format == MC_GRAPH_SDF && (set->field > 0 || set->header))
        return mc_fail(context, MC_BAD_USAGE,
                       "SDF has no numbered fields or header; drop -f and --header");
    if (set->format == MC_GRAPH6 && set->has_edge_labels)
        return mc_fail(context, MC_BAD_USAGE, "graph6 has no edge labels; drop --edge-labels");
    return MC_OK;
}

mc_kernel *mc_graph_read_as(mc_source *graphs, const mc_graph_options *options,
                            const mc_graph_input *input, mc_context *context)
{
    mc_graph_input more;
    if (mc_copy_options(&more, sizeof more, input, context) != MC_OK)
        return NULL;
    const mc_graph_set set = {.format = options->format,
                              .field = options->field,
                              .header = options->header,
                              .has_edge_labels = more.edge_labels != 0};
    if (check_options(&set, context) != MC_OK)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_choose(&mc_graph_type, &options->kernel, context);
    if (kernel == NULL)
        return NULL;
    *(mc_graph_set *)mc_row_items(kernel) = set;
    return mc_leaf_read(kernel, graphs, context) == MC_OK ? MC_TAKE(kernel) : NULL;
}

mc_kernel *mc_graph_read(mc_source *graphs, const mc_graph_options *options, mc_context *context)
{
    return mc_graph_read_as(graphs, options, NULL, context);
}

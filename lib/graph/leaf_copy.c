/* Copies of a graph leaf: of some of its graphs, and in saved files. */
#include "graph/leaf.h"

#include <string.h>

static size_t degree_of(const mc_graphs *graphs, size_t node)
{
    return graphs->edge_starts[node + 1] - graphs->edge_starts[node];
}

static mc_status make_room(mc_graphs *picked, const mc_graphs *graphs, mc_index items,
                           mc_context *context)
{
    size_t nodes = 0, ends = 0;
    for (size_t i = 0; i < items.count; i++) {
        const size_t *range = graphs->starts + mc_at(items, i);
        nodes += range[1] - range[0];
        ends += graphs->edge_starts[range[1]] - graphs->edge_starts[range[0]];
    }
    picked->starts = mc_allocate(items.count + 1, sizeof *picked->starts, context);
    picked->labels = mc_allocate(nodes, sizeof *picked->labels, context);
    picked->edge_starts = mc_allocate(nodes + 1, sizeof *picked->edge_starts, context);
    picked->neighbors = mc_allocate(ends, sizeof *picked->neighbors, context);
    return picked->starts && picked->labels && picked->edge_starts && picked->neighbors
               ? MC_OK
               : MC_NO_MEMORY;
}

static void append_graph(mc_graphs *picked, const mc_graphs *graphs, size_t graph)
{
    size_t copy = picked->starts[picked->count];
    for (size_t node = graphs->starts[graph]; node < graphs->starts[graph + 1]; node++, copy++) {
        const size_t degree = degree_of(graphs, node);
        picked->labels[copy] = graphs->labels[node];
        picked->edge_starts[copy + 1] = picked->edge_starts[copy] + degree;
        memcpy(picked->neighbors + picked->edge_starts[copy],
               graphs->neighbors + graphs->edge_starts[node], degree * sizeof *graphs->neighbors);
    }
    picked->starts[++picked->count] = copy;
}

mc_status mc_graph_pick(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                        mc_context *context)
{
    const mc_graph_leaf *leaf = kernel->state;
    mc_graph_leaf *copy = picked->state;
    *copy = *leaf;
    copy->base.index = NULL;
    copy->graphs = (mc_graphs){.label_count = leaf->graphs.label_count};
    copy->labels = (mc_interner){0};
    MC_TRY(make_room(&copy->graphs, &leaf->graphs, items, context));
    for (size_t i = 0; i < items.count; i++)
        append_graph(&copy->graphs, &leaf->graphs, mc_at(items, i));
    /* Every label keeps its number, so that sums keep their order and values their bits. */
    for (uint32_t i = 0; i < leaf->labels.count; i++) {
        const mc_span text = mc_graph_label(kernel, i);
        uint32_t number;
        MC_TRY(mc_intern(&copy->labels, text.data, text.size, &number, context));
    }
    return MC_OK;
}

void mc_graph_save(const mc_kernel *kernel, mc_encoder *encoder)
{
    const mc_graph_leaf *leaf = kernel->state;
    const mc_graphs *graphs = &leaf->graphs;
    if (kernel->training == NULL) {
        mc_put_formula(encoder, &leaf->base.kind->formula, leaf->parameters);
        mc_put_size(encoder, leaf->format);
        mc_put_size(encoder, leaf->header);
        mc_put_size(encoder, leaf->field);
    }
    mc_put_interner(encoder, &leaf->labels);
    const size_t nodes = graphs->starts[graphs->count];
    mc_put_array(encoder, graphs->starts, graphs->count + 1, sizeof *graphs->starts);
    mc_put_array(encoder, graphs->labels, nodes, sizeof *graphs->labels);
    mc_put_array(encoder, graphs->edge_starts, nodes + 1, sizeof *graphs->edge_starts);
    mc_put_array(encoder, graphs->neighbors, graphs->edge_starts[nodes], sizeof *graphs->neighbors);
}

static void load_settings(mc_graph_leaf *leaf, mc_decoder *decoder)
{
    leaf->base.kind = (const mc_kind *)mc_get_formula(decoder, mc_graph_formulas, leaf->parameters);
    leaf->format = (mc_graph_format)mc_get_size(decoder, MC_GRAPH_TU);
    leaf->header = mc_get_size(decoder, 1);
    leaf->field = mc_get_size(decoder, SIZE_MAX);
}

/* The starts of count runs and the end of the last, which is at most the given size. */
static size_t *load_starts(mc_decoder *decoder, size_t count, size_t most)
{
    size_t *starts = mc_get_array(decoder, count + 1, sizeof *starts);
    if (!mc_expect(decoder, starts != NULL && starts[0] == 0 && starts[count] <= most))
        return starts;
    for (size_t i = 0; i < count; i++)
        mc_expect(decoder, starts[i] <= starts[i + 1]);
    return starts;
}

static bool has_neighbor(const mc_graphs *graphs, size_t node, size_t neighbor)
{
    size_t low = graphs->edge_starts[node], high = graphs->edge_starts[node + 1];
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (graphs->neighbors[middle] == neighbor)
            return true;
        if (graphs->neighbors[middle] < neighbor)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool is_sound(const mc_graphs *graphs, size_t graph)
{
    const size_t first = graphs->starts[graph], end = graphs->starts[graph + 1];
    for (size_t node = first; node < end; node++) {
        if (graphs->labels[node] >= graphs->label_count)
            return false;
        const uint32_t *neighbors = graphs->neighbors + graphs->edge_starts[node];
        for (size_t i = 0; i < degree_of(graphs, node); i++)
            if (neighbors[i] >= end - first || (i > 0 && neighbors[i] <= neighbors[i - 1]) ||
                !has_neighbor(graphs, first + neighbors[i], node - first))
                return false;
    }
    return true;
}

void mc_graph_load(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_graph_leaf *leaf = kernel->state;
    mc_graphs *graphs = &leaf->graphs;
    if (kernel->training == NULL)
        load_settings(leaf, decoder);
    mc_get_interner(decoder, &leaf->labels);
    graphs->count = kernel->rows;
    graphs->label_count = mc_graph_label_count(leaf, mc_column_state(kernel));
    graphs->starts = load_starts(decoder, graphs->count, MC_MAX_GRAPH_NODES);
    if (decoder->status != MC_OK)
        return;
    const size_t nodes = graphs->starts[graphs->count];
    graphs->labels = mc_get_array(decoder, nodes, sizeof *graphs->labels);
    graphs->edge_starts = load_starts(decoder, nodes, SIZE_MAX);
    if (decoder->status != MC_OK)
        return;
    graphs->neighbors =
        mc_get_array(decoder, graphs->edge_starts[nodes], sizeof *graphs->neighbors);
    for (size_t i = 0; i < graphs->count && decoder->status == MC_OK; i++)
        mc_expect(decoder, is_sound(graphs, i));
}

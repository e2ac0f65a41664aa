#include "graph/builder.h"

#include "io/lines.h"

#include <stdlib.h>
#include <utf8proc.h>

static const uint32_t no_label = UINT32_MAX;

mc_status mc_arcs_add(mc_arcs *arcs, uint32_t from, uint32_t to, mc_context *context)
{
    MC_TRY(mc_reserve(&arcs->at, &arcs->capacity, arcs->count + 1, sizeof *arcs->at, context));
    arcs->at[arcs->count++] = (mc_arc){from, to};
    return MC_OK;
}

static int compare_arcs(const void *first, const void *second)
{
    const mc_arc *a = first, *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

void mc_arcs_sort(mc_arcs *arcs)
{
    if (arcs->count > 0)
        qsort(arcs->at, arcs->count, sizeof *arcs->at, compare_arcs);
}

void mc_graph_builder_clear(mc_graph_builder *builder)
{
    free(builder->arcs.at);
}

mc_status mc_graph_builder_begin(mc_graph_builder *builder)
{
    mc_context *context = builder->context;
    mc_graphs *graphs = &builder->leaf->graphs;
    graphs->label_count = mc_graph_label_count(builder->leaf, builder->training);
    graphs->starts = mc_allocate(1, sizeof *graphs->starts, context);
    graphs->labels = mc_allocate(0, sizeof *graphs->labels, context);
    graphs->edge_starts = mc_allocate(1, sizeof *graphs->edge_starts, context);
    graphs->neighbors = mc_allocate(0, sizeof *graphs->neighbors, context);
    return graphs->starts && graphs->labels && graphs->edge_starts && graphs->neighbors
               ? MC_OK
               : MC_NO_MEMORY;
}

mc_status mc_graph_add_nodes(mc_graph_builder *builder, size_t count)
{
    mc_graphs *graphs = &builder->leaf->graphs;
    const size_t before = builder->first_node + builder->nodes;
    if (count > MC_MAX_GRAPH_NODES - before)
        return mc_fail(builder->context, MC_BAD_DATA, "the graphs have more than %d nodes in all",
                       MC_MAX_GRAPH_NODES);
    MC_TRY(mc_reserve(&graphs->labels, &builder->label_capacity, before + count,
                      sizeof *graphs->labels, builder->context));
    for (size_t i = 0; i < count; i++)
        graphs->labels[before + i] = no_label;
    builder->nodes += (uint32_t)count;
    return MC_OK;
}

static mc_status number_label(mc_graph_builder *builder, mc_span text, uint32_t *label)
{
    return mc_intern_after(&builder->training->labels, &builder->leaf->labels, text.data, text.size,
                           label, builder->context);
}

static mc_status number_composed_label(mc_graph_builder *builder, mc_span text, uint32_t *label)
{
    if (mc_is_ascii(text))
        return number_label(builder, text, label);
    MC_AUTO utf8proc_uint8_t *composed = NULL;
    const utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size, &composed,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (size < 0)
        return mc_fail(builder->context, MC_NO_MEMORY, "out of memory");
    return number_label(builder, (mc_span){(const char *)composed, (size_t)size}, label);
}

mc_status mc_graph_label_node(mc_graph_builder *builder, uint32_t node, mc_span text, bool *agrees)
{
    uint32_t label = 0;
    MC_TRY(number_composed_label(builder, text, &label));
    uint32_t *held = &builder->leaf->graphs.labels[builder->first_node + node];
    if (*held == no_label)
        *held = label;
    *agrees = *held == label;
    return MC_OK;
}

mc_status mc_graph_add_edge(mc_graph_builder *builder, uint32_t from, uint32_t to)
{
    MC_TRY(mc_arcs_add(&builder->arcs, from, to, builder->context));
    return mc_arcs_add(&builder->arcs, to, from, builder->context);
}

static mc_status list_neighbors(mc_graph_builder *builder)
{
    mc_graphs *graphs = &builder->leaf->graphs;
    const mc_arcs *arcs = &builder->arcs;
    size_t end = graphs->edge_starts[builder->first_node];
    MC_TRY(mc_reserve(&graphs->edge_starts, &builder->edge_start_capacity,
                      builder->first_node + builder->nodes + 1, sizeof *graphs->edge_starts,
                      builder->context));
    MC_TRY(mc_reserve(&graphs->neighbors, &builder->neighbor_capacity, end + arcs->count,
                      sizeof *graphs->neighbors, builder->context));
    mc_arcs_sort(&builder->arcs);
    for (size_t node = 0, i = 0; node < builder->nodes; node++) {
        const size_t start = end;
        for (; i < arcs->count && arcs->at[i].from == node; i++)
            if (end == start || graphs->neighbors[end - 1] != arcs->at[i].to)
                graphs->neighbors[end++] = arcs->at[i].to;
        graphs->edge_starts[builder->first_node + node + 1] = end;
    }
    return MC_OK;
}

mc_status mc_graph_end(mc_graph_builder *builder)
{
    mc_graphs *graphs = &builder->leaf->graphs;
    const size_t end = builder->first_node + builder->nodes;
    for (size_t node = builder->first_node; node < end; node++)
        if (graphs->labels[node] == no_label)
            MC_TRY(number_label(builder, (mc_span){"", 0}, &graphs->labels[node]));
    MC_TRY(list_neighbors(builder));
    MC_TRY(mc_reserve(&graphs->starts, &builder->start_capacity, graphs->count + 2,
                      sizeof *graphs->starts, builder->context));
    graphs->starts[++graphs->count] = end;
    graphs->label_count = mc_graph_label_count(builder->leaf, builder->training);
    builder->first_node = end;
    builder->nodes = 0;
    builder->arcs.count = 0;
    return MC_OK;
}

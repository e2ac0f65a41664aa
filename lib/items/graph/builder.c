#include "items/graph/builder.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t no_label = UINT32_MAX;

void mc_graph_set_clear(void *data)
{
    mc_graph_set *set = data;
    free(set->graphs.starts);
    free(set->graphs.labels);
    free(set->graphs.edge_starts);
    free(set->graphs.neighbors);
    free(set->graphs.edge_labels);
    mc_interner_clear(&set->labels);
}

void mc_graph_builder_clear(mc_graph_builder *builder)
{
    free(builder->arcs);
    mc_interner_clear(&builder->labelled_edges);
    free(builder->label_of_edge);
}

mc_status mc_graph_builder_begin(mc_graph_builder *builder)
{
    mc_context *context = builder->context;
    mc_graphs *graphs = &builder->set->graphs;
    graphs->starts = mc_allocate(1, sizeof *graphs->starts, context);
    graphs->labels = mc_allocate(0, sizeof *graphs->labels, context);
    graphs->edge_starts = mc_allocate(1, sizeof *graphs->edge_starts, context);
    graphs->neighbors = mc_allocate(0, sizeof *graphs->neighbors, context);
    if (builder->training->has_edge_labels &&
        (graphs->edge_labels = mc_allocate(0, sizeof *graphs->edge_labels, context)) == NULL)
        return MC_NO_MEMORY;
    return graphs->starts && graphs->labels && graphs->edge_starts && graphs->neighbors
               ? MC_OK
               : MC_NO_MEMORY;
}

mc_status mc_graph_add_nodes(mc_graph_builder *builder, size_t count)
{
    mc_graphs *graphs = &builder->set->graphs;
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
    return mc_intern_after(&builder->training->labels, &builder->set->labels, text.data, text.size,
                           label, builder->context);
}

uint32_t mc_graph_find_label(const mc_graph_builder *builder, mc_span text)
{
    const mc_interner *known = &builder->training->labels;
    uint32_t label;
    if (mc_intern_find(known, text.data, text.size, &label))
        return label;
    return mc_intern_find(&builder->set->labels, text.data, text.size, &label)
               ? (uint32_t)known->count + label
               : no_label;
}

mc_status mc_graph_label_node(mc_graph_builder *builder, uint32_t node, mc_span text, bool *agrees)
{
    uint32_t label = 0;
    MC_TRY(number_label(builder, text, &label));
    uint32_t *held = &builder->set->graphs.labels[builder->first_node + node];
    if (*held == no_label)
        *held = label;
    *agrees = *held == label;
    return MC_OK;
}

mc_status mc_graph_add_edge(mc_graph_builder *builder, uint32_t from, uint32_t to)
{
    MC_TRY(mc_reserve(&builder->arcs, &builder->arc_capacity, builder->arc_count + 2,
                      sizeof *builder->arcs, builder->context));
    builder->arcs[builder->arc_count++] = (mc_arc){from, to};
    builder->arcs[builder->arc_count++] = (mc_arc){to, from};
    return MC_OK;
}

static mc_arc from_lower_node(mc_arc arc)
{
    return arc.from <= arc.to ? arc : (mc_arc){arc.to, arc.from};
}

mc_status mc_graph_add_labelled_edge(mc_graph_builder *builder, mc_arc edge, mc_span text,
                                     bool *agrees)
{
    *agrees = builder->saw_edge_label = true;
    MC_TRY(mc_graph_add_edge(builder, edge.from, edge.to));
    if (!builder->training->has_edge_labels)
        return MC_OK;
    const mc_arc key = from_lower_node(edge);
    const size_t before = builder->labelled_edges.count;
    uint32_t label = 0, number = 0;
    MC_TRY(number_label(builder, text, &label));
    MC_TRY(mc_reserve(&builder->label_of_edge, &builder->labelled_capacity, before + 1,
                      sizeof label, builder->context));
    MC_TRY(mc_intern(&builder->labelled_edges, &key, sizeof key, &number, builder->context));
    if (number == before)
        builder->label_of_edge[number] = label;
    *agrees = builder->label_of_edge[number] == label;
    return MC_OK;
}

/* Reserves adjacency lists for the open graph's nodes, with so many neighbours in all. */
static mc_status reserve_edges(mc_graph_builder *builder, size_t count)
{
    mc_graphs *graphs = &builder->set->graphs;
    MC_TRY(mc_reserve(&graphs->edge_starts, &builder->edge_start_capacity,
                      builder->first_node + builder->nodes + 1, sizeof *graphs->edge_starts,
                      builder->context));
    const size_t end = graphs->edge_starts[builder->first_node] + count;
    if (graphs->edge_labels != NULL)
        MC_TRY(mc_reserve(&graphs->edge_labels, &builder->edge_label_capacity, end,
                          sizeof *graphs->edge_labels, builder->context));
    return mc_reserve(&graphs->neighbors, &builder->neighbor_capacity, end,
                      sizeof *graphs->neighbors, builder->context);
}

/* Reverses the arcs, and sorts them by their new origins with a stable counting sort. */
static void reverse_arcs(const mc_arc *arcs, mc_arc *reversed, size_t count, size_t *starts,
                         size_t nodes)
{
    memset(starts, 0, (nodes + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[arcs[i].to + 1]++;
    for (size_t node = 0; node < nodes; node++)
        starts[node + 1] += starts[node];
    for (size_t i = 0; i < count; i++)
        reversed[starts[arcs[i].to]++] = (mc_arc){arcs[i].to, arcs[i].from};
}

static mc_status list_neighbors(mc_graph_builder *builder)
{
    mc_graphs *graphs = &builder->set->graphs;
    mc_arc *arcs = builder->arcs;
    const size_t count = builder->arc_count;
    MC_TRY(reserve_edges(builder, count));
    MC_AUTO mc_arc *reversed = mc_allocate(count, sizeof *reversed, builder->context);
    MC_AUTO size_t *starts =
        mc_allocate(builder->nodes + (size_t)1, sizeof *starts, builder->context);
    if (reversed == NULL || starts == NULL)
        return MC_NO_MEMORY;
    /* Reversing twice sorts the arcs by origin and then by target. */
    reverse_arcs(arcs, reversed, count, starts, builder->nodes);
    reverse_arcs(reversed, arcs, count, starts, builder->nodes);
    size_t end = graphs->edge_starts[builder->first_node];
    for (size_t node = 0, i = 0; node < builder->nodes; node++) {
        const size_t start = end;
        for (; i < starts[node]; i++)
            if (end == start || graphs->neighbors[end - 1] != arcs[i].to)
                graphs->neighbors[end++] = arcs[i].to;
        graphs->edge_starts[builder->first_node + node + 1] = end;
    }
    return MC_OK;
}

/* Writes each edge's label at both its ends, once the neighbours are listed. */
static mc_status list_edge_labels(mc_graph_builder *builder)
{
    const mc_graphs *graphs = &builder->set->graphs;
    const size_t *starts = graphs->edge_starts + builder->first_node;
    for (uint32_t node = 0; node < builder->nodes; node++)
        for (size_t edge = starts[node]; edge < starts[node + 1]; edge++) {
            const mc_arc key = from_lower_node((mc_arc){node, graphs->neighbors[edge]});
            uint32_t number = 0;
            if (mc_intern_find(&builder->labelled_edges, &key, sizeof key, &number))
                graphs->edge_labels[edge] = builder->label_of_edge[number];
            else
                MC_TRY(number_label(builder, (mc_span){"", 0}, &graphs->edge_labels[edge]));
        }
    mc_interner_clear(&builder->labelled_edges);
    return MC_OK;
}

void mc_graph_abandon(mc_graph_builder *builder)
{
    builder->nodes = 0;
    builder->arc_count = 0;
    mc_interner_clear(&builder->labelled_edges);
}

static mc_status close_graph(mc_graph_builder *builder)
{
    mc_graphs *graphs = &builder->set->graphs;
    MC_TRY(mc_reserve(&graphs->starts, &builder->start_capacity, graphs->count + 2,
                      sizeof *graphs->starts, builder->context));
    builder->first_node += builder->nodes;
    graphs->starts[++graphs->count] = builder->first_node;
    builder->nodes = 0;
    builder->arc_count = 0;
    return MC_OK;
}

mc_status mc_graph_end(mc_graph_builder *builder)
{
    mc_graphs *graphs = &builder->set->graphs;
    const size_t end = builder->first_node + builder->nodes;
    for (size_t node = builder->first_node; node < end; node++)
        if (graphs->labels[node] == no_label)
            MC_TRY(number_label(builder, (mc_span){"", 0}, &graphs->labels[node]));
    MC_TRY(list_neighbors(builder));
    if (graphs->edge_labels != NULL)
        MC_TRY(list_edge_labels(builder));
    return close_graph(builder);
}

static mc_status append_graph(mc_graph_builder *builder, mc_graph from, const uint32_t *label_of)
{
    MC_TRY(mc_graph_add_nodes(builder, from.size));
    MC_TRY(reserve_edges(builder, mc_total_degree(from)));
    const mc_graphs *to = &builder->set->graphs;
    size_t *starts = to->edge_starts + builder->first_node;
    for (size_t node = 0; node < from.size; node++) {
        to->labels[builder->first_node + node] = label_of[from.labels[node]];
        starts[node + 1] = starts[0] + (from.edge_starts[node + 1] - from.edge_starts[0]);
    }
    memcpy(to->neighbors + starts[0], from.neighbors + from.edge_starts[0],
           mc_total_degree(from) * sizeof *to->neighbors);
    for (size_t i = 0; to->edge_labels != NULL && i < mc_total_degree(from); i++)
        to->edge_labels[starts[0] + i] = label_of[from.edge_labels[from.edge_starts[0] + i]];
    return close_graph(builder);
}

mc_status mc_graph_append(mc_graph_builder *builder, const mc_graph_set *from, mc_index items)
{
    MC_AUTO uint32_t *label_of =
        mc_allocate(from->labels.count, sizeof *label_of, builder->context);
    if (label_of == NULL)
        return MC_NO_MEMORY;
    for (uint32_t label = 0; label < from->labels.count; label++)
        MC_TRY(number_label(builder, mc_interned_text(&from->labels, label), &label_of[label]));
    for (size_t i = 0; i < items.count; i++)
        MC_TRY(append_graph(builder, mc_graph_at(&from->graphs, mc_at(items, i)), label_of));
    return MC_OK;
}

/* The layout of TU Dortmund: a folder whose files give the edges, and each node's graph and label,
 * with the nodes of all graphs numbered together from 1. */
#include "items/common/unicode.h"
#include "items/graph/reader.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef enum { INDICATOR, EDGES, NODE_LABELS, EDGE_LABELS, GRAPH_LABELS, FILE_COUNT } tu_file;

static const char *const endings[FILE_COUNT] = {
    "_graph_indicator.txt", "_A.txt", "_node_labels.txt", "_edge_labels.txt", "_graph_labels.txt"};

typedef struct {
    mc_tu_folder *folder;
    mc_context *context;
    mc_names paths[FILE_COUNT]; /* of the files with each ending */
    size_t node_capacity, edge_capacity, labelled, labelled_edges;
    bool unsorted; /* an edge has come after one of a later graph */
} tu_reader;

static void clear_reader(tu_reader *reader)
{
    for (size_t file = 0; file < FILE_COUNT; file++)
        mc_names_clear(&reader->paths[file]);
}

static void close_listing(DIR **listing)
{
    if (*listing != NULL)
        closedir(*listing);
}

static mc_status find_files(tu_reader *reader, const char *path)
{
    mc_context *context = reader->context;
    MC_CLEANUP(close_listing) DIR *listing = opendir(path);
    if (listing == NULL) {
        mc_fail(context, MC_IO_FAILED, "%s: %s; graphs in the TU layout need a folder's name", path,
                strerror(errno));
        return MC_IO_FAILED;
    }
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        for (size_t file = 0; file < FILE_COUNT; file++)
            if (entry->d_name[0] != '.' && mc_span_ends(mc_span_of(entry->d_name), endings[file]))
                MC_TRY(mc_names_add_format(&reader->paths[file], context, "%s%s%s", path,
                                           mc_span_ends(mc_span_of(path), "/") ? "" : "/",
                                           entry->d_name));
    for (size_t file = 0; file <= EDGE_LABELS; file++) {
        const size_t count = reader->paths[file].count;
        if (count > 1 || (count == 0 && file <= EDGES)) {
            mc_fail_at(context, (mc_location){path},
                       "%s file's name ends in %s; give the folder of one TU data set",
                       count == 0 ? "no" : "more than one", endings[file]);
            return MC_BAD_DATA;
        }
    }
    return MC_OK;
}

/* Consumes an integer and the blanks after it. It saturates at UINT32_MAX. */
static bool take_number(mc_span *text, size_t *number)
{
    size_t digits = 0;
    *number = 0;
    for (; digits < text->size && text->data[digits] >= '0' && text->data[digits] <= '9'; digits++)
        *number = mc_min(*number * 10 + (size_t)(text->data[digits] - '0'), UINT32_MAX);
    *text = mc_graph_trim(mc_span_after(*text, digits));
    return digits > 0;
}

static mc_status read_node(tu_reader *reader, mc_passage line)
{
    mc_tu_folder *folder = reader->folder;
    size_t graph;
    if (!take_number(&line.text, &graph) || line.text.size > 0)
        return mc_fail_at(reader->context, line.location,
                          "this is not a graph's number; each line needs one, from 1");
    if (graph == 0 || graph < folder->graph_count || graph > folder->graph_count + 1)
        return mc_fail_at(reader->context, line.location,
                          "graph %zu is out of turn; number the graphs 1, 2, 3 and so on, with the "
                          "nodes of each together",
                          graph);
    if (folder->node_count == MC_MAX_GRAPH_NODES)
        return mc_fail_at(reader->context, line.location,
                          "the graphs have more than %d nodes in all", MC_MAX_GRAPH_NODES);
    MC_TRY(mc_reserve(&folder->graph_of, &reader->node_capacity, folder->node_count + 1,
                      sizeof *folder->graph_of, reader->context));
    folder->graph_of[folder->node_count++] = (uint32_t)graph - 1;
    folder->graph_count = graph;
    return MC_OK;
}

static bool parse_pair(mc_span text, size_t *from, size_t *to)
{
    if (!take_number(&text, from))
        return false;
    if (text.size > 0 && text.data[0] == ',')
        text = mc_graph_trim(mc_span_after(text, 1));
    return take_number(&text, to) && text.size == 0;
}

static mc_status read_edge(tu_reader *reader, mc_passage line)
{
    mc_tu_folder *folder = reader->folder;
    size_t from, to;
    if (!parse_pair(line.text, &from, &to))
        return mc_fail_at(reader->context, line.location,
                          "this is not an edge; write two nodes' numbers, as in 1, 2");
    if (mc_min(from, to) == 0 || mc_max(from, to) > folder->node_count)
        return mc_fail_at(reader->context, line.location,
                          "a node is out of range; %s has nodes 1 to %zu",
                          reader->paths[INDICATOR].text[0], folder->node_count);
    if (folder->graph_of[from - 1] != folder->graph_of[to - 1])
        return mc_fail_at(reader->context, line.location,
                          "the edge joins graph %u to graph %u; check it against %s",
                          folder->graph_of[from - 1] + 1, folder->graph_of[to - 1] + 1,
                          reader->paths[INDICATOR].text[0]);
    const size_t count = folder->edge_count;
    reader->unsorted |= count > 0 && folder->graph_of[from - 1] <
                                         folder->graph_of[folder->edges[count - 1].arc.from];
    MC_TRY(mc_reserve(&folder->edges, &reader->edge_capacity, count + 1, sizeof *folder->edges,
                      reader->context));
    folder->edges[folder->edge_count++] = (mc_tu_edge){{(uint32_t)from - 1, (uint32_t)to - 1}};
    return MC_OK;
}

static mc_status number_label(tu_reader *reader, mc_passage line, uint32_t *label)
{
    MC_AUTO char *composed = NULL;
    MC_TRY(mc_compose_passage(&line, &composed, reader->context));
    return mc_intern(&reader->folder->labels, line.text.data, line.text.size, label,
                     reader->context);
}

static mc_status read_label(tu_reader *reader, mc_passage line)
{
    mc_tu_folder *folder = reader->folder;
    if (reader->labelled == folder->node_count)
        return mc_fail_at(reader->context, line.location,
                          "there are more labels than nodes; %s has %zu",
                          reader->paths[INDICATOR].text[0], folder->node_count);
    return number_label(reader, line, &folder->label_of[reader->labelled++]);
}

static mc_status read_edge_label(tu_reader *reader, mc_passage line)
{
    const mc_tu_folder *folder = reader->folder;
    if (reader->labelled_edges == folder->edge_count)
        return mc_fail_at(reader->context, line.location,
                          "there are more labels than edges; %s has %zu",
                          reader->paths[EDGES].text[0], folder->edge_count);
    mc_tu_edge *edge = &folder->edges[reader->labelled_edges++];
    edge->line = line.location.line;
    return number_label(reader, line, &edge->label);
}

/* Passes on every line that is not blank, trimmed. */
static mc_status read_file(tu_reader *reader, tu_file file,
                           mc_status (*read)(tu_reader *reader, mc_passage line))
{
    MC_AUTO_SOURCE mc_source *source = mc_source_open(reader->paths[file].text[0], reader->context);
    if (source == NULL)
        return reader->context->status;
    mc_lines lines;
    MC_TRY(mc_lines_open(&lines, source, 0, false, reader->context));
    for (;;) {
        mc_passage line;
        MC_TRY(mc_lines_next(&lines, &line, reader->context));
        if (line.text.data == NULL)
            return MC_OK;
        line.text = mc_graph_trim(line.text);
        if (line.text.size > 0)
            MC_TRY(read(reader, line));
    }
}

static mc_status read_labels(tu_reader *reader)
{
    mc_tu_folder *folder = reader->folder;
    folder->label_of = mc_allocate(folder->node_count, sizeof *folder->label_of, reader->context);
    if (folder->label_of == NULL)
        return MC_NO_MEMORY;
    MC_TRY(read_file(reader, NODE_LABELS, read_label));
    if (reader->labelled == folder->node_count)
        return MC_OK;
    return mc_fail_at(reader->context,
                      (mc_location){reader->paths[NODE_LABELS].text[0], reader->labelled + 1},
                      "there are fewer labels than nodes; %s has %zu",
                      reader->paths[INDICATOR].text[0], folder->node_count);
}

static mc_status read_edge_labels(tu_reader *reader, const char *path)
{
    mc_tu_folder *folder = reader->folder;
    const mc_names *file = &reader->paths[EDGE_LABELS];
    if (file->count == 0)
        return mc_fail_at(reader->context, (mc_location){path},
                          "no file's name ends in %s, which kgraph --edge-labels needs",
                          endings[EDGE_LABELS]);
    MC_TRY(read_file(reader, EDGE_LABELS, read_edge_label));
    if (reader->labelled_edges == folder->edge_count)
        return mc_names_add_all(&folder->edge_label_file, file, reader->context);
    return mc_fail_at(reader->context, (mc_location){file->text[0], reader->labelled_edges + 1},
                      "there are fewer labels than edges; %s has %zu", reader->paths[EDGES].text[0],
                      folder->edge_count);
}

static mc_status read_class(tu_reader *reader, mc_passage line)
{
    return mc_names_add(&reader->folder->classes, line.text.data, line.text.size, reader->context);
}

static mc_status open_cells(tu_reader *reader, mc_source *source, mc_item_cells *cells)
{
    const mc_tu_folder *folder = reader->folder;
    const mc_names *paths = &reader->paths[GRAPH_LABELS];
    if (paths->count != 1)
        return mc_cells_open_records(cells, source, "",
                                     "a TU folder has only file, unless one file's name ends in "
                                     "_graph_labels.txt",
                                     reader->context);
    MC_TRY(mc_cells_open_records(cells, source, "label", "a TU folder has label and file",
                                 reader->context));
    if (!mc_cells_choose(cells, 0))
        return MC_OK;
    MC_TRY(read_file(reader, GRAPH_LABELS, read_class));
    if (folder->classes.count == folder->graph_count)
        return MC_OK;
    return mc_fail_at(reader->context, (mc_location){paths->text[0]},
                      "there are %zu labels, but %s has %zu graphs", folder->classes.count,
                      reader->paths[INDICATOR].text[0], folder->graph_count);
}

static int by_origin(const void *first, const void *second)
{
    const mc_tu_edge *a = first, *b = second;
    return (a->arc.from > b->arc.from) - (a->arc.from < b->arc.from);
}

mc_status mc_tu_read(mc_tu_folder *folder, mc_source *source, mc_item_cells *cells,
                     bool edge_labels, mc_context *context)
{
    MC_CLEANUP(clear_reader) tu_reader reader = {folder, context};
    MC_TRY(find_files(&reader, mc_source_name(source)));
    MC_TRY(read_file(&reader, INDICATOR, read_node));
    MC_TRY(read_file(&reader, EDGES, read_edge));
    if (reader.paths[NODE_LABELS].count > 0)
        MC_TRY(read_labels(&reader));
    if (edge_labels)
        MC_TRY(read_edge_labels(&reader, mc_source_name(source)));
    else if (reader.paths[EDGE_LABELS].count > 0)
        mc_note_ignored_edge_labels(reader.paths[EDGE_LABELS].text[0], context);
    if (reader.unsorted)
        qsort(folder->edges, folder->edge_count, sizeof *folder->edges, by_origin);
    return open_cells(&reader, source, cells);
}

/* Adds an edge to a graph whose nodes begin at the given one. */
static mc_status add_edge(const mc_tu_folder *folder, mc_tu_edge edge, uint32_t first,
                          mc_graph_builder *builder)
{
    const mc_arc arc = {edge.arc.from - first, edge.arc.to - first};
    if (folder->edge_label_file.count == 0)
        return mc_graph_add_edge(builder, arc.from, arc.to);
    bool agrees;
    MC_TRY(mc_graph_add_labelled_edge(builder, arc, mc_interned_text(&folder->labels, edge.label),
                                      &agrees));
    if (agrees)
        return MC_OK;
    return mc_fail_at(builder->context,
                      (mc_location){folder->edge_label_file.text[0], edge.line, 1},
                      "the edge of nodes %u and %u has another label on another line; give it one, "
                      "the same in both directions",
                      edge.arc.from + 1, edge.arc.to + 1);
}

/* Adds the graph of the nodes and edges that come next, up to these ends. */
static mc_status add_graph(const mc_tu_folder *folder, size_t node_end, size_t edge_end,
                           mc_graph_builder *builder)
{
    const uint32_t first = (uint32_t)folder->nodes_taken;
    MC_TRY(mc_graph_add_nodes(builder, node_end - first));
    for (uint32_t node = first; node < node_end && folder->label_of != NULL; node++) {
        const mc_span label = mc_interned_text(&folder->labels, folder->label_of[node]);
        bool agrees;
        MC_TRY(mc_graph_label_node(builder, node - first, label, &agrees));
    }
    for (size_t i = folder->edges_taken; i < edge_end; i++)
        MC_TRY(add_edge(folder, folder->edges[i], first, builder));
    return mc_graph_end(builder);
}

/* A graph's number stands in for its line, which it is in the file of the graphs' labels. */
static mc_status take_graph(mc_tu_folder *folder, mc_item_cells *cells, mc_graph_builder *builder)
{
    const size_t graph = folder->graphs_taken++;
    size_t node_end = folder->nodes_taken, edge_end = folder->edges_taken;
    while (node_end < folder->node_count && folder->graph_of[node_end] == graph)
        node_end++;
    while (edge_end < folder->edge_count && folder->edges[edge_end].arc.from < node_end)
        edge_end++;
    const mc_span label = mc_span_of(folder->classes.count > 0 ? folder->classes.text[graph] : "");
    bool wanted;
    MC_TRY(mc_cells_take_fields(cells, &label, 1, builder->context));
    MC_TRY(mc_cells_add(cells, (mc_location){mc_source_name(cells->source), graph + 1}, &wanted,
                        builder->context));
    if (wanted)
        MC_TRY(add_graph(folder, node_end, edge_end, builder));
    folder->nodes_taken = node_end;
    folder->edges_taken = edge_end;
    return MC_OK;
}

mc_status mc_tu_take(mc_tu_folder *folder, mc_item_cells *cells, mc_graph_builder *builder,
                     size_t limit)
{
    while (builder->set->graphs.count < limit && folder->graphs_taken < folder->graph_count)
        MC_TRY(take_graph(folder, cells, builder));
    return MC_OK;
}

void mc_tu_clear(mc_tu_folder *folder)
{
    free(folder->graph_of);
    free(folder->label_of);
    mc_interner_clear(&folder->labels);
    free(folder->edges);
    mc_names_clear(&folder->edge_label_file);
    mc_names_clear(&folder->classes);
    *folder = (mc_tu_folder){0};
}

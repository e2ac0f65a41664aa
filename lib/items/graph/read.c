/* From text to leaves: the training leaf, and batches of new graphs. */
#include "items/graph/reader.h"
#include "items/graph/sdf/records.h"

typedef struct {
    mc_graph_format format;
    mc_tu_folder
        folder; /* for MC_GRAPH_TU, which uses just the cells and tally of the text's input */
    mc_graph_text text;
    mc_sdf sdf; /* for MC_GRAPH_SDF, which shares the text's input */
    bool edge_labels;
    mc_graph_builder *builder; /* of the batch */
    bool any_read;
} graph_reader;

static void clear_reader(void *state)
{
    graph_reader *reader = state;
    mc_tu_clear(&reader->folder);
    mc_sdf_clear(&reader->sdf);
    mc_item_input_clear(&reader->text.input);
}

static mc_status check_labels_fit_lines(const mc_graph_set *set, mc_context *context)
{
    for (uint32_t i = 0; i < set->labels.count; i++) {
        const mc_span label = mc_interned_text(&set->labels, i);
        for (size_t j = 0; j < label.size; j++)
            if (mc_is_among(label.data[j], "-: \t"))
                return mc_fail(context, MC_BAD_USAGE,
                               "the model has the %slabel '%s', which a line cannot hold; give "
                               "the new graphs as %s",
                               set->has_edge_labels ? "" : "node ", mc_excerpt_of(label).text,
                               set->format == MC_GRAPH_TU ? "a TU folder" : "SDF");
    }
    return MC_OK;
}

static mc_status open_folder(graph_reader *reader, mc_source *source, mc_context *context)
{
    const mc_status status = mc_tu_read(&reader->folder, source, &reader->text.input.cells,
                                        reader->edge_labels, context);
    if (status != MC_IO_FAILED || mc_source_batch(source) == NULL)
        return status;
    return mc_fail(context, status, "%s; for a graph on each line, give kpredict --lines",
                   context->message);
}

static mc_status open_reader(void *state, const mc_kernel *training, mc_source *source,
                             mc_context *context)
{
    graph_reader *reader = state;
    const mc_graph_set *set = mc_row_items(training);
    const mc_dialect dialect = mc_source_dialect(source);
    const bool graph6 = reader->text.graph6 = set->format == MC_GRAPH6;
    mc_item_layout layout = {set->field, set->header, graph6 ? "graph6" : NULL,
                             graph6 ? NULL : "a graph"};
    MC_TRY(mc_obey_dialect(&layout, source, NULL, context));
    layout.skips_blanks = graph6 && layout.field == 0;
    reader->format = set->format;
    reader->edge_labels = set->has_edge_labels;
    if (set->format == MC_GRAPH_TU || set->format == MC_GRAPH_SDF) {
        if (dialect.records != MC_ITEM_A_LINE && dialect.field == 0)
            return set->format == MC_GRAPH_TU
                       ? open_folder(reader, source, context)
                       : mc_sdf_open(&reader->sdf, &reader->text.input, source, context);
        MC_TRY(check_labels_fit_lines(set, context));
        reader->format = MC_GRAPH_LINES;
    }
    return mc_item_input_open(&reader->text.input, source, layout, context);
}

static size_t count_edge_ends(const mc_graphs *graphs)
{
    return graphs->edge_starts[graphs->starts[graphs->count]];
}

/* Any words parse as a graph of isolated nodes, so a heading would pass unnoticed. A new graph may
 * well be one labelled atom, so there only an unlabelled first node gets the note. */
static void note_lack_of_edges(const mc_kernel *kernel, const mc_graph_text *text,
                               const mc_context *context)
{
    const mc_graphs *graphs = mc_graphs_of(kernel);
    const bool is_new = kernel->training != NULL;
    if (!is_new && count_edge_ends(graphs) == 0)
        mc_note(context, "no graph has an edge; write one as 1-2, or use kgraph --from graph6 or "
                         "kgraph --nodes");
    else if (graphs->starts[1] > 0 && graphs->edge_starts[graphs->starts[1]] == 0 &&
             !text->noted_comment &&
             (!is_new || mc_graph_label(kernel, graphs->labels[0]).size == 0))
        mc_note(context,
                "%s:%zu: the first graph has no edge; if it is a heading, remove it or "
                "give --header",
                mc_item_input_locate(&text->input, kernel, 0).file, kernel->items->lines[0]);
}

/* A graph from a folder has no line, so messages name it by its number. */
static mc_status read_folders(graph_reader *reader, size_t limit, mc_context *context)
{
    mc_item_input *input = &reader->text.input;
    mc_tu_folder *folder = &reader->folder;
    for (;;) {
        MC_TRY(mc_tu_take(folder, &input->cells, reader->builder, limit));
        bool turned = false;
        input->tally.items = folder->graph_count;
        if (folder->graphs_taken == folder->graph_count)
            MC_TRY(mc_end_file(&input->tally, input->cells.source, &turned, context));
        if (!turned)
            return MC_OK;
        mc_tu_clear(folder);
        MC_TRY(
            mc_tu_read(folder, input->cells.source, &input->cells, reader->edge_labels, context));
    }
}

/* Tells the user if the lines just read have edge labels that go unused, or lack those that were
 * asked for. The latter is an error where those lines are all of training. */
static mc_status check_edge_labels(graph_reader *reader, const mc_kernel *kernel,
                                   mc_context *context)
{
    mc_graph_text *text = &reader->text;
    const mc_source *source = text->input.lines.source;
    if (reader->edge_labels == reader->builder->saw_edge_label || text->noted_edges)
        return MC_OK;
    text->noted_edges = true;
    static const char lack[] =
        "no edge has a label, which kgraph --edge-labels compares; write one as 1-:double-2";
    if (!reader->edge_labels)
        mc_note_ignored_edge_labels(mc_source_name(source), context);
    else if (kernel->training != NULL || text->input.tally.several ||
             mc_source_has_next_file(source))
        mc_note(context, "%s: %s", mc_source_name(source), lack);
    else
        return mc_fail_at(context, mc_source_location(source), "%s", lack);
    return MC_OK;
}

static mc_status read_file(void *state, mc_kernel *kernel, size_t limit, mc_context *context)
{
    graph_reader *reader = state;
    mc_graph_builder *builder = reader->builder;
    if (reader->format == MC_GRAPH_SDF)
        return mc_sdf_read(&reader->sdf, builder, kernel, limit);
    const mc_graphs *graphs = &builder->set->graphs;
    const size_t before = count_edge_ends(graphs);
    builder->saw_edge_label = false;
    MC_TRY(mc_parse_graphs(&reader->text, builder, limit, &kernel->items->lines));
    kernel->rows = graphs->count;
    return count_edge_ends(graphs) > before ? check_edge_labels(reader, kernel, context) : MC_OK;
}

static mc_status read_graphs(void *state, mc_kernel *kernel, size_t limit, mc_context *context)
{
    graph_reader *reader = state;
    MC_AUTO_GRAPH_BUILDER mc_graph_builder builder = {mc_row_items(kernel), mc_column_items(kernel),
                                                      context};
    MC_TRY(mc_graph_builder_begin(&builder));
    mc_item_input *input = &reader->text.input;
    reader->builder = &builder;
    const mc_status status =
        reader->format == MC_GRAPH_TU
            ? read_folders(reader, limit, context)
            : mc_item_input_read(input, read_file, reader, kernel, limit, context);
    reader->builder = NULL;
    MC_TRY(status);
    kernel->rows = builder.set->graphs.count;
    if (kernel->training == NULL)
        builder.set->field = input->first_field;
    if (reader->format == MC_GRAPH_LINES && kernel->rows > 0 && !reader->any_read &&
        !reader->text.noted_format)
        note_lack_of_edges(kernel, &reader->text, context);
    reader->any_read |= kernel->rows > 0;
    return MC_OK;
}

const mc_item_reader mc_graph_reader = {sizeof(graph_reader), open_reader, read_graphs,
                                        clear_reader, "the input has no graphs"};

/* Nearly any words are a graph, so what was more likely meant as something else gets a note. */
#include "items/graph/reader.h"

#include <string.h>

/* Notes a character that is legal in a name, but more likely meant to separate or join nodes. */
static void note_false_separator(bool *noted, mc_passage line, const mc_context *context)
{
    static const struct {
        const char *bytes, *name;
    } marks[] = {
        {",", "a comma"},
        {";", "a semicolon"},
        {">", "a '>'"},
        {"\"", "a quote"},
        {"\xc2\xa0", "a no-break space"},
        {"\xe2\x80\x93", "an en dash"},
    };
    for (size_t i = 0; i < MC_COUNT(marks) && !*noted; i++)
        if (memchr(line.text.data, marks[i].bytes[0], line.text.size) &&
            memmem(line.text.data, line.text.size, marks[i].bytes, strlen(marks[i].bytes)))
            mc_note_once(noted, line.location, context,
                         "%s is read as part of a name or label; only '-' joins nodes, and only "
                         "blanks part edges",
                         marks[i].name);
}

void mc_diagnose_graph(mc_graph_text *text, mc_passage line, mc_context *context)
{
    /* Another format shows within the first lines, so later ones are not tested. */
    enum { TELLING_LINES = 1000 };
    const bool sought = !text->noted_format && line.location.line <= TELLING_LINES;
    const mc_known_format *other = sought ? mc_recognize_graph(line.text) : NULL;
    if (other != NULL) {
        mc_note_once(&text->noted_format, line.location, context,
                     "this looks like %s, but is read as the names of nodes; %s", other->name,
                     other->remedy);
        return;
    }
    const mc_source *source = text->input.lines.source;
    const mc_span content = mc_graph_trim(line.text);
    if (content.size == 0 && !mc_source_obeys(source, MC_KEEP_EMPTY))
        mc_note_once(&text->noted_empty, line.location, context,
                     "a blank %s is a graph with no nodes",
                     mc_item_input_has_field(&text->input) ? "field" : "line");
    if (mc_span_begins(content, "#") && !mc_source_obeys(source, MC_NO_COMMENTS))
        mc_note_once(&text->noted_comment, line.location, context,
                     "a line that begins with # is a graph too; if it is a comment, remove it");
    if (memchr(content.data, '\t', content.size) != NULL)
        mc_note_once(
            &text->noted_tab, line.location, context,
            "the whole line is the graph, so a class beside it is read as a node; kgraph -f "
            "N takes one field");
    note_false_separator(&text->noted_name, line, context);
}

void mc_note_ignored_edge_labels(const char *file, const mc_context *context)
{
    mc_note(context, "%s: edge labels are ignored without kgraph --edge-labels", file);
}

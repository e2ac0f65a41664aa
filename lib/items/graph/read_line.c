/* A graph as chains of nodes between blanks: 1:C-2:O 2-3:H 4:N. An edge with a label is
 * written 1-:double-2. */
#include "items/common/unicode.h"
#include "items/graph/reader.h"

typedef struct {
    mc_passage line;
    size_t offset;
    mc_graph_builder *builder;
    mc_interner *names; /* a node's number is that of its name */
} parser;

/* The end of the line shows as a blank. */
static char peek(const parser *at)
{
    if (at->offset == at->line.text.size || mc_is_graph_blank(at->line.text.data[at->offset]))
        return ' ';
    return at->line.text.data[at->offset];
}

static bool accept(parser *at, char byte)
{
    const bool found = peek(at) == byte;
    at->offset += found;
    return found;
}

static mc_span take_word(parser *at)
{
    const size_t start = at->offset;
    while (peek(at) != ' ' && peek(at) != '-' && peek(at) != ':')
        at->offset++;
    return (mc_span){at->line.text.data + start, at->offset - start};
}

static mc_status refuse(const parser *at, size_t offset, const char *complaint)
{
    return mc_fail_at(at->builder->context, mc_location_within(at->line, offset), "%s", complaint);
}

static mc_status parse_label(parser *at, uint32_t node)
{
    const size_t start = at->offset;
    const mc_span label = take_word(at);
    if (label.size == 0)
        return refuse(at, start, "no label follows the ':'; write a labelled node as 1:C");
    if (peek(at) == ':')
        return refuse(at, at->offset, "a node has a second ':'; give it one label, as in 1:C");
    bool agrees;
    MC_TRY(mc_graph_label_node(at->builder, node, label, &agrees));
    if (!agrees)
        return refuse(at, start,
                      "this node has another label earlier in the line; give each node one label, "
                      "and different nodes different names");
    return MC_OK;
}

static mc_status parse_node(parser *at, uint32_t *node)
{
    const mc_span name = take_word(at);
    if (name.size == 0)
        return refuse(at, at->offset,
                      peek(at) == ':'
                          ? "no node comes before the ':'; write a labelled node as 1:C, "
                            "and a labelled edge as 1-:double-2"
                          : "an edge lacks a node; write it as 1-2, with no blanks");
    MC_TRY(mc_intern(at->names, name.data, name.size, node, at->builder->context));
    if (*node == at->builder->nodes)
        MC_TRY(mc_graph_add_nodes(at->builder, 1));
    return accept(at, ':') ? parse_label(at, *node) : MC_OK;
}

/* Takes ":label-", or else nothing, and gives an empty label. */
static mc_span take_edge_label(parser *at)
{
    const size_t start = at->offset;
    if (accept(at, ':')) {
        const mc_span label = take_word(at);
        if (label.size > 0 && accept(at, '-'))
            return label;
    }
    at->offset = start;
    return (mc_span){0};
}

/* Reads what follows a hyphen, and moves *node to the other end of the edge. */
static mc_status parse_edge(parser *at, uint32_t *node)
{
    const size_t start = at->offset;
    const uint32_t previous = *node;
    const mc_span label = take_edge_label(at);
    MC_TRY(parse_node(at, node));
    if (label.size == 0)
        return mc_graph_add_edge(at->builder, previous, *node);
    bool agrees;
    MC_TRY(mc_graph_add_labelled_edge(at->builder, (mc_arc){previous, *node}, label, &agrees));
    if (!agrees)
        return refuse(at, start + 1,
                      "this edge has another label earlier in the line; give each edge one label");
    return MC_OK;
}

static mc_status parse_chain(parser *at)
{
    uint32_t node = 0;
    MC_TRY(parse_node(at, &node));
    while (accept(at, '-'))
        MC_TRY(parse_edge(at, &node));
    return MC_OK;
}

mc_status mc_parse_graph_line(mc_passage line, mc_graph_builder *builder)
{
    MC_AUTO char *composed = NULL;
    MC_TRY(mc_compose_passage(&line, &composed, builder->context));
    MC_AUTO_INTERNER mc_interner names = {0};
    parser at = {line, 0, builder, &names};
    for (; at.offset < line.text.size; at.offset++)
        if (peek(&at) != ' ')
            MC_TRY(parse_chain(&at));
    return MC_OK;
}

#include "graph/edge_list.h"

#include "base/intern.h"
#include "io/lines.h"
#include "io/number.h"
#include "linalg/symmetric.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    uint32_t ends[2];
    double weight;
    size_t line;
} edge;

typedef struct {
    mc_interner nodes;
    edge *edges;
    size_t count, capacity;
} edge_list;

static void clear_list(edge_list *list)
{
    mc_interner_clear(&list->nodes);
    free(list->edges);
}

static bool is_separator(char c)
{
    return c == ' ' || c == '\t' || c == ',';
}

/* The word from an offset on, which is empty at the end of the line. It moves the offset past it.
 */
static mc_span next_word(mc_span line, size_t *offset)
{
    while (*offset < line.size && is_separator(line.data[*offset]))
        ++*offset;
    const size_t start = *offset;
    while (*offset < line.size && !is_separator(line.data[*offset]))
        ++*offset;
    return (mc_span){line.data + start, *offset - start};
}

static mc_status read_line(edge_list *list, mc_passage line, mc_context *context)
{
    edge found = {.weight = 1, .line = line.place.line};
    size_t offset = 0;
    for (size_t end = 0; end < 2; end++) {
        const mc_span name = next_word(line.text, &offset);
        if (name.size == 0 || (end == 0 && name.data[0] == '#'))
            return MC_OK;
        MC_TRY(mc_intern(&list->nodes, name.data, name.size, &found.ends[end], context));
        if (list->nodes.count > MC_MAX_LISTED_NODES)
            return mc_fail_at(context, line.place, "the graph has more than the limit of %d nodes",
                              MC_MAX_LISTED_NODES);
    }
    const mc_span weight = next_word(line.text, &offset);
    if (weight.size > 0 && (!mc_number_parse(weight.data, weight.size, &found.weight) ||
                            !(found.weight >= 0 && found.weight <= 1e100)))
        return mc_fail_at(
            context, mc_place_within(line, offset - weight.size),
            "a weight must be a number from 0 to 1e100; if this is a header, put # before it");
    const mc_span extra = next_word(line.text, &offset);
    if (extra.size > 0)
        return mc_fail_at(context, mc_place_within(line, offset - extra.size),
                          "a line holds two nodes and a weight, and no more");
    MC_TRY(mc_reserve(&list->edges, &list->capacity, list->count + 1, sizeof found, context));
    list->edges[list->count++] = found;
    return MC_OK;
}

static mc_status read_list(edge_list *list, mc_source *source, mc_context *context)
{
    mc_lines lines;
    MC_TRY(mc_lines_open(&lines, source, 0, false, context));
    for (;;) {
        mc_passage line;
        MC_TRY(mc_lines_next(&lines, &line, context));
        if (line.text.data == NULL)
            break;
        MC_TRY(mc_check_utf8(line, context));
        MC_TRY(read_line(list, line, context));
    }
    if (list->nodes.count == 0)
        return mc_fail_at(context, mc_source_place(source), "the input is empty");
    return mc_require_eigen(list->nodes.count, true, "raise --memory", context);
}

/* An edge may be listed again, in either direction, but not with another weight. */
static mc_status set_weights(const edge_list *list, gsl_matrix *weights, const char *file,
                             mc_context *context)
{
    gsl_matrix_set_zero(weights);
    for (const edge *each = list->edges; each != NULL && each < list->edges + list->count; each++) {
        double *weight = mc_row(weights, each->ends[0]) + each->ends[1];
        if (*weight != 0 && *weight != each->weight)
            return mc_fail_at(context, (mc_place){file, each->line},
                              "this edge had the weight %g before, and now has %g", *weight,
                              each->weight);
        *weight = mc_row(weights, each->ends[1])[each->ends[0]] = each->weight;
    }
    return MC_OK;
}

gsl_matrix *mc_read_edge_list(mc_source *source, mc_names *names, mc_context *context)
{
    MC_CLEANUP(clear_list) edge_list list = {0};
    if (read_list(&list, source, context) != MC_OK)
        return NULL;
    for (uint32_t i = 0; i < list.nodes.count; i++) {
        size_t length = 0;
        const char *name = mc_interned(&list.nodes, i, &length);
        if (mc_names_add(names, name, length, context) != MC_OK)
            return NULL;
    }
    MC_AUTO_MATRIX gsl_matrix *weights = mc_matrix_new(list.nodes.count, list.nodes.count, context);
    if (weights == NULL || set_weights(&list, weights, mc_source_name(source), context) != MC_OK)
        return NULL;
    return MC_TAKE(weights);
}

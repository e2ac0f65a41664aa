/* Lines are gathered a page at a time. Each thread parses a few of them into a leaf of its own,
 * which joins the real one in its turn; so do its notes and its failure, to keep their order. */
#include "base/parallel.h"
#include "graph/reader.h"
#include "item/quotes.h"

#include <stdlib.h>
#include <string.h>

enum { STEP_BYTES = 1 << 16, PAGE_STEPS = 64 };

typedef struct {
    size_t start, size; /* among the page's bytes */
    mc_place place;
} held_line;

typedef struct {
    char *bytes;
    size_t size, capacity;
    held_line *lines;
    size_t count, lines_capacity;
    size_t steps;
    size_t firsts[PAGE_STEPS + 1]; /* the first line of each step, and then the end of the last */
} page;

typedef struct {
    mc_graph_leaf leaf;
    mc_context context;
    mc_status status;
} draft;

typedef struct {
    mc_graph_text *text;
    mc_graph_builder *builder;
    page page;
    draft *drafts; /* for each worker */
} parsing;

static void clear_parsing(parsing *job)
{
    for (size_t w = 0; job->drafts != NULL && w < job->builder->context->threads; w++)
        mc_graph_type.clear(&job->drafts[w].leaf);
    free(job->drafts);
    free(job->page.bytes);
    free(job->page.lines);
}

static mc_status hold_line(page *held, mc_passage line, mc_context *context)
{
    const size_t size = line.text.size;
    MC_TRY(mc_reserve(&held->bytes, &held->capacity, held->size + size + 1, 1, context));
    MC_TRY(mc_reserve(&held->lines, &held->lines_capacity, held->count + 1, sizeof *held->lines,
                      context));
    memcpy(held->bytes + held->size, line.text.data, size);
    held->lines[held->count++] = (held_line){held->size, size, line.place};
    held->size += size + 1;
    if (held->size - held->lines[held->firsts[held->steps]].start >= STEP_BYTES)
        held->firsts[++held->steps] = held->count;
    return MC_OK;
}

static mc_status gather_page(parsing *job, size_t most_lines, bool *ended, mc_context *context)
{
    page *held = &job->page;
    held->size = held->count = held->steps = 0;
    while (held->count < most_lines && held->steps < PAGE_STEPS) {
        mc_passage line;
        MC_TRY(mc_lines_next(&job->text->lines, &line, context));
        *ended = line.text.data == NULL;
        if (*ended)
            break;
        line = mc_drop_quotes(line);
        if (!job->text->graph6 || job->text->lines.field > 0 || mc_graph6_code(line.text).size > 0)
            MC_TRY(hold_line(held, line, context));
    }
    return MC_OK;
}

static mc_passage line_at(const page *held, size_t number)
{
    const held_line line = held->lines[number];
    return (mc_passage){{held->bytes + line.start, line.size}, line.place};
}

static mc_status parse_lines(const parsing *job, size_t step, draft *own)
{
    MC_AUTO_GRAPH_BUILDER mc_graph_builder builder = {&own->leaf, &own->leaf, &own->context};
    MC_TRY(mc_graph_builder_begin(&builder));
    for (size_t i = job->page.firsts[step]; i < job->page.firsts[step + 1]; i++) {
        const mc_passage line = line_at(&job->page, i);
        MC_TRY((job->text->graph6 ? mc_parse_graph6 : mc_parse_graph_line)(line, &builder));
        MC_TRY(mc_graph_end(&builder));
    }
    return MC_OK;
}

static mc_status parse_step(void *data, size_t step, size_t worker, mc_context *context)
{
    const parsing *job = data;
    draft *own = &job->drafts[worker];
    mc_graph_type.clear(&own->leaf);
    *own = (draft){.context = {.threads = 1, .memory = context->memory}};
    own->status = parse_lines(job, step, own);
    return MC_OK;
}

static void note_doubts(mc_graph_text *text, mc_passage line, mc_context *context)
{
    const mc_span content = mc_graph_trim(line.text);
    if (!text->noted_empty && content.size == 0) {
        text->noted_empty = true;
        mc_note(context, "%s:%zu: a blank %s is a graph with no nodes", line.place.file,
                line.place.line, text->lines.field > 0 ? "field" : "line");
    }
    if (!text->noted_tab && memchr(content.data, '\t', content.size) != NULL) {
        text->noted_tab = true;
        mc_note(context,
                "%s:%zu: the whole line is the graph, so a class beside it is read as a node; -f N "
                "takes one field",
                line.place.file, line.place.line);
    }
    text->noted_name = text->noted_name || mc_note_false_separator(line, context);
}

static mc_status adopt_step(void *data, size_t step, size_t worker, mc_context *context)
{
    const parsing *job = data;
    const draft *own = &job->drafts[worker];
    const size_t met = own->leaf.graphs.count + (own->status != MC_OK);
    for (size_t i = 0; !job->text->graph6 && i < met; i++)
        note_doubts(job->text, line_at(&job->page, job->page.firsts[step] + i), context);
    if (own->status != MC_OK)
        return mc_fail(context, own->status, "%s", own->context.message);
    return mc_graph_append(job->builder, &own->leaf, mc_range(0, own->leaf.graphs.count));
}

/* A line that cannot be read comes after those of the page, so their faults are told first. */
static mc_status parse_page(parsing *job, size_t most_lines, bool *ended, mc_context *context)
{
    page *held = &job->page;
    const mc_status gathered = gather_page(job, most_lines, ended, context);
    if (held->firsts[held->steps] < held->count)
        held->firsts[++held->steps] = held->count;
    MC_TRY(mc_parallel(&(mc_loop){NULL, held->steps, parse_step, adopt_step, job}, context));
    return gathered;
}

mc_status mc_parse_graphs(mc_graph_text *text, mc_graph_builder *builder, size_t limit,
                          size_t **lines)
{
    mc_context *context = builder->context;
    const mc_graphs *graphs = &builder->leaf->graphs;
    MC_CLEANUP(clear_parsing) parsing job = {text, builder};
    job.drafts = mc_allocate(context->threads, sizeof *job.drafts, context);
    if (job.drafts == NULL)
        return MC_NO_MEMORY;
    size_t capacity = 0;
    for (bool ended = false; !ended && graphs->count < limit;) {
        const size_t before = graphs->count;
        MC_TRY(parse_page(&job, limit - before, &ended, context));
        MC_TRY(mc_reserve(lines, &capacity, graphs->count, sizeof **lines, context));
        for (size_t i = 0; i < job.page.count; i++)
            (*lines)[before + i] = job.page.lines[i].place.line;
    }
    return MC_OK;
}

/* Parsing graphs in parallel. Lines are buffered a page at a time. Each thread parses a few of them
 * into a set of its own, and these are merged in order, with their notes and failures. */
#include "base/parallel.h"
#include "items/graph/reader.h"

#include <stdlib.h>
#include <string.h>

enum { STEP_BYTES = 1 << 16, PAGE_STEPS = 64 };

typedef struct {
    mc_line_buffer buffer;
    size_t steps;
    size_t firsts[PAGE_STEPS + 1]; /* the first line of each step, and then the end of the last */
} page;

/* What one thread has parsed, and why it stopped. */
typedef struct {
    mc_graph_set set;
    mc_context context;
    mc_status status;
    bool saw_edge_label;
} thread_buffer;

typedef struct {
    mc_graph_text *text;
    mc_graph_builder *builder;
    page page;
    thread_buffer *buffers;         /* for each worker */
    size_t **lines, lines_capacity; /* of each graph */
} parsing;

static void clear_parsing(parsing *job)
{
    for (size_t w = 0; job->buffers != NULL && w < job->builder->context->threads; w++)
        mc_graph_set_clear(&job->buffers[w].set);
    free(job->buffers);
    mc_line_buffer_clear(&job->page.buffer);
}

static mc_status hold_line(page *held, mc_passage line, mc_context *context)
{
    MC_TRY(mc_line_buffer_add(&held->buffer, line, context));
    if (held->buffer.size - held->buffer.lines[held->firsts[held->steps]].start >= STEP_BYTES)
        held->firsts[++held->steps] = held->buffer.count;
    return MC_OK;
}

/* A line of graph6 may hold just the header, or just a pair of quotes. */
static bool is_skipped(mc_graph_text *text, mc_passage line, const mc_context *context)
{
    mc_item_input *input = &text->input;
    if (!input->layout.skips_blanks || mc_item_input_has_field(input) ||
        mc_graph6_code(line.text).size > 0)
        return false;
    if (mc_graph_trim(line.text).size > 0)
        return true;
    if (mc_source_obeys(input->lines.source, MC_KEEP_EMPTY))
        return false;
    input->first_blank = line.location.line;
    mc_note_blank_line(input, context);
    return true;
}

static mc_status gather_page(parsing *job, size_t most_lines, bool *ended, mc_context *context)
{
    page *held = &job->page;
    held->buffer.size = held->buffer.count = held->steps = 0;
    while (held->buffer.count < most_lines && held->steps < PAGE_STEPS) {
        mc_passage line;
        const size_t count = job->builder->set->graphs.count + held->buffer.count;
        MC_TRY(mc_item_input_next(&job->text->input, count, &line, context));
        *ended = line.text.data == NULL;
        if (*ended)
            break;
        line = mc_drop_quotes(line);
        bool wanted = !is_skipped(job->text, line, context);
        if (wanted)
            MC_TRY(mc_item_input_admit(&job->text->input, line.location, &wanted, context));
        if (wanted)
            MC_TRY(hold_line(held, line, context));
    }
    return MC_OK;
}

static mc_status parse_lines(const parsing *job, size_t first, size_t end, thread_buffer *own)
{
    MC_AUTO_GRAPH_BUILDER mc_graph_builder builder = {&own->set, &own->set, &own->context};
    MC_TRY(mc_graph_builder_begin(&builder));
    const bool keeps_empty = mc_source_obeys(job->text->input.lines.source, MC_KEEP_EMPTY);
    for (size_t i = first; i < end; i++) {
        const mc_passage line = mc_line_buffer_at(&job->page.buffer, i);
        if (!keeps_empty || line.text.size > 0)
            MC_TRY((job->text->graph6 ? mc_parse_graph6 : mc_parse_graph_line)(line, &builder));
        MC_TRY(mc_graph_end(&builder));
        own->saw_edge_label = builder.saw_edge_label;
    }
    return MC_OK;
}

/* Parses a step from one of its lines on, up to the first that fails. */
static void parse_from(const parsing *job, size_t step, size_t first, thread_buffer *own,
                       const mc_context *context)
{
    mc_graph_set_clear(&own->set);
    *own = (thread_buffer){.set.has_edge_labels = job->builder->training->has_edge_labels,
                           .context = mc_subcontext(context)};
    own->status = parse_lines(job, first, job->page.firsts[step + 1], own);
}

static mc_status parse_step(void *data, size_t step, size_t worker, mc_context *context)
{
    const parsing *job = data;
    parse_from(job, step, job->page.firsts[step], &job->buffers[worker], context);
    return MC_OK;
}

static void diagnose_line(const parsing *job, size_t number, mc_context *context)
{
    if (!job->text->graph6 && job->text->input.other_format == NULL)
        mc_diagnose_graph(job->text, mc_line_buffer_at(&job->page.buffer, number), context);
}

static mc_status merge_graphs(parsing *job, const thread_buffer *own, size_t first,
                              mc_context *context)
{
    const size_t before = job->builder->set->graphs.count, count = own->set.graphs.count;
    if (count == 0)
        return MC_OK;
    MC_TRY(
        mc_reserve(job->lines, &job->lines_capacity, before + count, sizeof **job->lines, context));
    for (size_t i = 0; i < count; i++) {
        diagnose_line(job, first + i, context);
        (*job->lines)[before + i] = job->page.buffer.lines[first + i].location.line;
    }
    job->builder->saw_edge_label |= own->saw_edge_label;
    return mc_graph_append(job->builder, &own->set, mc_range(0, count));
}

static mc_status report_failure(const parsing *job, const thread_buffer *own, size_t number,
                                mc_context *context)
{
    const mc_passage line = mc_line_buffer_at(&job->page.buffer, number);
    const mc_known_format *other = mc_recognize_graph(line.text);
    if (own->status == MC_BAD_DATA && other != NULL && strcmp(other->name, "graph6") != 0)
        return mc_fail_at(context, line.location, "this looks like %s, which is not read; %s",
                          other->name, other->remedy);
    diagnose_line(job, number, context);
    return mc_fail(context, own->status, "%s", own->context.message);
}

static mc_status merge_step(void *data, size_t step, size_t worker, mc_context *context)
{
    parsing *job = data;
    thread_buffer *own = &job->buffers[worker];
    for (size_t next = job->page.firsts[step];;) {
        MC_TRY(merge_graphs(job, own, next, context));
        if (own->status == MC_OK)
            return MC_OK;
        next += own->set.graphs.count;
        MC_TRY(mc_batch_forgive(job->text->input.lines.source, job->builder->set->graphs.count,
                                report_failure(job, own, next, context), context));
        if (++next == job->page.firsts[step + 1])
            return MC_OK;
        parse_from(job, step, next, own, context);
    }
}

/* A line that cannot be read comes after those of the page, so their faults are reported first. */
static mc_status parse_page(parsing *job, size_t most_lines, bool *ended, mc_context *context)
{
    page *held = &job->page;
    mc_context gathering = mc_subcontext(context);
    const mc_status gathered = gather_page(job, most_lines, ended, &gathering);
    if (held->firsts[held->steps] < held->buffer.count)
        held->firsts[++held->steps] = held->buffer.count;
    MC_TRY(mc_parallel(&(mc_loop){NULL, held->steps, parse_step, merge_step, job}, context));
    if (gathered == MC_OK)
        return MC_OK;
    return mc_item_input_forgive(&job->text->input, job->builder->set->graphs.count,
                                 mc_fail(context, gathered, "%s", gathering.message), context);
}

mc_status mc_parse_graphs(mc_graph_text *text, mc_graph_builder *builder, size_t limit,
                          size_t **lines)
{
    mc_context *context = builder->context;
    const mc_graphs *graphs = &builder->set->graphs;
    MC_CLEANUP(clear_parsing)
    parsing job = {text, builder, .lines = lines, .lines_capacity = graphs->count};
    job.buffers = mc_allocate(context->threads, sizeof *job.buffers, context);
    if (job.buffers == NULL)
        return MC_NO_MEMORY;
    mc_status status = MC_OK;
    for (bool ended = false; status == MC_OK && !ended && graphs->count < limit;)
        status = parse_page(&job, limit - graphs->count, &ended, context);
    text->noted_format |= text->input.other_format != NULL;
    return mc_name_other_format(&text->input, graphs->count, status, context);
}

#include "items/common/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static mc_status find_other_format(mc_item_input *input, mc_source *source, mc_context *context)
{
    const mc_known_format *found;
    MC_TRY(mc_recognize_file(source, &found, context));
    const char *own = input->layout.format;
    if (found == NULL || (own != NULL && strcmp(found->name, own) == 0))
        return MC_OK;
    /* A user who takes a field from a table knows what its other fields are. */
    size_t offset = 0;
    mc_span first;
    MC_TRY(mc_text_peek_line(source, &offset, &first, context));
    if (!mc_item_input_has_field(input) || memchr(first.data, '\t', first.size) == NULL)
        input->other_format = found;
    return MC_OK;
}

mc_status mc_obey_dialect(mc_item_layout *layout, const mc_source *source, mc_record_kind *kind,
                          mc_context *context)
{
    const mc_dialect dialect = mc_source_dialect(source);
    if (dialect.records == MC_AS_IN_TRAINING && dialect.field == 0)
        return MC_OK;
    const bool records = dialect.records > MC_ITEM_A_LINE;
    const char *option = mc_records_option(dialect.records);
    if (records && kind == NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "FASTA and FASTQ records are strings, and the model takes another kind of "
                       "item; drop --%s",
                       option);
    if (records && dialect.field > 0)
        return mc_fail(context, MC_BAD_USAGE, "--%s does not use -f", option);
    if (kind != NULL)
        *kind = records ? dialect.records : MC_ITEM_A_LINE;
    layout->header &= !records;
    if (layout->header && dialect.header == MC_HEADER_GUESS && dialect.field != layout->field)
        mc_note(context,
                "%s:1: this line is skipped as a header, as in training; give --header or "
                "--no-header",
                mc_source_name(source));
    layout->field = dialect.field;
    return MC_OK;
}

mc_status mc_end_file(mc_file_tally *tally, mc_source *source, bool *turned, mc_context *context)
{
    *turned = mc_source_has_next_file(source);
    if (tally->items == 0 && (tally->several || *turned))
        mc_note(context, "%s has no items", mc_source_name(source));
    *tally = (mc_file_tally){.several = *turned};
    return *turned ? mc_source_next_file(source, context) : MC_OK;
}

static mc_status open_cells(mc_item_input *input, mc_source *source, mc_context *context)
{
    const mc_item_layout *layout = &input->layout;
    if (mc_source_metadata(source) == NULL)
        return MC_OK;
    if (layout->headings != NULL)
        return mc_cells_open_records(&input->cells, source, layout->headings, layout->advice,
                                     context);
    mc_span header = {0};
    if (mc_source_header(source, layout->header ? MC_HEADER_PRESENT : MC_HEADER_ABSENT) !=
        MC_HEADER_ABSENT)
        MC_TRY(mc_text_peek_line(source, &(size_t){0}, &header, context));
    MC_TRY(mc_cells_open_lines(&input->cells, source, header, context));
    if (layout->advice == NULL || mc_item_input_has_field(input))
        return MC_OK;
    return mc_cells_open_records(&input->cells, source, "", layout->advice, context);
}

static mc_status open_file(mc_item_input *input, mc_source *source, mc_context *context)
{
    input->ended = input->blank_noted = false;
    input->first_blank = input->most_fields = 0;
    /* The line that tells the format may be the one that is skipped as a header. */
    MC_TRY(mc_text_begin(source, context));
    MC_TRY(open_cells(input, source, context));
    MC_TRY(find_other_format(input, source, context));
    return mc_lines_open(&input->lines, source, input->layout.field, input->layout.header, context);
}

mc_status mc_item_input_open(mc_item_input *input, mc_source *source, mc_item_layout layout,
                             mc_context *context)
{
    *input = (mc_item_input){.layout = layout, .first_field = layout.field};
    return open_file(input, source, context);
}

void mc_item_input_clear(mc_item_input *input)
{
    mc_cells_clear(&input->cells);
    free(input->finished);
}

mc_status mc_item_input_read(mc_item_input *input,
                             mc_status (*read_file)(void *state, mc_kernel *leaf, size_t limit,
                                                    mc_context *context),
                             void *state, mc_kernel *leaf, size_t limit, mc_context *context)
{
    mc_source *source = input->lines.source;
    for (input->finished_count = 0;;) {
        MC_TRY(read_file(state, leaf, limit, context));
        const struct mc_finished_file file = {mc_source_name(source), leaf->rows};
        bool turned = false;
        if (input->ended)
            MC_TRY(mc_end_file(&input->tally, source, &turned, context));
        if (!turned)
            return MC_OK;
        MC_TRY(mc_reserve(&input->finished, &input->finished_capacity, input->finished_count + 1,
                          sizeof *input->finished, context));
        input->finished[input->finished_count++] = file;
        MC_TRY(open_file(input, source, context));
    }
}

mc_location mc_item_input_locate(const mc_item_input *input, const mc_kernel *leaf, size_t item)
{
    size_t low = 0;
    for (size_t high = input->finished_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (input->finished[middle].end <= item)
            low = middle + 1;
        else
            high = middle;
    }
    return (mc_location){low < input->finished_count ? input->finished[low].name
                                                     : mc_source_name(input->lines.source),
                         leaf->items->lines[item]};
}

mc_status mc_item_input_admit(mc_item_input *input, mc_location location, bool *wanted,
                              mc_context *context)
{
    input->tally.items++;
    return mc_cells_add(&input->cells, location, wanted, context);
}

mc_span mc_after_byte_order_mark(mc_span line)
{
    return mc_span_begins(line, MC_BYTE_ORDER_MARK)
               ? mc_span_after(line, strlen(MC_BYTE_ORDER_MARK))
               : line;
}

void mc_note_once(bool *noted, mc_location location, const mc_context *context, const char *format,
                  ...)
{
    if (*noted)
        return;
    *noted = true;
    char text[MC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mc_note(context, "%s:%zu: %s", location.file, location.line, text);
}

void mc_note_blank_line(mc_item_input *input, const mc_context *context)
{
    if (input->first_blank > 0)
        mc_note_once(&input->blank_noted,
                     (mc_location){mc_source_name(input->lines.source), input->first_blank},
                     context, "a blank line is skipped, so the items after it move up%s",
                     input->layout.needs_text ? "" : "; if it is an item, give --keep-empty");
}

static bool skips_blanks(const mc_item_input *input)
{
    return input->lines.field > 1 || input->layout.skips_blanks ||
           mc_cells_claim_fields(&input->cells);
}

/* Reads the next line as a whole if it is a blank one that may be skipped, and else nothing. */
static mc_status take_blank(mc_item_input *input, mc_passage *blank, mc_context *context)
{
    mc_lines *lines = &input->lines;
    if (!skips_blanks(input))
        return MC_OK;
    mc_span line;
    MC_TRY(mc_source_peek(lines->source, 1, &line, context));
    if (line.size > 0 && line.data[0] > ' ' && line.data[0] <= '~')
        return MC_OK;
    size_t offset = 0;
    MC_TRY(mc_text_peek_line(lines->source, &offset, &line, context));
    if (line.data == NULL || mc_span_trim(line).size > 0)
        return MC_OK;
    return mc_lines_next_whole(lines, blank, context);
}

/* Sets the line's cells aside, and leaves its item. */
static mc_status take_item(mc_item_input *input, mc_passage *line, mc_context *context)
{
    size_t *field = &input->lines.field;
    const size_t given = *field;
    if (input->cells.advice == NULL) {
        const mc_status status = mc_cells_take_line(&input->cells, *line, field, context);
        input->stuck = status != MC_OK;
        MC_TRY(status);
    }
    if (*field == 0)
        return MC_OK;
    input->first_field = input->first_field > 0 ? input->first_field : *field;
    input->most_fields = given == 0 ? input->cells.width : input->most_fields;
    const mc_location location = {line->location.file, line->location.line};
    if (input->most_fields > 0 && input->cells.width > input->most_fields)
        return mc_fail_at(context, location,
                          "the line has %zu fields, but the first has %zu; remove the tab, or say "
                          "which is the item with -f",
                          input->cells.width, input->most_fields);
    const mc_status status = mc_narrow_to_field(line, *field, context);
    if (status == MC_OK || mc_source_batch(input->lines.source) == NULL)
        return status;
    if (!mc_keeps_going(input->lines.source))
        return mc_fail(context, status,
                       "%s; for another layout, give kpredict --lines, --fasta or -f",
                       context->message);
    /* The gap that this line leaves keeps what cells it has. */
    mc_context quiet = mc_quiet_subcontext(context);
    if (mc_item_input_admit(input, location, &(bool){false}, &quiet) == MC_NO_MEMORY)
        return mc_fail(context, MC_NO_MEMORY, "%s", quiet.message);
    return status;
}

mc_status mc_item_input_next(mc_item_input *input, size_t count, mc_passage *item,
                             mc_context *context)
{
    mc_source *source = input->lines.source;
    for (;;) {
        bool ends;
        *item = (mc_passage){.location = {mc_source_name(source), input->lines.count + 1, 1}};
        mc_status status = mc_batch_ends(source, 0, count, &ends, context);
        if (status == MC_OK && !ends)
            status = take_blank(input, item, context);
        input->stuck = status != MC_OK;
        if (input->stuck || ends)
            return status;
        if (item->text.data == NULL)
            break;
        const bool has_fields = memchr(item->text.data, '\t', item->text.size) != NULL;
        item->text.size = 0;
        if (mc_source_obeys(source, MC_KEEP_EMPTY))
            return mc_cells_take_fields(&input->cells, NULL, 0, context);
        if (input->first_blank == 0)
            input->first_blank = item->location.line;
        /* A writer that pauses here may be waiting for this line's answer. */
        bool paused = false;
        if (!input->blank_noted)
            MC_TRY(mc_input_pauses(source, 0, &paused, context));
        if (has_fields || paused)
            mc_note_blank_line(input, context);
    }
    const size_t before = input->lines.count;
    const mc_status status = mc_lines_next_whole(&input->lines, item, context);
    input->ended = input->lines.count == before && status == MC_OK;
    input->stuck = input->lines.count == before && status != MC_OK;
    if (!input->ended && skips_blanks(input))
        mc_note_blank_line(input, context);
    return status == MC_OK && !input->ended ? take_item(input, item, context) : status;
}

mc_status mc_item_input_forgive(const mc_item_input *input, size_t count, mc_status status,
                                mc_context *context)
{
    return input->stuck ? status : mc_batch_forgive(input->lines.source, count, status, context);
}

size_t mc_item_input_taken(const mc_item_input *input, size_t count)
{
    const mc_batch *batch = mc_source_batch(input->lines.source);
    return count + (batch != NULL ? batch->gap_count : 0);
}

mc_status mc_name_other_format(mc_item_input *input, size_t count, mc_status status,
                               mc_context *context)
{
    const mc_known_format *other = MC_TAKE(input->other_format);
    const char *file = mc_source_name(input->lines.source), *reading = input->layout.reading;
    /* If a strict parser has accepted an item, the format is right whatever it looks like. */
    const size_t files = input->finished_count;
    if (other == NULL ||
        (reading == NULL && count > (files > 0 ? input->finished[files - 1].end : 0)))
        return status;
    if (status == MC_BAD_DATA)
        return mc_fail(context, status, "%s looks like %s, which is not read here; %s", file,
                       other->name, other->remedy);
    if (status == MC_OK && reading != NULL)
        mc_note(context, "%s looks like %s, but each line is read as %s; %s", file, other->name,
                reading, other->remedy);
    else if (status == MC_OK)
        mc_note(context, "%s looks like %s, which is not read here; %s", file, other->name,
                other->remedy);
    return status;
}

mc_status mc_line_buffer_add(mc_line_buffer *buffer, mc_passage line, mc_context *context)
{
    const size_t size = line.text.size;
    MC_TRY(mc_reserve(&buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1, context));
    MC_TRY(mc_reserve(&buffer->lines, &buffer->lines_capacity, buffer->count + 1,
                      sizeof *buffer->lines, context));
    memcpy(buffer->bytes + buffer->size, line.text.data, size);
    buffer->lines[buffer->count++] = (struct mc_buffered_line){buffer->size, size, line.location};
    buffer->size += size + 1;
    return MC_OK;
}

void mc_line_buffer_clear(mc_line_buffer *buffer)
{
    free(buffer->bytes);
    free(buffer->lines);
}

#include "io/csv/records.h"

#include "io/text/batch.h"
#include "io/text/text.h"

#include <stdlib.h>

enum { MOST_FIELDS = 1 << 25, MOST_IGNORED = 10000000 };

void mc_records_clear(mc_records *records)
{
    free(records->fields);
    free(records->unquoted);
    *records = (mc_records){0};
}

mc_status mc_records_line(mc_records *records, mc_span *line, mc_context *context)
{
    *line = (mc_span){0};
    if (records->sample_end > 0 && records->next.offset >= records->sample_end)
        return MC_OK;
    MC_TRY(mc_text_peek_line(records->source, &records->next.offset, line, context));
    records->next.lines += line->data != NULL;
    return MC_OK;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_comment(const mc_records *records, mc_span line, size_t indent)
{
    const bool hash = indent < line.size && line.data[indent] == '#';
    if (!(hash || mc_span_begins(line, "```")) || records->literal_hashes)
        return false;
    return !hash || !(mc_source_obeys(records->source, MC_NO_COMMENTS) ||
                      mc_begins_with_spreadsheet_error(mc_span_after(line, indent)));
}

mc_line_kind mc_records_kind(const mc_records *records, mc_span line)
{
    if (line.data == NULL)
        return MC_LINE_END;
    size_t first = 0;
    while (first < line.size && line.data[first] == ' ')
        first++;
    if (is_comment(records, line, first))
        return MC_LINE_COMMENT;
    while (first < line.size &&
           (is_blank(line.data[first]) || line.data[first] == records->separator))
        first++;
    return first < line.size || records->keep_empty ? MC_LINE_ROW : MC_LINE_EMPTY;
}

static mc_status add_field(mc_records *records, mc_span field, mc_context *context)
{
    if (records->count == MOST_FIELDS)
        return mc_fail_at(context, mc_records_location(records, records->count),
                          "the row has more than the limit of %d fields", MOST_FIELDS);
    MC_TRY(mc_reserve(&records->fields, &records->fields_capacity, records->count + 1,
                      sizeof *records->fields, context));
    records->fields[records->count++] = field;
    return MC_OK;
}

static bool is_separator(const mc_records *records, mc_span line, size_t at)
{
    if (records->separator != MC_SPACES)
        return line.data[at] == records->separator;
    if (records->wide_gaps)
        return line.data[at] == ' ' && at + 1 < line.size && line.data[at + 1] == ' ';
    return is_blank(line.data[at]);
}

mc_status mc_records_split(mc_records *records, mc_span line, mc_context *context)
{
    records->count = 0;
    records->has_quoted = false;
    for (size_t start = 0, end = 0; start <= line.size; start = ++end) {
        while (end < line.size && !is_separator(records, line, end))
            end++;
        const mc_span field = mc_span_trim((mc_span){line.data + start, end - start});
        records->has_quoted |= field.size > 0 && field.data[0] == '"';
        if (field.size > 0 || records->separator != MC_SPACES)
            MC_TRY(
                add_field(records, records->wide_gaps ? mc_span_unquote(field) : field, context));
    }
    return MC_OK;
}

/* A row with quotes, as far as it has been read. Its fields lie end to end in records->unquoted. */
typedef struct {
    enum {
        BEFORE_ROW,
        BEFORE_FIELD,
        IN_PLAIN_FIELD,
        IN_QUOTES,
        AFTER_QUOTE,  /* which closes the field, unless the next byte doubles it */
        AFTER_BLANKS, /* that follow a closing quote */
        BROKEN        /* by a quote in a plain field, or by text after a closing one */
    } place;
    size_t start, end; /* of the field that is being read */
    bool ended;        /* a line has ended outside quotes */
} unquoting;

static bool is_between_fields(const unquoting *row)
{
    return row->place == BEFORE_ROW || row->place == BEFORE_FIELD;
}

/* The buffer may move as it grows, so only the field's size is recorded. */
static mc_status end_field(mc_records *records, unquoting *row, bool last, mc_context *context)
{
    if (last && row->place == BEFORE_ROW)
        return MC_OK;
    const bool absent = is_between_fields(row);
    const mc_span field = {NULL, row->end - row->start};
    row->start = row->end;
    row->place = last ? BEFORE_ROW : BEFORE_FIELD;
    row->ended |= last;
    return absent && records->separator == MC_SPACES ? MC_OK : add_field(records, field, context);
}

/* Takes a byte that does not end a field. The buffer must have room for it. */
static void unquote_byte(char *buffer, unquoting *row, char byte)
{
    const bool closed = row->place == AFTER_QUOTE || row->place == AFTER_BLANKS;
    if (row->place == IN_QUOTES && byte == '"') {
        row->place = AFTER_QUOTE;
    } else if (row->place == IN_QUOTES || (row->place == AFTER_QUOTE && byte == '"')) {
        buffer[row->end++] = byte;
        row->place = IN_QUOTES;
    } else if (byte == '"') {
        row->place = closed || row->place == IN_PLAIN_FIELD ? BROKEN : IN_QUOTES;
    } else if (closed) {
        row->place = is_blank(byte) ? AFTER_BLANKS : BROKEN;
    } else if (row->place == IN_PLAIN_FIELD || !is_blank(byte)) {
        buffer[row->end++] = byte;
        row->place = IN_PLAIN_FIELD;
    }
}

/* Takes a line and its end. Outside quotes, a carriage return within it acts as a line's end,
 * unless it is the separator and follows a field. The fields after it still join the row. */
static mc_status unquote_line(mc_records *records, unquoting *row, mc_span line,
                              mc_context *context)
{
    const char separator = (char)(records->separator == MC_UNSPLIT ? '\0' : records->separator);
    MC_TRY(mc_reserve(&records->unquoted, &records->unquoted_capacity, row->end + line.size + 1, 1,
                      context));
    for (size_t i = 0; i <= line.size && row->place != BROKEN; i++) {
        const char byte = (char)(i < line.size ? line.data[i] : '\n');
        const bool last =
            byte == '\n' || (byte == '\r' && (byte != separator || is_between_fields(row)));
        if (row->place != IN_QUOTES && (last || byte == separator))
            MC_TRY(end_field(records, row, last, context));
        else
            unquote_byte(records->unquoted, row, byte);
    }
    return MC_OK;
}

/* The next line of a quoted field. */
static mc_status continue_row(mc_records *records, mc_span *line, mc_context *context)
{
    bool abandoned = false;
    if (records->sample_end == 0)
        MC_TRY(mc_item_abandoned(records->source, records->next.offset, &abandoned, context));
    *line = (mc_span){0};
    return abandoned ? MC_OK : mc_records_line(records, line, context);
}

/* Splits the row that begins with the line, unless its quotes do not pair up. */
static mc_status split_quoted(mc_records *records, mc_span line, bool *paired, mc_context *context)
{
    unquoting row = {.place = BEFORE_ROW};
    records->count = 0;
    while (line.data != NULL) {
        MC_TRY(unquote_line(records, &row, line, context));
        if (row.ended || row.place == BROKEN)
            break;
        MC_TRY(continue_row(records, &line, context));
    }
    for (size_t i = 0, offset = 0; i < records->count; i++) {
        const size_t size = records->fields[i].size;
        records->fields[i] = mc_span_trim((mc_span){records->unquoted + offset, size});
        offset += size;
    }
    *paired = row.ended;
    return MC_OK;
}

static mc_status split(mc_records *records, mc_span line, mc_context *context)
{
    bool paired = false;
    MC_TRY(mc_records_split(records, line, context));
    records->begins_quoted = records->has_quoted && mc_span_trim(line).data[0] == '"';
    if (!records->has_quoted || records->literal_quotes || records->wide_gaps)
        return MC_OK;
    MC_TRY(split_quoted(records, line, &paired, context));
    if (paired)
        return MC_OK;
    /* A stray quote is only text, and must not swallow the rows below it. */
    records->next = records->start;
    MC_TRY(mc_records_line(records, &line, context));
    return mc_records_split(records, line, context);
}

mc_status mc_records_step(mc_records *records, mc_line_kind *kind, mc_context *context)
{
    mc_span line;
    records->start = records->next;
    records->count = records->filled = 0;
    MC_TRY(mc_records_line(records, &line, context));
    records->line_size = line.size;
    *kind = mc_records_kind(records, line);
    if (*kind == MC_LINE_END)
        return MC_OK;
    MC_TRY((*kind == MC_LINE_ROW ? split : mc_records_split)(records, line, context));
    records->filled = records->count;
    while (records->filled > 0 && records->fields[records->filled - 1].size == 0)
        records->filled--;
    /* A lone "" is how a one-column file shows a missing value. */
    if (*kind == MC_LINE_ROW && records->filled == 0 && records->count != 1 && !records->keep_empty)
        *kind = MC_LINE_EMPTY;
    records->ignored = *kind == MC_LINE_ROW ? 0 : records->ignored + 1;
    if (records->ignored <= MOST_IGNORED)
        return MC_OK;
    return mc_fail_at(context, mc_source_location(records->source),
                      "more than %d lines on end are blank or comments", MOST_IGNORED);
}

mc_status mc_records_next(mc_records *records, mc_context *context)
{
    mc_line_kind kind;
    do
        MC_TRY(mc_records_step(records, &kind, context));
    while (kind != MC_LINE_ROW && kind != MC_LINE_END);
    return MC_OK;
}

void mc_records_release(mc_records *records)
{
    mc_source_skip(records->source, records->next.offset);
    records->next.offset = 0;
}

mc_span mc_records_field(const mc_records *records, size_t field)
{
    return field < records->count ? records->fields[field] : mc_span_of("");
}

mc_location mc_records_location(const mc_records *records, size_t field)
{
    return (mc_location){mc_source_name(records->source), records->start.lines + 1, field + 1};
}

mc_status mc_records_require_width(const mc_records *records, size_t width, mc_context *context)
{
    if (records->count >= width && records->filled <= width)
        return MC_OK;
    const size_t found = records->count < width ? records->count : records->filled;
    return mc_fail_at(context, mc_records_location(records, mc_min(found, width)),
                      "ragged row: it has %zu field%s, but the table has %zu column%s", found,
                      mc_plural(found), width, mc_plural(width));
}

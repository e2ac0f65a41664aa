/* Parsing a block of lines on all threads. */
#include "io/table/text_table.h"

#include "base/parallel.h"
#include "io/text/batch.h"
#include "io/text/date.h"
#include "io/text/number.h"
#include "io/text/quote.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 2 << 20, STEP_BYTES = 64 << 10, BLOCK_LINES = 1 << 15 };

/* Where a cell lies in its line, without any quotes. */
typedef struct {
    uint32_t offset, size;
} cell_extent;

typedef struct {
    mc_position start;
    size_t size;
    cell_extent name;
    size_t ending; /* the length of its line end */
    bool parsed;
} block_line;

typedef struct {
    const mc_text_table *table;
    const char *text;
    block_line *lines;
    size_t count, capacity, step_lines;
    double *values;     /* a row for each line */
    cell_extent *cells; /* for each line, one in each of the table's slots */
} text_block;

static void block_clear(text_block *block)
{
    free(block->lines);
    free(block->cells);
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* These two return the end of the field, or NULL if the row must be read cell by cell. */
static const char *scan_value(const mc_text_table *table, const char *at, const char *end,
                              double *value)
{
    const char *stop = mc_number_scan(at, end, value);
    if (stop == at || !isfinite(*value) ||
        (table->input->options.negative_error != NULL && *value < 0))
        return NULL;
    return table->decimal_mark == '.' || memchr(at, '.', (size_t)(stop - at)) == NULL ? stop : NULL;
}

static const char *scan_text(char separator, bool watched, const char *at, const char *end)
{
    const char *stop = at;
    if (*at == '"') {
        stop = memchr(at + 1, '"', (size_t)(end - at - 1));
        if (stop == NULL || (watched && mc_cell_is_numeral(mc_span_trim(
                                            (mc_span){at + 1, (size_t)(stop - at - 1)}))))
            return NULL;
        return stop + 1;
    }
    for (; stop < end && *stop != separator; stop++)
        if (*stop == '"' || *stop == '\t')
            return NULL;
    return watched && mc_cell_is_numeral(mc_span_trim((mc_span){at, (size_t)(stop - at)})) ? NULL
                                                                                           : stop;
}

static const char *scan_spaced_name(const char *at, const char *end)
{
    return *at != '"' ? memmem(at, (size_t)(end - at), "  ", 2) : NULL;
}

static cell_extent extent_of(const char *line, const char *start, const char *end)
{
    const uint32_t quoted = start < end && *start == '"';
    return (cell_extent){(uint32_t)(start - line) + quoted, (uint32_t)(end - start) - 2 * quoted};
}

static mc_span cell_at(const char *line, cell_extent extent)
{
    return mc_span_trim((mc_span){line + extent.offset, extent.size});
}

static const char *scan_date(const mc_text_table *table, const char *at, const char *end,
                             double *days)
{
    const char *stop = scan_text(table->records.separator, false, at, end);
    return stop != NULL && mc_date_parse(cell_at(at, extent_of(at, at, stop)), days) &&
                   mc_value_fault(*days, &table->input->options) == NULL
               ? stop
               : NULL;
}

static bool parse_line(const mc_text_table *table, const char *text, block_line *line, double *row,
                       cell_extent *cells)
{
    const size_t *slots = table->slots;
    const mc_columns *training = table->input->training;
    const char separator = table->records.separator;
    const size_t width = table->input->columns.file_width;
    const char *at = text, *end = text + line->size;
    for (size_t field = 0; field < width; field++) {
        const size_t target = table->targets[field];
        at = skip_spaces(at, end);
        if (at == end)
            return false;
        const char *start = at;
        if (target < MC_FIELD_WATCHED)
            at = mc_column_is_date(training, target) ? scan_date(table, at, end, &row[target])
                                                     : scan_value(table, at, end, &row[target]);
        else if (table->records.wide_gaps)
            at = scan_spaced_name(at, end);
        else
            at = scan_text(separator, target == MC_FIELD_WATCHED, at, end);
        if (at == NULL)
            return false;
        if (field == 0)
            line->name = extent_of(text, start, at);
        if (slots != NULL && slots[field] != MC_NO_FIELD)
            cells[slots[field]] = extent_of(text, start, at);
        if (separator != MC_SPACES)
            at = skip_spaces(at, end);
        if (at < end && *at++ != separator)
            return false;
    }
    while (at < end && (*at == separator || *at == ' '))
        at++;
    /* Without a number, a line of nothing but empty quotes would pass for a row. */
    return at == end && (table->input->columns.count > 0 || line->name.size > 0);
}

static mc_status parse_step(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    (void)context;
    const text_block *block = data;
    const size_t columns = block->table->input->columns.count, first = step * block->step_lines;
    for (size_t i = first; i < mc_min(first + block->step_lines, block->count); i++) {
        block_line *line = &block->lines[i];
        line->parsed =
            parse_line(block->table, block->text + line->start.offset, line,
                       block->values + i * columns, block->cells + i * block->table->slot_count);
    }
    return MC_OK;
}

/* Mercer's tools end every row with a newline, so without one the writer may have died mid-row. */
static void note_open_end(const mc_text_table *table, const mc_context *context)
{
    const mc_source *source = table->input->source;
    if (table->input->options.role != MC_DATA_TABLE && mc_source_is_pipe(source))
        mc_note(context,
                "%s: there is no newline at the end, so the last number may be cut short; check "
                "that the command before this one succeeded",
                mc_source_name(source));
}

static mc_status find_lines(text_block *block, mc_records *records, const mc_rows *rows,
                            bool *ended, mc_context *context)
{
    const size_t most = mc_min(
        (rows->capacity > rows->count ? rows->capacity : rows->limit) - rows->count, BLOCK_LINES);
    const bool in_batch = mc_source_batch(records->source) != NULL;
    while (block->count < most && records->next.offset < BLOCK_BYTES) {
        const mc_position start = records->next;
        mc_span line = {0};
        if (in_batch)
            MC_TRY(mc_batch_ends(records->source, start.offset, rows->count + block->count, ended,
                                 context));
        if (!*ended)
            MC_TRY(mc_records_line(records, &line, context));
        *ended = line.data == NULL;
        if (*ended)
            break;
        if (mc_records_kind(records, line) != MC_LINE_ROW)
            continue;
        const size_t ending = records->next.offset - start.offset - line.size;
        if (ending == 0)
            note_open_end(block->table, context);
        MC_TRY(mc_reserve(&block->lines, &block->capacity, block->count + 1, sizeof *block->lines,
                          context));
        block->lines[block->count++] = (block_line){start, line.size, .ending = ending};
    }
    return MC_OK;
}

static mc_status keep_row(mc_text_table *table, mc_rows *rows, mc_span name, mc_context *context)
{
    if (table->names_rows && table->layout.has_item_heading)
        name = mc_unguard_formula(name);
    return mc_end_row(table->input, table->records.start.lines + 1,
                      table->names_rows ? &name : NULL, rows, context);
}

static mc_status read_row(mc_text_table *table, mc_rows *rows, mc_context *context)
{
    bool wanted;
    MC_TRY(mc_text_cells(table, &wanted, context));
    if (!wanted)
        return MC_OK;
    MC_TRY(mc_text_row(table, mc_rows_end(rows), context));
    return keep_row(table, rows, mc_records_field(&table->records, 0), context);
}

/* Reads every line that begins before the offset. */
static mc_status read_cell_by_cell(mc_text_table *table, size_t offset, mc_rows *rows,
                                   mc_context *context)
{
    mc_records *records = &table->records;
    while (records->next.offset < offset) {
        mc_line_kind kind;
        MC_TRY(mc_records_step(records, &kind, context));
        const bool like_row = kind == MC_LINE_COMMENT && mc_text_is_like_row(table);
        mc_watch_skipped(&table->skipped, records, kind, like_row, context);
        if (kind != MC_LINE_ROW)
            continue;
        const mc_status status = read_row(table, rows, context);
        MC_TRY(mc_batch_forgive(records->source, rows->count, status, context));
    }
    return MC_OK;
}

static mc_status take_parsed(mc_text_table *table, const text_block *block, size_t index,
                             mc_rows *rows, mc_context *context)
{
    const block_line *line = &block->lines[index];
    const double *values = block->values + index * rows->columns;
    const cell_extent *cells = block->cells + index * table->slot_count;
    const mc_text_fields *taken = &table->input->text;
    mc_records *records = &table->records;
    const mc_span text = {mc_source_buffered(records->source).data + line->start.offset,
                          line->size};
    records->start = line->start;
    records->next =
        (mc_position){line->start.offset + line->size + line->ending, line->start.lines + 1};
    mc_watch_skipped(&table->skipped, records, MC_LINE_ROW, false, context);
    /* In a wider table, a stray CR makes a ragged row. */
    if (table->input->columns.file_width == 1)
        mc_watch_line_end(&table->line_ends, records->source, text, line->ending,
                          records->next.lines, context);
    for (size_t i = 0; i < taken->count; i++)
        if (taken->fields[i] < MC_LABEL_FIELD)
            taken->cells[i] = cell_at(text.data, cells[table->slots[taken->fields[i]]]);
    bool wanted;
    MC_TRY(mc_add_metadata(table->input, records->next.lines, &wanted, context));
    if (!wanted)
        return MC_OK;
    if (values != mc_rows_end(rows))
        memcpy(mc_rows_end(rows), values, rows->columns * sizeof *values);
    return keep_row(table, rows, table->names_rows ? cell_at(text.data, line->name) : text,
                    context);
}

/* Keeps the parsed lines in order, and reads the others cell by cell. A quoted row may take several
 * lines, so later rows may have to move up. */
static mc_status gather(mc_text_table *table, const text_block *block, mc_position start,
                        mc_rows *rows, mc_context *context)
{
    mc_records *records = &table->records;
    const size_t end = records->next.offset;
    records->next = start;
    for (size_t i = 0; i < block->count; i++) {
        const block_line *line = &block->lines[i];
        if (!line->parsed)
            continue;
        MC_TRY(read_cell_by_cell(table, line->start.offset, rows, context));
        if (records->next.offset == line->start.offset)
            MC_TRY(take_parsed(table, block, i, rows, context));
    }
    return read_cell_by_cell(table, end, rows, context);
}

static mc_status parse_block(text_block *block, mc_rows *rows, mc_context *context)
{
    const mc_records *records = &block->table->records;
    MC_TRY(mc_rows_reserve(rows, block->count, context));
    block->cells =
        mc_allocate_raw(block->count * block->table->slot_count, sizeof(cell_extent), context);
    if (block->cells == NULL)
        return MC_NO_MEMORY;
    block->text = mc_source_buffered(records->source).data;
    block->values = mc_rows_end(rows);
    block->step_lines = mc_parts(block->count, mc_parts(records->next.offset, STEP_BYTES));
    const mc_loop loop = {
        .steps = mc_parts(block->count, block->step_lines), .run = parse_step, .data = block};
    return mc_parallel(&loop, context);
}

mc_status mc_text_block(mc_text_table *table, mc_rows *rows, bool *ended, mc_context *context)
{
    mc_records *records = &table->records;
    MC_CLEANUP(block_clear) text_block block = {.table = table};
    mc_records_release(records);
    const mc_position start = records->next;
    MC_TRY(find_lines(&block, records, rows, ended, context));
    if (block.count > 0)
        MC_TRY(parse_block(&block, rows, context));
    MC_TRY(gather(table, &block, start, rows, context));
    mc_records_release(records);
    return MC_OK;
}

#include "io/horizon.h"

#include "io/batch.h"
#include "io/sample.h"

/* The separator is not known yet. */
static bool may_part_cells(char byte)
{
    return strchr(" \t,;\"", byte) != NULL;
}

static bool has_cell(mc_span line, const char *text)
{
    const size_t size = strlen(text);
    for (size_t at = 0; size > 0 && at + size <= line.size; at++)
        if ((at == 0 || may_part_cells(line.data[at - 1])) &&
            mc_span_begins(mc_span_after(line, at), text) &&
            (at + size == line.size || may_part_cells(line.data[at + size])))
            return true;
    return false;
}

/* Headings that are numbers count only after the empty one that pandas and R put first. */
static bool is_known_header(mc_span line, const mc_columns *training)
{
    if (training == NULL || training->headings.count == 0)
        return false;
    const char *heading = training->headings.text[training->positions[0]];
    const bool indexed = mc_span_begins(line, ",") || mc_span_begins(line, "\"\"");
    return (indexed || mc_cell_read(mc_span_of(heading)).kind == MC_CELL_TEXT) &&
           has_cell(line, heading);
}

/* True if the line has a number, or begins with a gap. */
static bool may_be_item(mc_span line)
{
    bool words = false;
    for (size_t start = 0, end = 0; start < line.size; start = ++end) {
        while (end < line.size && !may_part_cells(line.data[end]))
            end++;
        const mc_cell_kind kind = mc_cell_read((mc_span){line.data + start, end - start}).kind;
        if (kind >= MC_CELL_NUMBER || (kind == MC_CELL_MISSING && !words))
            return true;
        words |= kind == MC_CELL_TEXT;
    }
    return false;
}

mc_status mc_find_horizon(mc_records *records, const mc_columns *training, mc_header *header,
                          mc_context *context)
{
    const mc_batch *batch = mc_source_batch(records->source);
    const mc_position origin = records->next;
    mc_header known = *header;
    bool has_item = false, paused = false;
    records->horizon = 0;
    for (size_t rows = 0; batch != NULL && batch->ends_at_pause;) {
        if (has_item)
            MC_TRY(mc_input_pauses(records->source, records->next.offset, &paused, context));
        if (paused || mc_sample_is_full(rows, records->next.offset))
            break;
        mc_span line;
        MC_TRY(mc_records_line(records, &line, context));
        const mc_line_kind kind = mc_records_kind(records, line);
        if (kind == MC_LINE_END)
            break;
        if (kind != MC_LINE_ROW)
            continue;
        if (rows++ == 0 && known == MC_HEADER_GUESS && is_known_header(line, training))
            known = MC_HEADER_PRESENT;
        if (known == MC_HEADER_GUESS)
            has_item = has_item || may_be_item(line);
        else
            has_item = known == MC_HEADER_ABSENT || rows > 1;
    }
    if (paused) {
        records->horizon = records->next.offset;
        *header = known;
    }
    records->next = origin;
    return MC_OK;
}

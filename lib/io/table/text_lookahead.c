/* How far to sample a table of new rows whose writer may be waiting for the first answer. */
#include "io/table/text_table.h"

#include "io/text/batch.h"
#include "io/text/date.h"

/* What a line holds, whatever its separator. */
typedef struct {
    bool has_number;
    bool may_be_item; /* it has a number, or begins with a missing value */
} line_content;

static line_content content_of(mc_span line)
{
    line_content content = {0};
    for (bool words = false; line.size > 0 && !content.has_number;) {
        const mc_cell_kind kind = mc_cell_read(mc_span_take(&line, MC_CELL_ENDS)).kind;
        content.has_number = kind >= MC_CELL_NUMBER;
        content.may_be_item |= content.has_number || (kind == MC_CELL_MISSING && !words);
        words |= kind == MC_CELL_TEXT;
    }
    return content;
}

static bool has_cell(mc_span line, const char *text)
{
    const size_t size = strlen(text);
    for (size_t at = 0; size > 0 && at + size <= line.size; at++)
        if ((at == 0 || mc_is_among(line.data[at - 1], MC_CELL_ENDS)) &&
            mc_span_begins(mc_span_after(line, at), text) &&
            (at + size == line.size || mc_is_among(line.data[at + size], MC_CELL_ENDS)))
            return true;
    return false;
}

/* True if the line has the training table's headings. In a line without numbers one will do. Beside
 * numbers it takes all that are sought, and headings that are numbers count only after the empty
 * one that pandas and R put first. */
static bool has_known_headings(mc_span line, line_content content, const mc_columns *training)
{
    enum { SOUGHT = 8 };
    const size_t sought = mc_min(training->count, SOUGHT);
    const bool indexed = mc_span_begins(line, ",") || mc_span_begins(line, "\"\"");
    size_t found = 0;
    for (size_t i = 0; i < sought; i++) {
        const char *heading = training->headings.text[training->positions[i]];
        found += (indexed || !mc_cell_is_numeral(mc_span_of(heading))) && has_cell(line, heading);
    }
    return content.has_number ? found == sought && (indexed || found > 1) : found > 0;
}

/* Words are no sign of a header among categories, so it takes all the headings that are sought. */
static bool has_category_headings(mc_span line, const mc_columns *training)
{
    enum { SOUGHT = 8 };
    bool all =
        training->count == 0 || has_cell(line, training->headings.text[training->positions[0]]);
    for (size_t j = 0; j < mc_min(training->category_count, SOUGHT); j++)
        all &= has_cell(line, training->headings.text[training->categories[j].position]);
    return all;
}

static bool has_level_or_date(mc_span line, const mc_columns *training)
{
    while (line.size > 0) {
        const mc_span cell = mc_span_trim(mc_span_take(&line, ",;\t\""));
        if (mc_is_known_level(cell, training) || (training->dates != NULL && mc_is_date(cell)))
            return true;
    }
    return false;
}

/* Without headings to go by, a header is words in several cells. */
static bool is_header(mc_span line, const mc_columns *training)
{
    const line_content content = content_of(line);
    if (training->headings.count > 0)
        return training->category_count > 0 ? has_category_headings(line, training)
                                            : has_known_headings(line, content, training);
    mc_span rest = line;
    return !content.may_be_item && !has_level_or_date(line, training) &&
           mc_span_take(&rest, ",;\t").size < line.size;
}

static mc_header classify_first_row(const mc_records *records, mc_span line,
                                    const mc_columns *training, const mc_context *context)
{
    const bool keeps_going = mc_keeps_going(records->source);
    mc_span rest = line;
    const mc_span first = mc_span_unquote(mc_span_take(&rest, ",;\t"));
    if (mc_is_item_heading(first) && rest.size > 0 &&
        (training == NULL || !mc_is_known_level(first, training)))
        return MC_HEADER_PRESENT;
    if (training == NULL)
        return MC_HEADER_GUESS;
    if (!is_header(line, training))
        return keeps_going ? MC_HEADER_ABSENT : MC_HEADER_GUESS;
    if (keeps_going && training->headings.count == 0)
        mc_note(context,
                "%s:%zu: this line is read as a header; if it is an item, give --no-header",
                mc_source_name(records->source), records->next.lines);
    return MC_HEADER_PRESENT;
}

mc_status mc_text_limit_sample(mc_text_table *table, mc_header *header, mc_context *context)
{
    mc_records *records = &table->records;
    const mc_batch *batch = mc_source_batch(records->source);
    const mc_position origin = records->next;
    mc_header known = *header;
    bool has_item = false, stops = false;
    records->sample_end = 0;
    for (size_t rows = 0; batch != NULL && (batch->ends_at_pause || batch->keep_going);) {
        stops = has_item && table->began_badly;
        if (has_item && !stops)
            MC_TRY(mc_input_pauses(records->source, records->next.offset, &stops, context));
        if (stops || mc_sample_is_full(rows, records->next.offset))
            break;
        mc_span line;
        MC_TRY(mc_records_line(records, &line, context));
        const mc_line_kind kind = mc_records_kind(records, line);
        if (kind == MC_LINE_END)
            break;
        if (kind != MC_LINE_ROW)
            continue;
        if (rows++ == 0 && known == MC_HEADER_GUESS)
            known = classify_first_row(records, line, table->input->training, context);
        if (known != MC_HEADER_GUESS) {
            has_item = known == MC_HEADER_ABSENT || rows > 1;
        } else if (!has_item) {
            const line_content content = content_of(line);
            has_item = content.may_be_item || mc_reads_text(table->input);
            /* A word above a missing value is a header. The sample has no number to show it. */
            known = rows == 2 && has_item && !content.has_number ? MC_HEADER_PRESENT : known;
        }
    }
    records->sample_end = stops ? records->next.offset : 0;
    if (stops || mc_keeps_going(records->source))
        *header = known;
    records->next = origin;
    return MC_OK;
}

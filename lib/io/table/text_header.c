/* Telling a header from data where the rows need have no numbers. */
#include "io/table/column_list.h"
#include "io/table/text_table.h"
#include "io/text/date.h"
#include "io/text/metadata.h"

static bool are_equal(mc_span a, mc_span b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* True if a list has a heading in it, and if a row is given, one that stands in that row. */
static bool lists_heading(const char *list, const char *keyword, const mc_sample_row *row)
{
    while (list != NULL) {
        const mc_span entry = mc_take_entry(&list);
        mc_span ends[2];
        mc_split_range(entry, ends);
        if (mc_span_is(entry, keyword) ||
            (mc_span_digits(ends[0]) == ends[0].size && mc_span_digits(ends[1]) == ends[1].size))
            continue;
        for (size_t i = 0; row != NULL && i < row->filled; i++)
            if (are_equal(entry, mc_sample_field(row, i)))
                return true;
        if (row == NULL)
            return true;
    }
    return false;
}

bool mc_asks_for_heading(const mc_table_input *input, const mc_sample_row *row)
{
    const mc_metadata *metadata = mc_source_metadata(input->source);
    bool asks = lists_heading(input->options.categorical, MC_TEXT_WORD, row);
    for (size_t role = 0; metadata != NULL && role < MC_METADATA_ROLES; role++)
        asks |= lists_heading(metadata->columns[role].where, MC_FILE_WORD, row);
    return asks;
}

static bool row_has(const mc_sample_row *row, const char *text)
{
    for (size_t i = 0; i < row->count; i++)
        if (mc_span_is(mc_sample_field(row, i), text))
            return true;
    return false;
}

static bool has_category_headings(const mc_sample_row *row, const mc_columns *training)
{
    enum { SOUGHT = 8 };
    bool all = training->headings.count > 0 && row->texts > 0;
    for (size_t j = 0; all && j < mc_min(training->category_count, SOUGHT); j++)
        all = row_has(row, training->headings.text[training->categories[j].position]);
    return all &&
           (training->count == 0 || row_has(row, training->headings.text[training->positions[0]]));
}

/* True if a cell of the top row is what a cell of data would be: a gap, a level of the training
 * table, a date in a column of dates, or the same as one below it. */
static bool is_like_data(const mc_sample *sample, size_t top, size_t field,
                         const mc_table_input *input)
{
    const mc_columns *training = input->training;
    const mc_span cell = mc_sample_field(&sample->rows[top], field);
    if (cell.size == 0 && field == 0)
        return false;
    if (mc_is_gap(cell) || (training != NULL && mc_is_known_level(cell, training)))
        return true;
    const bool date = (input->options.automatic || (training != NULL && training->dates != NULL)) &&
                      mc_is_date(cell);
    for (size_t i = top + 1; i < sample->count; i++) {
        const mc_span below = mc_sample_field(&sample->rows[i], field);
        if (are_equal(cell, below) || (date && mc_is_date(below)))
            return true;
    }
    return false;
}

static mc_header guess_by_levels(const mc_sample *sample, size_t top, const mc_table_input *input,
                                 const mc_context *context)
{
    enum { CONVINCING = 3 };
    const mc_columns *training = input->training;
    const mc_sample_row *row = &sample->rows[top];
    size_t alike = 0;
    bool labelled = false;
    for (size_t i = 0; i < row->filled && alike < CONVINCING; i++) {
        const bool like_data = is_like_data(sample, top, i, input);
        alike += like_data;
        labelled |= !like_data && mc_is_label_heading(mc_sample_field(row, i));
    }
    const bool lone_item = training != NULL && (row->count == 1 || top + 1 == sample->count);
    const bool data = !labelled && (alike >= CONVINCING || 2 * alike >= row->filled || lone_item);
    if (!data && sample->numeric_rows > 0)
        return MC_HEADER_GUESS;
    const bool doubtful =
        data ? training == NULL && alike < mc_min(CONVINCING, row->filled)
             : !labelled && (alike > 0 || training != NULL || sample->numeric_rows == 0);
    if (doubtful)
        mc_note(context, "%s: the first row is read as %s", mc_source_name(sample->source),
                data ? "data; give --header if it names the columns"
                     : "the header; give --no-header if it is data");
    return data ? MC_HEADER_ABSENT : MC_HEADER_PRESENT;
}

mc_header mc_guess_text_header(const mc_table_input *input, const mc_sample *sample,
                               const mc_context *context)
{
    const mc_columns *training = input->training;
    size_t top = 0;
    while (top + 1 < sample->count && sample->width > 2 && sample->rows[top].filled == 1 &&
           sample->rows[top].texts == 1 && !is_like_data(sample, top, 0, input))
        top++;
    const mc_sample_row *row = &sample->rows[top];
    if (mc_asks_for_heading(input, row) && (training == NULL || sample->count > 1))
        return MC_HEADER_PRESENT;
    if (!mc_reads_text(input))
        return MC_HEADER_GUESS;
    if (training != NULL && has_category_headings(row, training))
        return MC_HEADER_PRESENT;
    if (row->numbers == 0)
        return guess_by_levels(sample, top, input, context);
    return mc_is_item_heading(mc_sample_field(row, 0)) && is_like_data(sample, top, 0, input)
               ? MC_HEADER_ABSENT
               : MC_HEADER_GUESS;
}

mc_status mc_try_spaced_words(const mc_table_input *input, mc_records *records, mc_sample *sample,
                              mc_context *context)
{
    enum { FEWEST_COLUMNS = 3 }; /* two words are more likely one name */
    const mc_columns *training = input->training;
    if (!mc_reads_text(input) || sample->width > 1 ||
        (training != NULL && training->count + training->category_count == 1))
        return MC_OK;
    const char separator = records->separator;
    records->separator = MC_SPACES;
    MC_TRY(mc_sample_take(sample, records, context));
    bool regular = sample->width >= (training != NULL ? 2 : FEWEST_COLUMNS);
    for (size_t i = 0; i < sample->count; i++)
        regular &= sample->rows[i].count == sample->width;
    if (regular)
        return MC_OK;
    records->separator = separator;
    return mc_sample_take(sample, records, context);
}

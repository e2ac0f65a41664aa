/* Settling how to read a text table, from a sample of its first rows. */
#include "io/table/column_list.h"
#include "io/table/text_table.h"

#include "io/text/metadata.h"

/* Gives a slot to each field that is taken as text. */
static mc_status assign_slots(mc_text_table *table, mc_context *context)
{
    const mc_text_fields *text = &table->input->text;
    const size_t width = table->input->columns.file_width;
    table->slot_count = 0;
    if (text->count == 0)
        return MC_OK;
    table->slots = mc_allocate(width, sizeof *table->slots, context);
    if (table->slots == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < width; i++)
        table->slots[i] = MC_NO_FIELD;
    for (size_t i = 0; i < text->count; i++) {
        const size_t field = text->fields[i];
        if (field >= width || table->slots[field] != MC_NO_FIELD)
            continue;
        table->slots[field] = table->slot_count++;
        if (table->targets[field] == MC_FIELD_WATCHED)
            table->targets[field] = MC_FIELD_SKIPPED;
    }
    return MC_OK;
}

static mc_status assign_targets(mc_text_table *table, mc_context *context)
{
    const mc_table_input *input = table->input;
    const mc_columns *columns = &input->columns;
    const mc_layout *layout = &table->layout;
    table->targets = mc_allocate(columns->file_width, sizeof *table->targets, context);
    if (table->targets == NULL)
        return MC_NO_MEMORY;
    const bool by_default =
        input->training == NULL && input->options.keep == NULL && input->options.drop == NULL;
    for (size_t i = 0; i < columns->file_width; i++) {
        const bool known = (i == 0 && layout->has_index) ||
                           (i < layout->headings.count &&
                            mc_is_label_heading(mc_span_of(layout->headings.text[i])));
        table->targets[i] = by_default && !known ? MC_FIELD_WATCHED : MC_FIELD_SKIPPED;
    }
    for (size_t i = 0; i < columns->count; i++)
        table->targets[columns->positions[i]] = i;
    /* In a sample of a row or two, what passed for a row name may be a bad first value. */
    const mc_columns *training = input->training;
    if (training != NULL && table->records.sample_end > 0 && layout->headings.count == 0 &&
        columns->count > 0 && training->category_count == 0 && training->positions[0] == 0 &&
        columns->positions[0] == 1 && layout->width + 1 == training->file_width)
        table->targets[0] = MC_FIELD_WATCHED;
    table->names_rows = mc_first_column_names_rows(input, layout);
    return assign_slots(table, context);
}

/* True if a list of columns has a name in it. */
static bool lists_names(const char *list)
{
    return list != NULL && list[strspn(list, "0123456789,- ")] != '\0';
}

/* A comment that may be prose is a header only if something asks for columns by name. */
static mc_status take_comment_header(mc_text_table *table, const mc_sample *sample,
                                     mc_context *context)
{
    const mc_table_options *options = &table->input->options;
    const mc_columns *training = table->input->training;
    MC_AUTO_NAMES mc_names headings = {0};
    bool taken;
    MC_TRY(mc_read_comment_header(&table->records, sample, table->layout.width, &headings, &taken,
                                  context));
    if (training != NULL)
        taken =
            training->headings.count > 0 &&
            mc_names_find(
                &headings,
                training->headings.text[training->count > 0 ? training->positions[0]
                                                            : training->categories[0].position]) <
                headings.count;
    if (taken || (training == NULL && (lists_names(options->keep) || lists_names(options->drop) ||
                                       mc_asks_for_heading(table->input, NULL))))
        table->layout.headings = mc_names_take(&headings);
    table->layout.has_comment_header = table->layout.headings.count > 0;
    return MC_OK;
}

static mc_status find_layout(mc_text_table *table, mc_sample *sample, mc_context *context)
{
    mc_records *records = &table->records;
    mc_table_input *input = table->input;
    const bool is_matrix = input->options.role != MC_DATA_TABLE;
    mc_header header = input->options.header;
    MC_TRY(mc_text_limit_sample(table, &header, context));
    MC_TRY(mc_choose_separator(records, true, sample, context));
    if (sample->count == 0)
        return mc_fail_at(context, mc_source_location(input->source), "the input is empty");
    table->like_phylip = mc_looks_like_phylip(mc_source_buffered(input->source));
    if (input->options.header != MC_HEADER_ABSENT)
        MC_TRY(mc_try_aligned(records, sample, context));
    MC_TRY(mc_try_spaced_words(input, records, sample, context));
    input->separator = records->separator;
    input->form = records->separator == '\t' ? MC_TSV : MC_CSV;
    MC_TRY(mc_check_not_sparse(sample, context));
    if (header == MC_HEADER_GUESS)
        header = mc_guess_text_header(input, sample, context);
    MC_TRY(mc_layout_find(&table->layout, sample, header, is_matrix, context));
    if (table->layout.headings.count == 0 && input->options.header == MC_HEADER_GUESS &&
        (!is_matrix || input->options.may_be_data))
        MC_TRY(take_comment_header(table, sample, context));
    return mc_check_separator(table, sample, context);
}

/* True if some cell of a column passes the test, below the header of the sample. */
static bool has_cell(const mc_text_table *table, const mc_sample *sample, size_t column,
                     bool (*test)(mc_span cell))
{
    for (size_t i = table->layout.first_row; i < sample->count; i++)
        if (test(mc_sample_field(&sample->rows[i], column)))
            return true;
    return false;
}

/* A fraction among words is more likely a measurement than a name. */
static bool is_mostly_text(const mc_text_table *table, const mc_sample *sample, size_t column)
{
    size_t texts = 0, numbers = 0;
    for (size_t i = table->layout.first_row; i < sample->count; i++) {
        const mc_span cell = mc_sample_field(&sample->rows[i], column);
        const bool numeral = mc_cell_is_numeral(cell);
        if (numeral && mc_span_digits(cell) < cell.size)
            return false;
        texts += mc_cell_is_text(cell);
        numbers += numeral;
    }
    return texts > numbers;
}

/* True if there are more words than slips would explain. The screening of the whole column then
 * tells whether they are codes. */
static bool has_many_words(const mc_text_table *table, const mc_sample *sample, size_t column)
{
    enum { NUMBERS_FOR_A_WORD = 20 };
    size_t words = 0, numbers = 0;
    for (size_t i = table->layout.first_row; i < sample->count; i++) {
        const mc_span cell = mc_sample_field(&sample->rows[i], column);
        words += mc_cell_is_text(cell) && !mc_cell_is_amount(cell);
        numbers += mc_cell_is_numeral(cell);
    }
    return words > 1 && words * NUMBERS_FOR_A_WORD > numbers;
}

static bool is_no_gap(mc_span cell)
{
    return !mc_is_gap(cell);
}

static bool is_no_numeral(mc_span cell)
{
    return !mc_cell_is_numeral(cell);
}

/* Says what each column is taken to hold, where the sample leaves room for doubt. */
static void settle_content(mc_text_table *table, const mc_sample *sample, const mc_context *context)
{
    const mc_table_input *input = table->input;
    mc_layout *layout = &table->layout;
    const bool wants_text = mc_wants_text(&input->options, &layout->headings);
    const bool allow_missing = input->options.allow_missing;
    for (size_t i = 0; i < layout->width; i++) {
        mc_content *content = &layout->content[i];
        if (input->options.automatic) {
            if (*content == MC_HOLDS_NOTHING ||
                (*content == MC_HOLDS_NUMBERS && has_many_words(table, sample, i)))
                *content = MC_HOLDS_TEXT;
        } else if (*content == MC_HOLDS_NUMBERS && wants_text && is_mostly_text(table, sample, i)) {
            *content = MC_HOLDS_TEXT;
            mc_note(context, "%s: column %s has mostly words, so its numbers are read as words too",
                    mc_source_name(input->source), mc_name_column(&layout->headings, i).text);
        }
        /* Prices or percentages are meant as numbers. Taken for such, they are refused at their
         * first cell, where as text they would be left out. */
        if (*content == MC_HOLDS_AMOUNTS)
            *content = input->training == NULL ? MC_HOLDS_NUMBERS : MC_HOLDS_TEXT;
        if (*content != MC_HOLDS_NOTHING)
            continue;
        /* Among categories, None is a word like any other. And a column that begins with many
         * missing values may have numbers, or words, further down. */
        if (wants_text &&
            (has_cell(table, sample, i, is_no_gap) || !(sample->whole || allow_missing)))
            *content = MC_HOLDS_TEXT;
        else if (!sample->whole && allow_missing)
            *content = MC_HOLDS_NUMBERS;
    }
    if (layout->has_item_heading && input->options.keep == NULL &&
        has_cell(table, sample, 0, allow_missing ? mc_cell_is_text : is_no_numeral))
        layout->content[0] = MC_HOLDS_TEXT;
}

mc_status mc_text_settle(mc_text_table *table, mc_context *context)
{
    mc_table_input *input = table->input;
    mc_records *records = &table->records;
    mc_layout *layout = &table->layout;
    MC_AUTO_SAMPLE mc_sample sample = {0};
    MC_TRY(find_layout(table, &sample, context));
    /* Among a few rows, empty last fields may be missing values in columns that later rows fill. */
    if (records->sample_end > 0 && input->training != NULL && layout->headings.count == 0 &&
        layout->padded_width == input->training->file_width)
        layout->width = layout->padded_width;
    settle_content(table, &sample, context);
    MC_TRY(mc_columns_choose(input, layout, context));
    /* Beside words, 007 and 7 may well be different codes. */
    for (size_t j = 0; j < input->columns.category_count; j++) {
        mc_category *category = &input->columns.categories[j];
        category->numeric &= !has_cell(table, &sample, category->position, mc_cell_is_text);
    }
    table->decimal_mark = records->separator == ',' || records->separator == MC_SPACES ? '.' : 0;
    MC_TRY(mc_check_numbers(table, &sample, context));
    table->first_line = sample.rows[layout->first_row].start.lines + 1;
    table->skipped = (mc_skipped){input->columns.file_width == 1,
                                  input->options.allow_missing || mc_reads_text(input)};
    records->next = layout->body;
    MC_TRY(assign_targets(table, context));
    records->sample_end = 0;
    records->keep_empty = mc_source_obeys(input->source, MC_KEEP_EMPTY);
    return MC_OK;
}

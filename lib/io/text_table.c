#include "io/text_table.h"

#include "io/text.h"
#include "io/text_doubts.h"

#include <stdlib.h>

/* A column of nothing but prices or percentages is meant as numbers. Taken for such, it is refused
 * at its first cell, where as text it would be left out. */
static mc_status count_amounts_as_numbers(mc_text_table *table, const mc_sample *sample,
                                          mc_context *context)
{
    mc_layout *layout = &table->layout;
    MC_AUTO bool *has_words = mc_allocate(layout->width, sizeof *has_words, context);
    if (has_words == NULL)
        return MC_NO_MEMORY;
    size_t undecided = 0;
    for (size_t i = 0; i < layout->width; i++)
        undecided += layout->content[i] == MC_HOLDS_TEXT;
    for (size_t row = layout->first_row; row < sample->count && undecided > 0; row++) {
        MC_TRY(mc_records_seek(&table->records, sample->rows[row].start, context));
        for (size_t i = 0; i < mc_min(layout->width, table->records.count); i++) {
            const mc_span text = table->records.fields[i];
            if (layout->content[i] != MC_HOLDS_TEXT || has_words[i])
                continue;
            has_words[i] = mc_cell_read(text).kind == MC_CELL_TEXT && !mc_cell_is_amount(text);
            undecided -= has_words[i];
        }
    }
    for (size_t i = 0; i < layout->width; i++)
        if (layout->content[i] == MC_HOLDS_TEXT && !has_words[i])
            layout->content[i] = MC_HOLDS_NUMBERS;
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
    const bool unasked =
        input->training == NULL && input->options.keep == NULL && input->options.drop == NULL;
    for (size_t i = 0; i < columns->file_width; i++) {
        const bool known = (i == 0 && layout->has_index) ||
                           (i < layout->headings.count &&
                            mc_is_label_heading(mc_span_of(layout->headings.text[i])));
        table->targets[i] = unasked && !known ? MC_FIELD_WATCHED : MC_FIELD_SKIPPED;
    }
    for (size_t i = 0; i < columns->count; i++)
        table->targets[columns->positions[i]] = i;
    table->names_rows = table->targets[0] >= MC_FIELD_WATCHED &&
                        (layout->has_index || layout->content[0] == MC_HOLDS_TEXT);
    return MC_OK;
}

static mc_status open_text(void *state, mc_table_input *input, mc_context *context)
{
    mc_text_table *table = state;
    mc_records *records = &table->records;
    mc_layout *layout = &table->layout;
    const mc_place place = mc_source_place(input->source);
    table->input = input;
    records->source = input->source;
    MC_AUTO_SAMPLE mc_sample sample = {0};
    MC_TRY(mc_text_begin(input->source, context));
    MC_TRY(mc_choose_separator(records, true, &sample, context));
    if (sample.count == 0)
        return mc_fail_at(context, place, "the input is empty");
    input->form = records->separator == '\t' ? MC_TSV : MC_CSV;
    MC_TRY(mc_doubt_sparse(records, &sample, context));
    MC_TRY(mc_layout_find(layout, &sample, records, input->options.header, context));
    MC_TRY(mc_doubt_separator(table, &sample, context));
    if (input->training == NULL)
        MC_TRY(count_amounts_as_numbers(table, &sample, context));
    /* A column that begins with a long gap may have numbers further down. */
    for (size_t i = 0; i < layout->width && !sample.whole && input->options.allow_missing; i++)
        if (layout->content[i] == MC_HOLDS_NOTHING)
            layout->content[i] = MC_HOLDS_NUMBERS;
    MC_TRY(mc_columns_choose(&input->columns, layout, &input->options, input->training, place,
                             context));
    table->decimal_mark = records->separator == ',' || records->separator == MC_SPACES ? '.' : 0;
    MC_TRY(mc_doubt_numbers(table, &sample, context));
    records->next = sample.rows[layout->first_row].start;
    table->first_line = records->next.lines + 1;
    return assign_targets(table, context);
}

static mc_status read_text(void *state, mc_table_input *input, mc_rows *rows, mc_context *context)
{
    rows->columns = input->columns.count;
    for (bool ended = false; !ended && rows->count < rows->limit;)
        MC_TRY(mc_text_block(state, rows, &ended, context));
    return MC_OK;
}

static void clear_text(void *state)
{
    mc_text_table *table = state;
    mc_records_clear(&table->records);
    mc_layout_clear(&table->layout);
    free(table->targets);
}

const mc_table_format mc_text_format = {sizeof(mc_text_table), open_text, read_text, clear_text};

#include "io/text_table.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_sparse_entry(mc_span field)
{
    const char *colon = memchr(field.data, ':', field.size);
    size_t index;
    return colon != NULL &&
           mc_span_to_size((mc_span){field.data, (size_t)(colon - field.data)}, &index);
}

/* Read as a table, LIBSVM's rows would give their labels and nothing else. */
static mc_status refuse_sparse(mc_records *records, const mc_sample *sample, mc_context *context)
{
    if (records->separator != MC_SPACES)
        return MC_OK;
    MC_TRY(mc_records_seek(records, sample->rows[0].start, context));
    size_t field = 1;
    while (field < records->count && is_sparse_entry(records->fields[field]))
        field++;
    if (field == 1 || field < records->count)
        return MC_OK;
    return mc_fail_at(context, mc_records_place(records, 1),
                      "'%s' looks like an entry of LIBSVM's sparse form; kgram reads it with "
                      "--from libsvm",
                      mc_excerpt_of(records->fields[1]).text);
}

/* Between tabs, 1,065 beside 985 could be a thousand or a little over one. */
static mc_status refuse_doubtful_commas(mc_text_table *table, const mc_sample *sample,
                                        mc_context *context)
{
    mc_records *records = &table->records;
    const mc_columns *columns = &table->input->columns;
    mc_place doubt = {0};
    mc_excerpt example = {""};
    bool whole_numbers = false;
    for (size_t row = table->layout.first_row; row < sample->count; row++) {
        MC_TRY(mc_records_seek(records, sample->rows[row].start, context));
        for (size_t i = 0; i < columns->count; i++) {
            const mc_span text = mc_records_field(records, columns->positions[i]);
            size_t number;
            whole_numbers |= mc_span_to_size(text, &number);
            if (mc_cell_read(text).kind != MC_CELL_COMMA_NUMBER)
                continue;
            if (!mc_cell_looks_grouped(text))
                return MC_OK;
            if (doubt.file == NULL) {
                doubt = mc_records_place(records, columns->positions[i]);
                example = mc_excerpt_of(text);
            }
        }
    }
    if (doubt.file == NULL || !whole_numbers)
        return MC_OK;
    return mc_fail_at(context, doubt,
                      "'%s' may have a decimal comma or a thousands separator; save the numbers "
                      "with decimal points and no grouping",
                      example.text);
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
    MC_TRY(refuse_sparse(records, &sample, context));
    MC_TRY(mc_layout_find(layout, &sample, records, input->options.header, context));
    /* A column that begins with a long gap may have numbers further down. */
    for (size_t i = 0; i < layout->width && !sample.whole && input->options.allow_missing; i++)
        if (layout->content[i] == MC_HOLDS_NOTHING)
            layout->content[i] = MC_HOLDS_NUMBERS;
    MC_TRY(mc_columns_choose(&input->columns, layout, &input->options, input->training, place,
                             context));
    if (records->separator == '\t')
        MC_TRY(refuse_doubtful_commas(table, &sample, context));
    records->next = sample.rows[layout->first_row].start;
    table->first_line = records->next.lines + 1;
    table->decimal_mark = records->separator == ',' || records->separator == MC_SPACES ? '.' : 0;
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

/* Reading an ARFF file as a table whose nominal attributes are categories. */
#include "io/arff/arff.h"
#include "io/table/column_list.h"
#include "io/table/rows.h"
#include "io/text/date.h"
#include "io/text/metadata.h"
#include "io/text/number.h"

#include <stdio.h>

typedef struct {
    mc_arff arff;
    bool names_rows; /* the first attribute does */
} arff_reader;

/* True if every value is a number in its plainest spelling, so that no two are equal in value. */
static bool are_plain_numbers(const mc_interner *values)
{
    for (uint32_t i = 0; i < values->count; i++) {
        const mc_span text = mc_interned_span(values, i);
        double number;
        if (!mc_number_parse(text.data, text.size, &number) ||
            !mc_span_is(text, mc_format_number(number == 0 ? 0 : number, 0).text))
            return false;
    }
    return values->count > 0;
}

static mc_status open_arff(void *state, mc_table_input *input, mc_context *context)
{
    arff_reader *reader = state;
    const mc_arff *arff = &reader->arff;
    MC_TRY(mc_arff_read_header(&reader->arff, input->source, context));
    MC_AUTO mc_content *content = mc_allocate(arff->width, sizeof *content, context);
    MC_AUTO bool *nominal = mc_allocate(arff->width, sizeof *nominal, context);
    if (content == NULL || nominal == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < arff->width; i++) {
        const mc_attribute *attribute = &arff->attributes[i];
        nominal[i] = attribute->type == MC_ARFF_NOMINAL;
        content[i] = attribute->type == MC_ARFF_NUMERIC || are_plain_numbers(&attribute->values)
                         ? MC_HOLDS_NUMBERS
                         : MC_HOLDS_TEXT;
    }
    const mc_layout layout = {arff->width, arff->width, content, arff->names,
                              .declared_categories = nominal};
    MC_TRY(mc_columns_choose(input, &layout, context));
    const mc_columns *columns = &input->columns;
    if (input->training == NULL && columns->target_count == 1)
        mc_source_metadata(input->source)->has_nominal_target = nominal[columns->reserved[0]];
    reader->names_rows = mc_first_column_names_rows(input, &layout);
    return MC_OK;
}

static mc_status read_number(const mc_arff *arff, const mc_table_input *input, size_t index,
                             double *value, mc_context *context)
{
    const size_t field = input->columns.positions[index];
    const char *fault = NULL;
    if (mc_column_is_date(input->training, index)) {
        fault = mc_date_read(arff->cells[field], value) ? NULL : MC_DATE_FAULT;
    } else if (arff->attributes[field].type == MC_ARFF_NUMERIC) {
        *value = arff->numbers[field];
    } else {
        /* An attribute of another type is read as numbers if -f or the training table says so. */
        const mc_cell cell = mc_cell_read(arff->cells[field]);
        *value = cell.value;
        fault = cell.kind == MC_CELL_TEXT || cell.kind > MC_CELL_NUMBER ? "is not a number" : NULL;
    }
    if (fault == NULL && mc_value_fault(*value, &input->options) == NULL)
        return MC_OK;
    const mc_location location = {mc_source_name(arff->lines.source), arff->lines.count, field + 1};
    char what[sizeof(mc_excerpt) + sizeof(mc_column_name) + sizeof "'' in column "];
    snprintf(what, sizeof what, "'%s' in column %s", mc_excerpt_of(arff->cells[field]).text,
             mc_name_column(&arff->names, field).text);
    return fault != NULL ? mc_fail_at(context, location, "%s %s", what, fault)
                         : mc_fail_value(*value, what, &input->options, location, context);
}

static mc_status read_row(arff_reader *reader, mc_span line, mc_table_input *input, mc_rows *rows,
                          mc_context *context)
{
    const mc_arff *arff = &reader->arff;
    const mc_status parsed = mc_arff_parse_row(&reader->arff, line, context);
    /* A gap keeps what cells it has. */
    if (parsed != MC_OK && !(parsed == MC_BAD_DATA && mc_keeps_going(input->source)))
        return parsed;
    for (size_t i = 0; i < input->text.count; i++)
        if (input->text.fields[i] < MC_LABEL_FIELD)
            input->text.cells[i] = arff->cells[input->text.fields[i]];
    bool wanted;
    MC_TRY(mc_add_metadata(input, arff->lines.count, &wanted, context));
    if (parsed != MC_OK || !wanted)
        return parsed;
    MC_TRY(mc_rows_reserve(rows, 1, context));
    for (size_t j = 0; j < rows->columns; j++)
        MC_TRY(read_number(arff, input, j, mc_rows_end(rows) + j, context));
    return mc_end_row(input, arff->lines.count, reader->names_rows ? &arff->cells[0] : NULL, rows,
                      context);
}

static mc_status read_arff(void *state, mc_table_input *input, mc_rows *rows, mc_context *context)
{
    arff_reader *reader = state;
    rows->columns = input->columns.count;
    rows->categories = mc_defining_columns(input)->category_count;
    while (rows->count < rows->limit) {
        bool ends;
        mc_passage line = {0};
        MC_TRY(mc_batch_ends(input->source, 0, rows->count, &ends, context));
        if (!ends)
            MC_TRY(mc_lines_next_whole(&reader->arff.lines, &line, context));
        if (line.text.data == NULL)
            break;
        if (mc_is_percent_comment(line.text))
            continue;
        const mc_status status = read_row(reader, line.text, input, rows, context);
        MC_TRY(mc_batch_forgive(input->source, rows->count, status, context));
    }
    return MC_OK;
}

static void clear_arff(void *state)
{
    mc_arff_clear(&((arff_reader *)state)->arff);
}

const mc_table_format mc_arff_format = {sizeof(arff_reader), open_arff, read_arff, clear_arff};

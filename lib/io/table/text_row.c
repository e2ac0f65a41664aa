/* Reading one row of a text table cell by cell, and saying what is wrong with it. */
#include "io/table/text_table.h"

#include "io/text/batch.h"
#include "io/text/date.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[2 * sizeof(mc_excerpt) + 32];
} description;

static description describe(const mc_text_table *table, size_t field)
{
    const mc_span text = mc_records_field(&table->records, field);
    const mc_names *headings = &table->layout.headings;
    description cell = {"an empty cell"};
    if (text.size > 0)
        snprintf(cell.text, sizeof cell.text, "'%s'", mc_excerpt_of(text).text);
    const size_t size = strlen(cell.text);
    if (field < headings->count && headings->text[field][0] != '\0')
        snprintf(cell.text + size, sizeof cell.text - size, " in column '%s'",
                 mc_excerpt_of(mc_span_of(headings->text[field])).text);
    return cell;
}

static mc_status fail_cell(const mc_text_table *table, size_t field, const char *fault,
                           mc_context *context)
{
    return mc_fail_at(context, mc_records_location(&table->records, field), "%s %s",
                      describe(table, field).text, fault);
}

/* Adds to the message of a failure on the first row, which may have been meant as a header. */
static mc_status suggest_header(const mc_text_table *table, mc_status status, mc_context *context)
{
    if (table->layout.headings.count > 0 || table->input->options.header != MC_HEADER_GUESS ||
        table->records.start.lines + 1 != table->first_line)
        return status;
    return mc_fail(context, status, "%s; if this row names the columns, give --header",
                   context->message);
}

static mc_status check_decimal_mark(mc_text_table *table, size_t field, mc_cell_kind kind,
                                    mc_context *context)
{
    const mc_span text = mc_records_field(&table->records, field);
    const char mark = kind == MC_CELL_COMMA_NUMBER ? ',' : '.';
    if (!mc_span_has(text, mark) || mark == table->decimal_mark)
        return MC_OK;
    if (table->decimal_mark == 0) {
        table->decimal_mark = mark;
        return MC_OK;
    }
    return fail_cell(table, field,
                     mark == ','
                         ? "has a decimal comma or a thousands separator, but this table "
                           "takes decimal points; save the numbers with points and no grouping"
                         : "has a decimal point or a thousands separator, but other numbers "
                           "have decimal commas; save them with one mark and no grouping",
                     context);
}

static mc_status read_value(mc_text_table *table, size_t field, double *value, mc_context *context)
{
    const mc_table_options *options = &table->input->options;
    const mc_span text = mc_records_field(&table->records, field);
    const bool date = mc_column_is_date(table->input->training, table->targets[field]);
    if (date && !mc_date_read(text, value))
        return suggest_header(table, fail_cell(table, field, MC_DATE_FAULT, context), context);
    if (date && mc_value_fault(*value, options) == NULL)
        return MC_OK;
    const mc_cell cell = date ? (mc_cell){MC_CELL_MISSING, *value} : mc_cell_read(text);
    if (cell.kind == MC_CELL_TEXT) {
        const char *fault = mc_cell_is_amount(text)
                                ? "is not a number, because of the sign beside it; save plain "
                                  "numbers, or leave the column out"
                            : options->categorical != NULL || options->automatic
                                ? "is not a number, but others there are; mend it, or name the "
                                  "column in --categorical or -x"
                                : "is not a number";
        return suggest_header(table, fail_cell(table, field, fault, context), context);
    }
    if (cell.kind == MC_CELL_GROUPED)
        return fail_cell(table, field, "has thousands separators; save the numbers without them",
                         context);
    if (cell.kind >= MC_CELL_NUMBER)
        MC_TRY(check_decimal_mark(table, field, cell.kind, context));
    *value = cell.value;
    if (mc_value_fault(cell.value, options) == NULL)
        return MC_OK;
    const mc_status status = mc_fail_value(cell.value, describe(table, field).text, options,
                                           mc_records_location(&table->records, field), context);
    return cell.kind < MC_CELL_NUMBER ? suggest_header(table, status, context) : status;
}

static mc_status require_width(const mc_text_table *table, mc_context *context)
{
    if (table->records.filled == 0 && table->records.keep_empty)
        return MC_OK;
    return mc_records_require_width(&table->records, table->input->columns.file_width, context);
}

mc_status mc_text_cells(mc_text_table *table, bool *wanted, mc_context *context)
{
    const mc_text_fields *text = &table->input->text;
    /* A short row must not pass for one without a label. A gap, though, keeps what cells it has. */
    if (!mc_keeps_going(table->records.source))
        MC_TRY(require_width(table, context));
    for (size_t i = 0; i < text->count; i++)
        if (text->fields[i] < MC_LABEL_FIELD)
            text->cells[i] = mc_records_field(&table->records, text->fields[i]);
    return mc_add_metadata(table->input, table->records.start.lines + 1, wanted, context);
}

mc_status mc_text_row(mc_text_table *table, double *row, mc_context *context)
{
    const size_t width = table->input->columns.file_width;
    MC_TRY(require_width(table, context));
    for (size_t field = 0; field < width; field++) {
        const size_t target = table->targets[field];
        if (target < MC_FIELD_WATCHED)
            MC_TRY(read_value(table, field, &row[target], context));
        else if (target == MC_FIELD_WATCHED &&
                 mc_cell_is_numeral(mc_records_field(&table->records, field)))
            return fail_cell(table, field,
                             "is a number, but the rows above have text or gaps there; mend them, "
                             "or leave the column out with -x",
                             context);
    }
    return MC_OK;
}

bool mc_text_is_like_row(const mc_text_table *table)
{
    const mc_records *records = &table->records;
    const size_t width = table->input->columns.file_width;
    if (records->count < width || records->filled > width ||
        !mc_span_begins(records->fields[0], "#"))
        return false;
    for (size_t field = 0; field < width; field++) {
        const mc_span text = mc_span_trim(mc_span_after(records->fields[field], field == 0));
        const mc_cell_kind kind = mc_cell_read(text).kind;
        if (table->targets[field] < MC_FIELD_WATCHED &&
            ((kind == MC_CELL_TEXT &&
              !(mc_column_is_date(table->input->training, table->targets[field]) &&
                mc_is_date(text))) ||
             (field == 0 && kind == MC_CELL_EMPTY)))
            return false;
    }
    return true;
}

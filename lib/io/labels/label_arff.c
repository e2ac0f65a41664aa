/* Taking labels from an attribute of an ARFF file. */
#include "io/arff/arff.h"
#include "io/labels/label_column.h"
#include "io/table/table.h"

static mc_status choose_attribute(mc_label_column *column, const mc_arff *arff, const char *name,
                                  mc_context *context)
{
    mc_label_origin *origin = column->origin;
    column->field = arff->width - 1;
    if (name != NULL)
        MC_TRY(mc_find_label_field(column, name, &arff->names, arff->width,
                                   (mc_location){column->file}, context));
    column->is_nominal =
        origin->noun == NULL && arff->attributes[column->field].type == MC_ARFF_NOMINAL;
    origin->field = column->field;
    origin->heading = mc_excerpt_of(mc_span_of(arff->names.text[column->field]));
    if (mc_is_label_heading(mc_span_of(origin->heading.text)))
        return MC_OK;
    /* kgram reads a nominal attribute as readily as a numeric one. */
    origin->among_numbers = arff->width > 1 && arff->attributes[column->field].type != MC_ARFF_TEXT;
    for (size_t i = 0; name == NULL && i < column->field; i++)
        if (mc_is_label_heading(mc_span_of(arff->names.text[i])))
            origin->label_heading = mc_excerpt_of(mc_span_of(arff->names.text[i]));
    return MC_OK;
}

mc_status mc_label_column_read_arff(mc_label_column *column, mc_source *source, const char *name,
                                    size_t count, mc_context *context)
{
    MC_AUTO_ARFF mc_arff arff = {0};
    MC_TRY(mc_arff_read_header(&arff, source, context));
    MC_TRY(choose_attribute(column, &arff, name, context));
    column->separator = ',';
    column->lines = mc_allocate(count, sizeof *column->lines, context);
    if (column->lines == NULL)
        return MC_NO_MEMORY;
    for (size_t rows = 0;;) {
        mc_passage line;
        MC_TRY(mc_arff_next_line(&arff, &line, context));
        if (line.text.data == NULL)
            return rows == count ? MC_OK
                                 : mc_fail_label_count(column, source, rows, "", count, context);
        if (++rows > count)
            continue;
        MC_TRY(mc_arff_parse_row(&arff, line.text, context));
        const mc_span cell = arff.cells[column->field];
        column->lines[rows - 1] = arff.lines.count;
        if (mc_span_is(cell, "?") && column->origin->first_missing == 0)
            column->origin->first_missing = arff.lines.count;
        MC_TRY(mc_names_add(&column->cells, cell.data, cell.size, context));
    }
}

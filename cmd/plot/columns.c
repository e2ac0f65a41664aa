/* Reading the columns of a table that a plot shows. */
#include "io/text/text.h"
#include "plot/plot.h"

#include <string.h>

/* Moves the named column to the front. A range names no single column, and changes nothing. */
static void move_to_front(mc_table *table, mc_span name)
{
    const mc_columns *columns = &table->columns;
    mc_context quiet = {0};
    size_t position = 0;
    if (mc_find_column(name, &columns->headings, columns->file_width, &position, (mc_location){""},
                       &quiet) != MC_OK)
        return;
    for (size_t i = 0; i < columns->count; i++)
        if (columns->positions[i] == position)
            for (size_t j = i; j > 0; j--) {
                gsl_matrix_swap_columns(table->values, j, j - 1);
                columns->positions[j] = columns->positions[j - 1];
                columns->positions[j - 1] = position;
            }
}

mc_status mc_plot_read_columns(mc_source *source, const mc_table_options *options, bool of_scores,
                               mc_table *table, mc_context *context)
{
    mc_form form;
    MC_TRY(mc_source_form(source, &form, context));
    if (form == MC_LAZY)
        return mc_fail_at(context, mc_source_location(source),
                          "this is not a table; for a kernel give -t heatmap, or run kpca first");
    /* The other headings of --held-out are classes, which may be numbers. */
    mc_span line = {0};
    mc_table_options own = *options;
    if (form != MC_NPY && mc_source_dialect(source).header == MC_HEADER_GUESS && of_scores)
        MC_TRY(mc_text_peek_line(source, &(size_t){0}, &line, context));
    if (mc_span_begins(line, "answer,") || mc_span_begins(line, "answer\t"))
        own.header = MC_HEADER_PRESENT;
    MC_TRY(mc_table_read(source, &own, table, context));
    if (options->keep != NULL)
        move_to_front(table, (mc_span){options->keep, strcspn(options->keep, ",")});
    return MC_OK;
}

const char *mc_plot_heading(const mc_table *table, size_t column)
{
    const mc_columns *columns = &table->columns;
    return columns->headings.count > 0 ? columns->headings.text[mc_column_position(columns, column)]
                                       : "";
}

mc_shown mc_plot_column_name(const mc_table *table, size_t column)
{
    char number[MC_SHOWN_WIDTH];
    snprintf(number, sizeof number, "column %zu", mc_column_position(&table->columns, column) + 1);
    const mc_shown name = mc_show(mc_plot_heading(table, column));
    return name.width > 0 ? name : mc_show(number);
}

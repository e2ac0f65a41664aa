#include "io/format.h"

#include "io/magic.h"
#include "io/number.h"
#include "io/quote.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_DIGITS = 4, GAP = 2 };

static const mc_names *unless_empty(const mc_names *names)
{
    return names != NULL && names->count > 0 ? names : NULL;
}

static mc_status init_table(mc_format *format, mc_context *context)
{
    mc_style *style = &format->style;
    if (style->digits == 0)
        style->digits = TABLE_DIGITS;
    format->widths = mc_allocate(format->columns, sizeof *format->widths, context);
    if (format->widths == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; style->column_names != NULL && j < format->columns; j++)
        format->widths[j] = mc_show(style->column_names->text[j]).width;
    for (size_t i = 0; style->row_names != NULL && i < style->row_names->count; i++)
        format->name_width = mc_max(format->name_width, mc_show(style->row_names->text[i]).width);
    return MC_OK;
}

mc_status mc_format_init(mc_format *format, const mc_style *style, size_t columns,
                         mc_context *context)
{
    *format = (mc_format){.style = *style, .columns = columns};
    format->style.row_names = unless_empty(style->row_names);
    format->style.column_names = unless_empty(style->column_names);
    const size_t cell_size =
        (style->form == MC_CSV || style->form == MC_TSV ? 1 : 2) * (size_t)MC_NUMBER_SIZE;
    format->row_size = 2 * sizeof(mc_shown) + columns * cell_size;
    if (style->form == MC_LAZY)
        return mc_fail(context, MC_BAD_USAGE, "only a whole kernel has a lazy form");
    if (style->form == MC_LIBSVM && style->labels == NULL)
        return mc_fail(context, MC_BAD_USAGE, "the libsvm form needs labels; give -y");
    if (style->digits < 0 || style->digits > MC_MAX_DIGITS)
        return mc_fail(context, MC_BAD_USAGE, "a double has at most %d digits", MC_MAX_DIGITS);
    return style->form == MC_TABLE ? init_table(format, context) : MC_OK;
}

void mc_format_clear(mc_format *format)
{
    free(MC_TAKE(format->widths));
}

void mc_format_measure(mc_format *format, const gsl_matrix *rows)
{
    for (size_t i = 0; i < rows->size1; i++)
        for (size_t j = 0; j < rows->size2; j++) {
            const mc_number_text number =
                mc_format_number(mc_row(rows, i)[j], format->style.digits);
            format->widths[j] = mc_max(format->widths[j], strlen(number.text));
        }
}

static mc_status npy_head(size_t rows, size_t columns, mc_sink *sink, mc_context *context)
{
    /* Version 1.0, then the length of a dictionary padded so that the data is aligned. */
    enum { SIZE = 128, PREFIX = 10 };
    char head[SIZE + 1] = MC_NPY_MAGIC "\x01";
    head[PREFIX - 2] = SIZE - PREFIX;
    char dictionary[SIZE - PREFIX];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<f8', 'fortran_order': False, 'shape': (%zu, %zu), }", rows, columns);
    snprintf(head + PREFIX, sizeof head - PREFIX, "%-*s\n", SIZE - PREFIX - 1, dictionary);
    return mc_sink_write(sink, head, SIZE, context);
}

/* The spaces before a table's cell that is as wide as given. */
static size_t padding(const mc_format *format, size_t column, size_t width)
{
    const size_t gap = column > 0 || format->style.row_names != NULL ? GAP : 0;
    return gap + mc_max(format->widths[column], width) - width;
}

static mc_status table_head(const mc_format *format, mc_sink *sink, mc_context *context)
{
    MC_TRY(mc_sink_print(sink, context, "%*s", (int)format->name_width, ""));
    for (size_t j = 0; j < format->columns; j++) {
        const mc_shown name = mc_show(format->style.column_names->text[j]);
        MC_TRY(mc_sink_print(sink, context, "%*s%s", (int)padding(format, j, name.width), "",
                             name.text));
    }
    return mc_sink_write(sink, "\n", 1, context);
}

static char separator_of(const mc_format *format)
{
    return format->style.form == MC_TSV ? '\t' : ',';
}

mc_status mc_format_head(const mc_format *format, size_t rows, mc_sink *sink, mc_context *context)
{
    const mc_style *style = &format->style;
    if (style->form == MC_NPY)
        return npy_head(rows, format->columns, sink, context);
    if (style->column_names == NULL || style->form == MC_LIBSVM)
        return MC_OK;
    if (style->form == MC_TABLE)
        return table_head(format, sink, context);
    const char separator = separator_of(format);
    for (size_t j = 0; style->header && j < format->columns; j++) {
        MC_TRY(mc_write_heading(sink, style->column_names->text[j], separator, context));
        MC_TRY(mc_sink_write(sink, j + 1 < format->columns ? &separator : "\n", 1, context));
    }
    return MC_OK;
}

static char *put_spaces(char *text, size_t count)
{
    return (char *)memset(text, ' ', count) + count;
}

static char *table_row(const mc_format *format, size_t row, const double *values, char *text)
{
    if (format->style.row_names != NULL) {
        const mc_shown name = mc_show(format->style.row_names->text[row]);
        text = put_spaces(stpcpy(text, name.text), format->name_width - name.width);
    }
    for (size_t j = 0; j < format->columns; j++) {
        const mc_number_text number = mc_format_number(values[j], format->style.digits);
        text = stpcpy(put_spaces(text, padding(format, j, strlen(number.text))), number.text);
    }
    return text;
}

/* LIBSVM reads numeric labels only, so a text label stands as its place in sorted order. */
static char *libsvm_row(const mc_format *format, size_t row, const double *values, char *text)
{
    const mc_labels *labels = format->style.labels;
    const double label =
        labels->values != NULL ? labels->values[row] : (double)(labels->class_of[row] + 1);
    text = stpcpy(mc_number_write(text, label, 0), " 0:");
    text = mc_number_write(text, (double)(row + 1), 0);
    for (size_t j = 0; j < format->columns; j++) {
        *text++ = ' ';
        text = mc_number_write(text, (double)(j + 1), 0);
        *text++ = ':';
        text = mc_number_write(text, values[j], format->style.digits);
    }
    return text;
}

static char *separated_row(const mc_format *format, const double *values, char *text)
{
    const char separator = separator_of(format);
    for (size_t j = 0; j < format->columns; j++) {
        if (j > 0)
            *text++ = separator;
        text = mc_number_write(text, values[j], format->style.digits);
    }
    return text;
}

char *mc_format_row(const mc_format *format, size_t row, const double *values, char *text)
{
    if (format->style.form == MC_TABLE)
        text = table_row(format, row, values, text);
    else if (format->style.form == MC_LIBSVM)
        text = libsvm_row(format, row, values, text);
    else
        text = separated_row(format, values, text);
    *text++ = '\n';
    return text;
}

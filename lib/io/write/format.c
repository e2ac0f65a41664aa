/* The bytes of each form of a matrix. */
#include "io/write/write.h"

#include "io/npy/npy.h"
#include "io/text/number.h"
#include "io/text/quote.h"
#include "io/text/show.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

enum { TABLE_DIGITS = 4, GAP = 2, NAME_SIZE = 2 * sizeof(mc_shown) };

static const mc_names *unless_empty(const mc_names *names)
{
    return names != NULL && names->count > 0 ? names : NULL;
}

/* The names as a table shows them, changed so that the table can be read back. A second space would
 * end the column, so it becomes a no-break space. A name is quoted if it would begin a comment, or
 * if it is empty and marks_empty is set. */
static mc_status show_names(mc_names *shown, const mc_names *names, bool marks_empty,
                            mc_context *context)
{
    MC_AUTO_NAMES mc_names plain = {0};
    if (names != NULL)
        MC_TRY(mc_show_names(&plain, names, context));
    for (size_t i = 0; i < plain.count; i++) {
        const mc_span name = mc_span_trim(mc_span_of(plain.text[i]));
        const bool quoted = (name.size == 0 && marks_empty) || mc_span_begins(name, "#") ||
                            mc_span_begins(name, "```");
        char text[NAME_SIZE], *end = stpcpy(text, quoted ? "\"" : "");
        for (const char *at = plain.text[i]; *at != '\0'; at++) {
            const bool second_space = *at == ' ' && end > text && end[-1] == ' ';
            end = second_space ? stpcpy(end, NO_BREAK_SPACE) : mempcpy(end, at, 1);
        }
        stpcpy(end, quoted ? "\"" : "");
        MC_TRY(mc_names_add_text(shown, text, context));
    }
    return MC_OK;
}

static mc_status init_table(mc_format *format, mc_context *context)
{
    mc_style *style = &format->style;
    if (style->digits == 0)
        style->digits = TABLE_DIGITS;
    format->widths = mc_allocate(format->columns, sizeof *format->widths, context);
    if (format->widths == NULL)
        return MC_NO_MEMORY;
    MC_TRY(show_names(&format->row_names, style->row_names, true, context));
    bool has_empty = false;
    for (size_t i = 0; i < format->row_names.count; i++)
        has_empty |= style->row_names->text[i][0] == '\0';
    MC_TRY(show_names(&format->column_names, style->column_names, has_empty, context));
    for (size_t j = 0; style->column_names != NULL && j < format->columns; j++)
        format->widths[j] = mc_text_width(mc_span_of(format->column_names.text[j]));
    for (size_t i = 0; i < format->row_names.count; i++)
        format->name_width =
            mc_max(format->name_width, mc_text_width(mc_span_of(format->row_names.text[i])));
    /* A name is padded to the widest, and so is each number to its heading. */
    format->row_size += NAME_SIZE + format->name_width;
    for (size_t j = 0; j < format->columns; j++)
        format->row_size += format->widths[j];
    return MC_OK;
}

mc_status mc_format_init(mc_format *format, const mc_style *style, size_t columns,
                         mc_context *context)
{
    *format = (mc_format){.style = *style, .columns = columns, .entry_size = sizeof(double)};
    format->style.row_names = unless_empty(style->row_names);
    format->style.column_names = unless_empty(style->column_names);
    const size_t cell_size =
        (style->form == MC_CSV || style->form == MC_TSV ? 1 : 2) * (size_t)MC_NUMBER_SIZE;
    format->row_size = (columns + 2) * cell_size;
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
    mc_names_clear(&format->row_names);
    mc_names_clear(&format->column_names);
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
        const char *name = format->column_names.text[j];
        MC_TRY(mc_sink_print(sink, context, "%*s%s",
                             (int)padding(format, j, mc_text_width(mc_span_of(name))), "", name));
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
        return mc_sink_write(sink, mc_npy_head_of(rows, format->columns, format->entry_size).bytes,
                             MC_NPY_HEAD_SIZE, context);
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
        const char *name = format->row_names.text[row];
        text = put_spaces(stpcpy(text, name), format->name_width - mc_text_width(mc_span_of(name)));
    }
    for (size_t j = 0; j < format->columns; j++) {
        const mc_number_text number = mc_format_number(values[j], format->style.digits);
        text = stpcpy(put_spaces(text, padding(format, j, strlen(number.text))), number.text);
    }
    return text;
}

/* LIBSVM reads numeric labels only, so a text label stands as its rank in sorted order. */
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

#include "io/labels/labels.h"

#include "io/labels/label_column.h"
#include "io/table/table.h"
#include "io/text/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void mc_labels_free(mc_labels *labels)
{
    if (labels == NULL)
        return;
    mc_names_clear(&labels->classes);
    free(labels->class_of);
    free(labels->values);
    free(labels);
}

static mc_status read_array(mc_label_column *column, mc_source *source, const char *name,
                            size_t count, mc_context *context)
{
    MC_AUTO_TABLE mc_table table = {0};
    MC_TRY(mc_table_read(source, &(mc_table_options){.allow_missing = true, .sparse = true}, &table,
                         context));
    if (table.values->size1 != count)
        return mc_fail_label_count(column, source, table.values->size1, "", count, context);
    MC_TRY(mc_table_densify(&table, context));
    const gsl_matrix *values = table.values;
    column->field = values->size2 - 1;
    if (name != NULL)
        MC_TRY(mc_find_label_field(column, name, &table.columns.headings, values->size2,
                                   mc_source_location(source), context));
    else if (values->size2 > 1)
        mc_note(context, "%s: the %ss are the last of %zu columns; FILE:N chooses another",
                column->file, mc_label_noun(column->origin), values->size2);
    column->origin->field = column->field;
    column->origin->among_numbers = values->size2 > 1;
    for (size_t i = 0; i < count; i++) {
        const mc_number_text number = mc_format_number(mc_row(values, i)[column->field], 0);
        MC_TRY(mc_names_add_text(&column->cells, number.text, context));
    }
    return MC_OK;
}

static mc_status read_cells(mc_label_column *column, mc_source *source, const char *name,
                            size_t count, mc_context *context)
{
    mc_form form;
    mc_syntax syntax;
    MC_TRY(mc_source_form(source, &form, context));
    MC_TRY(mc_find_syntax(source, &syntax, context));
    if (form == MC_NPY || syntax == MC_SYNTAX_MATRIX_MARKET)
        return read_array(column, source, name, count, context);
    return (syntax == MC_SYNTAX_ARFF ? mc_label_column_read_arff
                                     : mc_label_column_read)(column, source, name, count, context);
}

/* Sets labels->values if the labels are numbers. Among words, NA is one more word. */
static mc_status read_values(mc_labels *labels, const mc_label_column *column, mc_context *context)
{
    MC_AUTO double *values = mc_allocate(column->cells.count, sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    bool words = false, numbers = false;
    for (size_t i = 0; i < column->cells.count; i++) {
        const mc_cell cell = mc_cell_read(mc_span_of(column->cells.text[i]));
        const bool number = mc_label_is_number(column, cell);
        values[i] = cell.value;
        numbers |= number;
        words |= !number && (cell.kind >= MC_CELL_TEXT || column->is_nominal);
    }
    const bool numeric = numbers && !words;
    const char *noun = mc_label_noun(column->origin);
    for (size_t i = 0; i < column->cells.count; i++) {
        const char *text = column->cells.text[i];
        const mc_location location = mc_label_location(column, i);
        if (*text == '\0')
            return mc_fail_at(context, location, "the %s is empty; every item needs one", noun);
        if (numeric && !isfinite(values[i]))
            return mc_fail_at(context, location, "the %s '%s' is %s; every item needs a number",
                              noun, mc_excerpt_of(mc_span_of(text)).text,
                              isnan(values[i]) ? "a missing value" : "infinite");
    }
    if (numeric)
        labels->values = MC_TAKE(values);
    return MC_OK;
}

typedef struct {
    const char *text; /* NULL if it goes by its value alone */
    double value;
    size_t item;
} sort_key;

static int compare_labels(const sort_key *a, const sort_key *b)
{
    const int order = (a->value > b->value) - (a->value < b->value);
    return order == 0 && a->text != NULL ? strcmp(a->text, b->text) : order;
}

static int compare_keys(const void *first, const void *second)
{
    const sort_key *a = first, *b = second;
    const int order = compare_labels(a, b);
    return order != 0 ? order : (a->item > b->item) - (a->item < b->item);
}

/* A class is spelt as its first item spells it. */
static mc_status find_classes(mc_labels *labels, const mc_label_column *column, mc_context *context)
{
    const mc_names *cells = &column->cells;
    MC_AUTO sort_key *keys = mc_allocate(cells->count, sizeof *keys, context);
    labels->class_of = mc_allocate(cells->count, sizeof *labels->class_of, context);
    if (keys == NULL || labels->class_of == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < cells->count; i++)
        keys[i] = labels->values != NULL
                      ? (sort_key){column->is_nominal ? cells->text[i] : NULL, labels->values[i], i}
                      : (sort_key){cells->text[i], 0, i};
    qsort(keys, cells->count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < cells->count; i++) {
        const char *text = cells->text[keys[i].item];
        if (i == 0 || compare_labels(&keys[i - 1], &keys[i]) != 0)
            MC_TRY(mc_names_add_text(&labels->classes, text, context));
        labels->class_of[keys[i].item] = labels->classes.count - 1;
    }
    return MC_OK;
}

mc_labels *mc_labels_of_column(const mc_label_column *column, mc_context *context)
{
    MC_AUTO_LABELS mc_labels *labels = mc_allocate(1, sizeof *labels, context);
    if (labels == NULL)
        return NULL;
    labels->count = column->cells.count;
    if (read_values(labels, column, context) != MC_OK ||
        find_classes(labels, column, context) != MC_OK ||
        mc_check_label_column(labels, column, context) != MC_OK)
        return NULL;
    if (column->is_nominal)
        free(MC_TAKE(labels->values));
    return MC_TAKE(labels);
}

/* Keeps the names at the wanted indices, if there are any names. */
static void keep_wanted(mc_names *names, const mc_label_origin *origin)
{
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++)
        if (kept < origin->row_count && origin->rows[kept] == i)
            names->text[kept++] = names->text[i];
        else
            free(names->text[i]);
    names->count = kept;
}

/* If just one row is unwanted, the file may instead be a header and the wanted rows. That reading
 * is the right one if only the top row is a word, and is ruled out if that word recurs. */
static mc_status check_top_row(const mc_label_column *column, mc_label_origin *origin,
                               mc_context *context)
{
    const mc_names *cells = &column->cells;
    if (cells->count != origin->row_count + 1 || origin->rows[0] != 0 ||
        origin->heading.text[0] != '\0' || mc_cell_is_numeral(mc_span_of(cells->text[0])))
        return MC_OK;
    origin->miscounted = true;
    for (size_t i = 1; i < cells->count; i++) {
        if (strcmp(cells->text[i], cells->text[0]) == 0) {
            origin->miscounted = false;
            return MC_OK;
        }
        origin->miscounted &= mc_cell_is_numeral(mc_span_of(cells->text[i]));
    }
    return mc_fail(context, origin->miscounted ? MC_BAD_DATA : MC_BAD_USAGE,
                   "%s: one item was left out of the kernel, so '%s' may be a header or the first "
                   "%s; if it is a header, give it as FILE:HEADING, and otherwise add one",
                   column->file, mc_excerpt_of(mc_span_of(cells->text[0])).text,
                   mc_label_noun(origin));
}

mc_labels *mc_labels_read_with_origin(mc_source *source, const char *column, size_t count,
                                      mc_label_origin *origin, mc_context *context)
{
    MC_CLEANUP(mc_label_column_clear) mc_label_column cells = {mc_source_name(source), origin};
    if (read_cells(&cells, source, column, count, context) != MC_OK)
        return NULL;
    if (origin->rows != NULL) {
        if (check_top_row(&cells, origin, context) != MC_OK)
            return NULL;
        keep_wanted(&cells.cells, origin);
        keep_wanted(&origin->items, origin);
        for (size_t i = 0; cells.lines != NULL && i < origin->row_count; i++)
            cells.lines[i] = cells.lines[origin->rows[i]];
    }
    return mc_labels_of_column(&cells, context);
}

mc_labels *mc_labels_read(mc_source *source, const char *column, size_t count, mc_context *context)
{
    MC_CLEANUP(mc_label_origin_clear) mc_label_origin origin = {0};
    return mc_labels_read_with_origin(source, column, count, &origin, context);
}

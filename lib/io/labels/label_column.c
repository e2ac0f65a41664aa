#include "io/labels/label_column.h"

#include "io/table/column_list.h"
#include "io/table/table.h"
#include "io/text/quote.h"
#include "io/text/text.h"

#include <stdlib.h>
#include <string.h>

/* The rows of the file, below any titles. */
typedef struct {
    mc_records records;
    mc_sample sample;
    const mc_sample_row *top; /* the first */
    size_t rows;              /* from it on */
    size_t width;             /* without the empty last columns */
    mc_names headings;        /* the top row, be it a header or not */
    mc_names commented;       /* the headings in a comment above it, or none */
    size_t hash_line;         /* the first row of labels that begins with #, or 0 */
    bool has_prose;           /* a space follows such a # */
    bool uneven;              /* rows may differ in width */
} label_file;

static void file_clear(label_file *file)
{
    mc_records_clear(&file->records);
    mc_sample_clear(&file->sample);
    mc_names_clear(&file->headings);
    mc_names_clear(&file->commented);
}

void mc_label_column_clear(mc_label_column *column)
{
    mc_names_clear(&column->cells);
    free(column->lines);
    *column = (mc_label_column){0};
}

mc_location mc_label_location(const mc_label_column *column, size_t item)
{
    if (column->rows != NULL)
        return column->rows[item].location;
    return (mc_location){column->file, column->lines != NULL ? column->lines[item] : item + 1,
                         column->field + 1};
}

bool mc_label_is_number(const mc_label_column *column, mc_cell cell)
{
    return cell.kind == MC_CELL_NUMBER ||
           (cell.kind == MC_CELL_COMMA_NUMBER && column->separator != ',');
}

mc_status mc_fail_label_count(const mc_label_column *column, const mc_source *source, size_t rows,
                              const char *detail, size_t count, mc_context *context)
{
    column->origin->miscounted = true;
    return mc_fail_at(context, mc_source_location(source),
                      "%zu row%s of %ss%s, but there %s %zu item%s", rows, mc_plural(rows),
                      mc_label_noun(column->origin), detail, count == 1 ? "is" : "are", count,
                      mc_plural(count));
}

/* Finds the top row and its headings. Only rows beyond count + 1 can be titles. */
static mc_status find_top(label_file *file, size_t count, mc_context *context)
{
    const mc_sample *sample = &file->sample;
    size_t rows = 0, top = 0;
    do {
        MC_TRY(mc_records_next(&file->records, context));
        rows += file->records.count > 0;
    } while (file->records.count > 0);
    file->width = mc_max(mc_filled_width(sample, 0, sample->width), 1);
    const size_t spare = rows - mc_min(rows, count + 1);
    while (top < mc_min(spare, sample->count - 1) &&
           mc_may_be_title(&sample->rows[top], sample->width, file->width))
        top++;
    /* In one column a title is as wide as a label, so it takes a plain header below to tell it. */
    if (file->width == 1 && spare + 1 < sample->count && mc_is_header_below_titles(sample, spare) &&
        (sample->rows[spare + 1].numbers > 0 ||
         mc_is_label_heading(mc_sample_field(&sample->rows[spare], 0))))
        top = spare;
    file->top = &sample->rows[top];
    file->rows = rows - top;
    /* R's write.table has no heading above its row names. */
    const size_t shift = file->rows > count && file->top->count + 1 == file->width;
    return mc_read_headings(file->top, shift, file->width, true, &file->headings, context);
}

/* True if the top row begins as the header that --names writes. */
static bool has_item_heading(const label_file *file)
{
    return file->width > 1 && mc_is_item_heading(mc_span_of(file->headings.text[0]));
}

/* What the rows below the top one say about it. */
typedef struct {
    bool text_over_numbers; /* in some column */
    bool all_numbers;       /* in the labels' column */
    bool repeated;          /* its label is also another row's */
    bool has_number;        /* it has one, in any column */
    bool other_numbers;     /* some other column, and not one of ids, has numbers */
    bool first_is_text;     /* the first column has no number */
} evidence;

static mc_status compare_top(label_file *file, size_t field, evidence *found, mc_context *context)
{
    mc_records *records = &file->records;
    MC_AUTO bool *has_text = mc_allocate(2 * file->width, sizeof *has_text, context);
    if (has_text == NULL)
        return MC_NO_MEMORY;
    bool *has_number = has_text + file->width;
    records->next = file->top->next;
    for (size_t row = 1; row < file->rows; row++) {
        MC_TRY(mc_records_next(records, context));
        const mc_span label = mc_span_unquote(mc_records_field(records, field));
        found->repeated |= mc_span_is(label, file->headings.text[field]);
        for (size_t i = 0; i < file->width; i++)
            if (!has_text[i] || !has_number[i])
                (mc_cell_is_numeral(mc_records_field(records, i)) ? has_number : has_text)[i] =
                    true;
    }
    found->all_numbers = !has_text[field];
    found->first_is_text = !has_number[0];
    for (size_t i = 0; i < file->width; i++) {
        const mc_span top = mc_span_of(file->headings.text[i]);
        found->text_over_numbers |= !has_text[i] && mc_cell_is_text(top);
        found->has_number |= mc_cell_is_numeral(top);
        found->other_numbers |= i != field && has_number[i] &&
                                (i > 0 || !(mc_is_index_heading(top) || mc_is_item_heading(top) ||
                                            mc_span_is_in_any_case(top, "id")));
    }
    return MC_OK;
}

/* One row more than there are items means a header. Fails if the count is wrong, or if the top row
 * plainly contradicts what the count implies. */
static mc_status check_count(mc_label_column *column, const label_file *file, evidence found,
                             bool by_name, size_t count, mc_context *context)
{
    const mc_span top = mc_span_of(file->headings.text[column->field]);
    const bool indexed = file->width > 1 && mc_is_index_heading(mc_span_of(file->headings.text[0]));
    const bool surely_header = by_name || (has_item_heading(file) && file->rows > count) ||
                               (found.text_over_numbers && file->rows > 2) ||
                               (mc_is_label_heading(top) && !found.repeated && file->rows > 2);
    const bool surely_data = !surely_header && !indexed && !found.text_over_numbers &&
                             (found.repeated || (found.all_numbers && mc_cell_is_numeral(top)));
    const mc_source *source = file->records.source;
    if (file->rows == count + 1 ? surely_data : file->rows != count || surely_header)
        return mc_fail_label_count(column, source, file->rows - surely_header,
                                   surely_header ? " below the header" : "", count, context);
    if (file->rows > count)
        column->top = surely_header || indexed ? MC_TOP_CERTAIN : MC_TOP_TAKEN_AS_HEADER;
    else if (!found.has_number && file->commented.count == 0)
        column->top = MC_TOP_TAKEN_AS_LABEL;
    return MC_OK;
}

/* The headings are empty if the file has none. by_default is true if no column was named. */
static void describe_origin(mc_label_origin *origin, const mc_names *headings, evidence found,
                            bool by_default)
{
    const mc_span heading = mc_span_of(headings->count > 0 ? headings->text[origin->field] : "");
    origin->heading = mc_excerpt_of(heading);
    if (mc_is_label_heading(heading))
        return;
    origin->among_numbers = found.all_numbers && found.other_numbers;
    for (size_t i = 0; by_default && i < headings->count; i++)
        if (mc_is_label_heading(mc_span_of(headings->text[i])))
            origin->label_heading = mc_excerpt_of(mc_span_of(headings->text[i]));
}

/* For a file that was split without regard to quotes. If every label but NA is quoted, as R writes
 * them, the quotes are removed. */
static void unquote_all(mc_names *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        const mc_span text = mc_span_of(cells->text[i]);
        if (!mc_is_in_quotes(text) && !mc_span_is(text, "NA"))
            return;
    }
    for (size_t i = 0; i < cells->count; i++) {
        const mc_span text = mc_span_unquote(mc_span_of(cells->text[i]));
        ((char *)memmove(cells->text[i], text.data, text.size))[text.size] = '\0';
    }
}

static mc_status collect(mc_label_column *column, label_file *file, bool has_items, size_t count,
                         mc_context *context)
{
    mc_records *records = &file->records;
    column->lines = mc_allocate(count, sizeof *column->lines, context);
    if (column->lines == NULL)
        return MC_NO_MEMORY;
    records->next = file->rows > count ? file->top->next : file->top->start;
    for (size_t i = 0; i < count; i++) {
        MC_TRY(mc_records_next(records, context));
        if (!file->uneven || records->count <= column->field)
            MC_TRY(mc_records_require_width(records, file->width, context));
        const mc_span text = mc_unguard_formula(mc_records_field(records, column->field));
        MC_TRY(mc_names_add(&column->cells, text.data, text.size, context));
        column->lines[i] = records->start.lines + 1;
        if (file->hash_line == 0 && mc_span_begins(records->fields[0], "#"))
            file->hash_line = column->lines[i];
        file->has_prose |= mc_span_begins(records->fields[0], "# ");
        const mc_span item = mc_unguard_formula(mc_span_unquote(records->fields[0]));
        if (has_items && column->origin->wants_items)
            MC_TRY(mc_names_add(&column->origin->items, item.data, item.size, context));
    }
    if (records->literal_quotes)
        unquote_all(&column->cells);
    return MC_OK;
}

mc_status mc_find_label_field(mc_label_column *column, const char *name, const mc_names *headings,
                              size_t width, mc_location location, mc_context *context)
{
    const mc_span entry = mc_span_of(name);
    /* A dash in front is no range, since -1 may well be meant as the last column. */
    if (column->origin->takes_range && mc_span_has(entry, '-') && name[0] != '-' &&
        mc_find_heading(entry, headings) == headings->count) {
        mc_index_range range = {0};
        const mc_status status = mc_find_range(entry, headings, width, &range, location, context);
        column->field = range.first;
        column->origin->range_end = range.end;
        if (status != MC_BAD_DATA || mc_span_digits(entry) > 0)
            return status;
    }
    return mc_find_column(entry, headings, width, &column->field, location, context);
}

static mc_status choose_field(mc_label_column *column, label_file *file, const char *name,
                              const mc_names *headings, mc_context *context)
{
    mc_records *records = &file->records;
    column->field = file->width - 1;
    if (name != NULL)
        MC_TRY(mc_find_label_field(column, name, headings, file->width,
                                   mc_source_location(records->source), context));
    const mc_sample_row *top = file->top;
    if (name == NULL && records->separator == MC_SPACES && top->numbers == 1 &&
        mc_cell_is_numeral(mc_sample_field(top, 0)) &&
        mc_span_has(mc_sample_field(top, top->count - 1), ':'))
        column->field = 0; /* LIBSVM's rows begin with their label */
    file->uneven = column->field == 0 ? records->separator == MC_SPACES || records->literal_quotes
                                      : name != NULL && records->literal_quotes;
    column->separator = records->separator;
    column->origin->field = column->field;
    return MC_OK;
}

static mc_status read_file(mc_label_column *column, label_file *file, const char *name,
                           size_t count, mc_context *context)
{
    MC_TRY(mc_choose_label_split(&file->records, name, count, &file->sample, context));
    if (file->sample.count == 0)
        return mc_fail_label_count(column, file->records.source, 0, " (the input is empty)", count,
                                   context);
    MC_TRY(find_top(file, count, context));
    bool evident;
    if (file->rows <= count && file->sample.rows[0].numbers > 0)
        MC_TRY(mc_read_comment_header(&file->records, &file->sample, file->width, &file->commented,
                                      &evident, context));
    const bool commented = file->commented.count > 0;
    MC_TRY(
        choose_field(column, file, name, commented ? &file->commented : &file->headings, context));
    size_t number;
    const bool by_name = name != NULL && !commented && column->origin->range_end == 0 &&
                         !mc_span_to_size(mc_span_of(name), &number);
    evidence found = {0};
    MC_TRY(compare_top(file, column->field, &found, context));
    MC_TRY(check_count(column, file, found, by_name, count, context));
    const bool headed = file->rows > count;
    describe_origin(column->origin, headed ? &file->headings : &file->commented, found,
                    name == NULL);
    const bool indexed = headed && (has_item_heading(file) ||
                                    mc_is_index_heading(mc_span_of(file->headings.text[0])));
    return collect(column, file, column->field > 0 && (found.first_is_text || indexed), count,
                   context);
}

mc_status mc_label_column_read(mc_label_column *column, mc_source *source, const char *name,
                               size_t count, mc_context *context)
{
    MC_CLEANUP(file_clear) label_file file = {.records = {.source = source}};
    MC_TRY(mc_text_begin(source, context));
    const mc_status status = read_file(column, &file, name, count, context);
    if (status != MC_BAD_DATA || column->lines != NULL || file.width < 2 || file.rows > count)
        return status;
    /* There are too few rows. The items may have been read with --no-comments. */
    MC_CLEANUP(file_clear)
    label_file literal = {.records = {.source = source, .literal_hashes = true}};
    mc_context trial = mc_subcontext(context);
    const mc_status retried = read_file(column, &literal, name, count, &trial);
    if (retried != MC_OK && retried != MC_BAD_DATA)
        return mc_fail(context, retried, "%s", trial.message);
    if (retried != MC_OK || literal.has_prose)
        return status;
    if (literal.hash_line > 0)
        mc_note(context,
                "%s:%zu: lines that begin with '#' are read as rows, for there are too few "
                "labels without them; --no-comments says so outright",
                column->file, literal.hash_line);
    return MC_OK;
}

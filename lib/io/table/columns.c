/* Choosing the columns of a table to read. */
#include "io/table/column_list.h"
#include "io/table/rows.h"
#include "io/text/metadata.h"

#include <stdio.h>

enum { MOST_NAMED = 8 };

/* What the options say of a column, and whether it is read. */
enum {
    LISTED = 1,
    DROPPED = 2,
    RESERVED = 4,    /* a target or the id */
    CATEGORICAL = 8, /* if it is read at all */
    NAMED = 16,      /* by an entry of --categorical */
    SINGLED = 32,    /* by an entry that names no other */
    READ = 64
};
typedef uint8_t column_marks;

bool mc_wants_text(const mc_table_options *options, const mc_names *headings)
{
    for (const char *list = options->categorical; list != NULL;)
        if (mc_is_keyword(mc_take_entry(&list), MC_TEXT_WORD, headings))
            return true;
    return options->automatic;
}

static mc_status mark_list(const char *list, column_marks mark, column_marks *marks,
                           const mc_layout *layout, mc_location location, mc_context *context)
{
    while (list != NULL) {
        const mc_span entry = mc_take_entry(&list);
        mc_index_range range = {0};
        if (mark != NAMED || !mc_is_keyword(entry, MC_TEXT_WORD, &layout->headings))
            MC_TRY(
                mc_find_range(entry, &layout->headings, layout->width, &range, location, context));
        for (size_t i = range.first; i < range.end; i++)
            marks[i] |= mark | (mark == NAMED && range.end == range.first + 1 ? SINGLED : 0);
    }
    return MC_OK;
}

static bool holds(const mc_layout *layout, size_t column, mc_content content)
{
    return layout->content != NULL && column < layout->width && layout->content[column] == content;
}

static bool is_headed_label(const mc_layout *layout, size_t column)
{
    return layout->headings.count > 0 &&
           mc_is_label_heading(mc_span_of(layout->headings.text[column]));
}

/* A heading marks the labels only where -t does not name them. */
static bool is_taken_for_label(const mc_table_input *input, const mc_layout *layout, size_t column)
{
    const mc_metadata *metadata = mc_source_metadata(input->source);
    return is_headed_label(layout, column) &&
           (metadata == NULL || metadata->columns[MC_TARGET_CELLS].where == NULL);
}

static bool is_read_by_default(const mc_table_input *input, const mc_layout *layout, size_t column,
                               column_marks marks)
{
    const mc_table_options *options = &input->options;
    if (layout->content == NULL || (marks & SINGLED))
        return true;
    if (column == 0 && layout->has_index &&
        !(layout->has_item_heading && options->role == MC_DATA_TABLE))
        return false;
    if (options->role != MC_DATA_TABLE)
        return layout->content[column] != MC_HOLDS_TEXT &&
               !(options->may_be_data && is_headed_label(layout, column));
    return (layout->content[column] == MC_HOLDS_NUMBERS || (marks & CATEGORICAL)) &&
           (options->with_label || !is_taken_for_label(input, layout, column));
}

static mc_status mark_columns(const mc_table_input *input, const mc_layout *layout,
                              column_marks *marks, mc_context *context)
{
    const mc_table_options *options = &input->options;
    const mc_location location = mc_source_location(input->source);
    MC_TRY(mark_list(options->keep, LISTED, marks, layout, location, context));
    MC_TRY(mark_list(options->drop, DROPPED, marks, layout, location, context));
    const mc_status status =
        mark_list(options->categorical, NAMED, marks, layout, location, context);
    if (status != MC_OK)
        return mc_blame_list(status, "--categorical", &layout->headings, context);
    for (size_t i = 0; i < mc_reserved_count(&input->columns); i++)
        marks[input->columns.reserved[i]] |= RESERVED;
    const bool text = mc_wants_text(options, &layout->headings);
    const bool *declared = options->offers_categories ? layout->declared_categories : NULL;
    for (size_t i = 0; i < layout->width; i++) {
        if ((marks[i] & NAMED) || (text && holds(layout, i, MC_HOLDS_TEXT)) ||
            (declared != NULL && declared[i]))
            marks[i] |= CATEGORICAL;
        if (!(marks[i] & (DROPPED | RESERVED)) &&
            (options->keep != NULL ? marks[i] & LISTED
                                   : is_read_by_default(input, layout, i, marks[i])))
            marks[i] |= READ;
    }
    return MC_OK;
}

/* Nobody expects an index among the inputs, nor labels that are words. */
static bool is_left_out_silently(const mc_table_input *input, const mc_layout *layout,
                                 size_t column, column_marks marks)
{
    return (marks & (READ | DROPPED | RESERVED)) || (column == 0 && layout->has_index) ||
           (is_taken_for_label(input, layout, column) && holds(layout, column, MC_HOLDS_TEXT));
}

/* The end of a message about columns that are left out, if some could be categories. */
static const char *advice(const mc_table_input *input, const mc_layout *layout,
                          const column_marks *marks)
{
    for (size_t i = layout->has_index; input->options.offers_categories && i < layout->width; i++)
        if (marks[i] == 0 && holds(layout, i, MC_HOLDS_TEXT) &&
            !is_taken_for_label(input, layout, i))
            return "; --categorical text reads columns of text as categories";
    return "";
}

/* Names the columns that are left out although the options did not say so. */
static void note_left_out(const mc_table_input *input, const mc_layout *layout,
                          const column_marks *marks, const mc_context *context)
{
    const char *label_reason = input->options.may_be_data ? "labels"
                               : layout->has_comment_header
                                   ? "the answer, by the header in a comment; -f can name it"
                                   : "the answer; -f can name it";
    char list[MC_MESSAGE_SIZE] = "";
    size_t count = 0, size = 0;
    for (size_t i = 0; i < layout->width; i++) {
        if (is_left_out_silently(input, layout, i, marks[i]) || ++count > MOST_NAMED)
            continue;
        const bool label =
            is_taken_for_label(input, layout, i) && !holds(layout, i, MC_HOLDS_NOTHING);
        snprintf(list + size, sizeof list - size, "%s%s (%s)", count > 1 ? ", " : "",
                 mc_name_column(&layout->headings, i).text, label ? label_reason : "no numbers");
        size = strlen(list);
    }
    if (count > MOST_NAMED)
        snprintf(list + size, sizeof list - size, " and %zu more", count - MOST_NAMED);
    if (count > 0)
        mc_note(context, "%s: left out column%s %s%s", mc_source_name(input->source),
                mc_plural(count), list, advice(input, layout, marks));
}

static void note_label_headings(const mc_table_input *input, const mc_layout *layout,
                                const column_marks *marks, const mc_context *context)
{
    for (size_t i = 0; i < layout->width; i++)
        if ((marks[i] & (READ | SINGLED)) == READ && is_headed_label(layout, i) &&
            !is_taken_for_label(input, layout, i))
            mc_note(context,
                    "%s: column %s is an input, since -t names other labels; -x leaves it out",
                    mc_source_name(input->source), mc_name_column(&layout->headings, i).text);
}

static size_t likely_label(const mc_columns *columns, const mc_layout *layout,
                           const column_marks *marks)
{
    if (columns->target_count > 0)
        return columns->reserved[0];
    size_t label = layout->width;
    for (size_t i = layout->has_index; i < layout->width; i++) {
        if (marks[i] & (READ | RESERVED))
            continue;
        if (is_headed_label(layout, i))
            return i;
        label = i;
    }
    return label;
}

static mc_category_basis basis_of(const mc_layout *layout, size_t column, column_marks marks)
{
    if (marks & NAMED)
        return MC_BY_OPTION;
    return layout->declared_categories != NULL && layout->declared_categories[column]
               ? MC_BY_DECLARATION
               : MC_FOR_TEXT;
}

static mc_status list_read(mc_table_input *input, const mc_layout *layout,
                           const column_marks *marks, mc_context *context)
{
    mc_columns *columns = &input->columns;
    size_t capacity = 0;
    for (size_t i = 0; i < layout->width; i++) {
        if ((marks[i] & (READ | CATEGORICAL)) == READ) {
            columns->positions[columns->count++] = i;
        } else if (marks[i] & READ) {
            MC_TRY(mc_reserve(&columns->categories, &capacity, columns->category_count + 1,
                              sizeof *columns->categories, context));
            columns->categories[columns->category_count++] =
                (mc_category){i, .numeric = !holds(layout, i, MC_HOLDS_TEXT),
                              .named = (marks[i] & (NAMED | LISTED)) != 0,
                              .basis = basis_of(layout, i, marks[i])};
            MC_TRY(mc_text_fields_add(&input->text, i, context));
        }
    }
    return MC_OK;
}

mc_status mc_columns_choose(mc_table_input *input, const mc_layout *layout, mc_context *context)
{
    if (input->training != NULL)
        return mc_columns_match(input, layout, context);
    mc_columns *columns = &input->columns;
    const mc_table_options *options = &input->options;
    const size_t width = layout->width;
    MC_TRY(mc_require_width(width, context));
    MC_AUTO column_marks *marks = mc_allocate(width, sizeof *marks, context);
    columns->positions = mc_allocate(width, sizeof *columns->positions, context);
    if (marks == NULL || columns->positions == NULL)
        return MC_NO_MEMORY;
    columns->listed = options->keep != NULL;
    MC_TRY(mc_find_metadata(input, layout, NULL, context));
    MC_TRY(mark_columns(input, layout, marks, context));
    MC_TRY(list_read(input, layout, marks, context));
    if (!columns->listed && (options->role == MC_DATA_TABLE || options->may_be_data) &&
        layout->content != NULL) {
        note_left_out(input, layout, marks, context);
        note_label_headings(input, layout, marks, context);
    }
    if (columns->count + columns->category_count == 0)
        return mc_fail_at(
            context, mc_source_location(input->source), "there is no column %sto read%s",
            options->automatic ? "left " : "of numbers ", advice(input, layout, marks));
    input->has_item_column = layout->has_item_heading && options->role == MC_DATA_TABLE &&
                             !columns->listed && (marks[0] & ~READ) == 0;
    columns->file_width = width;
    columns->label = likely_label(columns, layout, marks);
    columns->label_is_text = holds(layout, columns->label, MC_HOLDS_TEXT);
    columns->id_is_text = columns->id_count > 0 &&
                          holds(layout, columns->reserved[columns->target_count], MC_HOLDS_TEXT);
    return mc_names_add_all(&columns->headings, &layout->headings, context);
}

bool mc_first_column_names_rows(const mc_table_input *input, const mc_layout *layout)
{
    const mc_columns *columns = &input->columns;
    if (input->has_item_column && layout->has_item_heading)
        return true;
    for (size_t i = 0; i < columns->count; i++)
        if (columns->positions[i] == 0)
            return false;
    for (size_t i = 0; i < columns->target_count; i++)
        if (columns->reserved[i] == 0)
            return false;
    for (size_t i = input->text.metadata_count; i < input->text.count; i++)
        if (input->text.fields[i] == 0)
            return false;
    return layout->has_index || layout->content[0] == MC_HOLDS_TEXT;
}

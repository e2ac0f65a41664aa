/* Finding a training table's columns among those of new rows. */
#include "io/table/column_list.h"
#include "io/table/rows.h"

#include "base/intern.h"

#include <string.h>

/* The columns that have one heading. */
typedef struct {
    size_t first;  /* of the new table's that are not taken yet */
    size_t left;   /* how many of those there are */
    size_t wanted; /* how many of the training table's are yet to be matched */
} heading_group;

/* Numbers the headings, and chains each column to the next with the same. */
static mc_status index_headings(const mc_names *headings, mc_interner *known, heading_group *groups,
                                size_t *next, mc_context *context)
{
    for (size_t i = headings->count; i-- > 0;) {
        uint32_t number;
        MC_TRY(mc_intern(known, headings->text[i], strlen(headings->text[i]), &number, context));
        next[i] = groups[number].first;
        groups[number].first = i;
        groups[number].left++;
    }
    return MC_OK;
}

static heading_group *group_of(const char *heading, const mc_interner *known, heading_group *groups)
{
    uint32_t number;
    return mc_intern_find(known, heading, strlen(heading), &number) ? &groups[number] : NULL;
}

/* What a column of the training table is, besides being read. New rows may lack any such kind.
 * A column is spare if it is unread, and neither a target nor the id. */
enum { UNREAD = 1, LABEL = 2, TARGET = 4, ID = 8, SPARE = 16 };

typedef struct {
    const mc_columns *training;
    const mc_layout *layout;
    mc_location location;
    const char *model; /* what messages call the training table */
    size_t read;       /* how many of its columns are */
    uint8_t *kinds;    /* of each of its columns; 0 if it is read */
    size_t *map;       /* for each, its position in the new rows, or MC_NO_FIELD */
} matching;

/* Repeated headings pair up in order. One that training left out takes a column only if there is
 * one to spare. */
static mc_status match_by_name(const matching *match, bool learns, mc_context *context)
{
    const mc_names *headings = &match->layout->headings, *sought = &match->training->headings;
    const size_t width = headings->count;
    MC_AUTO_INTERNER mc_interner known = {0};
    MC_AUTO heading_group *groups = mc_allocate(width, sizeof *groups, context);
    MC_AUTO size_t *next = mc_allocate(width, sizeof *next, context);
    if (groups == NULL || next == NULL)
        return MC_NO_MEMORY;
    MC_TRY(index_headings(headings, &known, groups, next, context));
    for (size_t i = 0; i < sought->count; i++) {
        heading_group *group = group_of(sought->text[i], &known, groups);
        const size_t alike = group == NULL && match->kinds[i] == 0
                                 ? mc_find_heading(mc_span_of(sought->text[i]), headings)
                                 : width;
        if (alike < width)
            return mc_fail_at(context, match->location,
                              "there is no column '%s', which is read from the %s; '%s' differs in "
                              "letter case",
                              mc_excerpt_of(mc_span_of(sought->text[i])).text, match->model,
                              mc_excerpt_of(mc_span_of(headings->text[alike])).text);
        if (match->kinds[i] == 0 && (group == NULL || ++group->wanted > group->left))
            return mc_fail_at(context, match->location,
                              "there is no column '%s' among the %zu here, but it is one of "
                              "the %zu read from the %s",
                              mc_excerpt_of(mc_span_of(sought->text[i])).text, width, match->read,
                              match->model);
    }
    for (size_t i = 0; i < sought->count; i++) {
        heading_group *group = group_of(sought->text[i], &known, groups);
        const bool read = match->kinds[i] == 0;
        match->map[i] = MC_NO_FIELD;
        if (group == NULL || (!read && group->left == group->wanted))
            continue;
        match->map[i] = group->first;
        group->wanted -= read;
        group->left--;
        group->first = next[group->first];
    }
    for (size_t i = 0; learns && i < known.count; i++)
        if (groups[i].left > 0 && (groups[i].first > 0 || !match->layout->has_index))
            mc_note(context, "%s: left out column %s, which the first file lacks",
                    match->location.file, mc_name_column(headings, groups[i].first).text);
    return MC_OK;
}

/* Maps the columns in order, from a position on and without those of some kinds. Returns the width
 * that rows so laid out have. */
static size_t lay_out(const matching *match, size_t position, unsigned lacking)
{
    for (size_t i = 0; i < match->training->file_width; i++)
        match->map[i] = match->kinds[i] & lacking ? MC_NO_FIELD : position++;
    return position;
}

static bool holds(const matching *match, size_t column, mc_content content)
{
    const mc_layout *layout = match->layout;
    return layout->content != NULL && match->map[column] < layout->width &&
           layout->content[match->map[column]] == content;
}

/* Takes the columns after the first, if that is row names and they are those read in training. */
static bool match_after_names(const matching *match)
{
    const mc_layout *layout = match->layout;
    const mc_columns *training = match->training;
    if (layout->content == NULL || lay_out(match, 1, UNREAD) != layout->width ||
        (!layout->has_index &&
         (layout->content[0] == MC_HOLDS_NUMBERS || training->category_count > 0)))
        return false;
    for (size_t i = 0; i < training->count; i++)
        if (!holds(match, training->positions[i],
                   mc_column_is_date(training, i) ? MC_HOLDS_TEXT : MC_HOLDS_NUMBERS))
            return false;
    return true;
}

/* True if the rows are as wide as those without some kinds of column, and then have text and
 * numbers where the training table had. */
static bool fits_without(const matching *match, unsigned lacking)
{
    const mc_columns *training = match->training;
    if (lay_out(match, 0, lacking) != match->layout->width)
        return false;
    for (size_t i = 0; i < training->count; i++)
        if (holds(match, training->positions[i],
                  mc_column_is_date(training, i) ? MC_HOLDS_NUMBERS : MC_HOLDS_TEXT))
            return false;
    return !(training->label_is_text && training->label < training->file_width &&
             holds(match, training->label, MC_HOLDS_NUMBERS)) &&
           !(training->id_is_text && training->id_count > 0 &&
             holds(match, training->reserved[training->target_count], MC_HOLDS_NUMBERS));
}

/* Takes rows that lack the targets, the id or both. */
static bool match_without_metadata(const matching *match, const mc_context *context)
{
    const mc_columns *training = match->training;
    const bool lacks_id = training->id_count > 0 && fits_without(match, ID);
    if (training->target_count == 0 || !fits_without(match, TARGET))
        return fits_without(match, lacks_id ? ID : TARGET | ID);
    if (lacks_id)
        mc_note(context,
                "%s: the rows are read as having the id and no target; if they have the target and "
                "no id, give both tables a header",
                match->location.file);
    return true;
}

/* Takes rows that lack the metadata or, after automatic reading, the spare columns. The user did
 * not choose to leave those out, and cannot tell by the width which of the two is meant. */
static bool match_narrower(const matching *match, const mc_context *context)
{
    const bool lacks_spare = match->training->automatic && fits_without(match, SPARE);
    if (!match_without_metadata(match, context))
        return lacks_spare && fits_without(match, SPARE);
    if (lacks_spare)
        mc_note(context,
                "%s: the rows are read as having the columns that training left out; if they have "
                "the target or the id instead, give both tables a header",
                match->location.file);
    return true;
}

/* Rows as wide as the training table's may still be shifted: they may have an id first and no label
 * last. That shows if the label was a word, or if the first column counts the rows. */
static void note_possible_shift(const mc_layout *layout, const mc_columns *training,
                                mc_location location, const mc_context *context)
{
    const size_t label = training->label;
    if (layout->content == NULL || label >= layout->width ||
        layout->content[label] != MC_HOLDS_NUMBERS)
        return;
    if (training->label_is_text || (layout->counts_rows && mc_column_index(training, 0) == 0))
        mc_note(context,
                "%s: columns are matched with the training table by position, and column %zu is "
                "left out as it was there, but %s; give both tables a header",
                location.file, label + 1,
                training->label_is_text ? "there it had words, and here it has numbers"
                                        : "column 1 looks like an id");
}

static mc_status match_by_position(const matching *match, mc_columns *columns, mc_context *context)
{
    const mc_layout *layout = match->layout;
    const mc_columns *training = match->training;
    const size_t width = layout->width, full = training->file_width;
    const bool bare = width == match->read;
    /* Empty last fields may be missing values in columns that training had. */
    const bool whole = width == full || (!bare && width < full && full <= layout->padded_width);
    if (!whole && mc_reserved_count(training) > 0 && !layout->has_index &&
        match_narrower(match, context))
        return MC_OK;
    if ((width != full || layout->has_index) && match_after_names(match))
        return MC_OK;
    if (whole) {
        note_possible_shift(layout, training, match->location, context);
        columns->file_width = lay_out(match, 0, 0);
        return MC_OK;
    }
    static const unsigned lacking[] = {UNREAD, TARGET, TARGET | ID, LABEL};
    for (size_t i = 0; i < MC_COUNT(lacking); i++)
        if (lay_out(match, 0, lacking[i]) == width)
            return MC_OK;
    return mc_fail_at(context, match->location,
                      "the rows have %zu column%s, but the %s has %zu, of which %zu %s read", width,
                      mc_plural(width), match->model, full, match->read,
                      match->read == 1 ? "is" : "are");
}

static void find_kinds(const mc_columns *training, uint8_t *kinds)
{
    memset(kinds, UNREAD | SPARE, training->file_width);
    if (training->label < training->file_width)
        kinds[training->label] |= LABEL;
    for (size_t i = 0; i < mc_reserved_count(training); i++)
        kinds[training->reserved[i]] = (kinds[training->reserved[i]] & (uint8_t)~SPARE) |
                                       (i < training->target_count ? TARGET : ID);
    for (size_t i = 0; i < training->count; i++)
        kinds[training->positions[i]] = 0;
    for (size_t i = 0; i < training->category_count; i++)
        kinds[training->categories[i].position] = 0;
}

/* Puts the reader's own copy in place of the training table's columns, so that it can be changed.
 */
static mc_status copy_training(mc_table_input *input, mc_context *context)
{
    if (input->training != &input->reference)
        MC_TRY(mc_columns_copy(&input->reference, input->training, context));
    input->training = &input->reference;
    return MC_OK;
}

/* Where training had no header, the first file that has one is the model for those after it. */
static mc_status adopt_headings(mc_table_input *input, const mc_layout *layout, const size_t *map,
                                mc_context *context)
{
    if (input->training->headings.count > 0 || layout->headings.count == 0 ||
        !mc_source_has_next_file(input->source))
        return MC_OK;
    MC_TRY(copy_training(input, context));
    mc_names *headings = &input->reference.headings;
    for (size_t i = 0; i < input->reference.file_width; i++)
        MC_TRY(map[i] < layout->headings.count
                   ? mc_names_add_text(headings, layout->headings.text[map[i]], context)
                   : mc_names_add_format(headings, context, "column %zu", i + 1));
    return MC_OK;
}

static mc_status apply_map(mc_table_input *input, const mc_layout *layout, const size_t *map,
                           mc_context *context)
{
    mc_columns *columns = &input->columns;
    const mc_columns *training = input->training;
    columns->positions = mc_allocate(training->count, sizeof(size_t), context);
    columns->reserved = mc_allocate(mc_reserved_count(training), sizeof(size_t), context);
    if (columns->positions == NULL || columns->reserved == NULL)
        return MC_NO_MEMORY;
    for (; columns->count < training->count; columns->count++)
        columns->positions[columns->count] = map[training->positions[columns->count]];
    for (size_t i = 0; i < training->target_count; i++)
        if (map[training->reserved[i]] != MC_NO_FIELD)
            columns->reserved[columns->target_count++] = map[training->reserved[i]];
    MC_TRY(mc_find_metadata(input, layout, map, context));
    for (size_t i = 0; i < training->category_count; i++)
        MC_TRY(mc_text_fields_add(&input->text, map[training->categories[i].position], context));
    return adopt_headings(input, layout, map, context);
}

mc_status mc_columns_match(mc_table_input *input, const mc_layout *layout, mc_context *context)
{
    MC_TRY(mc_require_width(input->training->file_width, context));
    if (input->training->runs != NULL) {
        MC_TRY(copy_training(input, context));
        MC_TRY(mc_columns_expand(&input->reference, context));
    }
    const mc_columns *training = input->training;
    MC_AUTO uint8_t *kinds = mc_allocate(training->file_width, sizeof *kinds, context);
    MC_AUTO size_t *map = mc_allocate(training->file_width, sizeof *map, context);
    if (kinds == NULL || map == NULL)
        return MC_NO_MEMORY;
    find_kinds(training, kinds);
    const matching match = {training,
                            layout,
                            mc_source_location(input->source),
                            input->learns ? "first file" : "training table",
                            training->count + training->category_count,
                            kinds,
                            map};
    input->columns.file_width = layout->width;
    MC_TRY(layout->headings.count > 0 && training->headings.count > 0
               ? match_by_name(&match, input->learns, context)
               : match_by_position(&match, &input->columns, context));
    return apply_map(input, layout, map, context);
}

/* Finding a training table's columns among those of new rows. */
#include "io/columns.h"

#include <string.h>

/* The search goes on from the last match, so it is short when the order is the same, and repeated
 * headings pair up in order. */
static mc_status match_by_name(mc_columns *columns, const mc_layout *layout,
                               const mc_columns *training, mc_place place, mc_context *context)
{
    const size_t width = layout->headings.count;
    MC_AUTO bool *taken = mc_allocate(width, sizeof *taken, context);
    if (taken == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0, at = 0; i < training->count; i++) {
        const char *name = training->headings.text[training->positions[i]];
        for (size_t tried = 0; taken[at] || strcmp(layout->headings.text[at], name) != 0; tried++) {
            if (tried == width)
                return mc_fail_at(context, place,
                                  "there is no column '%s' among the %zu here, but it is one of "
                                  "the %zu read from the training table",
                                  mc_excerpt_of(mc_span_of(name)).text, width, training->count);
            at = (at + 1) % width;
        }
        taken[at] = true;
        columns->positions[i] = at;
    }
    return MC_OK;
}

static bool has_numbers(const mc_layout *layout, size_t column)
{
    return layout->content[column] == MC_HOLDS_NUMBERS && !(column == 0 && layout->has_index);
}

/* Takes the numeric columns, if the others are row names and they are as many as in training. */
static bool match_after_names(mc_columns *columns, const mc_layout *layout)
{
    if (layout->content == NULL || layout->width != columns->count + 1 || has_numbers(layout, 0))
        return false;
    for (size_t i = 0; i < columns->count; i++) {
        if (!has_numbers(layout, i + 1))
            return false;
        columns->positions[i] = i + 1;
    }
    return true;
}

static mc_status match_by_position(mc_columns *columns, const mc_layout *layout,
                                   const mc_columns *training, mc_place place, mc_context *context)
{
    const size_t width = layout->width, full = training->file_width;
    if ((width != full || layout->has_index) && match_after_names(columns, layout))
        return MC_OK;
    const bool bare = width == training->count;
    const bool unlabelled = width + 1 == full && training->label < full;
    /* Empty last fields may be gaps in columns that training had. */
    const bool whole = width == full || (!bare && width < full && full <= layout->padded_width);
    if (!whole && !bare && !unlabelled)
        return mc_fail_at(
            context, place,
            "the rows have %zu column%s, but the training table has %zu, of which %zu "
            "%s read",
            width, mc_plural(width), full, training->count, training->count == 1 ? "is" : "are");
    for (size_t i = 0; i < training->count; i++) {
        const size_t position = training->positions[i];
        columns->positions[i] = whole  ? position
                                : bare ? i
                                       : position - (position > training->label);
    }
    columns->file_width = whole ? full : width;
    return MC_OK;
}

mc_status mc_columns_match(mc_columns *columns, const mc_layout *layout, const mc_columns *training,
                           mc_place place, mc_context *context)
{
    columns->positions = mc_allocate(training->count, sizeof *columns->positions, context);
    if (columns->positions == NULL)
        return MC_NO_MEMORY;
    columns->count = training->count;
    columns->file_width = layout->width;
    if (layout->headings.count > 0 && training->headings.count > 0)
        return match_by_name(columns, layout, training, place, context);
    return match_by_position(columns, layout, training, place, context);
}

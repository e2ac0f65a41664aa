#include "items/common/cells.h"

#include "io/table/column_list.h"
#include "io/text/selection.h"

#include <stdlib.h>

static const size_t file_cell = SIZE_MAX;

void mc_cells_clear(mc_item_cells *cells)
{
    mc_names_clear(&cells->headings);
    for (size_t role = 0; role < MC_METADATA_ROLES; role++)
        free(cells->chosen[role].at);
    free(cells->fields);
    free(cells->row);
}

static mc_status split(mc_item_cells *cells, mc_span line, mc_context *context)
{
    cells->width = 0;
    for (bool more = true; more;) {
        const char *tab = memchr(line.data, '\t', line.size);
        const size_t size = tab != NULL ? (size_t)(tab - line.data) : line.size;
        MC_TRY(mc_reserve(&cells->fields, &cells->fields_capacity, cells->width + 1,
                          sizeof *cells->fields, context));
        cells->fields[cells->width++] = (mc_span){line.data, size};
        more = tab != NULL;
        line = mc_span_after(line, size + more);
    }
    return MC_OK;
}

static mc_span bare(mc_span field)
{
    return mc_span_trim(mc_drop_quotes((mc_passage){mc_span_trim(field)}).text);
}

/* The number of fields with a heading, and the last of them. */
static size_t count_headed(const mc_item_cells *cells, mc_span heading, size_t *field)
{
    size_t count = 0;
    for (size_t j = 0; j < cells->headings.count && heading.size > 0; j++)
        if (mc_span_is(heading, cells->headings.text[j])) {
            *field = j;
            count++;
        }
    return count;
}

/* One field, by its heading or else its number. */
static bool find_field(const mc_item_cells *cells, mc_span text, size_t *field)
{
    const size_t headed = count_headed(cells, text, field);
    if (headed > 0)
        return headed == 1;
    return cells->advice == NULL && mc_span_to_size(text, field) && (*field)-- > 0;
}

static bool find_range(const mc_item_cells *cells, mc_span entry, size_t *first, size_t *last)
{
    /* A first line may be too short, so a number past its end is an error only for that line. */
    enum { MOST_ABSENT = 1000 };
    mc_span ends[2] = {entry, entry};
    if (count_headed(cells, entry, first) == 0)
        mc_split_range(entry, ends);
    *first = 0;
    *last = cells->width - 1;
    return ends[0].size + ends[1].size > 0 &&
           (ends[0].size == 0 || find_field(cells, ends[0], first)) &&
           (ends[1].size == 0 || find_field(cells, ends[1], last)) && *first <= *last &&
           *last < cells->width + MOST_ABSENT;
}

/* Lists the fields of a role. *unknown receives the entry that names none, if there is one. */
static mc_status list_fields(mc_item_cells *cells, mc_metadata_role role, mc_span *unknown,
                             mc_context *context)
{
    struct mc_chosen_fields *chosen = &cells->chosen[role];
    mc_span rest = mc_span_of(cells->metadata->columns[role].where);
    size_t first, last;
    const char *commas = count_headed(cells, rest, &first) > 0 ? "" : ",";
    chosen->count = 0;
    do {
        const mc_span entry = mc_span_trim(mc_span_take(&rest, commas));
        if (mc_span_is(entry, MC_FILE_WORD) && count_headed(cells, entry, &first) == 0) {
            first = last = file_cell;
        } else if (!find_range(cells, entry, &first, &last)) {
            *unknown = entry;
            return MC_OK;
        }
        MC_TRY(mc_reserve(&chosen->at, &chosen->capacity, chosen->count + (last - first) + 1,
                          sizeof *chosen->at, context));
        for (size_t j = 0; j <= last - first; j++)
            chosen->at[chosen->count++] = first + j;
    } while (rest.size > 0);
    return MC_OK;
}

static mc_status fail_unknown(const mc_item_cells *cells, mc_metadata_role role, mc_span entry,
                              mc_context *context)
{
    char list[MC_MESSAGE_SIZE] = "";
    for (size_t j = 0; j < cells->headings.count; j++)
        mc_list_name(list, cells->headings.text[j]);
    if (cells->advice == NULL && cells->headings.count == 1 && strchr(list, ',') != NULL)
        return mc_fail_at(context, mc_source_location(cells->source),
                          "%s: '%s' names no field; the header has commas, but only tabs separate "
                          "fields",
                          mc_metadata_option(role), mc_excerpt_of(entry).text);
    size_t field;
    const bool headed = cells->advice == NULL && cells->headings.count > 0;
    return mc_fail_at(context, mc_source_location(cells->source), "%s: '%s' names %s field; %s%s",
                      mc_metadata_option(role), mc_excerpt_of(entry).text,
                      count_headed(cells, entry, &field) > 1 ? "more than one" : "no",
                      cells->advice != NULL ? cells->advice
                      : headed              ? "give a number from 1, file, or one of the headings "
                               : "give a number from 1, or file, or a heading with --header",
                      headed ? list : "");
}

static bool chooses(const mc_item_cells *cells, mc_metadata_role role, size_t field)
{
    for (size_t j = 0; j < cells->chosen[role].count; j++)
        if (cells->chosen[role].at[j] == field)
            return true;
    return false;
}

bool mc_cells_choose(const mc_item_cells *cells, size_t field)
{
    return chooses(cells, MC_TARGET_CELLS, field) || chooses(cells, MC_ID_CELLS, field) ||
           chooses(cells, MC_KEPT_CELLS, field);
}

/* True if the current record has every field of a role, apart from the item. */
static bool has_fields_beside(const mc_item_cells *cells, mc_metadata_role role, size_t item_field)
{
    for (size_t j = 0; j < cells->chosen[role].count; j++) {
        const size_t field = cells->chosen[role].at[j];
        const bool is_item = cells->advice == NULL && role != MC_KEPT_CELLS &&
                             (item_field == 0 || field + 1 == item_field);
        if (field != file_cell && (field >= cells->width || is_item))
            return false;
    }
    return true;
}

/* The first file to have the fields gives the headings, and the others must agree in number. */
static mc_status set_headings(mc_item_cells *cells, mc_metadata_role role, mc_context *context)
{
    const struct mc_chosen_fields *chosen = &cells->chosen[role];
    mc_names *headings = &cells->metadata->columns[role].headings;
    if (role == MC_ID_CELLS && chosen->count > 1)
        return mc_fail(context, MC_BAD_USAGE, "--id takes one field, and not %zu", chosen->count);
    if (headings->count > 0 && chosen->count > 0 && headings->count != chosen->count)
        return mc_fail_at(context, mc_source_location(cells->source),
                          "%s takes %zu field%s here, but %zu in an earlier file",
                          mc_metadata_option(role), chosen->count, mc_plural(chosen->count),
                          headings->count);
    for (size_t j = headings->count; j < chosen->count; j++) {
        const size_t field = chosen->at[j];
        MC_TRY(mc_add_heading(headings, role,
                              field == file_cell              ? MC_FILE_WORD
                              : field < cells->headings.count ? cells->headings.text[field]
                                                              : "",
                              field, context));
    }
    return MC_OK;
}

static mc_status choose(mc_item_cells *cells, mc_metadata_role role, size_t item_field,
                        mc_context *context)
{
    mc_span unknown = {0};
    MC_TRY(list_fields(cells, role, &unknown, context));
    const bool optional = cells->metadata->columns[role].optional;
    if (unknown.data != NULL && !optional)
        return fail_unknown(cells, role, unknown, context);
    if (optional && (unknown.data != NULL || !has_fields_beside(cells, role, item_field)))
        cells->chosen[role].count = 0;
    cells->chosen[role].known = true;
    return set_headings(cells, role, context);
}

/* True if a role takes anything but the file's name. */
static bool takes_fields(const mc_item_cells *cells, mc_metadata_role role)
{
    const char *where = cells->metadata->columns[role].where;
    size_t field;
    return where != NULL &&
           (strcmp(where, MC_FILE_WORD) != 0 || count_headed(cells, mc_span_of(where), &field) > 0);
}

static mc_status open_file(mc_item_cells *cells, mc_source *source, mc_span header,
                           mc_context *context)
{
    cells->source = source;
    cells->metadata = mc_source_metadata(source);
    if (cells->metadata == NULL)
        return MC_OK;
    cells->metadata->separator = '\t';
    mc_names_clear(&cells->headings);
    cells->width = 0;
    cells->has_line = false;
    if (header.size > 0)
        MC_TRY(split(cells, header, context));
    for (size_t j = 0; j < cells->width; j++) {
        const mc_span heading = bare(cells->fields[j]);
        MC_TRY(mc_names_add(&cells->headings, heading.data, heading.size, context));
    }
    for (mc_metadata_role role = 0; role < MC_METADATA_ROLES; role++) {
        cells->chosen[role].count = 0;
        cells->chosen[role].known = cells->metadata->columns[role].where == NULL;
        if (!cells->chosen[role].known && (cells->advice != NULL || !takes_fields(cells, role)))
            MC_TRY(choose(cells, role, 0, context));
    }
    return MC_OK;
}

mc_status mc_cells_open_lines(mc_item_cells *cells, mc_source *source, mc_span header,
                              mc_context *context)
{
    cells->advice = NULL;
    return open_file(cells, source, header, context);
}

char *mc_join_headings(const mc_names *names, mc_context *context)
{
    size_t size = 1;
    for (size_t i = 0; i < names->count; i++)
        size += strlen(names->text[i]) + 1;
    char *line = mc_allocate(size, 1, context), *end = line;
    for (size_t i = 0; line != NULL && i < names->count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? "\t" : ""), names->text[i]);
    return line;
}

mc_status mc_cells_open_records(mc_item_cells *cells, mc_source *source, const char *headings,
                                const char *advice, mc_context *context)
{
    cells->advice = advice;
    return open_file(cells, source, mc_span_of(headings), context);
}

bool mc_cells_claim_fields(const mc_item_cells *cells)
{
    if (cells->metadata == NULL || cells->advice != NULL)
        return false;
    const mc_metadata_columns *columns = cells->metadata->columns;
    return (!columns[MC_TARGET_CELLS].optional && takes_fields(cells, MC_TARGET_CELLS)) ||
           (!columns[MC_ID_CELLS].optional && takes_fields(cells, MC_ID_CELLS));
}

/* R writes no heading above its row names. A last tab is no sign of that. */
static mc_status align_headings(mc_item_cells *cells, mc_context *context)
{
    mc_names *headings = &cells->headings;
    if (headings->count == 0 || headings->count + 1 != cells->width ||
        mc_span_trim(cells->fields[cells->width - 1]).size == 0)
        return MC_OK;
    MC_TRY(mc_names_add_text(headings, "", context));
    char *empty = headings->text[headings->count - 1];
    memmove(headings->text + 1, headings->text, (headings->count - 1) * sizeof *headings->text);
    headings->text[0] = empty;
    return MC_OK;
}

static mc_status find_item_field(const mc_item_cells *cells, mc_location location, size_t *field,
                                 mc_context *context)
{
    size_t left = 0;
    for (size_t j = 0; j < cells->width; j++)
        if (!chooses(cells, MC_TARGET_CELLS, j) && !chooses(cells, MC_ID_CELLS, j)) {
            *field = j + 1;
            left++;
        }
    if (left > 1)
        return mc_fail_at(context, location,
                          "the line has %zu fields; say which is the item with -f", cells->width);
    if (left == 0)
        return mc_fail_at(context, location,
                          "no field is left for the item beside its label or id, and only tabs "
                          "separate fields");
    return MC_OK;
}

/* Turns the item's field into the one with the heading that it had before. */
static void follow_heading(const mc_item_cells *cells, size_t *field, const mc_context *context)
{
    const mc_names *sought = &cells->metadata->item_heading;
    if (sought->count == 0 || cells->headings.count == 0)
        return;
    size_t found;
    const size_t count = count_headed(cells, mc_span_of(sought->text[0]), &found);
    if (count == 1 && *field > 0 && *field != found + 1)
        mc_note(context, "%s: the items are field %zu, not %zu, by their heading '%s'",
                mc_source_name(cells->source), found + 1, *field,
                mc_excerpt_of(mc_span_of(sought->text[0])).text);
    if (count == 1)
        *field = found + 1;
    if (count == 0)
        mc_note(context,
                "%s:1: this line is skipped as a header, but lacks the items' heading, '%s', so "
                "they go by position; if it is an item, give --no-header",
                mc_source_name(cells->source), mc_excerpt_of(mc_span_of(sought->text[0])).text);
}

static mc_status remember_heading(const mc_item_cells *cells, size_t field, mc_context *context)
{
    mc_names *heading = &cells->metadata->item_heading;
    if (heading->count > 0 || field == 0 || field > cells->headings.count ||
        cells->headings.text[field - 1][0] == '\0')
        return MC_OK;
    return mc_names_add_text(heading, cells->headings.text[field - 1], context);
}

mc_status mc_cells_take_line(mc_item_cells *cells, mc_passage line, size_t *field,
                             mc_context *context)
{
    if (cells->metadata == NULL)
        return MC_OK;
    cells->width = 0;
    if (mc_span_trim(line.text).size == 0)
        return MC_OK;
    MC_TRY(split(cells, line.text, context));
    if (!cells->has_line) {
        MC_TRY(align_headings(cells, context));
        follow_heading(cells, field, context);
    }
    cells->has_line = true;
    for (mc_metadata_role role = 0; role < MC_METADATA_ROLES; role++) {
        /* A line without an item says nothing about the fields that the file has. */
        if (cells->chosen[role].known ||
            (cells->metadata->columns[role].optional && cells->width < *field))
            continue;
        MC_TRY(choose(cells, role, *field, context));
        if (role != MC_KEPT_CELLS && *field > 0 && chooses(cells, role, *field - 1))
            return mc_fail(context, MC_BAD_USAGE,
                           "%s and -f both take field %zu of %s, but a label or id cannot be the "
                           "item",
                           mc_metadata_option(role), *field, line.location.file);
    }
    if (*field == 0 && mc_cells_claim_fields(cells))
        MC_TRY(find_item_field(cells, (mc_location){line.location.file, line.location.line}, field,
                               context));
    return remember_heading(cells, *field, context);
}

mc_status mc_cells_take_fields(mc_item_cells *cells, const mc_span *fields, size_t count,
                               mc_context *context)
{
    if (cells->metadata == NULL)
        return MC_OK;
    MC_TRY(
        mc_reserve(&cells->fields, &cells->fields_capacity, count, sizeof *cells->fields, context));
    for (cells->width = 0; cells->width < count; cells->width++)
        cells->fields[cells->width] = fields[cells->width];
    return MC_OK;
}

static mc_span cell_of(const mc_item_cells *cells, mc_metadata_role role, size_t column)
{
    const struct mc_chosen_fields *chosen = &cells->chosen[role];
    const size_t field = column < chosen->count ? chosen->at[column] : cells->width;
    if (field == file_cell)
        return mc_source_short_name(cells->source);
    if (field >= cells->width)
        return mc_span_of("");
    if (role != MC_KEPT_CELLS)
        return bare(cells->fields[field]);
    /* Only the fields of a line may have been quoted by a spreadsheet. */
    return cells->advice == NULL ? mc_drop_quotes((mc_passage){cells->fields[field]}).text
                                 : cells->fields[field];
}

static mc_status check_fields(const mc_item_cells *cells, mc_metadata_role role,
                              mc_location location, mc_context *context)
{
    for (size_t j = 0; j < cells->chosen[role].count && cells->width > 0; j++) {
        const size_t field = cells->chosen[role].at[j];
        if (field == file_cell)
            continue;
        if (field >= cells->width && !cells->metadata->columns[role].optional)
            return mc_fail_at(context, location,
                              "there is no field %zu for %s: the line has too few tabs", field + 1,
                              mc_metadata_option(role));
        if (field < cells->width && mc_span_has(cells->fields[field], '\0'))
            return mc_fail_at(context, location, "the cell for %s has a NUL byte; remove it",
                              mc_metadata_option(role));
    }
    return MC_OK;
}

mc_status mc_cells_add(mc_item_cells *cells, mc_location location, bool *wanted,
                       mc_context *context)
{
    mc_metadata *metadata = cells->metadata;
    *wanted = true;
    if (metadata == NULL)
        return MC_OK;
    location.column = 0;
    /* An empty item may come before any line has shown where the labels are. It has none. */
    if (metadata->skips_unlabelled && !cells->chosen[MC_TARGET_CELLS].known) {
        *wanted = false;
        metadata->seen++;
        if (metadata->skipped++ == 0)
            metadata->first_skipped = location;
        return MC_OK;
    }
    size_t count = 0;
    for (mc_metadata_role role = 0; role < MC_METADATA_ROLES; role++) {
        const size_t columns = metadata->columns[role].headings.count;
        MC_TRY(mc_reserve(&cells->row, &cells->row_capacity, count + columns + 1,
                          sizeof *cells->row, context));
        for (size_t j = 0; j < columns; j++)
            cells->row[count++] = cell_of(cells, role, j);
    }
    mc_status status = MC_OK;
    for (mc_metadata_role role = 0; role < MC_METADATA_ROLES && status == MC_OK; role++)
        status = check_fields(cells, role, location, context);
    if (status == MC_OK || !metadata->skips_unlabelled)
        MC_TRY(mc_metadata_add(metadata, cells->row, location, wanted, context));
    return status;
}

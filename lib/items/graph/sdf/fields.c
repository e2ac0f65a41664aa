#include "items/graph/sdf/fields.h"

#include "io/table/column_list.h"
#include "items/common/storage.h"

#include <stdlib.h>

enum { TITLE };

void mc_sdf_fields_clear(mc_sdf_fields *fields)
{
    mc_names_clear(&fields->of_first);
    mc_names_clear(&fields->headings);
    free(fields->heading_line);
    free(fields->values);
    free(fields->found);
}

bool mc_ends_sdf_record(mc_span line)
{
    return mc_span_has(line, '$') && mc_span_is(mc_span_trim(line), "$$$$");
}

mc_span mc_sdf_field_name(mc_span line)
{
    const char *open = mc_span_begins(line, ">") ? memchr(line.data, '<', line.size) : NULL;
    const char *close = open != NULL ? memrchr(line.data, '>', line.size) : NULL;
    return open != NULL && close > open
               ? mc_span_trim((mc_span){open + 1, (size_t)(close - open) - 1})
               : (mc_span){0};
}

static size_t find(const mc_names *names, mc_span name)
{
    size_t index = 0;
    while (index < names->count && !mc_span_is(name, names->text[index]))
        index++;
    return index;
}

static bool has(const mc_names *names, mc_span name)
{
    return find(names, name) < names->count;
}

static mc_status peek_names(mc_names *names, mc_source *source, mc_context *context)
{
    MC_TRY(mc_text_begin(source, context));
    for (size_t offset = 0; offset <= MC_LONGEST_LINE;) {
        mc_span line;
        MC_TRY(mc_text_peek_line(source, &offset, &line, context));
        if (line.data == NULL || mc_ends_sdf_record(line))
            break;
        const mc_span name = mc_sdf_field_name(line);
        if (name.size > 0)
            MC_TRY(mc_names_add(names, name.data, name.size, context));
    }
    return MC_OK;
}

/* If new molecules lack the ids of training, their titles name them. */
static mc_status add_headings(mc_sdf_fields *fields, const mc_metadata *metadata,
                              mc_metadata_role role, mc_context *context)
{
    const mc_metadata_columns *columns = &metadata->columns[role];
    const bool may_lack = role == MC_ID_CELLS && columns->optional;
    mc_span rest = mc_span_of(columns->where != NULL ? columns->where : "");
    const char *commas = has(&fields->of_first, rest) ? "" : ",";
    while (rest.size > 0) {
        const mc_span name = mc_span_trim(mc_span_take(&rest, commas));
        const bool is_field =
            has(&fields->of_first, name) || (!may_lack && !mc_span_is(name, MC_FILE_WORD));
        if (is_field && name.size > 0 && !mc_span_has(name, '\t') && !has(&fields->headings, name))
            MC_TRY(mc_names_add(&fields->headings, name.data, name.size, context));
    }
    return MC_OK;
}

mc_status mc_sdf_fields_open(mc_sdf_fields *fields, mc_source *source, mc_context *context)
{
    const mc_metadata *metadata = mc_source_metadata(source);
    if (metadata == NULL)
        return MC_OK;
    MC_TRY(peek_names(&fields->of_first, source, context));
    MC_TRY(mc_names_add_text(&fields->headings, "title", context));
    for (mc_metadata_role role = 0; role < MC_METADATA_ROLES; role++)
        MC_TRY(add_headings(fields, metadata, role, context));
    fields->heading_line = mc_join_headings(&fields->headings, context);
    fields->values = mc_allocate(fields->headings.count, sizeof *fields->values, context);
    fields->found = mc_allocate(fields->headings.count, sizeof *fields->found, context);
    return fields->heading_line && fields->values && fields->found ? MC_OK : MC_NO_MEMORY;
}

/* A value runs to a blank line or the next field. It may itself begin with '>', as in >100. */
static mc_span join_value(mc_line_buffer *record, size_t first)
{
    mc_span value = {"", 0};
    for (size_t i = first; i < record->count; i++) {
        const mc_span line = mc_line_buffer_at(record, i).text;
        if (mc_span_trim(line).size == 0 || mc_sdf_field_name(line).data != NULL)
            break;
        record->bytes[record->lines[i].start + line.size] = ' ';
        value.data = record->bytes + record->lines[first].start;
        value.size = (size_t)(line.data - value.data) + line.size;
    }
    return mc_span_trim(value);
}

mc_status mc_sdf_fields_take(mc_sdf_fields *fields, mc_span title, mc_line_buffer *record,
                             size_t first, mc_item_cells *cells, mc_context *context)
{
    const size_t count = fields->headings.count;
    if (count == 0)
        return MC_OK;
    for (size_t j = 0; j < count; j++)
        fields->values[j] = mc_span_of("");
    for (size_t i = first; i < record->count; i++) {
        const mc_passage line = mc_line_buffer_at(record, i);
        const mc_span name = mc_sdf_field_name(line.text);
        const size_t j = name.size > 0 ? find(&fields->headings, name) : count;
        if (j == count)
            continue;
        const mc_span value = join_value(record, i + 1);
        if (fields->values[j].size > 0 && mc_compare_texts(fields->values[j], value) != 0)
            return mc_fail_at(context, line.location, "the record has another value for '%s' above",
                              mc_excerpt_of(name).text);
        fields->values[j] = value;
        fields->found[j] = true;
    }
    if (fields->values[TITLE].size == 0)
        fields->values[TITLE] = title;
    return mc_cells_take_fields(cells, fields->values, count, context);
}

static mc_status fail_absent(const mc_sdf_fields *fields, mc_metadata_role role, size_t field,
                             const mc_source *source, mc_context *context)
{
    char list[MC_MESSAGE_SIZE] = "title, file";
    for (size_t i = 0; i < fields->of_first.count; i++)
        mc_list_name(list, mc_excerpt_of(mc_span_of(fields->of_first.text[i])).text);
    return mc_fail_at(context, mc_source_location(source),
                      "%s: no record has a field '%s'; the first molecule has %s",
                      mc_metadata_option(role),
                      mc_excerpt_of(mc_span_of(fields->headings.text[field])).text, list);
}

mc_status mc_sdf_fields_end_file(mc_sdf_fields *fields, const mc_item_cells *cells,
                                 mc_context *context)
{
    const size_t count = fields->headings.count;
    for (mc_metadata_role role = 0; count > 0 && role < MC_METADATA_ROLES; role++)
        for (size_t i = 0; i < cells->chosen[role].count; i++) {
            const size_t field = cells->chosen[role].at[i];
            if (field != TITLE && field < count && !fields->found[field] &&
                !cells->metadata->columns[role].optional)
                return fail_absent(fields, role, field, cells->source, context);
        }
    for (size_t field = 0; field < count; field++)
        fields->found[field] = false;
    return MC_OK;
}

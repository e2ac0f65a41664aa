/* Reading an FPS file as a table with a column for each bit. */
#include "io/fps/fps.h"
#include "io/table/rows.h"
#include "io/text/metadata.h"

#include <stdlib.h>

/* The columns of a file that is the first to be read, or of the first of several; else NULL. */
static mc_columns *learnt_columns(mc_table_input *input)
{
    return !input->learns ? NULL : input->training != NULL ? &input->reference : &input->columns;
}

static const char *earlier_ones(const mc_table_input *input)
{
    return input->learns ? "the earlier ones" : "the training ones";
}

static mc_status agree_on_bits(mc_table_input *input, size_t bits, mc_location location,
                               mc_context *context)
{
    const size_t known = mc_defining_columns(input)->count;
    if (known == 0)
        return mc_sparse_choose_columns(input, bits, context);
    if (bits == known)
        return MC_OK;
    return mc_fail_at(context, location,
                      "these fingerprints have %zu bits, but %s have %zu; make them all in one way",
                      bits, earlier_ones(input), known);
}

/* An empty type is one that is not stated, and agrees with any. */
static mc_status agree_on_type(mc_table_input *input, mc_span type, mc_location location,
                               mc_context *context)
{
    const char *known = mc_defining_columns(input)->fingerprint_type;
    mc_columns *learnt = learnt_columns(input);
    if (known != NULL && *known != '\0' && type.size > 0 && !mc_span_is(type, known))
        return mc_fail_at(context, location,
                          "these fingerprints have the type '%.*s', but %s have '%.120s'; make "
                          "them all in one way",
                          (int)mc_min(type.size, 120), type.data, earlier_ones(input), known);
    if (learnt == NULL || (known != NULL && *known != '\0'))
        return MC_OK;
    free(learnt->fingerprint_type);
    learnt->fingerprint_type = strndup(type.size > 0 ? type.data : "", type.size);
    return learnt->fingerprint_type != NULL ? MC_OK
                                            : mc_fail(context, MC_NO_MEMORY, "out of memory");
}

/* Such lines may come anywhere, as they do in files that were concatenated. */
static mc_status read_header(mc_table_input *input, mc_passage line, mc_context *context)
{
    mc_fps_header header;
    MC_TRY(mc_fps_read_header(line, MC_WIDEST, &header, context));
    if (header.bits > 0)
        MC_TRY(agree_on_bits(input, header.bits, line.location, context));
    return agree_on_type(input, header.type, line.location, context);
}

/* A field, from 0. It is empty past the end of the line. */
static mc_span field_of(mc_span line, size_t field)
{
    for (;; field--) {
        const char *tab = memchr(line.data, '\t', line.size);
        const size_t size = tab != NULL ? (size_t)(tab - line.data) : line.size;
        if (field == 0 || tab == NULL)
            return mc_span_trim((mc_span){line.data, field == 0 ? size : 0});
        line = mc_span_after(line, size + 1);
    }
}

static bool is_record(mc_span line)
{
    return mc_span_trim(line).size > 0 && line.data[0] != '#';
}

/* Sets the width to the most fields that one of the first records has, with its id even if that is
 * left out; or to 0 if there is no record. */
static mc_status count_fields(mc_source *source, size_t *width, mc_context *context)
{
    enum { SAMPLED_RECORDS = 1000 };
    bool paused = false;
    for (size_t records = 0, offset = 0; records < SAMPLED_RECORDS && !paused;) {
        mc_span line;
        MC_TRY(mc_text_peek_line(source, &offset, &line, context));
        if (line.data == NULL)
            break;
        if (is_record(line)) {
            size_t fields = 1;
            for (size_t i = 0; i < line.size; i++)
                fields += line.data[i] == '\t';
            *width = mc_max(*width, mc_max(fields, 2));
            records++;
        }
        if (records > 0)
            MC_TRY(mc_input_pauses(source, offset, &paused, context));
    }
    return MC_OK;
}

static mc_status find_metadata(mc_table_input *input, mc_context *context)
{
    MC_CLEANUP(mc_layout_clear) mc_layout layout = {0};
    MC_TRY(count_fields(input->source, &layout.width, context));
    if (layout.width == 0)
        return MC_OK;
    MC_TRY(mc_names_add_text(&layout.headings, "fingerprint", context));
    MC_TRY(mc_names_add_text(&layout.headings, "id", context));
    MC_TRY(mc_find_metadata(input, &layout, NULL, context));
    /* The fields are not among the columns, which are bits. */
    input->columns.target_count = input->columns.id_count = 0;
    return MC_OK;
}

static mc_status open_fps(void *state, mc_table_input *input, mc_context *context)
{
    const mc_table_options *options = &input->options;
    if (options->keep != NULL || options->drop != NULL || options->categorical != NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "a fingerprint is read whole, and has no columns to choose; drop %s",
                       options->keep != NULL   ? "-f"
                       : options->drop != NULL ? "-x"
                                               : "--categorical");
    if (options->header == MC_HEADER_PRESENT)
        return mc_fail(context, MC_BAD_USAGE, "FPS has no row of headings; drop --header");
    input->separator = '\t';
    MC_TRY(mc_lines_open(state, input->source, 0, false, context));
    MC_TRY(agree_on_type(input, (mc_span){0}, mc_source_location(input->source), context));
    return mc_source_metadata(input->source) != NULL ? find_metadata(input, context) : MC_OK;
}

static mc_status check_line_end(mc_passage line, mc_context *context)
{
    const char *hash = memrchr(line.text.data, '#', line.text.size);
    const size_t at = hash != NULL ? (size_t)(hash - line.text.data) : 0;
    if (hash == NULL || !mc_is_fps_banner(mc_span_after(line.text, at)))
        return MC_OK;
    return mc_fail_at(
        context, mc_location_within(line, at),
        "another file begins within this line; end each file with a newline before joining them");
}

static mc_status read_record(mc_table_input *input, mc_passage line, mc_rows *rows,
                             mc_context *context)
{
    for (size_t i = 0; i < input->text.count; i++)
        if (input->text.fields[i] < MC_LABEL_FIELD)
            input->text.cells[i] = field_of(line.text, input->text.fields[i]);
    bool wanted;
    MC_TRY(mc_add_metadata(input, line.location.line, &wanted, context));
    if (!wanted)
        return MC_OK;
    const mc_span digits = field_of(line.text, 0), id = field_of(line.text, 1);
    const mc_passage hex = {digits,
                            mc_location_within(line, (size_t)(digits.data - line.text.data))};
    /* Without num_bits, the first fingerprint tells it. */
    const size_t known = mc_defining_columns(input)->count;
    const size_t bits = known > 0 ? known : 8 * mc_parts(digits.size, 2);
    MC_TRY(mc_fps_check(hex, bits, context));
    MC_TRY(agree_on_bits(input, bits, line.location, context));
    rows->bits.width = bits;
    MC_TRY(mc_rows_reserve(rows, 1, context));
    MC_TRY(mc_fps_decode(hex, bits, mc_bit_row(&rows->bits, rows->count), context));
    return mc_end_row(input, line.location.line, id.size > 0 ? &id : NULL, rows, context);
}

static mc_status read_fps(void *state, mc_table_input *input, mc_rows *rows, mc_context *context)
{
    while (rows->count < rows->limit) {
        bool ends;
        mc_passage line = {0};
        MC_TRY(mc_batch_ends(input->source, 0, rows->count, &ends, context));
        if (!ends)
            MC_TRY(mc_lines_next_whole(state, &line, context));
        if (line.text.data == NULL)
            break;
        if (mc_span_begins(line.text, "#")) {
            MC_TRY(read_header(input, line, context));
        } else if (is_record(line.text) || mc_source_obeys(input->source, MC_KEEP_EMPTY)) {
            MC_TRY(check_line_end(line, context));
            const mc_status status = read_record(input, line, rows, context);
            MC_TRY(mc_batch_forgive(input->source, rows->count, status, context));
        }
    }
    return MC_OK;
}

const mc_table_format mc_fps_format = {sizeof(mc_lines), open_fps, read_fps};

#include "items/graph/sdf/records.h"

enum { LONGEST_RECORD = MC_LONGEST_LINE, MOST_LINES = 10000000 };

typedef struct {
    mc_sdf *sdf;
    mc_graph_builder *builder;
    mc_kernel *leaf;
    size_t lines_capacity;
    mc_context *context;
} batch;

mc_status mc_sdf_open(mc_sdf *sdf, mc_item_input *input, mc_source *source, mc_context *context)
{
    sdf->input = input;
    MC_TRY(mc_sdf_fields_open(&sdf->fields, source, context));
    const mc_item_layout layout = {.format = "SDF or a molfile",
                                   .headings = sdf->fields.heading_line,
                                   .advice = "a molecule has title, file and its data fields"};
    return mc_item_input_open(input, source, layout, context);
}

void mc_sdf_clear(mc_sdf *sdf)
{
    mc_line_buffer_clear(&sdf->record);
    mc_molecule_clear(&sdf->molecule);
    mc_sdf_fields_clear(&sdf->fields);
}

/* Without the blanks around it. */
static mc_span text_at(const mc_line_buffer *record, size_t line)
{
    return mc_span_trim(mc_line_buffer_at(record, line).text);
}

static bool gives_version(mc_span line)
{
    return (mc_span_ends(line, "V2000") || mc_span_ends(line, "V3000")) && mc_span_digits(line) > 0;
}

/* The first line from the given one on that is a counts line by its version, or the count of lines.
 */
static size_t find_version(const mc_line_buffer *record, size_t line)
{
    while (line < record->count && !gives_version(text_at(record, line)))
        line++;
    return line;
}

static mc_status explain_header(const mc_line_buffer *record, mc_context *context)
{
    const size_t counts = find_version(record, 0);
    if (counts < record->count)
        return mc_fail_at(
            context, record->lines[counts].location,
            "a molecule has three lines before its counts line, but this has %zu%s", counts,
            counts < MC_MOLFILE_HEADER ? "; keep those that are empty, as a title may be" : "");
    const mc_known_format *other = mc_recognize_graph(text_at(record, 0));
    if (other != NULL)
        return mc_fail_at(context, record->lines[0].location, "this looks like %s, not SDF; %s",
                          other->name, other->remedy);
    mc_location location = record->lines[0].location;
    location.line += mc_min(record->count, MC_MOLFILE_HEADER);
    return mc_fail_at(context, location,
                      "expected a counts line, with the numbers of atoms and bonds, as the fourth "
                      "line of a molecule");
}

/* A title may be empty, so only the counts line tells it from a blank line between records. The
 * oldest files give no version there. */
static mc_status find_counts(mc_molfile *file, mc_context *context)
{
    const mc_line_buffer *record = file->lines;
    const bool has_version = find_version(record, 0) < record->count;
    for (file->counts = MC_MOLFILE_HEADER; file->counts < record->count; file->counts++) {
        if (has_version ? gives_version(text_at(record, file->counts))
                        : mc_has_v2000_counts(mc_line_buffer_at(record, file->counts).text))
            return MC_OK;
        if (text_at(record, file->counts - MC_MOLFILE_HEADER).size > 0)
            break;
    }
    return explain_header(record, context);
}

/* Molfiles that were joined with nothing between them would otherwise read as the first alone. */
static mc_status check_one_molecule(const mc_molfile *file, mc_context *context)
{
    for (size_t i = file->counts + 1; i < file->lines->count; i++) {
        const mc_span line = text_at(file->lines, i);
        const bool is_counts =
            gives_version(line) && mc_has_v2000_counts(mc_line_buffer_at(file->lines, i).text);
        if (is_counts || (i > file->end && mc_span_is(line, "M  END")))
            return mc_fail_at(context, file->lines->lines[i].location,
                              "this belongs to a second molecule; end each with a line of $$$$");
    }
    return MC_OK;
}

/* Finds the end of the connection table. Older files go on to their fields without "M  END". */
static mc_status find_end(mc_molfile *file, bool closed, mc_context *context)
{
    for (file->end = file->counts + 1; file->end < file->lines->count; file->end++) {
        const mc_span line = mc_line_buffer_at(file->lines, file->end).text;
        if (mc_span_begins(line, "M  END") || mc_sdf_field_name(line).data != NULL)
            return MC_OK;
    }
    return closed ? MC_OK
                  : mc_fail_at(context, mc_molfile_end(file),
                               "the file ends within a molecule, before 'M  END'");
}

static size_t count_up_to_last_text(const mc_line_buffer *record)
{
    size_t count = record->count;
    while (count > 0 && text_at(record, count - 1).size == 0)
        count--;
    return count;
}

/* A molecule without a title is named by its number. */
static mc_status name_item(batch *job, mc_passage title)
{
    mc_item_set *items = job->leaf->items;
    MC_TRY(mc_reserve(&items->lines, &job->lines_capacity, job->leaf->rows + 1,
                      sizeof *items->lines, job->context));
    items->lines[job->leaf->rows++] = title.location.line;
    return title.text.size > 0
               ? mc_names_add(&items->names, title.text.data, title.text.size, job->context)
               : mc_names_add_format(&items->names, job->context, "%zu", job->sdf->number);
}

static mc_status add_molecule(batch *job, const mc_molfile *file, mc_passage title)
{
    mc_molecule *molecule = &job->sdf->molecule;
    molecule->atom_count = molecule->bond_count = 0;
    const bool is_v3000 = mc_span_ends(text_at(file->lines, file->counts), "V3000");
    MC_TRY((is_v3000 ? mc_parse_v3000 : mc_parse_v2000)(file, molecule, job->context));
    MC_TRY(mc_add_skeleton(molecule, job->builder));
    mc_diagnose_skeleton(&job->sdf->noted, molecule, job->builder, title.location);
    return name_item(job, title);
}

/* The record is closed if "$$$$" has ended it, and not just the end of the file. */
static mc_status take_record(batch *job, bool closed)
{
    mc_sdf *sdf = job->sdf;
    mc_line_buffer *record = &sdf->record;
    mc_molfile file = {record};
    sdf->number++;
    MC_TRY(find_counts(&file, job->context));
    MC_TRY(find_end(&file, closed, job->context));
    MC_TRY(check_one_molecule(&file, job->context));
    mc_passage title = mc_line_buffer_at(record, file.counts - MC_MOLFILE_HEADER);
    title.text = mc_span_trim(title.text);
    if (!closed && count_up_to_last_text(record) > file.end + 1)
        mc_note(job->context,
                "%s:%zu: no $$$$ ends this record, so the file may have been cut short",
                title.location.file, title.location.line);
    bool wanted;
    MC_TRY(mc_sdf_fields_take(&sdf->fields, title.text, record, file.end, &sdf->input->cells,
                              job->context));
    MC_TRY(mc_item_input_admit(sdf->input, title.location, &wanted, job->context));
    return wanted ? add_molecule(job, &file, title) : MC_OK;
}

/* Reads on to "$$$$" and sets *closed, unless the file or batch ends first. */
static mc_status gather_record(const batch *job, bool *closed)
{
    mc_line_buffer *record = &job->sdf->record;
    for (;;) {
        mc_passage line;
        MC_TRY(mc_item_input_next(job->sdf->input, job->leaf->rows, &line, job->context));
        line.text = mc_after_byte_order_mark(line.text);
        *closed = line.text.data != NULL && mc_ends_sdf_record(line.text);
        if (line.text.data == NULL || *closed)
            return MC_OK;
        if (record->size + line.text.size > LONGEST_RECORD || record->count == MOST_LINES)
            return mc_fail_at(job->context,
                              record->lines != NULL ? record->lines[0].location : line.location,
                              "no $$$$ ends this record within the limit of %s and %d lines",
                              mc_format_size(LONGEST_RECORD).text, MOST_LINES);
        MC_TRY(mc_line_buffer_add(record, line, job->context));
    }
}

static mc_status fill_batch(batch *job, size_t limit)
{
    mc_sdf *sdf = job->sdf;
    for (bool closed = true; closed && job->leaf->rows < limit;) {
        MC_TRY(gather_record(job, &closed));
        if (!closed && !sdf->input->ended)
            return MC_OK;
        const mc_status status =
            count_up_to_last_text(&sdf->record) > 0 ? take_record(job, closed) : MC_OK;
        sdf->record.size = sdf->record.count = 0;
        MC_TRY(mc_item_input_forgive(sdf->input, job->leaf->rows, status, job->context));
    }
    return MC_OK;
}

mc_status mc_sdf_read(mc_sdf *sdf, mc_graph_builder *builder, mc_kernel *leaf, size_t limit)
{
    mc_item_input *input = sdf->input;
    batch job = {sdf, builder, leaf, leaf->rows, builder->context};
    const mc_status status = fill_batch(&job, limit);
    /* A title can look like the start of any format, so only a failure is explained by that. */
    if (status != MC_OK)
        return mc_name_other_format(input, leaf->rows, status, job.context);
    input->other_format = NULL;
    return input->ended && input->tally.items > 0
               ? mc_sdf_fields_end_file(&sdf->fields, &input->cells, job.context)
               : MC_OK;
}

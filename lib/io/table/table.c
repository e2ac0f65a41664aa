/* Reading the files of a table in turn, each in its own format. */
#include "io/table/rows.h"
#include "io/table/screen/screen.h"
#include "io/text/batch.h"

#include <stdlib.h>

struct mc_table_reader {
    mc_table_input input;
    const mc_table_format *format;
    void *state; /* the format's own */
    size_t done; /* the rows of earlier batches */
    bool begun;
    bool sparse_training;
};

void mc_table_clear(mc_table *table)
{
    gsl_matrix_free(table->values);
    free(table->codes);
    free(table->bits.words);
    mc_sparse_rows_clear(&table->sparse);
    mc_mapping_clear(&table->mapping);
    mc_columns_clear(&table->columns);
    mc_names_clear(&table->row_names);
    *table = (mc_table){0};
}

static mc_status open_file(mc_table_reader *reader, mc_context *context)
{
    mc_table_input *input = &reader->input;
    const mc_location location = mc_source_location(input->source);
    const mc_table_format *format;
    MC_TRY(mc_choose_format(input, &format, context));
    if (reader->format != NULL && format == &mc_fps_format && format != reader->format)
        return mc_fail_at(context, location,
                          "the rows are fingerprints, and those of the file before are not; give "
                          "files of one kind");
    if (reader->format != NULL && format->sparse != reader->format->sparse)
        return mc_fail_at(context, location,
                          "the rows are %s, and those of the file before are not; give files of "
                          "one kind",
                          format->sparse ? "sparse" : "dense");
    if (reader->format != NULL && format->sparse && format != reader->format && input->learns)
        return mc_fail_at(context, location,
                          "LIBSVM and Matrix Market files may number their columns differently; "
                          "give files of one kind");
    if (format->sparse && mc_has_categories(input))
        return mc_fail_at(context, location,
                          "sparse rows cannot have categories; give the table as CSV or ARFF");
    if ((format->sparse || format == &mc_npy_format) && input->training != NULL &&
        input->training->dates != NULL)
        return mc_fail_at(context, location,
                          "the training table has dates, which %s cannot hold; give the rows as "
                          "CSV or ARFF",
                          format->sparse ? "sparse rows" : "an npy array");
    reader->format = format;
    reader->state = mc_allocate(1, format->state_size, context);
    input->separator = ',';
    return reader->state != NULL ? format->open(reader->state, input, context) : MC_NO_MEMORY;
}

static void close_file(mc_table_reader *reader)
{
    if (reader->state != NULL && reader->format->clear != NULL)
        reader->format->clear(reader->state);
    free(MC_TAKE(reader->state));
}

/* A first training file is the model for the others. Sparse files are not matched, but get their
 * columns together at the end. */
static mc_status turn_to_next_file(mc_table_reader *reader, mc_context *context)
{
    mc_table_input *input = &reader->input;
    close_file(reader);
    if (input->training != NULL) {
        mc_columns_clear(&input->columns);
    } else if (!reader->format->sparse && input->columns.file_width > 0) {
        input->reference = input->columns;
        input->columns = (mc_columns){0};
        input->training = &input->reference;
    }
    input->file++;
    MC_TRY(mc_source_next_file(input->source, context));
    return open_file(reader, context);
}

mc_table_reader *mc_table_reader_open(mc_source *source, const mc_table_options *options,
                                      const mc_columns *training, mc_context *context)
{
    mc_table_reader *reader = mc_allocate(1, sizeof *reader, context);
    if (reader == NULL)
        return NULL;
    mc_table_input *input = &reader->input;
    *input = (mc_table_input){source, *options, training, .learns = training == NULL};
    if (training != NULL)
        input->options.keep = input->options.drop = input->options.categorical = NULL;
    input->options.allow_missing |= options->automatic || (training != NULL && training->automatic);
    input->options.offers_categories |= options->automatic;
    input->options.automatic &= training == NULL;
    input->options.header = mc_source_header(source, options->header);
    reader->sparse_training =
        training != NULL && training->runs != NULL && training->fingerprint_type == NULL;
    if (open_file(reader, context) != MC_OK)
        mc_table_reader_close(MC_TAKE(reader));
    return reader;
}

static mc_status read_files(mc_table_reader *reader, mc_rows *rows, mc_context *context)
{
    mc_source *source = reader->input.source;
    for (;;) {
        rows->file = mc_source_name(source);
        MC_TRY(reader->format->read(reader->state, &reader->input, rows, context));
        bool ends = rows->count == rows->limit || !mc_source_has_next_file(source) ||
                    !mc_source_has_ended(source) || mc_source_buffered(source).size > 0;
        if (!ends)
            MC_TRY(mc_batch_ends(source, 0, rows->count, &ends, context));
        if (ends)
            return MC_OK;
        MC_TRY(turn_to_next_file(reader, context));
    }
}

mc_status mc_table_reader_next(mc_table_reader *reader, size_t limit, mc_table *batch,
                               mc_context *context)
{
    mc_table_input *input = &reader->input;
    if (reader->state == NULL)
        return mc_fail(context, MC_BAD_USAGE, "the table's reader has failed already");
    MC_CLEANUP(mc_rows_clear)
    mc_rows rows = {.role = input->options.role, .limit = limit, .before = reader->done};
    MC_TRY(read_files(reader, &rows, context));
    if (rows.count == 0 && !reader->begun && !mc_batch_has_gaps(input->source))
        return mc_fail_at(context, mc_source_location(input->source), "the input is empty");
    reader->begun = true;
    reader->done += rows.count;
    if (reader->format->sparse)
        MC_TRY(mc_sparse_finish(input, &rows, context));
    else if (reader->sparse_training && input->options.sparse)
        MC_TRY(mc_sparse_of_dense(&rows, context));
    if (rows.names.count > 0)
        MC_TRY(mc_rows_number_unnamed(&rows, context));
    batch->form = input->form;
    batch->row_names = mc_names_take(&rows.names);
    batch->codes = MC_TAKE(rows.codes);
    batch->sparse = rows.sparse;
    rows.sparse = (mc_sparse_rows){0};
    batch->bits = (mc_bit_rows){MC_TAKE(rows.bits.words), rows.bits.width};
    batch->values = rows.count == 0 || rows.columns == 0
                        ? mc_matrix_new(rows.count, rows.columns, context)
                        : mc_matrix_adopt(MC_TAKE(rows.values), rows.count, rows.columns, context);
    if (batch->values == NULL || input->options.sparse)
        return batch->values != NULL ? MC_OK : MC_NO_MEMORY;
    MC_TRY(mc_columns_expand(&input->columns, context));
    return mc_table_densify(batch, context);
}

const mc_columns *mc_table_reader_columns(const mc_table_reader *reader)
{
    return reader->input.learns ? mc_defining_columns(&reader->input) : &reader->input.columns;
}

void mc_table_reader_close(mc_table_reader *reader)
{
    if (reader == NULL)
        return;
    close_file(reader);
    mc_level_lookups_clear(&reader->input);
    mc_columns_clear(&reader->input.columns);
    mc_columns_clear(&reader->input.reference);
    mc_text_fields_clear(&reader->input.text);
    free(reader);
}

mc_status mc_table_read(mc_source *source, const mc_table_options *options, mc_table *table,
                        mc_context *context)
{
    enum { FEW_NOTES = 2 };
    const char *file = mc_source_name(source);
    mc_table_reader *reader = mc_table_reader_open(source, options, NULL, context);
    if (reader == NULL)
        return context->status;
    const mc_status status = mc_table_reader_next(reader, SIZE_MAX, table, context);
    mc_table_input *input = &reader->input;
    mc_columns *columns = input->training != NULL ? &input->reference : &input->columns;
    const size_t files = input->file + 1;
    const bool has_item_column = input->has_item_column;
    const bool automatic = options->automatic && !reader->format->sparse && table->bits.width == 0;
    table->columns = *columns;
    *columns = (mc_columns){0};
    mc_table_reader_close(reader);
    MC_TRY(status);
    if (!automatic)
        MC_TRY(mc_settle_identifiers(table, file, context));
    if (has_item_column)
        MC_TRY(mc_settle_item_column(table, files, file, context));
    if (automatic)
        MC_TRY(mc_screen_automatically(table, files, file, context));
    if (options->role == MC_DATA_TABLE)
        mc_note_totals(table->values, file, context);
    return mc_note_alike_levels(&table->columns, automatic ? FEW_NOTES : SIZE_MAX, file, context);
}

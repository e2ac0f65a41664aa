#include "io/write/write.h"

#include "base/array.h"
#include "base/parallel.h"
#include "io/stream/source.h"
#include "io/text/quote.h"

#include <stdlib.h>
#include <string.h>

/* Entries in a band, at most: 16 MB of numbers, or about 5 MB of text. */
enum { MOST_BINARY = 1 << 21, MOST_TEXT = 1 << 18, PLAIN_BAND = 1 << 15 };

/* Entries enough to keep many threads busy with a huge page each. */
enum { WORTH_SPLICING = 1 << 22 };

typedef struct {
    gsl_matrix *values;
    char *text;
    mc_span ready;    /* the bytes to write */
    mc_mapping pages; /* for vmsplice, in place of values and text */
} band_buffer;

typedef struct {
    mc_sink *sink;
    const mc_bands *bands;
    const mc_format *format;
    size_t height; /* of a band */
    bool splices;  /* each band goes to a pipe by vmsplice, so it needs fresh pages */
    band_buffer *workers;
} writing;

static size_t entry_size(const mc_bands *bands)
{
    return bands->fill_single != NULL ? sizeof(float) : sizeof(double);
}

static mc_status make_band(void *data, size_t step, size_t worker, mc_context *context)
{
    const writing *job = data;
    const mc_bands *bands = job->bands;
    const bool binary = job->format->style.form == MC_NPY;
    band_buffer *own = &job->workers[worker];
    if (job->splices) {
        MC_TRY(
            mc_mapping_new(&own->pages, job->height * bands->columns * entry_size(bands), context));
    } else if (own->values == NULL) {
        own->values = mc_matrix_new(job->height, bands->columns, context);
        own->text = mc_allocate_raw(binary ? 0 : job->height, job->format->row_size, context);
        if (own->values == NULL || own->text == NULL)
            return MC_NO_MEMORY;
    }
    const size_t first = bands->first_row + step * job->height;
    const size_t rows = mc_min(job->height, bands->rows - step * job->height);
    void *entries = job->splices ? (void *)own->pages.bytes : own->values->data;
    gsl_matrix band = mc_view(entries, rows, bands->columns);
    gsl_matrix_float floats = mc_single_view(entries, rows, bands->columns);
    MC_TRY(bands->fill_single != NULL ? bands->fill_single(bands->data, first, &floats, context)
                                      : bands->fill(bands->data, first, &band, context));
    if (binary) {
        own->ready = (mc_span){entries, rows * bands->columns * entry_size(bands)};
        return MC_OK;
    }
    char *end = own->text;
    for (size_t i = 0; i < rows; i++)
        end = mc_format_row(job->format, first + i, mc_row(&band, i), end);
    own->ready = (mc_span){own->text, (size_t)(end - own->text)};
    return MC_OK;
}

/* Writes one row of the text columns, or their headings, and the separator before any numbers. */
static mc_status write_text(const writing *job, char *const *cells, bool headings,
                            mc_context *context)
{
    const char separator = job->format->style.form == MC_TSV ? '\t' : ',';
    const size_t count = job->bands->text.count;
    for (size_t j = 0; j < count; j++) {
        MC_TRY(
            (headings ? mc_write_heading : mc_write_name)(job->sink, cells[j], separator, context));
        if (j + 1 < count || job->bands->columns > 0)
            MC_TRY(mc_sink_write(job->sink, &separator, 1, context));
    }
    return MC_OK;
}

static mc_status send_with_text(const writing *job, size_t row, mc_span lines, mc_context *context)
{
    const mc_text_cells *text = &job->bands->text;
    for (; lines.size > 0; row++) {
        const size_t size =
            (size_t)((const char *)memchr(lines.data, '\n', lines.size) + 1 - lines.data);
        MC_TRY(write_text(job, text->cells + row * text->count, false, context));
        MC_TRY(mc_sink_write(job->sink, lines.data, size, context));
        lines = mc_span_after(lines, size);
    }
    return MC_OK;
}

static mc_status send_band(void *data, size_t step, size_t worker, mc_context *context)
{
    const writing *job = data;
    band_buffer *own = &job->workers[worker];
    if (job->bands->text.count > 0)
        return send_with_text(job, step * job->height, own->ready, context);
    return job->splices ? mc_sink_vmsplice(job->sink, &own->pages, own->ready.size, context)
                        : mc_sink_write(job->sink, own->ready.data, own->ready.size, context);
}

/* A large array goes down a pipe by vmsplice, in bands that fill whole huge pages. */
static bool splices(const mc_sink *sink, const mc_bands *bands, mc_form form)
{
    return form == MC_NPY && bands->rows * bands->columns >= WORTH_SPLICING &&
           mc_sink_is_pipe(sink);
}

size_t mc_band_height(const mc_sink *sink, const mc_bands *bands, mc_form form)
{
    const size_t most = (form == MC_NPY ? MOST_BINARY : MOST_TEXT) / (bands->columns + 1);
    const size_t row_size = bands->columns * entry_size(bands);
    const size_t height = mc_max(1, mc_min(mc_min(bands->band_rows, bands->rows), most));
    return splices(sink, bands, form)
               ? mc_parts(height * row_size, MC_HUGE_PAGE) * MC_HUGE_PAGE / row_size
               : height;
}

/* The widths of a table's columns come from its first rows, up to MOST_TEXT entries. */
static mc_status measure_table(mc_format *format, const mc_bands *bands, mc_context *context)
{
    const size_t rows = mc_min(bands->rows, mc_parts(MOST_TEXT, mc_max(bands->columns, 1)));
    MC_AUTO_MATRIX gsl_matrix *top = mc_matrix_new(rows, bands->columns, context);
    if (top == NULL)
        return MC_NO_MEMORY;
    MC_TRY(bands->fill(bands->data, bands->first_row, top, context));
    mc_format_measure(format, top);
    return MC_OK;
}

mc_status mc_write_bands(mc_sink *sink, const mc_bands *bands, const mc_style *style,
                         mc_context *context)
{
    MC_AUTO_FORMAT mc_format format = {0};
    MC_TRY(mc_format_init(&format, style, bands->columns, context));
    format.entry_size = entry_size(bands);
    if (style->form == MC_TABLE)
        MC_TRY(measure_table(&format, bands, context));
    writing job = {sink, bands, &format, mc_band_height(sink, bands, style->form),
                   splices(sink, bands, style->form)};
    if (style->header && bands->text.count > 0) {
        MC_TRY(write_text(&job, bands->text.headings, true, context));
        MC_TRY(mc_sink_write(sink, "\n", bands->columns == 0, context));
    }
    MC_TRY(mc_format_head(&format, bands->rows, sink, context));

    MC_AUTO band_buffer *workers = mc_allocate(context->threads, sizeof *workers, context);
    if (workers == NULL)
        return MC_NO_MEMORY;
    job.workers = workers;
    const mc_loop loop = {"writing", mc_parts(bands->rows, job.height), make_band, send_band, &job};
    const mc_status status = mc_parallel(&loop, context);
    for (size_t i = 0; i < context->threads; i++) {
        gsl_matrix_free(workers[i].values);
        free(workers[i].text);
        mc_mapping_clear(&workers[i].pages);
    }
    return status;
}

static mc_status copy_band(const void *data, size_t row, gsl_matrix *band, mc_context *context)
{
    for (size_t i = 0; i < band->size1; i++) {
        const double *values = mc_row(data, row + i);
        if (mc_array_first_nonfinite(values, band->size2) < band->size2)
            return mc_fail(context, MC_BAD_DATA, "row %zu of the result overflows a double",
                           row + i + 1);
        memcpy(mc_row(band, i), values, band->size2 * sizeof *values);
    }
    return MC_OK;
}

mc_bands mc_bands_of(const gsl_matrix *matrix)
{
    return (mc_bands){.rows = matrix->size1,
                      .columns = matrix->size2,
                      .band_rows = PLAIN_BAND / (matrix->size2 + 1),
                      .fill = copy_band,
                      .data = matrix};
}

mc_status mc_write_matrix(mc_sink *sink, const gsl_matrix *matrix, const mc_style *style,
                          mc_context *context)
{
    MC_TRY(mc_check_layout(matrix, context));
    const mc_bands bands = mc_bands_of(matrix);
    return mc_write_bands(sink, &bands, style, context);
}

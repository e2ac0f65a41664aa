/* Writing a kernel. */
#include "io/write/write.h"
#include "gram/gram.h"
#include "gram/mirror.h"
#include "io/text/cell.h"
#include "kernel/core/type.h"

#include <float.h>

static mc_status fill_band(const void *data, size_t row, gsl_matrix *band, mc_context *context)
{
    return mc_kernel_fill(data, mc_range(row, band->size1), mc_range(0, band->size2), band,
                          context);
}

static mc_status fill_single_band(const void *data, size_t row, gsl_matrix_float *band,
                                  mc_context *context)
{
    return mc_kernel_fill_finite_single(data, mc_range(row, band->size1), mc_range(0, band->size2),
                                        band, context);
}

/* The same values as doubles, to be written as text. */
static mc_status fill_rounded_band(const void *data, size_t row, gsl_matrix *band,
                                   mc_context *context)
{
    MC_AUTO float *values = mc_allocate_raw(band->size1 * band->size2, sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_float floats = mc_single_view(values, band->size1, band->size2);
    MC_TRY(fill_single_band(data, row, &floats, context));
    for (size_t i = 0; i < band->size1; i++)
        mc_widen(mc_single_row(&floats, i), mc_row(band, i), band->size2);
    return MC_OK;
}

/* Cheap entries want a band that stays in the cache; costly ones a band that reuses each column. */
static size_t band_rows(const mc_kernel *kernel, size_t rows, const mc_context *context)
{
    enum { CACHED = 1 << 15, LOW = 12, TALL = 96 };
    if (!mc_is_costly(kernel))
        return mc_max(LOW, CACHED / kernel->columns);
    return mc_min(TALL, mc_parts(rows, 4 * context->threads));
}

static mc_bands bands_of(const mc_gram *gram, mc_kernel_output output, mc_form form,
                         const mc_context *context)
{
    if (gram->is_copy && !output.single)
        return mc_bands_of(mc_kernel_stored(gram->kernel));
    return (mc_bands){.first_row = output.rows.first,
                      .rows = output.rows.count,
                      .columns = gram->kernel->columns,
                      .band_rows = band_rows(gram->kernel, output.rows.count, context),
                      .fill = output.single ? fill_rounded_band : fill_band,
                      .fill_single = output.single && form == MC_NPY ? fill_single_band : NULL,
                      .data = gram->kernel};
}

/* Writes all the bands of a training kernel, but computes little more than half of them. */
static mc_status write_mirrored(mc_sink *sink, mc_bands bands, const mc_style *style,
                                mc_context *context)
{
    const bool single = bands.fill_single != NULL;
    MC_AUTO_MIRROR mc_mirror mirror = {0};
    MC_TRY(mc_mirror_init(&mirror, bands.data, single ? sizeof(float) : sizeof(double),
                          mc_band_height(sink, &bands, style->form),
                          mc_gram_allowance(MC_READ_ONCE, context), context));
    bands.fill = mc_mirror_fill;
    bands.fill_single = single ? mc_mirror_fill_single : NULL;
    bands.data = &mirror;
    return mc_write_bands(sink, &bands, style, context);
}

mc_status mc_kernel_write_rows(mc_sink *sink, mc_kernel *kernel, mc_kernel_output output,
                               const mc_style *style, mc_context *context)
{
    const mc_index rows = output.rows;
    const bool symmetric = kernel->training == NULL && rows.count == kernel->rows;
    MC_AUTO_KERNEL mc_kernel *computed =
        output.single ? mc_kernel_audited_single(kernel, context) : mc_kernel_retain(kernel);
    MC_AUTO_GRAM mc_gram *gram =
        computed != NULL ? mc_gram_open(computed, symmetric ? MC_READ_ONCE : MC_READ_FEW, context)
                         : NULL;
    if (gram == NULL)
        return context->status;
    const mc_kernel *training = mc_kernel_training(kernel);
    mc_style shown = *style;
    shown.row_names = mc_kernel_names(kernel);
    shown.column_names = rows.first == 0 ? mc_kernel_names(training) : NULL;
    if (output.single && style->digits == 0 && style->form != MC_TABLE)
        shown.digits = FLT_DECIMAL_DIG;
    mc_bands bands = bands_of(gram, output, style->form, context);
    MC_AUTO_NAMES mc_names row_ids = {0};
    MC_AUTO_NAMES mc_names column_ids = {0};
    char *const heading[] = {(char[]){MC_ITEM_HEADING}};
    if (output.named) {
        MC_TRY(mc_kernel_identify(kernel, rows, &row_ids, context));
        MC_TRY(mc_kernel_identify(training, mc_range(0, kernel->columns), &column_ids, context));
        bands.text = (mc_text_cells){1, heading, row_ids.text};
        shown.column_names = &column_ids;
        shown.header = rows.first == 0 && rows.count > 0;
    }
    /* A table fills its top rows twice, and a mirror does not round. */
    const bool mirrors = symmetric && !kernel->unsymmetric && mc_is_costly(gram->kernel) &&
                         (output.single ? style->form == MC_NPY : style->form != MC_TABLE);
    return mirrors ? write_mirrored(sink, bands, &shown, context)
                   : mc_write_bands(sink, &bands, &shown, context);
}

mc_status mc_kernel_write(mc_sink *sink, mc_kernel *kernel, const mc_style *style,
                          mc_context *context)
{
    if (style->form != MC_LAZY)
        return mc_kernel_write_rows(sink, kernel, (mc_kernel_output){mc_range(0, kernel->rows)},
                                    style, context);
    if (kernel->unsymmetric)
        return mc_require_training(kernel, context);
    MC_AUTO_ENCODER mc_encoder encoder = {
        .kind = MC_SAVED_KERNEL, .context = context, .borrows = true};
    mc_put_kernel(&encoder, kernel);
    return mc_encoder_write(&encoder, sink);
}

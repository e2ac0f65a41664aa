/* Heat maps. Each row of the matrix is reduced to the means of its column bins as it is read. The
 * number of rows is known only at the end, so the reduced rows are kept and binned then. */
#include "plot/plot.h"

#include "kernel/core/bands.h"

#include <stdlib.h>

enum { MOST_FILE_BINS = 250, BATCH_ENTRIES = 1 << 19 };

typedef struct {
    size_t side;    /* the most cells that the picture has each way */
    size_t columns; /* of the whole matrix */
    mc_table_reader *reader;
    mc_labels *labels;
    size_t *order;             /* of the items, if they have labels */
    mc_growing_matrix reduced; /* a row for each row of the matrix, and a column for each bin */
} binning;

static void binning_clear(binning *bins)
{
    mc_table_reader_close(bins->reader);
    mc_labels_free(bins->labels);
    free(bins->order);
    mc_growing_clear(&bins->reduced);
}

static mc_status sort_items(binning *bins, mc_context *context)
{
    const mc_labels *labels = bins->labels;
    MC_AUTO size_t *starts = mc_allocate(labels->classes.count + 1, sizeof *starts, context);
    bins->order = mc_allocate(labels->count, sizeof *bins->order, context);
    if (starts == NULL || bins->order == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < labels->count; i++)
        starts[labels->class_of[i] + 1]++;
    for (size_t i = 0; i < labels->classes.count; i++)
        starts[i + 1] += starts[i];
    for (size_t i = 0; i < labels->count; i++)
        bins->order[starts[labels->class_of[i]]++] = i;
    return MC_OK;
}

static mc_status begin(binning *bins, const mc_matrix_input *input, size_t columns,
                       mc_context *context)
{
    bins->columns = columns;
    bins->reduced.columns = mc_min(columns, bins->side);
    if (input->read_labels == NULL)
        return MC_OK;
    bins->labels = input->read_labels(input->data, columns);
    return bins->labels != NULL ? sort_items(bins, context) : context->status;
}

/* The mean of one of the given number of bins of some values, which lie stride apart. */
static double bin_mean(const double *values, size_t stride, mc_index items, size_t bin, size_t bins)
{
    const size_t first = bin * items.count / bins, end = (bin + 1) * items.count / bins;
    long double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += values[mc_at(items, i) * stride];
    return (double)(sum / (end - first));
}

static mc_status reduce_band(void *data, size_t first, gsl_matrix *band, size_t worker,
                             mc_context *context)
{
    (void)worker;
    (void)context;
    const binning *bins = data;
    const size_t width = bins->reduced.columns;
    for (size_t i = 0; i < band->size1; i++)
        for (size_t bin = 0; bin < width; bin++)
            bins->reduced.values[(first + i) * width + bin] =
                bin_mean(mc_row(band, i), 1, mc_list(bins->order, bins->columns), bin, width);
    return MC_OK;
}

static mc_status add_rows(binning *bins, size_t count, mc_context *context)
{
    mc_growing_matrix *reduced = &bins->reduced;
    reduced->rows += count;
    MC_TRY(mc_require_memory((double)(reduced->rows * reduced->columns * sizeof(double)),
                             "the heat map", "raise --memory", context));
    return mc_reserve(&reduced->values, &reduced->capacity, reduced->rows * reduced->columns,
                      sizeof(double), context);
}

static mc_status read_lazy(binning *bins, const mc_matrix_input *input, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_read_lazy(input->source, context);
    if (kernel == NULL)
        return context->status;
    if (mc_kernel_rows(kernel) == 0 || mc_kernel_columns(kernel) == 0)
        return mc_fail_at(context, mc_source_location(input->source), "the kernel has no items");
    MC_TRY(begin(bins, input, mc_kernel_columns(kernel), context));
    if (bins->labels == NULL && !mc_kernel_is_bound(kernel)) {
        MC_AUTO_TARGETS mc_targets carried = {0};
        MC_TRY(mc_kernel_targets(kernel, &carried, context));
        if (carried.headings.count == 1) {
            bins->labels = MC_TAKE(carried.labels[0]);
            MC_TRY(sort_items(bins, context));
        }
    }
    MC_TRY(add_rows(bins, mc_kernel_rows(kernel), context));
    MC_TRY(mc_kernel_prepare(kernel, context));
    return mc_visit_bands(kernel, mc_range(0, bins->columns), "binning the kernel", reduce_band,
                          bins, context);
}

static mc_status read_table(binning *bins, const mc_matrix_input *input, mc_context *context)
{
    const mc_table_options options = {.role = MC_ANY_MATRIX, .may_be_data = true};
    bins->reader = mc_table_reader_open(input->source, &options, NULL, context);
    if (bins->reader == NULL)
        return context->status;
    for (size_t limit = 1;; limit = mc_parts(BATCH_ENTRIES, bins->columns)) {
        MC_AUTO_TABLE mc_table batch = {0};
        MC_TRY(mc_table_reader_next(bins->reader, limit, &batch, context));
        const size_t first = bins->reduced.rows;
        if (batch.values->size1 == 0)
            return MC_OK;
        if (first == 0)
            MC_TRY(begin(bins, input, batch.values->size2, context));
        MC_TRY(add_rows(bins, batch.values->size1, context));
        MC_TRY(reduce_band(bins, first, batch.values, 0, context));
    }
}

static gsl_matrix *block_means(const binning *bins, mc_context *context)
{
    const mc_growing_matrix *reduced = &bins->reduced;
    gsl_matrix *means = mc_matrix_new(mc_min(reduced->rows, bins->side), reduced->columns, context);
    for (size_t i = 0; means != NULL && i < means->size1; i++)
        for (size_t j = 0; j < means->size2; j++)
            mc_row(means, i)[j] = bin_mean(reduced->values + j, reduced->columns,
                                           mc_list(bins->order, reduced->rows), i, means->size1);
    return means;
}

/* A tick in the middle of each class. */
static void tick_classes(mc_axis *axis, const binning *bins, size_t label_width)
{
    const mc_labels *labels = bins->labels;
    for (size_t first = 0, end = 1; first < labels->count; end++) {
        const size_t current = labels->class_of[bins->order[first]];
        if (end < labels->count && labels->class_of[bins->order[end]] == current)
            continue;
        mc_axis_add_tick(axis, (first + end) * axis->cells / (2 * labels->count),
                         mc_show_within(labels->classes.text[current], label_width));
        first = end;
    }
}

/* Every bin takes the same whole number of cells. */
static void lay_axis(mc_axis *axis, const mc_figure *figure, const binning *bins, size_t items)
{
    const size_t count = mc_max(1, mc_min(items, bins->side));
    const bool text = mc_is_text(figure->canvas.medium);
    axis->cells = bins->side / count * count;
    if (bins->labels != NULL && bins->labels->classes.count <= MC_MAX_TICKS)
        tick_classes(axis, bins, text ? figure->canvas.width / 6 : MC_SHOWN_WIDTH);
    else
        mc_axis_count(axis, items, mc_max(2, mc_parts(axis->cells, 8)));
}

static mc_status paint(mc_figure *figure, const binning *bins, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *means = block_means(bins, context);
    if (means == NULL)
        return MC_NO_MEMORY;
    mc_key_set_scale(&figure->key, mc_extent_of(means));
    lay_axis(&figure->x, figure, bins, bins->columns);
    lay_axis(&figure->y, figure, bins, bins->reduced.rows);
    MC_TRY(mc_figure_add_cells(figure, context));
    for (size_t i = 0; i < figure->y.cells; i++) {
        const double *row = mc_row(means, i * means->size1 / figure->y.cells);
        for (size_t j = 0; j < figure->x.cells; j++)
            *mc_figure_cell(figure, j, i) =
                mc_level_of(&figure->key, row[j * means->size2 / figure->x.cells]);
    }
    return MC_OK;
}

mc_status mc_plot_matrix(mc_figure *figure, const mc_matrix_input *input, mc_context *context)
{
    mc_figure_name_axes(figure, mc_show(""), mc_show(""));
    MC_CLEANUP(binning_clear)
    binning bins = {mc_is_text(figure->canvas.medium) ? mc_text_square(figure) : MOST_FILE_BINS};
    mc_form form;
    MC_TRY(mc_source_form(input->source, &form, context));
    MC_TRY(form == MC_LAZY ? read_lazy(&bins, input, context) : read_table(&bins, input, context));
    if (bins.labels != NULL && bins.reduced.rows != bins.columns)
        return mc_fail_at(
            context, mc_source_location(input->source),
            "the matrix is %zu x %zu, and labels sort only a square one; leave out -y",
            bins.reduced.rows, bins.columns);
    return paint(figure, &bins, context);
}

/* Large parts of a kernel, computed on all threads. */
#include "base/parallel.h"
#include "kernel/core/type.h"

#include <stdio.h>
#include <string.h>

/* Wide tiles suit kernels that work a row at a time, and tall ones those that reuse a column. */
enum { TILE_ROWS = 48, TILE_COLUMNS = 2048 };

typedef struct {
    const mc_kernel *kernel;
    mc_index rows, columns;
    gsl_matrix *matrix;
    size_t height;
    bool symmetric;
} gathering;

static void mirror_band(gsl_matrix *matrix, size_t first, size_t count)
{
    for (size_t j = 0; j < first + count; j++)
        for (size_t i = mc_max(first, j + 1); i < first + count; i++)
            mc_row(matrix, j)[i] = mc_row(matrix, i)[j];
}

static mc_status gather_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const gathering *job = data;
    /* Long and short bands of a triangle alternate, so that progress is even. */
    const size_t last = mc_parts(job->rows.count, job->height) - 1;
    const size_t first = (step % 2 == 0 ? last - step / 2 : step / 2) * job->height;
    const mc_index rows = mc_slice(job->rows, first, job->height);
    const size_t width = job->symmetric ? first + rows.count : job->columns.count;
    for (size_t j = 0; j < width; j += TILE_COLUMNS) {
        const mc_index columns = mc_slice(job->columns, j, mc_min(TILE_COLUMNS, width - j));
        gsl_matrix tile = mc_part(job->matrix, first, j, rows.count, columns.count);
        MC_TRY(mc_kernel_fill(job->kernel, rows, columns, &tile, context));
    }
    if (job->symmetric)
        mirror_band(job->matrix, first, rows.count);
    return MC_OK;
}

mc_status mc_kernel_fill_all(const mc_kernel *kernel, mc_index rows, mc_index columns,
                             gsl_matrix *tile, mc_context *context)
{
    const double nanoseconds = (double)rows.count * (double)columns.count * mc_kernel_cost(kernel);
    if (nanoseconds < 1e5)
        return mc_kernel_fill(kernel, rows, columns, tile, context);
    /* Bands are low enough to keep every thread busy. */
    const size_t height = mc_max(1, mc_min(TILE_ROWS, rows.count / (8 * context->threads)));
    const bool symmetric = kernel->training == NULL && !kernel->unsymmetric &&
                           rows.list == columns.list && rows.first == columns.first &&
                           rows.count == columns.count;
    gathering job = {kernel, rows, columns, tile, height, symmetric};
    const mc_loop loop = {"computing the kernel", mc_parts(rows.count, job.height), gather_band,
                          .data = &job};
    return mc_parallel(&loop, context);
}

gsl_matrix *mc_kernel_matrix(mc_kernel *kernel, mc_context *context)
{
    char what[80];
    snprintf(what, sizeof what, "the whole %zu x %zu matrix", kernel->rows, kernel->columns);
    if (mc_require_memory((double)kernel->rows * (double)kernel->columns * sizeof(double), what,
                          "raise --memory or use fewer items", context) != MC_OK ||
        mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_new(kernel->rows, kernel->columns, context);
    if (matrix == NULL ||
        mc_kernel_fill_all(kernel, mc_range(0, kernel->rows), mc_range(0, kernel->columns), matrix,
                           context) != MC_OK)
        return NULL;
    return MC_TAKE(matrix);
}

typedef struct {
    const mc_kernel *kernel;
    mc_diagonal_function diagonal;
    double *values;
    size_t height;
} diagonal_gathering;

static mc_status gather_chunk(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const diagonal_gathering *job = data;
    const mc_index rows = mc_slice(mc_range(0, job->kernel->rows), step * job->height, job->height);
    MC_TRY(job->diagonal(job->kernel, rows, job->values + rows.first, context));
    for (size_t i = rows.first; i < rows.first + rows.count; i++)
        MC_TRY(mc_check_entry(job->kernel, job->values[i], i, context));
    return MC_OK;
}

gsl_matrix *mc_gather_diagonal(const mc_kernel *kernel, mc_diagonal_function diagonal,
                               mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *values = mc_matrix_new(kernel->rows, 1, context);
    if (values == NULL)
        return NULL;
    const size_t worth_a_thread = mc_max(16, (size_t)(1e5 / mc_kernel_cost(kernel)));
    diagonal_gathering job = {kernel, diagonal, values->data, worth_a_thread};
    const mc_loop loop = {"computing the diagonal", mc_parts(kernel->rows, job.height),
                          gather_chunk, .data = &job};
    return mc_parallel(&loop, context) == MC_OK ? MC_TAKE(values) : NULL;
}

gsl_matrix *mc_kernel_self_values(mc_kernel *kernel, mc_context *context)
{
    if (mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    return mc_gather_diagonal(kernel, kernel->type->diagonal, context);
}

double *mc_gather(const double *values, mc_index index, mc_context *context)
{
    double *chosen = mc_allocate_raw(index.count, sizeof *chosen, context);
    for (size_t i = 0; chosen != NULL && i < index.count; i++)
        chosen[i] = values[mc_at(index, i)];
    return chosen;
}

gsl_matrix *mc_gather_rows(const gsl_matrix *matrix, mc_index index, mc_context *context)
{
    gsl_matrix *chosen = mc_matrix_new(index.count, matrix->size2, context);
    for (size_t i = 0; chosen != NULL && i < index.count; i++)
        memcpy(mc_row(chosen, i), mc_row(matrix, mc_at(index, i)), matrix->size2 * sizeof(double));
    return chosen;
}

size_t *mc_index_list(mc_index index, mc_context *context)
{
    size_t *list = mc_allocate_raw(index.count, sizeof *list, context);
    for (size_t i = 0; list != NULL && i < index.count; i++)
        list[i] = mc_at(index, i);
    return list;
}

mc_status mc_unit_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                           mc_context *context)
{
    (void)kernel;
    (void)context;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = 1;
    return MC_OK;
}

mc_status mc_zero_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                           mc_context *context)
{
    (void)kernel;
    (void)context;
    memset(values, 0, rows.count * sizeof *values);
    return MC_OK;
}

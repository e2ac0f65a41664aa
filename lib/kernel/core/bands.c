#include "kernel/core/bands.h"

#include "base/parallel.h"

#include <gsl/gsl_blas.h>

/* A band is tall enough to reuse each column, and no larger than 16 MB. */
enum { TALL = 48, MOST_ENTRIES = 1 << 21, TILE_COLUMNS = 1024 };

typedef struct {
    const mc_kernel *kernel;
    mc_index rows, columns; /* the rows are a range */
    size_t height;
    gsl_matrix *workspace;  /* a row for each worker */
    mc_band_function visit; /* with its data, for mc_visit_bands */
    void *data;
    const gsl_matrix *weights; /* and the product, for mc_kernel_times */
    gsl_matrix *product;
} visiting;

static mc_index band_at(const visiting *job, size_t step)
{
    return mc_slice(job->rows, step * job->height, job->height);
}

static mc_status run_bands(visiting *job, size_t width, const char *task, mc_step step,
                           mc_context *context)
{
    const size_t rows = job->rows.count;
    job->height =
        mc_min(mc_parts(rows, context->threads), mc_min(TALL, MOST_ENTRIES / (width + 1)));
    job->height = mc_max(job->height, 1);
    MC_AUTO_MATRIX gsl_matrix *workspace =
        mc_matrix_new(context->threads, job->height * width, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    job->workspace = workspace;
    return mc_parallel(&(mc_loop){task, mc_parts(rows, job->height), step, .data = job}, context);
}

static mc_status visit_band(void *data, size_t step, size_t worker, mc_context *context)
{
    const visiting *job = data;
    const mc_index rows = band_at(job, step);
    gsl_matrix band = mc_view(mc_row(job->workspace, worker), rows.count, job->columns.count);
    MC_TRY(mc_kernel_fill(job->kernel, rows, job->columns, &band, context));
    return job->visit(job->data, rows.first, &band, worker, context);
}

mc_status mc_visit_bands(const mc_kernel *kernel, mc_index columns, const char *task,
                         mc_band_function visit, void *data, mc_context *context)
{
    visiting job = {kernel, mc_range(0, mc_kernel_rows(kernel)), columns, .visit = visit,
                    .data = data};
    return run_bands(&job, columns.count, task, visit_band, context);
}

/* A tile of columns at a time, so that each tile is used while it is in the cache. */
static mc_status multiply_band(void *data, size_t step, size_t worker, mc_context *context)
{
    const visiting *job = data;
    const mc_index rows = band_at(job, step);
    const size_t scores = job->weights->size2;
    gsl_matrix product = mc_part(job->product, rows.first, 0, rows.count, scores);
    gsl_matrix_set_zero(&product);
    for (size_t j = 0; j < job->columns.count; j += TILE_COLUMNS) {
        const mc_index columns = mc_slice(job->columns, j, TILE_COLUMNS);
        const gsl_matrix weights = mc_part(job->weights, j, 0, columns.count, scores);
        gsl_matrix tile = mc_view(mc_row(job->workspace, worker), rows.count, columns.count);
        MC_TRY(mc_kernel_fill(job->kernel, rows, columns, &tile, context));
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &tile, &weights, 1, &product);
    }
    return MC_OK;
}

mc_status mc_kernel_times_rows(const mc_kernel *kernel, mc_index rows, mc_index columns,
                               const gsl_matrix *weights, gsl_matrix *product, mc_context *context)
{
    visiting job = {kernel, rows, columns, .weights = weights, .product = product};
    return run_bands(&job, mc_min(TILE_COLUMNS, columns.count), "applying the kernel",
                     multiply_band, context);
}

gsl_matrix *mc_kernel_times(const mc_kernel *kernel, mc_index columns, const gsl_matrix *weights,
                            mc_context *context)
{
    const mc_index rows = mc_range(0, mc_kernel_rows(kernel));
    MC_AUTO_MATRIX gsl_matrix *product = mc_matrix_new(rows.count, weights->size2, context);
    if (product == NULL ||
        mc_kernel_times_rows(kernel, rows, columns, weights, product, context) != MC_OK)
        return NULL;
    return MC_TAKE(product);
}

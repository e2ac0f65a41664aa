#include "gram/row_sums.h"

#include "base/parallel.h"
#include "gram/row_sums_simd.h"

/* Tiles are square, so that none straddles the diagonal. */
enum { WIDTH = 256, HEIGHT = WIDTH };

/* The items are listed anew. First come the terms, those with a factor. The columns, whose sums are
 * wanted, either begin with the terms or follow them. */
typedef struct {
    const mc_kernel *kernel;
    size_t count, terms, first_column;
    size_t *items, *indices; /* the kernel's number for each, and the caller's */
    double *factors, *sums;
    gsl_matrix *tiles;  /* a row for each worker */
    gsl_matrix *shares; /* likewise: what its step adds to each sum up to the last of its columns */
} adding;

static mc_index columns_of(const adding *job, size_t step)
{
    return mc_slice(mc_range(0, job->count), job->first_column + step * WIDTH, WIDTH);
}

/* If some of a step's columns are terms, it fills only the tiles down to the diagonal. Those above
 * it serve as their own mirror images. */
static mc_status add_columns(void *data, size_t step, size_t worker, mc_context *context)
{
    const adding *job = data;
    const mc_index columns = columns_of(job, step);
    const mc_index rows = mc_list(job->items, mc_min(job->terms, columns.first + columns.count));
    double *shares = mc_row(job->shares, worker), own[WIDTH] = {0};
    const double *sources[HEIGHT];
    for (size_t i = 0; i < HEIGHT; i++)
        sources[i] = mc_row(job->tiles, worker) + i * columns.count;
    for (size_t i = 0; i < rows.count; i += HEIGHT) {
        const mc_index down = mc_slice(rows, i, HEIGHT);
        gsl_matrix tile = mc_view(mc_row(job->tiles, worker), down.count, columns.count);
        MC_TRY(mc_kernel_fill(job->kernel, down, mc_list(job->items + columns.first, columns.count),
                              &tile, context));
        mc_add_rows(sources, job->factors + i, down.count, own, columns.count);
        if (columns.first < job->terms && i < columns.first)
            mc_dot_rows(sources, job->factors + columns.first, down.count, shares + i,
                        columns.count);
    }
    for (size_t j = 0; j < columns.count; j++)
        shares[columns.first + j] = own[j];
    return MC_OK;
}

static mc_status add_shares(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)context;
    const adding *job = data;
    const mc_index columns = columns_of(job, step);
    const double *shares = mc_row(job->shares, worker);
    const size_t first = columns.first < job->terms ? 0 : columns.first;
    for (size_t i = first; i < columns.first + columns.count; i++)
        job->sums[job->indices[i]] += shares[i];
    return MC_OK;
}

static void append(adding *job, mc_index items, size_t index, double factor)
{
    job->items[job->count] = mc_at(items, index);
    job->indices[job->count] = index;
    job->factors[job->count++] = factor;
}

static void list_items(adding *job, mc_index items, const double *factors, const bool *wanted)
{
    bool is_mirrored = true;
    for (size_t i = 0; i < items.count; i++)
        if (factors[i] != 0) {
            append(job, items, i, factors[i]);
            is_mirrored &= wanted[i];
        }
    job->terms = job->count;
    job->first_column = is_mirrored ? 0 : job->terms;
    for (size_t i = 0; job->terms > 0 && i < items.count; i++)
        if (wanted[i] && (factors[i] == 0 || !is_mirrored))
            append(job, items, i, 0);
}

mc_status mc_add_kernel_rows(const mc_kernel *kernel, mc_index items, const double *factors,
                             const bool *wanted, double *sums, mc_context *context)
{
    const size_t most = 2 * items.count;
    MC_AUTO size_t *lists = mc_allocate_raw(most, 2 * sizeof *lists, context);
    MC_AUTO double *listed = mc_allocate_raw(most, sizeof *listed, context);
    if (lists == NULL || listed == NULL)
        return MC_NO_MEMORY;
    adding job = {kernel, .items = lists, .indices = lists + most, .factors = listed};
    list_items(&job, items, factors, wanted);
    const size_t steps = mc_parts(job.count - job.first_column, WIDTH);
    const size_t workers = mc_min(context->threads, steps);
    MC_AUTO_MATRIX gsl_matrix *tiles = mc_matrix_new(workers, (size_t)HEIGHT * WIDTH, context);
    MC_AUTO_MATRIX gsl_matrix *shares = mc_matrix_new(workers, job.count, context);
    if (tiles == NULL || shares == NULL)
        return MC_NO_MEMORY;
    job.sums = sums;
    job.tiles = tiles;
    job.shares = shares;
    return mc_parallel(&(mc_loop){NULL, steps, add_columns, add_shares, &job}, context);
}

/* The left-looking algorithm. A step makes one tile of L: it reads the matrix's tile, subtracts
 * the products of the tiles to the left, and divides by the tile on the diagonal. The steps go down
 * one column after another, so a thread seldom needs what another is still making. */
#include "linalg/tiled.h"

#include "base/array.h"
#include "base/parallel.h"
#include "base/single.h"
#include "base/subnormal.h"
#include "linalg/rows.h"
#include "linalg/tile.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* Wide tiles suit BLAS, and many tiles suit threads and waste little above the diagonal. */
enum { WIDEST = 20 * MC_TILED_BAND, TILES_WANTED = 16 };

static size_t tile_width(size_t size)
{
    return mc_min(WIDEST, mc_parts(size, TILES_WANTED * MC_TILED_BAND) * MC_TILED_BAND);
}

static size_t tiles_across(size_t size)
{
    return mc_parts(size, tile_width(size));
}

static size_t triangular(size_t count)
{
    return count * (count + 1) / 2;
}

double mc_tiled_bytes(size_t size, bool is_single)
{
    const size_t width = tile_width(size);
    return (double)triangular(tiles_across(size)) *
           (double)(width * width * mc_entry_size(is_single));
}

static mc_tile tile_at(const mc_tiled *factor, size_t row, size_t column)
{
    const size_t width = tile_width(factor->size);
    const size_t rows = mc_min(width, factor->size - row * width);
    const size_t columns = mc_min(width, factor->size - column * width);
    const mc_tile all = {factor->entries, .stride = factor->stride > 0 ? factor->stride : width,
                         factor->is_single};
    return factor->stride > 0
               ? mc_tile_part(all, row * width, column * width, rows, columns)
               : mc_tile_part(all, (triangular(row) + column) * width, 0, rows, columns);
}

typedef struct {
    const mc_tiled *factor;
    const mc_tiled_source *source;
    size_t width, across;
    double scale; /* which brings the entries within the range of floats; 1 for doubles */
    atomic_bool has_small_pivot;
} factoring;

static size_t step_of(const factoring *job, size_t row, size_t column)
{
    return triangular(job->across) - triangular(job->across - column) + row - column;
}

static mc_status read_tile(const factoring *job, size_t row, size_t column, mc_context *context)
{
    const mc_tile tile = tile_at(job->factor, row, column);
    MC_AUTO double *band = mc_allocate_raw(MC_TILED_BAND * tile.columns, sizeof *band, context);
    if (band == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0; first < tile.rows; first += MC_TILED_BAND) {
        const size_t rows = mc_min(MC_TILED_BAND, tile.rows - first);
        gsl_matrix part = mc_view(band, rows, row == column ? first + rows : tile.columns);
        MC_TRY(job->source->fill(job->source->data, row * job->width + first, column * job->width,
                                 &part, context));
        mc_array_affine(band, rows * part.size2, job->scale, 0);
        for (size_t i = 0; i < rows; i++) {
            void *to = mc_tile_part(tile, first + i, 0, 1, part.size2).entries;
            if (tile.is_single)
                mc_narrow(mc_row(&part, i), to, part.size2);
            else
                memcpy(to, mc_row(&part, i), part.size2 * sizeof *band);
        }
    }
    return MC_OK;
}

/* Waits for a tile of L. It is false if the factor has been given up. */
static bool await_tile(const factoring *job, size_t row, size_t column)
{
    return mc_await_step(step_of(job, row, column)) && !job->has_small_pivot;
}

static void make_below_diagonal(const factoring *job, size_t row, size_t column)
{
    const mc_tiled *factor = job->factor;
    const mc_tile tile = tile_at(factor, row, column);
    for (size_t k = 0; k < column && await_tile(job, row, k) && await_tile(job, column, k); k++)
        mc_tile_subtract_product(tile, tile_at(factor, row, k), tile_at(factor, column, k), true);
    if (await_tile(job, column, column))
        mc_tile_divide(tile, tile_at(factor, column, column), true);
}

double mc_tiled_single_noise(size_t size)
{
    return 4 * sqrt((double)size) * FLT_EPSILON;
}

static void make_on_diagonal(factoring *job, size_t row)
{
    const mc_tile tile = tile_at(job->factor, row, row);
    const double noise = tile.is_single ? mc_tiled_single_noise(job->factor->size) : 0;
    double least[WIDEST];
    for (size_t i = 0; i < tile.rows; i++)
        least[i] = fmax(job->scale * job->source->least_pivot, noise * mc_tile_entry(tile, i, i));
    for (size_t k = 0; k < row; k++) {
        if (!await_tile(job, row, k))
            return;
        mc_tile_subtract_square(tile, tile_at(job->factor, row, k));
    }
    bool definite = mc_tile_factor(tile);
    for (size_t i = 0; definite && i < tile.rows; i++) {
        const double root = mc_tile_entry(tile, i, i);
        definite = isfinite(root) && root * root > least[i];
    }
    if (!definite)
        job->has_small_pivot = true;
}

static mc_status make_tile(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    factoring *job = data;
    if (job->has_small_pivot)
        return MC_OK;
    size_t column = 0;
    while (step_of(job, job->across - 1, column) < step)
        column++;
    const size_t row = column + step - step_of(job, column, column);
    MC_TRY(read_tile(job, row, column, context));
    MC_FLUSH_SUBNORMALS(job->factor->is_single);
    if (row == column)
        make_on_diagonal(job, row);
    else
        make_below_diagonal(job, row, column);
    return MC_OK;
}

mc_status mc_tiled_factor(const mc_tiled *factor, const mc_tiled_source *source, bool *definite,
                          mc_context *context)
{
    MC_BLAS_THREADS(1);
    factoring job = {factor, source, tile_width(factor->size), tiles_across(factor->size),
                     factor->is_single ? 1 / fmax(source->largest, DBL_MIN) : 1};
    const mc_loop loop = {"factoring", triangular(job.across), make_tile, .data = &job};
    MC_TRY(mc_parallel(&loop, context));
    *definite = !job.has_small_pivot;
    return MC_OK;
}

typedef struct {
    const mc_tiled *factor;
    mc_tile sides;
    bool forward;
} substitution;

/* Forward substitution goes down the tiles, and back substitution up. */
static size_t index_of(const substitution *job, size_t step)
{
    return job->forward ? step : tiles_across(job->factor->size) - 1 - step;
}

static mc_tile sides_at(const substitution *job, size_t index)
{
    const size_t size = job->factor->size, width = tile_width(size), first = index * width;
    return mc_tile_part(job->sides, 0, first, job->sides.rows, mc_min(width, size - first));
}

static mc_status substitute(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    (void)context;
    const substitution *job = data;
    const size_t own = index_of(job, step);
    MC_FLUSH_SUBNORMALS(job->factor->is_single);
    for (size_t earlier = 0; earlier < step; earlier++) {
        const size_t other = index_of(job, earlier);
        if (!mc_await_step(earlier))
            return MC_OK;
        mc_tile_subtract_product(sides_at(job, own), sides_at(job, other),
                                 tile_at(job->factor, mc_max(own, other), mc_min(own, other)),
                                 job->forward);
    }
    mc_tile_divide(sides_at(job, own), tile_at(job->factor, own, own), job->forward);
    return MC_OK;
}

static mc_status solve_in_place(const mc_tiled *factor, mc_tile sides, mc_context *context)
{
    MC_BLAS_THREADS(1);
    substitution job = {factor, sides, .forward = true};
    const mc_loop loop = {NULL, tiles_across(factor->size), substitute, .data = &job};
    MC_TRY(mc_parallel(&loop, context));
    job.forward = false;
    return mc_parallel(&loop, context);
}

mc_status mc_tiled_solve(const mc_tiled *factor, gsl_matrix *rows, mc_context *context)
{
    const size_t count = rows->size1, size = rows->size2;
    if (!factor->is_single)
        return solve_in_place(factor, mc_tile_of(rows), context);
    MC_AUTO float *narrow = mc_allocate_raw(count * size, sizeof *narrow, context);
    if (narrow == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        gsl_matrix row = mc_part(rows, i, 0, 1, size);
        mc_scale_to_unit(&row);
        mc_narrow(row.data, narrow + i * size, size);
    }
    MC_TRY(solve_in_place(factor, (mc_tile){narrow, count, size, size, true}, context));
    for (size_t i = 0; i < count; i++)
        mc_widen(narrow + i * size, mc_row(rows, i), size);
    return MC_OK;
}

#include "gram/single_rows.h"

#include "base/parallel.h"
#include "gram/row_sums_simd.h"
#include "kernel/core/single.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A tile is tall, so that packing its columns is a small part of filling it. */
enum { HEIGHT = 384, WIDTH = 256 };

/* What it costs to read a stored entry, and to first touch the memory for one, in the units of
 * mc_kernel_cost. */
static const double READING_COST = 2, FRESH_COST = 10;

void mc_single_rows_clear(mc_single_rows *rows)
{
    free(rows->items);
    free(rows->rows);
    free(rows->owners);
    free(rows->tiles);
    *rows = (mc_single_rows){0};
}

mc_status mc_single_rows_open(mc_single_rows *rows, mc_cache *cache, mc_context *context)
{
    const size_t count = cache->items.count;
    mc_cache_empty(cache);
    *rows = (mc_single_rows){
        .cache = cache,
        .count = count,
        .items = mc_index_list(cache->items, context),
        .rows = mc_allocate(count, sizeof *rows->rows, context),
        .memory = (float *)cache->values,
        .capacity = cache->values_size * (sizeof(double) / sizeof(float)),
        .owners = mc_allocate_raw(count, sizeof *rows->owners, context),
        .tiles = mc_allocate_raw(context->threads * HEIGHT * WIDTH, sizeof(float), context)};
    const bool made =
        rows->items != NULL && rows->rows != NULL && rows->owners != NULL && rows->tiles != NULL;
    return made ? MC_OK : MC_NO_MEMORY;
}

typedef struct {
    const mc_single_rows *rows;
    mc_index kept;
} shrinking;

static mc_status compact_row(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker, (void)context;
    const shrinking *job = data;
    float *values = job->rows->rows[job->rows->owners[step]].values;
    for (size_t j = 0; j < job->kept.count; j++)
        values[j] = values[job->kept.list[j]];
    return MC_OK;
}

mc_status mc_single_rows_shrink(mc_single_rows *rows, mc_index kept, const size_t *moved,
                                mc_context *context)
{
    const size_t before = rows->stored;
    rows->stored = 0;
    for (size_t slot = 0; slot < before; slot++)
        if (moved[rows->owners[slot]] != SIZE_MAX)
            rows->owners[rows->stored++] = rows->owners[slot];
    MC_TRY(mc_parallel(
        &(mc_loop){NULL, rows->stored, compact_row, .data = &(shrinking){rows, kept}}, context));
    for (size_t slot = 0; slot < rows->stored; slot++) {
        mc_single_row_state *row = &rows->rows[rows->owners[slot]];
        row->values =
            memmove(rows->memory + slot * kept.count, row->values, kept.count * sizeof(float));
        rows->owners[slot] = moved[rows->owners[slot]];
    }
    rows->count = kept.count;
    for (size_t j = 0; j < kept.count; j++) {
        rows->items[j] = rows->items[kept.list[j]];
        rows->rows[j] = rows->rows[kept.list[j]];
    }
    return MC_OK;
}

/* The items at some positions; a range if possible, whose columns need no packing. */
static mc_index items_at(const mc_single_rows *rows, size_t first, size_t count)
{
    const mc_index all = rows->cache->items;
    return mc_slice(rows->count == all.count ? all : mc_list(rows->items, rows->count), first,
                    count);
}

typedef struct {
    const mc_single_rows *rows;
    mc_index positions;
    const size_t *items; /* at those */
    size_t width;        /* of a step's columns */
    gsl_matrix_float *block;
} blocking;

/* Fills some columns of at most HEIGHT rows of the block. */
static mc_status fill_block_tile(const blocking *job, mc_index down, mc_index across, float *values,
                                 mc_context *context)
{
    size_t missing[HEIGHT], items[HEIGHT], count = 0;
    const size_t *positions = job->positions.list;
    for (size_t i = down.first; i < down.first + down.count; i++) {
        const float *stored = job->rows->rows[positions[i]].values;
        float *row = mc_single_row(job->block, i);
        for (size_t j = across.first; stored != NULL && j < across.first + across.count; j++)
            row[j] = stored[positions[j]];
        missing[count] = i;
        items[count] = job->items[i];
        count += stored == NULL;
    }
    gsl_matrix_float tile = mc_single_view(values, count, across.count);
    MC_TRY(mc_kernel_fill_single(job->rows->cache->twin, mc_list(items, count),
                                 mc_list(job->items + across.first, across.count), &tile, context));
    for (size_t i = 0; i < count; i++)
        memcpy(mc_single_row(job->block, missing[i]) + across.first, mc_single_row(&tile, i),
               across.count * sizeof(float));
    return MC_OK;
}

static mc_status fill_block_columns(void *data, size_t step, size_t worker, mc_context *context)
{
    const blocking *job = data;
    const mc_index all = mc_range(0, job->positions.count);
    for (size_t i = 0; i < all.count; i += HEIGHT)
        MC_TRY(fill_block_tile(job, mc_slice(all, i, HEIGHT),
                               mc_slice(all, step * job->width, job->width),
                               job->rows->tiles + worker * HEIGHT * WIDTH, context));
    return MC_OK;
}

mc_status mc_single_rows_block(const mc_single_rows *rows, mc_index positions,
                               gsl_matrix_float *block, mc_context *context)
{
    MC_AUTO size_t *items = mc_allocate_raw(positions.count, sizeof *items, context);
    if (items == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < positions.count; i++)
        items[i] = rows->items[positions.list[i]];
    const size_t panels = mc_parts(positions.count, context->threads * MC_SINGLE_PANEL);
    const size_t width = mc_min(WIDTH, mc_max(1, panels) * MC_SINGLE_PANEL);
    blocking job = {rows, positions, items, width, block};
    return mc_parallel(
        &(mc_loop){NULL, mc_parts(positions.count, job.width), fill_block_columns, .data = &job},
        context);
}

/* At most HEIGHT terms. */
typedef struct {
    const mc_single_rows *rows;
    double *sums;
    size_t count, missing;
    double factors[HEIGHT];
    float *stored[HEIGHT]; /* where each row is, or is to be, stored; or NULL */
    bool is_missing[HEIGHT];
    size_t items[HEIGHT]; /* of the rows that are missing */
} adding;

static mc_status add_columns(void *data, size_t step, size_t worker, mc_context *context)
{
    const adding *job = data;
    const size_t first = step * WIDTH;
    const mc_index columns = items_at(job->rows, first, WIDTH);
    gsl_matrix_float tile =
        mc_single_view(job->rows->tiles + worker * HEIGHT * WIDTH, job->missing, columns.count);
    MC_TRY(mc_kernel_fill_single(job->rows->cache->twin, mc_list(job->items, job->missing), columns,
                                 &tile, context));
    const float *sources[HEIGHT];
    for (size_t i = 0, computed = 0; i < job->count; i++) {
        sources[i] = job->is_missing[i] ? mc_single_row(&tile, computed++) : job->stored[i] + first;
        if (job->is_missing[i] && job->stored[i] != NULL)
            memcpy(job->stored[i] + first, sources[i], columns.count * sizeof(float));
    }
    mc_add_single_rows(sources, job->factors, job->count, job->sums + first, columns.count);
    return MC_OK;
}

/* Gives a row that is about to be computed a place to be stored, if that pays and there is one. */
static void consider_storing(mc_single_rows *rows, const mc_row_term *term)
{
    mc_single_row_state *row = &rows->rows[term->position];
    const double saving = mc_kernel_cost(rows->cache->twin) - READING_COST;
    const double uses = (double)(row->times_computed++ + term->recurs);
    if (uses * saving < FRESH_COST || (rows->stored + 1) * rows->count > rows->capacity)
        return;
    row->values = rows->memory + rows->stored * rows->count;
    rows->owners[rows->stored++] = term->position;
}

static void take_term(adding *job, mc_single_rows *rows, const mc_row_term *term)
{
    const size_t i = job->count++;
    job->factors[i] = term->factor;
    job->is_missing[i] = rows->rows[term->position].values == NULL;
    if (job->is_missing[i]) {
        job->items[job->missing++] = rows->items[term->position];
        consider_storing(rows, term);
    }
    job->stored[i] = rows->rows[term->position].values;
}

mc_status mc_single_rows_add(mc_single_rows *rows, const mc_row_term *terms, size_t count,
                             double *sums, mc_context *context)
{
    for (size_t done = 0, parts = mc_parts(count, HEIGHT); parts > 0; parts--) {
        adding job = {rows};
        job.sums = sums;
        for (size_t left = (count - done) / parts; left > 0; left--)
            take_term(&job, rows, &terms[done++]);
        MC_TRY(mc_parallel(
            &(mc_loop){NULL, mc_parts(rows->count, WIDTH), add_columns, .data = &job}, context));
    }
    return MC_OK;
}

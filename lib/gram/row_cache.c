#include "gram/row_cache.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NOWHERE SIZE_MAX

/* The nanoseconds of work on a row that are worth a thread. */
enum { WORTH_A_THREAD = 8000 };

/* All the rows of two groups, from one tile, cost about as much as one in so many of them singly.
 * That holds up to so many items, whose rows stay in the processor's cache. */
enum { TILE_ADVANTAGE = 4, MOST_TILED = 640 };

static void free_lists(mc_cache *rows)
{
    free(rows->diagonal);
    free(rows->slots);
    free(rows->slot_of);
    free(rows->active_indices);
    free(rows->active_items);
    free(rows->active_values);
}

void mc_cache_clear(mc_cache *rows)
{
    free_lists(rows);
    free(rows->values);
    *rows = (mc_cache){0};
}

static bool needs_no_copy(const mc_cache *rows)
{
    return rows->whole != NULL && rows->items.list == NULL &&
           rows->whole->size1 == rows->items.count;
}

static mc_status allocate(mc_cache *rows, mc_context *context)
{
    const size_t count = rows->items.count;
    free_lists(rows);
    rows->diagonal = mc_allocate_raw(count, sizeof *rows->diagonal, context);
    rows->slots = mc_allocate_raw(rows->capacity, sizeof *rows->slots, context);
    rows->slot_of = mc_allocate_raw(count, sizeof *rows->slot_of, context);
    rows->active_indices = mc_allocate_raw(count, sizeof *rows->active_indices, context);
    rows->active_items = mc_allocate_raw(count, sizeof *rows->active_items, context);
    rows->active_values = mc_allocate_raw(count, sizeof *rows->active_values, context);
    if (rows->values == NULL || rows->values_size < rows->capacity * count) {
        free(rows->values);
        rows->values_size = rows->capacity * count;
        rows->values = mc_allocate_raw(rows->values_size, sizeof *rows->values, context);
    }
    const bool made = rows->diagonal != NULL && rows->slots != NULL && rows->slot_of != NULL &&
                      rows->active_indices != NULL && rows->active_items != NULL &&
                      rows->active_values != NULL && rows->values != NULL;
    return made ? MC_OK : MC_NO_MEMORY;
}

/* The two blocks are copied, and the entries between them are one tile and its transpose. */
static mc_status fill_from_blocks(const mc_cache *rows, gsl_matrix *all, mc_context *context)
{
    const size_t first = rows->blocks[0]->size1, second = rows->blocks[1]->size1;
    gsl_matrix across = mc_part(all, 0, first, first, second);
    MC_TRY(mc_kernel_fill(rows->gram->kernel, mc_slice(rows->items, 0, first),
                          mc_slice(rows->items, first, second), &across, context));
    for (size_t i = 0; i < first; i++)
        memcpy(mc_row(all, i), mc_row(rows->blocks[0], i), first * sizeof(double));
    for (size_t j = 0; j < second; j++) {
        double *row = mc_row(all, first + j);
        for (size_t i = 0; i < first; i++)
            row[i] = mc_row(&across, i)[j];
        memcpy(row + first, mc_row(rows->blocks[1], j), second * sizeof(double));
    }
    return MC_OK;
}

/* Whether so many rows of the last items were asked for that all are best computed at once. The
 * next items will be much like them. */
static bool was_dense(const mc_cache *rows)
{
    size_t asked = 0;
    for (size_t slot = 0; slot < rows->used; slot++)
        asked += rows->slots[slot].last_use > 0;
    return TILE_ADVANTAGE * asked > rows->items.count;
}

static mc_status fill_every_row(mc_cache *rows, mc_context *context)
{
    rows->used = rows->items.count;
    for (size_t i = 0; i < rows->used; i++) {
        rows->slots[i] = (mc_row_slot){.index = i};
        rows->slot_of[i] = i;
    }
    gsl_matrix all = mc_view(rows->values, rows->used, rows->used);
    if (rows->blocks[0] != NULL)
        return fill_from_blocks(rows, &all, context);
    return mc_kernel_fill_all(rows->gram->kernel, rows->items, rows->items, &all, context);
}

mc_status mc_cache_open(mc_cache *rows, mc_index items, const size_t groups[2], mc_context *context)
{
    const size_t count = items.count;
    const bool dense = rows->gram->blocks != NULL && count <= MOST_TILED && was_dense(rows);
    rows->whole = mc_kernel_stored(rows->gram->kernel);
    for (size_t g = 0; rows->gram->blocks != NULL && g < 2; g++)
        rows->blocks[g] = &rows->gram->blocks[groups[g]];
    rows->items = items;
    rows->used = rows->active_count = 0;
    rows->capacity =
        needs_no_copy(rows) ? 0 : mc_min(count, mc_max(2, rows->budget / sizeof(double) / count));
    MC_TRY(allocate(rows, context));
    for (size_t i = 0; i < count; i++) {
        rows->slot_of[i] = NOWHERE;
        if (rows->whole != NULL)
            rows->diagonal[i] = mc_row(rows->whole, mc_at(items, i))[mc_at(items, i)];
    }
    if (rows->whole == NULL)
        MC_TRY(mc_kernel_diagonal(rows->gram->kernel, items, rows->diagonal, context));
    const double largest = mc_array_largest(rows->diagonal, count);
    rows->scale = largest > 0 ? largest : 1;
    if (rows->capacity == count && !rows->on_demand &&
        (dense || (rows->whole == NULL && rows->twin == NULL && mc_is_costly(rows->gram->kernel))))
        return fill_every_row(rows, context);
    return MC_OK;
}

typedef struct {
    const mc_kernel *kernel;
    mc_index row, columns;
    size_t chunk;
    double *values;
} computing;

static mc_status compute_chunk(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const computing *job = data;
    const mc_index columns = mc_slice(job->columns, step * job->chunk, job->chunk);
    gsl_matrix tile = mc_view(job->values + step * job->chunk, 1, columns.count);
    return mc_kernel_fill(job->kernel, job->row, columns, &tile, context);
}

static mc_status compute(const mc_cache *rows, size_t index, mc_index columns, double *values,
                         mc_context *context)
{
    if (rows->whole != NULL) {
        const double *row = mc_row(rows->whole, mc_at(rows->items, index));
        for (size_t j = 0; j < columns.count; j++)
            values[j] = row[mc_at(columns, j)];
        return MC_OK;
    }
    const double worth =
        (double)columns.count * mc_kernel_cost(rows->gram->kernel) / WORTH_A_THREAD;
    const size_t parts = mc_max(1, mc_min(context->threads, (size_t)worth));
    computing job = {rows->gram->kernel, mc_slice(rows->items, index, 1), columns,
                     mc_max(1, mc_parts(columns.count, parts)), values};
    if (parts == 1)
        return compute_chunk(&job, 0, 0, context);
    return mc_parallel(
        &(mc_loop){NULL, mc_parts(columns.count, job.chunk), compute_chunk, .data = &job}, context);
}

static mc_status compute_whole(const mc_cache *rows, size_t index, double *values,
                               mc_context *context)
{
    if (rows->blocks[0] == NULL)
        return compute(rows, index, rows->items, values, context);
    const size_t starts[] = {0, rows->blocks[0]->size1};
    const size_t own = index >= starts[1], other = 1 - own;
    memcpy(values + starts[own], mc_row(rows->blocks[own], index - starts[own]),
           rows->blocks[own]->size2 * sizeof *values);
    const mc_index across = mc_slice(rows->items, starts[other], rows->blocks[other]->size1);
    return across.count > 0 ? compute(rows, index, across, values + starts[other], context) : MC_OK;
}

static mc_status compute_active(const mc_cache *rows, size_t index, double *values,
                                mc_context *context)
{
    const mc_index columns = mc_list(rows->active_items, rows->active_count);
    MC_TRY(compute(rows, index, columns, rows->active_values, context));
    for (size_t j = 0; j < rows->active_count; j++)
        values[rows->active_indices[j]] = rows->active_values[j];
    return MC_OK;
}

static void evict(mc_cache *rows, size_t slot)
{
    if (rows->slots[slot].index != NOWHERE)
        rows->slot_of[rows->slots[slot].index] = NOWHERE;
    rows->slots[slot] = (mc_row_slot){.index = NOWHERE};
}

static size_t evict_oldest(mc_cache *rows)
{
    size_t oldest = 0;
    for (size_t slot = 1; slot < rows->used; slot++)
        if (rows->slots[slot].last_use < rows->slots[oldest].last_use)
            oldest = slot;
    evict(rows, oldest);
    return oldest;
}

/* Until the cache is full, a row is computed whole: the solver needs all of it in the end. */
static mc_status load(mc_cache *rows, size_t index, mc_context *context)
{
    const bool full = rows->used == rows->capacity;
    const size_t slot = full ? evict_oldest(rows) : rows->used++;
    double *values = rows->values + slot * rows->items.count;
    rows->slots[slot] = (mc_row_slot){.index = index, .partial = full && rows->active_count > 0};
    rows->slot_of[index] = slot;
    return rows->slots[slot].partial ? compute_active(rows, index, values, context)
                                     : compute_whole(rows, index, values, context);
}

const double *mc_cache_row(mc_cache *rows, size_t index, mc_context *context)
{
    if (needs_no_copy(rows))
        return mc_row(rows->whole, index);
    if (rows->slot_of[index] == NOWHERE && load(rows, index, context) != MC_OK)
        return NULL;
    const size_t slot = rows->slot_of[index];
    rows->slots[slot].last_use = ++rows->clock;
    return rows->values + slot * rows->items.count;
}

void mc_cache_empty(mc_cache *rows)
{
    for (; rows->used > 0; rows->used--)
        evict(rows, rows->used - 1);
    rows->active_count = 0;
}

void mc_cache_shrink(mc_cache *rows, mc_index first, mc_index second)
{
    const size_t count = first.count + second.count;
    if (rows->used < rows->capacity || 2 * count > rows->items.count)
        return;
    rows->active_count = count;
    for (size_t j = 0; j < count; j++) {
        rows->active_indices[j] =
            j < first.count ? mc_at(first, j) : mc_at(second, j - first.count);
        rows->active_items[j] = mc_at(rows->items, rows->active_indices[j]);
    }
}

void mc_cache_unshrink(mc_cache *rows)
{
    for (size_t slot = 0; rows->active_count > 0 && slot < rows->used; slot++)
        if (rows->slots[slot].partial)
            evict(rows, slot);
    rows->active_count = 0;
}

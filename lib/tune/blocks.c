#include "tune/blocks.h"

#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

void mc_blocks_clear(mc_blocks *blocks)
{
    free(MC_TAKE(blocks->items));
}

/* Sorts items along the line from one that is far out to the one least like it. */
static mc_status sort_along_axis(const mc_kernel *kernel, size_t *items, size_t count,
                                 mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *values = mc_matrix_new(3, count, context);
    MC_AUTO size_t *order = mc_allocate_raw(count, sizeof *order, context);
    MC_AUTO size_t *before = mc_duplicate(items, count, sizeof *items, context);
    if (values == NULL || order == NULL || before == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0, pivot = 0; k < 3; k++) {
        gsl_matrix row = mc_part(values, k, 0, 1, count);
        MC_TRY(mc_kernel_fill(kernel, mc_list(items + pivot, 1), mc_list(items, count), &row,
                              context));
        pivot = gsl_stats_min_index(row.data, 1, count);
    }
    for (size_t i = 0; i < count; i++)
        values->data[i] = mc_row(values, 1)[i] - mc_row(values, 2)[i];
    gsl_sort_index(order, values->data, 1, count);
    for (size_t i = 0; i < count; i++)
        items[i] = before[order[i]];
    return MC_OK;
}

/* Makes neighbours of the items in each of a range of blocks, by halving the range. */
static mc_status bisect(const mc_kernel *kernel, const mc_blocks *all, size_t first, size_t end,
                        mc_context *context)
{
    if (end - first < 2)
        return MC_OK;
    const size_t from = mc_block_range(all, first).first, to = mc_block_range(all, end).first;
    MC_TRY(sort_along_axis(kernel, all->items + from, to - from, context));
    MC_TRY(bisect(kernel, all, first, (first + end) / 2, context));
    return bisect(kernel, all, (first + end) / 2, end, context);
}

mc_status mc_choose_blocks(mc_blocks *blocks, mc_index items, size_t size, size_t most,
                           const mc_kernel *kernel, mc_context *context)
{
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    *blocks = (mc_blocks){mc_index_list(items, context), items.count, mc_parts(items.count, size)};
    if (random == NULL || blocks->items == NULL)
        return MC_NO_MEMORY;
    if (blocks->blocks <= 1)
        return MC_OK;
    gsl_ran_shuffle(random, blocks->items, items.count, sizeof *blocks->items);
    if (kernel != NULL)
        MC_TRY(bisect(kernel, blocks, 0, blocks->blocks, context));
    if (blocks->blocks <= most)
        return MC_OK;
    const size_t each = items.count / blocks->blocks;
    for (size_t b = 0; b < most; b++) {
        const mc_index taken = mc_block_range(blocks, (2 * b + 1) * blocks->blocks / (2 * most));
        memmove(blocks->items + b * each, blocks->items + taken.first,
                each * sizeof *blocks->items);
    }
    blocks->count = most * each;
    blocks->blocks = most;
    return MC_OK;
}

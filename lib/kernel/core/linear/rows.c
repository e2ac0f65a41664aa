#include "kernel/core/linear/rows.h"

#include "kernel/core/type.h"

#include <stdlib.h>

void mc_linear_rows_clear(mc_linear_rows *rows)
{
    free(rows->items);
    free(rows->center);
    *rows = (mc_linear_rows){0};
}

mc_status mc_kernel_linear(const mc_kernel *kernel, mc_index items, mc_linear_rows *rows,
                           mc_context *context)
{
    return kernel->type->linear != NULL ? kernel->type->linear(kernel, items, rows, context)
                                        : MC_OK;
}

mc_status mc_linear_rows_finish(mc_linear_rows *rows, mc_index items, mc_context *context)
{
    const size_t stored = rows->dense.size1;
    rows->width = rows->dense.size2 + rows->sparse.width;
    for (size_t c = 0; c < rows->category_count; c++)
        rows->width += rows->categories[c].levels.count;
    rows->entries = (double)(rows->dense.size2 + rows->category_count);
    if (rows->sparse.starts != NULL && stored > 0)
        rows->entries += (double)rows->sparse.starts[stored] / (double)stored;
    rows->count = items.count;
    rows->items = mc_allocate_raw(items.count, sizeof *rows->items, context);
    rows->center = mc_allocate(rows->dense.size2, sizeof *rows->center, context);
    if (rows->items == NULL || rows->center == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < items.count; i++)
        rows->items[i] = (mc_linear_item){mc_at(items, i), 1};
    return MC_OK;
}

void mc_linear_center(mc_linear_rows *rows)
{
    double *restrict sums = rows->center;
    for (size_t i = 0; i < rows->count; i++) {
        const mc_linear_item item = rows->items[i];
        for (size_t j = 0; j < rows->dense.size2; j++)
            sums[j] += item.factor * mc_row(&rows->dense, item.row)[j];
    }
    for (size_t j = 0; j < rows->dense.size2; j++)
        sums[j] /= (double)rows->count;
}

double mc_linear_combine(const mc_linear_rows *rows, mc_index items, const double *weights,
                         double *vector)
{
    mc_compensated_sum sum = {0};
    for (size_t i = 0; i < items.count; i++)
        if (weights[i] != 0) {
            mc_linear_add(rows, mc_at(items, i), weights[i], vector);
            mc_compensated_add(&sum, weights[i]);
        }
    const double total = sum.rounded + sum.error;
    for (size_t j = 0; j < rows->dense.size2; j++)
        vector[j] += total * rows->center[j];
    return total;
}

static void prefetch(const void *start, size_t bytes)
{
    enum { MOST_BYTES = 16 * MC_CACHE_LINE };
    for (size_t at = 0; at < mc_min(bytes, MOST_BYTES); at += MC_CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

void mc_linear_prefetch(const mc_linear_rows *rows, size_t item)
{
    const size_t row = rows->items[item].row, *starts = rows->sparse.starts;
    if (rows->dense.size2 > 0)
        prefetch(mc_row(&rows->dense, row), rows->dense.size2 * sizeof(double));
    if (starts == NULL)
        return;
    const size_t count = starts[row + 1] - starts[row];
    prefetch(rows->sparse.indices + starts[row], count * sizeof(uint32_t));
    prefetch(rows->sparse.values + starts[row], count * sizeof(double));
}

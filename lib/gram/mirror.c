#include "gram/mirror.h"

#include <stdlib.h>
#include <string.h>

/* So many columns are transposed while they are still in the cache. */
enum { TILE_COLUMNS = 256 };

/* Whole rows of the matrix, one after another. */
typedef struct {
    size_t number, rows, columns;
    char *entries;
} band;

void mc_mirror_clear(mc_mirror *mirror)
{
    free(mirror->starts);
    free(mirror->blocks);
}

/* A block is read when its distance in bands has passed, and is surely done with after as many more
 * as there are threads. Blocks nearer than that may not be ready in time, and are not kept. */
mc_status mc_mirror_init(mc_mirror *mirror, const mc_kernel *kernel, size_t entry_size,
                         size_t height, double bytes, mc_context *context)
{
    const size_t bands = mc_parts(mc_kernel_rows(kernel), height), nearest = context->threads;
    *mirror = (mc_mirror){kernel, entry_size, height, nearest, .farthest = nearest - 1};
    mirror->starts = mc_allocate(mc_max(bands, nearest) + 1, sizeof *mirror->starts, context);
    if (mirror->starts == NULL)
        return MC_NO_MEMORY;
    const size_t block_size = height * height * entry_size;
    for (size_t distance = nearest; distance < bands; distance++) {
        const size_t end = mirror->starts[distance] + mc_min(distance + nearest, bands - distance);
        if ((double)end * (double)block_size > bytes)
            break;
        mirror->starts[distance + 1] = end;
        mirror->farthest = distance;
    }
    mirror->blocks = mc_allocate_raw(mirror->starts[mirror->farthest + 1], block_size, context);
    return mirror->blocks != NULL ? MC_OK : MC_NO_MEMORY;
}

/* The image of a block of the given band, or NULL if that is not kept. */
static char *find_block(const mc_mirror *mirror, size_t number, size_t distance)
{
    if (distance < mirror->nearest || distance > mirror->farthest)
        return NULL;
    const size_t start = mirror->starts[distance], ring = mirror->starts[distance + 1] - start;
    return mirror->blocks +
           (start + number % ring) * mirror->height * mirror->height * mirror->entry_size;
}

/* Copies some columns of a band into the rows of their blocks' images. The size of an entry is a
 * constant in each call, so that each copy is one instruction. */
__attribute__((always_inline)) static inline void keep_columns(size_t size, const mc_mirror *mirror,
                                                               band own, mc_index columns)
{
    const size_t height = mirror->height, end = columns.first + columns.count;
    for (size_t j = mc_max(columns.first, own.number * height); j < end; j++) {
        char *block = find_block(mirror, own.number, j / height - own.number);
        if (block == NULL)
            continue;
        char *image = block + j % height * height * size;
        for (size_t i = 0; i < own.rows; i++)
            memcpy(image + i * size, own.entries + (i * own.columns + j) * size, size);
    }
}

static mc_status compute(const mc_mirror *mirror, band own, size_t first, size_t end,
                         mc_context *context)
{
    const mc_index rows = mc_range(own.number * mirror->height, own.rows);
    for (size_t j = first; j < end; j += TILE_COLUMNS) {
        const mc_index columns = mc_slice(mc_range(0, end), j, TILE_COLUMNS);
        void *corner = own.entries + j * mirror->entry_size;
        if (mirror->entry_size == sizeof(float)) {
            gsl_matrix_float tile = {rows.count, columns.count, own.columns, corner};
            MC_TRY(mc_kernel_fill_finite_single(mirror->kernel, rows, columns, &tile, context));
            keep_columns(sizeof(float), mirror, own, columns);
        } else {
            gsl_matrix tile = {rows.count, columns.count, own.columns, corner};
            MC_TRY(mc_kernel_fill(mirror->kernel, rows, columns, &tile, context));
            keep_columns(sizeof(double), mirror, own, columns);
        }
    }
    return MC_OK;
}

static mc_status fill(const mc_mirror *mirror, band own, mc_context *context)
{
    const size_t height = mirror->height, line = height * mirror->entry_size;
    /* The bands of columns from first up to end are copied. */
    const size_t first = own.number - mc_min(own.number, mirror->farthest);
    const size_t end = own.number + 1 - mc_min(own.number + 1, mirror->nearest);
    for (size_t other = first; other < end; other++) {
        const char *block = find_block(mirror, other, own.number - other);
        for (size_t i = 0; i < own.rows; i++)
            memcpy(own.entries + i * own.columns * mirror->entry_size + other * line,
                   block + i * line, line);
    }
    /* Columns are quickest from the start of a panel. */
    const size_t right = end * height - end * height % MC_SINGLE_PANEL;
    MC_TRY(compute(mirror, own, 0, mc_min(first * height, right), context));
    return compute(mirror, own, right, own.columns, context);
}

mc_status mc_mirror_fill(const void *data, size_t row, gsl_matrix *rows, mc_context *context)
{
    const mc_mirror *mirror = data;
    return fill(mirror, (band){row / mirror->height, rows->size1, rows->size2, (char *)rows->data},
                context);
}

mc_status mc_mirror_fill_single(const void *data, size_t row, gsl_matrix_float *rows,
                                mc_context *context)
{
    const mc_mirror *mirror = data;
    return fill(mirror, (band){row / mirror->height, rows->size1, rows->size2, (char *)rows->data},
                context);
}

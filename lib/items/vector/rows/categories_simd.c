/* As 0/1 features, two rows have a product of 1 for each category in which their levels match, and
 * a difference of 1 for each level that just one of them has. So it is enough to count matches. */
#include "base/lanes.h"
#include "items/vector/rows/shares.h"

enum { HEIGHT = 16, WIDTH = 256 };

/* The compiler turns the loops along a row into vector instructions. */
static void add_block(mc_measure measure, mc_some_rows rows, mc_some_rows columns, gsl_matrix *tile)
{
    const size_t width = columns.index.count;
    int32_t matches[HEIGHT][WIDTH];
    for (size_t i = 0; i < rows.index.count; i++)
        memset(matches[i], 0, width * sizeof matches[0][0]);
    for (size_t c = 0; c < rows.set->categories; c++) {
        const uint32_t *z = mc_codes_of(columns.set, c);
        uint32_t gathered[WIDTH];
        for (size_t j = 0; columns.index.list != NULL && j < width; j++)
            gathered[j] = z[columns.index.list[j]];
        z = columns.index.list != NULL ? gathered : z + columns.index.first;
        for (size_t i = 0; i < rows.index.count; i++) {
            const uint32_t x = mc_codes_of(rows.set, c)[mc_at(rows.index, i)];
#pragma omp simd
            for (size_t j = 0; j < width; j++)
                matches[i][j] += x == z[j];
        }
    }
    for (size_t i = 0; i < rows.index.count; i++) {
        const size_t levels = rows.set->categories + mc_seen_levels(rows.set, mc_at(rows.index, i));
        const double base = mc_is_distance(measure) ? (double)levels : 0;
        const double each = mc_is_distance(measure) ? -2 : 1;
        double *row = mc_row(tile, i);
#pragma omp simd
        for (size_t j = 0; j < width; j++)
            row[j] += base + each * matches[i][j];
    }
}

/* Only distances have weights. */
static void add_weighted_block(mc_some_rows rows, mc_some_rows columns, gsl_matrix *tile)
{
    const size_t width = columns.index.count;
    for (size_t c = 0; c < rows.set->categories; c++) {
        double z[WIDTH];
        for (size_t j = 0; j < width; j++)
            z[j] = mc_codes_of(columns.set, c)[mc_at(columns.index, j)];
        for (size_t i = 0; i < rows.index.count; i++) {
            const double x = mc_codes_of(rows.set, c)[mc_at(rows.index, i)];
            const double share = (x != MC_UNSEEN_LEVEL ? 2 : 1) * rows.set->category_weights[c];
            double *row = mc_row(tile, i);
            size_t j = 0;
            for (; j + MC_LANES <= width; j += MC_LANES)
                mc_store(row + j, mc_load(row + j) + mc_keep(mc_load(z + j) != mc_broadcast(x),
                                                             mc_broadcast(share)));
            for (; j < width; j++)
                row[j] += x != z[j] ? share : 0;
        }
    }
}

void MC_SIMD(mc_add_category_shares)(mc_measure measure, mc_some_rows rows, mc_some_rows columns,
                                     gsl_matrix *tile)
{
    for (size_t i = 0; i < rows.index.count; i += HEIGHT)
        for (size_t j = 0; j < columns.index.count; j += WIDTH) {
            const mc_some_rows x = {rows.set, mc_slice(rows.index, i, HEIGHT)};
            const mc_some_rows z = {columns.set, mc_slice(columns.index, j, WIDTH)};
            gsl_matrix block = mc_part(tile, i, j, x.index.count, z.index.count);
            if (rows.set->category_weights != NULL)
                add_weighted_block(x, z, &block);
            else
                add_block(measure, x, z, &block);
        }
}

#include "kernel/symmetry.h"

#include "base/array.h"
#include "base/parallel.h"

#include <math.h>

enum { BLOCK = 64 };

typedef struct {
    double largest, gap;
    size_t row, column;
} finding;

typedef struct {
    const gsl_matrix *matrix;
    finding *bands;
} comparison;

/* Mirror images lie a whole row apart, so blocks that fit the cache are compared. */
static mc_status compare_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    (void)context;
    const comparison *job = data;
    const gsl_matrix *matrix = job->matrix;
    const size_t top = step * BLOCK;
    const size_t bottom = mc_min(top + BLOCK, matrix->size1);
    finding found = {0};
    for (size_t left = 0; left <= top; left += BLOCK)
        for (size_t i = top; i < bottom; i++) {
            const double *row = mc_row(matrix, i);
            const size_t right = mc_min(left + BLOCK, i + 1);
            found.largest = fmax(found.largest, mc_array_largest(row + left, right - left));
            for (size_t j = left; j < right; j++) {
                const double gap = fabs(row[j] - mc_row(matrix, j)[i]);
                if (gap > found.gap)
                    found = (finding){found.largest, gap, j, i};
            }
        }
    job->bands[step] = found;
    return MC_OK;
}

mc_status mc_find_symmetry(const gsl_matrix *matrix, mc_symmetry *symmetry, mc_context *context)
{
    const size_t count = mc_parts(matrix->size1, BLOCK);
    MC_AUTO finding *bands = mc_allocate(count, sizeof *bands, context);
    if (bands == NULL)
        return MC_NO_MEMORY;
    comparison job = {matrix, bands};
    MC_TRY(
        mc_parallel(&(mc_loop){"checking symmetry", count, compare_band, .data = &job}, context));
    finding worst = {0};
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, bands[i].largest);
        if (bands[i].gap > worst.gap)
            worst = bands[i];
    }
    *symmetry = (mc_symmetry){worst.gap <= 1e-6 * largest, worst.row, worst.column,
                              worst.gap <= 1e-14 * largest};
    return MC_OK;
}

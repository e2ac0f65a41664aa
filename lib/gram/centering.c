#include "gram/centering.h"

#include "base/array.h"
#include "kernel/core/kernel.h"

#include <math.h>

mc_centering mc_centering_of(const double *means, size_t count)
{
    return (mc_centering){means, means != NULL ? mc_array_sum(means, count) / (double)count : 0};
}

mc_status mc_centering_find(const mc_kernel *kernel, double *means, double *largest,
                            mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    MC_AUTO double *of_rows = mc_allocate(size, sizeof *of_rows, context);
    if (of_rows == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_kernel_row_means(kernel, mc_range(0, size), means, of_rows, context));
    *largest = mc_array_largest(of_rows, size);
    return mc_check_centering_range(*largest, size, context);
}

mc_status mc_check_centering_range(double largest, size_t size, mc_context *context)
{
    if (isfinite(4 * (double)size * largest))
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the kernel's sums overflow a double; scale or normalise the kernel");
}

void mc_center_row(mc_centering centering, double row_mean, mc_index columns, double *row)
{
    const double offset = row_mean - centering.grand_mean;
    for (size_t j = 0; j < columns.count; j++)
        row[j] = (row[j] - centering.means[mc_at(columns, j)]) - offset;
}

void mc_center_tile(mc_centering centering, mc_index rows, mc_index columns, gsl_matrix *tile)
{
    for (size_t i = 0; centering.means != NULL && i < rows.count; i++)
        mc_center_row(centering, centering.means[mc_at(rows, i)], columns, mc_row(tile, i));
}

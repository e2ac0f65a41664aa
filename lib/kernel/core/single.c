#include "kernel/core/single.h"

#include "kernel/core/type.h"

mc_kernel *mc_kernel_single(mc_kernel *kernel, mc_context *context)
{
    if (mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    if (kernel->type->single == NULL)
        return mc_kernel_retain(kernel);
    MC_AUTO_KERNEL mc_kernel *twin = kernel->type->single(kernel, context);
    return twin != NULL && mc_kernel_prepare(twin, context) == MC_OK ? MC_TAKE(twin) : NULL;
}

double mc_kernel_single_error(const mc_kernel *twin)
{
    while (twin->source != NULL)
        twin = twin->source;
    return twin->type->single_error != NULL ? twin->type->single_error(twin) : INFINITY;
}

mc_status mc_kernel_fill_single(const mc_kernel *kernel, mc_index rows, mc_index columns,
                                gsl_matrix_float *tile, mc_context *context)
{
    enum { HEIGHT = 48, WIDTH = 2048 };
    if (rows.count == 0 || columns.count == 0)
        return MC_OK;
    if (kernel->type->fill_single != NULL)
        return kernel->type->fill_single(kernel, rows, columns, tile, context);
    MC_AUTO double *values = mc_allocate_raw(
        mc_min(HEIGHT, rows.count) * mc_min(WIDTH, columns.count), sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows.count; i += HEIGHT)
        for (size_t j = 0; j < columns.count; j += WIDTH) {
            const mc_index down = mc_slice(rows, i, HEIGHT), across = mc_slice(columns, j, WIDTH);
            gsl_matrix part = mc_view(values, down.count, across.count);
            MC_TRY(kernel->type->fill(kernel, down, across, &part, context));
            for (size_t k = 0; k < down.count; k++)
                mc_narrow(mc_row(&part, k), mc_single_row(tile, i + k) + j, across.count);
        }
    return MC_OK;
}

mc_status mc_kernel_fill_finite_single(const mc_kernel *kernel, mc_index rows, mc_index columns,
                                       gsl_matrix_float *tile, mc_context *context)
{
    MC_TRY(mc_kernel_fill_single(kernel, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++)
        if (!mc_single_all_finite(mc_single_row(tile, i), columns.count))
            return mc_fail(context, MC_BAD_DATA,
                           "an entry of row %zu is beyond the range of single precision; scale the "
                           "columns, as kgram -S does, or do without --single",
                           mc_at(rows, i) + 1);
    return MC_OK;
}

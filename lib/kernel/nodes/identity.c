/* k(x,z) = 1 if x and z are the same item, else 0. No new item is a training item. */
#include "kernel/nodes/nodes.h"

static mc_status fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    (void)context;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t own = kernel->training == NULL ? mc_at(rows, i) : SIZE_MAX;
        for (size_t j = 0; j < columns.count; j++)
            mc_row(tile, i)[j] = mc_at(columns, j) == own;
    }
    return MC_OK;
}

const mc_kernel_type mc_identity_type = {
    .name = "identity", .fill = fill, .diagonal = mc_unit_diagonal};

mc_kernel *mc_identity_like(const mc_kernel *like, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *training =
        mc_leaf_new(&mc_identity_type, like->columns, NULL, context);
    if (training == NULL || like->training == NULL)
        return MC_TAKE(training);
    return mc_leaf_new(&mc_identity_type, like->rows, training, context);
}

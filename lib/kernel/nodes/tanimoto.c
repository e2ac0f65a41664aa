/* k(x,z) / (k(x,x) + k(z,z) - k(x,z)): the Tanimoto kernel in another kernel's feature space. */
#include "kernel/nodes/nodes.h"

/* The node's per_item is the operand's k(x,x). */
static mc_status prepare(mc_kernel *node, mc_context *context)
{
    node->per_item = mc_kernel_self_values(node->operands[0], context);
    node->cost = 1;
    return node->per_item != NULL ? MC_OK : context->status;
}

static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    MC_AUTO double *squares = mc_gather(mc_column_kernel(node)->per_item->data, columns, context);
    if (squares == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++) {
        const double square = node->per_item->data[mc_at(rows, i)];
        double *row = mc_row(tile, i);
        for (size_t j = 0; j < columns.count; j++)
            row[j] = mc_tanimoto_of(row[j], square, squares[j]);
    }
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *node, mc_index rows, double *values, mc_context *context)
{
    (void)context;
    for (size_t i = 0; i < rows.count; i++) {
        const double square = node->per_item->data[mc_at(rows, i)];
        values[i] = mc_tanimoto_of(square, square, square);
    }
    return MC_OK;
}

const mc_kernel_type mc_tanimoto_type = {
    .name = "tanimoto",
    .arity = 1,
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .version = mc_second_version,
};

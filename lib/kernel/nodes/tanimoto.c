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

/* With d for the squared distance, the node is k / (k + d). So its derivative is that of a
 * quotient: (k' d - k d') / (k + d)^2. This fills A / B^2 from two operands, with 0 where B is 0.
 */
static mc_status fill_over_square(const mc_kernel *node, mc_index rows, mc_index columns,
                                  gsl_matrix *tile, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *divisors = mc_matrix_new(rows.count, columns.count, context);
    if (divisors == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, tile, context));
    MC_TRY(mc_fill_operand(node, 1, rows, columns, divisors, context));
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < columns.count; j++) {
            const double divisor = mc_row(divisors, i)[j];
            mc_row(tile, i)[j] = divisor != 0 ? mc_row(tile, i)[j] / divisor / divisor : 0;
        }
    return MC_OK;
}

static mc_kernel *chain(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context)
{
    static const mc_kernel_type over_square = {"derivative", 2, .fill = fill_over_square,
                                               .diagonal = mc_zero_diagonal};
    mc_kernel *plain = node->operands[0], *derivative = derivatives[0];
    MC_AUTO_KERNEL mc_kernel *distance = mc_node_new(&mc_distance_type, plain, NULL, 1, context);
    MC_AUTO_KERNEL mc_kernel *fall = mc_node_new(&mc_distance_type, derivative, NULL, -1, context);
    MC_AUTO_KERNEL mc_kernel *first =
        mc_node_new(&mc_product_type, derivative, distance, 0, context);
    MC_AUTO_KERNEL mc_kernel *second = mc_node_new(&mc_product_type, plain, fall, 0, context);
    MC_AUTO_KERNEL mc_kernel *both = mc_node_new(&mc_sum_type, first, second, 0, context);
    MC_AUTO_KERNEL mc_kernel *divisor = mc_node_new(&mc_sum_type, plain, distance, 0, context);
    return mc_node_new(&over_square, both, divisor, 0, context);
}

const mc_kernel_type mc_tanimoto_type = {
    .name = "tanimoto",
    .arity = 1,
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .chain = chain,
    .version = mc_second_version,
};

/* exp(-d / (2 sigma^2)), where d = k(x,x) + k(z,z) - 2 k(x,z): the Gaussian kernel on the distance
 * in another kernel's feature space. */
#include "base/array.h"
#include "kernel/nodes/nodes.h"

#include <float.h>

/* The node's per_item is the operand's k(x,x). */
static mc_status prepare(mc_kernel *node, mc_context *context)
{
    node->per_item = mc_kernel_self_values(node->operands[0], context);
    node->cost = 3;
    return node->per_item != NULL ? MC_OK : context->status;
}

static double gamma_of(const mc_kernel *node)
{
    return fmin(0.5 / (node->number * node->number), DBL_MAX);
}

/* This fills mc_distance_type too. Its operand may be a derivative, so there d may be
 * negative. */
static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    const bool gaussian = node->type == &mc_feature_gaussian_type;
    const double least = gaussian ? 0 : -INFINITY;
    MC_AUTO double *squares = mc_gather(mc_column_kernel(node)->per_item->data, columns, context);
    if (squares == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++) {
        const double square = node->per_item->data[mc_at(rows, i)];
        double *row = mc_row(tile, i);
        for (size_t j = 0; j < columns.count; j++) {
            const double distance = (square + squares[j]) - 2 * row[j];
            row[j] = distance < least ? least : distance;
        }
        if (gaussian)
            mc_array_exp(row, columns.count, -gamma_of(node));
        else
            mc_array_affine(row, columns.count, node->number, 0);
    }
    return MC_OK;
}

const mc_kernel_type mc_distance_type = {"distance", 1, .prepare = prepare, .fill = fill,
                                         .diagonal = mc_zero_diagonal};

static mc_kernel *times_distance(mc_kernel *node, mc_kernel *operand, double factor,
                                 mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *distance =
        mc_node_new(&mc_distance_type, operand, NULL, factor, context);
    return mc_node_new(&mc_product_type, distance, node, 0, context);
}

static mc_kernel *partial(mc_kernel *node, mc_context *context)
{
    return times_distance(node, node->operands[0], 2 * gamma_of(node) / node->number, context);
}

static mc_kernel *chain(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context)
{
    return times_distance(node, derivatives[0], -gamma_of(node), context);
}

const mc_kernel_type mc_feature_gaussian_type = {
    .name = "gaussian",
    .arity = 1,
    .formula = &(const mc_formula){"gaussian", "", {{"sigma", 1, MC_ABOVE_0, MC_DIFFERENTIABLE}}},
    .prepare = prepare,
    .fill = fill,
    .diagonal = mc_unit_diagonal,
    .partial = partial,
    .chain = chain,
};

/* The nodes that only mark their operand, and change none of its values. */
#include "io/stream/source.h"
#include "kernel/nodes/nodes.h"

static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    return mc_fill_operand(node, 0, rows, columns, tile, context);
}

static mc_status diagonal(const mc_kernel *node, mc_index rows, double *values, mc_context *context)
{
    return mc_diagonal_of_operand(node, 0, rows, values, context);
}

static mc_status linear(const mc_kernel *node, mc_index items, mc_linear_rows *rows,
                        mc_context *context)
{
    return mc_kernel_linear(node->operands[0], items, rows, context);
}

const mc_kernel_type mc_input_type = {
    .name = "input",
    .arity = 1,
    .fill = fill,
    .diagonal = diagonal,
    .linear = linear,
    .chain = mc_chain_linear,
    .marks_input = true,
};

const mc_kernel_type mc_aligned_type = {"aligned", 1, .fill = fill, .diagonal = diagonal,
                                        .chain = mc_chain_linear};

static void check_rules(mc_kernel *node, mc_decoder *decoder)
{
    mc_expect(decoder, node->number >= 0 && node->number <= MC_ALL_LINE_RULES);
}

const mc_kernel_type mc_dialect_type = {
    .name = "dialect",
    .arity = 1,
    .fill = fill,
    .diagonal = diagonal,
    .linear = linear,
    .chain = mc_chain_linear,
    .load = check_rules,
};

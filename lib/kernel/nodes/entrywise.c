/* Nodes whose every entry is a function of the same entry of their operands. */
#include "base/array.h"
#include "kernel/nodes/nodes.h"
#include "kernel/nodes/recipe.h"

/* Parts of the derivatives of a^c: by a, times a second operand; and by c. */
static const mc_kernel_type power_chain_type, power_log_type;

/* Changes values in place. For a node of two operands, others are the second's. */
static void combine(const mc_kernel *node, double *values, const double *others, size_t count)
{
    const mc_kernel_type *type = node->type;
    const double number = node->number;
    if (others != NULL && type == &mc_sum_type)
        for (size_t i = 0; i < count; i++)
            values[i] += others[i];
    else if (others != NULL && type == &power_chain_type)
        for (size_t i = 0; i < count; i++)
            values[i] =
                others[i] != 0 && number != 0 ? number * pow(values[i], number - 1) * others[i] : 0;
    else if (others != NULL)
        for (size_t i = 0; i < count; i++)
            values[i] *= others[i];
    else if (type == &mc_divide_type)
        for (size_t i = 0; i < count; i++)
            values[i] /= number;
    else if (mc_is_scaling(type))
        mc_array_affine(values, count, number, 0);
    else if (type == &mc_shift_type)
        mc_array_affine(values, count, 1, number);
    else if (type == &mc_power_type)
        mc_array_power(values, count, number);
    else if (type == &power_log_type)
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] != 0 ? pow(values[i], number) * log(values[i]) : 0;
    else
        mc_array_exp(values, count, 1);
}

static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *second = NULL;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, tile, context));
    if (node->type->arity == 2) {
        second = mc_matrix_new(rows.count, columns.count, context);
        if (second == NULL)
            return MC_NO_MEMORY;
        MC_TRY(mc_fill_operand(node, 1, rows, columns, second, context));
    }
    for (size_t i = 0; i < rows.count; i++)
        combine(node, mc_row(tile, i), second != NULL ? mc_row(second, i) : NULL, columns.count);
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *node, mc_index rows, double *values, mc_context *context)
{
    MC_AUTO double *second = NULL;
    MC_TRY(mc_diagonal_of_operand(node, 0, rows, values, context));
    if (node->type->arity == 2) {
        second = mc_allocate_raw(rows.count, sizeof *second, context);
        if (second == NULL)
            return MC_NO_MEMORY;
        MC_TRY(mc_diagonal_of_operand(node, 1, rows, second, context));
    }
    combine(node, values, second, rows.count);
    return MC_OK;
}

static mc_kernel *partial(mc_kernel *node, mc_context *context)
{
    mc_kernel *operand = node->operands[0];
    if (mc_is_scaling(node->type))
        return mc_kernel_retain(operand);
    if (node->type == &mc_divide_type)
        return mc_node_new(&mc_divide_type, node, NULL, -node->number, context);
    if (node->type == &mc_power_type)
        return mc_node_new(&power_log_type, operand, NULL, node->number, context);
    /* That of a shift is all ones: 0 I + 1. */
    MC_AUTO_KERNEL mc_kernel *identity = mc_identity_like(node, context);
    MC_AUTO_KERNEL mc_kernel *zeros = mc_node_new(&mc_scale_type, identity, NULL, 0, context);
    return mc_node_new(&mc_shift_type, zeros, NULL, 1, context);
}

static mc_kernel *chain(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context)
{
    mc_kernel *const *operands = node->operands;
    if (node->type == &mc_exp_type)
        return mc_node_new(&mc_product_type, node, derivatives[0], 0, context);
    if (node->type == &mc_power_type)
        return mc_node_new(&power_chain_type, operands[0], derivatives[0], node->number, context);
    /* A sum, a shift or a product has a term for each operand that has a derivative. */
    MC_AUTO_KERNEL mc_kernel *first = NULL;
    for (size_t i = 0; i < 2; i++) {
        if (derivatives[i] == NULL)
            continue;
        MC_AUTO_KERNEL mc_kernel *term =
            node->type == &mc_product_type
                ? mc_node_new(&mc_product_type, derivatives[i], operands[1 - i], 0, context)
                : mc_kernel_retain(derivatives[i]);
        if (term == NULL || first != NULL)
            return mc_node_new(&mc_sum_type, first, term, 0, context);
        first = MC_TAKE(term);
    }
    return MC_TAKE(first);
}

static const mc_formula scale = {"scaled", "c K", {{"scale", 1, MC_ANY_NUMBER, MC_DIFFERENTIABLE}}};
static const mc_formula weight = {
    "weighted", "c K", {{"weight", 1, MC_ABOVE_0, MC_DIFFERENTIABLE}}};
static const mc_formula divide = {
    "divided", "K / c", {{"divisor", 1, MC_NOT_0, MC_DIFFERENTIABLE}}};
static const mc_formula shift = {
    "shifted", "K + c", {{"shift", 0, MC_ANY_NUMBER, MC_DIFFERENTIABLE}}};
static const mc_formula power = {"raised", "K^c", {{"power", 1, MC_ANY_NUMBER, MC_DIFFERENTIABLE}}};

size_t mc_second_version(const mc_kernel *node)
{
    (void)node;
    return 2;
}

#define ENTRYWISE .fill = fill, .diagonal = diagonal, .partial = partial

const mc_kernel_type mc_sum_type = {"sum", 2, ENTRYWISE, .chain = chain};
const mc_kernel_type mc_product_type = {"product", 2, ENTRYWISE, .chain = chain};
const mc_kernel_type mc_scale_type = {"scale", 1, .formula = &scale, ENTRYWISE,
                                      .chain = mc_chain_linear};
const mc_kernel_type mc_weight_type = {"weight",
                                       1,
                                       .formula = &weight,
                                       ENTRYWISE,
                                       .chain = mc_chain_linear,
                                       .version = mc_second_version};
const mc_kernel_type mc_tuned_type = {"tuned",
                                      1,
                                      sizeof(mc_recipe),
                                      ENTRYWISE,
                                      .chain = mc_chain_linear,
                                      .copy = mc_recipe_copy,
                                      .pick = mc_recipe_pick,
                                      .version = mc_second_version,
                                      .save = mc_recipe_save,
                                      .load = mc_recipe_load,
                                      .clear = mc_recipe_clear};
const mc_kernel_type mc_divide_type = {"divide", 1, .formula = &divide, ENTRYWISE,
                                       .chain = mc_chain_linear};
const mc_kernel_type mc_shift_type = {"shift", 1, .formula = &shift, ENTRYWISE, .chain = chain};
const mc_kernel_type mc_power_type = {
    "power",
    1,
    .formula = &power,
    ENTRYWISE,
    .chain = chain,
    .overflow_remedy = "a fractional power needs entries of at least 0, a negative one no zeros, "
                       "and a high one normalize()"};
const mc_kernel_type mc_exp_type = {"exp", 1, ENTRYWISE, .chain = chain,
                                    .overflow_remedy = "scale or normalize() the argument of exp"};
static const mc_kernel_type power_chain_type = {"derivative", 2, ENTRYWISE};
static const mc_kernel_type power_log_type = {"derivative", 1, ENTRYWISE};

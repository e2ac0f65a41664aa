/* Turning a parsed expression and its operands into a kernel. */
#include "kernel/expression/expression.h"

#include <stdlib.h>

/* The operands lie at the bottom, and the steps work above them. */
typedef struct {
    mc_kernel **kernels;
    size_t count;
} kernel_stack;

static void clear_stack(kernel_stack *stack)
{
    while (stack->count > 0)
        mc_kernel_release(stack->kernels[--stack->count]);
    free(stack->kernels);
}

static mc_status push(kernel_stack *stack, mc_kernel *kernel, const mc_context *context)
{
    if (kernel == NULL)
        return context->status;
    stack->kernels[stack->count++] = kernel;
    return MC_OK;
}

static mc_status check_operand(const mc_expression *expression, mc_kernel *const *operands,
                               size_t i, mc_context *context)
{
    const mc_kernel *operand = operands[i];
    const bool in_outer = mc_expression_has(expression, &mc_outer_type, i);
    if (operand->rows != operands[0]->rows || operand->columns != operands[0]->columns)
        return mc_fail(context, MC_BAD_DATA, "K1 is %zu x %zu, but K%zu is %zu x %zu%s",
                       operands[0]->rows, operands[0]->columns, i + 1, operand->rows,
                       operand->columns,
                       in_outer && operand->rows == operands[0]->rows
                           ? "; for new items, outer() needs the training column with -r"
                           : "");
    if (in_outer && operand->type != &mc_outer_type)
        return mc_fail(context, MC_BAD_DATA, "outer() needs K%zu to be a column of numbers", i + 1);
    if (!in_outer && !mc_expression_has(expression, &mc_input_type, i) &&
        !mc_expression_has(expression, &mc_identity_type, 0))
        mc_note(context, "the expression does not use K%zu", i + 1);
    return MC_OK;
}

/* A stored training kernel taken as new-by-training, with nothing known of the training items. */
static mc_kernel *as_new_rows(const mc_kernel *stored, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *training =
        mc_leaf_new(&mc_stored_type, stored->columns, NULL, context);
    gsl_matrix *copy = training != NULL ? mc_matrix_copy(mc_kernel_stored(stored), context) : NULL;
    return copy != NULL ? mc_stored_new(copy, training, context) : NULL;
}

/* If any operand is new-by-training then all are, even a matrix that happens to be symmetric. */
static mc_status take_operands(const mc_expression *expression, mc_kernel *const *operands,
                               size_t count, kernel_stack *stack, mc_context *context)
{
    bool bound = false;
    for (size_t i = 0; i < count; i++) {
        MC_TRY(check_operand(expression, operands, i, context));
        bound |= mc_kernel_is_bound(operands[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const bool odd = bound && !mc_kernel_is_bound(operands[i]);
        if (odd && mc_kernel_stored(operands[i]) == NULL)
            return mc_fail(context, MC_BAD_DATA,
                           "K%zu is a training kernel, but another operand is new-by-training",
                           i + 1);
        MC_AUTO_KERNEL mc_kernel *input =
            odd ? as_new_rows(operands[i], context) : mc_kernel_retain(operands[i]);
        if (input == NULL)
            return context->status;
        MC_TRY(push(stack,
                    count > 1 ? mc_node_new(&mc_input_type, input, NULL, (double)i, context)
                              : mc_kernel_retain(input),
                    context));
    }
    return MC_OK;
}

static mc_status run_step(mc_operation step, kernel_stack *stack, mc_context *context)
{
    if (step.type == &mc_input_type || step.type == &mc_outer_type)
        return push(stack, mc_kernel_retain(stack->kernels[(size_t)step.number]), context);
    if (step.type == &mc_identity_type)
        return push(stack, mc_identity_like(stack->kernels[0], context), context);
    MC_AUTO_KERNEL mc_kernel *second =
        step.type->arity == 2 ? stack->kernels[--stack->count] : NULL;
    MC_AUTO_KERNEL mc_kernel *first = stack->kernels[--stack->count];
    return push(stack, mc_node_new(step.type, first, second, step.number, context), context);
}

/* A matrix that is not symmetric may be a mistake and not a block of new items. So operations that
 * treat new items differently from training items are refused unless the training matrix is given.
 */
static mc_status check_known_items(const mc_expression *expression, const mc_kernel *operand,
                                   mc_context *context)
{
    const mc_kernel *training = operand->training;
    if (training == NULL || training->type != &mc_stored_type || mc_kernel_stored(training) != NULL)
        return MC_OK;
    for (size_t i = 0; i < expression->count; i++) {
        const mc_kernel_type *type = expression->steps[i].type;
        const bool needs_diagonal = mc_needs_diagonal(type);
        if (needs_diagonal || type == &mc_center_type || type == &mc_identity_type)
            return mc_fail(context, MC_BAD_DATA,
                           "a %zu x %zu operand is not square and symmetric, or has -d, so it is "
                           "new-by-training; there %s needs -r TRAIN%s",
                           operand->rows, operand->columns,
                           type == &mc_identity_type ? "I" : type->name,
                           needs_diagonal ? " and -d NEW_DIAGONAL" : "");
    }
    return MC_OK;
}

static mc_status evaluate(const mc_expression *expression, mc_kernel *const *operands, size_t count,
                          kernel_stack *stack, mc_context *context)
{
    for (size_t i = 0; i < count; i++)
        MC_TRY(check_known_items(expression, operands[i], context));
    MC_TRY(take_operands(expression, operands, count, stack, context));
    for (size_t i = 0; i < expression->count; i++)
        MC_TRY(run_step(expression->steps[i], stack, context));
    if (expression->violation != NULL)
        mc_note(context, "the expression has %s, so the result may not be a kernel",
                expression->violation);
    return MC_OK;
}

mc_kernel *mc_expression_apply(const mc_expression *expression, mc_kernel *const *operands,
                               size_t count, mc_context *context)
{
    MC_CLEANUP(clear_stack)
    kernel_stack stack = {mc_allocate(count + expression->count, sizeof(mc_kernel *), context)};
    if (stack.kernels == NULL || evaluate(expression, operands, count, &stack, context) != MC_OK)
        return NULL;
    return mc_kernel_retain(stack.kernels[count]);
}

mc_kernel *mc_kernel_compose(const char *expression, mc_kernel *const *operands, size_t count,
                             mc_context *context)
{
    MC_AUTO_EXPRESSION mc_expression parsed = {0};
    if (count == 0) {
        mc_fail(context, MC_BAD_USAGE, "an expression needs an operand, to give it a size");
        return NULL;
    }
    if (mc_expression_parse(expression, count, &parsed, context) != MC_OK)
        return NULL;
    return mc_expression_apply(&parsed, operands, count, context);
}

/* A kernel in the notation of kcompose, with each input's formula in place of its K. */
#include "info.h"
#include "kernel/nodes/nodes.h"

typedef enum { SUM, PRODUCT, POWER, ATOM } precedence;

static const struct {
    const mc_kernel_type *type;
    const char *sign;
    precedence level;
} operators[] = {
    {&mc_sum_type, " + ", SUM},         {&mc_shift_type, " + ", SUM},
    {&mc_product_type, " * ", PRODUCT}, {&mc_scale_type, " * ", PRODUCT},
    {&mc_divide_type, " / ", PRODUCT},  {&mc_power_type, "^", POWER},
};

static void add_values(info_report *report, const mc_kernel *leaf, size_t parameter)
{
    const mc_value_list list = leaf->candidates[parameter];
    if (list.count == 0)
        info_add_number(report, leaf->parameters[parameter]);
    for (size_t i = 0; i < list.count; i++) {
        info_add(report, i == 0 ? "{" : ",");
        info_add_number(report, list.values[i]);
        info_add(report, i + 1 == list.count ? "}" : "");
    }
}

static void add_leaf(info_report *report, const mc_kernel *leaf)
{
    const mc_formula *formula = leaf->formula;
    if (formula == NULL) {
        info_add(report, leaf->type == &mc_identity_type ? "I"
                         : leaf->type == &mc_stored_type ? "matrix"
                                                         : leaf->type->name);
        return;
    }
    info_add(report, formula->name);
    size_t shown = 0;
    for (size_t i = 0; i < mc_parameter_count(formula); i++) {
        if (isnan(leaf->parameters[i]))
            continue;
        info_add(report, shown++ == 0 ? "(" : ", ");
        info_add(report, formula->parameters[i].name);
        info_add(report, "=");
        add_values(report, leaf, i);
    }
    info_add(report, shown > 0 ? ")" : "");
}

/* It stands in parentheses if it binds less tightly than the given level. */
/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static void add_node(info_report *report, const mc_kernel *node, precedence least)
{
    const mc_kernel_type *type = mc_is_scaling(node->type) ? &mc_scale_type : node->type;
    if (type->arity == 0) {
        add_leaf(report, node);
        return;
    }
    if (mc_is_marker(type)) {
        add_node(report, node->operands[0], least);
        return;
    }
    size_t found = 0;
    while (found < MC_COUNT(operators) && operators[found].type != type)
        found++;
    const bool is_call = found == MC_COUNT(operators);
    const precedence level = is_call ? SUM : operators[found].level;
    const char *sign = is_call ? ", " : operators[found].sign;
    if (is_call)
        info_add(report, type == &mc_feature_gaussian_type ? "gaussian" : type->name);
    info_add(report, is_call || level < least ? "(" : "");
    if (type == &mc_scale_type) {
        info_add_number(report, node->number);
        info_add(report, sign);
    }
    add_node(report, node->operands[0], level == POWER ? ATOM : level);
    if (type->arity == 2) {
        info_add(report, sign);
        add_node(report, node->operands[1], level);
    } else if (node->formula != NULL && type != &mc_scale_type) {
        info_add(report, sign);
        info_add_number(report, node->number);
    }
    info_add(report, is_call || level < least ? ")" : "");
}

void info_add_expression(info_report *report, const mc_kernel *kernel)
{
    add_node(report, kernel, SUM);
}

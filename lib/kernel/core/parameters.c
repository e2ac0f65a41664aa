#include "kernel/core/parameters.h"

#include "kernel/core/copies.h"
#include "kernel/core/type.h"

#include <stdlib.h>

void mc_parameter_list_clear(mc_parameter_list *list)
{
    mc_names_clear(&list->names);
    list->count = 0;
    free(MC_TAKE(list->at));
}

static bool has_node(const mc_parameter_list *list, const mc_kernel *node)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i].node == node)
            return true;
    return false;
}

/* Appends a tree's parameters to the list, without names, and to full_names the longest name of
 * each, such as "K2.K1.sigma". */
static mc_status collect(const mc_kernel *node, const char *prefix, mc_parameter_list *list,
                         mc_names *full_names, mc_context *context)
{
    if (node->source != NULL)
        return collect(node->source, prefix, list, full_names, context);
    MC_AUTO_NAMES mc_names longer = {0};
    if (node->type->marks_input)
        MC_TRY(mc_names_add_format(&longer, context, "%sK%.0f.", prefix, node->number + 1));
    for (size_t i = 0; i < node->type->arity; i++)
        MC_TRY(collect(node->operands[i], longer.count > 0 ? longer.text[0] : prefix, list,
                       full_names, context));
    if (node->formula == NULL || has_node(list, mc_column_kernel(node)))
        return MC_OK;
    for (size_t i = 0; i < mc_parameter_count(node->formula); i++) {
        const mc_parameter *own = &node->formula->parameters[i];
        if (isnan(node->parameters[i]))
            continue;
        MC_TRY(mc_names_add_format(full_names, context, "%s%s", prefix, own->name));
        MC_TRY(mc_reserve(&list->at, &list->capacity, list->count + 1, sizeof *list->at, context));
        list->at[list->count++] =
            (mc_kernel_parameter){.value = node->parameters[i],
                                  .range = mc_parameter_range(own),
                                  .differentiable = own->derivative == MC_DIFFERENTIABLE,
                                  .candidates = mc_column_kernel(node)->candidates[i],
                                  .node = mc_column_kernel(node),
                                  .index = i};
    }
    return MC_OK;
}

static const char *plain_name(const mc_kernel_parameter *parameter)
{
    return parameter->node->formula->parameters[parameter->index].name;
}

mc_status mc_kernel_parameters(const mc_kernel *kernel, mc_parameter_list *list,
                               mc_context *context)
{
    MC_AUTO_NAMES mc_names full_names = {0};
    MC_TRY(collect(kernel, "", list, &full_names, context));
    for (size_t i = 0; i < list->count; i++) {
        const char *plain = plain_name(&list->at[i]), *full = full_names.text[i];
        size_t same_plain = 0, same_full = 0, ordinal = 0;
        for (size_t j = 0; j < list->count; j++) {
            same_plain += strcmp(plain_name(&list->at[j]), plain) == 0;
            same_full += strcmp(full_names.text[j], full) == 0;
            if (j == i)
                ordinal = same_full;
        }
        /* With a precision of 0, the number 0 prints as nothing. */
        MC_TRY(mc_names_add_format(&list->names, context, "%s%.0zu", same_plain > 1 ? full : plain,
                                   same_full > 1 ? ordinal : 0));
        list->at[i].name = list->names.text[i];
    }
    return MC_OK;
}

mc_kernel_parameter *mc_find_parameter(const mc_parameter_list *list, const char *name,
                                       mc_context *context)
{
    char known[MC_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->at[i].name, name) == 0)
            return &list->at[i];
        mc_list_name(known, list->at[i].name);
    }
    mc_fail(context, MC_BAD_USAGE, "the kernel has no parameter '%.60s'; it has %s", name,
            list->count > 0 ? known : "none");
    return NULL;
}

/* The new values, and the nodes that have been copied. */
typedef struct {
    mc_parameter_list values;
    mc_copies copies;
    bool keeps_sharing; /* nothing changes but those values, which other ranks can follow */
} substitution;

static void clear_substitution(substitution *job)
{
    mc_parameter_list_clear(&job->values);
    mc_copies_clear(&job->copies);
}

/* Sets the values that a node is to have, and is true if any differs from its own or ends a list.
 */
static bool new_values(const substitution *job, const mc_kernel *node, double *values)
{
    bool changed = false;
    memcpy(values, node->parameters, sizeof node->parameters);
    for (size_t i = 0; node->formula != NULL && i < job->values.count; i++) {
        const mc_kernel_parameter *given = &job->values.at[i];
        if (given->node == mc_column_kernel(node)) {
            changed |= given->value != values[given->index] ||
                       given->candidates.count < node->candidates[given->index].count;
            values[given->index] = given->value;
        }
    }
    return changed;
}

/* Gives the copy of a node the lists of the parameters that have not been set. */
static mc_status copy_candidates(const substitution *job, const mc_kernel *node, mc_kernel *copy,
                                 mc_context *context)
{
    for (size_t i = 0; i < job->values.count; i++) {
        const mc_kernel_parameter *given = &job->values.at[i];
        if (given->node == node && given->candidates.count > 0)
            MC_TRY(mc_keep_candidates(copy, given->index, given->candidates, context));
    }
    return MC_OK;
}

/* Replaces a link to a node by a borrowed link to its copy, if any value in or under it changes. */
static mc_status substitute(substitution *job, mc_kernel **link, mc_context *context)
{
    const mc_kernel *node = *link;
    mc_kernel *earlier = mc_copy_of(&job->copies, node);
    if (earlier != NULL)
        *link = earlier;
    if (node == NULL || *link != node)
        return MC_OK;
    double values[MC_MAX_PARAMETERS];
    bool changed = new_values(job, node, values);
    enum { TRAINING, FIRST, SECOND, SOURCE };
    mc_kernel *links[] = {node->training, node->operands[0], node->operands[1], node->source};
    for (size_t i = 0; i < MC_COUNT(links); i++) {
        const mc_kernel *before = links[i];
        MC_TRY(substitute(job, &links[i], context));
        changed |= links[i] != before;
    }
    if (!changed)
        return MC_OK;
    const mc_kernel_type *type = node->type;
    mc_kernel *copy = type->arity == 0 ? mc_leaf_copy(type, node, links[TRAINING], context)
                                       : mc_node_bound(type, links[FIRST], links[SECOND], 0,
                                                       links[TRAINING], context);
    if (mc_keep_copy(&job->copies, node, copy, context) == NULL)
        return context->status;
    *link = copy;
    copy->source = mc_kernel_retain(links[SOURCE]);
    copy->sharing = job->keeps_sharing ? node->sharing : NULL;
    memcpy(copy->parameters, values, sizeof values);
    MC_TRY(copy_candidates(job, node, copy, context));
    if (type->copy != NULL)
        MC_TRY(type->copy(copy, node, context));
    return type->settle != NULL && copy->training == NULL ? type->settle(copy, context) : MC_OK;
}

mc_kernel *mc_kernel_with_parameters(mc_kernel *kernel, const mc_setting *settings, size_t count,
                                     mc_context *context)
{
    MC_CLEANUP(clear_substitution) substitution job = {.keeps_sharing = true};
    if (mc_kernel_parameters(kernel, &job.values, context) != MC_OK)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        mc_kernel_parameter *found = mc_find_parameter(&job.values, settings[i].name, context);
        if (found == NULL || mc_check_parameter(found->node->formula, found->index,
                                                settings[i].value, context) != MC_OK)
            return NULL;
        found->value = settings[i].value;
        found->candidates = (mc_value_list){0};
    }
    return substitute(&job, &kernel, context) == MC_OK ? mc_kernel_retain(kernel) : NULL;
}

mc_kernel *mc_kernel_with_scales(mc_kernel *kernel, const mc_kernel *leaf, const gsl_matrix *scales,
                                 mc_context *context)
{
    MC_CLEANUP(clear_substitution) substitution job = {0};
    mc_kernel *copy =
        mc_keep_copy(&job.copies, leaf, mc_leaf_copy(leaf->type, leaf, NULL, context), context);
    if (copy == NULL)
        return NULL;
    gsl_matrix_free(MC_TAKE(copy->scales));
    if (scales != NULL ? (copy->scales = mc_matrix_copy(scales, context)) == NULL
                       : leaf->type->settle(copy, context) != MC_OK)
        return NULL;
    return substitute(&job, &kernel, context) == MC_OK ? mc_kernel_retain(kernel) : NULL;
}

bool mc_depends_on(const mc_kernel *node, const mc_kernel_parameter *parameter)
{
    return node != NULL &&
           ((node->formula != NULL && mc_column_kernel(node) == parameter->node) ||
            mc_depends_on(node->operands[0], parameter) ||
            mc_depends_on(node->operands[1], parameter) || mc_depends_on(node->source, parameter));
}

/* The index that stands for a leaf's entries themselves, in place of one of its parameters. */
enum { ENTRIES = MC_MAX_PARAMETERS };

static mc_kernel *differentiate(mc_kernel *node, const mc_kernel_parameter *by,
                                mc_context *context);

static mc_kernel *no_derivative(const char *kernel, const mc_kernel_parameter *by,
                                mc_context *context)
{
    mc_fail(context, MC_BAD_USAGE, "the %s kernel has no derivative by %s", kernel,
            by->index < ENTRIES ? plain_name(by) : "its operand");
    return NULL;
}

static mc_status fill_ones(const mc_kernel *kernel, mc_index rows, mc_index columns,
                           gsl_matrix *tile, mc_context *context)
{
    (void)kernel, (void)rows, (void)columns, (void)context;
    gsl_matrix_set_all(tile, 1);
    return MC_OK;
}

static const mc_kernel_type ones_type = {"derivative", .fill = fill_ones,
                                         .diagonal = mc_zero_diagonal};

/* The derivative of a view is the same view of the derivative of its source. */
static mc_kernel *differentiate_leaf(mc_kernel *leaf, const mc_kernel_parameter *by,
                                     mc_context *context)
{
    if (by->index == ENTRIES)
        return mc_leaf_new(&ones_type, leaf->rows, NULL, context);
    const mc_kernel_type *type = leaf->source != NULL ? leaf->type : leaf->type->derivative;
    if (type == NULL)
        return no_derivative(leaf->formula->name, by, context);
    MC_AUTO_KERNEL mc_kernel *training = NULL;
    if (leaf->training != NULL && (training = differentiate(leaf->training, by, context)) == NULL)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *derivative = mc_leaf_copy(type, leaf, training, context);
    if (derivative == NULL)
        return NULL;
    if (leaf->source == NULL) {
        *(size_t *)derivative->state = by->index;
        return MC_TAKE(derivative);
    }
    derivative->source = training != NULL ? mc_kernel_retain(training->source)
                                          : differentiate(leaf->source, by, context);
    return derivative->source != NULL ? MC_TAKE(derivative) : NULL;
}

/* For a node that depends on the parameter. */
static mc_kernel *differentiate(mc_kernel *node, const mc_kernel_parameter *by, mc_context *context)
{
    const mc_kernel_type *type = node->type;
    if (type->arity == 0)
        return differentiate_leaf(node, by, context);
    if (mc_column_kernel(node) == by->node)
        return type->partial != NULL ? type->partial(node, context)
                                     : no_derivative(type->name, by, context);
    if (type->chain == NULL)
        return no_derivative(type->name, by, context);
    mc_kernel *derivatives[2] = {NULL, NULL};
    bool made = true;
    for (size_t i = 0; i < type->arity && made; i++)
        if (mc_depends_on(node->operands[i], by)) {
            derivatives[i] = differentiate(node->operands[i], by, context);
            made = derivatives[i] != NULL;
        }
    mc_kernel *result = made ? type->chain(node, derivatives, context) : NULL;
    mc_kernel_release(derivatives[0]);
    mc_kernel_release(derivatives[1]);
    return result;
}

mc_kernel *mc_chain_linear(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context)
{
    return mc_node_like(node, derivatives[0], NULL, context);
}

mc_kernel *mc_kernel_derivative(mc_kernel *kernel, const char *name, mc_context *context)
{
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    const mc_kernel_parameter *by = mc_kernel_parameters(kernel, &list, context) == MC_OK
                                        ? mc_find_parameter(&list, name, context)
                                        : NULL;
    if (by == NULL)
        return NULL;
    return by->differentiable ? differentiate(kernel, by, context)
                              : no_derivative(by->node->formula->name, by, context);
}

mc_kernel *mc_kernel_sensitivity(mc_kernel *kernel, const mc_kernel *leaf, mc_context *context)
{
    return differentiate(kernel, &(mc_kernel_parameter){.node = leaf, .index = ENTRIES}, context);
}

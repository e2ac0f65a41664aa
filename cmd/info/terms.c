/* A score is the sum over items of a(i) k(x(i), z). Each linear node turns the coefficients a into
 * those of its operand, and may add to the offset. */
#include "info.h"
#include "kernel/nodes/nodes.h"
#include "method/svm/model.h"

#include <gsl/gsl_blas.h>
#include <stdlib.h>

void info_terms_clear(info_terms *terms)
{
    for (size_t i = 0; i < terms->count; i++)
        gsl_matrix_free(terms->at[i].coefficients);
    free(terms->at);
    mc_names_clear(&terms->prefixes);
}

/* Takes a copy of the coefficients, if there are any, or adds them to those of an equal term. */
static mc_status add_term(info_terms *terms, info_term term, const char *prefix,
                          mc_context *context)
{
    for (size_t i = 0; i < terms->count; i++) {
        if (terms->at[i].node != term.node || terms->at[i].normalization != term.normalization)
            continue;
        if (term.coefficients != NULL)
            gsl_matrix_add(terms->at[i].coefficients, term.coefficients);
        return MC_OK;
    }
    MC_TRY(mc_reserve(&terms->at, &terms->capacity, terms->count + 1, sizeof term, context));
    MC_TRY(mc_names_add_text(&terms->prefixes, prefix, context));
    if (term.coefficients != NULL &&
        (term.coefficients = mc_matrix_copy(term.coefficients, context)) == NULL)
        return MC_NO_MEMORY;
    terms->at[terms->count++] = term;
    return MC_OK;
}

/* Terms with the same operand's prefix are numbered from 1, as in "K1.2.". A constant needs none.
 */
static mc_status settle_prefixes(info_terms *terms, mc_context *context)
{
    MC_AUTO_NAMES mc_names paths = mc_names_take(&terms->prefixes);
    for (size_t i = 0; i < terms->count; i++) {
        const bool constant = terms->at[i].node->type == &mc_shift_type;
        size_t kin = 0, same = 0, ordinal = 0;
        for (size_t j = 0; j < terms->count; j++) {
            const bool is_kin = (terms->at[j].node->type == &mc_shift_type) == constant;
            kin += is_kin;
            same += is_kin && strcmp(paths.text[i], paths.text[j]) == 0;
            ordinal = j == i ? same : ordinal;
        }
        MC_TRY(
            same > 1
                ? mc_names_add_format(&terms->prefixes, context, "%s%zu.", paths.text[i], ordinal)
                : mc_names_add_text(&terms->prefixes, kin > 1 ? paths.text[i] : "", context));
    }
    return MC_OK;
}

/* Sets the one name of a list to the prefix of a node's operands. */
static mc_status extend_prefix(const mc_kernel *node, const char *prefix, mc_names *longer,
                               mc_context *context)
{
    return node->type->marks_input
               ? mc_names_add_format(longer, context, "%sK%.0f.", prefix, node->number + 1)
               : mc_names_add_text(longer, prefix, context);
}

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static mc_status find_leaves(const mc_kernel *node, const char *prefix, info_terms *leaves,
                             mc_context *context)
{
    if (node->type->reader != NULL)
        return add_term(leaves, (info_term){node}, prefix, context);
    MC_AUTO_NAMES mc_names longer = {0};
    MC_TRY(extend_prefix(node, prefix, &longer, context));
    for (size_t i = 0; i < node->type->arity; i++)
        MC_TRY(find_leaves(node->operands[i], longer.text[0], leaves, context));
    return MC_OK;
}

mc_status info_list_leaves(const mc_kernel *kernel, info_terms *leaves, mc_context *context)
{
    MC_TRY(find_leaves(kernel, "", leaves, context));
    return settle_prefixes(leaves, context);
}

static gsl_matrix *zero_coefficients(size_t items, size_t scores, mc_context *context)
{
    if (mc_require_memory((double)items * (double)scores * sizeof(double),
                          "a coefficient for each item and score", "raise --memory",
                          context) != MC_OK)
        return NULL;
    return mc_matrix_zeros(items, scores, context);
}

const size_t *info_support_counts(const mc_model *model)
{
    return model->method == &mc_svm_method ? ((const mc_svm_state *)model->state)->support_counts
                                           : NULL;
}

gsl_matrix *info_coefficients(const mc_model *model, mc_context *context)
{
    const size_t *counts = info_support_counts(model), classes = model->classes.count;
    if (counts == NULL)
        return mc_matrix_copy(model->weights, context);
    gsl_matrix *all = zero_coefficients(model->weights->size1, model->offsets->size2, context);
    for (size_t own = 0, row = 0; all != NULL && own < classes; own++)
        for (const size_t end = row + counts[own]; row < end; row++)
            for (size_t other = 0; other < classes; other++)
                if (other != own)
                    mc_row(all, row)[mc_pair_at(classes, mc_min(own, other), mc_max(own, other))] =
                        mc_row(model->weights, row)[mc_weight_column(own, other)];
    return all;
}

/* Where the walk has got to. */
typedef struct {
    info_terms *terms;
    gsl_matrix *offsets;
    size_t normalization;
    const char *prefix;
} position;

/* Adds the coefficients' rows to the offsets, each times a factor and any value of its own.
 * Under a normalisation the sum is divided by the new item's norm, and so is a term instead. */
static mc_status add_constant(position at, const gsl_matrix *coefficients, double factor,
                              const double *values, mc_context *context)
{
    static const mc_kernel constant = {&mc_shift_type};
    MC_AUTO_MATRIX gsl_matrix *sums = mc_matrix_zeros(1, coefficients->size2, context);
    if (sums == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < coefficients->size1; i++)
        cblas_daxpy((int)sums->size2, values != NULL ? factor * values[i] : factor,
                    mc_row(coefficients, i), 1, sums->data, 1);
    if (at.normalization > 0)
        return add_term(at.terms, (info_term){&constant, at.normalization, sums}, at.prefix,
                        context);
    gsl_matrix_add(at.offsets, sums);
    return MC_OK;
}

/* k(x,z) - m(z) moves the sum of the coefficients onto the anchors, and M - m(x) is a constant. */
static mc_status uncenter(const mc_kernel *node, position at, gsl_matrix *coefficients,
                          mc_context *context)
{
    /* These are the node's own anchors: with its operand, it could give those of an inner one. */
    mc_kernel leaf = {&mc_identity_type};
    const mc_index anchors = mc_kernel_anchors(&(mc_kernel){
        node->type, .columns = node->columns, .operands = {&leaf}, .state = node->state});
    for (size_t k = 0; k < coefficients->size2; k++) {
        double sum = 0;
        for (size_t i = 0; i < coefficients->size1; i++)
            sum += mc_row(coefficients, i)[k];
        for (size_t i = 0; i < anchors.count; i++)
            mc_row(coefficients, mc_at(anchors, i))[k] -= sum / (double)anchors.count;
    }
    return add_constant(at, coefficients, -1, node->per_item->data, context);
}

static mc_status divide_by_norms(mc_kernel *operand, gsl_matrix *coefficients, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(operand, context);
    if (squares == NULL)
        return context->status;
    for (size_t i = 0; i < coefficients->size1; i++)
        cblas_dscal((int)coefficients->size2, squares->data[i] > 0 ? 1 / sqrt(squares->data[i]) : 0,
                    mc_row(coefficients, i), 1);
    return MC_OK;
}

/* It overwrites the coefficients. */
/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static mc_status expand(const mc_kernel *node, position at, gsl_matrix *coefficients,
                        mc_context *context)
{
    const mc_kernel_type *type = node->type;
    MC_AUTO_NAMES mc_names longer = {0};
    MC_TRY(extend_prefix(node, at.prefix, &longer, context));
    at.prefix = longer.text[0];
    /* No new item is a training item. */
    if (type == &mc_identity_type)
        return MC_OK;
    if (type == &mc_sum_type) {
        MC_AUTO_MATRIX gsl_matrix *copy = mc_matrix_copy(coefficients, context);
        MC_TRY(copy != NULL ? expand(node->operands[0], at, copy, context) : MC_NO_MEMORY);
    } else if (mc_is_scaling(type) || type == &mc_divide_type) {
        gsl_matrix_scale(coefficients, mc_is_scaling(type) ? node->number : 1 / node->number);
    } else if (type == &mc_shift_type) {
        MC_TRY(add_constant(at, coefficients, node->number, NULL, context));
    } else if (type == &mc_center_type) {
        MC_TRY(uncenter(node, at, coefficients, context));
    } else if (type == &mc_normalize_type && !at.terms->offsets_only) {
        MC_TRY(divide_by_norms(node->operands[0], coefficients, context));
        at.normalization = ++at.terms->normalizations;
    } else if (!mc_is_marker(type)) {
        return at.terms->offsets_only
                   ? MC_OK
                   : add_term(at.terms, (info_term){node, at.normalization, coefficients},
                              at.prefix, context);
    }
    return expand(node->operands[type->arity - 1], at, coefficients, context);
}

/* Expands a kernel that serves a range of the scores. */
static mc_status expand_view(const mc_model *model, const mc_kernel *view, mc_index scores,
                             position at, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *of_support = info_coefficients(model, context);
    MC_AUTO_MATRIX gsl_matrix *all =
        of_support != NULL ? zero_coefficients(view->rows, of_support->size2, context) : NULL;
    if (all == NULL)
        return context->status;
    for (size_t i = 0; i < of_support->size1; i++)
        cblas_daxpy((int)scores.count, 1, mc_row(of_support, i) + scores.first, 1,
                    mc_row(all, mc_at(mc_model_support(model), i)) + scores.first, 1);
    return expand(view, at, all, context);
}

mc_status info_expand(const mc_model *model, info_terms *terms, gsl_matrix **offsets,
                      mc_context *context)
{
    *offsets = mc_matrix_copy(model->offsets, context);
    if (*offsets == NULL)
        return MC_NO_MEMORY;
    const size_t views = model->method == &mc_cca_method ? 2 : 1;
    const size_t each = model->offsets->size2 / views;
    for (size_t v = 0; v < views; v++)
        MC_TRY(expand_view(model, views > 1 ? model->kernel->operands[v] : model->kernel,
                           mc_range(v * each, each), (position){terms, *offsets, 0, ""}, context));
    return settle_prefixes(terms, context);
}

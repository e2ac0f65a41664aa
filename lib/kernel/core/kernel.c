/* Making and releasing kernels, and the checks around the calls to their types. */
#include "base/array.h"
#include "kernel/core/type.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mc_kernel *mc_kernel_retain(mc_kernel *kernel)
{
    if (kernel != NULL)
        kernel->references++;
    return kernel;
}

static void release_items(mc_item_set *set)
{
    if (set == NULL || --set->references > 0)
        return;
    if (set->clear != NULL)
        set->clear(set->data);
    if (set->names_owner != NULL)
        set->names.count = 0;
    mc_names_clear(&set->names);
    release_items(set->names_owner);
    mc_targets_clear(&set->targets);
    free(set->target_columns);
    free(set->id_column);
    free(set->item_heading);
    free(set->file_rows);
    free(set->lines);
    free(set);
}

void mc_kernel_release(mc_kernel *kernel)
{
    if (kernel == NULL || --kernel->references > 0)
        return;
    if (kernel->type->clear != NULL && kernel->state != NULL)
        kernel->type->clear(kernel->state);
    free(kernel->state);
    for (size_t i = 0; i < MC_MAX_PARAMETERS; i++)
        free(kernel->candidates[i].values);
    gsl_matrix_free(kernel->scales);
    gsl_matrix_free(kernel->per_item);
    if (kernel->derived != NULL)
        kernel->free_derived(kernel->derived);
    release_items(kernel->items);
    mc_kernel_release(kernel->source);
    mc_kernel_release(kernel->operands[0]);
    mc_kernel_release(kernel->operands[1]);
    mc_kernel_release(kernel->training);
    free(kernel);
}

void mc_release_kernel_variable(mc_kernel **variable)
{
    mc_kernel_release(*variable);
}

mc_status mc_check_item_count(size_t rows, mc_context *context)
{
    if (rows <= MC_MAX_ITEMS)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA, "%zu items are more than the limit of %d", rows,
                   MC_MAX_ITEMS);
}

static mc_kernel *new_kernel(const mc_kernel_type *type, size_t rows, mc_kernel *training,
                             mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_allocate(1, sizeof *kernel, context);
    if (kernel == NULL)
        return NULL;
    kernel->type = type;
    kernel->references = 1;
    kernel->nodes = 1;
    kernel->cost = 1;
    kernel->rows = rows;
    kernel->columns = training != NULL ? training->rows : rows;
    kernel->training = mc_kernel_retain(training);
    kernel->state = mc_allocate(1, type->state_size, context);
    return kernel->state != NULL ? MC_TAKE(kernel) : NULL;
}

static void copy_formula(mc_kernel *leaf, const mc_kernel *original)
{
    leaf->formula = original->formula;
    memcpy(leaf->parameters, original->parameters, sizeof leaf->parameters);
}

mc_status mc_copy_formula(mc_kernel *leaf, const mc_kernel *original, mc_context *context)
{
    copy_formula(leaf, original);
    if (original->scales == NULL)
        return MC_OK;
    leaf->scales = mc_matrix_copy(original->scales, context);
    return leaf->scales != NULL ? MC_OK : MC_NO_MEMORY;
}

mc_kernel *mc_leaf_new(const mc_kernel_type *type, size_t rows, mc_kernel *training,
                       mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *leaf = mc_check_item_count(rows, context) == MC_OK
                                         ? new_kernel(type, rows, training, context)
                                         : NULL;
    if (leaf == NULL)
        return NULL;
    if (training != NULL && training->type == type)
        copy_formula(leaf, training);
    leaf->items = mc_allocate(1, sizeof *leaf->items + type->items_size, context);
    if (leaf->items == NULL)
        return NULL;
    leaf->items->clear = type->clear_items;
    leaf->items->references = 1;
    return MC_TAKE(leaf);
}

mc_kernel *mc_leaf_choose(const mc_kernel_type *type, const mc_choice *choice, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *leaf = mc_leaf_new(type, 0, NULL, context);
    if (leaf == NULL)
        return NULL;
    leaf->formula = mc_formula_choose(type->formulas, choice, leaf->parameters, context);
    return leaf->formula != NULL ? MC_TAKE(leaf) : NULL;
}

mc_kernel *mc_leaf_copy(const mc_kernel_type *type, const mc_kernel *leaf, mc_kernel *training,
                        mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *copy = new_kernel(type, leaf->rows, training, context);
    if (copy == NULL)
        return NULL;
    copy->items = leaf->items;
    copy->items->references++;
    return mc_copy_formula(copy, leaf, context) == MC_OK ? MC_TAKE(copy) : NULL;
}

static mc_status refuse_unsymmetric(mc_context *context)
{
    return mc_fail(
        context, MC_BAD_DATA,
        "the matrix is not symmetric, so it can only be checked, repaired or symmetrised");
}

mc_kernel *mc_node_bound(const mc_kernel_type *type, mc_kernel *first, mc_kernel *second,
                         double number, mc_kernel *training, mc_context *context)
{
    if (first == NULL || (type->arity == 2 && second == NULL))
        return NULL;
    if (first->unsymmetric || (second != NULL && second->unsymmetric)) {
        refuse_unsymmetric(context);
        return NULL;
    }
    const size_t nodes = 1 + first->nodes + (second != NULL ? second->nodes : 0);
    if (nodes > MC_MAX_NODES) {
        mc_fail(context, MC_BAD_DATA, "the kernel has more than the limit of %d operations",
                MC_MAX_NODES);
        return NULL;
    }
    mc_kernel *node = new_kernel(type, first->rows, training, context);
    if (node != NULL) {
        node->operands[0] = mc_kernel_retain(first);
        node->operands[1] = mc_kernel_retain(second);
        node->formula = type->formula;
        node->number = number;
        node->nodes = nodes;
    }
    return node;
}

mc_kernel *mc_node_new(const mc_kernel_type *type, mc_kernel *first, mc_kernel *second,
                       double number, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *training = NULL;
    if (first != NULL && first->training != NULL) {
        training = mc_node_bound(type, first->training, second != NULL ? second->training : NULL,
                                 number, NULL, context);
        if (training == NULL)
            return NULL;
    }
    return mc_node_bound(type, first, second, number, training, context);
}

mc_kernel *mc_node_like(const mc_kernel *node, mc_kernel *first, mc_kernel *second,
                        mc_context *context)
{
    const mc_kernel_type *type = node->type;
    MC_AUTO_KERNEL mc_kernel *like = mc_node_new(type, first, second, node->number, context);
    if (like == NULL ||
        (type->copy != NULL &&
         type->copy(mc_kernel_training(like), mc_column_kernel(node), context) != MC_OK))
        return NULL;
    return MC_TAKE(like);
}

bool mc_kernel_has_type(const mc_kernel *kernel, const mc_kernel_type *type)
{
    return kernel != NULL &&
           (kernel->type == type || mc_kernel_has_type(kernel->operands[0], type) ||
            mc_kernel_has_type(kernel->operands[1], type));
}

size_t mc_kernel_rows(const mc_kernel *kernel)
{
    return kernel->rows;
}

size_t mc_kernel_columns(const mc_kernel *kernel)
{
    return kernel->columns;
}

bool mc_kernel_is_bound(const mc_kernel *kernel)
{
    return kernel->training != NULL;
}

mc_status mc_require_training(const mc_kernel *kernel, mc_context *context)
{
    if (kernel->training == NULL && kernel->rows > 0)
        return kernel->unsymmetric ? refuse_unsymmetric(context) : MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "a kernel of the training items with themselves is needed");
}

mc_kernel *mc_kernel_training(mc_kernel *kernel)
{
    return kernel->training != NULL ? kernel->training : kernel;
}

double mc_kernel_cost(const mc_kernel *kernel)
{
    double cost = kernel->cost;
    for (size_t i = 0; i < kernel->type->arity; i++)
        cost += mc_kernel_cost(kernel->operands[i]);
    return cost;
}

bool mc_kernel_is_dense(const mc_kernel *kernel)
{
    if (kernel->source != NULL)
        return mc_kernel_is_dense(kernel->source);
    const mc_kernel_type *type = kernel->type;
    bool is_dense = type->arity > 0 || (type->is_dense != NULL && type->is_dense(kernel));
    for (size_t i = 0; is_dense && i < type->arity; i++)
        is_dense = mc_kernel_is_dense(kernel->operands[i]);
    return is_dense;
}

/* The name of a parameter in the tree that still has a list of candidates, or NULL. */
static const char *find_listed(const mc_kernel *node)
{
    if (node == NULL || node->prepared)
        return NULL;
    const mc_kernel *training = mc_column_kernel(node);
    for (size_t i = 0; i < MC_MAX_PARAMETERS; i++)
        if (training->candidates[i].count > 0)
            return training->formula->parameters[i].name;
    const char *name = find_listed(node->source != NULL ? node->source : node->operands[0]);
    return name != NULL ? name : find_listed(node->operands[1]);
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    MC_TRY(mc_check_cancelled(context));
    if (kernel->prepared)
        return MC_OK;
    for (size_t i = 0; i < kernel->type->arity; i++)
        MC_TRY(prepare(kernel->operands[i], context));
    if (kernel->type->prepare != NULL && kernel->training != NULL)
        MC_TRY(mc_kernel_prepare(kernel->training, context));
    if (kernel->type->prepare != NULL)
        MC_TRY(kernel->type->prepare(kernel, context));
    kernel->prepared = true;
    return MC_OK;
}

mc_status mc_kernel_prepare(mc_kernel *kernel, mc_context *context)
{
    const char *listed = find_listed(kernel);
    if (listed == NULL)
        return prepare(kernel, context);
    return mc_fail(context, MC_BAD_DATA,
                   "the kernel has a list of candidates for %s; choose among them with ksvm -v, "
                   "kridge -v, kfda -v or ktune, or make it with one value",
                   listed);
}

static const char *overflow_remedy(const mc_kernel *kernel)
{
    const char *remedy = kernel->type->overflow_remedy;
    for (size_t i = 0; i < kernel->type->arity && remedy == NULL; i++)
        remedy = overflow_remedy(kernel->operands[i]);
    return remedy;
}

mc_item_text mc_describe_item(const mc_kernel *kernel, size_t row)
{
    const mc_item_set *set = mc_first_item_set(kernel);
    mc_item_text item;
    if (set->lines != NULL)
        snprintf(item.text, sizeof item.text, "line %zu", set->lines[row]);
    else
        snprintf(item.text, sizeof item.text, "item %zu", set->skipped + row + 1);
    return item;
}

mc_status mc_check_entry(const mc_kernel *kernel, double value, size_t row, mc_context *context)
{
    if (isfinite(value))
        return MC_OK;
    const char *remedy = overflow_remedy(kernel);
    return mc_fail(context, MC_BAD_DATA, "a kernel value of %s %s%s%s",
                   mc_describe_item(kernel, row).text,
                   isnan(value) ? "overflows or is undefined" : "overflows a double",
                   remedy != NULL ? "; " : "", remedy != NULL ? remedy : "");
}

static mc_status check_request(const mc_kernel *kernel, mc_index index, size_t size,
                               mc_context *context)
{
    MC_TRY(mc_check_cancelled(context));
    if (!kernel->prepared)
        return mc_fail(context, MC_BAD_USAGE, "the kernel is not prepared");
    bool inside = index.list != NULL || (index.first <= size && index.count <= size - index.first);
    for (size_t i = 0; index.list != NULL && i < index.count; i++)
        inside &= index.list[i] < size;
    return inside ? MC_OK : mc_fail(context, MC_BAD_USAGE, "an index lies outside the kernel");
}

mc_status mc_kernel_fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                         mc_context *context)
{
    MC_TRY(check_request(kernel, rows, kernel->rows, context));
    MC_TRY(check_request(kernel, columns, kernel->columns, context));
    if (tile->size1 != rows.count || tile->size2 != columns.count)
        return mc_fail(context, MC_BAD_USAGE, "the tile has the wrong shape");
    MC_TRY(mc_check_layout(tile, context));
    if (rows.count == 0 || columns.count == 0)
        return MC_OK;
    MC_TRY(kernel->type->fill(kernel, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++) {
        const double *row = mc_row(tile, i);
        const size_t j = mc_array_first_nonfinite(row, columns.count);
        if (j < columns.count)
            return mc_check_entry(kernel, row[j], mc_at(rows, i), context);
    }
    return MC_OK;
}

mc_status mc_kernel_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                             mc_context *context)
{
    MC_TRY(check_request(kernel, rows, kernel->rows, context));
    MC_TRY(kernel->type->diagonal(kernel, rows, values, context));
    for (size_t i = 0; i < rows.count; i++)
        MC_TRY(mc_check_entry(kernel, values[i], mc_at(rows, i), context));
    return MC_OK;
}

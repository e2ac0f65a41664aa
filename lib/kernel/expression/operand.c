/* Reading the operands of kcompose, kcenter and knear. */
#include "io/text/cell.h"
#include "kernel/expression/expression.h"
#include "kernel/stored/symmetry.h"

#include <string.h>

static mc_status read_diagonal(mc_kernel *leaf, mc_source *source, mc_context *context)
{
    MC_AUTO_TABLE mc_table table = {0};
    MC_TRY(mc_table_read(source, &(mc_table_options){0}, &table, context));
    if (!mc_has_shape(table.values, leaf->rows, 1))
        return mc_fail_at(context, mc_source_location(source),
                          "the diagonal is %zu x %zu, but it needs one value a line for each of "
                          "the %zu new items",
                          table.values->size1, table.values->size2, leaf->rows);
    ((mc_stored *)mc_row_items(leaf))->diagonal = MC_TAKE(table.values);
    return MC_OK;
}

/* The training kernel of a new-by-training operand with the given number of columns. */
static mc_kernel *read_training(const mc_operand_sources *sources, size_t columns,
                                mc_context *context)
{
    if (sources->training == NULL)
        return mc_leaf_new(&mc_stored_type, columns, NULL, context);
    MC_AUTO_KERNEL mc_kernel *training = mc_kernel_read(sources->training, NULL, context);
    if (training == NULL ||
        mc_check_new_width(columns, training, sources->matrix, context) != MC_OK)
        return NULL;
    return MC_TAKE(training);
}

static mc_kernel *lazy_operand(const mc_operand_sources *sources, mc_kernel *lazy,
                               mc_context *context)
{
    if (sources->training == NULL && sources->diagonal == NULL)
        return mc_kernel_retain(lazy);
    MC_AUTO_KERNEL mc_kernel *training = read_training(sources, lazy->columns, context);
    if (training == NULL)
        return NULL;
    /* A bound kernel carries its training items, and computes k(x,x) for itself. */
    if (lazy->training != NULL)
        return mc_kernel_retain(lazy);
    if (mc_require_memory((double)lazy->rows * (double)lazy->rows * sizeof(double),
                          "a training kernel taken as new rows", "make it with -r",
                          context) != MC_OK ||
        mc_kernel_prepare(lazy, context) != MC_OK)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *leaf = mc_leaf_new(&mc_stored_type, 0, training, context);
    if (leaf == NULL || mc_stored_copy_rows(leaf, lazy, mc_range(0, lazy->rows), context) != MC_OK)
        return NULL;
    return MC_TAKE(leaf);
}

/* Under --names, the header of a new-by-training matrix has the training items' names. */
static mc_status name_columns(mc_kernel *training, const mc_names *headings, mc_context *context)
{
    if (headings->count != training->rows + 1 || strcmp(headings->text[0], MC_ITEM_HEADING) != 0)
        return MC_OK;
    for (size_t j = 1; j < headings->count; j++)
        MC_TRY(mc_names_add_text(&training->items->names, headings->text[j], context));
    return MC_OK;
}

static mc_kernel *stored_operand(const mc_operand_sources *sources, mc_table *table,
                                 mc_context *context)
{
    const gsl_matrix *matrix = table->values;
    if (sources->training == NULL && sources->diagonal == NULL && matrix->size1 == matrix->size2) {
        mc_symmetry found = {0};
        if (mc_find_symmetry(matrix, &found, context) != MC_OK)
            return NULL;
        if (found.symmetric)
            return mc_stored_of_table(table, NULL, context);
        mc_note(context, "%s is square but not symmetric, so it is taken as new-by-training",
                mc_source_name(sources->matrix));
    }
    MC_AUTO_KERNEL mc_kernel *training = read_training(sources, matrix->size2, context);
    if (training == NULL || (sources->training == NULL &&
                             name_columns(training, &table->columns.headings, context) != MC_OK))
        return NULL;
    MC_AUTO_KERNEL mc_kernel *leaf = mc_stored_of_table(table, training, context);
    if (leaf == NULL ||
        (sources->diagonal != NULL && read_diagonal(leaf, sources->diagonal, context) != MC_OK))
        return NULL;
    return MC_TAKE(leaf);
}

mc_kernel *mc_kernel_read_operand(const mc_operand_sources *sources, mc_form *form,
                                  mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *lazy = NULL;
    MC_AUTO_TABLE mc_table table = {0};
    const bool new_rows = sources->training != NULL || sources->diagonal != NULL;
    if (mc_read_lazy_or_table(sources->matrix, new_rows ? MC_MATRIX_ROWS : MC_ANY_MATRIX, &lazy,
                              &table, context) != MC_OK)
        return NULL;
    *form = table.form;
    return lazy != NULL ? lazy_operand(sources, lazy, context)
                        : stored_operand(sources, &table, context);
}

mc_kernel *mc_kernel_read_column(const mc_operand_sources *sources, mc_form *form,
                                 mc_context *context)
{
    if (mc_source_form(sources->matrix, form, context) != MC_OK)
        return NULL;
    if (sources->training == NULL)
        return mc_outer_read(sources->matrix, context);
    MC_AUTO_KERNEL mc_kernel *training = mc_outer_read(sources->training, context);
    return training != NULL ? mc_kernel_bind(training, sources->matrix, context) : NULL;
}

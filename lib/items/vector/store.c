#include "items/vector/store.h"

#include "items/vector/explicit.h"
#include "items/vector/scaled/expand.h"
#include "items/vector/scaling.h"

#include <stdio.h>

/* Dense rows are at least as fast as sparse ones up to so many columns, and so many more for each
 * non-zero of a row. */
enum { FREE_COLUMNS = 32, COLUMNS_PER_ENTRY = 4 };

/* New rows stay wholly dense, like the training rows, if they have at most so many more columns. */
enum { MOST_ADDED_COLUMNS = 256 };

static mc_status take_rows(mc_kernel *leaf, mc_table *table, size_t categories, mc_context *context)
{
    mc_vector_rows *rows = &((mc_vector_set *)mc_row_items(leaf))->rows;
    rows->dense = MC_TAKE(table->values);
    rows->sparse = table->sparse;
    table->sparse = (mc_sparse_rows){0};
    rows->bits.rows = (mc_bit_rows){MC_TAKE(table->bits.words), table->bits.width};
    rows->categories = categories;
    rows->codes = mc_allocate_raw(leaf->rows * categories, sizeof *rows->codes, context);
    if (rows->codes == NULL)
        return MC_NO_MEMORY;
    for (size_t c = 0; c < categories; c++)
        for (size_t i = 0; i < leaf->rows; i++)
            mc_codes_of(rows, c)[i] = table->codes[i * categories + c];
    return MC_OK;
}

/* Makes some of the sparse columns the dense ones: those listed, or else the first. */
static mc_status hold_dense(mc_vector_rows *rows, const uint32_t *columns, size_t width,
                            mc_context *context)
{
    const size_t count = rows->dense->size1;
    gsl_matrix_free(rows->dense);
    rows->dense = mc_sparse_extract(&rows->sparse, count, columns, width, context);
    return rows->dense != NULL ? MC_OK : MC_NO_MEMORY;
}

static size_t dense_width(const mc_table *table)
{
    return table->sparse.width + table->bits.width;
}

static double dense_bytes(const mc_table *table)
{
    return (double)table->values->size1 * (double)dense_width(table) * sizeof(double);
}

static mc_status densify(const mc_kernel *leaf, mc_table *table, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    const bool has_bits = table->bits.width > 0;
    char what[MC_MESSAGE_SIZE];
    snprintf(what, sizeof what, "%sthe %s kernel holds %s in full, and a table of %zu x %zu",
             kind->needs_dense ? "" : "-S fills in every 0, so ", kind->formula.name,
             has_bits ? "fingerprints" : "sparse rows", leaf->rows, dense_width(table));
    MC_TRY(mc_require_memory(dense_bytes(table), what,
                             kind->needs_dense ? "raise --memory, or choose another kernel"
                             : has_bits
                                 ? "drop -S, or raise --memory"
                                 : "drop -S, choose a kernel on distances, or raise --memory",
                             context));
    return mc_table_densify(table, context);
}

static bool stays_sparse(const mc_kernel *leaf, const mc_table *table, bool standardize,
                         const mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    if (kind->needs_dense || (standardize && kind->measure == MC_PRODUCTS))
        return false;
    const size_t entries = table->sparse.starts[leaf->rows];
    return table->sparse.width > FREE_COLUMNS + COLUMNS_PER_ENTRY * entries / leaf->rows ||
           dense_bytes(table) > (double)context->memory;
}

mc_status mc_store_training(mc_kernel *leaf, mc_table *table, const mc_vector_options *options,
                            mc_context *context)
{
    mc_vector_set *set = mc_row_items(leaf);
    if (table->sparse.starts != NULL && !stays_sparse(leaf, table, options->standardize, context))
        MC_TRY(densify(leaf, table, context));
    if (table->bits.width > 0 && (mc_vector_kind_of(leaf)->needs_dense || options->standardize))
        MC_TRY(densify(leaf, table, context));
    set->columns = table->columns;
    table->columns = (mc_columns){0};
    MC_TRY(take_rows(leaf, table, set->columns.category_count, context));
    if (mc_is_sparse(&set->rows)) {
        size_t count = 0;
        set->frequent = mc_frequent_columns(&set->rows.sparse, leaf->rows, &count, context);
        if (set->frequent == NULL)
            return MC_NO_MEMORY;
        MC_TRY(hold_dense(&set->rows, set->frequent, count, context));
    }
    MC_TRY(mc_vector_kind_of(leaf)->automatic
               ? mc_learn_profiles(set, context)
               : mc_learn_scaling(set, options->missing, options->standardize, context));
    return mc_finish_items(leaf, context);
}

mc_status mc_store_new(mc_kernel *leaf, mc_table *table, mc_context *context)
{
    mc_vector_rows *rows = &((mc_vector_set *)mc_row_items(leaf))->rows;
    const mc_vector_set *training = mc_column_items(leaf);
    const size_t dense = training->rows.dense->size2;
    if ((table->sparse.starts != NULL && mc_vector_kind_of(leaf)->needs_dense) ||
        (table->bits.width > 0 && !mc_has_bits(&training->rows)))
        MC_TRY(densify(leaf, table, context));
    else if (mc_is_dense(&training->rows) && table->sparse.width <= dense + MOST_ADDED_COLUMNS)
        MC_TRY(mc_table_densify(table, context));
    MC_TRY(take_rows(leaf, table, training->rows.categories, context));
    if (mc_is_sparse(rows))
        MC_TRY(hold_dense(rows, training->frequent, dense, context));
    mc_apply_scaling(rows, training);
    return mc_finish_items(leaf, context);
}

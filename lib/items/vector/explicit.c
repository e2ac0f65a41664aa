#include "items/vector/explicit.h"

#include "items/vector/scaled/expand.h"

#include <stdio.h>

size_t mc_numeric_width(const mc_kernel *leaf)
{
    const mc_vector_rows *rows = &mc_set_of(leaf)->rows;
    return mc_is_dense(rows) ? rows->dense->size2 : rows->sparse.width + rows->bits.rows.width;
}

size_t mc_level_count(const mc_columns *columns)
{
    size_t count = 0;
    for (size_t c = 0; c < columns->category_count; c++)
        count += columns->categories[c].levels.count;
    return count;
}

static void write_out(const mc_kernel *leaf, size_t item, double *row)
{
    const mc_vector_set *training = mc_column_items(leaf);
    const mc_vector_rows *rows = &mc_set_of(leaf)->rows;
    for (size_t j = 0; j < rows->dense->size2; j++)
        row[mc_numeric_column(training, j)] = mc_row(rows->dense, item)[j];
    const mc_sparse_vector x = mc_sparse_row(&rows->sparse, item);
    for (size_t k = 0; k < x.count; k++)
        row[x.indices[k]] = x.values[k];
    for (size_t k = 0; k < rows->bits.rows.width; k++)
        row[k] = mc_bit_at(&rows->bits.rows, item, k);
    row += mc_numeric_width(leaf);
    for (size_t c = 0; c < rows->categories; row += training->columns.categories[c++].levels.count)
        if (mc_codes_of(rows, c)[item] != MC_UNSEEN_LEVEL)
            row[mc_codes_of(rows, c)[item]] = 1;
}

gsl_matrix *mc_explicit_rows(const mc_kernel *leaf, mc_context *context)
{
    const mc_vector_set *training = mc_column_items(leaf);
    const size_t width = mc_numeric_width(leaf) + mc_level_count(&training->columns);
    char what[MC_MESSAGE_SIZE];
    snprintf(what, sizeof what,
             "the %s kernel holds every column in full here, and a table of %zu x %zu",
             leaf->formula->name, leaf->rows, width);
    if (mc_require_memory((double)leaf->rows * (double)width * sizeof(double), what,
                          "raise --memory, or choose another kernel", context) != MC_OK)
        return NULL;
    gsl_matrix *matrix = mc_matrix_zeros(leaf->rows, width, context);
    for (size_t i = 0; matrix != NULL && i < leaf->rows; i++)
        write_out(leaf, i, mc_row(matrix, i));
    return matrix;
}

static mc_status name_position(const mc_columns *columns, size_t position, const char *mark,
                               mc_span level, mc_names *names, mc_context *context)
{
    if (position < columns->headings.count)
        return mc_names_add_format(names, context, "%s%s%.*s", columns->headings.text[position],
                                   mark, (int)level.size, level.data);
    return mc_names_add_format(names, context, "x%zu%s%.*s", position + 1, mark, (int)level.size,
                               level.data);
}

mc_status mc_name_numeric(const mc_columns *columns, size_t column, mc_names *names,
                          mc_context *context)
{
    if (columns->fingerprint_type != NULL)
        return mc_names_add_format(names, context, "bit%zu", column);
    const size_t position = column < columns->count ? mc_column_position(columns, column)
                                                    : column - columns->count + columns->file_width;
    return name_position(columns, position, "", mc_span_of(""), names, context);
}

mc_status mc_name_category(const mc_columns *columns, size_t category, mc_names *names,
                           mc_context *context)
{
    return name_position(columns, columns->categories[category].position, "", mc_span_of(""), names,
                         context);
}

mc_status mc_name_levels(const mc_columns *columns, mc_names *names, mc_context *context)
{
    for (size_t c = 0; c < columns->category_count; c++) {
        const mc_category *category = &columns->categories[c];
        for (uint32_t code = 0; code < category->levels.count; code++) {
            const mc_span level = mc_interned_span(&category->levels, code);
            MC_TRY(name_position(columns, category->position, "=",
                                 level.size > 0 ? level : mc_span_of(""), names, context));
        }
    }
    return MC_OK;
}

mc_status mc_finish_items(const mc_kernel *leaf, mc_context *context)
{
    mc_vector_set *set = mc_row_items(leaf);
    if (mc_vector_kind_of(leaf)->automatic)
        return mc_expand_rows(set, mc_column_items(leaf), context);
    if (mc_vector_kind_of(leaf)->needs_dense && set->rows.categories > 0 &&
        (set->one_hot = mc_explicit_rows(leaf, context)) == NULL)
        return context->status;
    if (mc_vector_kind_of(leaf)->packs_binary && mc_is_dense(&set->rows) &&
        set->rows.categories == 0)
        MC_TRY(mc_pack_binary(&set->packed, set->rows.dense, context));
    return mc_vector_rows_finish(&set->rows, context);
}

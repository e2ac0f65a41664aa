#include "items/vector/describe.h"

#include "base/array.h"
#include "items/vector/explicit.h"
#include "items/vector/kernels/kinds.h"
#include "items/vector/scaled/scales.h"
#include "linalg/rows.h"

static mc_status describe_categories(const mc_columns *columns, mc_names *keys, mc_names *values,
                                     mc_context *context)
{
    for (size_t c = 0; c < columns->category_count; c++) {
        const size_t position = columns->categories[c].position;
        const size_t levels = columns->categories[c].levels.count;
        MC_TRY(mc_names_add_text(keys, "categorical", context));
        if (columns->headings.count > 0)
            MC_TRY(mc_names_add_format(values, context, "%s (%zu level%s)",
                                       columns->headings.text[position], levels,
                                       mc_plural(levels)));
        else
            MC_TRY(mc_names_add_format(values, context, "%zu (%zu level%s)", position + 1, levels,
                                       mc_plural(levels)));
    }
    return MC_OK;
}

static size_t count_nonzeros(const mc_vector_rows *rows)
{
    size_t count = rows->sparse.starts[rows->dense->size1];
    for (size_t k = 0; k < rows->dense->size1 * rows->dense->size2; k++)
        count += rows->dense->data[k] != 0;
    return count;
}

static const char *describe_fillers(const gsl_matrix *fillers)
{
    if (fillers == NULL)
        return "refused";
    return mc_array_largest(fillers->data, fillers->size2) > 0 ? "mean" : "zero";
}

/* The auto kernel has scales even where it treats all columns alike. */
static const char *describe_scales(const mc_kernel *leaf)
{
    const double *row = leaf->scales->data;
    const bool alike =
        mc_vector_kind_of(leaf)->automatic &&
        mc_all_equal(row + MC_CATEGORY_WEIGHTS, 1, mc_term_inputs(leaf)->categories) &&
        mc_all_equal(row + mc_first_factor(leaf), 1, mc_term_of(leaf, 0).width);
    return mc_has_full_metric(leaf) ? "full" : alike ? "none" : "columns";
}

mc_status mc_vector_describe(const mc_kernel *leaf, mc_names *keys, mc_names *values,
                             mc_context *context)
{
    const mc_vector_set *set = mc_set_of(leaf);
    MC_TRY(mc_names_add_text(keys, "columns", context));
    MC_TRY(mc_names_add_format(values, context, "%zu", set->columns.count + set->rows.categories));
    for (size_t j = 0; j < set->columns.count && set->columns.headings.count > 0; j++) {
        MC_TRY(mc_names_add_text(keys, "numeric", context));
        MC_TRY(mc_names_add_text(
            values, set->columns.headings.text[mc_column_position(&set->columns, j)], context));
    }
    MC_TRY(describe_categories(&set->columns, keys, values, context));
    const char *type = set->columns.fingerprint_type;
    if (type != NULL) {
        MC_TRY(mc_names_add_text(keys, "fingerprint", context));
        MC_TRY(mc_names_add_text(values, *type != '\0' ? type : "unknown", context));
    }
    if (set->libsvm && type == NULL) {
        MC_TRY(mc_names_add_text(keys, "first-index", context));
        MC_TRY(mc_names_add_text(values, set->columns.from_zero ? "0" : "1", context));
    }
    if (mc_is_sparse(&set->rows)) {
        MC_TRY(mc_names_add_text(keys, "non-zeros", context));
        MC_TRY(mc_names_add_format(values, context, "%zu", count_nonzeros(&set->rows)));
    }
    if (leaf->scales != NULL) {
        MC_TRY(mc_names_add_text(keys, "scales", context));
        MC_TRY(mc_names_add_text(values, describe_scales(leaf), context));
    }
    const bool automatic = mc_vector_kind_of(leaf)->automatic;
    MC_TRY(mc_names_add_text(keys, "standardised", context));
    MC_TRY(mc_names_add_text(values, automatic || set->scaling != NULL ? "yes" : "no", context));
    MC_TRY(mc_names_add_text(keys, "missing", context));
    return mc_names_add_text(values, automatic ? "median" : describe_fillers(set->fillers),
                             context);
}

/* Adds one item's value of a feature, times its coefficients, to the feature's weights. */
static void add_term(gsl_matrix *weights, size_t feature, double value, const double *coefficients)
{
    for (size_t k = 0; k < weights->size2; k++)
        mc_row(weights, feature)[k] += value * coefficients[k];
}

static mc_status weigh_feature_map(const mc_kernel *leaf, mc_index items,
                                   const gsl_matrix *coefficients, mc_features *weights,
                                   mc_context *context)
{
    MC_AUTO_FEATURES mc_features map = {0};
    MC_TRY(leaf->type->features(leaf, &map, context));
    weights->names = mc_names_take(&map.names);
    weights->values = mc_matrix_zeros(map.values->size2, coefficients->size2, context);
    if (weights->values == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < items.count; i++)
        for (size_t j = 0; j < map.values->size2; j++)
            add_term(weights->values, j, mc_row(map.values, mc_at(items, i))[j],
                     mc_row(coefficients, i));
    return MC_OK;
}

/* The features are the dense columns or the bits, the given sparse ones, the levels, and any
 * constant. */
static mc_status weigh_columns(const mc_kernel *leaf, mc_index items,
                               const gsl_matrix *coefficients, mc_sparse_vector used,
                               mc_features *weights, mc_context *context)
{
    const mc_vector_set *set = mc_set_of(leaf);
    const mc_vector_rows *rows = &set->rows;
    const size_t dense = rows->dense->size2 + rows->bits.rows.width;
    const double constant = sqrt(leaf->parameters[0]);
    for (size_t j = 0; j < dense + used.count; j++)
        MC_TRY(mc_name_numeric(&set->columns,
                               j < dense ? mc_numeric_column(set, j) : used.indices[j - dense],
                               &weights->names, context));
    MC_TRY(mc_name_levels(&set->columns, &weights->names, context));
    if (constant > 0)
        MC_TRY(mc_names_add_text(&weights->names, "1", context));
    gsl_matrix *sums = weights->values =
        mc_matrix_zeros(weights->names.count, coefficients->size2, context);
    for (size_t i = 0; sums != NULL && i < items.count; i++) {
        const size_t item = mc_at(items, i);
        const double *factors = mc_row(coefficients, i);
        for (size_t j = 0; j < dense; j++)
            add_term(sums, j,
                     mc_has_bits(rows) ? mc_bit_at(&rows->bits.rows, item, j)
                                       : mc_row(rows->dense, item)[j],
                     factors);
        const mc_sparse_vector x = mc_sparse_row(&rows->sparse, item);
        for (size_t k = 0; k < x.count; k++)
            add_term(sums, dense + mc_find_index(used.indices, used.count, x.indices[k]),
                     x.values[k], factors);
        size_t first = dense + used.count;
        for (size_t c = 0; c < rows->categories; first += set->columns.categories[c++].levels.count)
            add_term(sums, first + mc_codes_of(rows, c)[item], 1, factors);
        if (constant > 0)
            add_term(sums, first, constant, factors);
    }
    return sums != NULL ? MC_OK : MC_NO_MEMORY;
}

mc_status mc_vector_weights(const mc_kernel *leaf, mc_index items, const gsl_matrix *coefficients,
                            mc_features *weights, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    if ((kind != &mc_linear && kind != &mc_cosine) || leaf->parameters[0] < 0)
        return weigh_feature_map(leaf, items, coefficients, weights, context);
    MC_AUTO_INVERTED mc_inverted *index = mc_invert(&mc_set_of(leaf)->rows.sparse, items, context);
    MC_AUTO uint32_t *used = index != NULL ? mc_inverted_columns(index, context) : NULL;
    if (used == NULL)
        return MC_NO_MEMORY;
    return weigh_columns(leaf, items, coefficients,
                         (mc_sparse_vector){used, .count = index->columns}, weights, context);
}

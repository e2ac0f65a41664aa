#include "items/vector/scaled/scales.h"

#include "base/array.h"

#include <stdlib.h>

mc_scaled_term mc_term_of(const mc_kernel *leaf, size_t term)
{
    const mc_vector_set *training = mc_column_items(leaf);
    const size_t width = training->rows.dense->size2;
    if (!mc_vector_kind_of(leaf)->automatic)
        return (mc_scaled_term){mc_vector_kind_of(leaf)->measure, 0, width, 1};
    if (term == MC_COMPONENTS_TERM)
        return (mc_scaled_term){MC_SQUARES, 2 * width, training->axes->size1, 1};
    return (mc_scaled_term){term == 0 ? MC_SQUARES : MC_ABSOLUTES, 0, width, 2};
}

bool mc_takes_scales(const mc_kernel *leaf)
{
    if (leaf->type->scales_fit != mc_scales_fit)
        return false;
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    return kind->automatic ||
           (kind->fill == NULL && (kind->measure == MC_SQUARES || kind->measure == MC_ABSOLUTES) &&
            mc_is_dense(&mc_set_of(leaf)->rows));
}

static size_t row_length(const mc_kernel *leaf)
{
    const mc_scaled_term first = mc_term_of(leaf, 0);
    return mc_first_factor(leaf) + first.parts * first.width;
}

gsl_matrix *mc_scales_new(const mc_kernel *leaf, bool full, mc_context *context)
{
    const size_t rows = mc_term_count(leaf) + (full ? mc_term_of(leaf, 0).width : 0);
    return mc_matrix_zeros(rows, row_length(leaf), context);
}

gsl_matrix mc_metric_part(const mc_kernel *leaf, const gsl_matrix *scales)
{
    const size_t terms = mc_term_count(leaf), size = scales->size1 - terms;
    return mc_part(scales, terms, 0, size, size);
}

bool mc_scales_fit(const mc_kernel *training)
{
    if (!mc_takes_scales(training))
        return false;
    const gsl_matrix *scales = training->scales;
    const size_t terms = mc_term_count(training), length = row_length(training);
    bool fit = mc_has_shape(scales, terms, length) ||
               mc_has_shape(scales, terms + mc_term_of(training, 0).width, length);
    for (size_t t = 0; fit && t < terms; t++)
        for (size_t k = 0; k < mc_first_factor(training); k++)
            fit &= mc_row(scales, t)[k] > 0;
    return fit;
}

void mc_scale_rows(const mc_kernel *leaf, size_t term, mc_index rows, gsl_matrix *coordinates)
{
    const mc_scaled_term own = mc_term_of(leaf, term);
    const double *factors = mc_row(mc_column_kernel(leaf)->scales, term) + mc_first_factor(leaf);
    for (size_t i = 0; i < rows.count; i++) {
        const double *inputs = mc_row(mc_term_inputs(leaf)->dense, mc_at(rows, i)) + own.first;
        double *row = mc_row(coordinates, i);
        for (size_t j = 0; j < own.width; j++)
            row[j] = inputs[j] * factors[j];
        for (size_t j = 0; own.parts > 1 && j < own.width; j++)
            row[j] += inputs[own.width + j] * factors[own.width + j];
    }
}

/* The terms borrow their codes. */
static void free_terms(void *derived)
{
    mc_vector_rows *terms = derived;
    for (size_t t = 0; t < MC_MOST_TERMS; t++) {
        terms[t].codes = NULL;
        mc_vector_rows_clear(&terms[t]);
    }
    free(terms);
}

static mc_status apply_metric(const gsl_matrix *metric, gsl_matrix **coordinates,
                              mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *before = MC_TAKE(*coordinates);
    *coordinates = mc_matrix_new(before->size1, before->size2, context);
    if (*coordinates == NULL)
        return MC_NO_MEMORY;
    mc_measure_pairs(MC_PRODUCTS, (mc_vectors){before, mc_range(0, before->size1)},
                     (mc_vectors){metric, mc_range(0, metric->size1)}, *coordinates);
    return MC_OK;
}

mc_status mc_apply_scales(mc_kernel *leaf, mc_context *context)
{
    const mc_kernel *training = mc_column_kernel(leaf);
    if (leaf->derived != NULL)
        free_terms(leaf->derived);
    leaf->free_derived = free_terms;
    mc_vector_rows *terms = leaf->derived = mc_allocate(MC_MOST_TERMS, sizeof *terms, context);
    if (terms == NULL)
        return MC_NO_MEMORY;
    for (size_t t = 0; t < mc_term_count(leaf); t++) {
        terms[t].codes = mc_term_inputs(leaf)->codes;
        terms[t].categories = mc_term_inputs(leaf)->categories;
        terms[t].category_weights = mc_row(training->scales, t) + MC_CATEGORY_WEIGHTS;
        terms[t].dense = mc_matrix_new(leaf->rows, mc_term_of(leaf, t).width, context);
        if (terms[t].dense == NULL)
            return MC_NO_MEMORY;
        mc_scale_rows(leaf, t, mc_range(0, leaf->rows), terms[t].dense);
    }
    const gsl_matrix metric = mc_metric_part(leaf, training->scales);
    return metric.size1 > 0 ? apply_metric(&metric, &terms[0].dense, context) : MC_OK;
}

double mc_term_share(const mc_kernel *training, size_t term)
{
    double sum = 0;
    for (size_t t = 0; t < mc_term_count(training); t++)
        sum += mc_row(training->scales, t)[MC_AMPLITUDE];
    return mc_row(training->scales, term)[MC_AMPLITUDE] / sum;
}

void mc_term_shape(const mc_kernel *leaf, double *values, size_t count)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    if (kind->takes_root)
        mc_array_power(values, count, 0.5);
    kind->shape(values, count, leaf->parameters);
}

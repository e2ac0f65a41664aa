/* A kernel for any table: the mean of three terms 1 / (1 + D). Their D are the squared distance and
 * the L1 distance on a blend of each column's values and ranks, and the squared distance on partly
 * whitened principal components. A category adds its weight to each where two rows differ. */
#include "base/array.h"
#include "items/vector/kernels/kinds.h"
#include "items/vector/scaled/scales.h"
#include "linalg/rows.h"

static void shape(double *values, size_t count, const double *parameters)
{
    (void)parameters;
    for (size_t i = 0; i < count; i++)
        values[i] = 1 / (1 + values[i]);
}

/* A component's weight goes with its standard deviation, halfway between none and its variance. */
static void weigh_components(const gsl_matrix *axes, double total, double *factors)
{
    for (size_t k = 0; k < axes->size1; k++)
        factors[k] = 1 / mc_row_length(axes, k);
    const double sum = mc_array_sum(factors, axes->size1);
    for (size_t k = 0; k < axes->size1; k++)
        factors[k] = sqrt(total * factors[k] / sum);
}

/* Until ktune learns others, all columns count alike, and a typical D is about 1. */
static mc_status learn(mc_kernel *training, mc_context *context)
{
    if (training->scales != NULL)
        return MC_OK;
    training->scales = mc_scales_new(training, false, context);
    if (training->scales == NULL)
        return MC_NO_MEMORY;
    const size_t width = mc_term_of(training, 0).width, first = mc_first_factor(training);
    const double weight = 0.5 / (double)(width + mc_term_inputs(training)->categories);
    for (size_t t = 0; t < MC_MOST_TERMS; t++) {
        double *row = mc_row(training->scales, t);
        row[MC_AMPLITUDE] = 1;
        for (size_t k = MC_CATEGORY_WEIGHTS; k < first; k++)
            row[k] = weight / 2;
        const double factor = mc_term_of(training, t).measure == MC_SQUARES ? sqrt(weight) : weight;
        for (size_t j = 0; t != MC_COMPONENTS_TERM && j < 2 * width; j++)
            row[first + j] = factor / 2;
    }
    weigh_components(mc_set_of(training)->axes, weight * (double)width,
                     mc_row(training->scales, MC_COMPONENTS_TERM) + first);
    return MC_OK;
}

static mc_status fill(const mc_vector_tile *pairs, gsl_matrix *tile, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *term = mc_matrix_new(tile->size1, tile->size2, context);
    if (term == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_set_zero(tile);
    for (size_t t = 0; t < MC_MOST_TERMS; t++) {
        const double share = mc_term_share(mc_column_kernel(pairs->leaf), t);
        MC_TRY(mc_term_measure(mc_term_of(pairs->leaf, t).measure, t, pairs, term, context));
        shape(term->data, term->size1 * term->size2, NULL);
        for (size_t i = 0; i < tile->size1; i++)
            for (size_t j = 0; j < tile->size2; j++)
                mc_row(tile, i)[j] += share * mc_row(term, i)[j];
    }
    return MC_OK;
}

const mc_vector_kind mc_auto = {
    {"auto", "for any table as it comes; ktune learns what matters in it"},
    MC_SQUARES,
    shape,
    .learn = learn,
    .fill = fill,
    .automatic = true,
    .needs_dense = true,
    .cost = 4,
};

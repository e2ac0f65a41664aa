/* Kernels that combine a kernel on each coordinate, as kernlab defines them (Karatzoglou, Smola,
 * Hornik and Zeileis, 2004). */
#include "base/array.h"
#include "items/vector/kernels/kinds.h"
#include "items/vector/width.h"

enum { DEGREE = MC_GAMMA + 1 };

/* Coordinate k of each of the tile's columns; a sparse new row may have more than they do. */
static void gather_coordinate(const mc_vector_tile *pairs, size_t k, double *values)
{
    const gsl_matrix *rows = mc_all_columns(pairs->other);
    for (size_t j = 0; j < pairs->columns.count; j++)
        values[j] = k < rows->size2 ? mc_row(rows, mc_at(pairs->columns, j))[k] : 0;
}

static mc_status fill_anova(const mc_vector_tile *pairs, gsl_matrix *tile, mc_context *context)
{
    const double *parameters = pairs->leaf->parameters;
    const gsl_matrix *rows = mc_all_columns(pairs->leaf);
    const size_t count = pairs->columns.count;
    MC_AUTO double *z = mc_allocate_raw(2 * count, sizeof *z, context);
    if (z == NULL)
        return MC_NO_MEMORY;
    double *terms = z + count;
    gsl_matrix_set_zero(tile);
    /* Only the training columns count. A sparse new row may be wider, and each column would add 1.
     */
    for (size_t k = 0; k < mc_all_columns(mc_column_kernel(pairs->leaf))->size2; k++) {
        gather_coordinate(pairs, k, z);
        for (size_t i = 0; i < pairs->rows.count; i++) {
            const double x = mc_row(rows, mc_at(pairs->rows, i))[k];
            for (size_t j = 0; j < count; j++)
                terms[j] = (x - z[j]) * (x - z[j]);
            mc_array_exp(terms, count, -mc_gamma_of_square(parameters));
            for (size_t j = 0; j < count; j++)
                mc_row(tile, i)[j] += terms[j];
        }
    }
    for (size_t i = 0; i < pairs->rows.count; i++)
        mc_array_power(mc_row(tile, i), count, parameters[DEGREE]);
    return MC_OK;
}

const mc_vector_kind mc_anova = {
    {"anova",
     "(sum exp(-gamma (x_i - z_i)^2))^degree; gamma is 1, or 1 / (2 sigma^2)",
     {{"sigma", NAN, MC_ABOVE_0}, {"gamma", NAN, MC_ABOVE_0}, {"degree", 1, MC_WHOLE_FROM_1}}},
    MC_SQUARES,
    .check = mc_check_one_width,
    .learn = mc_default_gamma,
    .fill = fill_anova,
    .needs_dense = true,
    .cost = 30,
};

static mc_status fill_spline(const mc_vector_tile *pairs, gsl_matrix *tile, mc_context *context)
{
    const gsl_matrix *rows = mc_all_columns(pairs->leaf);
    MC_AUTO double *z = mc_allocate_raw(pairs->columns.count, sizeof *z, context);
    if (z == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_set_all(tile, 1);
    for (size_t k = 0; k < rows->size2; k++) {
        gather_coordinate(pairs, k, z);
        for (size_t i = 0; i < pairs->rows.count; i++) {
            const double x = mc_row(rows, mc_at(pairs->rows, i))[k];
            for (size_t j = 0; j < pairs->columns.count; j++) {
                const double m = x < z[j] ? x : z[j];
                mc_row(tile, i)[j] *=
                    1 + x * z[j] * (1 + m) - (x + z[j]) / 2 * m * m + m * m * m / 3;
            }
        }
    }
    return MC_OK;
}

const mc_vector_kind mc_spline = {
    {"spline", "product of 1 + x z (1 + m) - (x + z) m^2 / 2 + m^3 / 3, m = min(x, z)"},
    MC_PRODUCTS,
    .fill = fill_spline,
    .needs_dense = true,
    .cost = 20,
};

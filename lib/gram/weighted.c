#include "gram/weighted.h"

#include "kernel/core/type.h"

double mc_weigh_entry(const mc_weighting *weighting, double entry, size_t row, size_t column)
{
    const double *means = weighting->centering.means;
    if (means != NULL)
        entry = entry - (means[row] + means[column]) + weighting->centering.grand_mean +
                weighting->shift;
    return entry * (weighting->roots[row] * weighting->roots[column]);
}

static mc_status fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    const mc_weighting *weighting = kernel->state;
    MC_TRY(mc_kernel_fill(weighting->kernel, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++) {
        double *row = mc_row(tile, i);
        for (size_t j = 0; j < columns.count; j++)
            row[j] = mc_weigh_entry(weighting, row[j], mc_at(rows, i), mc_at(columns, j));
    }
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                          mc_context *context)
{
    const mc_weighting *weighting = kernel->state;
    MC_TRY(mc_kernel_diagonal(weighting->kernel, rows, values, context));
    for (size_t i = 0; i < rows.count; i++)
        values[i] = mc_weigh_entry(weighting, values[i], mc_at(rows, i), mc_at(rows, i));
    return MC_OK;
}

static const mc_kernel_type weighted_type = {
    .name = "weighted", .state_size = sizeof(mc_weighting), .fill = fill, .diagonal = diagonal};

mc_kernel *mc_kernel_weighted(const mc_weighting *weighting, mc_context *context)
{
    mc_kernel *weighted = mc_leaf_new(&weighted_type, weighting->kernel->rows, NULL, context);
    if (weighted != NULL) {
        *(mc_weighting *)weighted->state = *weighting;
        weighted->cost = 1 + mc_kernel_cost(weighting->kernel);
    }
    return weighted;
}

const mc_weighting *mc_weighting_of(const mc_kernel *kernel)
{
    return kernel->type == &weighted_type ? kernel->state : NULL;
}

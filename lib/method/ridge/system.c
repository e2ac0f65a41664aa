/* The matrix A of the ridge system.
 *
 * With weights W and their roots S, the system (K + lambda W^-1) alpha = y is solved in the form
 * (S K S + lambda I) beta = S y, with alpha = S beta, which stays accurate for tiny weights. With
 * an intercept K is first centred on the weighted mean. That matrix is null on the roots, and gets
 * an eigenvalue there as in mc_ridge_triangle. All this is one kernel, so the solvers see no
 * weights. */
#include "base/array.h"
#include "gram/weighted.h"
#include "method/ridge/ridge.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

static mc_status center_on_weights(mc_ridge_system *system, const double *weights,
                                   mc_context *context)
{
    const size_t size = mc_kernel_rows(system->kernel);
    MC_AUTO double *shares = mc_duplicate(weights, size, sizeof *shares, context);
    if (shares == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < size; i++)
        shares[i] /= system->total;
    const gsl_matrix column = mc_view(shares, size, 1);
    system->weighted_means = mc_gram_times(system->kernel, mc_range(0, size), &column, context);
    if (system->weighted_means == NULL)
        return context->status;
    const double *means = system->weighted_means->data;
    system->centering = (mc_centering){means, cblas_ddot((int)size, shares, 1, means, 1)};
    return MC_OK;
}

static mc_status open_weighted(mc_ridge_system *system, const double *weights, bool intercept,
                               double spare_bytes, mc_context *context)
{
    const size_t size = mc_kernel_rows(system->kernel);
    MC_TRY(mc_kernel_prepare(system->kernel, context));
    MC_AUTO_MATRIX gsl_matrix *own = mc_kernel_self_values(system->kernel, context);
    system->roots = mc_allocate_raw(size, sizeof *system->roots, context);
    if (own == NULL || system->roots == NULL)
        return context->status;
    system->total = mc_array_sum(weights, size);
    if (intercept)
        MC_TRY(center_on_weights(system, weights, context));
    mc_weighting weighting = {system->kernel, system->roots, system->centering};
    double trace = 0, largest = 0;
    for (size_t i = 0; i < size; i++) {
        system->roots[i] = sqrt(weights[i]);
        trace += mc_weigh_entry(&weighting, own->data[i], i, i);
        largest = fmax(largest, weights[i] * fabs(own->data[i]));
    }
    system->null_eigenvalue = intercept ? fmax(trace, largest) : 0;
    weighting.shift = system->null_eigenvalue / system->total;
    MC_AUTO_KERNEL mc_kernel *weighted = mc_kernel_weighted(&weighting, context);
    mc_gram *gram = system->gram =
        weighted != NULL ? mc_gram_new(weighted, false, spare_bytes, context) : NULL;
    if (gram == NULL)
        return context->status;
    /* The errors of the entries are those from before centring. */
    gram->largest = fmax(gram->largest, largest);
    MC_TRY(mc_kernel_rounding(system->kernel, &gram->rounding, context));
    gram->rounding.eigenvalue *= system->total / (double)size;
    return MC_OK;
}

mc_status mc_ridge_system_open(mc_ridge_system *system, mc_kernel *kernel, const double *weights,
                               bool intercept, double spare_bytes, mc_context *context)
{
    system->kernel = intercept ? mc_kernel_uncentered(kernel) : kernel;
    if (weights != NULL)
        return open_weighted(system, weights, intercept, spare_bytes, context);
    const mc_gram *gram = system->gram = mc_gram_new(kernel, intercept, spare_bytes, context);
    if (gram == NULL)
        return context->status;
    system->centering = gram->centering;
    system->total = (double)gram->size;
    system->null_eigenvalue = intercept ? mc_ridge_null_eigenvalue(gram) : 0;
    return MC_OK;
}

void mc_ridge_system_clear(mc_ridge_system *system)
{
    mc_gram_free(system->gram);
    gsl_matrix_free(system->weighted_means);
    free(system->roots);
}

void mc_ridge_scale_columns(gsl_matrix *matrix, const double *factors)
{
    for (size_t k = 0; factors != NULL && k < matrix->size1; k++)
        for (size_t i = 0; i < matrix->size2; i++)
            mc_row(matrix, k)[i] *= factors[i];
}

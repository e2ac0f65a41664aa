/* The variance of an exact model as a Gaussian process, at new items:
 * k(x,x) - |L^-1 k|^2, for the factor L of the system. With an intercept, which has a flat prior,
 * both are centred and lambda / n is added. With weights k is scaled by their roots, and n is
 * their sum. */
#include "base/array.h"
#include "kernel/core/bands.h"
#include "linalg/cholesky.h"
#include "method/ridge/ridge.h"

#include <gsl/gsl_blas.h>
#include <math.h>

mc_kernel *mc_ridge_support_kernel(const mc_model *model, mc_context *context)
{
    return model->support != NULL
               ? mc_kernel_select(model->kernel, mc_model_support(model), context)
               : mc_kernel_retain(model->kernel);
}

const gsl_matrix *mc_ridge_factor_of(const mc_model *model, const mc_prepared *prepared)
{
    const mc_ridge_state *state = model->state;
    return state->factor != NULL ? state->factor : prepared->factor;
}

mc_status mc_ridge_prepare_factor(const mc_model *model, mc_prepared *prepared, mc_context *context)
{
    const mc_ridge_state *state = model->state;
    if (mc_ridge_factor_of(model, prepared) != NULL)
        return MC_OK;
    if (mc_ridge_loses_matrix(model->kernel))
        return mc_fail(context, MC_BAD_DATA,
                       "a model trained on a matrix gives variances only up to %d items, and if "
                       "the matrix fitted --memory; train on a lazy kernel (-z)",
                       MC_RIDGE_SMALL);
    const double bytes = mc_ridge_factor_bytes(model->weights->size1);
    MC_TRY(mc_require_memory(bytes, "the variance", "raise --memory", context));
    MC_AUTO_KERNEL mc_kernel *kernel = mc_ridge_support_kernel(model, context);
    if (kernel == NULL)
        return context->status;
    MC_AUTO_RIDGE_SYSTEM mc_ridge_system system = {0};
    MC_TRY(mc_ridge_system_open(&system, kernel, mc_ridge_item_weights(model), state->intercept,
                                (double)context->memory, context));
    prepared->factor = mc_ridge_factor(&system, state->lambda, context);
    return prepared->factor != NULL ? MC_OK : context->status;
}

typedef struct {
    gsl_matrix factor;
    mc_centering centering;        /* none without an intercept */
    double noise;                  /* the variance of the mean of the noise, with an intercept */
    double *variances;             /* at first k(x,x) */
    const double *weights, *roots; /* of the support; NULL if all are 1 */
    double total;                  /* of the weights */
} conditioning;

static double mean_of(const conditioning *job, const double *row)
{
    const size_t size = job->factor.size1;
    return (job->weights != NULL ? cblas_ddot((int)size, row, 1, job->weights, 1)
                                 : mc_array_sum(row, size)) /
           job->total;
}

static mc_status condition_band(void *data, size_t first, gsl_matrix *band, size_t worker,
                                mc_context *context)
{
    (void)worker;
    const conditioning *job = data;
    double *variances = job->variances + first;
    for (size_t i = 0; job->centering.means != NULL && i < band->size1; i++) {
        const double mean = mean_of(job, mc_row(band, i));
        mc_center_row(job->centering, mean, mc_range(0, band->size2), mc_row(band, i));
        variances[i] += job->centering.grand_mean - 2 * mean;
    }
    mc_ridge_scale_columns(band, job->roots);
    mc_cholesky_forward(&job->factor, band);
    for (size_t i = 0; i < band->size1; i++) {
        const double *row = mc_row(band, i);
        const double variance =
            variances[i] - cblas_ddot((int)band->size2, row, 1, row, 1) + job->noise;
        if (!isfinite(variance))
            return mc_fail(context, MC_BAD_DATA, "a variance overflows a double; scale the kernel");
        variances[i] = variance > 0 ? variance : 0;
    }
    return MC_OK;
}

gsl_matrix *mc_ridge_variances(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    const mc_ridge_state *state = model->state;
    const size_t size = model->weights->size1;
    MC_AUTO_MATRIX gsl_matrix *result = mc_kernel_self_values(kernel, context);
    if (result == NULL)
        return NULL;
    const gsl_matrix *factor = mc_ridge_factor_of(model, &model->prepared);
    const double *weights = mc_ridge_item_weights(model);
    MC_AUTO double *roots = weights != NULL ? mc_allocate_raw(size, sizeof *roots, context) : NULL;
    if (weights != NULL && roots == NULL)
        return NULL;
    for (size_t i = 0; roots != NULL && i < size; i++)
        roots[i] = sqrt(weights[i]);
    conditioning job = {mc_part(factor, 0, 0, size, size), .variances = result->data, weights,
                        roots, weights != NULL ? mc_array_sum(weights, size) : (double)size};
    if (state->intercept) {
        job.centering = (mc_centering){mc_row(factor, size), mean_of(&job, mc_row(factor, size))};
        job.noise = state->lambda / job.total;
    }
    if (mc_visit_bands(kernel, mc_model_support(model), "finding variances", condition_band, &job,
                       context) != MC_OK)
        return NULL;
    return MC_TAKE(result);
}

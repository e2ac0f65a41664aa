/* With C = f K + noise I and P its inverse, the coefficients of targets y are a = P y, and the
 * error of leaving out item i is a_i / P_ii. With an intercept K is centred, and P is the inverse
 * on the vectors that sum to 0. See Rasmussen and Williams (2006), chapter 5. */
#include "tune/criterion.h"

#include "base/array.h"
#include "gram/centering.h"
#include "linalg/cholesky.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "model/softmax.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <string.h>

typedef struct {
    const mc_loss_settings *settings;
    size_t size;
    gsl_matrix *inverse, *scratch, *gradient; /* by C until the end, and in the lower triangle */
    const gsl_matrix *targets;
    gsl_matrix *coefficients;
    double noise, log_determinant;
    /* A centred K is null along the ones. It gets its mean eigenvalue there, so that this part of
     * the inverse is not so large that subtracting it would lose the rest to rounding. */
    double null_eigenvalue;
    bool has_negative_mean; /* of the entries of K, which only an intercept allows for */
    double outputs;         /* how many rows of the targets are independent */
    mc_loss *loss;
} fit;

static double trace_of(const gsl_matrix *matrix)
{
    double trace = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        trace += mc_row(matrix, i)[i];
    return trace;
}

static mc_status factor_covariance(fit *job, const gsl_matrix *kernel, mc_context *context)
{
    const mc_loss_settings *settings = job->settings;
    const double size = (double)job->size;
    double *means = job->scratch->data;
    for (size_t i = 0; i < job->size; i++)
        means[i] = settings->intercept ? mc_array_sum(mc_row(kernel, i), job->size) / size : 0;
    const double grand_mean = mc_centering_of(means, job->size).grand_mean;
    job->has_negative_mean = grand_mean < 0;
    job->noise =
        1 + settings->floor * settings->factor * (trace_of(kernel) / size - fmin(grand_mean, 0));
    const double added = settings->intercept ? fmax(trace_of(kernel) / size - grand_mean, 0) : 0;
    job->null_eigenvalue = job->noise + settings->factor * added;
    for (size_t i = 0; i < job->size; i++) {
        const double *from = mc_row(kernel, i), shift = means[i] - grand_mean - added / size;
        double *row = mc_row(job->inverse, i);
        for (size_t j = 0; j <= i; j++)
            row[j] = settings->factor * (from[j] - means[j] - shift);
        row[i] += job->noise;
    }
    /* No pivot is below the noise unless K is indefinite. */
    if (!(job->noise > 0) || !mc_cholesky(job->inverse, job->noise / 2))
        return mc_fail(context, MC_BAD_DATA, "the kernel is indefinite; see kcheck");
    job->log_determinant = settings->intercept ? -log(job->null_eigenvalue) : 0;
    for (size_t i = 0; i < job->size; i++)
        job->log_determinant += 2 * log(mc_row(job->inverse, i)[i]);
    return MC_OK;
}

static void invert(const fit *job)
{
    mc_cholesky_invert(job->inverse);
    if (job->settings->intercept)
        mc_array_affine(job->inverse->data, job->size * job->size, 1,
                        -1 / (job->null_eigenvalue * (double)job->size));
}

static double dot(const gsl_matrix *a, const gsl_matrix *b)
{
    return cblas_ddot((int)(a->size1 * a->size2), a->data, 1, b->data, 1);
}

/* It is the first to write the gradient, which may be NULL. */
static void add_likelihood(const fit *job, gsl_matrix *gradient)
{
    const double weight = job->settings->likelihood_weight;
    const double count = job->outputs * (double)(job->size - job->settings->intercept);
    const double squares = dot(job->targets, job->coefficients);
    job->loss->log_likelihood =
        -(count * (log(2 * M_PI * squares / count) + 1) + job->outputs * job->log_determinant) / 2;
    job->loss->loss -= weight * job->loss->log_likelihood;
    if (gradient == NULL)
        return;
    gsl_matrix_memcpy(gradient, job->inverse);
    gsl_blas_dsyrk(CblasLower, CblasTrans, -weight * count / (2 * squares), job->coefficients,
                   weight * job->outputs / 2, gradient);
}

/* These two replace the leave-one-out errors with the derivatives of the loss by them. */
static void add_squared_errors(const fit *job, gsl_matrix *errors)
{
    const double weight = job->settings->loo_weight * job->outputs * (double)job->size;
    const double squares = mc_sum_of_squares(errors);
    job->loss->loss += weight / 2 * log(squares / (double)job->size);
    gsl_matrix_scale(errors, weight / squares);
}

static void add_cross_entropy(const fit *job, const double *means, gsl_matrix *errors,
                              double *workspace)
{
    const size_t classes = errors->size1;
    const double weight = job->settings->loo_weight, slope = job->settings->slope;
    for (size_t i = 0; i < job->size; i++) {
        double *scores = workspace, *probabilities = workspace + classes;
        for (size_t c = 0; c < classes; c++)
            probabilities[c] = scores[c] =
                means[c] + mc_row(job->targets, c)[i] - mc_row(errors, c)[i];
        mc_softmax(probabilities, classes, slope);
        for (size_t c = 0; c < classes; c++) {
            const bool is_own = means[c] + mc_row(job->targets, c)[i] > 0.5;
            const double by_score = weight * slope * (probabilities[c] - is_own);
            job->loss->loss -= is_own ? weight * log(probabilities[c]) : 0;
            job->loss->by_slope += by_score * scores[c];
            mc_row(errors, c)[i] = -by_score;
        }
    }
}

/* Adds P diag(weights) P to the gradient, as the difference of two symmetric products. */
static void add_sandwich(const fit *job, const double *weights)
{
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < job->size; i++) {
        const size_t row = weights[i] >= 0 ? counts[0]++ : job->size - ++counts[1];
        memcpy(mc_row(job->scratch, row), mc_row(job->inverse, i), job->size * sizeof(double));
        mc_array_affine(mc_row(job->scratch, row), job->size, sqrt(fabs(weights[i])), 0);
    }
    for (size_t sign = 0; sign < 2; sign++) {
        const gsl_matrix rows = mc_part(job->scratch, sign * counts[0], 0, counts[sign], job->size);
        if (rows.size1 > 0)
            gsl_blas_dsyrk(CblasLower, CblasTrans, sign == 0 ? 1 : -1, &rows, 1, job->gradient);
    }
}

static mc_status add_leave_one_out(const fit *job, const double *means, bool with_gradient,
                                   mc_context *context)
{
    const size_t rows = job->targets->size1;
    MC_AUTO_MATRIX gsl_matrix *errors = mc_matrix_copy(job->coefficients, context);
    MC_AUTO_MATRIX gsl_matrix *solved = mc_matrix_new(rows, job->size, context);
    MC_AUTO double *workspace = mc_allocate(job->size + 2 * rows, sizeof *workspace, context);
    if (errors == NULL || solved == NULL || workspace == NULL)
        return MC_NO_MEMORY;
    for (size_t r = 0; r < rows; r++)
        for (size_t i = 0; i < job->size; i++)
            mc_row(errors, r)[i] /= mc_row(job->inverse, i)[i];
    if (job->settings->classes)
        add_cross_entropy(job, means, errors, workspace + job->size);
    else
        add_squared_errors(job, errors);
    if (!with_gradient)
        return MC_OK;
    /* The errors become the derivatives by a, and the workspace minus those by P_ii. */
    for (size_t r = 0; r < rows; r++)
        for (size_t i = 0; i < job->size; i++) {
            const double diagonal = mc_row(job->inverse, i)[i];
            mc_row(errors, r)[i] /= diagonal;
            workspace[i] += mc_row(errors, r)[i] * mc_row(job->coefficients, r)[i] / diagonal;
        }
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, errors, job->inverse, 0, solved);
    gsl_blas_dsyr2k(CblasLower, CblasTrans, -0.5, solved, job->coefficients, 1, job->gradient);
    add_sandwich(job, workspace);
    return MC_OK;
}

/* The loss is the same for any multiple of C, so a larger f does just what less noise would. */
static void finish_gradient(const fit *job)
{
    const double trace = trace_of(job->gradient);
    job->loss->by_factor = -trace;
    const double factor = job->settings->factor;
    const double by_diagonal = job->settings->floor * trace / (double)job->size;
    gsl_matrix_add_diagonal(job->gradient, by_diagonal);
    mc_mirror_lower(job->gradient);
    mc_array_affine(job->gradient->data, job->size * job->size, factor,
                    job->has_negative_mean ? -factor * by_diagonal / (double)job->size : 0);
}

mc_status mc_find_loss(const mc_loss_settings *settings, gsl_matrix matrices[MC_LOSS_MATRICES],
                       gsl_matrix *targets, bool with_gradient, mc_loss *loss, mc_context *context)
{
    const size_t size = targets->size2, rows = targets->size1;
    MC_AUTO double *means = mc_allocate(rows, sizeof *means, context);
    if (means == NULL)
        return MC_NO_MEMORY;
    for (size_t r = 0; r < rows && (settings->intercept || settings->classes); r++) {
        means[r] = mc_array_sum(mc_row(targets, r), size) / (double)size;
        mc_array_affine(mc_row(targets, r), size, 1, -means[r]);
    }
    MC_AUTO_MATRIX gsl_matrix *coefficients = mc_matrix_copy(targets, context);
    if (coefficients == NULL)
        return MC_NO_MEMORY;
    *loss = (mc_loss){0};
    fit job = {settings,
               size,
               &matrices[MC_INVERSE_MATRIX],
               &matrices[MC_SCRATCH_MATRIX],
               &matrices[MC_GRADIENT_MATRIX],
               targets,
               coefficients,
               .outputs = (double)(rows - settings->classes),
               .loss = loss};
    MC_TRY(factor_covariance(&job, &matrices[MC_KERNEL_MATRIX], context));
    mc_cholesky_solve(job.inverse, coefficients);
    if (with_gradient || settings->loo_weight > 0)
        invert(&job);
    add_likelihood(&job, with_gradient ? job.gradient : NULL);
    if (settings->loo_weight > 0)
        MC_TRY(add_leave_one_out(&job, means, with_gradient, context));
    if (with_gradient)
        finish_gradient(&job);
    return isfinite(loss->loss + loss->by_factor)
               ? MC_OK
               : mc_fail(context, MC_BAD_DATA, "the criterion overflows a double");
}

#include "method/independence/landmarks.h"

#include "base/array.h"
#include "base/random.h"
#include "linalg/rows.h"
#include "method/independence/factor.h"
#include "method/independence/sweep.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

enum { CANDIDATES_EACH = 4 };

/* The first factor only finds the rare items, and has a rank so many times lower. */
enum { PILOT_RATIO = 4 };

/* Candidates are drawn again while they leave rank unused and yet the factor is incomplete. */
enum { MOST_ROUNDS = 4 };

/* A factor fits its candidates better than other items, so it takes this part of the tolerance. */
static const double CANDIDATES_TOLERANCE = 0.1;

/* A residual within this share of the largest k(x,x) is the rounding of doubles. */
static const double ROUNDING = 1e-12;

typedef struct {
    const mc_landmark_options *options;
    mc_landmarks *landmarks;
    mc_index items;
    gsl_rng *random;
    double *diagonal;  /* of the kernel K, once anchored */
    double *residuals; /* the diagonal of K - F'F */
    double trace, noise;
    size_t *candidates;
    double *weights; /* how many items each candidate stands for */
    bool indefinite; /* pivoting has met a negative residual */
} choosing;

void mc_landmarks_clear(mc_landmarks *landmarks)
{
    mc_kernel_release(landmarks->kernel);
    free(landmarks->means);
    free(landmarks->items);
    gsl_matrix_free(landmarks->inverse);
    *landmarks = (mc_landmarks){0};
}

size_t mc_candidate_count(size_t rank)
{
    return mc_max(MC_FEW_ITEMS, CANDIDATES_EACH * rank);
}

static mc_index chosen(const mc_landmarks *landmarks)
{
    return mc_list(landmarks->items, landmarks->inverse != NULL ? landmarks->inverse->size1 : 0);
}

mc_status mc_landmark_values(const mc_landmarks *landmarks, mc_index items, gsl_matrix *values,
                             mc_context *context)
{
    MC_TRY(mc_kernel_fill(landmarks->kernel, chosen(landmarks), items, values, context));
    mc_center_tile(landmarks->centering, chosen(landmarks), items, values);
    return MC_OK;
}

/* The sum of the sizes of the residuals that are more than rounding, and of the negative ones. */
static double sum_residuals(const choosing *job, double *deficit)
{
    double sum = 0, negative = 0;
    for (size_t i = 0; i < job->items.count; i++) {
        const double residual = job->residuals[i];
        sum += fabs(residual) > job->noise ? fabs(residual) : 0;
        negative += -residual > job->noise ? -residual : 0;
    }
    *deficit = negative;
    return sum;
}

/* Half of the candidates are drawn evenly, and half by their residuals. The landmarks so far are
 * certain to be among them. */
static mc_index draw_candidates(const choosing *job, size_t expected)
{
    const mc_index earlier = chosen(job->landmarks);
    const double half = (double)expected / 2, sum = sum_residuals(job, &(double){0});
    const double even = half / (double)job->items.count;
    for (size_t k = 0; k < earlier.count; k++)
        job->residuals[earlier.list[k]] = INFINITY;
    size_t count = 0;
    for (size_t i = 0; i < job->items.count; i++) {
        const double size = fabs(job->residuals[i]);
        const double chance = size > job->noise ? even + half * (size / sum) : even;
        if (gsl_rng_uniform(job->random) < chance) {
            job->candidates[count] = i;
            job->weights[count++] = 1 / fmin(chance, 1);
        }
    }
    return mc_list(job->candidates, count);
}

static mc_status keep_pivots(mc_landmarks *landmarks, mc_index candidates,
                             const mc_pivoted *pivoted, mc_context *context)
{
    gsl_matrix_free(landmarks->inverse);
    landmarks->inverse = mc_pivot_inverse(pivoted, context);
    for (size_t k = 0; k < pivoted->factor->size1; k++)
        landmarks->items[k] = mc_at(candidates, pivoted->pivots[k]);
    return landmarks->inverse != NULL ? MC_OK : MC_NO_MEMORY;
}

/* Replaces the landmarks by the pivots among new candidates. */
static mc_status pivot_candidates(choosing *job, size_t rank, bool audits, mc_context *context)
{
    mc_landmarks *landmarks = job->landmarks;
    const size_t expected = mc_candidate_count(job->options->rank) * rank / job->options->rank;
    const mc_index candidates = draw_candidates(job, expected);
    MC_AUTO double *means = NULL;
    if (landmarks->means != NULL) {
        means = mc_gather(landmarks->means, candidates, context);
        if (means == NULL)
            return MC_NO_MEMORY;
        mc_shift_means(means, candidates.count, landmarks->centering.grand_mean);
    }
    const double tolerance = CANDIDATES_TOLERANCE * job->options->tolerance * job->trace;
    const mc_pivot_options options = {rank, tolerance, means, .weights = job->weights};
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    MC_TRY(mc_pivot(landmarks->kernel, candidates, &options, &pivoted, context));
    job->indefinite = pivoted.indefinite;
    if (audits)
        MC_TRY(mc_require_sound_pairs(landmarks->kernel, candidates, means, &pivoted, context));
    return keep_pivots(landmarks, candidates, &pivoted, context);
}

static mc_status visit_band(const void *data, mc_index items, gsl_matrix *band,
                            gsl_matrix *products, mc_context *context)
{
    const choosing *job = data;
    double *residuals = job->residuals + items.first;
    memcpy(residuals, job->diagonal + items.first, items.count * sizeof *residuals);
    if (band->size1 == 0)
        return MC_OK;
    MC_TRY(mc_landmark_values(job->landmarks, items, band, context));
    gsl_blas_dtrmm(CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, job->landmarks->inverse,
                   band);
    mc_add_column_squares(band, -1, residuals);
    if (products->size1 > 0)
        mc_add_products(band, items.first, job->options->tested, products);
    return MC_OK;
}

/* Sets every item's residual, and adds to the products unless they are NULL. */
static mc_status visit_items(const choosing *job, gsl_matrix *products, mc_context *context)
{
    const mc_sweep sweep = {"projecting on the landmarks", job->items.count,
                            chosen(job->landmarks).count, visit_band, job};
    return mc_sweep_items(&sweep, products, context);
}

static mc_status find_sums(const choosing *job, mc_factor_sums *sums, mc_context *context)
{
    mc_factor_sums_clear(sums);
    sums->products = mc_products_new(chosen(job->landmarks).count, job->options->tested, context);
    if (sums->products == NULL)
        return MC_NO_MEMORY;
    MC_TRY(visit_items(job, sums->products, context));
    double deficit = 0;
    const double error = sum_residuals(job, &deficit);
    if (!job->options->is_semidefinite && (job->indefinite || deficit > 0))
        MC_TRY(mc_require_slight_error(job->indefinite ? error : deficit, job->trace, context));
    sums->residual = error - deficit;
    mc_center_sums(sums, job->items.count);
    sums->complete = job->indefinite || sums->residual <= job->options->tolerance * sums->trace;
    return MC_OK;
}

static mc_status start(choosing *job, mc_context *context)
{
    mc_landmarks *landmarks = job->landmarks;
    const size_t size = job->items.count;
    MC_TRY(mc_kernel_prepare(landmarks->kernel, context));
    MC_TRY(mc_kernel_diagonal(landmarks->kernel, job->items, job->diagonal, context));
    const double largest = mc_array_largest(job->diagonal, size);
    MC_TRY(mc_check_centering_range(largest, size, context));
    job->noise = ROUNDING * largest;
    if (!job->options->is_semidefinite) {
        landmarks->means = mc_anchored_means(landmarks->kernel, context);
        if (landmarks->means == NULL)
            return context->status;
        landmarks->centering = mc_centering_of(landmarks->means, size);
        job->noise = fmax(job->noise, ROUNDING * mc_array_largest(landmarks->means, size));
    }
    for (size_t i = 0; i < size; i++)
        job->residuals[i] = job->diagonal[i] =
            mc_center_entry(landmarks->centering, job->diagonal[i], i, i);
    job->trace = mc_array_sum(job->diagonal, size);
    return MC_OK;
}

mc_status mc_choose_landmarks(mc_kernel *kernel, const mc_landmark_options *options,
                              mc_landmarks *landmarks, mc_factor_sums *sums, mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel), rank = options->rank;
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    MC_AUTO_MATRIX gsl_matrix *arrays = mc_matrix_new(3, size, context);
    MC_AUTO size_t *candidates = mc_allocate_raw(size, sizeof *candidates, context);
    landmarks->kernel = mc_kernel_retain(kernel);
    landmarks->items = mc_allocate(rank, sizeof *landmarks->items, context);
    if (random == NULL || arrays == NULL || candidates == NULL || landmarks->items == NULL)
        return MC_NO_MEMORY;
    choosing job = {options,
                    landmarks,
                    mc_range(0, size),
                    random,
                    mc_row(arrays, 0),
                    mc_row(arrays, 1),
                    .candidates = candidates,
                    .weights = mc_row(arrays, 2)};
    MC_TRY(start(&job, context));
    MC_TRY(pivot_candidates(&job, mc_parts(rank, PILOT_RATIO), false, context));
    MC_TRY(visit_items(&job, NULL, context));
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        MC_TRY(pivot_candidates(&job, rank, !options->is_semidefinite, context));
        MC_TRY(find_sums(&job, sums, context));
        if (sums->complete || chosen(landmarks).count == rank)
            break;
    }
    return MC_OK;
}

/* The test of a pivoted factor for signs that its kernel is indefinite. */
#include "base/array.h"
#include "base/random.h"
#include "gram/centering.h"
#include "kernel/core/bands.h"
#include "linalg/rows.h"
#include "lowrank/pivot.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

/* The audited items: so many from each end of the order below, and twice as many evenly spaced. */
enum { AT_EACH_END = MC_AUDITED / 4 };

/* The error that elimination may leave in doubles, as a share of the largest k(x,x), the scale. */
static const double harmless = 1e-9;

/* An excess is ignored within the first share of the scale. But a constant in the kernel raises
 * its scale, so it must also be within the second share of the largest squared distance. */
static const double of_scale = 1e-4, of_distances = 1e-2;

/* Within this share of that distance, it may come from entries that were saved with few digits. */
static const double slight = 0.05;

/* Callers treat a factor as exact if its residual is at most this share of the trace. */
static const double small_residual = 1e-2;

typedef struct {
    const mc_kernel *kernel;
    mc_index items;
    mc_centering centering;
    const mc_pivoted *pivoted;
    double *diagonal; /* of R */
    double excess;
    double farthest; /* the largest squared distance between audited items */
} audit;

/* Pivoting sets negligible residuals to 0, so the diagonal is computed afresh. */
static mc_status audit_diagonal(audit *job, mc_context *context)
{
    const gsl_matrix *factor = job->pivoted->factor;
    MC_TRY(mc_kernel_diagonal(job->kernel, job->items, job->diagonal, context));
    for (size_t j = 0; j < factor->size2; j++)
        job->diagonal[j] = mc_center_entry(job->centering, job->diagonal[j], j, j);
    mc_add_column_squares(factor, -1, job->diagonal);
    for (size_t j = 0; j < factor->size2; j++) {
        job->excess = fmax(job->excess, -job->diagonal[j]);
        job->diagonal[j] = fmax(job->diagonal[j], 0);
    }
    return MC_OK;
}

typedef struct {
    double key;
    size_t position; /* in the index */
} keyed;

static int by_key(const void *first, const void *second)
{
    const keyed *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return mc_compare_sizes(&a->position, &b->position);
}

/* Sorts the items by -F'Fv for a random v, which puts unusual ones at the ends. A stored matrix may
 * be wrong in any one pair, and is cheap to multiply, so it is sorted by Rv = Kv - F'Fv, which puts
 * the nonzero rows of R at the ends. As v sums to 0, centring does not change the order. */
static mc_status order_items(const audit *job, keyed *order, mc_context *context)
{
    const gsl_matrix *factor = job->pivoted->factor;
    const size_t size = job->items.count;
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    MC_AUTO double *probe = mc_allocate(size, sizeof *probe, context);
    if (random == NULL || probe == NULL)
        return context->status;
    for (size_t j = 0; j < size; j++) {
        probe[j] = gsl_rng_uniform(random) / (double)size;
        order[j] = (keyed){0, j};
    }
    mc_subtract_mean(probe, size);
    for (size_t k = 0; k < factor->size1; k++) {
        const double along = cblas_ddot((int)size, mc_row(factor, k), 1, probe, 1);
        for (size_t j = 0; j < size; j++)
            order[j].key -= along * mc_row(factor, k)[j];
    }
    if (mc_kernel_holds_matrix(job->kernel) &&
        job->pivoted->residual <= small_residual * job->pivoted->trace) {
        const gsl_matrix column = mc_view(probe, size, 1);
        MC_AUTO_MATRIX gsl_matrix *product =
            mc_kernel_times(job->kernel, job->items, &column, context);
        if (product == NULL)
            return context->status;
        for (size_t j = 0; j < size; j++)
            order[j].key += *mc_row(product, mc_at(job->items, j));
    }
    qsort(order, size, sizeof *order, by_key);
    return MC_OK;
}

/* Sets the positions of all the items, or of MC_AUDITED if they are more. Repeats of an item have
 * one key, and count once at the ends. */
static mc_status choose(const audit *job, size_t *positions, mc_context *context)
{
    const size_t size = job->items.count;
    if (size <= MC_AUDITED) {
        for (size_t i = 0; i < size; i++)
            positions[i] = i;
        return MC_OK;
    }
    MC_AUTO keyed *order = mc_allocate(size, sizeof *order, context);
    if (order == NULL)
        return MC_NO_MEMORY;
    MC_TRY(order_items(job, order, context));
    for (size_t i = 0; i < MC_AUDITED / 2; i++)
        *positions++ = order[i * size / (MC_AUDITED / 2)].position;
    size_t distinct = 1;
    for (size_t i = 1; i < size; i++)
        if (order[i].key != order[distinct - 1].key)
            order[distinct++] = order[i];
    for (size_t i = 0; i < AT_EACH_END; i++) {
        *positions++ = order[i % distinct].position;
        *positions++ = order[distinct - 1 - i % distinct].position;
    }
    return MC_OK;
}

static mc_status audit_pairs(audit *job, mc_context *context)
{
    const gsl_matrix *factor = job->pivoted->factor;
    const size_t count = mc_min(job->items.count, MC_AUDITED);
    size_t positions[MC_AUDITED] = {0}, items[MC_AUDITED];
    MC_TRY(choose(job, positions, context));
    MC_AUTO_MATRIX gsl_matrix *square = mc_matrix_new(count, count, context);
    MC_AUTO_MATRIX gsl_matrix *columns = mc_matrix_new(factor->size1, count, context);
    if (square == NULL || columns == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        items[i] = mc_at(job->items, positions[i]);
    for (size_t k = 0; k < factor->size1; k++)
        for (size_t i = 0; i < count; i++)
            mc_row(columns, k)[i] = mc_row(factor, k)[positions[i]];
    const mc_index chosen = mc_list(items, count);
    MC_TRY(mc_kernel_fill_all(job->kernel, chosen, chosen, square, context));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            double *row = mc_row(square, i);
            job->farthest =
                fmax(job->farthest, fabs((row[i] - row[j]) + (mc_row(square, j)[j] - row[j])));
            row[j] = mc_center_entry(job->centering, row[j], positions[i], positions[j]);
        }
    if (factor->size1 > 0)
        gsl_blas_dsyrk(CblasLower, CblasTrans, -1, columns, 1, square);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            const double bound =
                sqrt(job->diagonal[positions[i]]) * sqrt(job->diagonal[positions[j]]);
            job->excess = fmax(job->excess, fabs(mc_row(square, i)[j]) - bound);
        }
    return MC_OK;
}

static double tolerance(const audit *job)
{
    const mc_pivoted *pivoted = job->pivoted;
    const double error = mc_rounding_of_entry(&pivoted->rounding, pivoted->scale);
    return harmless * pivoted->scale +
           fmin(of_scale * pivoted->scale, of_distances * job->farthest) +
           fmax(pivoted->growth * error, mc_elimination_error(error, pivoted->scale));
}

mc_status mc_pivot_audit(const mc_kernel *kernel, mc_index items, const double *means,
                         const mc_pivoted *pivoted, double *excess, mc_context *context)
{
    MC_AUTO double *diagonal = mc_allocate(items.count, sizeof *diagonal, context);
    if (diagonal == NULL)
        return MC_NO_MEMORY;
    audit job = {kernel, items, mc_centering_of(means, items.count), pivoted, .diagonal = diagonal};
    MC_TRY(audit_diagonal(&job, context));
    MC_TRY(audit_pairs(&job, context));
    *excess = 0;
    if (job.excess <= fmax(tolerance(&job), mc_array_largest(diagonal, items.count)))
        return MC_OK;
    if (mc_kernel_holds_matrix(kernel) && job.excess <= slight * job.farthest)
        mc_note(context, "the kernel is slightly indefinite, as when saved with few digits, so its "
                         "factor only approximates it");
    else
        *excess = job.excess;
    return MC_OK;
}

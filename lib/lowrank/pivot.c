/* A block of candidates is drawn at once and thinned by rejection (Epperly, Tropp and Webber 2024),
 * which gives the pivots the distribution that they would have one by one, at the speed of GEMM. */
#include "lowrank/pivot.h"

#include "base/array.h"
#include "base/parallel.h"
#include "base/random.h"
#include "gram/centering.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The candidates that are drawn at once, and the columns of F that a thread takes at once. */
enum { BLOCK = 96, SLICE = 512 };

/* As shares of the largest diagonal entry: a residual below the first counts as 0, and one below
 * minus the second shows that the kernel is indefinite. */
static const double zero_tolerance = 1e-13, negative_tolerance = 1e-6;

/* Elimination magnifies the errors of rounded entries at least so many times. The estimate is
 * raised if a negative diagonal entry shows more. */
static const double min_growth = 8;

typedef struct {
    const mc_kernel *kernel;
    mc_index items;
    const mc_pivot_options *options;
    mc_pivoted *result; /* its factor is allocated for max_rank rows */
    gsl_rng *random;
    double *squares;      /* the diagonal of K, not centred */
    double *diagonal;     /* of K - F'F */
    double *cumulative;   /* its cumulative sums, after a first 0 */
    gsl_matrix *square;   /* K - F'F on the candidates */
    gsl_matrix *gathered; /* their columns of F */
    mc_centering centering;
    size_t positions[BLOCK]; /* of the candidates in the index */
} factoring;

static bool is_negligible(const factoring *job, size_t position, double residual)
{
    return !(residual > zero_tolerance * job->result->scale &&
             residual > job->result->growth *
                            mc_rounding_of_entry(&job->result->rounding, job->squares[position]));
}

/* Fills the first candidates' rows of K, centred if so asked. The columns are given both as
 * positions in the index and as items. */
static mc_status fill(const factoring *job, mc_index positions, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    size_t rows[BLOCK];
    for (size_t i = 0; i < tile->size1; i++)
        rows[i] = mc_at(job->items, job->positions[i]);
    MC_TRY(mc_kernel_fill_all(job->kernel, mc_list(rows, tile->size1), columns, tile, context));
    mc_center_tile(job->centering, mc_list(job->positions, tile->size1), positions, tile);
    return MC_OK;
}

static gsl_matrix gather(const factoring *job, size_t count)
{
    const gsl_matrix *factor = job->result->factor;
    for (size_t k = 0; k < factor->size1; k++)
        for (size_t i = 0; i < count; i++)
            mc_row(job->gathered, k)[i] = mc_row(factor, k)[job->positions[i]];
    return mc_part(job->gathered, 0, 0, factor->size1, count);
}

/* Draws candidates in proportion to the residual diagonal, and sets their square. */
static mc_status propose(factoring *job, mc_context *context)
{
    size_t items[BLOCK];
    for (size_t i = 0; i < BLOCK; i++) {
        const double point = gsl_rng_uniform(job->random) * job->result->residual;
        job->positions[i] = gsl_interp_bsearch(job->cumulative, point, 0, job->items.count);
        items[i] = mc_at(job->items, job->positions[i]);
    }
    MC_TRY(fill(job, mc_list(job->positions, BLOCK), mc_list(items, BLOCK), job->square, context));
    const gsl_matrix known = gather(job, BLOCK);
    gsl_blas_dsyrk(CblasLower, CblasTrans, -1, &known, 1, job->square);
    return MC_OK;
}

static void eliminate(gsl_matrix *square, size_t pivot)
{
    const double root = sqrt(mc_row(square, pivot)[pivot]);
    mc_row(square, pivot)[pivot] = root;
    for (size_t i = pivot + 1; i < square->size1; i++) {
        double *row = mc_row(square, i);
        row[pivot] /= root;
        for (size_t j = pivot + 1; j <= i; j++)
            row[j] -= row[pivot] * mc_row(square, j)[pivot];
    }
}

/* Moves the accepted candidates to the front, with their Cholesky factor in the square's corner,
 * and counts them. The first is always either accepted or found to be negligible. */
static size_t accept_or_reject(factoring *job)
{
    const size_t capacity = job->options->max_rank - job->result->factor->size1;
    size_t kept[BLOCK], count = 0;
    for (size_t i = 0; i < BLOCK && count < capacity; i++) {
        const double current = mc_row(job->square, i)[i];
        double *drawn = &job->diagonal[job->positions[i]];
        if (is_negligible(job, job->positions[i], current) || *drawn == 0) {
            *drawn = 0;
        } else if (count == 0 || gsl_rng_uniform(job->random) * *drawn < current) {
            eliminate(job->square, i);
            kept[count++] = i;
            *drawn = 0;
        }
    }
    for (size_t i = 0; i < count; i++) {
        job->positions[i] = job->positions[kept[i]];
        for (size_t j = 0; j <= i; j++)
            mc_row(job->square, i)[j] = mc_row(job->square, kept[i])[kept[j]];
    }
    return count;
}

/* The kernel's rows for some accepted pivots, on their way to being rows of F. */
typedef struct {
    const factoring *job;
    gsl_matrix rows, known;
} extension;

static mc_status extend_slice(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    (void)context;
    const extension *next = data;
    const gsl_matrix *factor = next->job->result->factor;
    const size_t count = next->rows.size1, first = step * SLICE;
    const size_t width = mc_min(SLICE, factor->size2 - first);
    const gsl_matrix above = mc_part(factor, 0, first, factor->size1, width);
    const gsl_matrix corner = mc_part(next->job->square, 0, 0, count, count);
    gsl_matrix rows = mc_part(&next->rows, 0, first, count, width);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, -1, &next->known, &above, 1, &rows);
    gsl_blas_dtrsm(CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, &corner, &rows);
    double *diagonal = next->job->diagonal + first;
    for (size_t i = 0; i < count; i++) {
        const double *row = mc_row(&rows, i);
        for (size_t j = 0; j < width; j++)
            diagonal[j] -= diagonal[j] > 0 ? row[j] * row[j] : 0;
    }
    return MC_OK;
}

static mc_status extend(const factoring *job, size_t count, mc_context *context)
{
    gsl_matrix *factor = job->result->factor;
    extension next = {job, mc_part(factor, factor->size1, 0, count, factor->size2),
                      gather(job, count)};
    MC_TRY(fill(job, mc_range(0, job->items.count), job->items, &next.rows, context));
    const mc_loop loop = {NULL, mc_parts(factor->size2, SLICE), extend_slice, .data = &next};
    MC_TRY(mc_parallel(&loop, context));
    for (size_t i = 0; i < count; i++)
        job->result->pivots[factor->size1++] = job->positions[i];
    return MC_OK;
}

static void check_negatives(const factoring *job)
{
    mc_pivoted *result = job->result;
    for (size_t i = 0; i < job->items.count; i++) {
        if (job->diagonal[i] >= 0)
            continue;
        const double depth = -job->diagonal[i];
        const double error = mc_rounding_of_entry(&result->rounding, job->squares[i]);
        result->depth = fmax(result->depth, depth);
        if (depth <= mc_elimination_error(error, result->scale))
            result->growth = fmax(result->growth, 2 * depth / error);
        else
            result->indefinite |= !(depth <= negative_tolerance * result->scale);
    }
}

static void sum_residuals(const factoring *job)
{
    mc_pivoted *result = job->result;
    const double *weights = job->options->weights;
    check_negatives(job);
    double sum = 0;
    for (size_t i = 0; i < job->items.count; i++) {
        if (is_negligible(job, i, job->diagonal[i]))
            job->diagonal[i] = 0;
        sum += weights != NULL ? weights[i] * job->diagonal[i] : job->diagonal[i];
        job->cumulative[i + 1] = sum;
    }
    result->residual = sum;
}

static mc_status start(factoring *job, mc_context *context)
{
    const size_t size = job->items.count;
    const double *means = job->options->means;
    MC_TRY(mc_kernel_diagonal(job->kernel, job->items, job->diagonal, context));
    memcpy(job->squares, job->diagonal, size * sizeof *job->squares);
    if (job->options->rounding != NULL)
        job->result->rounding = *job->options->rounding;
    else
        MC_TRY(mc_kernel_rounding(job->kernel, &job->result->rounding, context));
    job->result->growth = min_growth;
    job->result->scale = mc_array_largest(job->diagonal, size);
    if (means != NULL)
        job->result->scale = fmax(job->result->scale, mc_array_largest(means, size));
    job->centering = mc_centering_of(means, size);
    for (size_t i = 0; i < size; i++)
        job->diagonal[i] = mc_center_entry(job->centering, job->diagonal[i], i, i);
    sum_residuals(job);
    job->result->trace = job->result->residual;
    if (!isfinite(job->result->trace))
        return mc_fail(context, MC_BAD_DATA,
                       "the kernel's trace overflows a double; scale or normalise the kernel");
    return MC_OK;
}

mc_status mc_pivot(const mc_kernel *kernel, mc_index items, const mc_pivot_options *options,
                   mc_pivoted *result, mc_context *context)
{
    const size_t max_rank = mc_min(options->max_rank, items.count);
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    MC_AUTO double *diagonal = mc_allocate(items.count, sizeof *diagonal, context);
    MC_AUTO double *squares = mc_allocate(items.count, sizeof *squares, context);
    MC_AUTO double *cumulative = mc_allocate(items.count + 1, sizeof *cumulative, context);
    MC_AUTO_MATRIX gsl_matrix *square = mc_matrix_new(BLOCK, BLOCK, context);
    MC_AUTO_MATRIX gsl_matrix *gathered = mc_matrix_new(max_rank, BLOCK, context);
    result->pivots = mc_allocate(max_rank, sizeof *result->pivots, context);
    result->factor = mc_matrix_new(max_rank, items.count, context);
    if (random == NULL || diagonal == NULL || squares == NULL || cumulative == NULL ||
        square == NULL || gathered == NULL || result->pivots == NULL || result->factor == NULL)
        return context->status;
    result->factor->size1 = 0;
    factoring job = {kernel,  items,    options,    result, random,
                     squares, diagonal, cumulative, square, gathered};
    MC_BLAS_THREADS(1);
    MC_TRY(start(&job, context));
    const double tolerance = options->tolerance * (options->relative ? result->trace : 1);
    while (result->factor->size1 < options->max_rank && !result->indefinite &&
           result->residual > fmax(tolerance, 0)) {
        MC_TRY(propose(&job, context));
        const size_t count = accept_or_reject(&job);
        if (count > 0)
            MC_TRY(extend(&job, count, context));
        sum_residuals(&job);
    }
    return MC_OK;
}

gsl_matrix *mc_pivot_inverse(const mc_pivoted *pivoted, mc_context *context)
{
    const size_t count = pivoted->factor->size1;
    MC_AUTO_MATRIX gsl_matrix *upper = mc_matrix_new(count, count, context);
    gsl_matrix *inverse = upper != NULL ? mc_matrix_new(count, count, context) : NULL;
    if (inverse == NULL || count == 0)
        return inverse;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            mc_row(upper, i)[j] = mc_row(pivoted->factor, i)[pivoted->pivots[j]];
    gsl_matrix_set_identity(inverse);
    gsl_blas_dtrsm(CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, 1, upper, inverse);
    return inverse;
}

void mc_pivoted_clear(mc_pivoted *pivoted)
{
    free(pivoted->pivots);
    gsl_matrix_free(pivoted->factor);
    *pivoted = (mc_pivoted){0};
}

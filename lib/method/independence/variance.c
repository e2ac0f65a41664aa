#include "method/independence/variance.h"

#include "base/array.h"
#include "base/parallel.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/independence/factor.h"
#include "method/independence/sweep.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_interp.h>
#include <math.h>

enum { TILE = 64, TILES_A_ROUND = 128 };

/* A difference under this share of its terms has lost too many digits. */
static const double CANCELLED = 1e-8;

/* Sampling ends at this relative standard error. That is trusted once the terms, each at most 1,
 * have such a sum, for then no rare ones can matter. */
static const double SAMPLING_ERROR = 0.01, LEAST_SAMPLED_SUM = 400;

typedef struct {
    mc_scaled_factor x, y;
    const double *diagonal; /* A_ii B_ii */
    gsl_matrix *workspace;  /* a row for each worker */
    double *sums;           /* for each step */
    const size_t *drawn;    /* the rows, then the columns, of each sampled tile */
} summing;

double *mc_scaled_diagonal(mc_scaled_factor x, mc_context *context)
{
    double *diagonal = mc_allocate(x.rows->size2, sizeof *diagonal, context);
    if (diagonal != NULL)
        mc_add_column_squares(x.rows, 1 / x.trace, diagonal);
    return diagonal;
}

/* The entrywise product of A and B has a factor W, with a row for each product of two rows. */
static mc_status add_products(const void *data, mc_index items, gsl_matrix *band, gsl_matrix *sums,
                              mc_context *context)
{
    (void)context;
    const summing *job = data;
    const gsl_matrix *x = job->x.rows, *y = job->y.rows;
    const double scale = 1 / (sqrt(job->x.trace) * sqrt(job->y.trace));
    for (size_t k = 0; k < band->size1; k++) {
        const double *left = mc_row(x, k / y->size1) + items.first;
        const double *right = mc_row(y, k % y->size1) + items.first;
        double *row = mc_row(band, k);
#pragma omp simd
        for (size_t i = 0; i < items.count; i++)
            row[i] = scale * left[i] * right[i];
    }
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, band, 1, sums);
    return MC_OK;
}

/* W'W and WW' have one sum of squares. This and the next way leave the sum alone if they fail. */
static mc_status sum_by_products(const summing *job, double *sum, mc_context *context)
{
    const size_t size = job->x.rows->size2, rank = job->x.rows->size1 * job->y.rows->size1;
    MC_AUTO_MATRIX gsl_matrix *scatter = mc_matrix_zeros(rank, rank, context);
    if (scatter == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_sweep_items(&(mc_sweep){"testing", size, rank, add_products, job}, scatter, context));
    mc_mirror_lower(scatter);
    const double of_diagonal = cblas_ddot((int)size, job->diagonal, 1, job->diagonal, 1);
    const double others = mc_sum_of_squares(scatter) - of_diagonal;
    if (others > CANCELLED * of_diagonal)
        *sum = others;
    return MC_OK;
}

/* A worker has two tiles, and then the columns of a factor for the two sides of one. */
static gsl_matrix *workspace_new(const summing *job, mc_context *context)
{
    const size_t rank = mc_max(job->x.rows->size1, job->y.rows->size1);
    return mc_matrix_new(context->threads, 2 * (TILE + rank) * TILE, context);
}

static gsl_matrix columns_of(const gsl_matrix *factor, mc_index items, double *workspace)
{
    if (items.list == NULL)
        return mc_part(factor, 0, items.first, factor->size1, items.count);
    for (size_t k = 0; k < factor->size1; k++)
        for (size_t i = 0; i < items.count; i++)
            workspace[k * items.count + i] = mc_row(factor, k)[items.list[i]];
    return mc_view(workspace, factor->size1, items.count);
}

static gsl_matrix fill_tile(mc_scaled_factor x, mc_index rows, mc_index columns, double *entries,
                            double *workspace)
{
    const gsl_matrix left = columns_of(x.rows, rows, workspace);
    const gsl_matrix right = columns_of(x.rows, columns, workspace + x.rows->size1 * TILE);
    gsl_matrix tile = mc_view(entries, rows.count, columns.count);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1 / x.trace, &left, &right, 0, &tile);
    return tile;
}

/* A tile of the terms A_ij B_ij. */
static gsl_matrix fill_terms(const summing *job, mc_index rows, mc_index columns, size_t worker)
{
    const size_t area = (size_t)TILE * TILE;
    double *own = mc_row(job->workspace, worker);
    const gsl_matrix a = fill_tile(job->x, rows, columns, own, own + 2 * area);
    const gsl_matrix b = fill_tile(job->y, rows, columns, own + area, own + 2 * area);
#pragma omp simd
    for (size_t i = 0; i < rows.count * columns.count; i++)
        a.data[i] *= b.data[i];
    return a;
}

static mc_status sum_sampled_tile(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)context;
    const summing *job = data;
    const size_t *rows = job->drawn + 2 * step * TILE, *columns = rows + TILE;
    const gsl_matrix terms = fill_terms(job, mc_list(rows, TILE), mc_list(columns, TILE), worker);
    double sum = 0;
    for (size_t j = 0; j < TILE; j++) {
        double of_column = 0;
        for (size_t i = 0; i < TILE; i++) {
            const double term = rows[i] != columns[j] ? mc_row(&terms, i)[j] : 0;
            of_column += term * term / job->diagonal[rows[i]];
        }
        sum += of_column / job->diagonal[columns[j]];
    }
    job->sums[step] = sum;
    return MC_OK;
}

/* With d_i = A_ii B_ii, no square is above d_i d_j. So items are drawn in proportion to d, and the
 * squares divided by that bound. No few pairs then decide the mean, however long the tails. */
static mc_status sum_by_sample(summing *job, double *sum, mc_context *context)
{
    const size_t size = job->x.rows->size2, draws = (size_t)2 * TILES_A_ROUND * TILE;
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    MC_AUTO double *cumulative = mc_allocate(size + 1, sizeof *cumulative, context);
    MC_AUTO size_t *drawn = mc_allocate(draws, sizeof *drawn, context);
    if (random == NULL || cumulative == NULL || drawn == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < size; i++)
        cumulative[i + 1] = cumulative[i] + job->diagonal[i];
    job->drawn = drawn;
    const double whole = cumulative[size], most = pow((double)size / TILE, 2) / 8;
    double total = 0, squares = 0;
    for (size_t tiles = TILES_A_ROUND; whole > 0 && (double)(tiles - TILES_A_ROUND) < most;
         tiles += TILES_A_ROUND) {
        for (size_t k = 0; k < draws; k++)
            drawn[k] = gsl_interp_bsearch(cumulative, gsl_rng_uniform(random) * whole, 0, size);
        const mc_loop loop = {NULL, TILES_A_ROUND, sum_sampled_tile, .data = job};
        MC_TRY(mc_parallel(&loop, context));
        total += mc_array_sum(job->sums, TILES_A_ROUND);
        squares += cblas_ddot(TILES_A_ROUND, job->sums, 1, job->sums, 1);
        const double variance = squares - total * total / (double)tiles;
        if (total >= LEAST_SAMPLED_SUM && variance <= pow(SAMPLING_ERROR * total, 2)) {
            *sum = whole * whole * total / (double)(tiles * TILE * TILE);
            break;
        }
    }
    return MC_OK;
}

static mc_status sum_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)context;
    const summing *job = data;
    const mc_index items = mc_range(0, job->x.rows->size2);
    const mc_index rows = mc_slice(items, step * TILE, TILE);
    job->sums[step] = 0;
    for (size_t first = 0; first <= rows.first; first += TILE) {
        const gsl_matrix terms = fill_terms(job, rows, mc_slice(items, first, TILE), worker);
        for (size_t i = 0; first == rows.first && i < rows.count; i++)
            for (size_t j = i; j < terms.size2; j++)
                mc_row(&terms, i)[j] = 0;
        const gsl_matrix all = mc_view(terms.data, 1, terms.size1 * terms.size2);
        job->sums[step] += mc_sum_of_squares(&all);
    }
    return MC_OK;
}

/* The sum of the squares of the terms off the diagonal. */
static mc_status sum_squares(summing job, mc_summation way, double *sum, mc_context *context)
{
    *sum = NAN;
    if (way == MC_BY_PRODUCTS)
        MC_TRY(sum_by_products(&job, sum, context));
    if (!isnan(*sum))
        return MC_OK;
    const size_t bands = mc_parts(job.x.rows->size2, TILE);
    MC_AUTO_MATRIX gsl_matrix *workspace = workspace_new(&job, context);
    MC_AUTO double *sums = mc_allocate(mc_max(bands, TILES_A_ROUND), sizeof *sums, context);
    if (workspace == NULL || sums == NULL)
        return MC_NO_MEMORY;
    job.workspace = workspace;
    job.sums = sums;
    if (way == MC_BY_SAMPLE)
        MC_TRY(sum_by_sample(&job, sum, context));
    if (!isnan(*sum))
        return MC_OK;
    MC_TRY(mc_parallel(&(mc_loop){"testing", bands, sum_band, .data = &job}, context));
    *sum = 2 * mc_array_sum(sums, bands);
    return MC_OK;
}

/* Products serve if they cost an item no more than its pairs with at most MC_FEW_ITEMS others. */
mc_summation mc_cheapest_summation(const gsl_matrix *x_rows, const gsl_matrix *y_rows)
{
    const size_t size = x_rows->size2, rank = x_rows->size1 * y_rows->size1;
    if (rank * rank <= mc_min(size, MC_FEW_ITEMS) * (x_rows->size1 + y_rows->size1))
        return MC_BY_PRODUCTS;
    return size > MC_FEW_ITEMS ? MC_BY_SAMPLE : MC_BY_PAIRS;
}

mc_status mc_residual_moments(mc_scaled_factor x, mc_scaled_factor y, mc_summation way,
                              mc_null_moments *null, mc_context *context)
{
    const size_t size = x.rows->size2;
    MC_AUTO double *diagonal = mc_scaled_diagonal(x, context);
    MC_AUTO double *of_y = mc_scaled_diagonal(y, context);
    if (diagonal == NULL || of_y == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < size; i++)
        diagonal[i] *= of_y[i];
    double squares = 0;
    MC_TRY(sum_squares((summing){x, y, diagonal}, way, &squares, context));
    *null = (mc_null_moments){mc_array_sum(diagonal, size), 2 * squares};
    return MC_OK;
}

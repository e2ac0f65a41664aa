/* The triangle is cut into bands of rows, each as wide as it takes to hold its diagonal. */
#include "method/gram.h"

#include "base/array.h"
#include "base/parallel.h"
#include "method/gram_simd.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A tile stays in the cache between being computed and being used. */
enum { BAND_ROWS = 32, TILE_COLUMNS = 32 * BAND_ROWS };

enum { LEAST_SHARES = 16, ENTRIES_WORTH_A_SHARE = 1 << 18, VECTORS_WORTH_GEMM = 6 };

/* What a process holds besides: code, stacks, the buffers of BLAS and a modest input. */
enum { PROGRAM_BYTES = 40 << 20 };

static mc_index band_rows(const mc_gram *gram, size_t band)
{
    return mc_slice(mc_range(0, gram->size), band * BAND_ROWS, BAND_ROWS);
}

static size_t entries_before(size_t band)
{
    return band * (band + 1) / 2 * BAND_ROWS * BAND_ROWS;
}

/* Where a band is kept; its data is NULL if nowhere. */
static gsl_matrix kept_band(const mc_gram *gram, size_t band)
{
    const mc_index rows = band_rows(gram, band);
    const size_t width = rows.first + rows.count;
    const gsl_matrix *stored = mc_kernel_stored(gram->kernel);
    if (stored != NULL)
        return mc_part(stored, rows.first, 0, rows.count, width);
    return mc_view(band < gram->held_bands ? gram->held + entries_before(band) : NULL, rows.count,
                   width);
}

/* Bands are dealt out to shares, whose sums join the total in turn, so that the order of additions
 * does not depend on which thread is faster. */
typedef struct {
    const mc_gram *gram;
    const gsl_matrix *vectors;
    size_t shares;
    gsl_matrix *sums; /* for each worker, a row for each vector */
    gsl_matrix *total;
    gsl_matrix *scratch; /* a tile for each worker */
    double *diagonal;    /* NULL after the first pass, which finds this and the next */
    double *largest;     /* for each band */
} pass;

/* The columns of a tile from rows.first on, if it has any, are the band's square on the diagonal.
 */
static void add_tile(const gsl_matrix *tile, mc_index rows, size_t column, const double *vector,
                     double *product)
{
    const size_t before = mc_min(tile->size2, rows.first - column);
    const gsl_matrix below = mc_part(tile, 0, 0, rows.count, before);
    mc_add_mirrored_product(&below, rows.first, column, vector, product);
    for (size_t i = 0; before < tile->size2 && i < rows.count; i++) {
        const size_t row = rows.first + i;
        const gsl_matrix beside = mc_part(tile, i, before, 1, i);
        mc_add_mirrored_product(&beside, row, rows.first, vector, product);
        product[row] += mc_row(tile, i)[before + i] * vector[row];
    }
}

/* The same for a block of vectors, in rows. */
static void add_tile_to_block(const gsl_matrix *tile, mc_index rows, size_t column,
                              const gsl_matrix *vectors, gsl_matrix *products)
{
    const size_t count = vectors->size1, before = mc_min(tile->size2, rows.first - column);
    if (count < VECTORS_WORTH_GEMM) {
        for (size_t v = 0; v < count; v++)
            add_tile(tile, rows, column, mc_row(vectors, v), mc_row(products, v));
        return;
    }
    const gsl_matrix across = mc_part(vectors, 0, column, count, tile->size2);
    gsl_matrix own = mc_part(products, 0, rows.first, count, rows.count);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &across, tile, 1, &own);
    const gsl_matrix down = mc_part(vectors, 0, rows.first, count, rows.count);
    const gsl_matrix below = mc_part(tile, 0, 0, rows.count, before);
    gsl_matrix mirrored = mc_part(products, 0, column, count, before);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &down, &below, 1, &mirrored);
}

static void survey_tile(const pass *job, const gsl_matrix *tile, size_t band, size_t column)
{
    for (size_t i = 0; i < tile->size1; i++) {
        const size_t row = band * BAND_ROWS + i;
        job->largest[band] =
            fmax(job->largest[band], mc_array_largest(mc_row(tile, i), tile->size2));
        if (row - column < tile->size2)
            job->diagonal[row] = mc_row(tile, i)[row - column];
    }
}

static mc_status add_band(const pass *job, size_t band, size_t worker, mc_context *context)
{
    const mc_kernel *kernel = job->gram->kernel;
    const mc_index rows = band_rows(job->gram, band);
    const gsl_matrix kept = kept_band(job->gram, band);
    const size_t count = job->vectors->size1;
    const bool first_pass = job->diagonal != NULL;
    const bool ready = mc_kernel_stored(kernel) != NULL || (kept.data != NULL && !first_pass);
    const size_t width = ready && count == 1 && !first_pass ? kept.size2 : TILE_COLUMNS;
    gsl_matrix sums = mc_part(job->sums, worker * count, 0, count, job->gram->size);
    for (size_t j = 0; j < kept.size2; j += width) {
        const mc_index columns = mc_slice(mc_range(0, kept.size2), j, width);
        gsl_matrix tile = kept.data != NULL
                              ? mc_part(&kept, 0, j, rows.count, columns.count)
                              : mc_view(mc_row(job->scratch, worker), rows.count, columns.count);
        if (!ready)
            MC_TRY(mc_kernel_fill(kernel, rows, columns, &tile, context));
        if (first_pass)
            survey_tile(job, &tile, band, j);
        add_tile_to_block(&tile, rows, j, job->vectors, &sums);
    }
    return MC_OK;
}

static mc_status add_share(void *data, size_t share, size_t worker, mc_context *context)
{
    const pass *job = data;
    const size_t count = job->vectors->size1, bands = mc_parts(job->gram->size, BAND_ROWS);
    memset(mc_row(job->sums, worker * count), 0, count * job->gram->size * sizeof(double));
    for (size_t dealt = share; dealt < bands; dealt += job->shares)
        MC_TRY(add_band(job, bands - 1 - dealt, worker, context));
    return MC_OK;
}

static mc_status join_share(void *data, size_t share, size_t worker, mc_context *context)
{
    (void)share;
    (void)context;
    const pass *job = data;
    const size_t count = job->vectors->size1;
    const gsl_matrix sums = mc_part(job->sums, worker * count, 0, count, job->gram->size);
    gsl_matrix_add(job->total, &sums);
    return MC_OK;
}

size_t mc_gram_copies(const mc_context *context)
{
    return context->threads + 1;
}

static mc_status run_pass(pass *job, gsl_matrix *products, mc_context *context)
{
    const size_t size = job->gram->size, count = job->vectors->size1;
    const bool first_pass = job->diagonal != NULL;
    const double cost =
        first_pass ? mc_kernel_cost(job->gram->kernel) : 1 + mc_gram_recomputing_cost(job->gram);
    job->shares = (size_t)fmin((double)mc_max(LEAST_SHARES, 2 * context->threads),
                               1 + cost * (double)(size * size) / ENTRIES_WORTH_A_SHARE);
    const size_t workers = mc_min(context->threads, job->shares);
    MC_AUTO_MATRIX gsl_matrix *sums = mc_matrix_new(workers * count, size, context);
    MC_AUTO_MATRIX gsl_matrix *total = mc_matrix_new(count, size, context);
    MC_AUTO_MATRIX gsl_matrix *scratch =
        mc_matrix_new(workers, BAND_ROWS * mc_min(TILE_COLUMNS, size), context);
    if (sums == NULL || total == NULL || scratch == NULL)
        return context->status;
    gsl_matrix_set_zero(total);
    job->sums = sums;
    job->total = total;
    job->scratch = scratch;
    const mc_loop loop = {first_pass ? "computing the kernel" : NULL, job->shares, add_share,
                          join_share, job};
    MC_TRY(mc_parallel(&loop, context));
    gsl_matrix_memcpy(products, total);
    return MC_OK;
}

void mc_subtract_mean(double *values, size_t count)
{
    mc_array_affine(values, count, 1, -mc_array_sum(values, count) / (double)count);
}

static void center_rows(gsl_matrix *matrix)
{
    for (size_t i = 0; i < matrix->size1; i++)
        mc_subtract_mean(mc_row(matrix, i), matrix->size2);
}

mc_status mc_gram_multiply(const mc_gram *gram, const gsl_matrix *vectors, gsl_matrix *products,
                           mc_context *context)
{
    gsl_matrix_memcpy(products, vectors);
    if (gram->centered)
        center_rows(products);
    pass job = {.gram = gram, .vectors = products};
    MC_TRY(run_pass(&job, products, context));
    if (gram->centered)
        center_rows(products);
    return MC_OK;
}

static mc_status multiply_vector(void *data, const double *vector, double *product,
                                 mc_context *context)
{
    const mc_gram *gram = data;
    const gsl_matrix operand = gsl_matrix_const_view_array(vector, 1, gram->size).matrix;
    gsl_matrix result = mc_view(product, 1, gram->size);
    return mc_gram_multiply(gram, &operand, &result, context);
}

mc_operator mc_gram_operator(mc_gram *gram)
{
    return (mc_operator){gram->size, (double)gram->size * gram->largest, multiply_vector, gram};
}

static mc_status multiply_block(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                                mc_context *context)
{
    return mc_gram_multiply(data, vectors, products, context);
}

mc_block_operator mc_gram_block_operator(mc_gram *gram)
{
    return (mc_block_operator){gram->size, (double)gram->size * gram->largest, multiply_block,
                               gram};
}

mc_status mc_gram_triangle(const mc_gram *gram, gsl_matrix *matrix, mc_context *context)
{
    for (size_t band = 0; band < mc_parts(gram->size, BAND_ROWS); band++) {
        const mc_index rows = band_rows(gram, band);
        const gsl_matrix kept = kept_band(gram, band);
        gsl_matrix part = mc_part(matrix, rows.first, 0, kept.size1, kept.size2);
        if (kept.data != NULL)
            gsl_matrix_memcpy(&part, &kept);
        else
            MC_TRY(mc_kernel_fill_all(gram->kernel, rows, mc_range(0, kept.size2), &part, context));
    }
    for (size_t i = 0; gram->centered && i < gram->size; i++)
        for (size_t j = 0; j <= i; j++)
            mc_row(matrix, i)[j] =
                (mc_row(matrix, i)[j] - gram->means[j]) - (gram->means[i] - gram->mean);
    return MC_OK;
}

double mc_gram_budget(const mc_context *context)
{
    const double memory = (double)context->memory;
    return memory - fmax(memory / 10, fmin(memory / 2, PROGRAM_BYTES));
}

/* How many of the first bands fit beside the spare bytes. */
static size_t bands_that_fit(size_t bands, double spare_bytes, const mc_context *context)
{
    const double room = (mc_gram_budget(context) - spare_bytes) / sizeof(double);
    while (bands > 0 && (double)entries_before(bands) > room)
        bands--;
    return bands;
}

static mc_status make_room(mc_gram *gram, double spare_bytes, mc_context *context)
{
    if (mc_kernel_stored(gram->kernel) == NULL)
        gram->held_bands = bands_that_fit(mc_parts(gram->size, BAND_ROWS), spare_bytes, context);
    gram->held = mc_allocate_raw(entries_before(gram->held_bands), sizeof(double), context);
    return gram->held != NULL ? MC_OK : context->status;
}

void mc_gram_spare(mc_gram *gram, double spare_bytes, const mc_context *context)
{
    const size_t bands = bands_that_fit(gram->held_bands, spare_bytes, context);
    if (bands == gram->held_bands)
        return;
    double *shrunk = realloc(gram->held, mc_max(entries_before(bands), 1) * sizeof(double));
    if (shrunk == NULL)
        free(gram->held);
    gram->held = shrunk;
    gram->held_bands = shrunk != NULL ? bands : 0;
}

double mc_gram_recomputing_cost(const mc_gram *gram)
{
    if (mc_kernel_stored(gram->kernel) != NULL)
        return 0;
    const double all = (double)entries_before(mc_parts(gram->size, BAND_ROWS));
    return mc_kernel_cost(gram->kernel) * (1 - (double)entries_before(gram->held_bands) / all);
}

/* The first pass fills the held bands, and finds the means as the product with 1/n. */
static mc_status survey(mc_gram *gram, mc_context *context)
{
    const size_t size = gram->size, bands = mc_parts(size, BAND_ROWS);
    MC_AUTO double *diagonal = mc_allocate(size, sizeof *diagonal, context);
    MC_AUTO double *largest = mc_allocate(bands, sizeof *largest, context);
    gram->means = mc_allocate(size, sizeof *gram->means, context);
    if (diagonal == NULL || largest == NULL || gram->means == NULL)
        return context->status;
    gsl_matrix means = mc_view(gram->means, 1, size);
    gsl_matrix_set_all(&means, 1 / (double)size);
    pass job = {.gram = gram, .vectors = &means, .diagonal = diagonal, .largest = largest};
    MC_TRY(run_pass(&job, &means, context));
    gram->largest = mc_array_largest(largest, bands);
    if (!isfinite(4 * (double)size * gram->largest))
        return mc_fail(context, MC_BAD_DATA,
                       "sums of kernel values as large as %g overflow a double; "
                       "scale or normalise the kernel",
                       gram->largest);
    gram->mean = mc_array_sum(gram->means, size) / (double)size;
    for (size_t i = 0; gram->centered && i < size; i++)
        diagonal[i] -= gram->means[i];
    gram->trace = mc_array_sum(diagonal, size);
    return MC_OK;
}

mc_gram *mc_gram_new(mc_kernel *kernel, bool centered, double spare_bytes, mc_context *context)
{
    if (mc_require_training(kernel, context) != MC_OK)
        return NULL;
    MC_AUTO_GRAM mc_gram *gram = mc_allocate(1, sizeof *gram, context);
    if (gram == NULL)
        return NULL;
    gram->kernel = mc_kernel_retain(centered ? mc_kernel_uncentered(kernel) : kernel);
    gram->size = mc_kernel_rows(kernel);
    gram->centered = centered;
    if (mc_kernel_prepare(gram->kernel, context) != MC_OK ||
        make_room(gram, spare_bytes, context) != MC_OK || survey(gram, context) != MC_OK)
        return NULL;
    return MC_TAKE(gram);
}

void mc_gram_free(mc_gram *gram)
{
    if (gram == NULL)
        return;
    mc_kernel_release(gram->kernel);
    free(gram->means);
    free(gram->held);
    free(gram);
}

void mc_free_gram_variable(mc_gram **variable)
{
    mc_gram_free(*variable);
}

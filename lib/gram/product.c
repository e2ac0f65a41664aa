/* An mc_gram as a symmetric operator: passes over its triangle, each of which multiplies some
 * vectors. */
#include "base/array.h"
#include "base/parallel.h"
#include "gram/bands.h"
#include "gram/product_simd.h"
#include "gram/shared/lead.h"
#include "mercer/check.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A tile stays in the cache between being computed and being used. */
enum { TILE_COLUMNS = 32 * MC_GRAM_BAND };

enum { LEAST_SHARES = 16, ENTRIES_WORTH_A_SHARE = 1 << 18 };

/* The bands are divided among a fixed number of shares. Each share's partial sums are added to the
 * total in order, so that rounding does not depend on which thread is faster. */
typedef struct {
    const mc_gram *gram;
    const gsl_matrix *vectors; /* in groups; see group_width */
    size_t ready_bands;        /* those of the filled bands that this pass need not compute */
    size_t shares;
    gsl_matrix *sums; /* for each worker, as many rows in the same groups */
    gsl_matrix *total;
    gsl_matrix *scratch; /* a tile for each worker */
    double *diagonal;    /* NULL after the first pass, which finds this and the next */
    double *largest;     /* for each band */
} pass;

/* A pass takes the vectors in panels, and the few that are left over singly. Each group lies where
 * its rows would. This gives the width of the one that begins with a given vector. */
static size_t group_width(const gsl_matrix *vectors, size_t first)
{
    return vectors->size1 - first >= MC_PANEL ? MC_PANEL : 1;
}

static void interleave(const gsl_matrix *rows, gsl_matrix *groups)
{
    for (size_t first = 0, width; first < rows->size1; first += width) {
        width = group_width(rows, first);
        double *group = mc_row(groups, first);
        for (size_t j = 0; j < rows->size2; j++)
            for (size_t v = 0; v < width; v++)
                group[j * width + v] = mc_row(rows, first + v)[j];
    }
}

static void add_groups_to_rows(const gsl_matrix *groups, gsl_matrix *rows)
{
    for (size_t first = 0, width; first < rows->size1; first += width) {
        width = group_width(rows, first);
        const double *group = mc_row(groups, first);
        for (size_t j = 0; j < rows->size2; j++)
            for (size_t v = 0; v < width; v++)
                mc_row(rows, first + v)[j] += group[j * width + v];
    }
}

/* The columns of a tile from rows.first on, if any, are the band's square on the diagonal. */
static void add_tile_to_group(const gsl_matrix *tile, mc_index rows, size_t column, size_t width,
                              bool skips_diagonal, const double *group, double *products)
{
    const mc_mirrored_product add = width == 1 ? mc_add_mirrored_product : mc_add_mirrored_panel;
    const size_t before = mc_min(tile->size2, rows.first - column);
    const gsl_matrix below = mc_part(tile, 0, 0, rows.count, before);
    add(&below, rows.first, column, group, products);
    for (size_t i = 0; before < tile->size2 && i < rows.count; i++) {
        const size_t row = rows.first + i;
        const gsl_matrix beside = mc_part(tile, i, before, 1, i);
        add(&beside, row, rows.first, group, products);
        for (size_t k = row * width; !skips_diagonal && k < (row + 1) * width; k++)
            products[k] += mc_row(tile, i)[before + i] * group[k];
    }
}

static void add_tile(const pass *job, const gsl_matrix *tile, mc_index rows, size_t column,
                     gsl_matrix *products)
{
    const gsl_matrix *groups = job->vectors;
    for (size_t first = 0, width; first < groups->size1; first += width) {
        width = group_width(groups, first);
        add_tile_to_group(tile, rows, column, width, job->gram->skips_diagonal,
                          mc_row(groups, first), mc_row(products, first));
    }
}

static void measure_tile(const pass *job, const gsl_matrix *tile, size_t band, size_t column)
{
    for (size_t i = 0; i < tile->size1; i++) {
        const size_t row = band * MC_GRAM_BAND + i;
        job->largest[band] =
            fmax(job->largest[band], mc_array_largest(mc_row(tile, i), tile->size2));
        if (row - column < tile->size2)
            job->diagonal[row] = mc_row(tile, i)[row - column];
    }
}

static mc_status add_band(const pass *job, size_t own, size_t worker, mc_context *context)
{
    const size_t band = job->gram->rank + own * job->gram->ranks;
    const mc_kernel *kernel = job->gram->kernel;
    const mc_index rows = mc_gram_band_rows(job->gram, band);
    const gsl_matrix kept = mc_gram_kept_band(job->gram, band);
    const size_t count = job->vectors->size1;
    const bool is_first = job->diagonal != NULL;
    const bool ready = mc_kernel_stored(kernel) != NULL || own < job->ready_bands;
    gsl_matrix sums = mc_part(job->sums, worker * count, 0, count, job->gram->size);
    for (size_t j = 0; j < kept.size2; j += TILE_COLUMNS) {
        const mc_index columns = mc_slice(mc_range(0, kept.size2), j, TILE_COLUMNS);
        gsl_matrix tile = kept.data != NULL
                              ? mc_part(&kept, 0, j, rows.count, columns.count)
                              : mc_view(mc_row(job->scratch, worker), rows.count, columns.count);
        if (!ready)
            MC_TRY(mc_kernel_fill(kernel, rows, columns, &tile, context));
        if (is_first)
            measure_tile(job, &tile, band, j);
        add_tile(job, &tile, rows, j, &sums);
    }
    return MC_OK;
}

static mc_status add_share(void *data, size_t share, size_t worker, mc_context *context)
{
    const pass *job = data;
    const size_t count = job->vectors->size1, bands = mc_gram_own_bands(job->gram);
    memset(mc_row(job->sums, worker * count), 0, count * job->gram->size * sizeof(double));
    for (size_t step = share; step < bands; step += job->shares)
        MC_TRY(add_band(job, bands - 1 - step, worker, context));
    return MC_OK;
}

static mc_status join_share(void *data, size_t share, size_t worker, mc_context *context)
{
    (void)share;
    (void)context;
    const pass *job = data;
    const size_t count = job->vectors->size1;
    const gsl_matrix sums = mc_part(job->sums, worker * count, 0, count, job->gram->size);
    add_groups_to_rows(&sums, job->total);
    return MC_OK;
}

size_t mc_gram_copies(const mc_context *context)
{
    return context->threads + 1;
}

/* Replaces the vectors by their products with its own bands. */
static mc_status run_pass(pass *job, gsl_matrix *vectors, mc_context *context)
{
    const size_t size = job->gram->size, count = vectors->size1;
    const bool is_first = job->diagonal != NULL;
    const double cost =
        is_first ? mc_kernel_cost(job->gram->kernel) : 1 + mc_gram_recomputing_cost(job->gram);
    job->shares = (size_t)fmin((double)mc_max(LEAST_SHARES, 2 * context->threads),
                               1 + cost * (double)(size * size) / ENTRIES_WORTH_A_SHARE);
    const size_t workers = mc_min(context->threads, job->shares);
    MC_AUTO_MATRIX gsl_matrix *sums = mc_matrix_new(workers * count, size, context);
    MC_AUTO_MATRIX gsl_matrix *groups = mc_matrix_new(count, size, context);
    MC_AUTO_MATRIX gsl_matrix *scratch =
        mc_matrix_new(workers, MC_GRAM_BAND * mc_min(TILE_COLUMNS, size), context);
    if (sums == NULL || groups == NULL || scratch == NULL)
        return context->status;
    interleave(vectors, groups);
    gsl_matrix_set_zero(vectors);
    job->vectors = groups;
    job->sums = sums;
    job->total = vectors;
    job->scratch = scratch;
    const mc_loop loop = {is_first ? "computing the kernel" : NULL, job->shares, add_share,
                          join_share, job};
    return mc_parallel(&loop, context);
}

/* Fills the cached bands. The means are the product with a vector of 1/n. */
static mc_status first_pass(mc_gram *gram, mc_context *context)
{
    const size_t size = gram->size, bands = mc_gram_bands(gram);
    MC_AUTO double *largest = mc_allocate(bands, sizeof *largest, context);
    gram->means = mc_allocate(2 * size, sizeof *gram->means, context);
    if (largest == NULL || gram->means == NULL)
        return context->status;
    gsl_matrix means = mc_view(gram->means, 1, size);
    gsl_matrix_set_all(&means, 1 / (double)size);
    pass job = {gram, .diagonal = gram->means + size, .largest = largest};
    MC_TRY(run_pass(&job, &means, context));
    gram->largest = mc_array_largest(largest, bands);
    return MC_OK;
}

mc_gram *mc_gram_open_part(mc_kernel *kernel, mc_gram_part part, mc_context *context)
{
    MC_AUTO_GRAM mc_gram *gram = mc_gram_open(kernel, MC_READ_PRODUCTS, context);
    if (gram == NULL)
        return NULL;
    gram->rank = part.rank;
    gram->ranks = part.ranks;
    gram->expected_passes = part.passes;
    if (mc_gram_allocate_bands(gram, part.spare_bytes, context) != MC_OK ||
        mc_gram_claim_bands(gram, context) != MC_OK || first_pass(gram, context) != MC_OK)
        return NULL;
    return MC_TAKE(gram);
}

/* Sets what follows from the first pass over all the bands. */
static mc_status summarize(mc_gram *gram, bool centered, mc_context *context)
{
    const size_t size = gram->size;
    if (!isfinite(4 * (double)size * gram->largest))
        return mc_fail(context, MC_BAD_DATA,
                       "sums of kernel values as large as %g overflow a double; "
                       "scale or normalise the kernel",
                       gram->largest);
    gram->centered = centered;
    gram->centering = mc_centering_of(centered ? gram->means : NULL, size);
    double *diagonal = gram->means + size;
    for (size_t i = 0; centered && i < size; i++)
        diagonal[i] -= gram->means[i];
    gram->trace = mc_array_sum(diagonal, size);
    return mc_kernel_rounding(gram->kernel, &gram->rounding, context);
}

mc_gram *mc_gram_for_passes(mc_kernel *kernel, bool centered, double spare_bytes, size_t passes,
                            mc_context *context)
{
    /* Checking a kernel is the one use of an operator on an unsymmetric matrix, and never centres.
     */
    if ((centered || mc_kernel_is_symmetric(kernel)) &&
        mc_require_training(kernel, context) != MC_OK)
        return NULL;
    kernel = centered ? mc_kernel_uncentered(kernel) : kernel;
    mc_gram_part part = {0, 1, spare_bytes, passes};
    mc_sharing *sharing = NULL;
    if (mc_lead_opening(kernel, &part, &sharing, context) != MC_OK)
        return NULL;
    MC_AUTO_GRAM mc_gram *gram = mc_gram_open_part(kernel, part, context);
    if ((sharing != NULL && mc_sum_first_pass(sharing, gram, context) != MC_OK) || gram == NULL)
        return NULL;
    return summarize(gram, centered, context) == MC_OK ? MC_TAKE(gram) : NULL;
}

mc_gram *mc_gram_new(mc_kernel *kernel, bool centered, double spare_bytes, mc_context *context)
{
    return mc_gram_for_passes(kernel, centered, spare_bytes, SIZE_MAX, context);
}

mc_status mc_gram_fill_band(const mc_gram *gram, size_t band, size_t column, gsl_matrix *part,
                            mc_context *context)
{
    const gsl_matrix kept = mc_gram_kept_band(gram, band);
    const mc_index rows = mc_gram_band_rows(gram, band), columns = mc_range(column, part->size2);
    if (gram->sharing != NULL && band == 0)
        gram->sharing->has_triangle = true;
    if (kept.data == NULL)
        MC_TRY(mc_kernel_fill_all(gram->kernel, rows, columns, part, context));
    for (size_t i = 0; kept.data != NULL && i < rows.count; i++)
        memcpy(mc_row(part, i), mc_row(&kept, i) + column, columns.count * sizeof(double));
    mc_center_tile(gram->centering, rows, columns, part);
    return MC_OK;
}

mc_status mc_gram_triangle(const mc_gram *gram, gsl_matrix *matrix, mc_context *context)
{
    for (size_t band = 0; band < mc_gram_bands(gram); band++) {
        const mc_index rows = mc_gram_band_rows(gram, band);
        gsl_matrix part = mc_part(matrix, rows.first, 0, rows.count, rows.first + rows.count);
        MC_TRY(mc_gram_fill_band(gram, band, 0, &part, context));
    }
    return MC_OK;
}

static mc_status multiply(pass job, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *context)
{
    gsl_matrix_memcpy(products, vectors);
    if (job.gram->centered)
        mc_center_rows(products);
    mc_sharing *sharing = job.gram->sharing;
    if (sharing != NULL)
        MC_TRY(mc_lead_pass(job.gram, products, context));
    const mc_status status = run_pass(&job, products, context);
    MC_TRY(sharing != NULL ? mc_ranks_sum(sharing->ranks, status, products, context) : status);
    if (job.gram->centered)
        mc_center_rows(products);
    return MC_OK;
}

mc_status mc_gram_multiply(const mc_gram *gram, const gsl_matrix *vectors, gsl_matrix *products,
                           mc_context *context)
{
    return multiply((pass){gram, .ready_bands = gram->filled_bands}, vectors, products, context);
}

/* Each product may fill more of the cache. */
static mc_status multiply_block(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                                mc_context *context)
{
    mc_gram *gram = data;
    const pass job = {gram, .ready_bands = gram->filled_bands};
    gram->passes++;
    MC_TRY(mc_gram_claim_bands(gram, context));
    const mc_status status = multiply(job, vectors, products, context);
    if (status != MC_OK)
        gram->filled_bands = job.ready_bands;
    return status;
}

mc_operator mc_gram_operator(mc_gram *gram)
{
    const double norm = gram->largest > 0 ? (double)gram->size * gram->largest : 1;
    return (mc_operator){gram->size, norm, multiply_block, gram};
}

/* The gradient by a leaf's scales, by the chain rule from the entries back: through the shape to
 * the distances, from those to each item's coordinates, and from those to the scales. */
#include "base/array.h"
#include "base/parallel.h"
#include "items/vector/scaled/pulls.h"
#include "items/vector/scaled/scales.h"

#include <gsl/gsl_blas.h>

/* The bands are dealt to a fixed number of parts, so that no sum depends on the threads. */
enum { BAND = 32, MOST_PARTS = 16, ITEMS_A_PART = 400 };

/* The relative step of the central difference that stands for the derivative of a shape. */
static const double STEP = 1e-5;

/* One term's pass over the pairs. A pull is the derivative by one coordinate of one item. */
typedef struct {
    const mc_kernel *leaf;
    size_t term, parts;
    mc_index items;
    const gsl_matrix *weights;
    gsl_matrix *coordinates, *codes; /* each with a column for each item */
    gsl_matrix *pulls;               /* those of each part, in turn */
    gsl_matrix *sums; /* for each part: of weight times value, then of each category's mismatches */
} pass;

static void clear_pass(pass *job)
{
    gsl_matrix_free(job->coordinates);
    gsl_matrix_free(job->codes);
    gsl_matrix_free(job->pulls);
    gsl_matrix_free(job->sums);
}

/* Turns measures into the derivatives by them of the weighted sum, and returns that sum. The
 * workspace is as long. */
static double weigh_row(const mc_kernel *leaf, const double *weights, double *row, size_t count,
                        double *workspace[2])
{
    double *above = workspace[0], *below = workspace[1], sum = 0;
    for (size_t j = 0; j < count; j++) {
        above[j] = row[j] * (1 + STEP);
        below[j] = row[j] * (1 - STEP);
    }
    mc_term_shape(leaf, above, count);
    mc_term_shape(leaf, below, count);
    for (size_t j = 0; j < count; j++)
        row[j] = weights[j] * (above[j] - below[j]) / (2 * STEP * row[j] + 1e-300);
    for (size_t j = 0; j < count; j++)
        sum += weights[j] * (above[j] + below[j]);
    return sum / 2;
}

/* The derivative of the sum of g_ik (z_i - z_k)^2 is 2 g_ik (z_i - z_k) by z_i, and the opposite by
 * z_k. This adds half of it. */
static void add_square_pulls(const gsl_matrix *band, size_t first, const gsl_matrix *coordinates,
                             gsl_matrix *pulls, double *totals)
{
    const size_t width = coordinates->size1, height = band->size1, count = band->size2;
    const gsl_matrix own = mc_part(coordinates, 0, first, width, height);
    const gsl_matrix others = mc_part(coordinates, 0, 0, width, count);
    gsl_matrix on_own = mc_part(pulls, 0, first, width, height);
    gsl_matrix on_others = mc_part(pulls, 0, 0, width, count);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, -1, &others, band, 1, &on_own);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, -1, &own, band, 1, &on_others);
    for (size_t i = 0; i < height; i++) {
        totals[first + i] += mc_array_sum(mc_row(band, i), count);
        for (size_t k = 0; k < count; k++)
            totals[k] += mc_row(band, i)[k];
    }
}

static mc_status run_part(void *data, size_t part, size_t worker, mc_context *context)
{
    (void)worker;
    const pass *job = data;
    const size_t count = job->items.count, width = job->coordinates->size1;
    const mc_measure measure = mc_term_of(job->leaf, job->term).measure;
    MC_AUTO_MATRIX gsl_matrix *space = mc_matrix_zeros(BAND + 3, count, context);
    if (space == NULL)
        return MC_NO_MEMORY;
    double *totals = mc_row(space, BAND), *sums = mc_row(job->sums, part);
    double *workspace[] = {mc_row(space, BAND + 1), mc_row(space, BAND + 2)};
    gsl_matrix pulls = mc_part(job->pulls, part * width, 0, width, count);
    for (size_t first = part * BAND; first < count; first += job->parts * BAND) {
        const mc_vector_tile pairs = {job->leaf, job->leaf, mc_slice(job->items, first, BAND),
                                      mc_slice(job->items, 0, first + BAND)};
        gsl_matrix band = mc_view(space->data, pairs.rows.count, pairs.columns.count);
        MC_TRY(mc_term_measure(measure, job->term, &pairs, &band, context));
        for (size_t i = 0, item = first; i < band.size1; i++, item++) {
            double *row = mc_row(&band, i);
            sums[MC_AMPLITUDE] +=
                weigh_row(job->leaf, mc_row(job->weights, item), row, item, workspace);
            memset(row + item, 0, (band.size2 - item) * sizeof *row);
        }
        mc_add_mismatches(&band, first, job->codes, sums + MC_CATEGORY_WEIGHTS);
        if (measure == MC_ABSOLUTES)
            mc_add_sign_pulls(&band, first, job->coordinates, &pulls);
        else if (width > 0)
            add_square_pulls(&band, first, job->coordinates, &pulls, totals);
    }
    for (size_t j = 0; measure == MC_SQUARES && j < width; j++)
        for (size_t k = 0; k < count; k++)
            mc_row(&pulls, j)[k] =
                2 * (mc_row(&pulls, j)[k] + totals[k] * mc_row(job->coordinates, j)[k]);
    return MC_OK;
}

/* Leaves the sums of all parts in the first. */
static mc_status run_pass(pass *job, mc_context *context)
{
    const mc_vector_rows *rows = mc_term_rows(job->leaf, job->term);
    const size_t count = job->items.count, width = rows->dense->size2;
    job->parts = mc_max(1, mc_min(MOST_PARTS, count / ITEMS_A_PART));
    job->coordinates = mc_matrix_new(width, count, context);
    job->codes = mc_matrix_new(rows->categories, count, context);
    job->pulls = mc_matrix_zeros(job->parts * width, count, context);
    job->sums = mc_matrix_zeros(job->parts, mc_first_factor(job->leaf), context);
    if (job->coordinates == NULL || job->codes == NULL || job->pulls == NULL || job->sums == NULL)
        return MC_NO_MEMORY;
    /* Distances do not depend on the origin, and the products lose less to rounding near it. */
    const double *origin = mc_row(rows->dense, mc_at(job->items, 0));
    for (size_t i = 0; i < count; i++) {
        const size_t item = mc_at(job->items, i);
        for (size_t j = 0; j < width; j++)
            mc_row(job->coordinates, j)[i] = mc_row(rows->dense, item)[j] - origin[j];
        for (size_t c = 0; c < rows->categories; c++)
            mc_row(job->codes, c)[i] = mc_codes_of(rows, c)[item];
    }
    MC_TRY(mc_parallel(&(mc_loop){NULL, job->parts, run_part, .data = job}, context));
    for (size_t part = 1; part < job->parts; part++) {
        for (size_t k = 0; k < width * count; k++)
            job->pulls->data[k] += mc_row(job->pulls, part * width)[k];
        for (size_t k = 0; k < job->sums->size2; k++)
            job->sums->data[k] += mc_row(job->sums, part)[k];
    }
    return MC_OK;
}

/* Adds the gradient by the full metric, and carries the pulls back through it. */
static mc_status pass_metric(const pass *job, double factor, gsl_matrix *pulls,
                             gsl_matrix *gradient, mc_context *context)
{
    const gsl_matrix metric = mc_metric_part(job->leaf, job->leaf->scales);
    gsl_matrix by_metric = mc_metric_part(job->leaf, gradient);
    MC_AUTO_MATRIX gsl_matrix *before = mc_matrix_new(job->items.count, metric.size1, context);
    MC_AUTO_MATRIX gsl_matrix *after = mc_matrix_copy(pulls, context);
    if (before == NULL || after == NULL)
        return MC_NO_MEMORY;
    mc_scale_rows(job->leaf, 0, job->items, before);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, factor, after, before, 1, &by_metric);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, &metric, after, 0, pulls);
    return MC_OK;
}

/* Adds all of a term's gradient but that by its amplitude, and sets the weighted sum of its values.
 */
static mc_status add_term(pass *job, double *sum, gsl_matrix *gradient, mc_context *context)
{
    MC_TRY(run_pass(job, context));
    const mc_scaled_term term = mc_term_of(job->leaf, job->term);
    /* Each pair stands for two entries. */
    const double factor = 2 * mc_term_share(job->leaf, job->term);
    gsl_matrix pulls = mc_part(job->pulls, 0, 0, term.width, job->items.count);
    if (job->term == 0 && mc_has_full_metric(job->leaf))
        MC_TRY(pass_metric(job, factor, &pulls, gradient, context));
    *sum = 2 * job->sums->data[MC_AMPLITUDE];
    double *row = mc_row(gradient, job->term), *by_factors = row + mc_first_factor(job->leaf);
    /* Rows of different levels differ in two of the category's 0/1 features. */
    for (size_t k = MC_CATEGORY_WEIGHTS; k < job->sums->size2; k++)
        row[k] += 2 * factor * job->sums->data[k];
    const gsl_matrix *inputs = mc_term_inputs(job->leaf)->dense;
    const double *origin = mc_row(inputs, mc_at(job->items, 0)) + term.first;
    for (size_t i = 0; i < job->items.count; i++) {
        const double *input = mc_row(inputs, mc_at(job->items, i)) + term.first;
        for (size_t part = 0, k = 0; part < term.parts; part++)
            for (size_t j = 0; j < term.width; j++, k++)
                by_factors[k] += factor * mc_row(&pulls, j)[i] * (input[k] - origin[k]);
    }
    return MC_OK;
}

mc_status mc_scales_gradient(const mc_kernel *leaf, mc_index items, const gsl_matrix *weights,
                             gsl_matrix *gradient, mc_context *context)
{
    double sums[MC_MOST_TERMS], mean = 0;
    const size_t terms = mc_term_count(leaf);
    for (size_t t = 0; t < terms; t++) {
        MC_CLEANUP(clear_pass) pass job = {leaf, t, .items = items, .weights = weights};
        MC_TRY(add_term(&job, &sums[t], gradient, context));
        mean += mc_term_share(leaf, t) * sums[t];
    }
    for (size_t t = 0; t < terms; t++)
        mc_row(gradient, t)[MC_AMPLITUDE] +=
            (sums[t] - mean) * mc_term_share(leaf, t) / mc_row(leaf->scales, t)[MC_AMPLITUDE];
    return MC_OK;
}

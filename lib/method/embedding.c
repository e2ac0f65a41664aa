/* The origin moves first to one item, the anchor a: k(x,z) - k(x,a) - k(a,z) + k(a,a) is positive
 * semi-definite exactly when the centred kernel is, and unlike that it needs no other item. The
 * rows of its pivoted Cholesky factor, less their mean, are the coordinates. */
#include "method/embedding.h"

#include "base/array.h"
#include "base/random.h"
#include "kernel/bands.h"
#include "kernel/type.h"
#include "linalg/semidefinite.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_machine.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Entries saved short may put the factor off by this share of the largest entry, as long as that
 * is within the second share of the largest squared distance from the anchor. */
static const double short_entries = 1e-4, short_distances = 1e-2;

/* Beyond this size, or its inverse, sums of squares or weights would overflow. */
static const double extreme = 1e250;

/* The items in a sample, and the fewest that are worth a forecast. */
enum { SAMPLE = 1024, FEW_ITEMS = 512 };

typedef struct {
    size_t anchor;
    double *gaps;    /* k(a,x) - k(a,a) of every item */
    double largest;  /* the size of the largest entry as given */
    double farthest; /* the same once the origin has moved */
    double rounding; /* a pivot that the last bits of the entries can explain */
} origin;

void mc_embedding_clear(mc_embedding *embedding)
{
    mc_kernel_release(embedding->kernel);
    mc_nystrom_clear(&embedding->landmarks);
    gsl_matrix_free(embedding->coordinates);
    free(embedding->support);
    gsl_matrix_free(embedding->triangle);
    free(embedding->anchor_gaps);
    free(embedding->centre);
    *embedding = (mc_embedding){0};
}

mc_status mc_require_exact(double bytes, const char *what, mc_context *context)
{
    return mc_require_memory(bytes, what, "raise --memory, or approximate with --rank", context);
}

static mc_status check_kernel(mc_kernel *kernel, bool is_held, mc_context *context)
{
    const size_t n = mc_kernel_rows(kernel);
    if (mc_kernel_is_bound(kernel) || n < 2)
        return mc_fail(context, MC_BAD_DATA, "a training kernel of at least 2 items is needed");
    char what[64];
    snprintf(what, sizeof what, "factoring a %zu x %zu kernel", n, n);
    if (is_held)
        MC_TRY(mc_require_exact(mc_embedding_bytes(n, 0), what, context));
    return mc_kernel_prepare(kernel, context);
}

/* A prepared view of some items, drawn by the context's seed. */
static mc_kernel *sample_kernel(mc_kernel *kernel, size_t count, mc_context *context)
{
    MC_AUTO size_t *items = mc_random_sample(mc_kernel_rows(kernel), count, context);
    MC_AUTO_KERNEL mc_kernel *sample =
        items != NULL ? mc_kernel_select(kernel, mc_list(items, count), context) : NULL;
    return sample != NULL && mc_kernel_prepare(sample, context) == MC_OK ? MC_TAKE(sample) : NULL;
}

static mc_status refuse_scale(double size, mc_context *context)
{
    return mc_fail(context, MC_BAD_DATA,
                   "kernel values of size %.2g are outside 1e-250 to 1e250; scale them with "
                   "kcompose",
                   size);
}

static mc_status find_trace(mc_kernel *kernel, double *trace, mc_context *context)
{
    const size_t n = mc_kernel_rows(kernel);
    MC_AUTO_MATRIX gsl_matrix *shares = mc_matrix_new(n, 1, context);
    MC_AUTO_MATRIX gsl_matrix *diagonal = mc_kernel_self_values(kernel, context);
    if (shares == NULL || diagonal == NULL)
        return context->status;
    gsl_matrix_set_all(shares, 1 / (double)n);
    MC_AUTO_MATRIX gsl_matrix *means = mc_kernel_times(kernel, mc_range(0, n), shares, context);
    if (means == NULL)
        return context->status;
    const double largest = mc_array_largest(diagonal->data, n);
    if (largest > extreme)
        return refuse_scale(largest, context);
    gsl_matrix_sub(diagonal, means);
    *trace = fmax(mc_array_sum(diagonal->data, n), 0);
    return MC_OK;
}

mc_status mc_embedding_trace(mc_kernel *kernel, size_t rank, double *trace, mc_context *context)
{
    kernel = mc_kernel_uncentered(kernel);
    MC_TRY(check_kernel(kernel, rank == 0, context));
    const size_t n = mc_kernel_rows(kernel), count = mc_max(rank, SAMPLE);
    if (rank == 0 || count >= n)
        return find_trace(kernel, trace, context);
    MC_AUTO_KERNEL mc_kernel *sample = sample_kernel(kernel, count, context);
    if (sample == NULL)
        return context->status;
    MC_TRY(find_trace(sample, trace, context));
    *trace *= (double)(n - 1) / (double)(count - 1);
    return MC_OK;
}

/* The item nearest to the mean is the anchor, so that centring later cancels little. */
static mc_status move_origin(gsl_matrix *matrix, origin *moved, mc_context *context)
{
    const size_t n = matrix->size1;
    double nearest = INFINITY;
    for (size_t i = 0; i < n; i++) {
        const double *row = mc_row(matrix, i);
        const double distance = row[i] - 2 * mc_array_sum(row, n) / (double)n;
        moved->anchor = distance < nearest ? i : moved->anchor;
        nearest = fmin(nearest, distance);
        moved->largest = fmax(moved->largest, mc_array_largest(row, n));
    }
    if (moved->largest > extreme || (moved->largest > 0 && moved->largest < 1 / extreme))
        return refuse_scale(moved->largest, context);
    const double *of_anchor = mc_row(matrix, moved->anchor);
    const double self = of_anchor[moved->anchor];
    for (size_t i = 0; i < n; i++)
        moved->gaps[i] = of_anchor[i] - self;
    for (size_t i = 0; i < n; i++) {
        double *row = mc_row(matrix, i);
        for (size_t j = 0; j < n; j++)
            row[j] = (row[j] - self) - (moved->gaps[i] + moved->gaps[j]);
        moved->farthest = fmax(moved->farthest, mc_array_largest(row, n));
    }
    moved->rounding = 8 * sqrt((double)n) * GSL_DBL_EPSILON * moved->largest;
    return MC_OK;
}

static mc_status judge_factor(const mc_semidefinite *found, const origin *moved,
                              mc_context *context)
{
    const double harmless = 1000 * moved->rounding;
    if (found->error >
        harmless + fmin(short_entries * moved->largest, short_distances * moved->farthest))
        return mc_fail(context, MC_BAD_DATA,
                       "the kernel is indefinite: it is not positive semi-definite even once "
                       "centred; mend it with kcheck --repair");
    if (found->factor->size2 == 0)
        return mc_fail(context, MC_BAD_DATA,
                       "the kernel tells no two items apart; check its input and parameters");
    if (found->error > harmless)
        mc_note(context,
                "the kernel is slightly indefinite, as when saved with few digits; entries are "
                "changed by up to %.2g",
                found->error);
    return MC_OK;
}

static mc_status factor_kernel(mc_kernel *kernel, origin *moved, mc_semidefinite *found,
                               mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    if (matrix == NULL)
        return context->status;
    MC_TRY(move_origin(matrix, moved, context));
    return mc_semidefinite_factor(matrix, moved->rounding, found, context);
}

mc_status mc_embedding_forecast(mc_kernel *kernel, size_t *dimensions, mc_context *context)
{
    kernel = mc_kernel_uncentered(kernel);
    MC_TRY(check_kernel(kernel, true, context));
    const size_t n = mc_kernel_rows(kernel), count = mc_min(n / 2, SAMPLE);
    *dimensions = 0;
    if (n < FEW_ITEMS)
        return MC_OK;
    MC_AUTO_KERNEL mc_kernel *sample = sample_kernel(kernel, count, context);
    if (sample == NULL)
        return context->status;
    double gaps[SAMPLE];
    mc_semidefinite found = {0};
    const mc_status status = factor_kernel(sample, &(origin){.gaps = gaps}, &found, context);
    if (found.factor != NULL)
        *dimensions = 10 * found.factor->size2 >= 9 * count ? n - 1 : found.factor->size2;
    gsl_matrix_free(found.factor);
    free(found.order);
    return status;
}

static mc_status find_coordinates(origin *moved, mc_embedding *embedding, mc_context *context)
{
    mc_semidefinite found = {0};
    const mc_status status = factor_kernel(embedding->kernel, moved, &found, context);
    embedding->coordinates = found.factor;
    embedding->support = found.order;
    MC_TRY(status);
    if (found.factor == NULL || found.order == NULL)
        return MC_NO_MEMORY;
    embedding->dimensions = found.factor->size2;
    embedding->noise = sqrt((double)found.factor->size1) * fmax(moved->rounding, found.error);
    return judge_factor(&found, moved, context);
}

static void subtract_centre(gsl_matrix *points, double *centre)
{
    for (size_t i = 0; i < points->size1; i++)
        for (size_t j = 0; j < points->size2; j++)
            centre[j] += mc_row(points, i)[j];
    mc_array_affine(centre, points->size2, 1 / (double)points->size1, 0);
    for (size_t i = 0; i < points->size1; i++)
        for (size_t j = 0; j < points->size2; j++)
            mc_row(points, i)[j] -= centre[j];
}

mc_status mc_embed(mc_kernel *kernel, mc_embedding *embedding, mc_context *context)
{
    MC_TRY(check_kernel(kernel, true, context));
    embedding->kernel = mc_kernel_retain(kernel);
    MC_AUTO double *gaps = mc_allocate(mc_kernel_rows(kernel), sizeof *gaps, context);
    if (gaps == NULL)
        return MC_NO_MEMORY;
    origin moved = {.gaps = gaps};
    MC_TRY(find_coordinates(&moved, embedding, context));
    const mc_index pivots = mc_list(embedding->support, embedding->dimensions);
    embedding->support[pivots.count] = moved.anchor; /* its row is 0, so it is never a pivot */
    embedding->triangle = mc_gather_rows(embedding->coordinates, pivots, context);
    embedding->anchor_gaps = mc_gather(gaps, pivots, context);
    embedding->centre = mc_allocate(pivots.count, sizeof(double), context);
    if (embedding->triangle == NULL || embedding->anchor_gaps == NULL || embedding->centre == NULL)
        return MC_NO_MEMORY;
    subtract_centre(embedding->coordinates, embedding->centre);
    return MC_OK;
}

mc_status mc_embed_low_rank(mc_kernel *kernel, size_t rank, const gsl_matrix *targets,
                            mc_embedding *embedding, mc_moments *moments, mc_context *context)
{
    MC_TRY(check_kernel(kernel, false, context));
    MC_TRY(mc_nystrom_init(&embedding->landmarks, kernel, rank, true, context));
    MC_TRY(mc_nystrom_moments(&embedding->landmarks, targets, moments, context));
    embedding->kernel = mc_kernel_retain(embedding->landmarks.kernel);
    embedding->dimensions = embedding->landmarks.dimensions;
    embedding->centre = MC_TAKE(moments->mean);
    return MC_OK;
}

static gsl_matrix *project_by_weights(const mc_embedding *embedding, const gsl_matrix *directions,
                                      mc_context *context)
{
    const mc_index support = mc_embedding_support(embedding);
    MC_AUTO_MATRIX gsl_matrix *weights = mc_matrix_new(support.count, directions->size1, context);
    MC_AUTO double *offsets = mc_allocate(directions->size1, sizeof *offsets, context);
    if (weights == NULL || offsets == NULL)
        return NULL;
    mc_embedding_weights(embedding, directions, weights, offsets);
    gsl_matrix *positions = mc_kernel_times(embedding->kernel, support, weights, context);
    for (size_t i = 0; positions != NULL && i < positions->size1; i++)
        for (size_t c = 0; c < positions->size2; c++)
            mc_row(positions, i)[c] += offsets[c];
    return positions;
}

gsl_matrix *mc_embedding_project(const mc_embedding *embedding, const gsl_matrix *directions,
                                 mc_context *context)
{
    const gsl_matrix *points = embedding->coordinates;
    if (points == NULL)
        return project_by_weights(embedding, directions, context);
    gsl_matrix *positions = mc_matrix_new(points->size1, directions->size1, context);
    if (positions != NULL)
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, points, directions, 0, positions);
    return positions;
}

void mc_embedding_weights(const mc_embedding *embedding, const gsl_matrix *directions,
                          gsl_matrix *weights, double *offsets)
{
    if (embedding->coordinates == NULL) {
        mc_nystrom_weights(&embedding->landmarks, directions, embedding->centre, weights, offsets);
        return;
    }
    const size_t count = directions->size1, dimensions = directions->size2;
    gsl_matrix of_pivots = mc_part(weights, 0, 0, dimensions, count);
    gsl_matrix_transpose_memcpy(&of_pivots, directions);
    gsl_blas_dtrsm(CblasLeft, CblasLower, CblasTrans, CblasNonUnit, 1, embedding->triangle,
                   &of_pivots);
    for (size_t c = 0; c < count; c++) {
        double sum = 0, offset = 0;
        for (size_t p = 0; p < dimensions; p++) {
            const double weight = mc_row(weights, p)[c];
            sum += weight;
            offset += weight * embedding->anchor_gaps[p];
            offset += mc_row(directions, c)[p] * embedding->centre[p];
        }
        mc_row(weights, dimensions)[c] = -sum;
        offsets[c] = -offset;
    }
}

void mc_note_null(const mc_context *context, const char *noun, size_t found, size_t count)
{
    if (found + 1 == count)
        mc_note(context, "%s %zu is null, and is given as zeros", noun, count);
    else if (found < count)
        mc_note(context, "%ss %zu to %zu are null, and are given as zeros", noun, found + 1, count);
}

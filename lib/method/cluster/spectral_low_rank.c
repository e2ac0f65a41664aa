/* Spectral clustering of the approximation X X', whose rows X come a band at a time.
 *
 * Let D hold its row sums and S its diagonal. The weights w solve (X X' - S) w = L (D - S) w, and
 * are sought as w = D^-1 X a. With B = X' D^-1 X and C = X' D^-1 S D^-1 X, that is
 * (B B - C) a = L (B - C) a. Take the eigenvalues b of B, and a basis in which B is I. Then
 * (I - C) z = (1 - b) z / (1 - L), and the items' coordinates are X B a. */
#include "base/array.h"
#include "linalg/symmetric.h"
#include "method/cluster/angles.h"
#include "method/cluster/graph.h"
#include "method/cluster/methods.h"
#include "method/cluster/sample.h"
#include "model/projection.h"

#include <gsl/gsl_blas.h>
#include <stdlib.h>

/* The landmarks' values with so many items are checked for a negative one. */
enum { CHECKED_ITEMS = 2048 };

/* An item is left out of C if its diagonal entry is a smaller share of its row sum. */
static const double negligible_loop = 1e-5;

/* An eigenvalue of B up to this is 0. The second is the least that 1 - b is taken to be. */
static const double null_value = 1e-11, least_gap = 1e-9;

/* No eigenvalue of B exceeds 1 unless the approximation has negative entries. */
static const double largest_sound_value = 1.05;

/* It owns what it points to. */
typedef struct {
    mc_embedding embedding;
    bool *skipped;       /* items whose approximate degree is not above 0 */
    gsl_matrix *walk;    /* B; later its eigenvectors that are not null, over sqrt(b) */
    gsl_matrix *loops;   /* C */
    double *walk_values; /* b */
} sums;

static void sums_clear(sums *job)
{
    mc_embedding_clear(&job->embedding);
    free(job->skipped);
    gsl_matrix_free(job->walk);
    gsl_matrix_free(job->loops);
    free(job->walk_values);
}

static mc_status check_signs(const mc_embedding *embedding, mc_context *context)
{
    const size_t count = mc_min(embedding->items, CHECKED_ITEMS);
    const mc_index landmarks = mc_slice(mc_embedding_support(embedding), 0, embedding->dimensions);
    MC_AUTO size_t *sample = mc_random_sample(embedding->items, count, context);
    MC_AUTO_MATRIX gsl_matrix *tile = mc_matrix_new(count, landmarks.count, context);
    if (sample == NULL || tile == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_kernel_fill_all(embedding->kernel, mc_list(sample, count), landmarks, tile, context));
    return mc_check_affinities(tile, mc_list(sample, count), landmarks,
                               mc_affinity_tolerance(mc_largest_entry(tile), &embedding->rounding),
                               context);
}

/* Adds some items' coordinates, which it overwrites. The total is the sum of all the items'. */
static void add_band(const sums *job, const double *total, size_t first, gsl_matrix *band)
{
    const int width = (int)band->size2;
    for (size_t i = 0; i < band->size1; i++) {
        double *row = mc_row(band, i);
        const double sum = cblas_ddot(width, row, 1, total, 1);
        const double loop = cblas_ddot(width, row, 1, row, 1);
        const bool skipped = job->skipped[first + i] = sum <= loop * (1 + MC_FAINT_DEGREE);
        mc_array_affine(row, band->size2, skipped ? 0 : 1 / sqrt(sum), 0);
    }
    gsl_blas_dsyrk(CblasLower, CblasTrans, 1, band, 1, job->walk);
    gsl_matrix kept = mc_part(band, 0, 0, 0, band->size2);
    for (size_t i = 0; i < band->size1; i++) {
        const double *row = mc_row(band, i), share = cblas_ddot(width, row, 1, row, 1);
        for (size_t j = 0; share > negligible_loop && j < band->size2; j++)
            mc_row(band, kept.size1)[j] = sqrt(share) * row[j];
        kept.size1 += share > negligible_loop;
    }
    if (kept.size1 > 0)
        gsl_blas_dsyrk(CblasLower, CblasTrans, 1, &kept, 1, job->loops);
}

static mc_status sum_bands(sums *job, const double *total, mc_context *context)
{
    const size_t n = job->embedding.items, width = job->embedding.dimensions;
    const size_t height = mc_embedding_band(&job->embedding);
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(height, width, context);
    job->skipped = mc_allocate(n, sizeof *job->skipped, context);
    job->walk = mc_matrix_zeros(width, width, context);
    job->loops = mc_matrix_zeros(width, width, context);
    if (workspace == NULL || job->skipped == NULL || job->walk == NULL || job->loops == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0; first < n; first += height) {
        const mc_index items = mc_slice(mc_range(0, n), first, height);
        gsl_matrix band = mc_part(workspace, 0, 0, items.count, width);
        MC_TRY(mc_embedding_fill(&job->embedding, items, &band, context));
        add_band(job, total, first, &band);
        mc_progress(context, "summing affinities", (double)(first + items.count), (double)n);
    }
    return MC_OK;
}

static mc_status find_sums(sums *job, mc_context *context)
{
    const size_t n = job->embedding.items;
    MC_AUTO_MOMENTS mc_moments moments = {0};
    MC_AUTO_MATRIX gsl_matrix *ones = mc_matrix_new(1, n, context);
    if (ones == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_set_all(ones, 1);
    MC_TRY(mc_cluster_moments(&job->embedding, ones, &moments, context));
    gsl_matrix_free(MC_TAKE(moments.scatter.matrix));
    MC_TRY(sum_bands(job, moments.cross->data, context));
    size_t skipped = 0;
    for (size_t i = 0; i < n; i++)
        skipped += job->skipped[i];
    if (2 * skipped > n)
        return mc_fail(context, MC_BAD_DATA,
                       "at this rank, most items have no affinity with any other; widen the "
                       "kernel, or raise --rank");
    if (skipped > 0)
        mc_note(context,
                "at this rank, %zu item%s no affinity with any other, and may be in any cluster",
                skipped, skipped == 1 ? " has" : "s have");
    return MC_OK;
}

/* Finds the basis in which B is I. */
static mc_status whiten_walk(sums *job, mc_context *context)
{
    const size_t width = job->walk->size2;
    double *values = job->walk_values = mc_allocate(width, sizeof *values, context);
    MC_TRY(values != NULL ? mc_symmetric_eigen(job->walk, values, true, context) : MC_NO_MEMORY);
    if (values[0] > largest_sound_value)
        return mc_fail(context, MC_BAD_DATA,
                       "at this rank, too many affinities come out negative; widen the kernel, "
                       "raise --rank, or use -t kmeans");
    size_t kept = 0;
    for (; kept < width && values[kept] > null_value; kept++)
        mc_array_affine(mc_row(job->walk, kept), width, 1 / sqrt(values[kept]), 0);
    job->walk->size1 = kept;
    return MC_OK;
}

/* 1 / sqrt(1 - b), which makes the problem a symmetric one. */
static double gap_scale(const sums *job, size_t axis)
{
    return 1 / sqrt(fabs(1 - job->walk_values[axis]) + least_gap);
}

/* Sets the eigenvalues L, largest first, and makes the rows of vectors the unit vectors z. */
static mc_status solve(const sums *job, double *values, gsl_matrix *vectors, mc_context *context)
{
    const size_t size = job->walk->size1;
    MC_AUTO_MATRIX gsl_matrix *half = mc_matrix_new(size, job->walk->size2, context);
    if (half == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dsymm(CblasRight, CblasLower, 1, job->loops, job->walk, 0, half);
    gsl_matrix_set_identity(vectors);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, -1, half, job->walk, 1, vectors);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++)
            mc_row(vectors, i)[j] *= gap_scale(job, i) * gap_scale(job, j);
    MC_TRY(mc_symmetric_eigen(vectors, values, true, context));
    for (size_t v = 0; v < size; v++) {
        values[v] = 1 - 1 / fmax(values[v], 0.5);
        for (size_t j = 0; j < size; j++)
            mc_row(vectors, v)[j] *= gap_scale(job, j);
        mc_array_affine(mc_row(vectors, v), size, 1 / mc_row_length(vectors, v), 0);
    }
    return MC_OK;
}

/* The directions, among the embedding's coordinates, of the spectral ones. The caller frees them.
 */
static gsl_matrix *find_directions(const sums *job, size_t clusters, mc_context *context)
{
    const size_t size = job->walk->size1, count = mc_min(clusters, size);
    MC_AUTO double *values = mc_allocate(size, sizeof *values, context);
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(size, size, context);
    MC_AUTO_MATRIX gsl_matrix *directions = mc_matrix_new(count, job->walk->size2, context);
    if (values == NULL || vectors == NULL || directions == NULL ||
        solve(job, values, vectors, context) != MC_OK ||
        mc_check_eigenvalues(values, size, clusters, context) != MC_OK)
        return NULL;
    gsl_matrix images = mc_part(vectors, 0, 0, count, size);
    for (size_t v = 0; v < count; v++)
        for (size_t j = 0; j < size; j++)
            mc_row(&images, v)[j] *= job->walk_values[j];
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &images, job->walk, 0, directions);
    return mc_whiten_together(&images, directions, values, context) == MC_OK ? MC_TAKE(directions)
                                                                             : NULL;
}

static gsl_matrix *find_centers(const sums *job, size_t clusters, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *directions = find_directions(job, clusters, context);
    MC_AUTO_MATRIX gsl_matrix *sample =
        directions != NULL ? mc_sample_coordinates(&job->embedding, clusters, job->skipped, context)
                           : NULL;
    MC_AUTO_MATRIX gsl_matrix *points =
        sample != NULL ? mc_matrix_new(sample->size1, directions->size1, context) : NULL;
    if (points == NULL)
        return NULL;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, sample, directions, 0, points);
    MC_AUTO_MATRIX gsl_matrix *centers = mc_cluster_angles(points, clusters, context);
    gsl_matrix *combined =
        centers != NULL ? mc_matrix_new(clusters, directions->size2, context) : NULL;
    if (combined != NULL)
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, centers, directions, 0, combined);
    return combined;
}

mc_status mc_spectral_low_rank(mc_kernel *kernel, const mc_cluster_options *options,
                               mc_clustering *result, mc_context *context)
{
    MC_CLEANUP(sums_clear) sums job = {0};
    MC_TRY(mc_embed(kernel, options->rank, false, &job.embedding, context));
    MC_TRY(check_signs(&job.embedding, context));
    MC_TRY(find_sums(&job, context));
    MC_TRY(whiten_walk(&job, context));
    MC_AUTO_MATRIX gsl_matrix *centers = find_centers(&job, options->clusters, context);
    result->model = centers != NULL
                        ? mc_projection_model(&mc_spectral_method, &job.embedding, centers, context)
                        : NULL;
    return result->model != NULL ? MC_OK : context->status;
}

#include "method/cluster/angles.h"

#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/cluster/lloyd.h"

#include <gsl/gsl_blas.h>
#include <math.h>

/* The solvers cannot order eigenvalues that differ by less. */
static const double resolution = 1e-7;

/* A combination is null if its square is within this share of the largest. */
static const double null_share = 1e-13;

/* No combination of the eigenvectors with larger values than this is null, but for rounding. */
static const double clearly_positive = 1e-3;

mc_status mc_refuse_pieces(size_t clusters, mc_context *context)
{
    return mc_fail(context, MC_BAD_DATA,
                   "the items fall into more than %zu groups with almost no affinity between them; "
                   "ask for more clusters, widen the kernel, or use -t kmeans",
                   clusters);
}

mc_status mc_check_eigenvalues(const double *values, size_t count, size_t clusters,
                               mc_context *context)
{
    if (count <= clusters)
        return MC_OK;
    if (values[clusters] > 1 - resolution)
        return mc_refuse_pieces(clusters, context);
    if (values[clusters - 1] - values[clusters] <= resolution * fabs(values[clusters]))
        mc_note(context, "eigenvalues %zu and %zu are equal, so other clusters may fit as well",
                clusters, clusters + 1);
    return MC_OK;
}

static mc_status combine_rows(const gsl_matrix *combinations, gsl_matrix *rows, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *old = mc_matrix_copy(rows, context);
    if (old == NULL)
        return MC_NO_MEMORY;
    rows->size1 = combinations->size1;
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, combinations, old, 0, rows);
    return MC_OK;
}

mc_status mc_whiten_together(gsl_matrix *images, gsl_matrix *weights, const double *values,
                             mc_context *context)
{
    const size_t count = images->size1;
    MC_AUTO_MATRIX gsl_matrix *axes = mc_matrix_zeros(count, count, context);
    MC_AUTO double *squares = mc_allocate(count, sizeof *squares, context);
    if (axes == NULL || squares == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, images, 0, axes);
    MC_TRY(mc_symmetric_eigen(axes, squares, true, context));
    size_t kept = 0;
    for (; kept < count && squares[kept] > null_share * squares[0]; kept++)
        cblas_dscal((int)count, 1 / sqrt(squares[kept]), mc_row(axes, kept), 1);
    if (kept == 0 || (kept < count && values[kept] > clearly_positive))
        return mc_fail(context, MC_BAD_DATA,
                       "the affinities differ too much in size for the eigenvectors to be found; "
                       "widen the kernel, or use -t kmeans");
    axes->size1 = kept;
    MC_TRY(combine_rows(axes, images, context));
    return combine_rows(axes, weights, context);
}

/* Moves the points that are not 0 to the front, at length 1, and lists where each of them was. */
static void keep_directions(gsl_matrix *points, size_t *origins)
{
    size_t kept = 0;
    for (size_t i = 0; i < points->size1; i++) {
        const double length = mc_row_length(points, i);
        if (length == 0)
            continue;
        for (size_t j = 0; j < points->size2; j++)
            mc_row(points, kept)[j] = mc_row(points, i)[j] / length;
        origins[kept++] = i;
    }
    points->size1 = kept;
}

gsl_matrix *mc_cluster_angles(gsl_matrix *points, const gsl_matrix *weights, size_t clusters,
                              size_t **cluster_of, mc_context *context)
{
    const size_t n = points->size1;
    MC_AUTO size_t *origins = mc_allocate(n, sizeof *origins, context);
    MC_AUTO size_t *found = mc_allocate(n, sizeof *found, context);
    MC_AUTO_MATRIX gsl_matrix *combined = mc_matrix_new(clusters, weights->size2, context);
    if (origins == NULL || found == NULL || combined == NULL)
        return NULL;
    keep_directions(points, origins);
    MC_AUTO_PARTITION mc_partition best = {0};
    if (mc_kmeans(&(mc_kmeans_problem){clusters, points, .spherical = true}, &best, context) !=
        MC_OK)
        return NULL;
    MC_AUTO_MATRIX gsl_matrix *centers = mc_partition_centers(&best, context);
    if (centers == NULL)
        return NULL;
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, centers, weights, 0, combined);
    for (size_t i = 0; i < n; i++)
        found[i] = MC_UNPLACED;
    for (size_t i = 0; i < points->size1; i++)
        found[origins[i]] = best.member_of[i];
    if (cluster_of != NULL && best.settled)
        *cluster_of = MC_TAKE(found);
    return MC_TAKE(combined);
}

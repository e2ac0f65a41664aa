#include "method/cluster/angles.h"

#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/cluster/lloyd.h"
#include "method/cluster/subspaces.h"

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

/* Scales the points to length 1, and lists those that are not 0. */
static mc_index find_directions(gsl_matrix *points, size_t *list)
{
    size_t count = 0;
    for (size_t i = 0; i < points->size1; i++) {
        const double length = mc_row_length(points, i);
        for (size_t j = 0; length > 0 && j < points->size2; j++)
            mc_row(points, i)[j] /= length;
        list[count] = i;
        count += length > 0;
    }
    return mc_list(list, count);
}

/* A subspace gets a cluster for each of its dimensions, and the widest gets any that are left. */
static void share_clusters(const mc_subspaces *subspaces, size_t clusters)
{
    size_t *shares = subspaces->dimensions, widest = 0;
    for (size_t b = 0; b < subspaces->count; b++) {
        clusters -= shares[b];
        widest = shares[b] > shares[widest] ? b : widest;
    }
    shares[widest] += clusters;
}

/* Runs k-means on some of the points, and sets as many centres as their matrix has rows. */
static mc_status cluster_subspace(const gsl_matrix *points, mc_index members, gsl_matrix *centers,
                                  mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *own = mc_gather_rows(points, members, context);
    if (own == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_PARTITION mc_partition best = {0};
    MC_TRY(mc_kmeans(&(mc_kmeans_problem){centers->size1, own, .spherical = true}, &best, context));
    MC_AUTO_MATRIX gsl_matrix *found = mc_partition_centers(&best, context);
    if (found == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_memcpy(centers, found);
    return MC_OK;
}

/* k-means on all the points at once would rather split a large component again than give a small
 * one its cluster. */
static mc_status cluster_subspaces(const gsl_matrix *points, gsl_matrix *centers,
                                   mc_context *context)
{
    MC_AUTO_SUBSPACES mc_subspaces subspaces = {0};
    MC_AUTO size_t *members = mc_allocate(points->size1, sizeof *members, context);
    MC_TRY(members != NULL ? mc_find_subspaces(points, &subspaces, context) : MC_NO_MEMORY);
    share_clusters(&subspaces, centers->size1);
    for (size_t b = 0, first = 0; b < subspaces.count; first += subspaces.dimensions[b++]) {
        size_t count = 0;
        for (size_t i = 0; i < points->size1; i++)
            if (subspaces.subspace_of[i] == b)
                members[count++] = i;
        gsl_matrix own = mc_part(centers, first, 0, subspaces.dimensions[b], centers->size2);
        MC_TRY(cluster_subspace(points, mc_list(members, count), &own, context));
    }
    return MC_OK;
}

gsl_matrix *mc_cluster_angles(gsl_matrix *points, size_t clusters, mc_context *context)
{
    MC_AUTO size_t *list = mc_allocate(points->size1, sizeof *list, context);
    MC_AUTO_MATRIX gsl_matrix *directions =
        list != NULL ? mc_gather_rows(points, find_directions(points, list), context) : NULL;
    MC_AUTO_MATRIX gsl_matrix *centers = mc_matrix_new(clusters, points->size2, context);
    return directions != NULL && centers != NULL &&
                   cluster_subspaces(directions, centers, context) == MC_OK
               ? MC_TAKE(centers)
               : NULL;
}

/* Gram-Schmidt with pivoting picks a basis from among the points, and so from each subspace as many
 * as it has dimensions. Two pivots are in one subspace if some point is orthogonal to neither. */
#include "method/cluster/subspaces.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* Points with a smaller cosine count as orthogonal. */
static const double least_cosine = 0.1;

/* Squared distances from the span of the pivots that differ by less count as equal. */
static const double resolution = 1e-6;

typedef struct {
    const gsl_matrix *points;
    gsl_matrix *basis; /* orthonormal rows that span the pivots */
    size_t pivots;
    double *residuals; /* each point's squared distance from that span */
    double *products;  /* scratch for each point */
    size_t *pivot_of;  /* for each point, the first pivot that it is not orthogonal to, or NONE */
    size_t *leaders;   /* for each pivot, the first of its subspace */
} search;

#define NONE SIZE_MAX

void mc_subspaces_clear(mc_subspaces *subspaces)
{
    free(subspaces->subspace_of);
    free(subspaces->dimensions);
}

static void multiply_points(const search *job, const double *vector)
{
    const gsl_matrix *points = job->points;
    cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)points->size1, (int)points->size2, 1,
                points->data, (int)points->tda, vector, 1, 0, job->products, 1);
}

static void extend_basis(const search *job, const double *pivot)
{
    const int width = (int)job->points->size2;
    double *axis = mc_row(job->basis, job->pivots);
    cblas_dcopy(width, pivot, 1, axis, 1);
    for (size_t p = 0; p < job->pivots; p++) {
        const double *earlier = mc_row(job->basis, p);
        cblas_daxpy(width, -cblas_ddot(width, earlier, 1, axis, 1), earlier, 1, axis, 1);
    }
    cblas_dscal(width, 1 / cblas_dnrm2(width, axis, 1), axis, 1);
    multiply_points(job, axis);
    for (size_t i = 0; i < job->points->size1; i++)
        job->residuals[i] -= job->products[i] * job->products[i];
}

static void join_subspaces(const search *job, size_t leader, size_t other)
{
    for (size_t p = 0; leader != other && p <= job->pivots; p++)
        if (job->leaders[p] == mc_max(leader, other))
            job->leaders[p] = mc_min(leader, other);
}

static void link_points(const search *job, const double *pivot)
{
    job->leaders[job->pivots] = job->pivots;
    multiply_points(job, pivot);
    for (size_t i = 0; i < job->points->size1; i++)
        if (fabs(job->products[i]) > least_cosine) {
            job->pivot_of[i] = mc_min(job->pivot_of[i], job->pivots);
            join_subspaces(job, job->leaders[job->pivot_of[i]], job->leaders[job->pivots]);
        }
}

/* The first of the points that are farthest from the span, or NONE if all lie in it. */
static size_t next_pivot(const search *job)
{
    size_t best = NONE;
    double farthest = 0;
    for (size_t i = 0; i < job->points->size1; i++)
        if (job->residuals[i] > farthest + resolution)
            farthest = job->residuals[best = i];
    return best;
}

/* A point that is orthogonal to every pivot leaves all in one subspace. */
static void number_subspaces(const search *job, mc_subspaces *subspaces)
{
    size_t *numbers = job->leaders;
    bool placed = job->pivots > 0;
    for (size_t i = 0; i < job->points->size1; i++)
        placed &= job->pivot_of[i] != NONE;
    subspaces->count = 1;
    for (size_t p = 0; p < job->pivots; p++) {
        numbers[p] = !placed || p == 0     ? 0
                     : job->leaders[p] < p ? numbers[job->leaders[p]]
                                           : subspaces->count++;
        subspaces->dimensions[numbers[p]]++;
    }
    for (size_t i = 0; placed && i < job->points->size1; i++)
        subspaces->subspace_of[i] = numbers[job->pivot_of[i]];
}

mc_status mc_find_subspaces(const gsl_matrix *points, mc_subspaces *subspaces, mc_context *context)
{
    const size_t n = points->size1, width = points->size2;
    MC_AUTO_MATRIX gsl_matrix *basis = mc_matrix_new(width, width, context);
    MC_AUTO double *numbers = mc_allocate(2 * n, sizeof *numbers, context);
    MC_AUTO size_t *indices = mc_allocate(n + width, sizeof *indices, context);
    subspaces->subspace_of = mc_allocate(n, sizeof *subspaces->subspace_of, context);
    subspaces->dimensions = mc_allocate(width, sizeof *subspaces->dimensions, context);
    if (basis == NULL || numbers == NULL || indices == NULL || subspaces->subspace_of == NULL ||
        subspaces->dimensions == NULL)
        return MC_NO_MEMORY;
    search job = {points, basis, 0, numbers, numbers + n, indices, indices + n};
    for (size_t i = 0; i < n; i++) {
        job.residuals[i] = 1;
        job.pivot_of[i] = NONE;
    }
    for (size_t pivot; job.pivots < width && (pivot = next_pivot(&job)) != NONE; job.pivots++) {
        link_points(&job, mc_row(points, pivot));
        extend_basis(&job, mc_row(points, pivot));
        MC_TRY(mc_check_cancelled(context));
    }
    number_subspaces(&job, subspaces);
    return MC_OK;
}

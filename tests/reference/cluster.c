#include "reference/cluster.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <math.h>

double reference_rand_index(const double *first, const double *second, size_t count)
{
    double pairs[2][2] = {{0}};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            pairs[first[i] == first[j]][second[i] == second[j]]++;
    const double both = pairs[1][1], one = pairs[1][0], other = pairs[0][1], none = pairs[0][0];
    if (one + other == 0)
        return 1;
    return 2 * (both * none - one * other) /
           ((both + one) * (one + none) + (both + other) * (other + none));
}

double reference_mean_distance(const gsl_matrix *kernel, const double *clusters, size_t item,
                               double cluster)
{
    double members = 0, with_item = 0, among = 0;
    for (size_t i = 0; i < kernel->size1; i++) {
        if (clusters[i] != cluster)
            continue;
        members++;
        with_item += gsl_matrix_get(kernel, item, i);
        for (size_t j = 0; j < kernel->size1; j++)
            among += clusters[j] == cluster ? kernel->data[i * kernel->tda + j] : 0;
    }
    return gsl_matrix_get(kernel, item, item) - 2 * with_item / members + among / members / members;
}

/* The eigenvectors of D^-1/2 A D^-1/2, as columns with the leading one first, times D^-1/2. */
static gsl_matrix *find_weights(const gsl_matrix *kernel)
{
    const size_t n = kernel->size1;
    gsl_matrix *affinities = gsl_matrix_alloc(n, n), *vectors = gsl_matrix_alloc(n, n);
    gsl_vector *scales = gsl_vector_alloc(n), *values = gsl_vector_alloc(n);
    gsl_matrix_memcpy(affinities, kernel);
    for (size_t i = 0; i < n; i++) {
        gsl_matrix_set(affinities, i, i, 0);
        const gsl_vector row = gsl_matrix_row(affinities, i).vector;
        gsl_vector_set(scales, i, 1 / sqrt(gsl_vector_sum(&row)));
    }
    gsl_matrix_scale_rows(affinities, scales);
    gsl_matrix_scale_columns(affinities, scales);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(n);
    gsl_eigen_symmv(affinities, values, vectors, workspace);
    gsl_eigen_symmv_sort(values, vectors, GSL_EIGEN_SORT_VAL_DESC);
    gsl_matrix_scale_rows(vectors, scales);
    gsl_eigen_symmv_free(workspace);
    gsl_matrix_free(affinities);
    gsl_vector_free(scales);
    gsl_vector_free(values);
    return vectors;
}

static void make_unit(gsl_vector *vector)
{
    gsl_vector_scale(vector, 1 / gsl_blas_dnrm2(vector));
}

/* Whitens the columns by Gram-Schmidt, with each item weighted by 1 over its row sum. */
static void whiten(const gsl_matrix *kernel, gsl_matrix *points)
{
    for (size_t i = 0; i < points->size1; i++) {
        const gsl_vector values = gsl_matrix_const_row(kernel, i).vector;
        gsl_vector point = gsl_matrix_row(points, i).vector;
        gsl_vector_scale(&point, 1 / sqrt(gsl_vector_sum(&values)));
    }
    for (size_t c = 0; c < points->size2; c++) {
        gsl_vector column = gsl_matrix_column(points, c).vector;
        for (size_t e = 0; e < c; e++) {
            const gsl_vector earlier = gsl_matrix_column(points, e).vector;
            double overlap;
            gsl_blas_ddot(&column, &earlier, &overlap);
            gsl_blas_daxpy(-overlap, &earlier, &column);
        }
        make_unit(&column);
    }
}

gsl_matrix *reference_spectral_cosines(const gsl_matrix *kernel, size_t count)
{
    const size_t n = kernel->size1;
    gsl_matrix *weights = find_weights(kernel), *points = gsl_matrix_alloc(n, count);
    const gsl_matrix leading = gsl_matrix_submatrix(weights, 0, 0, n, count).matrix;
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, kernel, &leading, 0, points);
    whiten(kernel, points);
    for (size_t i = 0; i < n; i++) {
        gsl_vector point = gsl_matrix_row(points, i).vector;
        make_unit(&point);
    }
    gsl_matrix *cosines = weights;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, points, points, 0, cosines);
    gsl_matrix_free(points);
    return cosines;
}

#include "linalg/rows.h"

#include "base/array.h"
#include "linalg/workspace.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <math.h>

double mc_row_length(const gsl_matrix *matrix, size_t row)
{
    return cblas_dnrm2((int)matrix->size2, mc_row(matrix, row), 1);
}

double mc_sum_of_squares(const gsl_matrix *matrix)
{
    double sum = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        sum += cblas_ddot((int)matrix->size2, mc_row(matrix, i), 1, mc_row(matrix, i), 1);
    return sum;
}

void mc_add_column_squares(const gsl_matrix *matrix, double weight, double *sums)
{
    for (size_t i = 0; i < matrix->size1; i++) {
        const double *row = mc_row(matrix, i);
#pragma omp simd
        for (size_t j = 0; j < matrix->size2; j++)
            sums[j] += weight * row[j] * row[j];
    }
}

double mc_largest_entry(const gsl_matrix *matrix)
{
    double largest = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        largest = fmax(largest, mc_array_largest(mc_row(matrix, i), matrix->size2));
    return largest;
}

size_t mc_first_nonfinite_row(const gsl_matrix *matrix)
{
    size_t row = 0;
    while (row < matrix->size1 &&
           mc_array_first_nonfinite(mc_row(matrix, row), matrix->size2) == matrix->size2)
        row++;
    return row;
}

int mc_scale_to_unit(gsl_matrix *matrix)
{
    const int exponent = ilogb(fmin(fmax(mc_largest_entry(matrix), DBL_MIN), DBL_MAX));
    gsl_matrix_scale(matrix, ldexp(1, -exponent));
    return exponent;
}

void mc_draw_unit_row(gsl_rng *generator, const gsl_matrix *matrix, size_t row)
{
    for (size_t i = 0; i < matrix->size2; i++)
        mc_row(matrix, row)[i] = gsl_ran_gaussian_ziggurat(generator, 1);
    mc_array_affine(mc_row(matrix, row), matrix->size2, 1 / mc_row_length(matrix, row), 0);
}

bool mc_all_equal(const double *values, size_t stride, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i * stride] != values[0])
            return false;
    return true;
}

void mc_subtract_mean(double *values, size_t count)
{
    mc_array_affine(values, count, 1, -mc_array_sum(values, count) / (double)count);
}

void mc_center_rows(gsl_matrix *rows)
{
    for (size_t i = 0; i < rows->size1; i++)
        mc_subtract_mean(mc_row(rows, i), rows->size2);
}

void mc_project_out(gsl_matrix *rows, const gsl_matrix *basis, const gsl_matrix *overlaps)
{
    if (rows->size1 == 0 || basis->size1 == 0)
        return;
    gsl_matrix along = mc_part(overlaps, 0, 0, rows->size1, basis->size1);
    if (rows->size1 == 1) { /* for which dgemm would copy the basis */
        gsl_vector row = gsl_matrix_row(rows, 0).vector, parts = gsl_matrix_row(&along, 0).vector;
        gsl_blas_dgemv(CblasNoTrans, 1, basis, &row, 0, &parts);
        gsl_blas_dgemv(CblasTrans, -1, basis, &parts, 1, &row);
        return;
    }
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, rows, basis, 0, &along);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, -1, &along, basis, 1, rows);
}

/* LAPACK is called by columns, so our rows are its columns. */
mc_status mc_orthonormalize_rows(gsl_matrix *rows, mc_context *context)
{
    enum { BLOCK = 32 };
    const lapack_int length = (lapack_int)rows->size2, count = (lapack_int)rows->size1;
    const lapack_int stride = (lapack_int)rows->tda;
    MC_AUTO double *reflectors = mc_allocate(rows->size1, sizeof *reflectors, context);
    if (reflectors == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_WORKSPACE mc_workspace space = {0};
    MC_TRY(mc_workspace_init(&space, BLOCK * (double)count, 0, context));
    lapack_int code = LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, length, count, rows->data, stride,
                                          reflectors, space.numbers, space.size);
    if (code == 0)
        code = LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, length, count, count, rows->data, stride,
                                   reflectors, space.numbers, space.size);
    return mc_lapack_status(code, "basis vectors", context);
}

double mc_canonical_sign(const gsl_vector *vector)
{
    double largest = 0;
    for (size_t i = 0; i < vector->size; i++)
        largest = fmax(largest, fabs(gsl_vector_get(vector, i)));
    for (size_t i = 0; i < vector->size; i++) {
        const double entry = gsl_vector_get(vector, i);
        if (fabs(entry) >= largest * (1 - MC_SIGN_TIE))
            return entry < 0 ? -1 : 1;
    }
    return 1;
}

/* LAPACK is called by columns, so it sees the transpose, and its left vectors are our right. */
#include "linalg/singular.h"

#include "base/array.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_machine.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

/* With a longer lesser side, the size of LAPACK's workspace overflows its integers. */
enum { MAX_WHOLE = 20000 };

/* Narrowing first pays above this size, and with at least this many rows for each value. */
enum { SMALL_SIZE = 100, ROWS_PER_VALUE = 4 };

void mc_singular_clear(mc_singular *singular)
{
    free(singular->values);
    gsl_matrix_free(singular->left);
    gsl_matrix_free(singular->right);
    *singular = (mc_singular){0};
}

static bool wants_whole(size_t rows, size_t columns, size_t count)
{
    const size_t size = mc_min(rows, columns);
    return size <= SMALL_SIZE || count > size / ROWS_PER_VALUE;
}

double mc_singular_bytes(size_t rows, size_t columns, size_t count)
{
    const bool whole = wants_whole(rows, columns, count);
    const double size = (double)(whole ? mc_min(rows, columns) : count);
    const double gram = whole ? 0 : (double)rows * (double)rows;
    return (gram + size * (4 * size + 2 * (double)(rows + columns))) * sizeof(double);
}

static mc_status check_outcome(lapack_int failure, mc_context *context)
{
    if (failure == LAPACK_WORK_MEMORY_ERROR)
        return mc_fail(context, MC_NO_MEMORY, "out of memory for finding singular vectors");
    if (failure != 0)
        return mc_fail(context, MC_BAD_DATA, "the singular vectors were not found (LAPACK code %d)",
                       (int)failure);
    return MC_OK;
}

static mc_status find_whole(gsl_matrix *matrix, size_t count, mc_singular *result,
                            mc_context *context)
{
    const size_t rows = matrix->size1, columns = matrix->size2, size = mc_min(rows, columns);
    if (size > MAX_WHOLE)
        return mc_fail(context, MC_BAD_DATA,
                       "finding all singular vectors of a %zu x %zu matrix is past the limit of "
                       "%d; ask for fewer",
                       rows, columns, MAX_WHOLE);
    MC_AUTO_MATRIX gsl_matrix *left = mc_matrix_new(rows, size, context);
    result->values = mc_allocate(size, sizeof(double), context);
    result->left = mc_matrix_new(count, rows, context);
    result->right = mc_matrix_new(size, columns, context);
    if (left == NULL || result->values == NULL || result->left == NULL || result->right == NULL)
        return MC_NO_MEMORY;
    MC_TRY(check_outcome(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', (lapack_int)columns,
                                        (lapack_int)rows, matrix->data, (lapack_int)matrix->tda,
                                        result->values, result->right->data, (lapack_int)columns,
                                        left->data, (lapack_int)size),
                         context));
    const gsl_matrix wanted = mc_part(left, 0, 0, rows, count);
    gsl_matrix_transpose_memcpy(result->left, &wanted);
    result->right->size1 = count;
    return MC_OK;
}

/* Makes the rows of the basis the leading eigenvectors of A A', in no promised order. */
static mc_status find_span(const gsl_matrix *matrix, gsl_matrix *basis, mc_context *context)
{
    const size_t rows = matrix->size1;
    MC_AUTO_MATRIX gsl_matrix *gram = mc_matrix_new(rows, rows, context);
    MC_AUTO double *values = mc_allocate(rows, sizeof *values, context);
    MC_AUTO lapack_int *ranges = mc_allocate(2 * rows, sizeof *ranges, context);
    if (gram == NULL || values == NULL || ranges == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, matrix, 0, gram);
    const lapack_int order = (lapack_int)rows, count = (lapack_int)basis->size1;
    lapack_int found = 0;
    MC_TRY(check_outcome(LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', order, gram->data, order,
                                        0, 0, order - count + 1, order, 0, &found, values,
                                        basis->data, order, ranges),
                         context));
    return check_outcome(count - found, context);
}

/* Narrows the matrix to the span of the wanted left vectors, and decomposes what remains. */
static mc_status find_few(const gsl_matrix *matrix, size_t count, mc_singular *result,
                          mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *basis = mc_matrix_new(count, matrix->size1, context);
    MC_AUTO_MATRIX gsl_matrix *narrow = mc_matrix_new(count, matrix->size2, context);
    MC_AUTO_MATRIX gsl_matrix *left = mc_matrix_new(count, matrix->size1, context);
    if (basis == NULL || narrow == NULL || left == NULL)
        return MC_NO_MEMORY;
    MC_TRY(find_span(matrix, basis, context));
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, basis, matrix, 0, narrow);
    MC_TRY(find_whole(narrow, count, result, context));
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, result->left, basis, 0, left);
    gsl_matrix_free(result->left);
    result->left = MC_TAKE(left);
    return MC_OK;
}

mc_status mc_singular_find(gsl_matrix *matrix, size_t count, mc_singular *result,
                           mc_context *context)
{
    double largest = GSL_DBL_MIN;
    for (size_t i = 0; i < matrix->size1; i++)
        largest = fmax(largest, mc_array_largest(mc_row(matrix, i), matrix->size2));
    gsl_matrix_scale(matrix, 1 / largest);
    MC_TRY(wants_whole(matrix->size1, matrix->size2, count)
               ? find_whole(matrix, count, result, context)
               : find_few(matrix, count, result, context));
    mc_array_affine(result->values, count, largest, 0);
    return MC_OK;
}

/* LAPACK is called by columns, so that nothing is copied: our lower triangle is its upper one.
 * An empty matrix is kept from it and from BLAS, which print a complaint about its stride. */
#include "linalg/cholesky.h"

#include <gsl/gsl_blas.h>
#include <lapacke.h>
#include <math.h>

bool mc_cholesky(gsl_matrix *matrix, double least)
{
    if (matrix->size1 > 0 && LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (lapack_int)matrix->size1,
                                                 matrix->data, (lapack_int)matrix->tda) != 0)
        return false;
    for (size_t i = 0; i < matrix->size1; i++) {
        const double root = mc_row(matrix, i)[i];
        if (!isfinite(root) || root * root <= least)
            return false;
    }
    return true;
}

void mc_cholesky_forward(const gsl_matrix *factor, gsl_matrix *rows)
{
    if (factor->size1 > 0)
        gsl_blas_dtrsm(CblasRight, CblasLower, CblasTrans, CblasNonUnit, 1, factor, rows);
}

void mc_cholesky_solve(const gsl_matrix *factor, gsl_matrix *rows)
{
    mc_cholesky_forward(factor, rows);
    if (factor->size1 > 0)
        gsl_blas_dtrsm(CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, 1, factor, rows);
}

/* LAPACK is called by columns, so that nothing is copied: our lower triangle is its upper one.
 * An empty matrix is kept from it and from BLAS, which print a complaint about its stride. */
#include "linalg/cholesky.h"

#include "linalg/symmetric.h"
#include "linalg/workspace.h"

#include <gsl/gsl_blas.h>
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

void mc_cholesky_invert(gsl_matrix *factor)
{
    if (factor->size1 > 0)
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (lapack_int)factor->size1, factor->data,
                            (lapack_int)factor->tda);
    mc_mirror_lower(factor);
}

/* An estimate, from the Cholesky factor of a matrix, that errs on the low side; 0 if none can be
 * made. */
static mc_status estimate_least_eigenvalue(const gsl_matrix *root, double *least,
                                           mc_context *context)
{
    MC_AUTO_WORKSPACE mc_workspace space = {0};
    MC_TRY(mc_workspace_init(&space, 3 * (double)root->size1, root->size1, context));
    const double norm = mc_row(root, 0)[0] * mc_row(root, 0)[0];
    double rcond = 0;
    LAPACKE_dpocon_work(LAPACK_COL_MAJOR, 'U', (lapack_int)root->size1, root->data,
                        (lapack_int)root->tda, norm, &rcond, space.numbers, space.indices);
    *least = rcond * norm;
    return MC_OK;
}

mc_status mc_check_lambda(double lambda, mc_context *context)
{
    if (lambda >= 0 && lambda <= 1e300)
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE, "lambda is %g, but must be from 0 to 1e300", lambda);
}

gsl_matrix *mc_scatter_root(const mc_scatter *scatter, double lambda, const char *name,
                            mc_context *context)
{
    if (mc_check_lambda(lambda, context) != MC_OK)
        return NULL;
    MC_AUTO_MATRIX gsl_matrix *root = mc_matrix_copy(scatter->matrix, context);
    if (root == NULL)
        return NULL;
    gsl_matrix_add_diagonal(root, lambda);
    const bool factored = mc_cholesky(root, 0);
    double least = lambda;
    if (factored && least <= scatter->noise &&
        estimate_least_eigenvalue(root, &least, context) != MC_OK)
        return NULL;
    if (factored && least > scatter->noise)
        return MC_TAKE(root);
    mc_fail(context, MC_BAD_DATA,
            "%s is singular in the kernel's feature space, and lambda %g does not mend that; "
            "give -l well above %.1g",
            name, lambda, fmax(scatter->noise, lambda));
    return NULL;
}

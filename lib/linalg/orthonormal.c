/* LAPACK is called by columns, so our rows are its columns. */
#include "linalg/orthonormal.h"

#include "linalg/workspace.h"

enum { BLOCK = 32 };

mc_status mc_orthonormalize_rows(gsl_matrix *rows, mc_context *context)
{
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

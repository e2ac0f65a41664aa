/* A single row goes to the routines for vectors, which do not first copy the other operand. */
#include "linalg/tile.h"

#include "base/parallel.h"
#include "linalg/workspace.h"

#include <gsl/gsl_cblas.h>

static enum CBLAS_TRANSPOSE form(bool transposed)
{
    return transposed ? CblasTrans : CblasNoTrans;
}

static void subtract_from_row(mc_tile c, mc_tile a, mc_tile b, bool transposed)
{
    if (c.is_single)
        cblas_sgemv(CblasRowMajor, form(!transposed), (int)b.rows, (int)b.columns, -1, b.entries,
                    (int)b.stride, a.entries, 1, 1, c.entries, 1);
    else
        cblas_dgemv(CblasRowMajor, form(!transposed), (int)b.rows, (int)b.columns, -1, b.entries,
                    (int)b.stride, a.entries, 1, 1, c.entries, 1);
}

void mc_tile_subtract_product(mc_tile c, mc_tile a, mc_tile b, bool transposed)
{
    if (c.rows == 1)
        subtract_from_row(c, a, b, transposed);
    else if (c.is_single)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, form(transposed), (int)c.rows, (int)c.columns,
                    (int)a.columns, -1, a.entries, (int)a.stride, b.entries, (int)b.stride, 1,
                    c.entries, (int)c.stride);
    else
        cblas_dgemm(CblasRowMajor, CblasNoTrans, form(transposed), (int)c.rows, (int)c.columns,
                    (int)a.columns, -1, a.entries, (int)a.stride, b.entries, (int)b.stride, 1,
                    c.entries, (int)c.stride);
}

typedef struct {
    mc_tile c, a, b;
    bool transposed;
    size_t width; /* of a slice */
} product;

static mc_status subtract_slice(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    (void)context;
    const product *job = data;
    const size_t first = step * job->width, count = mc_min(job->width, job->c.columns - first);
    mc_tile_subtract_product(mc_tile_part(job->c, 0, first, job->c.rows, count), job->a,
                             job->transposed ? mc_tile_part(job->b, first, 0, count, job->b.columns)
                                             : mc_tile_part(job->b, 0, first, job->b.rows, count),
                             job->transposed);
    return MC_OK;
}

mc_status mc_subtract_product(gsl_matrix *c, const gsl_matrix *a, const gsl_matrix *b,
                              bool transposed, mc_context *context)
{
    enum { SLICES = 16, LEAST_WIDTH = 64 };
    MC_BLAS_THREADS(1);
    product job = {mc_tile_of(c), mc_tile_of(a), mc_tile_of(b), transposed,
                   mc_parts(c->size2, SLICES * LEAST_WIDTH) * LEAST_WIDTH};
    return mc_parallel(
        &(mc_loop){NULL, mc_parts(c->size2, job.width), subtract_slice, .data = &job}, context);
}

void mc_tile_subtract_square(mc_tile c, mc_tile a)
{
    if (c.is_single)
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)c.rows, (int)a.columns, -1,
                    a.entries, (int)a.stride, 1, c.entries, (int)c.stride);
    else
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)c.rows, (int)a.columns, -1,
                    a.entries, (int)a.stride, 1, c.entries, (int)c.stride);
}

static void divide_row(mc_tile b, mc_tile lower, bool transposed)
{
    if (b.is_single)
        cblas_strsv(CblasRowMajor, CblasLower, form(!transposed), CblasNonUnit, (int)b.columns,
                    lower.entries, (int)lower.stride, b.entries, 1);
    else
        cblas_dtrsv(CblasRowMajor, CblasLower, form(!transposed), CblasNonUnit, (int)b.columns,
                    lower.entries, (int)lower.stride, b.entries, 1);
}

void mc_tile_divide(mc_tile b, mc_tile lower, bool transposed)
{
    if (b.rows == 1)
        divide_row(b, lower, transposed);
    else if (b.is_single)
        cblas_strsm(CblasRowMajor, CblasRight, CblasLower, form(transposed), CblasNonUnit,
                    (int)b.rows, (int)b.columns, 1, lower.entries, (int)lower.stride, b.entries,
                    (int)b.stride);
    else
        cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, form(transposed), CblasNonUnit,
                    (int)b.rows, (int)b.columns, 1, lower.entries, (int)lower.stride, b.entries,
                    (int)b.stride);
}

/* LAPACK is called by columns, so our lower triangle is its upper one. */
bool mc_tile_factor(mc_tile square)
{
    const lapack_int size = (lapack_int)square.rows, stride = (lapack_int)square.stride;
    return (square.is_single
                ? LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', size, square.entries, stride)
                : LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', size, square.entries, stride)) == 0;
}

#include "linalg/davidson.h"

#include "base/parallel.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum { BLOCK = MC_DAVIDSON_BLOCK, KEPT = MC_DAVIDSON_KEPT, LEAST_BASIS = 5 * BLOCK + 1 };

void mc_davidson_clear(mc_davidson *self)
{
    gsl_rng_free(self->random);
    gsl_matrix_free(self->basis);
    gsl_matrix_free(self->images);
    gsl_matrix_free(self->projected);
    gsl_matrix_free(self->ritz);
    gsl_matrix_free(self->work);
}

double mc_davidson_bytes(size_t size, size_t basis, size_t copies)
{
    const size_t vectors = 2 * basis + KEPT + (1 + copies) * (BLOCK + 1);
    return (double)(vectors * size + 5 * basis * basis) * sizeof(double);
}

size_t mc_davidson_basis(size_t size, size_t copies, double bytes)
{
    size_t basis = MC_DAVIDSON_MOST;
    while (basis > LEAST_BASIS && mc_davidson_bytes(size, basis, copies) > bytes)
        basis -= BLOCK;
    return basis;
}

static gsl_matrix first_rows(const gsl_matrix *matrix, size_t count)
{
    return mc_part(matrix, 0, 0, count, matrix->size2);
}

/* Makes a row orthonormal to those before it; false if next to nothing is left of it. */
static bool orthonormalize(gsl_matrix *rows, size_t row)
{
    double numbers[MC_DAVIDSON_MOST];
    const gsl_matrix before = first_rows(rows, row);
    gsl_vector vector = gsl_matrix_row(rows, row).vector;
    gsl_vector along = gsl_vector_view_array(numbers, row).vector;
    for (int round = 0; round < 2; round++) {
        const double whole = gsl_blas_dnrm2(&vector);
        gsl_blas_dgemv(CblasNoTrans, 1, &before, &vector, 0, &along);
        gsl_blas_dgemv(CblasTrans, -1, &before, &along, 1, &vector);
        const double left = gsl_blas_dnrm2(&vector);
        if (left <= 1e-10 * whole || left < 1e-100)
            return false;
        gsl_blas_dscal(1 / left, &vector);
    }
    return true;
}

static void project(mc_davidson *self, size_t first)
{
    const size_t added = self->count - first;
    const gsl_matrix images = mc_part(self->images, first, 0, added, self->matrix->size);
    const gsl_matrix basis = first_rows(self->basis, self->count);
    gsl_matrix rows = mc_part(self->projected, first, 0, added, self->count);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &images, &basis, 0, &rows);
}

/* Adds the block in work to the basis, with random vectors for those that bring nothing new. */
static mc_status extend(mc_davidson *self, mc_context *context)
{
    const size_t size = self->matrix->size, first = self->passes++ == 0 ? 0 : self->count;
    for (size_t i = 0; i < BLOCK; i++, self->count++) {
        double *row = mc_row(self->basis, self->count);
        memcpy(row, mc_row(self->work, i), size * sizeof *row);
        while (!orthonormalize(self->basis, self->count))
            for (size_t j = 0; j < size; j++)
                row[j] = gsl_ran_ugaussian(self->random);
    }
    const gsl_matrix block = mc_part(self->basis, first, 0, self->count - first, size);
    gsl_matrix images = mc_part(self->images, first, 0, self->count - first, size);
    mc_set_blas_threads(context->threads);
    MC_TRY(mc_multiply_scaled(self->matrix, &block, &images, context));
    mc_set_blas_threads(1);
    project(self, first);
    return MC_OK;
}

/* The eigenvectors of the projection on the basis from a given row on. The caller frees them. */
static gsl_matrix *solve(const mc_davidson *self, size_t first, double *values, mc_context *context)
{
    const size_t count = self->count - first;
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(count, count, context);
    if (vectors == NULL)
        return NULL;
    for (size_t i = 0; i < count; i++)
        memcpy(mc_row(vectors, i), mc_row(self->projected, first + i) + first,
               (i + 1) * sizeof(double));
    return mc_symmetric_eigen(vectors, values, true, context) == MC_OK ? MC_TAKE(vectors) : NULL;
}

static mc_status choose_ritz_vectors(mc_davidson *self, mc_context *context)
{
    double centered_values[MC_DAVIDSON_MOST];
    MC_AUTO_MATRIX gsl_matrix *plain = solve(self, 0, self->values, context);
    MC_AUTO_MATRIX gsl_matrix *centered = solve(self, 1, centered_values, context);
    if (plain == NULL || centered == NULL)
        return context->status;
    gsl_matrix_set_zero(self->ritz);
    mc_row(self->ritz, 0)[0] = 1;
    for (size_t i = 0; i < KEPT; i++) {
        const bool centering = i % MC_END_COUNT == MC_CENTERED_END;
        const gsl_matrix *vectors = centering ? centered : plain;
        const size_t at = i % MC_END_COUNT == MC_GREATEST_END
                              ? i / MC_END_COUNT
                              : vectors->size1 - 1 - i / MC_END_COUNT;
        self->chosen[i] = centering ? centered_values[at] : self->values[at];
        memcpy(mc_row(self->ritz, 1 + i) + centering, mc_row(vectors, at),
               vectors->size2 * sizeof(double));
    }
    return MC_OK;
}

/* Sets rows of work, from the given one on, to combinations of the basis or of its images. */
static gsl_matrix combine(const mc_davidson *self, const gsl_matrix *coefficients,
                          const gsl_matrix *of, size_t row)
{
    const gsl_matrix used = first_rows(of, self->count);
    gsl_matrix result = mc_part(self->work, row, 0, coefficients->size1, of->size2);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, coefficients, &used, 0, &result);
    return result;
}

/* Leaves a block of residuals in work, and after it their Ritz vectors. */
static void find_residuals(mc_davidson *self)
{
    const gsl_matrix coefficients = mc_part(self->ritz, 1, 0, BLOCK, self->count);
    gsl_matrix residuals = combine(self, &coefficients, self->images, 0);
    gsl_matrix vectors = combine(self, &coefficients, self->basis, BLOCK);
    for (size_t i = 0; i < BLOCK; i++) {
        gsl_vector residual = gsl_matrix_row(&residuals, i).vector;
        const gsl_vector vector = gsl_matrix_row(&vectors, i).vector;
        gsl_blas_daxpy(-self->chosen[i], &vector, &residual);
        if (i % MC_END_COUNT == MC_CENTERED_END)
            mc_subtract_mean(residual.data, residual.size);
        self->residuals[i] = gsl_blas_dnrm2(&residual);
    }
}

/* Cuts the basis back to the ones and the Ritz vectors, and keeps the residuals. */
static void restart(mc_davidson *self)
{
    gsl_matrix coefficients = mc_part(self->ritz, 0, 0, 1 + KEPT, self->count);
    size_t kept = 1;
    for (size_t i = 1; i <= KEPT; i++) {
        gsl_matrix_swap_rows(&coefficients, kept, i);
        kept += orthonormalize(&coefficients, kept);
    }
    coefficients.size1 = kept;
    gsl_matrix *const both[] = {self->basis, self->images};
    for (size_t i = 0; i < MC_COUNT(both); i++) {
        const gsl_matrix combined = combine(self, &coefficients, both[i], BLOCK);
        gsl_matrix front = first_rows(both[i], kept);
        gsl_matrix_memcpy(&front, &combined);
    }
    self->count = kept;
    project(self, 0);
}

mc_status mc_davidson_init(mc_davidson *self, const mc_operator *matrix, size_t basis,
                           mc_context *context)
{
    *self = (mc_davidson){.matrix = matrix,
                          .random = mc_random_new(context),
                          .count = 1,
                          .basis = mc_matrix_new(basis, matrix->size, context),
                          .images = mc_matrix_new(basis, matrix->size, context),
                          .projected = mc_matrix_new(basis, basis, context),
                          .ritz = mc_matrix_new(1 + KEPT, basis, context),
                          .work = mc_matrix_new(BLOCK + 1 + KEPT, matrix->size, context)};
    if (self->random == NULL || self->basis == NULL || self->images == NULL ||
        self->projected == NULL || self->ritz == NULL || self->work == NULL)
        return MC_NO_MEMORY;
    gsl_matrix ones = first_rows(self->basis, 1);
    gsl_matrix_set_all(&ones, 1 / sqrt((double)matrix->size));
    gsl_matrix_set_zero(self->work);
    return MC_OK;
}

static mc_status step(mc_davidson *self, mc_context *context)
{
    if (self->count + BLOCK > self->basis->size1)
        restart(self);
    MC_TRY(extend(self, context));
    MC_TRY(choose_ritz_vectors(self, context));
    find_residuals(self);
    return MC_OK;
}

/* The work between products is too short to share among threads. */
mc_status mc_davidson_step(mc_davidson *self, mc_context *context)
{
    mc_set_blas_threads(1);
    const mc_status status = step(self, context);
    mc_set_blas_threads(context->threads);
    return status;
}

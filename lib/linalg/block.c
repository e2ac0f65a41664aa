/* Block Lanczos (Golub and Underwood 1977), with full reorthogonalisation and thick restarts (Wu
 * and Simon 2000). */
#include "linalg/block.h"

#include "base/array.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_machine.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 10 };

/* A unit vector is taken to depend on others if projection leaves it shorter than this: in a new
 * block, and among the vectors that a restart keeps. */
static const double breakdown_tolerance = 1e-14, restart_tolerance = 1e-10;

mc_status mc_block_init(mc_block_lanczos *self, const mc_operator *matrix, size_t width,
                        size_t capacity, bool with_images, mc_context *context)
{
    const size_t size = matrix->size;
    *self =
        (mc_block_lanczos){matrix,
                           capacity,
                           .block = mc_matrix_zeros(width, size, context),
                           .basis = mc_matrix_new(capacity, size, context),
                           .images = with_images ? mc_matrix_new(capacity, size, context) : NULL,
                           .projected = mc_matrix_zeros(capacity, capacity, context),
                           .values = mc_allocate(capacity, sizeof(double), context),
                           .ritz = mc_matrix_new(capacity, capacity, context),
                           .overlaps = mc_matrix_new(width, capacity, context),
                           .scratch = mc_matrix_new(1, size, context),
                           .generator = mc_random_new(context)};
    if (self->block == NULL || self->basis == NULL || (with_images && self->images == NULL) ||
        self->projected == NULL || self->values == NULL || self->ritz == NULL ||
        self->overlaps == NULL || self->scratch == NULL || self->generator == NULL)
        return MC_NO_MEMORY;
    self->basis->size1 = 0;
    return MC_OK;
}

void mc_block_clear(mc_block_lanczos *self)
{
    gsl_matrix *const owned[] = {self->block, self->basis,    self->images, self->projected,
                                 self->ritz,  self->overlaps, self->scratch};
    for (size_t i = 0; i < MC_COUNT(owned); i++)
        gsl_matrix_free(owned[i]);
    free(self->values);
    gsl_rng_free(self->generator);
}

/* Scales a row to length 1, after drawing it at random if it is no longer than least. It returns
 * the length that the row had. */
static double normalize(gsl_rng *generator, const gsl_matrix *rows, size_t row, double least)
{
    const double length = mc_row_length(rows, row);
    if (length <= least)
        mc_draw_unit_row(generator, rows, row);
    else
        mc_array_affine(mc_row(rows, row), rows->size2, 1 / length, 0);
    return length;
}

/* A step of Gram-Schmidt, against the earlier rows. It returns the length that projection left. */
static double orthonormalize_row(const mc_block_lanczos *self, const gsl_matrix *rows, size_t row)
{
    gsl_matrix vector = mc_part(rows, row, 0, 1, rows->size2);
    const gsl_matrix earlier = mc_part(rows, 0, 0, row, rows->size2);
    mc_project_out(&vector, &earlier, self->overlaps);
    return normalize(self->generator, rows, row, breakdown_tolerance);
}

/* Makes the block orthonormal. It returns the least length that projection left of a row. */
static double orthonormalize_rows(const mc_block_lanczos *self)
{
    double shortest = 1;
    for (size_t i = 0; i < self->block->size1; i++)
        shortest = fmin(shortest, orthonormalize_row(self, self->block, i));
    return shortest;
}

/* Makes the block orthonormal, and orthogonal to the basis. Rounding spoils that for a row that
 * loses most of its length, so the work is repeated until none does. The rows are first parted from
 * each other, so that one sweep over the basis is mostly enough. */
static void orthonormalize_block(const mc_block_lanczos *self)
{
    for (size_t i = 0; i < self->block->size1; i++)
        normalize(self->generator, self->block, i, GSL_SQRT_DBL_MIN);
    orthonormalize_rows(self);
    double shortest = 0;
    for (size_t round = 0; round < MOST_ROUNDS && shortest < 0.5; round++) {
        mc_project_out(self->block, self->basis, self->overlaps);
        shortest = orthonormalize_rows(self);
    }
}

/* Replaces vectors by combinations, in place, as many columns at a time as scratch holds. */
static void combine(const gsl_matrix *coefficients, gsl_matrix *vectors, const gsl_matrix *scratch)
{
    const size_t count = coefficients->size1, stride = scratch->size2 / count;
    for (size_t column = 0; column < vectors->size2; column += stride) {
        const size_t columns = mc_min(stride, vectors->size2 - column);
        gsl_matrix part = mc_part(vectors, 0, column, coefficients->size2, columns);
        gsl_matrix combined = mc_view(scratch->data, count, columns);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, coefficients, &part, 0, &combined);
        part.size1 = count;
        gsl_matrix_memcpy(&part, &combined);
    }
    vectors->size1 = count;
}

static void restart_with_ritz_vectors(mc_block_lanczos *self, const gsl_matrix *keep)
{
    combine(keep, self->basis, self->scratch);
    self->coupled = 0;
    self->projected->size1 = self->projected->size2 = self->capacity;
    gsl_matrix_set_zero(self->projected);
    for (size_t i = 0; i < keep->size1; i++)
        mc_row(self->projected, i)[i] = self->values[i];
}

/* For orthonormal coefficients C, the basis Q becomes CQ, and its projection P becomes CPC'. */
static mc_status restart_with_images(mc_block_lanczos *self, gsl_matrix *keep, mc_context *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < keep->size1; i++) {
        gsl_matrix_swap_rows(keep, kept, i);
        if (orthonormalize_row(self, keep, kept) > restart_tolerance)
            orthonormalize_row(self, keep, kept++);
    }
    keep->size1 = kept;
    MC_AUTO_MATRIX gsl_matrix *half = mc_matrix_copy(keep, context);
    if (half == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dsymm(CblasRight, CblasLower, 1, self->projected, keep, 0, half);
    self->projected->size1 = self->projected->size2 = kept;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, half, keep, 0, self->projected);
    combine(keep, self->basis, self->scratch);
    combine(keep, self->images, self->scratch);
    return MC_OK;
}

/* Copies the block into vectors from the given row on, which makes it their end. */
static gsl_matrix append(const gsl_matrix *block, gsl_matrix *vectors, size_t first)
{
    vectors->size1 = first + block->size1;
    gsl_matrix added = mc_part(vectors, first, 0, block->size1, block->size2);
    gsl_matrix_memcpy(&added, block);
    return added;
}

/* Takes the basis out of the product of its rows from the given one on. In Lanczos's recurrence
 * only they and the block before them have a part in it; rounding is removed by the next step. */
static void project_product(mc_block_lanczos *self, size_t first)
{
    const size_t rows = self->basis->size1 - self->coupled;
    const gsl_matrix coupled = mc_part(self->basis, self->coupled, 0, rows, self->basis->size2);
    const gsl_matrix overlaps =
        mc_part(self->projected, first, self->coupled, self->block->size1, rows);
    mc_project_out(self->block, &coupled, &overlaps);
    if (self->images == NULL && !self->locked)
        self->coupled = first;
}

bool mc_block_is_full(const mc_block_lanczos *self)
{
    return self->basis->size1 + self->block->size1 > self->capacity;
}

mc_status mc_block_extend(mc_block_lanczos *self, gsl_matrix keep, mc_context *context)
{
    orthonormalize_block(self);
    const bool full = mc_block_is_full(self);
    if (full && self->images != NULL)
        MC_TRY(restart_with_images(self, &keep, context));
    else if (full)
        restart_with_ritz_vectors(self, &keep);
    const size_t first = self->basis->size1, count = first + self->block->size1;
    const gsl_matrix added = append(self->block, self->basis, first);
    MC_TRY(mc_multiply_scaled(self->matrix, &added, self->block, context));
    self->passes++;
    if (self->images != NULL)
        append(self->block, self->images, first);
    self->projected->size1 = self->projected->size2 = count;
    project_product(self, first);
    return MC_OK;
}

mc_status mc_block_solve(mc_block_lanczos *self, mc_context *context)
{
    const size_t count = self->basis->size1;
    self->ritz->size1 = self->ritz->size2 = self->ritz->tda = count;
    gsl_matrix_memcpy(self->ritz, self->projected);
    return mc_symmetric_eigen(self->ritz, self->values, true, context);
}

mc_status mc_block_step(mc_block_lanczos *self, gsl_matrix keep, mc_context *context)
{
    MC_TRY(mc_block_extend(self, keep, context));
    return mc_block_solve(self, context);
}

/* Only the product of the last block reaches outside the basis, so a residual is a combination of
 * the next. */
double mc_block_residual(const mc_block_lanczos *self, size_t pair)
{
    const gsl_vector weights =
        gsl_matrix_subrow(self->ritz, pair, self->ritz->size2 - self->block->size1,
                          self->block->size1)
            .vector;
    gsl_vector residual = gsl_matrix_row(self->scratch, 0).vector;
    gsl_vector_set_zero(&residual);
    gsl_blas_dgemv(CblasTrans, 1, self->block, &weights, 1, &residual);
    return mc_row_length(self->scratch, 0);
}

void mc_block_lock(mc_block_lanczos *self, size_t count)
{
    const gsl_matrix keep = mc_part(self->ritz, 0, 0, count, self->ritz->size2);
    restart_with_ritz_vectors(self, &keep);
    gsl_matrix_set_zero(self->block);
    self->locked = true;
}

void mc_block_use_residuals(mc_block_lanczos *self, const gsl_matrix *coefficients)
{
    self->block->size1 = coefficients->size1;
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, coefficients, self->images, 0, self->block);
    mc_project_out(self->block, self->basis, self->overlaps);
}

double mc_block_bytes(size_t size, size_t width, size_t capacity)
{
    const double rows = (double)(capacity + width + 1);
    return rows * (double)(size + capacity) * sizeof(double) + mc_eigen_bytes(capacity, true);
}

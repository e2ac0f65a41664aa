/* Block Lanczos in Davidson's form: an orthonormal basis grows by the residuals of its outermost
 * Ritz vectors, and is cut back to those vectors when it is full. Its first row is the vector of
 * ones, so the others sum to 0, and they give the Ritz values of the centred kernel too. */
#include "base/array.h"
#include "base/parallel.h"
#include "base/random.h"
#include "linalg/symmetric.h"
#include "method/check_large.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 8, KEPT = 3 * BLOCK, LEAST_BASIS = 5 * BLOCK + 1, MOST_BASIS = 30 * BLOCK + 1 };
enum { MOST_PASSES = 60 };

/* The residual, as a share of the largest eigenvalue, at which a Ritz value is accepted. */
static const double accuracy = 1e-7;

/* The first Ritz pairs of a block; the rest work inwards from the same ends. */
typedef enum { LEAST, CENTERED, GREATEST, ENDS } spectrum_end;

typedef struct {
    mc_gram *gram;
    gsl_rng *random;
    double tolerance;
    size_t count, passes;
    gsl_matrix *basis, *images; /* Q and QK, in their first count rows */
    gsl_matrix *projected;      /* the lower triangle of QKQ' */
    gsl_matrix *ritz; /* coefficients in the basis: of the ones, then of KEPT Ritz vectors */
    gsl_matrix *work; /* as many whole vectors */
    double values[MOST_BASIS];             /* of projected, largest first */
    double chosen[KEPT], residuals[BLOCK]; /* of the Ritz vectors */
} search;

static void search_clear(search *self)
{
    mc_gram_free(self->gram);
    gsl_rng_free(self->random);
    gsl_matrix_free(self->basis);
    gsl_matrix_free(self->images);
    gsl_matrix_free(self->projected);
    gsl_matrix_free(self->ritz);
    gsl_matrix_free(self->work);
}

static gsl_matrix first_rows(const gsl_matrix *matrix, size_t count)
{
    return mc_part(matrix, 0, 0, count, matrix->size2);
}

/* Makes a row orthonormal to those before it; false if next to nothing is left of it. */
static bool orthonormalize(gsl_matrix *rows, size_t row)
{
    double numbers[MOST_BASIS];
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

static void project(search *self, size_t first)
{
    const size_t added = self->count - first;
    const gsl_matrix images = mc_part(self->images, first, 0, added, self->gram->size);
    const gsl_matrix basis = first_rows(self->basis, self->count);
    gsl_matrix rows = mc_part(self->projected, first, 0, added, self->count);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &images, &basis, 0, &rows);
}

/* Adds the block in work to the basis, with random vectors for those that bring nothing new. */
static mc_status extend(search *self, mc_context *context)
{
    const size_t size = self->gram->size, first = self->passes++ == 0 ? 0 : self->count;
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
    MC_TRY(mc_check_multiply(self->gram, &block, &images, context));
    mc_set_blas_threads(1);
    project(self, first);
    return MC_OK;
}

/* The eigenvectors of the projection on the basis from a given row on. The caller frees them. */
static gsl_matrix *solve(const search *self, size_t first, double *values, mc_context *context)
{
    const size_t count = self->count - first;
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_new(count, count, context);
    if (vectors == NULL)
        return NULL;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            mc_row(vectors, i)[j] = mc_row(vectors, j)[i] =
                mc_row(self->projected, first + i)[first + j];
    return mc_symmetric_eigen(vectors, values, true, context) == MC_OK ? MC_TAKE(vectors) : NULL;
}

static mc_status choose_ritz_vectors(search *self, mc_context *context)
{
    double centered_values[MOST_BASIS];
    MC_AUTO_MATRIX gsl_matrix *plain = solve(self, 0, self->values, context);
    MC_AUTO_MATRIX gsl_matrix *centered = solve(self, 1, centered_values, context);
    if (plain == NULL || centered == NULL)
        return context->status;
    gsl_matrix_set_zero(self->ritz);
    mc_row(self->ritz, 0)[0] = 1;
    for (size_t i = 0; i < KEPT; i++) {
        const bool centering = i % ENDS == CENTERED;
        const gsl_matrix *vectors = centering ? centered : plain;
        const size_t at = i % ENDS == GREATEST ? i / ENDS : vectors->size1 - 1 - i / ENDS;
        self->chosen[i] = centering ? centered_values[at] : self->values[at];
        memcpy(mc_row(self->ritz, 1 + i) + centering, mc_row(vectors, at),
               vectors->size2 * sizeof(double));
    }
    return MC_OK;
}

/* Sets rows of work, from the given one on, to combinations of the basis or of its images. */
static gsl_matrix combine(const search *self, const gsl_matrix *coefficients, const gsl_matrix *of,
                          size_t row)
{
    const gsl_matrix used = first_rows(of, self->count);
    gsl_matrix result = mc_part(self->work, row, 0, coefficients->size1, of->size2);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, coefficients, &used, 0, &result);
    return result;
}

/* Leaves a block of residuals in work, and after it their Ritz vectors. */
static void find_residuals(search *self)
{
    const gsl_matrix coefficients = mc_part(self->ritz, 1, 0, BLOCK, self->count);
    gsl_matrix residuals = combine(self, &coefficients, self->images, 0);
    gsl_matrix vectors = combine(self, &coefficients, self->basis, BLOCK);
    for (size_t i = 0; i < BLOCK; i++) {
        gsl_vector residual = gsl_matrix_row(&residuals, i).vector;
        const gsl_vector vector = gsl_matrix_row(&vectors, i).vector;
        gsl_blas_daxpy(-self->chosen[i], &vector, &residual);
        if (i % ENDS == CENTERED)
            mc_subtract_mean(residual.data, residual.size);
        self->residuals[i] = gsl_blas_dnrm2(&residual);
    }
}

/* Cuts the basis back to the ones and the Ritz vectors, and keeps the residuals. */
static void restart(search *self)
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

static double norm_of(const search *self)
{
    return mc_array_largest(self->values, self->count);
}

static double value_at(const search *self, spectrum_end end)
{
    const double value = self->chosen[end];
    return fabs(value) > self->tolerance * norm_of(self) ? value * mc_check_unit(self->gram) : 0;
}

/* A negative Ritz value proves its sign. Any other rules out negative eigenvalues only once their
 * part in its vector is less than in a random one, which the iteration would have enlarged. */
static bool is_settled(const search *self, spectrum_end end)
{
    const double residual = self->residuals[end], norm = norm_of(self);
    const bool negative = value_at(self, end) < 0;
    if (end == CENTERED && negative)
        return true;
    const double margin = self->chosen[end] + self->tolerance * norm;
    return residual <= accuracy * norm &&
           (end == GREATEST || negative || residual * sqrt((double)self->gram->size) <= margin);
}

static mc_status iterate(search *self, mc_context *context)
{
    for (bool done = false; !done;) {
        if (self->count + BLOCK > self->basis->size1)
            restart(self);
        mc_progress(context, "finding eigenvalues", (double)self->passes, MOST_PASSES);
        MC_TRY(extend(self, context));
        MC_TRY(choose_ritz_vectors(self, context));
        find_residuals(self);
        done = self->passes == MOST_PASSES ||
               (self->passes > 1 && is_settled(self, LEAST) && is_settled(self, GREATEST) &&
                (value_at(self, LEAST) >= 0 || is_settled(self, CENTERED)));
    }
    mc_progress(context, "finding eigenvalues", MOST_PASSES, MOST_PASSES);
    return MC_OK;
}

static void note_doubts(const search *self, const mc_verdict *verdict, const mc_context *context)
{
    const double unit = mc_check_unit(self->gram);
    const mc_size_text whole = mc_format_size(mc_eigen_bytes(self->gram->size, false));
    if (!is_settled(self, LEAST))
        mc_note(context,
                "the least eigenvalue is not settled after %zu passes: it is at most %.3g, with a "
                "residual of %.2g%s; all eigenvalues need %s of --memory",
                self->passes, self->chosen[LEAST] * unit, self->residuals[LEAST] * unit,
                verdict->definite ? ", so psd and cpd mean only that no negative one was found"
                                  : "",
                whole.text);
    if (!verdict->definite && !is_settled(self, CENTERED))
        mc_note(context,
                "cpd means only that %zu passes found no negative eigenvalue of the centred "
                "kernel; all eigenvalues need %s of --memory",
                self->passes, whole.text);
    if (!is_settled(self, GREATEST))
        mc_note(context,
                "the greatest eigenvalue is not settled after %zu passes: it is at least %.3g, "
                "with a residual of %.2g",
                self->passes, self->chosen[GREATEST] * unit, self->residuals[GREATEST] * unit);
}

static mc_status conclude(const search *self, mc_verdict *verdict, mc_context *context)
{
    const double least = value_at(self, LEAST), greatest = value_at(self, GREATEST);
    const double unit = mc_check_unit(self->gram);
    const bool regular =
        (least > 0 && is_settled(self, LEAST)) || (greatest < 0 && is_settled(self, GREATEST));
    *verdict = (mc_verdict){.definite = least >= 0,
                            .conditionally_definite = least >= 0 || value_at(self, CENTERED) >= 0,
                            .rank = regular ? self->gram->size : 0,
                            .rank_unknown = !regular,
                            .trace = self->gram->trace,
                            .least = least,
                            .greatest = greatest,
                            .least_residual = self->residuals[LEAST] * unit};
    /* A basis that holds all of the trace may hold all of the kernel. */
    bool whole = false;
    const double missing = self->gram->trace / unit - mc_array_sum(self->values, self->count);
    const gsl_matrix basis = first_rows(self->basis, self->count);
    const gsl_matrix core = mc_part(self->projected, 0, 0, self->count, self->count);
    if (!regular && fabs(missing) <= accuracy * norm_of(self))
        MC_TRY(mc_check_low_rank(self->gram, &(mc_low_rank){&basis, &core, self->values},
                                 self->tolerance, &whole, verdict, context));
    if (!whole)
        note_doubts(self, verdict, context);
    return MC_OK;
}

/* The vectors beside the basis and its images: work, probes and what a product copies. */
static size_t other_vectors(const mc_context *context)
{
    return BLOCK + 1 + KEPT + (2 + mc_gram_copies(context)) * (BLOCK + 1);
}

static double bytes_for(size_t basis, size_t size, const mc_context *context)
{
    return (double)((2 * basis + other_vectors(context)) * size + 5 * basis * basis) *
           sizeof(double);
}

double mc_check_ends_bytes(size_t size, const mc_context *context)
{
    return bytes_for(LEAST_BASIS, size, context);
}

mc_status mc_check_ends(mc_kernel *kernel, double tolerance, mc_verdict *verdict, double *witness,
                        mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    size_t room = MOST_BASIS;
    while (room > LEAST_BASIS && bytes_for(room, size, context) > (double)context->memory)
        room -= BLOCK;
    MC_CLEANUP(search_clear)
    search self = {.gram = mc_gram_new(kernel, false, bytes_for(room, size, context), context),
                   .random = mc_random_new(context),
                   .tolerance = tolerance,
                   .count = 1,
                   .basis = mc_matrix_new(room, size, context),
                   .images = mc_matrix_new(room, size, context),
                   .projected = mc_matrix_new(room, room, context),
                   .ritz = mc_matrix_new(1 + KEPT, room, context),
                   .work = mc_matrix_new(BLOCK + 1 + KEPT, size, context)};
    if (self.gram == NULL || self.random == NULL || self.basis == NULL || self.images == NULL ||
        self.projected == NULL || self.ritz == NULL || self.work == NULL)
        return context->status;
    gsl_matrix ones = first_rows(self.basis, 1);
    gsl_matrix_set_all(&ones, 1 / sqrt((double)size));
    gsl_matrix_set_zero(self.work);
    /* The steps between passes are too short to share among threads. */
    mc_set_blas_threads(1);
    const mc_status status = iterate(&self, context);
    mc_set_blas_threads(context->threads);
    MC_TRY(status);
    if (witness != NULL)
        memcpy(witness, mc_row(self.work, BLOCK + LEAST), size * sizeof *witness);
    return conclude(&self, verdict, context);
}

/* A verdict from both ends of the spectrum, as nearly as a few dozen passes of block Lanczos find
 * them. The first vector of the basis is constant. So the others sum to 0, and they give the Ritz
 * values of the centred kernel too. */
#include "base/array.h"
#include "base/threads.h"
#include "linalg/block.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/check/large.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_randist.h>
#include <string.h>

enum { MOST_PASSES = 60, WIDTH = 8, KEPT = 3 * WIDTH };
enum { LEAST_BASIS = 6 * WIDTH + 1, MOST_BASIS = 31 * WIDTH + 1 };

/* The residual, relative to the largest eigenvalue, at which a Ritz value is accepted. */
static const double accuracy = 1e-7;

/* The centred end is the least eigenvalue on the vectors that sum to 0. */
typedef enum { LEAST, CENTERED, GREATEST, END_COUNT } spectrum_end;

/* Ritz values and residuals are of the matrix over its norm. */
typedef struct {
    mc_gram *gram;
    const mc_tolerance *tolerance;
    mc_operator matrix;
    mc_block_lanczos lanczos;
    /* The coefficients of what a restart keeps: the constant vector, then the Ritz vectors at the
     * three ends, then the next three inwards, and so on. */
    gsl_matrix *kept;
    double values[KEPT]; /* of those Ritz vectors */
} search;

static void search_clear(search *self)
{
    mc_gram_free(self->gram);
    mc_block_clear(&self->lanczos);
    gsl_matrix_free(self->kept);
}

static double largest_value(const search *self)
{
    return mc_array_largest(self->lanczos.values, self->lanczos.basis->size1);
}

/* The size within which a Ritz value counts as 0. */
static double noise_level(const search *self)
{
    return fmax(self->tolerance->relative * largest_value(self),
                self->tolerance->rounding.eigenvalue / self->matrix.norm);
}

static double eigenvalue_at(const search *self, spectrum_end end)
{
    return fabs(self->values[end]) > noise_level(self) ? self->values[end] * self->matrix.norm : 0;
}

static double residual_at(const search *self, spectrum_end end)
{
    return mc_row_length(self->lanczos.block, end);
}

/* A negative Ritz value proves that there is a negative eigenvalue. Any other rules one out only if
 * the residual shows that its eigenvector would have a smaller part in the Ritz vector than in a
 * random one, since the iteration enlarges that part. */
static bool has_converged(const search *self, spectrum_end end)
{
    const double residual = residual_at(self, end), value = eigenvalue_at(self, end);
    if (end == CENTERED && value < 0)
        return true;
    /* Rounded entries give a cluster of eigenvalues about 0, which need not be resolved. */
    const double cluster =
        value == 0 ? self->tolerance->rounding.eigenvalue / self->matrix.norm : 0;
    return residual <= fmax(accuracy * largest_value(self), cluster) &&
           (end == GREATEST || value < 0 ||
            residual * sqrt((double)self->gram->size) <= self->values[end] + noise_level(self));
}

/* Makes a pass, chooses the Ritz vectors to keep, and makes the next block from their residuals. */
static mc_status step(search *self, mc_context *context)
{
    mc_block_lanczos *lanczos = &self->lanczos;
    const gsl_matrix keep = mc_part(self->kept, 0, 0, 1 + KEPT, lanczos->basis->size1);
    MC_TRY(mc_block_step(lanczos, keep, context));
    const size_t count = lanczos->basis->size1;
    const gsl_matrix rest = mc_part(lanczos->projected, 1, 1, count - 1, count - 1);
    MC_AUTO_MATRIX gsl_matrix *centered = mc_matrix_copy(&rest, context);
    if (centered == NULL)
        return MC_NO_MEMORY;
    double centered_values[MOST_BASIS];
    MC_TRY(mc_symmetric_eigen(centered, centered_values, true, context));
    gsl_matrix_set_zero(self->kept);
    mc_row(self->kept, 0)[0] = 1;
    for (size_t i = 0; i < KEPT; i++) {
        const size_t end = i % END_COUNT, inwards = i / END_COUNT;
        const gsl_matrix *vectors = end == CENTERED ? centered : lanczos->ritz;
        const size_t index = end == GREATEST ? inwards : vectors->size1 - 1 - inwards;
        self->values[i] = end == CENTERED ? centered_values[index] : lanczos->values[index];
        memcpy(mc_row(self->kept, 1 + i) + (end == CENTERED), mc_row(vectors, index),
               vectors->size2 * sizeof(double));
    }
    const gsl_matrix outermost = mc_part(self->kept, 1, 0, WIDTH, count);
    mc_block_use_residuals(lanczos, &outermost);
    return MC_OK;
}

/* The work between products is too short to share among threads. So BLAS gets them only for a
 * product, which for a stored matrix it computes itself. */
static mc_status multiply(void *gram, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *context)
{
    mc_set_blas_threads(context->threads);
    const mc_status status = mc_check_operator(gram).multiply(gram, vectors, products, context);
    mc_set_blas_threads(1);
    return status;
}

static mc_status iterate(search *self, mc_context *context)
{
    static const char task[] = "finding eigenvalues";
    const mc_block_lanczos *lanczos = &self->lanczos;
    const size_t size = self->gram->size;
    for (size_t i = 0; i < (1 + WIDTH) * size; i++)
        lanczos->block->data[i] = i < size ? 1 : gsl_ran_ugaussian(lanczos->generator);
    for (bool done = false; !done;) {
        mc_progress(context, task, (double)lanczos->passes, MOST_PASSES);
        MC_TRY(step(self, context));
        done =
            lanczos->passes == MOST_PASSES ||
            (lanczos->passes > 1 && has_converged(self, LEAST) && has_converged(self, GREATEST) &&
             (eigenvalue_at(self, LEAST) >= 0 || has_converged(self, CENTERED)));
    }
    mc_progress(context, task, MOST_PASSES, MOST_PASSES);
    return MC_OK;
}

static void note_unconverged(const search *self, bool psd, const mc_context *context)
{
    const double norm = self->matrix.norm;
    const size_t passes = self->lanczos.passes;
    const mc_size_text whole = mc_format_size(mc_eigen_bytes(self->gram->size, false));
    if (!has_converged(self, LEAST))
        mc_note(context,
                "the least eigenvalue is not settled after %zu passes: it is at most %.3g, with a "
                "residual of %.2g%s; all eigenvalues need %s of --memory",
                passes, self->values[LEAST] * norm, residual_at(self, LEAST) * norm,
                psd ? ", so psd and cpd mean only that no negative one was found" : "", whole.text);
    if (!psd && !has_converged(self, CENTERED))
        mc_note(context,
                "cpd means only that %zu passes found no negative eigenvalue of the centred "
                "kernel; all eigenvalues need %s of --memory",
                passes, whole.text);
    if (!has_converged(self, GREATEST))
        mc_note(context,
                "the greatest eigenvalue is not settled after %zu passes: it is at least %.3g, "
                "with a residual of %.2g",
                passes, self->values[GREATEST] * norm, residual_at(self, GREATEST) * norm);
}

static mc_status conclude(const search *self, mc_verdict *verdict, mc_context *context)
{
    const mc_block_lanczos *lanczos = &self->lanczos;
    const double least = eigenvalue_at(self, LEAST), greatest = eigenvalue_at(self, GREATEST);
    const double norm = self->matrix.norm;
    const bool full_rank = (least > 0 && has_converged(self, LEAST)) ||
                           (greatest < 0 && has_converged(self, GREATEST));
    *verdict = (mc_verdict){.psd = least >= 0,
                            .cpd = least >= 0 || eigenvalue_at(self, CENTERED) >= 0,
                            .rank = full_rank ? self->gram->size : 0,
                            .rank_unknown = !full_rank,
                            .trace = self->gram->trace,
                            .min_eigenvalue = least,
                            .max_eigenvalue = greatest,
                            .residual = residual_at(self, LEAST) * norm};
    /* A basis that accounts for the whole trace may span the whole range of the kernel. */
    bool spanned = false;
    const double missing =
        self->gram->trace / norm - mc_array_sum(lanczos->values, lanczos->basis->size1);
    const double rounding_of_trace =
        sqrt((double)self->gram->size) * self->tolerance->rounding.eigenvalue / norm;
    const mc_low_rank guess = {lanczos->basis, lanczos->projected, lanczos->values};
    if (!full_rank && fabs(missing) <= fmax(accuracy * largest_value(self), rounding_of_trace))
        MC_TRY(
            mc_check_low_rank(&self->matrix, &guess, self->tolerance, &spanned, verdict, context));
    if (spanned)
        return MC_OK;
    note_unconverged(self, verdict->psd, context);
    if (least == 0 && fabs(self->values[LEAST]) > self->tolerance->relative * largest_value(self))
        mc_tolerance_note(self->tolerance, context);
    return MC_OK;
}

/* An estimate for the basis and its images, the copies of a block that a product makes, the probes
 * of mc_check_low_rank, and the small eigenproblems. */
static double bytes_needed(size_t size, size_t basis, const mc_context *context)
{
    const size_t vectors = 2 * basis + WIDTH + (mc_gram_copies(context) + 3) * (1 + WIDTH);
    return (double)(vectors * size + 5 * (basis - WIDTH) * (basis - WIDTH)) * sizeof(double);
}

double mc_check_ends_bytes(size_t size, const mc_context *context)
{
    return bytes_needed(size, LEAST_BASIS, context);
}

mc_status mc_check_ends(mc_kernel *kernel, const mc_tolerance *tolerance, mc_verdict *verdict,
                        double *witness, mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    size_t basis = MOST_BASIS;
    while (basis > LEAST_BASIS && bytes_needed(size, basis, context) > (double)context->memory)
        basis -= WIDTH;
    MC_CLEANUP(search_clear)
    search self = {mc_gram_new(kernel, false, bytes_needed(size, basis, context), context),
                   tolerance, .kept = mc_matrix_new(1 + KEPT, basis, context)};
    if (self.gram == NULL || self.kept == NULL)
        return context->status;
    self.matrix = mc_check_operator(self.gram);
    const mc_operator threaded = {size, self.matrix.norm, multiply, self.gram};
    MC_TRY(mc_block_init(&self.lanczos, &threaded, 1 + WIDTH, basis, true, context));
    mc_set_blas_threads(1);
    const mc_status status = iterate(&self, context);
    mc_set_blas_threads(context->threads);
    MC_TRY(status);
    if (witness != NULL) {
        const gsl_matrix least = mc_part(self.kept, 1 + LEAST, 0, 1, self.lanczos.basis->size1);
        gsl_matrix vector = mc_view(witness, 1, size);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &least, self.lanczos.basis, 0, &vector);
    }
    return conclude(&self, verdict, context);
}

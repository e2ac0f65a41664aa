/* The ridge system as a whole matrix, and its Cholesky factor. */
#include "base/array.h"
#include "gram/bands.h"
#include "linalg/cholesky.h"
#include "linalg/packed.h"
#include "method/ridge/ridge.h"

#include <gsl/gsl_machine.h>
#include <math.h>
#include <string.h>

double mc_ridge_null_eigenvalue(const mc_gram *gram)
{
    return fmax(gram->trace, gram->largest);
}

double mc_ridge_singular_tolerance(const mc_gram *gram)
{
    return 8 * sqrt((double)gram->size) * GSL_DBL_EPSILON * gram->largest;
}

double mc_ridge_indefinite_tolerance(const mc_gram *gram)
{
    return fmax(1e-10 * (double)gram->size * gram->largest, gram->rounding.eigenvalue);
}

mc_status mc_ridge_refuse(double lambda, bool singular, mc_context *context)
{
    if (singular)
        return mc_fail(context, MC_BAD_DATA,
                       "the kernel is singular, and lambda %g is too small to make up for it; "
                       "raise -l",
                       lambda);
    return mc_fail(context, MC_BAD_DATA,
                   "the kernel is indefinite, with an eigenvalue below minus lambda (%g); "
                   "raise -l, or use a kernel that kcheck passes",
                   lambda);
}

/* Turns the operator's rows, from the first, into those of mc_ridge_triangle. */
static void regularize(const mc_gram *gram, double lambda, size_t first, gsl_matrix *rows)
{
    for (size_t i = 0; i < rows->size1; i++) {
        if (gram->centered)
            mc_array_affine(mc_row(rows, i), first + i + 1, 1,
                            mc_ridge_null_eigenvalue(gram) / (double)gram->size);
        mc_row(rows, i)[first + i] += lambda;
    }
}

mc_status mc_ridge_triangle(const mc_gram *gram, double lambda, gsl_matrix *matrix,
                            mc_context *context)
{
    MC_TRY(mc_gram_triangle(gram, matrix, context));
    regularize(gram, lambda, 0, matrix);
    return MC_OK;
}

static void note_rounding(const mc_gram *gram, double lambda, mc_context *context)
{
    if (lambda < gram->rounding.eigenvalue)
        mc_rounding_note(&gram->rounding, "its rounding may outweigh lambda, and sway the fit",
                         context);
}

mc_status mc_ridge_solve_packed(mc_gram *gram, double lambda, gsl_matrix *rows, bool *solved,
                                mc_context *context)
{
    const size_t size = gram->size;
    /* Cheap entries are computed again, so that the factor can take their place. */
    mc_gram_spare(gram, mc_is_costly(gram->kernel) ? mc_ridge_factor_bytes(size) / 2 : INFINITY,
                  context);
    MC_AUTO double *entries = mc_allocate_raw(size * (size + 1) / 2, sizeof *entries, context);
    MC_AUTO double *scratch = mc_allocate_raw(MC_GRAM_BAND * size, sizeof *scratch, context);
    if (entries == NULL || scratch == NULL)
        return MC_NO_MEMORY;
    const mc_packed packed = {entries, size};
    for (size_t band = 0; band < mc_gram_bands(gram); band++) {
        const mc_index items = mc_gram_band_rows(gram, band);
        gsl_matrix part = mc_view(scratch, items.count, items.first + items.count);
        MC_TRY(mc_gram_fill_band(gram, band, &part, context));
        regularize(gram, lambda, items.first, &part);
        mc_packed_set_rows(packed, items.first, &part);
    }
    *solved = mc_packed_solve(packed, mc_ridge_singular_tolerance(gram), rows);
    if (*solved)
        note_rounding(gram, lambda, context);
    return MC_OK;
}

/* A matrix that is only singular can be factored once a little more is added to its diagonal. */
static mc_status factor_or_explain(const mc_gram *gram, double lambda, gsl_matrix *square,
                                   mc_context *context)
{
    MC_TRY(mc_ridge_triangle(gram, lambda, square, context));
    if (mc_cholesky(square, mc_ridge_singular_tolerance(gram))) {
        note_rounding(gram, lambda, context);
        return MC_OK;
    }
    MC_TRY(mc_ridge_triangle(gram, lambda + mc_ridge_indefinite_tolerance(gram), square, context));
    if (gram->largest == 0 || mc_cholesky(square, 0))
        return mc_ridge_refuse(lambda, true, context);
    double possible = 0;
    MC_TRY(mc_kernel_possible_rounding(gram->kernel, &possible, context));
    if (possible > mc_ridge_indefinite_tolerance(gram)) {
        MC_TRY(mc_ridge_triangle(gram, lambda + possible, square, context));
        if (mc_cholesky(square, 0))
            mc_note_possible_rounding(context);
    }
    return mc_ridge_refuse(lambda, false, context);
}

double mc_ridge_factor_bytes(size_t size)
{
    return (double)(size + 1) * (double)size * sizeof(double);
}

gsl_matrix *mc_ridge_factor(const mc_ridge_system *system, double lambda, mc_context *context)
{
    const mc_gram *gram = system->gram;
    const size_t size = gram->size;
    MC_AUTO_MATRIX gsl_matrix *factor = mc_matrix_new(size + 1, size, context);
    if (factor == NULL)
        return NULL;
    gsl_matrix square = mc_part(factor, 0, 0, size, size);
    if (factor_or_explain(gram, lambda, &square, context) != MC_OK)
        return NULL;
    for (size_t i = 0; i < size; i++)
        memset(mc_row(factor, i) + i + 1, 0, (size - i - 1) * sizeof(double));
    const double *means = system->centering.means;
    memcpy(mc_row(factor, size), means != NULL ? means : gram->means, size * sizeof(double));
    return MC_TAKE(factor);
}

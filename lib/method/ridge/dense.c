/* The ridge system as a whole matrix, and its Cholesky factors. */
#include "base/array.h"
#include "gram/bands.h"
#include "linalg/conjugate.h"
#include "linalg/tiled.h"
#include "method/ridge/ridge.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_machine.h>
#include <math.h>
#include <string.h>

/* A + lambda I. */
typedef struct {
    const mc_gram *gram;
    double lambda;
} regularized;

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

/* Turns a part of the operator, which begins at this row and column, into that of the system. */
static void regularize(const mc_gram *gram, double lambda, size_t row, size_t column,
                       gsl_matrix *part)
{
    for (size_t i = 0; i < part->size1; i++) {
        const size_t diagonal = row + i - column;
        if (gram->centered)
            mc_array_affine(mc_row(part, i), mc_min(diagonal + 1, part->size2), 1,
                            mc_ridge_null_eigenvalue(gram) / (double)gram->size);
        if (diagonal < part->size2)
            mc_row(part, i)[diagonal] += lambda;
    }
}

mc_status mc_ridge_triangle(const mc_gram *gram, double lambda, gsl_matrix *matrix,
                            mc_context *context)
{
    MC_TRY(mc_gram_triangle(gram, matrix, context));
    regularize(gram, lambda, 0, 0, matrix);
    return MC_OK;
}

mc_status mc_ridge_multiply(const mc_gram *gram, double lambda, const gsl_matrix *vectors,
                            gsl_matrix *products, mc_context *context)
{
    MC_TRY(mc_gram_multiply(gram, vectors, products, context));
    for (size_t i = 0; i < vectors->size1; i++)
        cblas_daxpy((int)vectors->size2, lambda, mc_row(vectors, i), 1, mc_row(products, i), 1);
    return MC_OK;
}

static mc_status fill_part(const void *data, size_t row, size_t column, gsl_matrix *part,
                           mc_context *context)
{
    _Static_assert((int)MC_TILED_BAND == MC_GRAM_BAND, "a part must lie in one band");
    const regularized *matrix = data;
    MC_TRY(mc_gram_fill_band(matrix->gram, row / MC_GRAM_BAND, column, part, context));
    regularize(matrix->gram, matrix->lambda, row, column, part);
    return MC_OK;
}

static mc_status try_factor(regularized matrix, double least_pivot, const mc_tiled *factor,
                            bool *definite, mc_context *context)
{
    const mc_tiled_source source = {fill_part, &matrix, matrix.gram->largest + matrix.lambda,
                                    least_pivot};
    return mc_tiled_factor(factor, &source, definite, context);
}

/* Fails with the reason why a system has no factor. A matrix that is only singular has one once a
 * little more is added to its diagonal. */
static mc_status explain(const mc_gram *gram, double lambda, const mc_tiled *scratch,
                         mc_context *context)
{
    const double tolerance = mc_ridge_indefinite_tolerance(gram);
    bool definite = false;
    MC_TRY(try_factor((regularized){gram, lambda + tolerance}, 0, scratch, &definite, context));
    if (gram->largest == 0 || definite)
        return mc_ridge_refuse(lambda, true, context);
    double possible = 0;
    MC_TRY(mc_kernel_possible_rounding(gram->kernel, &possible, context));
    if (possible > tolerance)
        MC_TRY(try_factor((regularized){gram, lambda + possible}, 0, scratch, &definite, context));
    if (definite)
        mc_note_possible_rounding(context);
    return mc_ridge_refuse(lambda, false, context);
}

static void note_rounding(const mc_gram *gram, double lambda, mc_context *context)
{
    if (lambda < gram->rounding.eigenvalue)
        mc_rounding_note(&gram->rounding, "its rounding may outweigh lambda, and sway the fit",
                         context);
}

static mc_status factor_or_explain(const mc_gram *gram, double lambda, const mc_tiled *factor,
                                   mc_context *context)
{
    bool definite = false;
    MC_TRY(try_factor((regularized){gram, lambda}, mc_ridge_singular_tolerance(gram), factor,
                      &definite, context));
    if (!definite)
        return explain(gram, lambda, factor, context);
    note_rounding(gram, lambda, context);
    return MC_OK;
}

mc_status mc_ridge_solve_double(mc_gram *gram, double lambda, gsl_matrix *rows, mc_context *context)
{
    const double bytes = mc_tiled_bytes(gram->size, false);
    /* Cheap entries are computed again, so that the factor can take their place. */
    mc_gram_spare(gram, mc_is_costly(gram->kernel) ? bytes : INFINITY, context);
    MC_AUTO void *entries = mc_allocate_raw((size_t)bytes, 1, context);
    if (entries == NULL)
        return MC_NO_MEMORY;
    const mc_tiled factor = {entries, gram->size};
    MC_TRY(factor_or_explain(gram, lambda, &factor, context));
    return mc_tiled_solve(&factor, rows, context);
}

typedef struct {
    regularized matrix;
    mc_tiled factor;
} refinement;

static mc_status multiply(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *context)
{
    const refinement *job = data;
    return mc_ridge_multiply(job->matrix.gram, job->matrix.lambda, vectors, products, context);
}

static mc_status precondition(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                              mc_context *context)
{
    const refinement *job = data;
    gsl_matrix_memcpy(products, vectors);
    MC_TRY(mc_tiled_solve(&job->factor, products, context));
    if (job->matrix.gram->centered)
        mc_center_rows(products);
    return MC_OK;
}

mc_status mc_ridge_solve_single(mc_gram *gram, double lambda, const gsl_matrix *targets,
                                size_t most_steps, gsl_matrix *solution, bool *solved,
                                mc_context *context)
{
    const double bytes = mc_tiled_bytes(gram->size, true);
    mc_gram_spare(gram, mc_ridge_single_bytes(gram->size, targets->size1, context), context);
    MC_AUTO void *entries = mc_allocate_raw((size_t)bytes, 1, context);
    if (entries == NULL)
        return MC_NO_MEMORY;
    refinement job = {{gram, lambda}, {entries, gram->size, .is_single = true}};
    MC_TRY(try_factor(job.matrix, mc_ridge_singular_tolerance(gram), &job.factor, solved, context));
    if (!*solved)
        return MC_OK;
    const mc_linear_system system = {multiply,           precondition, &job,
                                     MC_RIDGE_TOLERANCE, most_steps,   .is_impatient = true};
    mc_convergence outcome = MC_UNCONVERGED;
    MC_TRY(mc_conjugate_gradients(&system, targets, solution, &outcome, context));
    *solved = outcome == MC_CONVERGED;
    if (*solved)
        note_rounding(gram, lambda, context);
    return MC_OK;
}

gsl_matrix *mc_ridge_factor(const mc_ridge_system *system, double lambda, mc_context *context)
{
    const mc_gram *gram = system->gram;
    const size_t size = gram->size;
    MC_AUTO_MATRIX gsl_matrix *factor = mc_matrix_new(size + 1, size, context);
    if (factor == NULL)
        return NULL;
    const mc_tiled square = mc_tiled_square(factor);
    if (factor_or_explain(gram, lambda, &square, context) != MC_OK)
        return NULL;
    for (size_t i = 0; i < size; i++)
        memset(mc_row(factor, i) + i + 1, 0, (size - i - 1) * sizeof(double));
    const double *means = system->centering.means;
    memcpy(mc_row(factor, size), means != NULL ? means : gram->means, size * sizeof(double));
    return MC_TAKE(factor);
}

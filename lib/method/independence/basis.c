#include "method/independence/basis.h"

#include "base/array.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/independence/factor.h"
#include "method/independence/sweep.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

void mc_basis_clear(mc_eigenbasis *basis)
{
    free(basis->values);
    gsl_matrix_free(basis->components);
    gsl_matrix_free(basis->factor);
    mc_landmarks_clear(&basis->landmarks);
    gsl_matrix_free(basis->combinations);
    gsl_matrix_free(basis->sampled);
    *basis = (mc_eigenbasis){0};
}

size_t mc_basis_columns(size_t size, size_t rank)
{
    return mc_min(size, mc_candidate_count(rank));
}

bool mc_basis_is_held(const mc_kernel *kernel, size_t rank)
{
    const size_t size = mc_kernel_rows(kernel);
    return mc_visits_all_pairs(kernel) || mc_basis_columns(size, rank) == size;
}

size_t mc_basis_bytes(const mc_eigenbasis *basis)
{
    const gsl_matrix *const kept[] = {basis->components, basis->factor, basis->landmarks.inverse,
                                      basis->combinations, basis->sampled};
    size_t numbers = basis->size; /* the landmarks' kernel has one for each item */
    for (size_t k = 0; k < MC_COUNT(kept); k++)
        numbers += kept[k] != NULL ? kept[k]->size1 * kept[k]->size2 : 0;
    return numbers * sizeof(double);
}

/* Centring the factor, and not the kernel, saves a pass over all pairs of items. */
static mc_status pivot_semidefinite(mc_kernel *kernel, size_t rank, mc_pivoted *pivoted,
                                    mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    MC_TRY(mc_kernel_prepare(kernel, context));
    const mc_pivot_options options = {rank, MC_BASIS_TOLERANCE * (double)size};
    MC_TRY(mc_pivot(kernel, mc_range(0, size), &options, pivoted, context));
    mc_center_factor(pivoted);
    return MC_OK;
}

static mc_status hold_factor(mc_kernel *kernel, const mc_landmark_options *options,
                             mc_eigenbasis *basis, mc_factor_sums *sums, mc_context *context)
{
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    MC_TRY(options->is_semidefinite
               ? pivot_semidefinite(kernel, options->rank, &pivoted, context)
               : mc_pivot_centered(kernel, options->tolerance, options->rank, &pivoted, context));
    basis->factor = MC_TAKE(pivoted.factor);
    *sums = (mc_factor_sums){mc_products_new(basis->factor->size1, options->tested, context),
                             pivoted.trace, pivoted.residual,
                             pivoted.growth * pivoted.rounding.entry * (double)basis->size,
                             basis->factor->size1 < options->rank ||
                                 pivoted.residual <= options->tolerance * pivoted.trace};
    if (sums->products == NULL)
        return MC_NO_MEMORY;
    mc_add_products(basis->factor, 0, options->tested, sums->products);
    return MC_OK;
}

/* Each regressand has a product of its own, so that the others do not change its rounding. */
static mc_status find_components(const gsl_matrix *products, mc_regressands tested,
                                 mc_eigenbasis *basis, mc_context *context)
{
    const size_t rows = products->size2;
    basis->components = mc_matrix_new(mc_rows_before(tested, tested.count), basis->rank, context);
    if (basis->components == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0, first = 0; k < tested.count; first += tested.factors[k++].size1) {
        const gsl_matrix cross = mc_part(products, rows + first, 0, tested.factors[k].size1, rows);
        gsl_matrix own = mc_part(basis->components, first, 0, cross.size1, basis->rank);
        if (own.size1 > 0 && own.size2 > 0)
            gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &cross, basis->combinations, 0, &own);
    }
    return MC_OK;
}

/* If FF' has the unit eigenvector u with the eigenvalue v, then F'F has F'u / sqrt(v). */
static mc_status diagonalize(mc_factor_sums *sums, mc_eigenbasis *basis, mc_context *context)
{
    const size_t rows = sums->products->size2;
    gsl_matrix axes = mc_part(sums->products, 0, 0, rows, rows);
    basis->values = mc_allocate(rows, sizeof *basis->values, context);
    if (basis->values == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_symmetric_eigen(&axes, basis->values, true, context));
    axes.size1 = basis->rank =
        mc_count_principal(basis->values, rows, MC_BASIS_TOLERANCE, sums->trace, &sums->residual);
    basis->spread = sums->trace / (double)basis->size;
    basis->complete = sums->complete;
    basis->missed = sums->complete ? 0 : sums->residual / basis->spread;
    basis->rounding = sums->rounding / basis->spread;
    for (size_t k = 0; k < basis->rank; k++) {
        mc_array_affine(mc_row(&axes, k), rows, 1 / sqrt(basis->values[k]), 0);
        basis->values[k] /= basis->spread;
    }
    basis->combinations = mc_matrix_copy(&axes, context);
    return basis->combinations != NULL ? MC_OK : MC_NO_MEMORY;
}

mc_status mc_find_basis(mc_kernel *kernel, size_t rank, bool is_semidefinite, mc_regressands tested,
                        mc_eigenbasis *basis, mc_context *context)
{
    const mc_landmark_options options = {rank, MC_BASIS_TOLERANCE, is_semidefinite, tested};
    MC_AUTO_FACTOR_SUMS mc_factor_sums sums = {0};
    basis->size = mc_kernel_rows(kernel);
    MC_TRY(mc_basis_is_held(kernel, rank)
               ? hold_factor(kernel, &options, basis, &sums, context)
               : mc_choose_landmarks(kernel, &options, &basis->landmarks, &sums, context));
    MC_TRY(diagonalize(&sums, basis, context));
    return find_components(sums.products, tested, basis, context);
}

/* Turns weights on the rows of the landmarks' factor into weights on their rows of the kernel. */
static void weigh_landmarks(const mc_eigenbasis *basis, gsl_matrix *weights)
{
    gsl_blas_dtrmm(CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, 1, basis->landmarks.inverse,
                   weights);
}

typedef struct {
    const mc_landmarks *landmarks;
    mc_index items;
    const gsl_matrix *weights;
    gsl_matrix *rows;
} subtraction;

static mc_status subtract_band(const void *data, mc_index columns, gsl_matrix *band,
                               gsl_matrix *sums, mc_context *context)
{
    (void)sums;
    const subtraction *job = data;
    const mc_index items = mc_slice(job->items, columns.first, columns.count);
    MC_TRY(mc_landmark_values(job->landmarks, items, band, context));
    gsl_matrix part = mc_part(job->rows, 0, columns.first, job->rows->size1, columns.count);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, -1, job->weights, band, 1, &part);
    return MC_OK;
}

/* Subtracts weights times F from rows that have a column for each of the items, which are all of
 * them if F is held. It overwrites the weights. */
static mc_status subtract_factor(const mc_eigenbasis *basis, gsl_matrix *weights, mc_index items,
                                 gsl_matrix *rows, mc_context *context)
{
    if (basis->rank == 0)
        return MC_OK;
    if (basis->factor != NULL) {
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, -1, weights, basis->factor, 1, rows);
        return MC_OK;
    }
    weigh_landmarks(basis, weights);
    const subtraction job = {&basis->landmarks, items, weights, rows};
    const mc_sweep sweep = {"regressing", items.count, weights->size2, subtract_band, &job};
    MC_TRY(mc_sweep_items(&sweep, NULL, context));
    mc_center_rows(rows);
    return MC_OK;
}

mc_status mc_subtract_eigenvectors(const mc_eigenbasis *basis, const gsl_matrix *weights,
                                   gsl_matrix *rows, mc_context *context)
{
    if (rows->size1 == 0 || basis->rank == 0)
        return MC_OK;
    MC_AUTO_MATRIX gsl_matrix *of_factor =
        mc_matrix_new(rows->size1, basis->combinations->size2, context);
    if (of_factor == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, weights, basis->combinations, 0, of_factor);
    return subtract_factor(basis, of_factor, mc_range(0, basis->size), rows, context);
}

/* Subtracting from zeros negates the eigenvectors, whose signs are arbitrary. */
const gsl_matrix *mc_sampled_eigenvectors(mc_eigenbasis *basis, mc_context *context)
{
    if (basis->sampled != NULL)
        return basis->sampled;
    const size_t count =
        basis->factor != NULL ? basis->size : mc_basis_columns(basis->size, basis->rank);
    /* The candidates' seed would favour the landmarks. */
    mc_context other = mc_subcontext(context);
    other.seed++;
    MC_AUTO size_t *sample = mc_random_sample(basis->size, count, &other);
    MC_AUTO_MATRIX gsl_matrix *weights = mc_matrix_copy(basis->combinations, context);
    MC_AUTO_MATRIX gsl_matrix *vectors = mc_matrix_zeros(basis->rank, count, context);
    if (sample == NULL)
        mc_fail(context, other.status, "%s", other.message);
    else if (weights != NULL && vectors != NULL &&
             subtract_factor(basis, weights, mc_list(sample, count), vectors, context) == MC_OK)
        basis->sampled = MC_TAKE(vectors);
    return basis->sampled;
}

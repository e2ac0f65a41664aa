#include "method/svm/linear/hessian.h"

#include "linalg/cholesky.h"

#include <gsl/gsl_blas.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 128 };

/* If columns depend on each other, rounding can make the sum indefinite. Its diagonal is therefore
 * raised by the first share of itself, and by more if need be. */
static const double DAMPINGS[] = {1e-14, 1e-11, 1e-8};

void mc_hessian_clear(mc_hessian *hessian)
{
    gsl_matrix_free(hessian->sum);
    gsl_matrix_free(hessian->factor);
    gsl_matrix_free(hessian->block);
    free(hessian->included);
}

double mc_hessian_bytes(size_t width)
{
    const double size = (double)(width + MC_SMO_GROUPS);
    return (2 * size + BLOCK) * size * sizeof(double);
}

double mc_hessian_cost(size_t width, size_t terms)
{
    const double size = (double)(width + MC_SMO_GROUPS);
    return size * (size * (2 + 0.01 * size) + (double)terms * (0.5 + 0.02 * size));
}

mc_status mc_hessian_init(mc_hessian *hessian, mc_linear_problem *problem, mc_context *context)
{
    const size_t size = problem->rows->width + MC_SMO_GROUPS;
    *hessian = (mc_hessian){problem, mc_matrix_zeros(size, size, context),
                            mc_matrix_new(size, size, context), mc_matrix_new(BLOCK, size, context),
                            mc_allocate(problem->dual->count, sizeof(bool), context)};
    const bool made = hessian->sum != NULL && hessian->factor != NULL && hessian->block != NULL &&
                      hessian->included != NULL;
    return made ? MC_OK : MC_NO_MEMORY;
}

static void write_term(const mc_linear_rows *rows, const mc_smo_variable *variable, double *term)
{
    memset(term, 0, (rows->width + MC_SMO_GROUPS) * sizeof *term);
    mc_linear_add(rows, variable->index, 1, term);
    term[rows->width + variable->group] = 1;
}

/* Adds the terms that have become free, or else subtracts those that no longer are. */
static mc_status exchange(mc_hessian *hessian, bool adds, mc_context *context)
{
    const mc_smo *dual = hessian->problem->dual;
    for (size_t v = 0; v < dual->count;) {
        gsl_matrix terms = mc_view(hessian->block->data, 0, hessian->block->size2);
        for (; v < dual->count && terms.size1 < BLOCK; v++)
            if ((hessian->included[v] != adds) & (mc_smo_is_free(&dual->variables[v]) == adds)) {
                hessian->included[v] = adds;
                write_term(hessian->problem->rows, &dual->variables[v],
                           mc_row(&terms, terms.size1++));
            }
        if (terms.size1 > 0)
            gsl_blas_dsyrk(CblasLower, CblasTrans, adds ? 1 : -1, &terms, 1, hessian->sum);
        MC_TRY(mc_check_cancelled(context));
    }
    return MC_OK;
}

/* Once more terms have been subtracted than stay, starting anew costs less, and sheds the rounding
 * errors that they have left. */
mc_status mc_hessian_update(mc_hessian *hessian, mc_context *context)
{
    const mc_smo *dual = hessian->problem->dual;
    size_t entering = 0, staying = 0, leaving = 0;
    for (size_t v = 0; v < dual->count; v++) {
        const bool was = hessian->included[v], is = mc_smo_is_free(&dual->variables[v]);
        entering += is & !was;
        staying += is & was;
        leaving += was & !is;
    }
    hessian->removed += leaving;
    const bool restarts = hessian->removed > staying;
    hessian->problem->work +=
        mc_hessian_cost(hessian->problem->rows->width, entering + (restarts ? staying : leaving));
    if (restarts) {
        gsl_matrix_set_zero(hessian->sum);
        memset(hessian->included, 0, dual->count * sizeof *hessian->included);
        hessian->removed = 0;
    } else if (leaving > 0) {
        MC_TRY(exchange(hessian, false, context));
    }
    return restarts || entering > 0 ? exchange(hessian, true, context) : MC_OK;
}

/* A group with no free variable has no curvature along its intercept. It gets that of one, and the
 * line search finds how far to go. */
static bool factorize(mc_hessian *hessian, double sigma, double damping)
{
    const size_t width = hessian->problem->rows->width;
    for (size_t i = 0; i < width + MC_SMO_GROUPS; i++) {
        double *row = mc_row(hessian->factor, i);
        for (size_t j = 0; j <= i; j++)
            row[j] = sigma * mc_row(hessian->sum, i)[j];
        row[i] = (1 + damping) * (i < width ? 1 + row[i] : fmax(row[i], sigma));
    }
    return mc_cholesky(hessian->factor, 0);
}

bool mc_hessian_solve(mc_hessian *hessian, double sigma, double *vector)
{
    for (size_t k = 0; k < MC_COUNT(DAMPINGS); k++)
        if (factorize(hessian, sigma, DAMPINGS[k])) {
            gsl_vector_view side = gsl_vector_view_array(vector, hessian->factor->size1);
            gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, hessian->factor, &side.vector);
            gsl_blas_dtrsv(CblasLower, CblasTrans, CblasNonUnit, hessian->factor, &side.vector);
            return true;
        }
    return false;
}

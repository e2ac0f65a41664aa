#include "method/independence/regression.h"

#include "base/array.h"
#include "linalg/rows.h"
#include "tune/minimize.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <math.h>
#include <string.h>

enum { MOST_EVALUATIONS = 40 };

/* The bounds on a ridge, and so on 1 / f. */
static const double LEAST_RIDGE = 1e-8, MOST_RIDGE = 1e5;

/* The bias that a test bears, in standard deviations of the statistic of one pair of rows. */
static const double TOLERATED_BIAS = 0.07;

/* The ridge is lowered by this factor at a time. */
static const double RIDGE_STEP = 0.8;

/* Once trace(R^4) is this small, a lower ridge would only scale the residuals. */
static const double LEAST_VARIANCE = 1e-4;

/* How a factor's sum of squares is shared among the eigenvectors, and what lies outside them. */
typedef struct {
    const mc_eigenbasis *basis;
    const double *shares;
    double outside;
} spectrum;

/* The loss, as a function of log f. */
static mc_status find_loss(void *data, const double *x, double *value, double *gradient,
                           mc_context *context)
{
    (void)context;
    const spectrum *own = data;
    const double signal = exp(*x), count = (double)own->basis->size - 1;
    double squares = own->outside, by_squares = 0, log_determinant = 0, by_determinant = 0;
    for (size_t k = 0; k < own->basis->rank; k++) {
        const double kept = 1 / (1 + signal * own->basis->values[k]);
        squares += own->shares[k] * kept;
        by_squares -= own->shares[k] * kept * (1 - kept);
        log_determinant -= log(kept);
        by_determinant += 1 - kept;
    }
    *value = (count * log(squares) + log_determinant) / 2;
    *gradient = (count * by_squares / squares + by_determinant) / 2;
    return MC_OK;
}

mc_status mc_fit_signal(const mc_eigenbasis *basis, const gsl_matrix *components, double total,
                        mc_signal_fit *fit, mc_context *context)
{
    *fit = (mc_signal_fit){0};
    const size_t rank = basis->rank;
    if (total < DBL_MIN)
        return MC_OK;
    MC_AUTO double *shares = mc_allocate(rank, sizeof *shares, context);
    if (shares == NULL)
        return context->status;
    for (size_t row = 0; row < components->size1; row++)
        for (size_t k = 0; k < rank; k++)
            shares[k] += mc_row(components, row)[k] * mc_row(components, row)[k] / total;
    spectrum own = {basis, shares, fmax(1 - mc_array_sum(shares, rank), 0)};
    const double least = -log(MOST_RIDGE), most = -log(LEAST_RIDGE);
    const mc_minimization problem = {find_loss, &own, 1, &least, &most, MOST_EVALUATIONS, 1e-3};
    double logarithm = 0;
    MC_TRY(mc_minimize(&problem, &logarithm, &fit->loss, context));
    fit->signal = exp(logarithm);
    return MC_OK;
}

/* An eigenvalue of R. */
static double kept_share(const mc_eigenbasis *basis, size_t k, double ridge)
{
    return ridge / (basis->values[k] + ridge);
}

/* The number of dimensions that R keeps whole: all but the basis and the constant. */
static double outside_dimensions(const mc_eigenbasis *basis)
{
    return fmax((double)basis->size - 1 - (double)basis->rank, 0);
}

/* The noise of two variables is independent under the null, so fitting some of it costs only power.
 * But the signal that both regressions leave may be the same, and then looks like dependence. In
 * that worst case the product of two rows of residuals has the mean f trace(R^2 K), and the
 * variance trace(R^4). The ridge 1 / f predicts best, but seldom makes that mean small enough. */
double mc_undersmoothed_ridge(const mc_eigenbasis *basis, double signal, double most)
{
    double ridge = fmin(most, 1 / fmax(signal, 1 / MOST_RIDGE));
    while (ridge > LEAST_RIDGE) {
        double mean = 0, variance = outside_dimensions(basis);
        for (size_t k = 0; k < basis->rank; k++) {
            const double kept = kept_share(basis, k, ridge), square = kept * kept;
            mean += signal * basis->values[k] * square;
            variance += square * square;
        }
        if (mean <= TOLERATED_BIAS * sqrt(variance) || variance < LEAST_VARIANCE)
            break;
        ridge *= RIDGE_STEP;
    }
    return ridge;
}

bool mc_misses_signal(const mc_eigenbasis *basis, double signal)
{
    return signal * basis->missed > TOLERATED_BIAS * sqrt(outside_dimensions(basis));
}

gsl_matrix *mc_residuals(const mc_eigenbasis *basis, mc_regressands tested, const size_t pair[2],
                         const double ridges[2], mc_context *context)
{
    const size_t rows = tested.factors[pair[0]].size1 + tested.factors[pair[1]].size1;
    MC_AUTO_MATRIX gsl_matrix *fitted = mc_matrix_new(rows, basis->rank, context);
    MC_AUTO_MATRIX gsl_matrix *residuals = mc_matrix_new(rows, basis->size, context);
    if (fitted == NULL || residuals == NULL)
        return NULL;
    for (size_t side = 0, row = 0; side < 2; side++) {
        const gsl_matrix *factor = &tested.factors[pair[side]];
        const size_t first = mc_rows_before(tested, pair[side]);
        for (size_t i = 0; i < factor->size1; i++, row++) {
            memcpy(mc_row(residuals, row), mc_row(factor, i), basis->size * sizeof(double));
            for (size_t k = 0; k < basis->rank; k++)
                mc_row(fitted, row)[k] = mc_row(basis->components, first + i)[k] *
                                         (1 - kept_share(basis, k, ridges[side]));
        }
    }
    return mc_subtract_eigenvectors(basis, fitted, residuals, context) == MC_OK ? MC_TAKE(residuals)
                                                                                : NULL;
}

double mc_residual_freedom(const mc_eigenbasis *basis, const double ridges[2])
{
    double trace = outside_dimensions(basis), squares = trace;
    for (size_t k = 0; k < basis->rank; k++) {
        const double product = kept_share(basis, k, ridges[0]) * kept_share(basis, k, ridges[1]);
        trace += product;
        squares += product * product;
    }
    return trace * trace / squares;
}

/* Nearly all of the error that a sample makes in the sum of the products of the diagonals comes
 * from its errors in their own sums, which the eigenvalues tell. */
mc_status mc_find_correction(mc_eigenbasis *basis, const double ridges[2], double *correction,
                             mc_context *context)
{
    const gsl_matrix *vectors = mc_sampled_eigenvectors(basis, context);
    const size_t count = vectors != NULL ? vectors->size2 : 0;
    MC_AUTO_MATRIX gsl_matrix *diagonals = mc_matrix_new(2, count, context); /* of R^2 and S^2 */
    if (vectors == NULL || diagonals == NULL)
        return context->status;
    const double n = (double)basis->size, centered = 1 - 1 / n, weight = n / (double)count;
    gsl_matrix_set_all(diagonals, centered);
    double trace = outside_dimensions(basis), both_traces = 2 * trace;
    for (size_t k = 0; k < basis->rank; k++) {
        const gsl_matrix vector = mc_part(vectors, k, 0, 1, count);
        double product = 1;
        for (size_t side = 0; side < 2; side++) {
            const double kept = kept_share(basis, k, ridges[side]);
            mc_add_column_squares(&vector, kept * kept - 1, mc_row(diagonals, side));
            product *= kept * kept;
            both_traces += kept * kept;
        }
        trace += product;
    }
    double sum = weight * cblas_ddot((int)count, mc_row(diagonals, 0), 1, mc_row(diagonals, 1), 1);
    if (count < basis->size)
        sum += centered * (both_traces - weight * mc_array_sum(diagonals->data, 2 * count));
    *correction = trace / sum;
    return MC_OK;
}

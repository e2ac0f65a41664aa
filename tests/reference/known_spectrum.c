#include "reference/known_spectrum.h"

#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

static double value_of(spectrum_shape shape, size_t i, size_t size)
{
    const double place = (double)i / (double)mc_max(size - 1, 1);
    const size_t step = i < 6 ? 0 : i / 2;
    const double stairs = 1 - (double)step / (double)size;
    const double values[] = {[ALL_ZERO] = 0,
                             [RANK_ONE] = i == 0,
                             [ALL_EQUAL] = 1,
                             [CLUSTERED] = 1 - place * (3 * i < size ? 1e-11 : 0.9),
                             [REPEATED] = stairs,
                             [MOST_REPEATED] = i + 1 < size ? 1 : 0.5,
                             [GRADED] = pow(1e-12, place),
                             [INDEFINITE] = 1 - 2 * place,
                             [NEGATIVE] = stairs - 1.25};
    return values[shape];
}

gsl_matrix *random_rotation(size_t rows, size_t columns)
{
    gsl_matrix *rotation = random_matrix(rows, columns, -1, 1);
    const int n = (int)columns;
    for (size_t i = 0; i < rows; i++) {
        double *row = mc_row(rotation, i);
        for (size_t turn = 0; turn < 2 * i; turn++) {
            const double *earlier = mc_row(rotation, turn % i);
            cblas_daxpy(n, -cblas_ddot(n, row, 1, earlier, 1), earlier, 1, row, 1);
        }
        cblas_dscal(n, 1 / cblas_dnrm2(n, row, 1), row, 1);
    }
    return rotation;
}

known_spectrum known_spectrum_of(spectrum_shape shape, size_t size, double scale)
{
    known_spectrum known = {size, scale, mc_allocate(size, sizeof(double), context),
                            mc_matrix_new(size, size, context)};
    MC_AUTO_MATRIX gsl_matrix *rotation = random_rotation(size, size);
    MC_AUTO_MATRIX gsl_matrix *stretched = mc_matrix_copy(rotation, context);
    for (size_t i = 0; i < size; i++) {
        known.values[i] = value_of(shape, i, size);
        cblas_dscal((int)size, known.values[i], mc_row(stretched, i), 1);
    }
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, rotation, stretched, 0, known.unit);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            mc_row(known.unit, j)[i] = mc_row(known.unit, i)[j];
    known.matrix = mc_matrix_copy(known.unit, context);
    gsl_matrix_scale(known.matrix, scale);
    return known;
}

void known_spectrum_clear(known_spectrum *known)
{
    free(known->values);
    gsl_matrix_free(known->unit);
    gsl_matrix_free(known->matrix);
}

double longest_residual(const gsl_matrix *a, const gsl_matrix *x, const double *factors,
                        const gsl_matrix *y)
{
    MC_AUTO_MATRIX gsl_matrix *residuals = mc_matrix_new(x->size1, a->size1, context);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, x, a, 0, residuals);
    double longest = 0;
    for (size_t i = 0; i < x->size1; i++) {
        double squares = 0;
        for (size_t j = 0; j < a->size1; j++) {
            const double gap =
                mc_row(residuals, i)[j] - (factors != NULL ? factors[i] : 1) * mc_row(y, i)[j];
            squares += gap * gap;
        }
        if (isnan(squares))
            return NAN;
        longest = fmax(longest, sqrt(squares));
    }
    return longest;
}

double orthogonality_loss(const gsl_matrix *vectors)
{
    MC_AUTO_MATRIX gsl_matrix *identity = mc_matrix_new(vectors->size1, vectors->size1, context);
    gsl_matrix_set_identity(identity);
    return longest_residual(vectors, vectors, NULL, identity);
}

#include "method/independence/sums.h"

#include "base/array.h"

#include <gsl/gsl_blas.h>

size_t mc_rows_before(mc_regressands tested, size_t factor)
{
    size_t rows = 0;
    for (size_t k = 0; k < factor; k++)
        rows += tested.factors[k].size1;
    return rows;
}

void mc_factor_sums_clear(mc_factor_sums *sums)
{
    gsl_matrix_free(sums->products);
    *sums = (mc_factor_sums){0};
}

gsl_matrix *mc_products_new(size_t rows, mc_regressands tested, mc_context *context)
{
    return mc_matrix_zeros(rows + mc_rows_before(tested, tested.count) + 1, rows, context);
}

void mc_add_products(const gsl_matrix *band, size_t first, mc_regressands tested,
                     gsl_matrix *products)
{
    const size_t rank = band->size1;
    if (rank == 0)
        return;
    gsl_matrix scatter = mc_part(products, 0, 0, rank, rank);
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, band, 1, &scatter);
    size_t row = rank;
    for (size_t k = 0; k < tested.count; row += tested.factors[k++].size1) {
        const gsl_matrix *factor = &tested.factors[k];
        if (factor->size1 == 0)
            continue;
        const gsl_matrix part = mc_part(factor, 0, first, factor->size1, band->size2);
        gsl_matrix cross = mc_part(products, row, 0, factor->size1, rank);
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &part, band, 1, &cross);
    }
    for (size_t k = 0; k < rank; k++)
        mc_row(products, row)[k] += mc_array_sum(mc_row(band, k), band->size2);
}

/* The regressands are centred, so their products stay as they are. */
void mc_center_sums(mc_factor_sums *sums, size_t size)
{
    const gsl_matrix *products = sums->products;
    const double *totals = mc_row(products, products->size1 - 1);
    sums->trace = sums->residual;
    for (size_t k = 0; k < products->size2; k++) {
        cblas_daxpy((int)k + 1, -totals[k] / (double)size, totals, 1, mc_row(products, k), 1);
        sums->trace += mc_row(products, k)[k];
    }
}

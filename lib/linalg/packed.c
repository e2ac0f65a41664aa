/* The rows of the triangle's second half lie whole, one in each row of a rectangle. What they leave
 * of the rectangle holds the first half, transposed. */
#include "linalg/packed.h"

#include "linalg/workspace.h"

#include <math.h>

static double *entry_at(mc_packed matrix, size_t row, size_t column)
{
    const size_t half = matrix.size / 2, stride = 2 * half + 1;
    return matrix.entries +
           (row >= half ? (row - half) * stride + column : column * stride + half + 1 + row);
}

void mc_packed_set_rows(mc_packed matrix, size_t first, const gsl_matrix *band)
{
    for (size_t j = 0; j < band->size2; j++)
        for (size_t i = j > first ? j - first : 0; i < band->size1; i++)
            *entry_at(matrix, first + i, j) = mc_row(band, i)[j];
}

bool mc_packed_solve(mc_packed matrix, double least, gsl_matrix *rows)
{
    const lapack_int size = (lapack_int)matrix.size;
    if (LAPACKE_dpftrf_work(LAPACK_COL_MAJOR, 'N', 'U', size, matrix.entries) != 0)
        return false;
    for (size_t i = 0; i < matrix.size; i++) {
        const double root = *entry_at(matrix, i, i);
        if (!isfinite(root) || root * root <= least)
            return false;
    }
    return LAPACKE_dpftrs_work(LAPACK_COL_MAJOR, 'N', 'U', size, (lapack_int)rows->size1,
                               matrix.entries, rows->data, (lapack_int)rows->tda) == 0;
}

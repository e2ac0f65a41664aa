/* Functions on arrays of floats, with vector instructions. A value's result does not depend on its
 * position. */
#ifndef MERCER_BASE_SINGLE_H
#define MERCER_BASE_SINGLE_H

#include "base/simd.h"

#include <gsl/gsl_matrix_float.h>
#include <stdbool.h>

/* As mc_row, mc_view and mc_part are for doubles. */
static inline float *mc_single_row(const gsl_matrix_float *matrix, size_t row)
{
    return matrix->data + row * matrix->tda;
}

static inline gsl_matrix_float mc_single_view(float *values, size_t rows, size_t columns)
{
    return (gsl_matrix_float){.size1 = rows, .size2 = columns, .tda = columns, .data = values};
}

static inline gsl_matrix_float mc_single_part(const gsl_matrix_float *matrix, size_t row,
                                              size_t column, size_t rows, size_t columns)
{
    return (gsl_matrix_float){.size1 = rows,
                              .size2 = columns,
                              .tda = matrix->tda,
                              .data = mc_single_row(matrix, row) + column};
}

/* A double beyond the range of floats becomes infinite. The arrays must not overlap. */
MC_SIMD_DECLARE(void, mc_narrow, (const double *from, float *to, size_t count));
#define mc_narrow MC_SIMD_PICK(mc_narrow)

MC_SIMD_DECLARE(void, mc_widen, (const float *from, double *to, size_t count));
#define mc_widen MC_SIMD_PICK(mc_widen)

/* exp(-rate v) in place, within two units in the last place of that of the rounded product. Neither
 * the rate nor a value is negative. A result too small for a normal float is 0. */
MC_SIMD_DECLARE(void, mc_single_decay, (float *values, size_t count, double rate));
#define mc_single_decay MC_SIMD_PICK(mc_single_decay)

MC_SIMD_DECLARE(bool, mc_single_all_finite, (const float *values, size_t count));
#define mc_single_all_finite MC_SIMD_PICK(mc_single_all_finite)

MC_SIMD_DECLARE(void, mc_single_sqrt, (float *values, size_t count));
#define mc_single_sqrt MC_SIMD_PICK(mc_single_sqrt)

#endif

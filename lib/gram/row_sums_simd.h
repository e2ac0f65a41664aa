/* Weighted sums of rows, in double precision. Each sum takes its terms in the order of the rows. */
#ifndef MERCER_GRAM_ROW_SUMS_SIMD_H
#define MERCER_GRAM_ROW_SUMS_SIMD_H

#include "base/simd.h"

#include <stddef.h>

/* Adds factors[i] x rows[i] to the sums, for each of count rows of the given width. */
MC_SIMD_DECLARE(void, mc_add_rows,
                (const double *const *rows, const double *factors, size_t count, double *sums,
                 size_t width));
#define mc_add_rows MC_SIMD_PICK(mc_add_rows)

/* Sets dots[i] to the dot product of rows[i] with the vector. */
MC_SIMD_DECLARE(void, mc_dot_rows,
                (const double *const *rows, const double *vector, size_t count, double *dots,
                 size_t width));
#define mc_dot_rows MC_SIMD_PICK(mc_dot_rows)

/* As mc_add_rows. */
MC_SIMD_DECLARE(void, mc_add_single_rows,
                (const float *const *rows, const double *factors, size_t count, double *sums,
                 size_t width));
#define mc_add_single_rows MC_SIMD_PICK(mc_add_single_rows)

#endif

/* The loop of pairs.h in single precision. Here too each sum has the same bits in any tile. */
#ifndef MERCER_ITEMS_VECTOR_ROWS_SINGLE_PAIRS_H
#define MERCER_ITEMS_VECTOR_ROWS_SINGLE_PAIRS_H

#include "base/single.h"
#include "items/vector/rows/pairs.h"

/* Some rows of a matrix. */
typedef struct {
    const gsl_matrix_float *matrix;
    mc_index index;
    const float *panels; /* what mc_pack_single_panels made of the whole matrix, or NULL */
} mc_single_vectors;

/* The panels have as many floats as the matrix would, with its rows rounded up to a multiple of
 * MC_SINGLE_PANEL. A matrix may be packed in parts that begin at such multiples. */
MC_SIMD_DECLARE(void, mc_pack_single_panels, (const gsl_matrix_float *matrix, float *panels));
#define mc_pack_single_panels MC_SIMD_PICK(mc_pack_single_panels)

static inline bool mc_has_single_loop(mc_measure measure)
{
    return measure == MC_PRODUCTS || measure == MC_SQUARES || measure == MC_ABSOLUTES;
}

/* All the vectors have one length, which is not 0. */
MC_SIMD_DECLARE(void, mc_measure_single_pairs,
                (mc_measure measure, mc_single_vectors rows, mc_single_vectors columns,
                 gsl_matrix_float *tile));
#define mc_measure_single_pairs MC_SIMD_PICK(mc_measure_single_pairs)

#endif

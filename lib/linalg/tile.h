/* The steps of a blocked Cholesky factorisation, by BLAS and LAPACK in either precision. */
#ifndef MERCER_LINALG_TILE_H
#define MERCER_LINALG_TILE_H

#include "base/memory.h"

/* A view of floats or doubles, by rows. The tiles of one call have the same precision. */
typedef struct {
    void *entries;
    size_t rows, columns, stride;
    bool is_single;
} mc_tile;

static inline size_t mc_entry_size(bool is_single)
{
    return is_single ? sizeof(float) : sizeof(double);
}

static inline mc_tile mc_tile_of(const gsl_matrix *matrix)
{
    return (mc_tile){matrix->data, matrix->size1, matrix->size2, matrix->tda};
}

static inline mc_tile mc_tile_part(mc_tile tile, size_t row, size_t column, size_t rows,
                                   size_t columns)
{
    const size_t offset = (row * tile.stride + column) * mc_entry_size(tile.is_single);
    return (mc_tile){(char *)tile.entries + offset, rows, columns, tile.stride, tile.is_single};
}

static inline double mc_tile_entry(mc_tile tile, size_t row, size_t column)
{
    const void *entry = mc_tile_part(tile, row, column, 1, 1).entries;
    return tile.is_single ? *(const float *)entry : *(const double *)entry;
}

/* C -= A B' if B is transposed, else C -= A B. */
void mc_tile_subtract_product(mc_tile c, mc_tile a, mc_tile b, bool transposed);

/* The same on all threads, which take the columns of C in slices. */
mc_status mc_subtract_product(gsl_matrix *c, const gsl_matrix *a, const gsl_matrix *b,
                              bool transposed, mc_context *context);

/* C -= A A', in the lower triangle. */
void mc_tile_subtract_square(mc_tile c, mc_tile a);

/* Replaces B with the X for which X L' = B if the lower triangle L is transposed, else X L = B. */
void mc_tile_divide(mc_tile b, mc_tile lower, bool transposed);

/* Replaces the lower triangle with its Cholesky factor. It is false if a pivot is not above 0. */
bool mc_tile_factor(mc_tile square);

#endif

/* Cholesky factors in single or double precision, computed tile by tile on all threads. The bits
 * do not depend on the number of threads, and no thread spins while it waits for another. */
#ifndef MERCER_LINALG_TILED_H
#define MERCER_LINALG_TILED_H

#include "base/memory.h"

/* A matrix is read in bands of so many rows, of which a tile has a whole number. */
enum { MC_TILED_BAND = 32 };

/* Writes a symmetric matrix's entries, from this row and column on, into a part of one band. The
 * part reaches no further right than the band's last row. Threads call it at once. */
typedef mc_status (*mc_part_function)(const void *data, size_t row, size_t column, gsl_matrix *part,
                                      mc_context *context);

typedef struct {
    mc_part_function fill;
    const void *data;
    double largest;     /* about the size of the largest entry; only a single factor needs it */
    double least_pivot; /* as for mc_cholesky */
} mc_tiled_source;

/* Where the lower triangle of a factor, of at least one row, lies. It borrows the entries. */
typedef struct {
    void *entries;
    size_t size;
    bool is_single;
    size_t stride; /* of a square matrix; 0 for the triangle's tiles alone, one after another */
} mc_tiled;

/* A factor in the first rows of a matrix, as many as it has columns. */
static inline mc_tiled mc_tiled_square(const gsl_matrix *matrix)
{
    return (mc_tiled){matrix->data, matrix->size2, .stride = matrix->tda};
}

/* The bytes of the entries, if the stride is 0: little over half those of a square. */
double mc_tiled_bytes(size_t size, bool is_single);

/* Rounding in a single factor may move the eigenvalues by this share of the diagonal's entries. */
double mc_tiled_single_noise(size_t size);

/* Sets the entries to the L for which the source's matrix is L L', and *definite as mc_cholesky
 * would. A square gets scratch above its diagonal.
 *
 * A single factor is only a preconditioner: it is that of some multiple of the matrix, and is given
 * up as soon as a pivot is within the noise. */
mc_status mc_tiled_factor(const mc_tiled *factor, const mc_tiled_source *source, bool *definite,
                          mc_context *context);

/* Replaces each row b with the x for which L L' x = b. A single factor takes a copy of the rows as
 * floats, and gives some positive multiple of each x. */
mc_status mc_tiled_solve(const mc_tiled *factor, gsl_matrix *rows, mc_context *context);

#endif

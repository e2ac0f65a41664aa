/* Rows of numbers in up to three parts: dense columns, categories and sparse columns. Every measure
 * is a sum over columns, so each part adds its share, in that order. Fingerprints are a fourth kind
 * of part, packed bits, which comes alone. */
#ifndef MERCER_ITEMS_VECTOR_ROWS_ROWS_H
#define MERCER_ITEMS_VECTOR_ROWS_ROWS_H

#include "items/vector/rows/bits.h"
#include "items/vector/rows/inverted.h"
#include "items/vector/rows/pairs.h"

#include <stdatomic.h>

typedef struct {
    gsl_matrix *dense; /* it has every row, but perhaps no column */
    uint32_t *codes;   /* category after category, each row's level; or NULL */
    size_t categories;
    const double *category_weights; /* borrowed factors of their shares in a distance; or NULL */
    mc_sparse_rows sparse;
    mc_bit_set bits;
    /* What mc_vector_rows_finish computes of each sparse row: the sums of x^2 and of |x|. */
    gsl_matrix *norms;
    /* What mc_vector_rows_index makes to speed up tiles that have these rows as columns; or NULL.
     */
    _Atomic(double *) panels;
    _Atomic(mc_inverted *) inverted;
} mc_vector_rows;

static inline bool mc_is_sparse(const mc_vector_rows *rows)
{
    return rows->sparse.starts != NULL;
}

static inline bool mc_has_bits(const mc_vector_rows *rows)
{
    return rows->bits.rows.width > 0;
}

/* True if all the numeric columns are dense ones. */
static inline bool mc_is_dense(const mc_vector_rows *rows)
{
    return !mc_is_sparse(rows) && !mc_has_bits(rows);
}

static inline uint32_t *mc_codes_of(const mc_vector_rows *rows, size_t category)
{
    return rows->codes + category * rows->dense->size1;
}

void mc_vector_rows_clear(mc_vector_rows *rows);

/* Sets rows of all zeros to copies of some others. */
mc_status mc_vector_rows_gather(mc_vector_rows *rows, const mc_vector_rows *source, mc_index items,
                                mc_context *context);

/* Call it once the values are final, before measuring. */
mc_status mc_vector_rows_finish(mc_vector_rows *rows, mc_context *context);

/* Several threads may call it at once. */
mc_status mc_vector_rows_index(mc_vector_rows *rows, mc_context *context);

/* Estimated nanoseconds for the measure of a pair of indexed rows. */
double mc_vector_rows_cost(const mc_vector_rows *rows, mc_measure measure);

/* Some rows of a set. */
typedef struct {
    const mc_vector_rows *set;
    mc_index index;
} mc_some_rows;

/* Fills a tile with the measure of each pair. The columns are training rows, unless the tile is one
 * row against itself. */
mc_status mc_measure_rows(mc_measure measure, mc_some_rows rows, mc_some_rows columns,
                          gsl_matrix *tile, mc_context *context);

#endif

/* Making, dividing and saving sparse rows. They do not know how many they are, so callers say. */
#ifndef MERCER_ITEMS_VECTOR_ROWS_SPARSE_H
#define MERCER_ITEMS_VECTOR_ROWS_SPARSE_H

#include "io/table/table.h"
#include "kernel/core/kernel.h"

/* How many of some increasing indices are below the given one. */
static inline size_t mc_count_below(const uint32_t *indices, size_t count, size_t index)
{
    size_t below = 0;
    for (; count > 1; count -= count / 2)
        below += indices[below + count / 2 - 1] < index ? count / 2 : 0;
    return below + (count == 1 && indices[below] < index);
}

/* The position of one among some increasing indices, or their count if it is absent. */
static inline size_t mc_find_index(const uint32_t *indices, size_t count, size_t index)
{
    const size_t at = mc_count_below(indices, count, index);
    return at < count && indices[at] == index ? at : count;
}

int mc_compare_indices(const void *first, const void *second);

/* These set rows of all zeros, which the caller clears whether or not they succeed. */
mc_status mc_sparse_gather(mc_sparse_rows *rows, const mc_sparse_rows *source, mc_index items,
                           mc_context *context);
void mc_get_sparse(mc_decoder *decoder, mc_sparse_rows *rows, size_t count);
void mc_put_sparse(mc_encoder *encoder, const mc_sparse_rows *rows, size_t count);

/* The columns, in increasing order, in which at least half of a sample of the rows have an entry.
 * The caller frees them. */
uint32_t *mc_frequent_columns(const mc_sparse_rows *rows, size_t count, size_t *found,
                              mc_context *context);

/* Moves some columns out of the rows into a matrix, which the caller frees: the listed ones, or if
 * the list is NULL the first. */
gsl_matrix *mc_sparse_extract(mc_sparse_rows *rows, size_t count, const uint32_t *columns,
                              size_t width, mc_context *context);

#endif

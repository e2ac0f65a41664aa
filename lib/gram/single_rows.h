/* Rows of a kernel in single precision, many at a time, among an active set of items that shrinks.
 *
 * They are computed in tiles on all threads, and summed while a tile is in the processor's cache. A
 * row is stored only once computing it again has cost as much as fresh memory would. No result
 * depends on which are stored. */
#ifndef MERCER_GRAM_SINGLE_ROWS_H
#define MERCER_GRAM_SINGLE_ROWS_H

#include "base/single.h"
#include "gram/row_cache.h"

typedef struct {
    float *values; /* against the active items, or NULL if it is not stored */
    size_t times_computed;
} mc_single_row_state;

/* A position is a place in the active set. */
typedef struct {
    const mc_cache *cache;
    size_t count;              /* of active items */
    size_t *items;             /* for each position, the kernel's number for its item */
    mc_single_row_state *rows; /* for each position */

    float *memory;                    /* the stored rows, one after another */
    size_t capacity, stored, *owners; /* its floats, its rows, and their positions */
    float *tiles;                     /* one for each thread */
} mc_single_rows;

#define MC_AUTO_SINGLE_ROWS MC_CLEANUP(mc_single_rows_clear)
void mc_single_rows_clear(mc_single_rows *rows);

/* Begins with all the items of an open cache that has a twin, at the positions of their indices. It
 * empties the cache and borrows its memory, so ask that for no row meanwhile. Clear the result even
 * on failure. */
mc_status mc_single_rows_open(mc_single_rows *rows, mc_cache *cache, mc_context *context);

/* Shrinks the active set to an increasing list of positions. The new position of an item is
 * moved[old position], which is SIZE_MAX for one that leaves. */
mc_status mc_single_rows_shrink(mc_single_rows *rows, mc_index kept, const size_t *moved,
                                mc_context *context);

/* Fills a square block with the entries among some positions, which may repeat. */
mc_status mc_single_rows_block(const mc_single_rows *rows, mc_index positions,
                               gsl_matrix_float *block, mc_context *context);

typedef struct {
    size_t position;
    double factor;
    bool recurs; /* the row is likely to be wanted again */
} mc_row_term;

/* Adds multiples of some different rows to the sums, of which there is one for each position. */
mc_status mc_single_rows_add(mc_single_rows *rows, const mc_row_term *terms, size_t count,
                             double *sums, mc_context *context);

#endif

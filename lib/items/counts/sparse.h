/* Products of sparse vectors of counts, for kernels that can list each item's features.
 *
 * The sums are of whole numbers, so they are exact, and the same in any tile and either order.
 * An item's squared norm must be below 2^64, as it is if its counts add up to less than 2^32. */
#ifndef MERCER_ITEMS_COUNTS_SPARSE_H
#define MERCER_ITEMS_COUNTS_SPARSE_H

#include "kernel/core/kernel.h"

#include <stdint.h>

typedef struct {
    uint32_t feature, count;
} mc_term;

/* A sparse vector of counts for each item, with each feature at most once and in any order. */
typedef struct {
    size_t items;
    size_t features;       /* every feature is below it */
    size_t used;           /* of the terms; each belongs to an item */
    size_t *starts, *ends; /* of each item's terms */
    mc_term *terms;
    uint64_t *squares; /* each item's squared norm */
} mc_counts;

#define MC_AUTO_COUNTS MC_CLEANUP(mc_counts_clear)
void mc_counts_clear(mc_counts *counts);

/* Allocates empty vectors for so many items, features and terms. Clear them even on failure. */
mc_status mc_counts_begin(mc_counts *counts, size_t items, size_t features, size_t terms,
                          mc_context *context);

/* Concatenates several vectors of each item: each part's features are numbered after those of the
 * part before. It clears the parts, of which there is at least one. */
mc_status mc_counts_join(mc_counts *joined, mc_counts *parts, size_t count, mc_context *context);

/* A per-thread buffer in which features are counted. */
typedef struct mc_tally mc_tally;

/* Add at most so many features at a time, and the buffer is never reallocated. */
enum { MC_TALLY_BLOCK = 256 };

/* Adds one occurrence of each of some features, which may repeat, to the present item. */
mc_status mc_tally_add(mc_tally *tally, const uint32_t *features, size_t count,
                       mc_context *context);

typedef struct {
    size_t items;
    size_t features;   /* every feature is below it */
    size_t most_terms; /* of all the items together */
    bool in_order;     /* the items must be counted one after another */
    mc_status (*count)(void *data, size_t item, mc_tally *tally, mc_context *context);
    void *data;
} mc_counting;

/* Counts each item, in parallel unless in_order is set. Clear the counts even on failure. */
mc_status mc_counts_take(mc_counts *counts, const mc_counting *counting, mc_context *context);

/* An inverted index of the columns' vectors. It borrows the arrays of the counts. */
typedef struct mc_sparse_index mc_sparse_index;
mc_sparse_index *mc_sparse_index_new(const mc_counts *columns, mc_context *context);
void mc_sparse_index_free(mc_sparse_index *index);

/* The two sides of a product. It borrows them. */
typedef struct {
    const mc_counts *rows;
    const mc_sparse_index *columns;
} mc_sparse_factors;

/* Roughly the nanoseconds that an entry takes, if the rows resemble the columns. */
double mc_sparse_cost(const mc_sparse_index *index);

/* Sets a tile to the products of some of the counts' items with some of the index's. Features past
 * those of the index add nothing. Threads may call it at once. */
mc_status mc_sparse_multiply(const mc_counts *counts, mc_index rows, const mc_sparse_index *index,
                             mc_index columns, gsl_matrix *tile, mc_context *context);

#endif

/* The layout of an inverted index. Frequent features are stored as a dense vector for each item,
 * and each rare feature as its postings: the list of items that have it. */
#ifndef MERCER_ITEMS_COUNTS_SPARSE_INDEX_H
#define MERCER_ITEMS_COUNTS_SPARSE_INDEX_H

#include "base/simd.h"
#include "items/counts/sparse.h"

enum { MC_DENSE_STEP = 32 };

/* Vectors of small counts. Narrow ones have 8-bit cells and 16-bit sums, the others twice that. */
typedef struct {
    bool narrow;
    size_t size; /* of a vector in bytes, a multiple of MC_DENSE_STEP */
    void *cells;
} mc_dense;

static inline uint32_t mc_dense_most_count(bool narrow)
{
    return narrow ? INT8_MAX : INT16_MAX;
}

static inline double mc_dense_most_sum(bool narrow)
{
    return narrow ? INT16_MAX : INT32_MAX;
}

static inline void *mc_dense_vector(mc_dense dense, size_t item)
{
    return (char *)dense.cells + item * dense.size;
}

static inline uint32_t mc_dense_get(mc_dense dense, size_t item, size_t cell)
{
    const void *vector = mc_dense_vector(dense, item);
    return dense.narrow ? ((const uint8_t *)vector)[cell] : ((const uint16_t *)vector)[cell];
}

static inline void mc_dense_set(mc_dense dense, size_t item, size_t cell, uint32_t count)
{
    void *vector = mc_dense_vector(dense, item);
    if (dense.narrow)
        ((uint8_t *)vector)[cell] = (uint8_t)count;
    else
        ((uint16_t *)vector)[cell] = (uint16_t)count;
}

/* Sets a tile to the products of the rows' first vectors with some of the columns'. No count and no
 * product may be past the bounds above. */
MC_SIMD_DECLARE(void, mc_dense_multiply,
                (mc_dense rows, mc_dense columns, mc_index chosen, gsl_matrix *tile));
#define mc_dense_multiply MC_SIMD_PICK(mc_dense_multiply)

typedef struct {
    uint32_t item, count;
} mc_posting;

/* The first of some postings whose item is not below the given one. */
static inline const mc_posting *mc_seek_posting(const mc_posting *first, const mc_posting *end,
                                                size_t item)
{
    size_t count = (size_t)(end - first);
    for (; count > 1; count -= count / 2)
        first += first[count / 2].item < item ? count / 2 : 0;
    return first + (count == 1 && first->item < item);
}

struct mc_sparse_index {
    size_t items, features;
    mc_counts counts; /* borrowed */
    double cost;
    double overlap;        /* the postings that an entry takes on average */
    double largest_square; /* of any item */

    uint32_t *cells; /* for each feature, 1 more than its dense cell, or 0; NULL if none has one */
    mc_dense dense;

    size_t *starts;       /* of each feature's postings, and then the end of the last */
    mc_posting *postings; /* a feature's are in the order of the items */
};

/* Whether a feature of the index is among the dense ones. */
static inline bool mc_has_cell(const mc_sparse_index *index, uint32_t feature)
{
    return index->cells != NULL && index->cells[feature] != 0;
}

/* Some terms of an item, and whether the product of its dense vector is already in the tile. */
typedef struct {
    const mc_term *first, *end;
    bool packed;
    bool small; /* its products fit 31 bits */
} mc_sparse_row_plan;

enum { MC_SPARSE_BAND = 24 };

/* Adds the features that the dense product lacks to a tile of at most MC_SPARSE_BAND rows, in a
 * time that does not depend on how many items the index has. */
mc_status mc_sparse_probe(const mc_sparse_row_plan *rows, const mc_sparse_index *index,
                          mc_index columns, gsl_matrix *tile, mc_context *context);

#endif

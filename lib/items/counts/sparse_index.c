#include "items/counts/sparse_index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A feature that a fraction r of the items have costs r^2 postings for each entry of the matrix, or
 * one dense cell. A posting takes as long as about 100 cells, so they break even at r = 1/10. */
enum { DENSE_SHARE = 10, FEWEST_DENSE_ITEMS = 16 };
static const double entry_cost = 0.5, posting_cost = 1, byte_cost = 0.012;
static const double dense_overhead = 3; /* in postings an entry */

/* Leaves the number of items with feature f in starts[f + 2], and gives the largest count. */
static uint32_t count_frequencies(mc_sparse_index *index, const mc_counts *counts)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < counts->items; i++)
        index->largest_square = fmax(index->largest_square, (double)counts->squares[i]);
    for (size_t t = 0, end = counts->used; t < end; t++) {
        const mc_term term = counts->terms[t];
        index->starts[term.feature + (size_t)2]++;
        largest = term.count > largest ? term.count : largest;
    }
    return largest;
}

/* The postings that an entry takes on average for the features that at least so many items have. */
static double postings_per_entry(const mc_sparse_index *index, size_t fewest)
{
    double sum = 0;
    for (size_t f = 0; f < index->features; f++) {
        const uint64_t items = index->starts[f + 2];
        sum += items >= fewest ? (double)(int64_t)(items * items) : 0;
    }
    return sum / fmax(1, (double)index->items * (double)index->items);
}

/* Moves the frequent features whose counts fit into dense vectors, if that is faster. */
static mc_status choose_dense(mc_sparse_index *index, const mc_counts *counts, uint32_t largest,
                              mc_context *context)
{
    const size_t fewest = mc_max(FEWEST_DENSE_ITEMS, index->items / DENSE_SHARE);
    if (postings_per_entry(index, fewest) < dense_overhead)
        return MC_OK;
    uint32_t *cells = index->cells = mc_allocate(index->features, sizeof *cells, context);
    if (cells == NULL)
        return MC_NO_MEMORY;
    for (size_t f = 0; f < index->features; f++)
        cells[f] = index->starts[f + 2] >= fewest;
    const uint32_t most = mc_dense_most_count(false);
    for (size_t t = 0; largest > most && t < counts->used; t++)
        if (counts->terms[t].count > most)
            cells[counts->terms[t].feature] = 0;
    uint32_t used = 0;
    for (size_t f = 0; f < index->features; f++)
        if (cells[f] != 0) {
            cells[f] = ++used;
            index->starts[f + 2] = 0;
        }
    mc_dense *dense = &index->dense;
    dense->narrow =
        largest <= mc_dense_most_count(true) && index->largest_square <= mc_dense_most_sum(true);
    dense->size = mc_parts((size_t)used * (dense->narrow ? 1 : 2), MC_DENSE_STEP) * MC_DENSE_STEP;
    dense->cells = mc_allocate_raw(index->items, dense->size, context);
    if (dense->cells == NULL)
        return MC_NO_MEMORY;
    memset(dense->cells, 0, index->items * dense->size);
    return MC_OK;
}

/* A counting sort. starts[f + 1] is the write position of feature f, and finishes at its end. */
static mc_status write_postings(mc_sparse_index *index, const mc_counts *counts,
                                mc_context *context)
{
    size_t *starts = index->starts;
    for (size_t f = 0; f < index->features; f++)
        starts[f + 2] += starts[f + 1];
    index->postings = mc_allocate_raw(starts[index->features + 1], sizeof(mc_posting), context);
    if (index->postings == NULL)
        return MC_NO_MEMORY;
    const mc_sparse_index to = *index;
    for (size_t i = 0; i < counts->items; i++)
        for (size_t t = counts->starts[i], end = counts->ends[i]; t < end; t++) {
            const mc_term term = counts->terms[t];
            if (mc_has_cell(&to, term.feature))
                mc_dense_set(to.dense, i, to.cells[term.feature] - 1, term.count);
            else
                to.postings[starts[term.feature + 1]++] = (mc_posting){(uint32_t)i, term.count};
        }
    return MC_OK;
}

static mc_status build(mc_sparse_index *index, const mc_counts *counts, mc_context *context)
{
    *index = (mc_sparse_index){counts->items, counts->features, *counts};
    index->starts = mc_allocate_raw(index->features + 2, sizeof *index->starts, context);
    if (index->starts == NULL)
        return MC_NO_MEMORY;
    memset(index->starts, 0, (index->features + 2) * sizeof *index->starts);
    MC_TRY(choose_dense(index, counts, count_frequencies(index, counts), context));
    index->overlap = postings_per_entry(index, 0);
    index->cost =
        entry_cost + posting_cost * index->overlap + byte_cost * (double)index->dense.size;
    return write_postings(index, counts, context);
}

mc_sparse_index *mc_sparse_index_new(const mc_counts *columns, mc_context *context)
{
    mc_sparse_index *index = mc_allocate(1, sizeof *index, context);
    if (index != NULL && build(index, columns, context) != MC_OK)
        mc_sparse_index_free(MC_TAKE(index));
    return index;
}

void mc_sparse_index_free(mc_sparse_index *index)
{
    if (index == NULL)
        return;
    free(index->cells);
    free(index->dense.cells);
    free(index->starts);
    free(index->postings);
    free(index);
}

double mc_sparse_cost(const mc_sparse_index *index)
{
    return index->cost;
}

/* The rows of an mc_gram among some of its items, computed on demand, and kept within a budget by
 * evicting the least recently used. */
#ifndef MERCER_GRAM_ROW_CACHE_H
#define MERCER_GRAM_ROW_CACHE_H

#include "gram/gram.h"

typedef struct {
    size_t index; /* of the row that it holds */
    size_t last_use;
    bool partial; /* only the entries of the active set are valid */
} mc_row_slot;

/* Set the first two members, and perhaps the twin, and zero the rest. It may be opened many times,
 * and reuses its memory. An index is a position in the list of items that was opened. */
typedef struct {
    const mc_gram *gram;
    size_t budget;         /* bytes; two rows are kept whatever it says */
    const mc_kernel *twin; /* of the kernel, if most rows will be read through single_rows.h */

    mc_index items;
    const gsl_matrix *whole;     /* all the kernel's entries, or NULL */
    const gsl_matrix *blocks[2]; /* those within each of two groups, or NULL */
    double *diagonal;
    double scale; /* the largest absolute value on the diagonal, or 1 if that is 0 */

    double *values; /* the slots' rows, one after another */
    size_t values_size, capacity, used, clock;
    mc_row_slot *slots;
    size_t *slot_of; /* for each index */

    size_t active_count, *active_indices, *active_items;
    double *active_values;

    bool on_demand; /* may be set before opening, which then computes no row ahead */
} mc_cache;

/* The items, at least one, are borrowed. If the mc_gram has blocks, the items are the members of
 * the two given groups, one after the other. */
mc_status mc_cache_open(mc_cache *rows, mc_index items, const size_t groups[2],
                        mc_context *context);
void mc_cache_clear(mc_cache *rows);

/* A row, which outlasts the next request but no more; or NULL on failure. */
const double *mc_cache_row(mc_cache *rows, size_t index, mc_context *context);

/* Forgets every row. */
void mc_cache_empty(mc_cache *rows);

/* Promises that only the entries at these indices, the active set, will be read until
 * mc_cache_unshrink. Each set lies within the one before. It comes in two lists, which may overlap.
 */
void mc_cache_shrink(mc_cache *rows, mc_index first, mc_index second);
void mc_cache_unshrink(mc_cache *rows);

#endif

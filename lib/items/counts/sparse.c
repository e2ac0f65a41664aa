/* Products with an inverted index. For a band of rows, the frequent features take one dense
 * product; then each row adds the postings of its rare features. */
#include "items/counts/sparse_index.h"

#include <stdlib.h>
#include <string.h>

enum { BAND = MC_SPARSE_BAND, AHEAD = 8 };

/* A table of more terms than this would be far from the cache. */
enum { MOST_HASHED = 1 << 20 };

/* Estimated nanoseconds: to clear and pass an item's sum, to add a posting, to find a feature's
 * postings, to put a term into a hash table, and to look one up there. */
static const double passing = 0.1, addition = 1, finding = 10, insertion = 5, lookup = 4;

typedef struct {
    const mc_counts *counts;
    const mc_sparse_index *index;
    mc_index columns;
    size_t low, high; /* the columns' items lie from low up to high */
    uint64_t *sums;   /* one for each of those items, and zeros between rows; or NULL */
    mc_dense band;
} product;

/* Copies a row's frequent features into the band. Cauchy-Schwarz bounds its products. */
static mc_sparse_row_plan pack_row(const product *job, size_t item, size_t band_row)
{
    const mc_counts *counts = job->counts;
    const mc_sparse_index *index = job->index;
    const double bound = (double)counts->squares[item] * index->largest_square;
    const mc_dense band = job->band;
    const double most_sum = mc_dense_most_sum(band.narrow);
    mc_sparse_row_plan row = {
        counts->terms + counts->starts[item], counts->terms + counts->ends[item],
        .packed = bound <= most_sum * most_sum, .small = bound <= (double)INT32_MAX * INT32_MAX};
    const uint32_t *cells = index->cells;
    if (cells == NULL)
        return row;
    memset(mc_dense_vector(band, band_row), 0, band.size);
    for (const mc_term *term = row.first; row.packed && term < row.end; term++)
        if (term->feature < index->features && cells[term->feature] != 0) {
            row.packed = term->count <= mc_dense_most_count(band.narrow);
            mc_dense_set(band, band_row, cells[term->feature] - 1, term->count);
        }
    if (!row.packed)
        memset(mc_dense_vector(band, band_row), 0, band.size);
    return row;
}

static void follow_postings(const product *job, mc_term term)
{
    const mc_sparse_index *index = job->index;
    const mc_posting *first = index->postings + index->starts[term.feature];
    const mc_posting *end = index->postings + index->starts[term.feature + 1];
    const size_t low = job->low;
    const size_t high = job->high;
    uint64_t *sums = job->sums;
    if (low > 0)
        first = mc_seek_posting(first, end, low);
    for (; first < end && first->item < high; first++)
        sums[first->item - low] += (uint64_t)term.count * first->count;
}

static void follow_cell(const product *job, size_t cell, uint64_t count)
{
    for (size_t item = job->low; item < job->high; item++)
        job->sums[item - job->low] += count * mc_dense_get(job->index->dense, item, cell);
}

/* Prefetches in two stages: the offset of a feature's postings, and later the postings. */
__attribute__((always_inline)) static inline void prefetch_postings(const mc_sparse_index *index,
                                                                    const mc_term *term)
{
    const size_t later = mc_min(term[2 * AHEAD].feature, index->features);
    const size_t sooner = mc_min(term[AHEAD].feature, index->features);
    __builtin_prefetch(index->starts + later);
    __builtin_prefetch(index->postings + index->starts[sooner]);
    __builtin_prefetch(index->postings + index->starts[sooner + 1]);
}

/* Adds the features that the dense product lacks to a row of the tile. */
static void finish_row(const product *job, mc_sparse_row_plan row, double *values)
{
    const mc_sparse_index *index = job->index;
    for (const mc_term *term = row.first; term < row.end; term++) {
        if (row.end - term > 2 * AHEAD)
            prefetch_postings(index, term);
        if (term->feature >= index->features)
            continue;
        follow_postings(job, *term);
        if (!row.packed && mc_has_cell(index, term->feature))
            follow_cell(job, index->cells[term->feature] - 1, term->count);
    }
    const mc_index columns = job->columns;
    if (row.small && columns.list == NULL)
        for (size_t j = 0; j < columns.count; j++)
            values[j] += (int32_t)job->sums[j];
    else /* the dense part joins the sum before that is rounded */
        for (size_t j = 0; j < columns.count; j++)
            values[j] = (double)((uint32_t)values[j] + job->sums[mc_at(columns, j) - job->low]);
    memset(job->sums, 0, (job->high - job->low) * sizeof *job->sums);
}

/* Whether mc_sparse_probe is quicker for a band than following its postings. */
static bool probes(const product *job, const mc_sparse_row_plan *rows, size_t count)
{
    const mc_sparse_index *index = job->index;
    double terms = 0;
    for (size_t i = 0; i < count; i++)
        terms += (double)(rows[i].end - rows[i].first);
    const double columns = (double)job->columns.count, span = (double)(job->high - job->low);
    const double column_terms = columns * (double)index->counts.used / (double)index->items;
    const double matches = (double)count * index->overlap * addition;
    return job->columns.list != NULL && terms <= MOST_HASHED &&
           terms * insertion + column_terms * lookup + 3 * columns * matches <
               terms * finding + span * ((double)count * passing + matches);
}

static mc_status multiply_band(product *job, mc_index rows, gsl_matrix *tile, mc_context *context)
{
    mc_sparse_row_plan plans[BAND];
    bool is_done = job->index->starts[job->index->features] == 0;
    for (size_t i = 0; i < rows.count; i++) {
        plans[i] = pack_row(job, mc_at(rows, i), i);
        is_done &= plans[i].packed;
    }
    if (job->band.size > 0)
        mc_dense_multiply(job->band, job->index->dense, job->columns, tile);
    for (size_t i = 0; job->band.size == 0 && i < rows.count; i++)
        memset(mc_row(tile, i), 0, tile->size2 * sizeof(double));
    if (is_done)
        return MC_OK;
    if (probes(job, plans, rows.count))
        return mc_sparse_probe(plans, job->index, job->columns, tile, context);
    if (job->sums == NULL &&
        (job->sums = mc_allocate(job->high - job->low, sizeof *job->sums, context)) == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows.count; i++)
        finish_row(job, plans[i], mc_row(tile, i));
    return MC_OK;
}

static void clear_product(product *job)
{
    free(job->sums);
    free(job->band.cells);
}

mc_status mc_sparse_multiply(const mc_counts *counts, mc_index rows, const mc_sparse_index *index,
                             mc_index columns, gsl_matrix *tile, mc_context *context)
{
    MC_CLEANUP(clear_product)
    product job = {counts, index, columns, .low = SIZE_MAX, .band = index->dense};
    for (size_t j = 0; j < columns.count; j++) {
        job.low = mc_min(job.low, mc_at(columns, j));
        job.high = mc_max(job.high, mc_at(columns, j) + 1);
    }
    job.band.cells = mc_allocate_raw(mc_min(BAND, rows.count), job.band.size, context);
    if (job.band.cells == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; columns.count > 0 && i < rows.count; i += BAND) {
        const mc_index band = mc_slice(rows, i, BAND);
        gsl_matrix part = mc_part(tile, i, 0, band.count, columns.count);
        MC_TRY(multiply_band(&job, band, &part, context));
    }
    return MC_OK;
}

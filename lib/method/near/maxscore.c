#include "method/near/maxscore.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Estimated nanoseconds: to take up a feature, to add a posting, to test the column of a posting,
 * and to test a column among all of a run. */
static const double per_feature = 5, per_posting = 0.7, per_revisit = 2, per_scan = 0.15;

void mc_maxscore_clear(mc_maxscore *query)
{
    free(query->cursors);
    free(query->counts);
    free(query->sums);
    free(query->candidates);
}

static mc_status allocate(mc_maxscore *query, size_t terms, mc_context *context)
{
    if (query->counts == NULL) {
        query->counts = mc_allocate(query->index->features, sizeof *query->counts, context);
        query->sums = mc_allocate(query->index->items, sizeof *query->sums, context);
        query->candidates = mc_allocate_raw(query->index->items + 1, sizeof(uint32_t), context);
    }
    if (query->counts == NULL || query->sums == NULL || query->candidates == NULL)
        return MC_NO_MEMORY;
    return mc_reserve(&query->cursors, &query->cursor_capacity, terms + 1, sizeof *query->cursors,
                      context);
}

/* The level of a term's feature. One that the index lacks has no postings, like a dense one. */
static size_t level_of(const mc_maxscore *query, const mc_term *term)
{
    return term->feature < query->index->features ? query->levels->of_feature[term->feature]
                                                  : MC_DENSE_LEVEL;
}

/* A counting sort. */
static void open_cursors(mc_maxscore *query)
{
    const mc_sparse_index *index = query->index;
    size_t next[MC_LEVELS + 1] = {0};
    for (const mc_term *term = query->first; term < query->end; term++)
        next[level_of(query, term) + 1]++;
    for (size_t level = 0; level < MC_LEVELS; level++) {
        query->cursors_before[level] = next[level];
        next[level + 1] += next[level];
    }
    for (const mc_term *term = query->first; term < query->end; term++) {
        const size_t level = level_of(query, term);
        if (level == MC_DENSE_LEVEL)
            continue;
        const mc_posting *start = index->postings + index->starts[term->feature];
        const mc_posting *end = index->postings + index->starts[term->feature + 1];
        query->cursors[next[level]++] = (mc_cursor){start, NULL, start, end, (float)term->count};
    }
}

static void set_counts(mc_maxscore *query, bool present)
{
    for (const mc_term *term = query->first; term != query->end; term++)
        if (term->feature < query->index->features)
            query->counts[term->feature] = present ? term->count : 0;
}

mc_status mc_maxscore_begin(mc_maxscore *query, const mc_counts *rows, size_t row,
                            mc_context *context)
{
    const size_t terms = rows->ends[row] - rows->starts[row];
    MC_TRY(allocate(query, terms, context));
    set_counts(query, false);
    query->first = rows->terms + rows->starts[row];
    query->end = rows->terms + rows->ends[row];
    set_counts(query, true);
    mc_levels_measure(query->levels, query->index, rows, row, query->tails);
    open_cursors(query);
    query->work += per_feature * (double)terms;
    return MC_OK;
}

void mc_maxscore_rewind(mc_maxscore *query)
{
    for (size_t c = 0; c < query->cursors_before[MC_DENSE_LEVEL]; c++)
        query->cursors[c].next = query->cursors[c].start;
}

uint64_t mc_maxscore_product(const mc_maxscore *query, size_t column)
{
    const mc_counts *columns = &query->index->counts;
    uint64_t product = 0;
    for (size_t t = columns->starts[column]; t < columns->ends[column]; t++)
        product += (uint64_t)columns->terms[t].count * query->counts[columns->terms[t].feature];
    return product;
}

/* Each addition to a float may lose half a unit in the last place. */
static mc_bound bound_of(const mc_maxscore *query, mc_threshold threshold)
{
    const double margin = FLT_EPSILON * (double)(query->cursors_before[MC_DENSE_LEVEL] + 16);
    return (mc_bound){
        .norms = mc_tails_at(query->levels, 0),
        .constant = (float)(threshold.constant - margin * fabs(threshold.constant)),
        .linear = (float)(threshold.linear * (1 - margin)),
        .quadratic = (float)(threshold.quadratic * (1 - margin)),
    };
}

/* True if only a column with one of the features before the level can pass. Any other, of norm t,
 * has a product of at most t times the row's tail; this tries the t for which that does best. */
static bool suffices(const mc_maxscore *query, const mc_bound *bound, size_t level)
{
    const double slope = (double)query->tails[level] - bound->linear;
    const double longest = sqrt(query->index->largest_square);
    const double t = slope > 0 ? fmin(longest, slope / (2 * bound->quadratic)) : 0;
    return t * (slope - t * bound->quadratic) <= bound->constant;
}

static size_t follow_postings(mc_maxscore *query, size_t cursors, mc_index run)
{
    const size_t high = run.first + run.count;
    float *sums = query->sums;
    size_t followed = 0;
    for (mc_cursor *cursor = query->cursors; cursor < query->cursors + cursors; cursor++) {
        const mc_posting *posting = cursor->next, *end = cursor->end;
        const float count = cursor->count;
        if (posting < end && posting->item < run.first)
            posting = mc_seek_posting(posting, end, run.first);
        for (cursor->first = posting; posting < end && posting->item < high; posting++)
            sums[posting->item] += count * (float)posting->count;
        cursor->next = posting;
        followed += (size_t)(posting - cursor->first);
    }
    return followed;
}

/* Tests the columns that have a sum, and clears it. */
static size_t revisit_postings(mc_maxscore *query, size_t cursors, const mc_bound *bound)
{
    size_t found = 0;
    for (const mc_cursor *cursor = query->cursors; cursor < query->cursors + cursors; cursor++)
        for (const mc_posting *posting = cursor->first; posting < cursor->next; posting++) {
            const float sum = query->sums[posting->item];
            query->sums[posting->item] = 0;
            query->candidates[found] = posting->item;
            found += (sum > 0) & mc_may_pass(bound, sum, posting->item);
        }
    return found;
}

size_t mc_maxscore_filter(mc_maxscore *query, mc_index run, mc_threshold threshold)
{
    mc_bound bound = bound_of(query, threshold);
    size_t level = 0;
    while (level < MC_DENSE_LEVEL && !suffices(query, &bound, level))
        level++;
    bound.tails = mc_tails_at(query->levels, level);
    bound.row_tail = query->tails[level];
    const size_t cursors = query->cursors_before[level];
    const double followed = (double)follow_postings(query, cursors, run);
    const double revisit = per_revisit * followed, scan = per_scan * (double)run.count;
    const bool revisits = revisit < scan && suffices(query, &bound, level);
    query->work += per_feature * (double)cursors + per_posting * followed;
    query->work += revisits ? revisit : scan;
    if (revisits)
        return revisit_postings(query, cursors, &bound);
    const size_t found = mc_scan_sums(bound, query->sums, run, query->candidates);
    memset(query->sums + run.first, 0, run.count * sizeof *query->sums);
    return found;
}

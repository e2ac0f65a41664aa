/* A row meets the columns in runs that double in length, and its worst neighbour so far sets the
 * threshold of each. The items beside its own come first, since those of a log or a sorted file are
 * the likeliest neighbours. */
#include "method/near/pruned.h"

#include "base/parallel.h"
#include "method/near/maxscore.h"
#include "method/near/offer.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_RUN = 256, BAND = 64, PILOT_ROWS = 64, TILE = 4096, AHEAD = 4 };

/* Estimated nanoseconds to fetch a candidate and for each of its terms, and to grade a term. An
 * entry of a single row costs so many times one of a tile. */
static const double per_candidate = 15, per_term = 0.8, per_graded_term = 1, single_row = 2;

typedef struct {
    const mc_kernel *kernel;
    mc_count_kernel counts;
    mc_levels levels;
    gsl_matrix *row_squares, *column_squares;
    double candidate_cost, entry_cost;
    mc_maxscore *queries; /* for each worker */
    size_t workers;
    mc_best *best;
} search;

/* A row, and the heap that takes its neighbours. */
typedef struct {
    size_t row;
    mc_best *best;
    size_t heap;
} seeker;

static void clear_search(search *job)
{
    for (size_t w = 0; w < job->workers; w++)
        mc_maxscore_clear(&job->queries[w]);
    free(job->queries);
    mc_levels_clear(&job->levels);
    gsl_matrix_free(job->row_squares);
    gsl_matrix_free(job->column_squares);
}

static mc_status offer_run(const search *job, seeker self, mc_index run, mc_context *context)
{
    double values[TILE];
    for (size_t first = 0; first < run.count; first += TILE) {
        const mc_index columns = mc_slice(run, first, TILE);
        gsl_matrix tile = mc_view(values, 1, columns.count);
        MC_TRY(mc_kernel_fill(job->kernel, mc_range(self.row, 1), columns, &tile, context));
        if (!mc_kernel_is_bound(job->kernel) && self.row - columns.first < columns.count)
            values[self.row - columns.first] = -INFINITY;
        mc_offer_row(self.best, self.heap, columns.first, values, columns.count);
    }
    return MC_OK;
}

static void offer_candidates(const search *job, seeker self, const mc_maxscore *query, size_t count)
{
    const mc_counts *columns = &query->index->counts;
    const size_t itself = mc_kernel_is_bound(job->kernel) ? SIZE_MAX : self.row;
    for (size_t k = 0; k < count; k++) {
        const size_t column = query->candidates[k];
        if (k + AHEAD < count)
            __builtin_prefetch(columns->terms + columns->starts[query->candidates[k + AHEAD]]);
        if (column != itself)
            mc_best_offer(self.best, self.heap, column,
                          job->counts.similarity->value((double)mc_maxscore_product(query, column),
                                                        job->row_squares->data[self.row],
                                                        job->column_squares->data[column]));
    }
}

static mc_status search_run(const search *job, seeker self, mc_maxscore *query, mc_index run,
                            mc_context *context)
{
    const mc_similarity *similarity = job->counts.similarity;
    const mc_near_entry last = self.best->worst[self.heap];
    /* A column that is earlier than the worst neighbour need only equal it. */
    const double worst = last.number > run.first ? nextafter(last.value, -INFINITY) : last.value;
    if (worst >= similarity->highest)
        return MC_OK;
    const double whole_cost = job->entry_cost * (double)run.count;
    if (isfinite(worst) && worst >= similarity->lowest) {
        const size_t count = mc_maxscore_filter(
            query, run, similarity->threshold(worst, job->row_squares->data[self.row]));
        if (job->candidate_cost * (double)count < whole_cost) {
            query->work += job->candidate_cost * (double)count;
            offer_candidates(job, self, query, count);
            return MC_OK;
        }
    }
    query->work += whole_cost;
    return offer_run(job, self, run, context);
}

static mc_status search_runs(const search *job, seeker self, mc_maxscore *query, mc_index columns,
                             mc_context *context)
{
    for (size_t first = 0; first < columns.count;) {
        const mc_index run = mc_slice(columns, first, mc_max(FIRST_RUN, first));
        MC_TRY(search_run(job, self, query, run, context));
        first += run.count;
    }
    return MC_OK;
}

static mc_status search_row(const search *job, seeker self, mc_maxscore *query, mc_context *context)
{
    const size_t columns = mc_kernel_columns(job->kernel);
    const size_t own = mc_kernel_is_bound(job->kernel) ? 0 : self.row;
    const size_t start = own - mc_min(own, FIRST_RUN / 2);
    MC_TRY(mc_maxscore_begin(query, job->counts.factors.rows, self.row, context));
    MC_TRY(search_runs(job, self, query, mc_range(start, columns - start), context));
    mc_maxscore_rewind(query);
    return search_runs(job, self, query, mc_range(0, start), context);
}

static mc_status search_band(void *data, size_t band, size_t worker, mc_context *context)
{
    const search *job = data;
    for (size_t i = band * BAND; i < mc_min(job->best->items, (band + 1) * BAND); i++)
        MC_TRY(search_row(job, (seeker){i, job->best, i}, &job->queries[worker], context));
    return MC_OK;
}

/* Estimates the nanoseconds of the whole search from that of a few rows. */
static mc_status estimate_work(const search *job, double *work, mc_context *context)
{
    MC_AUTO_BEST mc_best pilot = {0};
    const size_t rows = job->best->items;
    MC_TRY(mc_best_init(&pilot, PILOT_ROWS, job->best->count, job->best->worst->value, context));
    for (size_t k = 0; k < PILOT_ROWS; k++)
        MC_TRY(search_row(job, (seeker){k * rows / PILOT_ROWS, &pilot, k}, job->queries, context));
    *work = job->queries->work * (double)rows / PILOT_ROWS;
    return MC_OK;
}

static mc_status begin_search(search *job, mc_context *context)
{
    const mc_sparse_index *index = job->counts.factors.columns;
    job->candidate_cost =
        per_candidate + per_term * (double)index->counts.used / (double)index->items;
    job->entry_cost = single_row * mc_sparse_cost(index);
    job->row_squares = mc_kernel_self_values(job->counts.leaf, context);
    job->column_squares = mc_kernel_self_values(mc_kernel_training(job->counts.leaf), context);
    job->queries = mc_allocate(context->threads, sizeof *job->queries, context);
    if (job->row_squares == NULL || job->column_squares == NULL || job->queries == NULL)
        return context->status;
    for (; job->workers < context->threads; job->workers++)
        job->queries[job->workers] = (mc_maxscore){index, &job->levels};
    return mc_levels_init(&job->levels, index, context);
}

mc_status mc_search_pruned(mc_kernel *kernel, mc_pruning when, mc_best *best, bool *done,
                           mc_context *context)
{
    MC_CLEANUP(clear_search) search job = {kernel, mc_as_count_kernel(kernel), .best = best};
    if (job.counts.similarity == NULL)
        return MC_OK;
    const mc_sparse_index *index = job.counts.factors.columns;
    const double all_pairs = mc_sparse_cost(index) * (double)best->items * (double)index->items /
                             (mc_kernel_is_bound(kernel) ? 1 : 2);
    const bool chooses = when == MC_IF_QUICKER;
    if (chooses && (best->items < 4 * PILOT_ROWS ||
                    all_pairs < 4 * per_graded_term * (double)index->counts.used))
        return MC_OK;
    MC_TRY(begin_search(&job, context));
    double work = 0;
    if (chooses)
        MC_TRY(estimate_work(&job, &work, context));
    *done = work <= all_pairs;
    const mc_loop loop = {"finding neighbours", mc_parts(best->items, BAND), search_band,
                          .data = &job};
    return *done ? mc_parallel(&loop, context) : MC_OK;
}

#include "items/graph/kernels/counts.h"

#include "base/parallel.h"

#include <stdlib.h>

/* TERM_BYTES is an estimate that includes the inverted index. */
enum { TERM_BYTES = 24, UNCHECKED_BYTES = 1 << 19, STEP_NODES = 2048 };

typedef struct {
    size_t *firsts;           /* the first graph of each step, and then the end of the last */
    mc_count_buffer *buffers; /* for each worker */
} counting;

void mc_graph_counts_clear(mc_graph_counts *counted)
{
    mc_dictionary_clear(&counted->dictionary);
    mc_counts_clear(&counted->counts);
    mc_sparse_index_free(counted->columns);
}

void mc_graph_counts_free(void *index)
{
    mc_graph_counts_clear(index);
    free(index);
}

static mc_status check_bytes(size_t bytes, mc_context *context)
{
    return bytes <= UNCHECKED_BYTES
               ? MC_OK
               : mc_require_memory((double)bytes, "counting the graphs' features",
                                   "raise --memory, or use fewer graphs or steps", context);
}

mc_status mc_buffer_check_memory(const mc_count_buffer *buffer, size_t more, mc_context *context)
{
    return check_bytes(buffer->counted->bytes + TERM_BYTES * (buffer->count + more), context);
}

mc_status mc_buffer_intern(mc_count_buffer *buffer, mc_query *keys, size_t count,
                           mc_context *context)
{
    size_t bytes = 0;
    MC_TRY(mc_dictionary_intern(&buffer->counted->dictionary, keys, count, &bytes, context));
    buffer->counted->bytes += bytes;
    MC_TRY(mc_buffer_check_memory(buffer, 0, context));
    return mc_reserve(&buffer->entries, &buffer->capacity, buffer->count + count,
                      sizeof *buffer->entries, context);
}

static mc_status fill_buffer(void *data, size_t step, size_t worker, mc_context *context)
{
    const counting *job = data;
    /* Neighbouring buffers share cache lines, so the work is done on a copy. */
    mc_count_buffer buffer = job->buffers[worker];
    buffer.first = job->firsts[step];
    buffer.end = job->firsts[step + 1];
    buffer.count = 0;
    const mc_status status = mc_counting_kind_of(buffer.kernel)->count(&buffer, context);
    job->buffers[worker] = buffer;
    return status;
}

/* A counting sort by graph: ends[g] first counts its entries, and is then its write position. */
static mc_status merge_buffer(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)step;
    const mc_count_buffer buffer = ((const counting *)data)->buffers[worker];
    mc_counts *counts = &buffer.counted->counts;
    MC_TRY(mc_reserve(&counts->terms, &buffer.counted->capacity, counts->used + buffer.count,
                      sizeof *counts->terms, context));
    for (size_t i = 0; i < buffer.count; i++)
        counts->ends[buffer.entries[i].graph]++;
    for (size_t g = buffer.first; g < buffer.end; g++) {
        counts->starts[g] = counts->used;
        counts->used += counts->ends[g];
        counts->ends[g] = counts->starts[g];
    }
    for (size_t i = 0; i < buffer.count; i++) {
        const mc_count_entry entry = buffer.entries[i];
        counts->terms[counts->ends[entry.graph]++] = entry.term;
        counts->squares[entry.graph] += (uint64_t)entry.term.count * entry.term.count;
        counts->features = mc_max(counts->features, (size_t)entry.term.feature + 1);
    }
    buffer.counted->bytes += TERM_BYTES * buffer.count;
    /* The checks during counting did not include the buffers of other threads. */
    return check_bytes(buffer.counted->bytes, context);
}

static bool is_empty(const mc_graphs *graphs, size_t graph)
{
    return graphs->starts[graph] == graphs->starts[graph + 1];
}

/* Splits the graphs into steps, and gives their number. Empty graphs get steps of their own,
 * because each round visits them but the limits on work do not count them. */
static size_t plan_steps(const mc_graphs *graphs, size_t *firsts)
{
    size_t steps = 0;
    for (size_t g = 1; g <= graphs->count; g++)
        if (g == graphs->count || graphs->starts[g] - graphs->starts[firsts[steps]] >= STEP_NODES ||
            is_empty(graphs, g) != is_empty(graphs, g - 1))
            firsts[++steps] = g;
    return steps;
}

mc_status mc_count_graph_features(const mc_kernel *kernel, mc_graph_counts *counted,
                                  mc_context *context)
{
    const mc_graphs *graphs = mc_graphs_of(kernel);
    MC_TRY(mc_counting_kind_of(kernel)->check(kernel, context));
    MC_TRY(mc_counts_begin(&counted->counts, graphs->count, 0, 0, context));
    MC_AUTO size_t *firsts = mc_allocate(graphs->count + 1, sizeof *firsts, context);
    MC_AUTO mc_count_buffer *buffers = mc_allocate(context->threads, sizeof *buffers, context);
    if (firsts == NULL || buffers == NULL)
        return MC_NO_MEMORY;
    for (size_t w = 0; w < context->threads; w++)
        buffers[w] = (mc_count_buffer){kernel, counted};
    counting job = {firsts, buffers};
    const mc_loop loop = {"counting features", plan_steps(graphs, firsts), fill_buffer,
                          merge_buffer, &job};
    const mc_status status = mc_parallel(&loop, context);
    for (size_t w = 0; w < context->threads; w++) {
        free(buffers[w].entries);
        free(buffers[w].scratch);
    }
    return status;
}

mc_status mc_graph_counts_prepare(mc_kernel *kernel, mc_context *context)
{
    mc_graph_counts *counted = kernel->derived = mc_allocate(1, sizeof *counted, context);
    if (counted == NULL)
        return MC_NO_MEMORY;
    const mc_graph_counts *training = mc_column_kernel(kernel)->derived;
    mc_dictionary_begin(&counted->dictionary, &training->dictionary, MC_MOST_SHARDS);
    MC_TRY(mc_count_graph_features(kernel, counted, context));
    if (training == counted) {
        counted->columns = mc_sparse_index_new(&counted->counts, context);
        if (counted->columns == NULL)
            return MC_NO_MEMORY;
    }
    kernel->cost = mc_sparse_cost(training->columns);
    return MC_OK;
}

mc_sparse_factors mc_graph_counts_factors(const mc_kernel *kernel)
{
    const mc_graph_counts *own = kernel->derived, *training = mc_column_kernel(kernel)->derived;
    return (mc_sparse_factors){&own->counts, training->columns};
}

mc_status mc_graph_counts_fill(const mc_kernel *kernel, bool scaled, mc_index rows,
                               mc_index columns, gsl_matrix *tile, mc_context *context)
{
    (void)scaled;
    const mc_sparse_factors factors = mc_graph_counts_factors(kernel);
    return mc_sparse_multiply(factors.rows, rows, factors.columns, columns, tile, context);
}

mc_status mc_graph_counts_diagonal(const mc_kernel *kernel, bool scaled, mc_index rows,
                                   double *values, mc_context *context)
{
    (void)scaled, (void)context;
    const mc_graph_counts *own = kernel->derived;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = (double)own->counts.squares[mc_at(rows, i)];
    return MC_OK;
}

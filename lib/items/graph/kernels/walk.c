/* The random walk kernel: the sum over q of lambda^q times the pairs of q-step walks with equal
 * labels (Gaertner, Flach and Wrobel, 2003).
 *
 * If the sum converges for each graph with itself, it does for every pair, so only the diagonal
 * needs checking. */
#include "base/parallel.h"
#include "items/graph/kernels/walk_product.h"

#include <stdlib.h>

enum { LAMBDA, STEPS };
enum { MOST_NODES = 4000, USUAL_ITERATIONS = 15, STEP_WORK = 100 };
static const double most_work = 2e10;

static double sum_walks(const mc_kernel *kernel, mc_graph a, mc_graph b, mc_walk_scratch scratch)
{
    const double *parameters = kernel->parameters;
    return isnan(parameters[STEPS])
               ? mc_sum_all_walks(a, b, parameters[LAMBDA], scratch)
               : mc_sum_short_walks(a, b, parameters[LAMBDA], (size_t)parameters[STEPS], scratch);
}

/* The square of a graph's largest eigenvalue is at most the two-step walks from any one node. */
static double safe_lambda(const mc_graphs *graphs)
{
    size_t most = 1;
    for (size_t item = 0; item < graphs->count; item++) {
        const mc_graph graph = mc_graph_at(graphs, item);
        for (size_t i = 0; i < graph.size; i++) {
            size_t walks = 0;
            for (size_t edge = graph.edge_starts[i]; edge < graph.edge_starts[i + 1]; edge++)
                walks += mc_degree(graph, graph.neighbors[edge]);
            most = mc_max(most, walks);
        }
    }
    return 0.99 / (double)most;
}

/* A leaf's derived data is the diagonal: each graph's value with itself. */
static mc_status sum_diagonal(void *data, size_t item, size_t worker, mc_context *context)
{
    (void)worker;
    const mc_kernel *kernel = data;
    const mc_graph graph = mc_graph_at(mc_graphs_of(kernel), item);
    MC_AUTO_WALK_SCRATCH mc_walk_scratch scratch = {0};
    MC_TRY(mc_walk_scratch_begin(&scratch, kernel, graph.size, graph.size, context));
    double *self = (double *)kernel->derived + item;
    *self = sum_walks(kernel, graph, graph, scratch);
    return isfinite(*self) ? MC_OK : MC_BAD_DATA;
}

/* Graphs are handed out in order, so the first that fails is the same on any number of threads. */
static mc_status explain_failure(const mc_kernel *kernel, mc_context *context)
{
    const double *sums = kernel->derived;
    size_t item = 0;
    while (isfinite(sums[item]))
        item++;
    if (isinf(sums[item]))
        return mc_fail(context, MC_BAD_DATA,
                       "the walks of %s overflow a double; lower kgraph -l or kgraph -p",
                       mc_describe_item(kernel, item).text);
    return mc_fail(
        context, MC_BAD_DATA,
        "the sum over walks diverges for %s, or all but; kgraph -l %.3g or less is safe, or "
        "end the walks with kgraph -p",
        mc_describe_item(kernel, item).text, safe_lambda(mc_graphs_of(kernel)));
}

/* Refuses work past the limits, and sets the kernel's cost. */
static mc_status check_work(mc_kernel *kernel, mc_context *context)
{
    const double given = kernel->parameters[STEPS];
    const double steps = isnan(given) ? USUAL_ITERATIONS : given;
    double total = 0;
    size_t largest = 0;
    for (size_t item = 0; item < kernel->rows; item++) {
        const mc_graph graph = mc_graph_at(mc_graphs_of(kernel), item);
        const size_t ends = mc_total_degree(graph);
        const double work =
            (steps + 1) * fmax(STEP_WORK, (double)graph.size * (double)(graph.size + 2 * ends));
        if (graph.size > MOST_NODES)
            return mc_fail(context, MC_BAD_DATA,
                           "%s has %zu nodes, over the walk kernel's limit of %d; use kgraph -k wl",
                           mc_describe_item(kernel, item).text, graph.size, MOST_NODES);
        if (work > most_work)
            return mc_fail(context, MC_BAD_DATA,
                           "the walks of %s take %.3g steps of work, over the limit of %g; %s",
                           mc_describe_item(kernel, item).text, work, most_work,
                           isnan(given) ? "use kgraph -k wl" : "in kgraph, lower -p, or use -k wl");
        total += work;
        largest = mc_max(largest, graph.size);
    }
    kernel->cost = 50 + total / (double)mc_max(1, kernel->rows);
    return mc_require_memory((double)(mc_walk_scratch_bytes(kernel, largest, largest) *
                                      mc_min(context->threads, kernel->rows)),
                             "walking on the largest graph", "lower -j, or use kgraph -k wl",
                             context);
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    MC_TRY(check_work(kernel, context));
    kernel->derived = mc_allocate(kernel->rows, sizeof(double), context);
    if (kernel->derived == NULL)
        return MC_NO_MEMORY;
    const mc_loop loop = {"measuring the graphs", kernel->rows, sum_diagonal, .data = kernel};
    const mc_status status = mc_parallel(&loop, context);
    return status == MC_BAD_DATA ? explain_failure(kernel, context) : status;
}

static size_t largest_of(const mc_graphs *graphs, mc_index items)
{
    size_t largest = 0;
    for (size_t i = 0; i < items.count; i++)
        largest = mc_max(largest, mc_graph_at(graphs, mc_at(items, i)).size);
    return largest;
}

static mc_status fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                      gsl_matrix *tile, mc_context *context)
{
    (void)scaled;
    const mc_graphs *of_rows = mc_graphs_of(kernel);
    const mc_graphs *of_columns = mc_graphs_of(mc_column_kernel(kernel));
    MC_AUTO_WALK_SCRATCH mc_walk_scratch scratch = {0};
    MC_TRY(mc_walk_scratch_begin(&scratch, kernel, largest_of(of_rows, rows),
                                 largest_of(of_columns, columns), context));
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < columns.count; j++)
            mc_row(tile, i)[j] = sum_walks(kernel, mc_graph_at(of_rows, mc_at(rows, i)),
                                           mc_graph_at(of_columns, mc_at(columns, j)), scratch);
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                          mc_context *context)
{
    (void)scaled, (void)context;
    const double *sums = kernel->derived;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = sums[mc_at(rows, i)];
    return MC_OK;
}

const mc_kind mc_walks = {
    .formula = {"walk",
                "pairs of q-step walks with equal labels, weighted lambda^q; q up to steps, or any",
                {{"lambda", 0.1, MC_ABOVE_0}, {"steps", NAN, MC_WHOLE_FROM_0}}},
    .prepare = prepare,
    .free_derived = free,
    .fill = fill,
    .diagonal = diagonal,
};

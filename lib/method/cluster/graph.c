#include "method/cluster/graph.h"

#include "gram/bands.h"
#include "kernel/core/type.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

/* An edge joins components if it is more than this share of the degree of either of its items. */
static const double weak_edge = 1e-12;

/* A degree up to this is too near underflow to divide by. */
static const double least_degree = 1e-280;

/* Roughly how many products the eigensolver takes. */
enum { PASSES = 30 };

void mc_affinity_clear(mc_affinity *graph)
{
    mc_gram_free(graph->gram);
    gsl_matrix_free(graph->loops);
    free(graph->degrees);
    free(graph->scales);
    free(graph->root_of);
    *graph = (mc_affinity){0};
}

mc_status mc_check_affinities(const gsl_matrix *tile, mc_index rows, mc_index columns,
                              double tolerance, mc_context *context)
{
    for (size_t i = 0; i < tile->size1; i++) {
        const double *row = mc_row(tile, i);
        for (size_t j = 0; j < tile->size2; j++)
            if (row[j] < -tolerance)
                return mc_fail(
                    context, MC_BAD_DATA,
                    "items %zu and %zu have the kernel value %g, but spectral "
                    "clustering takes none below 0; use -t kmeans; or kgram -k gaussian; "
                    "or pass the kernel through kcompose 'gaussian(K, WIDTH)'",
                    mc_at(rows, i) + 1, mc_at(columns, j) + 1, row[j]);
    }
    return MC_OK;
}

mc_status mc_note_unnormalized(mc_kernel *kernel, mc_context *context)
{
    const size_t n = mc_kernel_rows(kernel);
    MC_AUTO_MATRIX gsl_matrix *values = mc_kernel_self_values(kernel, context);
    if (values == NULL)
        return context->status;
    size_t least = 0;
    for (size_t i = 1; i < n; i++)
        if (values->data[i] > 0 &&
            (values->data[least] <= 0 || values->data[i] < values->data[least]))
            least = i;
    const double own = values->data[least];
    gsl_matrix row = mc_view(values->data, 1, n);
    MC_TRY(mc_kernel_fill_all(kernel, mc_range(least, 1), mc_range(0, n), &row, context));
    if (own > 0 && gsl_matrix_max(&row) > (1 + 1e-3) * own)
        mc_note(context,
                "%s has a larger value with another item than with itself, so the kernel measures "
                "no closeness, and the clusters go by direction alone; on a table, use kgram -k "
                "gaussian; or use -t kmeans; on other items, normalise as by kstring -N",
                mc_describe_item(kernel, least).text);
    return MC_OK;
}

static mc_status find_degrees(const mc_affinity *graph, mc_context *context)
{
    const size_t n = graph->gram->size;
    gsl_matrix degrees = mc_view(graph->degrees, 1, n);
    gsl_matrix_set_all(&degrees, 1);
    MC_TRY(mc_gram_multiply(graph->gram, &degrees, &degrees, context));
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (graph->degrees[i] > least_degree)
            graph->scales[count++] = graph->degrees[i];
    const double median =
        count > 0 ? gsl_stats_select(graph->scales, 1, count, (count - 1) / 2) : 0;
    const double faint = fmax(MC_FAINT_DEGREE * median, least_degree);
    for (size_t i = 0; i < n; i++)
        graph->scales[i] = graph->degrees[i] > faint ? 1 / sqrt(graph->degrees[i]) : 0;
    return MC_OK;
}

/* The components are a union-find forest, in which a parent comes before its children. */
static size_t find_root(size_t *parents, size_t item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* Joins an item to the earlier ones that it has an edge with. */
static void join_item(const mc_affinity *graph, size_t item, const double *row)
{
    size_t *parents = graph->root_of, root = item;
    parents[item] = item;
    for (size_t j = 0; j < item; j++) {
        if (parents[j] == root || row[j] <= 0 ||
            row[j] <= weak_edge * fmin(graph->degrees[item], graph->degrees[j]))
            continue;
        const size_t other = find_root(parents, j);
        parents[mc_max(root, other)] = mc_min(root, other);
        root = mc_min(root, other);
    }
}

static mc_status find_components(const mc_affinity *graph, mc_context *context)
{
    const mc_gram *gram = graph->gram;
    MC_AUTO double *workspace = mc_allocate_raw(MC_GRAM_BAND * gram->size, sizeof(double), context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    const double tolerance = mc_affinity_tolerance(gram->largest, &gram->rounding);
    for (size_t b = 0; b < mc_gram_bands(gram); b++) {
        const mc_index rows = mc_gram_band_rows(gram, b);
        gsl_matrix band = mc_gram_kept_band(gram, b);
        if (band.data == NULL) {
            band.data = workspace;
            MC_TRY(mc_gram_fill_band(gram, b, 0, &band, context));
        }
        MC_TRY(mc_check_affinities(&band, rows, mc_range(0, band.size2), tolerance, context));
        for (size_t i = 0; i < rows.count; i++)
            join_item(graph, rows.first + i, mc_row(&band, i));
        MC_TRY(mc_check_cancelled(context));
    }
    for (size_t i = 0; i < gram->size; i++)
        graph->root_of[i] = find_root(graph->root_of, i);
    return MC_OK;
}

mc_status mc_affinity_open(mc_kernel *kernel, double spare_bytes, mc_affinity *graph,
                           mc_context *context)
{
    const size_t n = mc_kernel_rows(kernel);
    graph->degrees = mc_allocate(n, sizeof(double), context);
    graph->scales = mc_allocate(n, sizeof(double), context);
    graph->root_of = mc_allocate(n, sizeof(size_t), context);
    if (graph->degrees == NULL || graph->scales == NULL || graph->root_of == NULL ||
        (graph->loops = mc_kernel_self_values(kernel, context)) == NULL ||
        (graph->gram = mc_gram_for_passes(kernel, false, spare_bytes, PASSES, context)) == NULL)
        return context->status;
    graph->gram->skips_diagonal = true;
    MC_TRY(find_degrees(graph, context));
    return find_components(graph, context);
}

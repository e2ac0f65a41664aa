/* Exact spectral clustering. A graph in as many pieces as there are clusters needs no eigenvectors.
 */
#include "method/cluster/angles.h"
#include "method/cluster/eigen.h"
#include "method/cluster/methods.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_machine.h>

/* The connected components. Items that are 0 in all of their row are duplicates, and count as one.
 */
typedef struct {
    size_t *number_of; /* for each item: its component's, from 1, or 0 if that is not counted */
    size_t count;
    size_t null; /* the number of the component of those items, or 0 */
} pieces;

/* Numbers the components that have an item which is not faint. With faint, it adds the others. */
static void number_pieces(const mc_affinity *graph, bool faint, pieces *found)
{
    const size_t n = graph->gram->size;
    size_t *numbers = found->number_of;
    *found = (pieces){memset(numbers, 0, n * sizeof *numbers)};
    for (size_t i = 0; i < n; i++) {
        const size_t root = graph->root_of[i];
        if (numbers[root] > 0 || (!faint && graph->scales[i] == 0))
            continue;
        const bool null = graph->degrees[i] <= 0 && graph->loops->data[i] <= 0;
        numbers[root] = null && found->null > 0 ? found->null : ++found->count;
        found->null = null ? numbers[root] : found->null;
    }
    for (size_t i = 0; i < n; i++)
        numbers[i] = numbers[graph->root_of[i]];
}

/* Real data often has a few items that resemble nothing, such as empty strings. Setting them apart
 * from all the rest is not the clustering that anyone wants. */
static bool has_few_strays(const mc_affinity *graph, const pieces *found)
{
    enum { ITEMS_PER_STRAY = 100 };
    size_t strays = 0;
    for (size_t i = 0; i < graph->gram->size; i++)
        strays += found->number_of[i] == 0;
    return strays * ITEMS_PER_STRAY < graph->gram->size;
}

/* An item's score for a piece is its affinity with all of it. */
static void weigh_pieces(const pieces *found, mc_model *model)
{
    for (size_t i = 0; i < model->weights->size1; i++)
        if (found->number_of[i] > 0)
            mc_row(model->weights, i)[found->number_of[i] - 1] = 1;
    if (found->null > 0)
        model->offsets->data[found->null - 1] = GSL_DBL_MIN;
}

/* Sets the model's weights if the pieces are the clusters, and fails if there are too many. */
static mc_status try_pieces(const mc_affinity *graph, mc_model *model, bool *done,
                            mc_context *context)
{
    const size_t clusters = model->weights->size2;
    MC_AUTO size_t *numbers = mc_allocate(graph->gram->size, sizeof *numbers, context);
    if (numbers == NULL)
        return MC_NO_MEMORY;
    pieces found = {numbers};
    number_pieces(graph, false, &found);
    const size_t connected = found.count;
    if (connected > clusters)
        return mc_fail(
            context, MC_BAD_DATA,
            "the items fall into %zu groups with no affinity between them, so no %zu "
            "clusters are best; ask for at least %zu, widen the kernel, or use -t kmeans",
            connected, clusters, connected);
    if (connected < clusters && !(connected == 1 && has_few_strays(graph, &found)))
        number_pieces(graph, true, &found);
    *done = found.count == clusters;
    if (!*done && connected == 0)
        return mc_fail(context, MC_BAD_DATA,
                       "no item has any affinity with another; widen the kernel");
    if (*done && connected < clusters)
        mc_note(context,
                "isolated items make up %zu of the clusters; a wider kernel would connect them",
                clusters - connected);
    if (*done)
        weigh_pieces(&found, model);
    return MC_OK;
}

/* The sum of an item's row of the kernel, with its diagonal. */
static double row_sum(const mc_affinity *graph, size_t item)
{
    return fmax(graph->degrees[item] + graph->loops->data[item], GSL_DBL_MIN);
}

/* Turns eigenvectors into weights on kernel values. They are made alike in length, as measured by
 * the row sums, since the items' degrees may differ by many orders of magnitude. */
static void to_weights(const mc_affinity *graph, gsl_matrix *vectors)
{
    for (size_t v = 0; v < vectors->size1; v++) {
        double *row = mc_row(vectors, v), square = 0;
        for (size_t i = 0; i < vectors->size2; i++) {
            row[i] *= graph->scales[i];
            square += row_sum(graph, i) * row[i] * row[i];
        }
        for (size_t i = 0; square > 0 && i < vectors->size2; i++)
            row[i] /= sqrt(square);
    }
}

/* The items' coordinates, a column for each item, over the roots of their row sums. The caller
 * frees them. */
static gsl_matrix *extend(const mc_affinity *graph, const gsl_matrix *weights, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *images = mc_matrix_new(weights->size1, weights->size2, context);
    if (images == NULL || mc_gram_multiply(graph->gram, weights, images, context) != MC_OK)
        return NULL;
    for (size_t v = 0; v < weights->size1; v++)
        for (size_t i = 0; i < weights->size2; i++)
            mc_row(images, v)[i] =
                (mc_row(images, v)[i] + graph->loops->data[i] * mc_row(weights, v)[i]) /
                sqrt(row_sum(graph, i));
    return MC_TAKE(images);
}

static mc_status cluster_eigenvectors(const mc_affinity *graph, size_t count, mc_clustering *result,
                                      mc_context *context)
{
    const size_t n = graph->gram->size, clusters = result->model->weights->size2;
    MC_AUTO_SPECTRUM mc_spectrum spectrum = {0};
    MC_TRY(mc_affinity_eigen(graph, count, &spectrum, context));
    MC_TRY(mc_check_eigenvalues(spectrum.values, spectrum.count, clusters, context));
    gsl_matrix weights = mc_part(spectrum.vectors, 0, 0, clusters, n);
    to_weights(graph, &weights);
    MC_AUTO_MATRIX gsl_matrix *images = extend(graph, &weights, context);
    if (images == NULL)
        return context->status;
    MC_TRY(mc_whiten_together(images, &weights, spectrum.values, context));
    MC_AUTO_MATRIX gsl_matrix *points = mc_matrix_new(n, images->size1, context);
    if (points == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_transpose_memcpy(points, images);
    MC_AUTO_MATRIX gsl_matrix *centers = mc_cluster_angles(points, clusters, context);
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(n, clusters, context);
    result->cluster_of = mc_allocate(n, sizeof *result->cluster_of, context);
    if (centers == NULL || scores == NULL || result->cluster_of == NULL)
        return context->status;
    gsl_blas_dgemm(CblasTrans, CblasTrans, 1, &weights, centers, 0, result->model->weights);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, points, centers, 0, scores);
    mc_best_clusters(result->model, scores, result->cluster_of);
    return MC_OK;
}

mc_status mc_spectral_exactly(mc_kernel *kernel, const mc_cluster_options *options,
                              mc_clustering *result, mc_context *context)
{
    /* One eigenvalue more shows whether the others are well defined. */
    const size_t n = mc_kernel_rows(kernel), count = mc_min(options->clusters + 1, n);
    double bytes = 0;
    MC_TRY(mc_affinity_plan(n, count, &bytes, context));
    MC_AUTO_AFFINITY mc_affinity graph = {0};
    MC_TRY(mc_affinity_open(kernel, bytes, &graph, context));
    result->model =
        mc_model_new(&mc_spectral_method, kernel, mc_range(0, n), options->clusters, context);
    if (result->model == NULL)
        return context->status;
    bool done = false;
    MC_TRY(try_pieces(&graph, result->model, &done, context));
    return done ? MC_OK : cluster_eigenvectors(&graph, count, result, context);
}

#include "base/options.h"
#include "base/threads.h"
#include "method/cluster/graph.h"
#include "method/cluster/methods.h"

static mc_status check_options(const mc_cluster_options *options, size_t items, mc_context *context)
{
    if (options->type != MC_CLUSTER_SPECTRAL && options->type != MC_CLUSTER_KMEANS)
        return mc_fail(context, MC_BAD_USAGE, "there is no such type of clustering");
    if (options->clusters == 0)
        return mc_fail(context, MC_BAD_USAGE, "there must be at least one cluster");
    if (options->type == MC_CLUSTER_SPECTRAL && options->rank > 0 &&
        options->rank < options->clusters)
        return mc_fail(context, MC_BAD_USAGE, "%zu spectral clusters need a rank of at least that",
                       options->clusters);
    if (options->clusters > items)
        return mc_fail(context, MC_BAD_DATA,
                       "%zu clusters were asked of %zu item%s; ask for at most %zu",
                       options->clusters, items, mc_plural(items), items);
    return MC_OK;
}

static mc_status fit(mc_kernel *kernel, const mc_cluster_options *options, mc_clustering *result,
                     mc_context *context)
{
    static mc_clusterer *const methods[][2] = {
        [MC_CLUSTER_SPECTRAL] = {mc_spectral_exactly, mc_spectral_low_rank},
        [MC_CLUSTER_KMEANS] = {mc_kmeans_exactly, mc_kmeans_low_rank}};
    MC_TRY(mc_require_training(kernel, context));
    MC_TRY(check_options(options, mc_kernel_rows(kernel), context));
    /* Distances do not depend on the origin. */
    kernel = options->type == MC_CLUSTER_KMEANS ? mc_kernel_uncentered(kernel) : kernel;
    MC_AUTO_KERNEL mc_kernel *ready = options->rank > 0
                                          ? mc_kernel_sample_centers(kernel, options->rank, context)
                                          : mc_kernel_retain(kernel);
    MC_TRY(ready != NULL ? mc_kernel_prepare(ready, context) : context->status);
    MC_TRY(mc_cluster_trivially(ready, options, result, context));
    if (result->model == NULL && options->type == MC_CLUSTER_SPECTRAL)
        MC_TRY(mc_note_unnormalized(ready, context));
    if (result->model == NULL)
        MC_TRY(methods[options->type][options->rank > 0](ready, options, result, context));
    return mc_clustering_finish(result, context);
}

mc_model *mc_cluster_fit(mc_kernel *kernel, const mc_cluster_options *options, gsl_matrix **answers,
                         mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    mc_cluster_options own;
    MC_AUTO_CLUSTERING mc_clustering result = {0};
    if (mc_copy_options(&own, sizeof own, options, context) != MC_OK ||
        fit(kernel, &own, &result, context) != MC_OK)
        return NULL;
    const size_t items = mc_kernel_rows(kernel);
    if (answers != NULL && (*answers = mc_matrix_new(items, 1, context)) == NULL)
        return NULL;
    for (size_t i = 0; answers != NULL && i < items; i++)
        (*answers)->data[i] = (double)result.cluster_of[i];
    return MC_TAKE(result.model);
}

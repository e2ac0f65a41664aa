/* Kernel k-means: each centre is the mean of its cluster in feature space. */
#include "base/array.h"
#include "gram/gram.h"
#include "method/cluster/lloyd.h"
#include "method/cluster/methods.h"
#include "method/cluster/sample.h"
#include "model/projection.h"

/* Bounds on the F ratio: the variance between clusters over that within them, each for a degree of
 * freedom. Clusters drawn at random have 1, and so have all if the items are equally far apart. */
static const double meaningless_ratio = 1 + 1e-6, weak_ratio = 1.5;

static mc_status check_contrast(const mc_partition *best, mc_context *context)
{
    const size_t k = best->sums->size1, n = best->sums->size2;
    double between = -mc_array_sum(best->sums->data, k * n) / (double)n;
    for (size_t c = 0; c < k; c++)
        between -= 2 * (double)best->counts[c] * best->offsets[c];
    const double ratio = between * (double)(n - k) / (best->cost * (double)(k - 1));
    if (best->cost > 0 && n > k && ratio <= meaningless_ratio)
        return mc_fail(context, MC_BAD_DATA,
                       "all the items are equally far apart, so no clusters are better than any "
                       "others; widen the kernel");
    if (best->cost > 0 && n > k && ratio <= weak_ratio)
        mc_note(context, "these clusters are hardly tighter than random ones; widen the kernel");
    return MC_OK;
}

mc_status mc_kmeans_exactly(mc_kernel *kernel, const mc_cluster_options *options,
                            mc_clustering *result, mc_context *context)
{
    MC_AUTO_GRAM mc_gram *gram = mc_gram_open(kernel, MC_READ_FOLDS, context);
    if (gram == NULL)
        return context->status;
    MC_AUTO_PARTITION mc_partition best = {0};
    MC_TRY(
        mc_kmeans(&(mc_kmeans_problem){options->clusters, .kernel = gram->kernel}, &best, context));
    MC_TRY(check_contrast(&best, context));
    mc_model *model = result->model = mc_model_new(
        &mc_kmeans_method, kernel, mc_range(0, gram->size), options->clusters, context);
    if (model == NULL)
        return context->status;
    for (size_t i = 0; i < gram->size; i++)
        mc_row(model->weights, i)[best.member_of[i]] = best.factors[best.member_of[i]];
    memcpy(model->offsets->data, best.offsets, options->clusters * sizeof(double));
    result->cluster_of = best.settled ? MC_TAKE(best.member_of) : NULL;
    return MC_OK;
}

mc_status mc_kmeans_low_rank(mc_kernel *kernel, const mc_cluster_options *options,
                             mc_clustering *result, mc_context *context)
{
    MC_AUTO_EMBEDDING mc_embedding embedding = {0};
    MC_AUTO_MOMENTS mc_moments moments = {0};
    MC_AUTO_PARTITION mc_partition best = {0};
    MC_TRY(mc_embed(kernel, options->rank, true, &embedding, context));
    MC_TRY(mc_cluster_moments(&embedding, NULL, &moments, context));
    MC_AUTO_MATRIX gsl_matrix *points =
        mc_sample_coordinates(&embedding, options->clusters, NULL, context);
    if (points == NULL)
        return context->status;
    MC_TRY(mc_kmeans(&(mc_kmeans_problem){options->clusters, points}, &best, context));
    MC_AUTO_MATRIX gsl_matrix *centers = mc_partition_centers(&best, context);
    result->model = centers != NULL
                        ? mc_projection_model(&mc_kmeans_method, &embedding, centers, context)
                        : NULL;
    if (result->model == NULL)
        return context->status;
    for (size_t c = 0; c < options->clusters; c++)
        result->model->offsets->data[c] += best.offsets[c];
    return MC_OK;
}

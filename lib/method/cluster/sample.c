#include "method/cluster/sample.h"

#include "base/random.h"

enum { LEAST_ITEMS = 20000, ITEMS_PER_CLUSTER = 100 };

/* An approximation is coarse if it misses this share of the trace. */
static const double coarse = 0.2;

mc_status mc_cluster_moments(mc_embedding *embedding, const gsl_matrix *targets,
                             mc_moments *moments, mc_context *context)
{
    MC_TRY(mc_embedding_moments(embedding, targets, moments, context));
    if (moments->residual > coarse * embedding->trace)
        mc_note(context, "with so much left out, the clusters may be far from the exact ones; "
                         "raise --rank, or widen the kernel");
    return MC_OK;
}

gsl_matrix *mc_sample_coordinates(const mc_embedding *embedding, size_t clusters,
                                  const bool *skipped, mc_context *context)
{
    const size_t n = embedding->items, width = embedding->dimensions;
    const size_t drawn = mc_min(n, mc_max(LEAST_ITEMS, ITEMS_PER_CLUSTER * clusters));
    MC_AUTO size_t *sample = mc_random_sample(n, drawn, context);
    MC_AUTO size_t *items = mc_allocate(drawn + width, sizeof *items, context);
    MC_AUTO bool *chosen = mc_allocate(n, sizeof *chosen, context);
    if (sample == NULL || items == NULL || chosen == NULL)
        return NULL;
    for (size_t i = 0; i < drawn + width; i++)
        chosen[i < drawn ? sample[i] : mc_at(mc_embedding_support(embedding), i - drawn)] = true;
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (chosen[i] && (skipped == NULL || !skipped[i]))
            items[count++] = i;
    if (mc_require_memory((double)count * (double)width * sizeof(double), "the sample for k-means",
                          "lower --rank, or raise --memory", context) != MC_OK)
        return NULL;
    MC_AUTO_MATRIX gsl_matrix *points = mc_matrix_new(count, width, context);
    return points != NULL &&
                   mc_embedding_fill(embedding, mc_list(items, count), points, context) == MC_OK
               ? MC_TAKE(points)
               : NULL;
}

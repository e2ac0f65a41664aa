#include "base/options.h"
#include "kernel/core/type.h"
#include "method/near/distance.h"
#include "method/near/pairs.h"
#include "method/near/pruned.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_COUNT = 10 };

void mc_neighbors_free(mc_neighbors *neighbors)
{
    if (neighbors != NULL)
        free(neighbors->pairs);
    free(neighbors);
}

static mc_status list_pairs(mc_best *best, mc_neighbors *found, mc_context *context)
{
    found->pairs = mc_allocate_raw(best->items * best->count, sizeof *found->pairs, context);
    if (found->pairs == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < best->items; i++) {
        const mc_near_entry *entries = mc_best_sort(best, i);
        for (size_t k = 0; k < best->count && entries[k].number > 0; k++)
            found->pairs[found->count++] =
                (mc_near_pair){i, entries[k].number - 1, entries[k].value};
    }
    return MC_OK;
}

static mc_status find_largest(mc_kernel *kernel, size_t count, double limit, mc_neighbors *found,
                              mc_context *context)
{
    MC_AUTO_BEST mc_best best = {0};
    bool pruned = false;
    MC_TRY(mc_kernel_prepare(kernel, context));
    MC_TRY(mc_best_init(&best, kernel->rows, count, limit, context));
    MC_TRY(mc_search_pruned(kernel, MC_IF_QUICKER, &best, &pruned, context));
    if (!pruned)
        MC_TRY(mc_search_all_pairs(kernel, &best, context));
    return list_pairs(&best, found, context);
}

static mc_status find_closest(mc_kernel *kernel, size_t count, double limit, mc_neighbors *found,
                              mc_context *context)
{
    MC_AUTO_CLOSENESS mc_closeness closeness = {0};
    MC_TRY(mc_closeness_init(&closeness, kernel, context));
    MC_TRY(find_largest(closeness.kernel, count, mc_closeness_limit(&closeness, limit), found,
                        context));
    return mc_closeness_to_distances(&closeness, kernel, limit, found, context);
}

static size_t count_full(const mc_neighbors *found, size_t count)
{
    size_t full = 0;
    for (size_t p = count - 1; p < found->count; p++)
        full += found->pairs[p].item == found->pairs[p - (count - 1)].item;
    return full;
}

static mc_status search(mc_kernel *kernel, const mc_near_options *options, mc_neighbors *found,
                        mc_context *context)
{
    if (options->limited && isnan(options->limit))
        return mc_fail(context, MC_BAD_USAGE, "the limit is not a number");
    if (kernel->rows == 0)
        return MC_OK;
    const size_t others = kernel->columns - !mc_kernel_is_bound(kernel);
    if (others == 0)
        return mc_fail(context, MC_BAD_DATA, "one item alone has no neighbours");
    const size_t wanted = options->count > 0 ? options->count : DEFAULT_COUNT;
    const size_t count = mc_min(wanted, others);
    MC_TRY(mc_require_memory((double)kernel->rows * (double)count *
                                 (double)(sizeof(mc_near_entry) + sizeof(mc_near_pair)),
                             "the list of neighbours", "lower -n", context));
    const double none = options->distance ? INFINITY : -INFINITY;
    MC_TRY((options->distance ? find_closest : find_largest)(
        kernel, count, options->limited ? options->limit : none, found, context));
    found->full = count < others ? count_full(found, count) : 0;
    return MC_OK;
}

mc_neighbors *mc_find_neighbors(mc_kernel *kernel, const mc_near_options *options,
                                mc_context *context)
{
    mc_near_options own;
    if (mc_copy_options(&own, sizeof own, options, context) != MC_OK)
        return NULL;
    mc_neighbors *found = mc_allocate(1, sizeof *found, context);
    if (found != NULL && search(kernel, &own, found, context) != MC_OK)
        mc_neighbors_free(MC_TAKE(found));
    return found;
}

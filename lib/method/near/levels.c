#include "method/near/levels.h"

#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

enum { BAND = 1024 };

void mc_levels_clear(mc_levels *levels)
{
    free(levels->of_feature);
    free(levels->tails);
}

static uint8_t level_of(const mc_sparse_index *index, uint32_t feature)
{
    if (mc_has_cell(index, feature))
        return MC_DENSE_LEVEL;
    const size_t holders = mc_max(1, index->starts[feature + 1] - index->starts[feature]);
    const double rarity = (double)index->items / (double)holders;
    return (uint8_t)(MC_DENSE_LEVEL - mc_min(MC_DENSE_LEVEL, (size_t)ilogb(rarity * rarity) + 1));
}

void mc_levels_measure(const mc_levels *levels, const mc_sparse_index *index,
                       const mc_counts *counts, size_t item, float tails[MC_LEVELS])
{
    uint64_t squares[MC_LEVELS] = {0}, sum = 0;
    for (size_t t = counts->starts[item]; t < counts->ends[item]; t++) {
        const mc_term term = counts->terms[t];
        if (term.feature < index->features)
            squares[levels->of_feature[term.feature]] += (uint64_t)term.count * term.count;
    }
    for (size_t level = MC_LEVELS; level-- > 0;) {
        sum += squares[level];
        tails[level] = sqrtf((float)sum);
    }
}

typedef struct {
    const mc_levels *levels;
    const mc_sparse_index *index;
} measuring;

static mc_status measure_band(void *data, size_t band, size_t worker, mc_context *context)
{
    (void)worker, (void)context;
    const measuring *job = data;
    const size_t items = job->levels->items;
    for (size_t i = band * BAND; i < mc_min(items, (band + 1) * BAND); i++) {
        float tails[MC_LEVELS];
        mc_levels_measure(job->levels, job->index, &job->index->counts, i, tails);
        for (size_t level = 0; level < MC_LEVELS; level++)
            job->levels->tails[level * items + i] = tails[level];
    }
    return MC_OK;
}

mc_status mc_levels_init(mc_levels *levels, const mc_sparse_index *index, mc_context *context)
{
    levels->items = index->items;
    levels->of_feature = mc_allocate_raw(index->features, sizeof *levels->of_feature, context);
    levels->tails = mc_allocate_raw(index->items, MC_LEVELS * sizeof *levels->tails, context);
    if (levels->of_feature == NULL || levels->tails == NULL)
        return MC_NO_MEMORY;
    for (size_t f = 0; f < index->features; f++)
        levels->of_feature[f] = level_of(index, (uint32_t)f);
    measuring job = {levels, index};
    return mc_parallel(&(mc_loop){NULL, mc_parts(index->items, BAND), measure_band, .data = &job},
                       context);
}

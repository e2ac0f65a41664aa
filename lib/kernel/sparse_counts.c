#include "kernel/sparse.h"

#include <stdlib.h>

void mc_counts_clear(mc_counts *counts)
{
    free(MC_TAKE(counts->starts));
    free(MC_TAKE(counts->terms));
}

uint64_t mc_counts_square(const mc_counts *counts, size_t item)
{
    uint64_t sum = 0;
    for (size_t t = counts->starts[item]; t < counts->starts[item + 1]; t++)
        sum += (uint64_t)counts->terms[t].count * counts->terms[t].count;
    return sum;
}

static mc_status check_features(size_t features, mc_context *context)
{
    if (features < UINT32_MAX)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA, "there are over %u features; use fewer or smaller items",
                   UINT32_MAX - 1);
}

static void interleave(mc_counts *joined, const mc_counts *parts, size_t count)
{
    size_t used = 0;
    for (size_t i = 0; i < joined->items; i++) {
        uint32_t first = 0;
        for (const mc_counts *part = parts; part < parts + count; part++) {
            for (size_t t = part->starts[i]; t < part->starts[i + 1]; t++)
                joined->terms[used++] =
                    (mc_term){first + part->terms[t].feature, part->terms[t].count};
            first += (uint32_t)part->features;
        }
        joined->starts[i + 1] = used;
    }
}

mc_status mc_counts_join(mc_counts *joined, mc_counts *parts, size_t count, mc_context *context)
{
    if (count == 1) {
        *joined = parts[0];
        parts[0] = (mc_counts){0};
        return MC_OK;
    }
    *joined = (mc_counts){.items = parts[0].items};
    size_t terms = 0;
    for (size_t k = 0; k < count; k++) {
        joined->features += parts[k].features;
        terms += parts[k].starts[joined->items];
    }
    MC_TRY(check_features(joined->features, context));
    joined->starts = mc_allocate(joined->items + 1, sizeof *joined->starts, context);
    joined->terms = mc_allocate_raw(terms, sizeof *joined->terms, context);
    if (joined->starts == NULL || joined->terms == NULL)
        return MC_NO_MEMORY;
    interleave(joined, parts, count);
    for (size_t k = 0; k < count; k++)
        mc_counts_clear(&parts[k]);
    return MC_OK;
}

void mc_tally_clear(mc_tally *tally)
{
    free(MC_TAKE(tally->seen));
}

mc_status mc_tally_begin(mc_tally *tally, mc_counts *counts, size_t items, size_t features,
                         size_t expected, mc_context *context)
{
    MC_TRY(check_features(features, context));
    *tally = (mc_tally){counts, .capacity = expected};
    *counts = (mc_counts){.features = features};
    tally->seen = mc_allocate(features, sizeof *tally->seen, context);
    counts->starts = mc_allocate(items + 1, sizeof *counts->starts, context);
    counts->terms = mc_allocate_raw(expected, sizeof *counts->terms, context);
    return tally->seen != NULL && counts->starts != NULL && counts->terms != NULL ? MC_OK
                                                                                  : MC_NO_MEMORY;
}

mc_status mc_tally_add(mc_tally *tally, const uint32_t *features, size_t count, mc_context *context)
{
    size_t used = tally->used;
    MC_TRY(mc_reserve(&tally->counts->terms, &tally->capacity, used + count, sizeof(mc_term),
                      context));
    mc_term *terms = tally->counts->terms;
    uint32_t *seen = tally->seen;
    /* A repeat is written too, and then overwritten: a branch here could not be predicted. */
    for (size_t i = 0; i < count; i++) {
        const uint32_t feature = features[i];
        terms[used].feature = feature;
        used += seen[feature]++ == 0;
    }
    tally->used = used;
    return MC_OK;
}

void mc_tally_end_item(mc_tally *tally)
{
    mc_counts *counts = tally->counts;
    for (size_t t = counts->starts[counts->items]; t < tally->used; t++) {
        uint32_t *seen = &tally->seen[counts->terms[t].feature];
        counts->terms[t].count = *seen;
        *seen = 0;
    }
    counts->starts[++counts->items] = tally->used;
}

#include "method/near/best.h"

#include <stdlib.h>

void mc_best_clear(mc_best *best)
{
    free(best->entries);
    free(best->worst);
}

mc_status mc_best_init(mc_best *best, size_t items, size_t count, double limit, mc_context *context)
{
    *best = (mc_best){items, count};
    best->entries = mc_allocate_raw(items * count, sizeof *best->entries, context);
    best->worst = mc_allocate_raw(items, sizeof *best->worst, context);
    if (best->entries == NULL || best->worst == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0; k < items * count; k++)
        best->entries[k] = (mc_near_entry){limit};
    for (size_t i = 0; i < items; i++)
        best->worst[i] = (mc_near_entry){limit};
    return MC_OK;
}

/* Drops a heap's root, and sifts the entry down from there. */
static void replace_root(mc_near_entry *heap, size_t count, mc_near_entry entry)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && mc_entry_beats(heap[child], heap[child + 1]);
        if (!mc_entry_beats(entry, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

void mc_best_insert(mc_best *best, size_t item, size_t neighbor, double value)
{
    mc_near_entry *heap = best->entries + item * best->count;
    replace_root(heap, best->count, (mc_near_entry){value, neighbor + 1});
    best->worst[item] = heap[0];
}

const mc_near_entry *mc_best_sort(mc_best *best, size_t item)
{
    mc_near_entry *heap = best->entries + item * best->count;
    for (size_t left = best->count; left-- > 1;) {
        const mc_near_entry worst = heap[0];
        replace_root(heap, left, heap[left]);
        heap[left] = worst;
    }
    return heap;
}

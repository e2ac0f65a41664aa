/* The best neighbours that each item has been offered so far. */
#ifndef MERCER_METHOD_NEAR_BEST_H
#define MERCER_METHOD_NEAR_BEST_H

#include "base/memory.h"

typedef struct {
    double value;
    size_t number; /* the neighbour's index plus 1; 0 marks a free entry, which holds the limit */
} mc_near_entry;

/* A binary heap of entries for each item, with the worst at its root. */
typedef struct {
    size_t items, count; /* of the heaps, and of the entries in each */
    mc_near_entry *entries;
    mc_near_entry *worst; /* a copy of each root, so that a pass over them stays in the cache */
} mc_best;

#define MC_AUTO_BEST MC_CLEANUP(mc_best_clear)
void mc_best_clear(mc_best *best);

/* Only values above the limit will be kept. Clear the heaps whether or not this succeeds. */
mc_status mc_best_init(mc_best *best, size_t items, size_t count, double limit,
                       mc_context *context);

/* A larger value is better, and then an earlier neighbour. */
static inline bool mc_entry_beats(mc_near_entry entry, mc_near_entry other)
{
    return entry.value > other.value || (entry.value == other.value && entry.number < other.number);
}

static inline bool mc_best_wants(const mc_best *best, size_t item, size_t neighbor, double value)
{
    return mc_entry_beats((mc_near_entry){value, neighbor + 1}, best->worst[item]);
}

/* Puts a wanted neighbour in the place of the item's worst. */
void mc_best_insert(mc_best *best, size_t item, size_t neighbor, double value);

static inline void mc_best_offer(mc_best *best, size_t item, size_t neighbor, double value)
{
    if (mc_best_wants(best, item, neighbor, value))
        mc_best_insert(best, item, neighbor, value);
}

/* Sorts an item's entries, the best first, and gives them. They are no heap afterwards. */
const mc_near_entry *mc_best_sort(mc_best *best, size_t item);

#endif

#include "items/string/kernels/kmers.h"

#include "items/string/kernels/kmers_keys.h"

#include <gsl/gsl_sf_gamma.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = MC_TALLY_BLOCK, AHEAD = 16, SMALL_RANGE = 256 };

/* A slot of the hash table. A rank is a k-mer's number plus 1, so that 0 marks an empty slot. */
struct mc_kmer_slot {
    uint32_t rank, check;
};

typedef struct {
    const mc_kmers *kmers;
    mc_kmers *growing; /* the same, or NULL if nothing may be added */
    const mc_strings *strings;
    mc_key_reader reader;
    uint32_t previous;  /* the rank of the window before this one */
    uint32_t *preceded; /* for each hashed k-mer, the rank that last came before it */
} scan;

size_t mc_total_windows(const mc_strings *strings, size_t length)
{
    size_t total = 0;
    for (size_t i = 0; i < strings->count; i++)
        total += strings->strands * mc_window_count(mc_strand_of(strings, i, 0), length);
    return total;
}

size_t mc_longest_sequence(const mc_strings *strings)
{
    size_t longest = 0;
    for (size_t i = 0; i < strings->count; i++)
        longest = mc_max(longest, mc_strand_of(strings, i, 0).length);
    return longest;
}

double mc_mask_count(size_t length, size_t masked)
{
    return round(gsl_sf_choose((unsigned)length, (unsigned)masked));
}

uint64_t mc_first_mask(size_t masked)
{
    return masked == 0 ? 0 : UINT64_MAX >> (64 - masked);
}

uint64_t mc_next_mask(uint64_t mask)
{
    const uint64_t carried = mask + (mask & -mask);
    return carried | ((mask ^ carried) >> 2 >> __builtin_ctzll(mask));
}

double mc_possible_kmers(mc_kmer_shape shape)
{
    return pow((double)shape.base, (double)shape.length - __builtin_popcountll(shape.mask));
}

void mc_kmers_clear(mc_kmers *kmers)
{
    free(MC_TAKE(kmers->exemplars));
    free(MC_TAKE(kmers->slots));
}

/* True if a window is the k-mer of a rank. If that k-mer is known to follow the previous window's,
 * only the last symbol needs comparing, so long repeats do not take k steps a window. */
static bool is_kmer(const scan *job, const uint32_t *window, uint32_t rank)
{
    const mc_kmers *kmers = job->kmers;
    const mc_kmer_shape shape = kmers->shape;
    const uint32_t *exemplar = kmers->text + kmers->exemplars[rank - 1];
    if (shape.mask != 0) {
        for (size_t k = 0; k < shape.length; k++)
            if (window[k] != exemplar[k] && (shape.mask >> k & 1) == 0)
                return false;
        return true;
    }
    if (job->previous != 0 &&
        (job->preceded[rank - 1] == job->previous ||
         kmers->exemplars[rank - 1] == kmers->exemplars[job->previous - 1] + 1))
        return window[shape.length - 1] == exemplar[shape.length - 1];
    if (memcmp(window, exemplar, shape.length * sizeof *window) != 0)
        return false;
    job->preceded[rank - 1] = job->previous;
    return true;
}

static uint64_t scramble(uint64_t key)
{
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static size_t home_slot(const mc_kmers *kmers, uint64_t key)
{
    return (scramble(key) >> 33) * kmers->slot_count >> 31;
}

static uint32_t rank_of(const scan *job, uint64_t key, const uint32_t *window)
{
    const mc_kmers *kmers = job->kmers;
    const bool hashed = kmers->keys == MC_KMERS_HASHED;
    const uint32_t check = (uint32_t)scramble(key);
    size_t index = home_slot(kmers, key);
    for (; kmers->slots[index].rank != 0; index = index + 1 < kmers->slot_count ? index + 1 : 0) {
        const struct mc_kmer_slot slot = kmers->slots[index];
        if (slot.check == check &&
            (hashed ? is_kmer(job, window, slot.rank) : kmers->exemplars[slot.rank - 1] == key))
            return slot.rank;
    }
    mc_kmers *growing = job->growing;
    if (growing == NULL)
        return 0;
    growing->exemplars[growing->count++] = hashed ? (uint64_t)(window - kmers->text) : key;
    growing->slots[index] = (struct mc_kmer_slot){(uint32_t)growing->count, check};
    return (uint32_t)growing->count;
}

/* Reads some windows, and gives how many of them have numbers. */
static size_t read_numbers(scan *job, uint32_t *numbers, size_t count)
{
    const mc_kmers *kmers = job->kmers;
    const uint32_t *windows = job->reader.window;
    uint64_t keys[BLOCK];
    mc_read_keys(&job->reader, keys, count);
    size_t found = 0;
    if (kmers->keys == MC_KMERS_DIRECT) {
        for (size_t i = 0; i < count; i++) {
            numbers[found] = (uint32_t)keys[i];
            found += keys[i] != MC_NO_KEY;
        }
        return found;
    }
    for (size_t i = 0; i < mc_min(AHEAD, count); i++)
        __builtin_prefetch(&kmers->slots[home_slot(kmers, keys[i])]);
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(&kmers->slots[home_slot(kmers, keys[i + AHEAD])]);
        job->previous = keys[i] != MC_NO_KEY ? rank_of(job, keys[i], windows + i) : 0;
        numbers[found] = job->previous - 1;
        found += job->previous != 0;
    }
    return found;
}

static mc_status count_sequence(scan *job, mc_sequence sequence, mc_tally *tally,
                                mc_context *context)
{
    const size_t windows = mc_window_count(sequence, job->kmers->shape.length);
    if (windows > 0)
        mc_key_reader_start(&job->reader, sequence);
    job->previous = 0;
    for (size_t done = 0; done < windows; done += BLOCK) {
        uint32_t numbers[BLOCK];
        const size_t found = read_numbers(job, numbers, mc_min(BLOCK, windows - done));
        MC_TRY(mc_tally_add(tally, numbers, found, context));
    }
    return MC_OK;
}

static mc_status count_item(void *data, size_t item, mc_tally *tally, mc_context *context)
{
    scan job = *(const scan *)data;
    for (size_t s = 0; s < job.strings->strands; s++)
        MC_TRY(count_sequence(&job, mc_strand_of(job.strings, item, s), tally, context));
    return MC_OK;
}

/* Every number will be below the bound. */
static mc_status count_strings(scan job, mc_kmer_shape shape, size_t bound, mc_counts *counts,
                               mc_context *context)
{
    const mc_strings *strings = job.strings;
    const bool hashed = job.kmers->keys == MC_KMERS_HASHED;
    MC_AUTO uint32_t *preceded = mc_allocate(hashed ? bound : 0, sizeof *preceded, context);
    if (preceded == NULL)
        return MC_NO_MEMORY;
    job.preceded = preceded;
    job.reader = mc_key_reader_for(shape, hashed, strings);
    const mc_counting counting = {
        strings->count,
        bound,
        .most_terms = mc_min(mc_total_windows(strings, shape.length), strings->count * bound),
        .in_order = hashed || (job.growing != NULL && job.kmers->keys == MC_KMERS_PACKED),
        .count = count_item,
        .data = &job};
    MC_TRY(mc_counts_take(counts, &counting, context));
    counts->features = job.kmers->count;
    return MC_OK;
}

/* The table is large enough for every possible k-mer, so it never grows. */
static mc_status make_table(mc_kmers *kmers, size_t bound, mc_context *context)
{
    kmers->slot_count = 2 * bound + 1;
    kmers->slots = mc_allocate_raw(kmers->slot_count, sizeof *kmers->slots, context);
    kmers->exemplars = mc_allocate_raw(bound, sizeof *kmers->exemplars, context);
    if (kmers->slots == NULL || kmers->exemplars == NULL)
        return MC_NO_MEMORY;
    memset(kmers->slots, 0, kmers->slot_count * sizeof *kmers->slots);
    return MC_OK;
}

mc_status mc_kmers_learn(mc_kmers *kmers, mc_kmer_shape shape, const mc_strings *strings,
                         mc_counts *counts, mc_context *context)
{
    const double possible = mc_possible_kmers(shape);
    size_t bound = mc_total_windows(strings, shape.length);
    *kmers = (mc_kmers){shape, .text = strings->symbols};
    if (possible <= (double)mc_max(SMALL_RANGE, bound)) {
        kmers->keys = MC_KMERS_DIRECT;
        kmers->count = bound = (size_t)possible;
    } else {
        kmers->keys = possible <= 0x1p63 ? MC_KMERS_PACKED : MC_KMERS_HASHED;
        MC_TRY(make_table(kmers, bound, context));
    }
    return count_strings((scan){kmers, kmers, strings}, shape, bound, counts, context);
}

mc_status mc_kmers_find(const mc_kmers *kmers, size_t unknown, const mc_strings *strings,
                        mc_counts *counts, mc_context *context)
{
    mc_kmer_shape shape = kmers->shape;
    shape.unknown = unknown;
    return count_strings((scan){kmers, NULL, strings}, shape, kmers->count, counts, context);
}

/* Listing gapped k-mers, for one choice of the gaps at a time. */
#include "items/string/kernels/gkm.h"
#include "items/string/kernels/kmers_keys.h"

#include <stdlib.h>

enum { BLOCK = 256, MOST_REMEMBERED = 1 << 22 };
static const double most_occurrences = 1e10;

typedef struct {
    const mc_kernel *kernel;
    mc_feature_list *list;
    mc_kmer_shape shape;
    mc_key_reader reader;
    /* For each key, its feature's number plus 1, or 0 until that is known. It saves spelling a name
     * for each occurrence, and is NULL if there could be too many keys. */
    uint32_t *known;
} listing;

static mc_status find_feature(const listing *job, const uint32_t *window, uint32_t *feature,
                              mc_context *context)
{
    uint32_t word[MC_GKM_LONGEST];
    for (size_t k = 0; k < job->shape.length; k++)
        word[k] = (job->shape.mask >> k & 1) != 0 ? MC_GAP : window[k];
    return mc_string_feature_find(job->kernel, job->list, "",
                                  (mc_sequence){word, job->shape.length}, feature, context);
}

static mc_status list_block(listing *job, size_t item, size_t count, mc_context *context)
{
    const uint32_t *windows = job->reader.window;
    uint64_t keys[BLOCK];
    mc_read_keys(&job->reader, keys, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t unremembered = 0;
        uint32_t *rank = job->known != NULL ? &job->known[keys[i]] : &unremembered;
        if (*rank == 0) {
            MC_TRY(find_feature(job, windows + i, rank, context));
            ++*rank;
        }
        mc_feature_add_to(job->list, item, *rank - 1, 1);
    }
    return MC_OK;
}

static mc_status list_strand(listing *job, size_t item, mc_sequence rest, mc_context *context)
{
    for (mc_sequence run; mc_next_run(mc_strings_of(job->kernel), &rest, &run);) {
        const size_t windows = mc_window_count(run, job->shape.length);
        if (windows > 0)
            mc_key_reader_start(&job->reader, run);
        for (size_t done = 0; done < windows; done += BLOCK)
            MC_TRY(list_block(job, item, mc_min(BLOCK, windows - done), context));
    }
    return MC_OK;
}

static mc_status list_shape(const mc_kernel *kernel, mc_kmer_shape shape, size_t windows,
                            mc_feature_list *list, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const double keys = mc_possible_kmers(shape);
    const bool remembers = keys <= (double)mc_min(MOST_REMEMBERED, BLOCK * windows);
    MC_AUTO uint32_t *known = mc_allocate(remembers ? (size_t)keys : 0, sizeof *known, context);
    if (known == NULL)
        return MC_NO_MEMORY;
    listing job = {kernel, list, shape, mc_key_reader_for(shape, false, strings),
                   remembers ? known : NULL};
    job.reader.has_unknown = false; /* since it reads only runs */
    for (size_t i = 0; i < strings->count; i++)
        for (size_t s = 0; s < strings->strands; s++)
            MC_TRY(list_strand(&job, i, mc_strand_of(strings, i, s), context));
    return mc_check_cancelled(context);
}

mc_status mc_list_gapped_kmers(const mc_kernel *kernel, mc_gkm_shape shape, mc_feature_list *list,
                               mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const size_t gaps = shape.length - shape.informative;
    const size_t windows = mc_total_windows(strings, shape.length);
    const double masks = windows > 0 ? mc_mask_count(shape.length, gaps) : 0;
    MC_TRY(mc_feature_list_check(list, masks, context));
    if (masks * (double)(windows + strings->count) > most_occurrences)
        return mc_fail(
            context, MC_BAD_DATA,
            "the feature table is too large: its gapped k-mers occur more often than the "
            "limit of %.0e; use less text or fewer gaps",
            most_occurrences);
    mc_kmer_shape spaced = {shape.length, mc_first_mask(gaps), mc_counted_symbols(strings)};
    for (size_t left = (size_t)masks; left > 0; left--) {
        MC_TRY(list_shape(kernel, spaced, windows, list, context));
        spaced.mask = left > 1 ? mc_next_mask(spaced.mask) : 0;
    }
    return MC_OK;
}

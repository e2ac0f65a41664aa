/* How sets of strings, trees and graphs are stored: as ragged arrays of numbers, with a vocabulary
 * that holds the text of each number. */
#ifndef MERCER_ITEMS_COMMON_STORAGE_H
#define MERCER_ITEMS_COMMON_STORAGE_H

#include "kernel/core/kernel.h"

/* A ragged array is runs of elements that lie one after another, with an array that holds the start
 * of each run and then the end of the last. This copies the runs of some items, each of which has
 * the given number of them. It returns their elements and sets their starts. Free both. */
void *mc_ragged_pick(const void *elements, size_t size, const size_t *starts, size_t runs,
                     mc_index items, size_t **picked_starts, mc_context *context);

/* Loads and checks the starts of count runs. It returns the number of elements in all, which is at
 * most the given one, or 0 after a failure. */
size_t mc_get_starts(mc_decoder *decoder, size_t count, size_t most, size_t **starts);

/* A training set numbers texts as they come. A set of new items keeps those known numbers, and owns
 * only the texts that training lacks, numbered after them. For a training set, own is known. */
static inline size_t mc_vocabulary_size(const mc_interner *known, const mc_interner *own)
{
    return known->count + (own != known ? own->count : 0);
}

static inline mc_span mc_vocabulary_text(const mc_interner *known, const mc_interner *own,
                                         uint32_t number)
{
    mc_span text;
    text.data = mc_interned_after(known, own, number, &text.size);
    return text;
}

static inline mc_span mc_interned_text(const mc_interner *texts, uint32_t number)
{
    return mc_vocabulary_text(texts, texts, number);
}

/* Fills an empty interner. The numbers are kept, so kernel values stay the same to the bit. */
mc_status mc_vocabulary_copy(mc_interner *copy, const mc_interner *texts, mc_context *context);

/* The order of labels and of features' names: by their bytes. */
static inline int mc_compare_texts(mc_span a, mc_span b)
{
    const size_t common = mc_min(a.size, b.size);
    const int order = common > 0 ? memcmp(a.data, b.data, common) : 0;
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

#endif

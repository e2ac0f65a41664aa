/* Counting the k-mers of strings, exactly, in time about linear in the text for any k. */
#ifndef MERCER_ITEMS_STRING_KERNELS_KMERS_H
#define MERCER_ITEMS_STRING_KERNELS_KMERS_H

#include "items/counts/sparse.h"
#include "items/string/strings.h"

enum { MC_MAX_MASKED_LENGTH = 64 };

/* A pattern for the windows of a string, like a spaced seed. Two windows are the same k-mer if they
 * agree at every position whose bit is not set in the mask. Symbols from the base up are unknown to
 * training: a window counts only if it has exactly the given number of them, all masked. */
typedef struct {
    size_t length;
    uint64_t mask;
    size_t base;
    size_t unknown;
} mc_kmer_shape;

static inline size_t mc_window_count(mc_sequence sequence, size_t length)
{
    return sequence.length >= length ? sequence.length - length + 1 : 0;
}

size_t mc_total_windows(const mc_strings *strings, size_t length);
size_t mc_longest_sequence(const mc_strings *strings);

/* The masks of a length with so many bits set: how many there are, the least, and the next larger
 * after one that is not 0. */
double mc_mask_count(size_t length, size_t masked);
uint64_t mc_first_mask(size_t masked);
uint64_t mc_next_mask(uint64_t mask);

/* How many k-mers of a shape there can be; perhaps infinity. */
double mc_possible_kmers(mc_kmer_shape shape);

typedef enum {
    MC_KMERS_DIRECT, /* a k-mer's digits in the base are its number */
    MC_KMERS_PACKED, /* they fit 64 bits, and are its key in a table */
    MC_KMERS_HASHED  /* its key is a hash, and each match is checked against the text */
} mc_kmer_keys;

/* A dictionary that numbers the k-mers of some strings, which it borrows. */
typedef struct {
    mc_kmer_shape shape;
    mc_kmer_keys keys;
    size_t count;
    const uint32_t *text;
    uint64_t *exemplars; /* for each k-mer, its packed key, or if hashed an offset in the text */
    struct mc_kmer_slot *slots;
    size_t slot_count;
} mc_kmers;

void mc_kmers_clear(mc_kmers *kmers);

/* Numbers the strings' k-mers and counts them. Clear both results whether or not this succeeds. */
mc_status mc_kmers_learn(mc_kmers *kmers, mc_kmer_shape shape, const mc_strings *strings,
                         mc_counts *counts, mc_context *context);

/* Counts the known k-mers of other strings, in windows with so many unknown symbols. */
mc_status mc_kmers_find(const mc_kmers *kmers, size_t unknown, const mc_strings *strings,
                        mc_counts *counts, mc_context *context);

#endif

/* The parts of the gapped k-mer kernel: its sums over pairs of windows, and its features. */
#ifndef MERCER_ITEMS_STRING_KERNELS_GKM_H
#define MERCER_ITEMS_STRING_KERNELS_GKM_H

#include "base/simd.h"
#include "items/string/kernels/kmers_sum.h"

enum { MC_GKM_LONGEST = 32, MC_GKM_MOST_GAPS = 15, MC_PIECE_WINDOWS = 96 };

/* A gapped k-mer is a word of some length, in which so many places are informative. */
typedef struct {
    size_t length, informative;
} mc_gkm_shape;

/* A part of a strand in which every window counts. It has from 1 to MC_PIECE_WINDOWS of them. */
typedef struct {
    const uint32_t *symbols;
    size_t windows;
    size_t offset; /* its share of the index of a sum */
} mc_piece;

typedef struct {
    mc_piece *at;
    size_t count, capacity;
} mc_pieces;

typedef struct {
    mc_gkm_shape shape;
    size_t symbol_count; /* every symbol of the rows is below it */
    mc_pieces rows;
    mc_pieces lanes; /* which share the registers, and so have the longest first */
} mc_piece_pairs;

/* For each pair of a row and a lane, adds to the sum at their two offsets the gapped k-mers that
 * they share. */
MC_SIMD_DECLARE(mc_status, mc_sum_piece_pairs,
                (const mc_piece_pairs *pairs, double *sums, mc_context *context));

mc_status mc_list_gapped_kmers(const mc_kernel *kernel, mc_gkm_shape shape, mc_feature_list *list,
                               mc_context *context);

#endif

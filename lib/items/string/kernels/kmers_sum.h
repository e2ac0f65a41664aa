/* Kernels that are weighted sums of products of k-mer counts: spectrum, blended and mismatch. */
#ifndef MERCER_ITEMS_STRING_KERNELS_KMERS_SUM_H
#define MERCER_ITEMS_STRING_KERNELS_KMERS_SUM_H

#include "items/string/kernels/kmers.h"

/* A layer is one term of the sum: the dot product of the k-mer counts over every shape with a
 * length in a range and a given number of masked positions. */
typedef struct {
    size_t shortest, longest;
    size_t masked;
    size_t unknown; /* unknown symbols in each of the rows' windows; if any, it is not part of
                       k(x,x) */
    size_t partner; /* the index of training's layer for the same shapes, which may not exist */
    double weight, scaled_weight;
} mc_layer;

/* The most windows that a leaf may read, counted once for each shape, if it has several shapes. */
enum { MC_MAX_KMER_WORK = 500000000 };

/* Fails if so many windows are over the limit. */
mc_status mc_check_kmer_work(double windows, const char *remedy, mc_context *context);

/* Sets the leaf's derived data and its cost, or refuses work past the limit or the memory budget.
 * Symbols from the base up are unknown. The layers are copied, and summed in their order. */
mc_status mc_kmer_sum_prepare(mc_kernel *kernel, const mc_layer *layers, size_t count, size_t base,
                              const char *remedy, mc_context *context);
void mc_kmer_sum_free(void *index);

mc_status mc_kmer_sum_fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                           gsl_matrix *tile, mc_context *context);
mc_status mc_kmer_sum_diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                               mc_context *context);
mc_sparse_factors mc_kmer_sum_factors(const mc_kernel *kernel);

/* Fails if a feature table would spell out more symbols than its limit. */
mc_status mc_check_kmer_listing(double symbols, mc_context *context);

#endif

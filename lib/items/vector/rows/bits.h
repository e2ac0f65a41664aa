/* Rows of packed bits. Every measure of two follows from how many ones each has and both share. */
#ifndef MERCER_ITEMS_VECTOR_ROWS_BITS_H
#define MERCER_ITEMS_VECTOR_ROWS_BITS_H

#include "base/simd.h"
#include "io/table/table.h"
#include "kernel/core/kernel.h"

/* All zeros has no rows. */
typedef struct {
    mc_bit_rows rows;
    uint32_t *ones; /* how many each row has, once mc_count_ones has run */
} mc_bit_set;

void mc_bit_set_clear(mc_bit_set *set);

/* These set rows of all zeros, whose words the caller frees whether or not they succeed. */
mc_status mc_bits_gather(mc_bit_rows *rows, const mc_bit_rows *source, mc_index items,
                         mc_context *context);
void mc_get_bits(mc_decoder *decoder, mc_bit_rows *rows, size_t count, size_t width);
void mc_put_bits(mc_encoder *encoder, const mc_bit_rows *rows, size_t count);

/* Packs and counts a matrix if its values are all 0 or 1, and else leaves a set of all zeros so. */
mc_status mc_pack_binary(mc_bit_set *set, const gsl_matrix *matrix, mc_context *context);

/* Estimated nanoseconds to compare a pair. */
static inline double mc_bits_cost(const mc_bit_set *set)
{
    return 0.05 * (double)mc_word_count(&set->rows);
}

MC_SIMD_DECLARE(mc_status, mc_count_ones, (mc_bit_set * set, size_t count, mc_context *context));
#define mc_count_ones MC_SIMD_PICK(mc_count_ones)

/* Some rows of a set. */
typedef struct {
    const mc_bit_set *set;
    mc_index index;
} mc_some_bits;

typedef enum {
    MC_SHARED_BITS,     /* how many ones both rows have */
    MC_DIFFERING_BITS,  /* how many just one of them has */
    MC_TANIMOTO_OF_BITS /* the first over the sum of the two, or 0 for 0/0 */
} mc_bit_measure;

/* Fills a tile with the measure of each pair. Both sets have the same width. */
MC_SIMD_DECLARE(mc_status, mc_measure_bits,
                (mc_bit_measure measure, mc_some_bits rows, mc_some_bits columns, gsl_matrix *tile,
                 mc_context *context));
#define mc_measure_bits MC_SIMD_PICK(mc_measure_bits)

#endif

#include "items/vector/rows/bits.h"

#include <stdlib.h>

void mc_bit_set_clear(mc_bit_set *set)
{
    free(set->rows.words);
    free(set->ones);
    *set = (mc_bit_set){0};
}

static size_t row_size(const mc_bit_rows *rows)
{
    return mc_word_count(rows) * sizeof *rows->words;
}

mc_status mc_bits_gather(mc_bit_rows *rows, const mc_bit_rows *source, mc_index items,
                         mc_context *context)
{
    rows->width = source->width;
    if ((rows->words = mc_allocate_raw(items.count, row_size(rows), context)) == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < items.count; i++)
        memcpy(mc_bit_row(rows, i), mc_bit_row(source, mc_at(items, i)), row_size(rows));
    return MC_OK;
}

void mc_get_bits(mc_decoder *decoder, mc_bit_rows *rows, size_t count, size_t width)
{
    rows->width = width;
    rows->words = mc_get_array(decoder, count, row_size(rows));
    for (size_t i = 0; rows->words != NULL && width % 64 > 0 && i < count; i++)
        mc_expect(decoder, mc_bit_row(rows, i)[width / 64] >> width % 64 == 0);
}

void mc_put_bits(mc_encoder *encoder, const mc_bit_rows *rows, size_t count)
{
    mc_lend_array(encoder, rows->words, count, row_size(rows));
}

mc_status mc_pack_binary(mc_bit_set *set, const gsl_matrix *matrix, mc_context *context)
{
    mc_bit_rows *rows = &set->rows;
    rows->width = matrix->size2;
    if ((rows->words = mc_allocate(matrix->size1, row_size(rows), context)) == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < matrix->size1; i++)
        for (size_t k = 0; k < rows->width; k++) {
            const double value = mc_row(matrix, i)[k];
            if ((value != 0) & (value != 1)) {
                mc_bit_set_clear(set);
                return MC_OK;
            }
            mc_bit_row(rows, i)[k / 64] |= (uint64_t)(value == 1) << k % 64;
        }
    return mc_count_ones(set, matrix->size1, context);
}

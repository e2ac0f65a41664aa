/* Counting the ones that pairs of rows share.
 *
 * A narrow tile takes a population count of each pair. A large one is bit-sliced: a panel of its
 * columns is transposed, so that one register, a slice, holds the same bit of each of them. A row
 * then adds up just the slices at which it has a one, with carry-save adders (Harley and Seal's
 * method), into a register for each binary digit of the sums. That takes far fewer instructions,
 * above all on sparse fingerprints, and none that a processor may lack. */
#include "base/lanes.h"
#include "items/vector/rows/bits.h"

#include <stdlib.h>

enum {
    /* Its columns. Bit b of lane l of a slice belongs to column b MC_LANES + l. */
    PANEL = 64 * MC_LANES,
    DIGITS = 16, /* of a sum, at most */
    GROUP = 16,  /* the slices that are added at once */
    BAND = 512,  /* the rows whose ones are listed at once */
    LINE = MC_CACHE_LINE / sizeof(uint64_t),
    /* Transposing pays from these sizes of tile on. */
    FEWEST_ROWS = 8,
    FEWEST_COLUMNS = 32,
    FEWEST_PAIRS = 8 * PANEL
};

MC_INLINE uint64_t count_shared(const uint64_t *x, const uint64_t *z, size_t words)
{
    uint64_t count = 0;
    for (size_t k = 0; k < words; k++)
        count += (uint64_t)__builtin_popcountll(x[k] & z[k]);
    return count;
}

mc_status MC_SIMD(mc_count_ones)(mc_bit_set *set, size_t count, mc_context *context)
{
    const mc_bit_rows rows = set->rows;
    if ((set->ones = mc_allocate_raw(count, sizeof *set->ones, context)) == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        set->ones[i] = (uint32_t)count_shared(mc_bit_row(&rows, i), mc_bit_row(&rows, i),
                                              mc_word_count(&rows));
    return MC_OK;
}

/* Up to PANEL columns. */
typedef struct {
    size_t count;
    const uint64_t *rows[PANEL];
    double ones[PANEL];
} panel;

/* Lanes past the last column repeat it, and their results are thrown away. They run to a multiple
 * of the step. */
MC_INLINE void find_panel(panel *found, mc_some_bits columns, size_t first, size_t step)
{
    found->count = mc_min(PANEL, columns.index.count - first);
    for (size_t j = 0; j < found->count || j % step > 0; j++) {
        const size_t item = mc_at(columns.index, first + mc_min(j, found->count - 1));
        found->rows[j] = mc_bit_row(&columns.set->rows, item);
        found->ones[j] = columns.set->ones[item];
    }
}

/* Stores the measures of a row with the panel's columns from j on. The row has so many ones. */
MC_INLINE void store_measures(mc_bit_measure measure, mc_bits counts, double ones,
                              const panel *columns, size_t j, double *entries)
{
    /* A whole number in the low bits of 2^52 is added to it. */
    const mc_lanes base = mc_broadcast(0x1p52), theirs = mc_load(columns->ones + j);
    mc_lanes values = (mc_lanes)(counts | (mc_bits)base) - base;
    if (measure == MC_DIFFERING_BITS)
        values = ones + theirs - values - values;
    if (measure == MC_TANIMOTO_OF_BITS)
        values /= (ones > 0 ? ones : 1) + theirs - values;
    if (j + MC_LANES <= columns->count) {
        mc_store(entries + j, values);
        return;
    }
    double last[MC_LANES];
    mc_store(last, values);
    memcpy(entries + j, last, (columns->count - j) * sizeof *last);
}

MC_INLINE void count_pairs(const uint64_t *row, const panel *columns, size_t words,
                           uint64_t *counts)
{
    for (size_t j = 0; j < columns->count; j++)
        counts[j] = count_shared(row, columns->rows[j], words);
}

#ifdef MC_EIGHT_LANES
/* The same, for the processors with AVX-512 that can count the ones in every lane. */
__attribute__((target("avx512f,avx512vl,avx512vpopcntdq"))) static void
count_pairs_in_lanes(const uint64_t *row, const panel *columns, size_t words, uint64_t *counts)
{
    count_pairs(row, columns, words, counts);
}
#endif

static void count_row(const uint64_t *row, const panel *columns, size_t words, uint64_t *counts)
{
#ifdef MC_EIGHT_LANES
    if (words >= MC_LANES && __builtin_cpu_supports("avx512vpopcntdq")) {
        count_pairs_in_lanes(row, columns, words, counts);
        return;
    }
#endif
    count_pairs(row, columns, words, counts);
}

static void measure_pairs(mc_bit_measure measure, mc_some_bits rows, mc_some_bits columns,
                          gsl_matrix *tile)
{
    const mc_bit_set *set = rows.set;
    panel found;
    uint64_t counts[PANEL + MC_LANES];
    for (size_t first = 0; first < columns.index.count; first += PANEL) {
        find_panel(&found, columns, first, MC_LANES);
        memset(counts + found.count, 0, sizeof(mc_bits));
        for (size_t i = 0; i < rows.index.count; i++) {
            const size_t item = mc_at(rows.index, i);
            count_row(mc_bit_row(&set->rows, item), &found, mc_word_count(&set->rows), counts);
            for (size_t j = 0; j < found.count; j += MC_LANES) {
                mc_bits lanes = {0};
                memcpy(&lanes, counts + j, sizeof lanes);
                store_measures(measure, lanes, set->ones[item], &found, j, mc_row(tile, i) + first);
            }
        }
    }
}

/* Exchanges the bits whose positions have a binary digit set in one register with those that have
 * it clear in the other. */
MC_INLINE void exchange(mc_bits *first, mc_bits *second, unsigned digit)
{
    const uint64_t clear = UINT64_MAX / ((UINT64_C(1) << digit) + 1);
    const mc_bits changed = ((*first >> digit) ^ *second) & clear;
    *second ^= changed;
    *first ^= changed << digit;
}

/* With a stride of 1, transposes each square of size x size bits in so many registers. With one of
 * 8, it transposes squares of bytes. */
MC_INLINE void transpose(mc_bits *matrix, unsigned size, unsigned stride)
{
#pragma GCC unroll 4
    for (unsigned digit = size / 2; digit > 0; digit /= 2)
#pragma GCC unroll 16
        for (unsigned k = 0; k < size; k++)
            if ((k & digit) == 0)
                exchange(&matrix[k * stride], &matrix[(k + digit) * stride], digit * stride);
}

/* Sets a slice for each bit of the columns' words. */
static void slice(const panel *columns, size_t words, mc_bits *slices)
{
    for (size_t first = 0; first < words; first += LINE) {
        const size_t count = mc_min(LINE, words - first);
        for (size_t j = 0; j < PANEL; j += MC_LANES)
            for (size_t k = first; k < first + count; k++) {
                mc_bits lanes = {0};
                for (size_t lane = 0; lane < MC_LANES; lane++)
                    lanes[lane] = columns->rows[j + lane][k];
                slices[64 * k + j / MC_LANES] = lanes;
            }
        for (mc_bits *square = slices + 64 * first; square < slices + 64 * (first + count);
             square += 64) {
            for (size_t k = 0; k < 8; k++)
                transpose(square + k, 8, 8);
            for (size_t k = 0; k < 8; k++)
                transpose(square + 8 * k, 8, 1);
        }
    }
}

static size_t padded(size_t ones)
{
    return mc_parts(ones, GROUP) * GROUP;
}

/* Lists the positions of a row's ones, and then that of a slice of zeros, to a whole number of
 * groups. Taking four at a time spares most branches, and may write a group past the end. */
static void list_ones(const uint64_t *row, size_t words, uint16_t *list)
{
    for (size_t k = 0; k < words; k++) {
        uint64_t word = row[k];
        uint16_t *next = list;
        list += __builtin_popcountll(word);
        do {
            for (size_t i = 0; i < 4; i++, word &= word - 1)
                *next++ = (uint16_t)(64 * k + (size_t)__builtin_ctzll(word | UINT64_C(1) << 63));
        } while (word != 0);
    }
    for (size_t i = 0; i < GROUP; i++)
        list[i] = (uint16_t)(64 * words);
}

/* Adds two bits to a digit, and returns the carry. */
MC_INLINE mc_bits add_two(mc_bits *digit, mc_bits a, mc_bits b)
{
    const mc_bits odd = a ^ b, carry = (a & b) | (odd & *digit);
    *digit ^= odd;
    return carry;
}

MC_INLINE mc_bits add_four(mc_bits *digits, const mc_bits *slices, const uint16_t *list)
{
    const mc_bits first = add_two(&digits[0], slices[list[0]], slices[list[1]]);
    return add_two(&digits[1], first, add_two(&digits[0], slices[list[2]], slices[list[3]]));
}

MC_INLINE mc_bits add_eight(mc_bits *digits, const mc_bits *slices, const uint16_t *list)
{
    const mc_bits first = add_four(digits, slices, list);
    return add_two(&digits[2], first, add_four(digits, slices, list + 4));
}

/* Sets the binary digits of the sums of the listed slices. */
MC_INLINE void add_slices(const mc_bits *slices, const uint16_t *list, size_t ones, mc_bits *digits)
{
    enum { LOW_DIGITS = 4 };
    mc_bits low[LOW_DIGITS] = {{0}};
    for (size_t d = LOW_DIGITS; d < DIGITS; d++)
        digits[d] = (mc_bits){0};
    for (size_t k = 0; k < ones; k += GROUP) {
        const mc_bits first = add_eight(low, slices, list + k);
        mc_bits carry = add_two(&low[3], first, add_eight(low, slices, list + k + 8));
        for (size_t d = LOW_DIGITS; ones >> d > 0; d++)
            carry = add_two(&digits[d], carry, (mc_bits){0});
    }
    memcpy(digits, low, sizeof low);
}

MC_INLINE void measure_row(mc_bit_measure measure, const mc_bits *slices, const uint16_t *list,
                           size_t ones, const panel *columns, double *entries)
{
    mc_bits sums[DIGITS];
    add_slices(slices, list, ones, sums);
    transpose(sums, DIGITS, 1);
    for (size_t shift = 0, j = 0; shift < 64; shift += DIGITS)
        for (size_t b = 0; b < DIGITS && j < columns->count; b++, j += MC_LANES)
            store_measures(measure, sums[b] >> shift & UINT16_MAX, (double)ones, columns, j,
                           entries);
}

static mc_status measure_band(mc_bit_measure measure, mc_some_bits rows, mc_some_bits columns,
                              gsl_matrix *tile, mc_context *context)
{
    const size_t words = mc_word_count(&rows.set->rows);
    size_t starts[BAND + 1] = {0};
    for (size_t i = 0; i < rows.index.count; i++)
        starts[i + 1] = starts[i] + padded(rows.set->ones[mc_at(rows.index, i)]);
    MC_AUTO uint16_t *lists =
        mc_allocate_raw(starts[rows.index.count] + GROUP, sizeof *lists, context);
    MC_AUTO char *memory = mc_allocate_raw(64 * words + 2, sizeof(mc_bits), context);
    if (lists == NULL || memory == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows.index.count; i++)
        list_ones(mc_bit_row(&rows.set->rows, mc_at(rows.index, i)), words, lists + starts[i]);
    mc_bits *slices = (mc_bits *)(memory + -(uintptr_t)memory % sizeof(mc_bits));
    slices[64 * words] = (mc_bits){0};
    panel found;
    for (size_t first = 0; first < columns.index.count; first += PANEL) {
        find_panel(&found, columns, first, PANEL);
        slice(&found, words, slices);
        for (size_t i = 0; i < rows.index.count; i++)
            measure_row(measure, slices, lists + starts[i], rows.set->ones[mc_at(rows.index, i)],
                        &found, mc_row(tile, i) + first);
    }
    return MC_OK;
}

mc_status MC_SIMD(mc_measure_bits)(mc_bit_measure measure, mc_some_bits rows, mc_some_bits columns,
                                   gsl_matrix *tile, mc_context *context)
{
    if (rows.index.count < FEWEST_ROWS || columns.index.count < FEWEST_COLUMNS ||
        rows.index.count * columns.index.count < FEWEST_PAIRS ||
        64 * mc_word_count(&rows.set->rows) > UINT16_MAX) {
        measure_pairs(measure, rows, columns, tile);
        return MC_OK;
    }
    for (size_t i = 0; i < rows.index.count; i += BAND) {
        const mc_some_bits band = {rows.set, mc_slice(rows.index, i, BAND)};
        gsl_matrix part = mc_part(tile, i, 0, band.index.count, columns.index.count);
        MC_TRY(measure_band(measure, band, columns, &part, context));
    }
    return MC_OK;
}

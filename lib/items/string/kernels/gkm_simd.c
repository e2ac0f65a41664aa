/* Counting the gapped k-mers that pieces of strings share, with a piece in each byte lane.
 *
 * When two windows both move on by a symbol, their count of matches gains the place that enters and
 * loses the one that leaves. Each of those is one load from a profile, which says where the lanes
 * have a given symbol. A table then turns the count into C(matches, K). Counts are held less K, so
 * the usual pair, with too few matches, has a negative one, for which the table gives 0. */
#include "base/bytes.h"
#include "items/string/kernels/gkm.h"

#include <stdlib.h>

enum { MOST_PLACES = MC_PIECE_WINDOWS + MC_GKM_LONGEST - 1 };
enum { TOGETHER = 6 };              /* windows whose counts are kept in registers */
enum { DIGITS = sizeof(uint32_t) }; /* of a weight, in base 256 */

/* It keeps negative the count of a window that passes the end of its lane's piece. */
enum { PENALTY = 2 * MC_GKM_LONGEST };

/* As many pieces as there are lanes, and the state of their comparison with one row. */
typedef struct {
    mc_bytes weights[DIGITS]; /* tables of each digit of C(matches, K) */
    mc_bytes clipped;         /* and of the whole, or 255 if that is less */
    mc_bytes counts[MC_PIECE_WINDOWS];
    mc_bytes penalties[MOST_PLACES]; /* a window's sum of them is 0 or -PENALTY */
    uint32_t symbols[MOST_PLACES][MC_BYTE_LANES];
    mc_gkm_shape shape;
    size_t digits;          /* that the largest weight has */
    size_t windows, places; /* of the longest piece */

    /* A small alphabet has a slot for each symbol, and a large one for each place of a row. */
    bool slot_is_symbol;
    uint32_t profiled[MOST_PLACES]; /* the symbol of each slot */
    mc_bytes profiles[];            /* for each slot and place, the penalty plus 1 for a match */
} panel;

/* Sums of at most 257 registers of bytes. */
typedef struct {
    mc_byte_pairs even, odd;
} wide_sums;

MC_INLINE void add_bytes(wide_sums *sums, mc_bytes bytes)
{
    sums->even += (mc_byte_pairs)bytes & UINT8_MAX;
    sums->odd += (mc_byte_pairs)bytes >> 8;
}

MC_INLINE void add_wide(uint64_t totals[MC_BYTE_LANES], wide_sums sums, size_t digit)
{
    for (size_t pair = 0; pair < MC_BYTE_LANES / 2; pair++) {
        totals[2 * pair] += (uint64_t)sums.even[pair] << 8 * digit;
        totals[2 * pair + 1] += (uint64_t)sums.odd[pair] << 8 * digit;
    }
}

static void set_weights(panel *lanes)
{
    const mc_gkm_shape shape = lanes->shape;
    uint8_t digits[DIGITS][MC_LOOKUP_SIZE] = {0}, clipped[MC_LOOKUP_SIZE] = {0};
    uint64_t weight = 1;
    for (size_t extra = 0; shape.informative + extra <= shape.length; extra++) {
        for (lanes->digits = 0; weight >> 8 * lanes->digits != 0; lanes->digits++)
            digits[lanes->digits][extra] = (uint8_t)(weight >> 8 * lanes->digits);
        clipped[extra] = (uint8_t)mc_min(weight, UINT8_MAX);
        weight = weight * (shape.informative + extra + 1) / (extra + 1);
    }
    for (size_t digit = 0; digit < DIGITS; digit++)
        lanes->weights[digit] = mc_lookup_table(digits[digit]);
    lanes->clipped = mc_lookup_table(clipped);
}

/* Every window that reaches past a piece holds just one of its penalties. */
static void load_pieces(panel *lanes, const mc_piece *pieces, size_t count)
{
    const size_t length = lanes->shape.length;
    lanes->windows = pieces[0].windows;
    lanes->places = lanes->windows + length - 1;
    memset(lanes->profiled, UINT8_MAX, sizeof lanes->profiled);
    memset(lanes->symbols, UINT8_MAX, lanes->places * sizeof *lanes->symbols);
    memset(lanes->penalties, 0, lanes->places * sizeof *lanes->penalties);
    for (size_t lane = 0; lane < count; lane++) {
        const mc_piece piece = pieces[lane];
        const size_t end = piece.windows + length - 1;
        for (size_t place = 0; place < end; place++)
            lanes->symbols[place][lane] = piece.symbols[place];
        for (size_t place = end; place < lanes->places; place += length)
            lanes->penalties[place][lane] = (uint8_t)-PENALTY;
    }
}

static void make_profile(mc_bytes *profile, const panel *lanes, uint32_t symbol)
{
    for (size_t place = 0; place < lanes->places; place++) {
        uint8_t matches[MC_BYTE_LANES];
        for (size_t lane = 0; lane < MC_BYTE_LANES; lane++)
            matches[lane] = lanes->symbols[place][lane] == symbol;
        mc_bytes same;
        memcpy(&same, matches, sizeof same);
        profile[place] = lanes->penalties[place] + same;
    }
}

MC_INLINE const mc_bytes *profile_of(panel *lanes, uint32_t symbol, size_t place)
{
    const size_t slot = lanes->slot_is_symbol ? symbol : place;
    mc_bytes *profile = lanes->profiles + slot * lanes->places;
    if (lanes->profiled[slot] != symbol)
        make_profile(profile, lanes, symbol);
    lanes->profiled[slot] = symbol;
    return profile;
}

/* Sets the counts of a few windows of the lanes, from the first on, and gives the saturating sum of
 * their weights. The row's window is given by the profiles of its symbols. */
MC_INLINE mc_bytes count_afresh(panel *lanes, const mc_bytes *const *row, size_t first, size_t few)
{
    mc_bytes counts[TOGETHER], sum = {0};
    for (size_t j = 0; j < few; j++)
        counts[j] = (mc_bytes){0} - (uint8_t)lanes->shape.informative;
    for (size_t k = 0; k < lanes->shape.length; k++)
        for (size_t j = 0; j < few; j++)
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each place has a profile. */
            counts[j] += row[k][first + j + k];
    for (size_t j = 0; j < few; j++) {
        lanes->counts[first + j] = counts[j];
        sum = mc_add_saturating(sum, mc_look_up(lanes->clipped, counts[j]));
    }
    return sum;
}

/* These two do that for all the windows. The second starts from the counts of the row's window
 * before. */
MC_INLINE mc_bytes begin_counts(panel *lanes, const mc_bytes *const *row)
{
    mc_bytes sum = {0};
    size_t j = 0;
    for (; j + TOGETHER <= lanes->windows; j += TOGETHER)
        sum = mc_add_saturating(sum, count_afresh(lanes, row, j, TOGETHER));
    for (; j < lanes->windows; j++)
        sum = mc_add_saturating(sum, count_afresh(lanes, row, j, 1));
    return sum;
}

MC_INLINE mc_bytes slide_counts(panel *lanes, const mc_bytes *const *row)
{
    const size_t length = lanes->shape.length;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each place has a profile. */
    const mc_bytes *leaving = row[-1], *entering = row[length - 1] + length;
    const mc_bytes clipped = lanes->clipped;
    mc_bytes sum = {0};
#pragma GCC unroll 4
    for (size_t j = lanes->windows - 1; j > 0; j--) {
        const mc_bytes count = lanes->counts[j - 1] + entering[j - 1] - leaving[j - 1];
        lanes->counts[j] = count;
        sum = mc_add_saturating(sum, mc_look_up(clipped, count));
    }
    return mc_add_saturating(sum, count_afresh(lanes, row, 0, 1));
}

/* Sums the weights of the counts exactly, a digit at a time. */
static void add_digits(const panel *lanes, uint64_t totals[MC_BYTE_LANES])
{
    for (size_t digit = 0; digit < lanes->digits; digit++) {
        wide_sums sums = {0};
        for (size_t j = 0; j < lanes->windows; j++)
            add_bytes(&sums, mc_look_up(lanes->weights[digit], lanes->counts[j]));
        add_wide(totals, sums, digit);
    }
}

static void compare_row(panel *lanes, mc_piece row, uint64_t totals[MC_BYTE_LANES])
{
    const size_t places = row.windows + lanes->shape.length - 1;
    const mc_bytes *profiles[MOST_PLACES];
    for (size_t place = 0; place < places; place++)
        profiles[place] = profile_of(lanes, row.symbols[place], place);
    wide_sums sums = {0};
    for (size_t i = 0; i < row.windows; i++) {
        const mc_bytes sum =
            i == 0 ? begin_counts(lanes, profiles) : slide_counts(lanes, profiles + i);
        if (mc_is_saturated(sum))
            add_digits(lanes, totals);
        else
            add_bytes(&sums, sum);
    }
    add_wide(totals, sums, 0);
}

mc_status MC_SIMD(mc_sum_piece_pairs)(const mc_piece_pairs *pairs, double *sums,
                                      mc_context *context)
{
    const size_t slots = mc_min(pairs->symbol_count, MOST_PLACES);
    MC_AUTO char *memory =
        mc_allocate_raw(sizeof(panel) + (slots * MOST_PLACES + 1) * sizeof(mc_bytes), 1, context);
    if (memory == NULL)
        return MC_NO_MEMORY;
    panel *lanes = (void *)(memory + -(uintptr_t)memory % sizeof(mc_bytes));
    lanes->shape = pairs->shape;
    lanes->slot_is_symbol = pairs->symbol_count <= MOST_PLACES;
    set_weights(lanes);
    for (size_t first = 0; first < pairs->lanes.count; first += MC_BYTE_LANES) {
        const mc_piece *pieces = pairs->lanes.at + first;
        const size_t count = mc_min(MC_BYTE_LANES, pairs->lanes.count - first);
        MC_TRY(mc_check_cancelled(context));
        load_pieces(lanes, pieces, count);
        for (size_t i = 0; i < pairs->rows.count; i++) {
            uint64_t totals[MC_BYTE_LANES] = {0};
            compare_row(lanes, pairs->rows.at[i], totals);
            double *of_row = sums + pairs->rows.at[i].offset;
            for (size_t lane = 0; lane < count; lane++)
                of_row[pieces[lane].offset] += (double)totals[lane];
        }
    }
    return MC_OK;
}

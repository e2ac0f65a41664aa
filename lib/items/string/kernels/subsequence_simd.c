/* Each lane works on a pair of its own. Shorter sequences are padded with symbols that match
 * nothing and so add exact zeros: a pair's sum does not depend on its neighbours. */
#include "base/lanes.h"
#include "items/string/kernels/subsequence_sums.h"

#ifdef MC_AVX2
#include <xmmintrin.h>
#endif

enum { OUTER_PADDING = -1, INNER_PADDING = -2, LEVELS_IN_REGISTERS = 5 };

typedef struct {
    const mc_sequence_pair *pairs;
    size_t count;
    size_t height, width; /* the longest outer and inner sequences */
    mc_lanes *cells;      /* for each inner position: its symbols, and then P of each level */
} batch;

MC_INLINE mc_lanes symbols_at(const batch *work, bool outer, size_t position)
{
    mc_lanes symbols = mc_broadcast(outer ? OUTER_PADDING : INNER_PADDING);
    for (size_t lane = 0; lane < work->count; lane++) {
        const mc_sequence sequence = outer ? work->pairs[lane].outer : work->pairs[lane].inner;
        if (position < sequence.length)
            symbols[lane] = sequence.symbols[position];
    }
    return symbols;
}

static void begin_cells(const batch *work, size_t levels, double value)
{
    for (size_t j = 0; j < work->width; j++) {
        mc_lanes *cell = work->cells + j * (levels + 1);
        cell[0] = symbols_at(work, false, j);
        for (size_t level = 1; level <= levels; level++)
            cell[level] = mc_broadcast(value);
    }
}

static mc_lanes sum_any_length(const batch *work)
{
    mc_lanes sum = mc_broadcast(1);
    begin_cells(work, 1, 1);
    for (size_t i = 0; i < work->height; i++) {
        const mc_lanes symbol = symbols_at(work, true, i);
        mc_lanes run = mc_broadcast(0);
        mc_lanes corner = mc_broadcast(1);
        for (mc_lanes *cell = work->cells; cell < work->cells + 2 * work->width; cell += 2) {
            run += mc_keep(symbol == cell[0], corner);
            corner = cell[1];
            sum = cell[1] = corner + run;
        }
    }
    return sum;
}

/* The arrays hold R(i,j-1) and P(i-1,j-1) of levels 0 to length - 1. */
MC_INLINE mc_lanes sum_levels(const batch *work, size_t length, double decay, mc_lanes *runs,
                              mc_lanes *corners)
{
    const mc_lanes factor = mc_broadcast(decay);
    mc_lanes *const end = work->cells + length * work->width;
    mc_lanes sum = mc_broadcast(0);
    begin_cells(work, length - 1, 0);
    for (size_t i = 0; i < work->height; i++) {
        const mc_lanes symbol = symbols_at(work, true, i);
        for (size_t level = 0; level < length; level++) {
            runs[level] = mc_broadcast(0);
            corners[level] = mc_broadcast(level == 0);
        }
        for (mc_lanes *cell = work->cells; cell < end; cell += length) {
            const mc_mask match = symbol == cell[0];
            sum += mc_keep(match, corners[length - 1]);
            for (size_t level = length - 1; level > 0; level--) {
                runs[level] =
                    mc_multiply_add(factor, runs[level], mc_keep(match, corners[level - 1]));
                corners[level] = cell[level];
                cell[level] = mc_multiply_add(factor, corners[level], runs[level]);
            }
        }
    }
    return sum;
}

static mc_lanes sum_batch(const batch *work, mc_subsequence_rule rule)
{
    mc_lanes runs[LEVELS_IN_REGISTERS];
    mc_lanes corners[LEVELS_IN_REGISTERS];
    mc_lanes *spare = work->cells + rule.length * work->width;
    switch (rule.length) {
    case MC_ANY_LENGTH:
        return sum_any_length(work);
    case 2:
        return sum_levels(work, 2, rule.decay, runs, corners);
    case 3:
        return sum_levels(work, 3, rule.decay, runs, corners);
    case 4:
        return sum_levels(work, 4, rule.decay, runs, corners);
    case LEVELS_IN_REGISTERS:
        return sum_levels(work, LEVELS_IN_REGISTERS, rule.decay, runs, corners);
    default:
        return sum_levels(work, rule.length, rule.decay, spare, spare + rule.length);
    }
}

void MC_SIMD(mc_subsequence_sums)(mc_subsequence_rule rule, mc_sequence_pair *pairs, size_t count,
                                  void *scratch)
{
#ifdef MC_AVX2
    /* Weights decay through the subnormal numbers, on which some processors crawl. */
    const unsigned old_mode = _mm_getcsr();
    _mm_setcsr(old_mode | _MM_FLUSH_ZERO_ON);
#endif
    for (size_t first = 0; first < count; first += MC_LANES) {
        batch work = {pairs + first, mc_min(MC_LANES, count - first), .cells = scratch};
        for (size_t lane = 0; lane < work.count; lane++) {
            work.height = mc_max(work.height, work.pairs[lane].outer.length);
            work.width = mc_max(work.width, work.pairs[lane].inner.length);
        }
        const mc_lanes sums = sum_batch(&work, rule);
        for (size_t lane = 0; lane < work.count; lane++)
            pairs[first + lane].sum = sums[lane];
    }
#ifdef MC_AVX2
    _mm_setcsr(old_mode);
#endif
}

/* Two sequences are compared into words of bits, in which agreeing q-mers are runs of q ones. */
#include "items/string/kernels/wdegree.h"

#include "base/lanes.h"

#ifdef MC_AVX2
#include <immintrin.h>
#endif

enum { WORD = 64 };

/* Bit i tells whether x[i] and z[i] are equal and not skipped, for at most a word of them. */
MC_INLINE uint64_t compare(const uint32_t *x, const uint32_t *z, size_t count, uint32_t skipped)
{
    uint64_t equal = 0;
#ifdef MC_AVX2
    enum { LANES = 8 };
    if (count >= LANES) {
        for (size_t i = 0; i < count; i += LANES) {
            /* The last register overlaps the one before it. */
            const size_t at = mc_min(i, count - LANES);
            const __m256i own = _mm256_loadu_si256((const void *)(x + at));
            const __m256i same = _mm256_andnot_si256(
                _mm256_cmpeq_epi32(own, _mm256_set1_epi32((int)skipped)),
                _mm256_cmpeq_epi32(own, _mm256_loadu_si256((const void *)(z + at))));
            equal |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(same)) << at;
        }
        return equal;
    }
#endif
    for (size_t i = 0; i < count; i++)
        equal |= (uint64_t)((x[i] == z[i]) & (x[i] != skipped)) << i;
    return equal;
}

MC_INLINE double weigh_word(uint64_t equal, size_t degree)
{
    size_t sum = 0;
    for (size_t weight = degree; weight > 0 && equal != 0; weight--) {
        sum += weight * (size_t)__builtin_popcountll(equal);
        equal &= equal >> 1;
    }
    return (double)sum;
}

/* The sum of (degree - i) (length - i) over all i below both. */
MC_INLINE double weigh_run(size_t length, size_t degree)
{
    const double lesser = (double)mc_min(length, degree);
    const double greater = (double)mc_max(length, degree);
    return lesser * (lesser + 1) * (3 * greater - lesser + 1) / 6;
}

double MC_SIMD(mc_weigh_agreements)(mc_sequence x, mc_sequence z, size_t degree, uint32_t skipped)
{
    if (x.length <= WORD)
        return weigh_word(compare(x.symbols, z.symbols, x.length, skipped), degree);
    double sum = 0;
    size_t run = 0; /* of the ones that reach the end of the last word */
    for (size_t i = 0; i < x.length; i += WORD) {
        const uint64_t equal =
            compare(x.symbols + i, z.symbols + i, mc_min(WORD, x.length - i), skipped);
        if (equal == UINT64_MAX) {
            run += WORD;
            continue;
        }
        const size_t first = (size_t)__builtin_ctzll(~equal);
        const size_t last = (size_t)__builtin_clzll(~equal);
        sum +=
            weigh_run(run + first, degree) + weigh_word((equal >> first << first) << last, degree);
        run = last;
    }
    return sum + weigh_run(run, degree);
}

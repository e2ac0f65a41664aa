/* A register of bytes, for *_simd.c files: 64 with AVX-512, 32 with AVX2, else 16. The operators
 * work on it lane by lane, modulo 256. */
#ifndef MERCER_BASE_BYTES_H
#define MERCER_BASE_BYTES_H

#include "base/lanes.h"

#include <stdbool.h>

#ifdef MC_AVX2
#include <immintrin.h>
#endif

enum { MC_BYTE_LANES = sizeof(mc_lanes), MC_LOOKUP_SIZE = 16 };

typedef uint8_t mc_bytes __attribute__((vector_size(MC_BYTE_LANES)));
/* The same bits as numbers of 16, each with an even lane in its low half. */
typedef uint16_t mc_byte_pairs __attribute__((vector_size(MC_BYTE_LANES)));

#ifdef MC_EIGHT_LANES
/* The emulation works on halves. A compiler would compare its 64 bytes one by one. */
typedef union {
    mc_bytes whole;
    __m256i halves[2];
} mc_split_bytes;
#endif

/* A table for mc_look_up. */
MC_INLINE mc_bytes mc_lookup_table(const uint8_t entries[MC_LOOKUP_SIZE])
{
    mc_bytes table;
    for (int lane = 0; lane < MC_BYTE_LANES; lane += MC_LOOKUP_SIZE)
        memcpy((uint8_t *)&table + lane, entries, MC_LOOKUP_SIZE);
    return table;
}

/* Each index is below MC_LOOKUP_SIZE, or else at least 128, which gives 0. */
MC_INLINE mc_bytes mc_look_up(mc_bytes table, mc_bytes indices)
{
#if defined MC_AVX512
    return (mc_bytes)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
#elif defined MC_EIGHT_LANES
    mc_split_bytes left = {table}, right = {indices};
    left.halves[0] = _mm256_shuffle_epi8(left.halves[0], right.halves[0]);
    left.halves[1] = _mm256_shuffle_epi8(left.halves[1], right.halves[1]);
    return left.whole;
#elif defined MC_AVX2
    return (mc_bytes)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
#elif defined __aarch64__
    return vqtbl1q_u8(table, indices);
#else
    mc_bytes found = {0};
    for (int index = 0; index < MC_LOOKUP_SIZE; index++)
        found |= (mc_bytes)(indices == (uint8_t)index) & table[index];
    return found;
#endif
}

/* a + b, or 255 if that is less. */
MC_INLINE mc_bytes mc_add_saturating(mc_bytes a, mc_bytes b)
{
#if defined MC_AVX512
    return (mc_bytes)_mm512_adds_epu8((__m512i)a, (__m512i)b);
#elif defined MC_EIGHT_LANES
    mc_split_bytes left = {a}, right = {b};
    left.halves[0] = _mm256_adds_epu8(left.halves[0], right.halves[0]);
    left.halves[1] = _mm256_adds_epu8(left.halves[1], right.halves[1]);
    return left.whole;
#elif defined MC_AVX2
    return (mc_bytes)_mm256_adds_epu8((__m256i)a, (__m256i)b);
#elif defined __aarch64__
    return vqaddq_u8(a, b);
#else
    return (a + b) | (mc_bytes)(a + b < a);
#endif
}

/* True if any lane is 255. */
MC_INLINE bool mc_is_saturated(mc_bytes bytes)
{
#if defined MC_AVX512
    return _mm512_cmpeq_epi8_mask((__m512i)bytes, _mm512_set1_epi8(-1)) != 0;
#else
    const mc_bits full = (mc_bits)(bytes == UINT8_MAX);
    uint64_t any = 0;
    for (int lane = 0; lane < MC_LANES; lane++)
        any |= full[lane];
    return any != 0;
#endif
}

#endif

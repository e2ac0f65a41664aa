/* A register of doubles, for *_simd.c files: eight with AVX-512, four with AVX2, else the two that
 * any 64-bit processor has. The arithmetic and comparison operators work on it lane by lane. */
#ifndef MERCER_BASE_LANES_H
#define MERCER_BASE_LANES_H

#include "base/simd.h"

#include <stdint.h>
#include <string.h>

/* This header takes longer to compile than most files do, and the emulation does without it. */
#if defined MC_AVX512 || (defined MC_AVX2 && !defined MC_EIGHT_LANES)
#include <immintrin.h>
#elif defined __aarch64__
#include <arm_neon.h>
#endif

#if defined MC_EIGHT_LANES
enum { MC_LANES = 8, MC_REGISTERS = 32 };
#elif defined MC_AVX2
enum { MC_LANES = 4, MC_REGISTERS = 16 };
#else
enum { MC_LANES = 2, MC_REGISTERS = 16 };
#endif

/* Defined if mc_multiply_add rounds only once. */
#if defined MC_AVX2 || defined __aarch64__
#define MC_FUSED
#endif

typedef double mc_lanes __attribute__((vector_size(MC_LANES * sizeof(double))));
/* The result of a comparison: all ones in the lanes where it holds. */
typedef int64_t mc_mask __attribute__((vector_size(MC_LANES * sizeof(double))));
typedef uint64_t mc_bits __attribute__((vector_size(MC_LANES * sizeof(double))));

/* For a function whose constant arguments must shape the loop that it is compiled into. */
#define MC_INLINE static inline __attribute__((always_inline))

MC_INLINE mc_lanes mc_load(const double *values)
{
    mc_lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

MC_INLINE void mc_store(double *values, mc_lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

MC_INLINE mc_lanes mc_broadcast(double value)
{
    return value - (mc_lanes){0};
}

/* The lanes where the mask holds, and 0 in the others. */
MC_INLINE mc_lanes mc_keep(mc_mask mask, mc_lanes lanes)
{
    return (mc_lanes)(mask & (mc_mask)lanes);
}

MC_INLINE mc_lanes mc_choose(mc_mask mask, mc_lanes yes, mc_lanes no)
{
    return (mc_lanes)((mask & (mc_mask)yes) | (~mask & (mc_mask)no));
}

MC_INLINE mc_lanes mc_absolute(mc_lanes lanes)
{
    return (mc_lanes)((mc_mask)lanes & INT64_MAX);
}

/* a * b + c */
MC_INLINE mc_lanes mc_multiply_add(mc_lanes a, mc_lanes b, mc_lanes c)
{
#if defined MC_AVX512
    return _mm512_fmadd_pd(a, b, c);
#elif defined MC_EIGHT_LANES
    for (int lane = 0; lane < MC_LANES; lane++)
        c[lane] = __builtin_fma(a[lane], b[lane], c[lane]);
    return c;
#elif defined MC_AVX2
    return _mm256_fmadd_pd(a, b, c);
#elif defined __aarch64__
    return vfmaq_f64(c, a, b);
#else
    return a * b + c;
#endif
}

/* The second, if either is NaN. */
MC_INLINE mc_lanes mc_lesser(mc_lanes a, mc_lanes b)
{
#if defined MC_AVX512
    return _mm512_min_pd(a, b);
#elif defined MC_AVX2 && !defined MC_EIGHT_LANES
    return _mm256_min_pd(a, b);
#else
    return mc_choose(a < b, a, b);
#endif
}

MC_INLINE double mc_sum_lanes(mc_lanes lanes)
{
    double sum = 0;
    for (int lane = 0; lane < MC_LANES; lane++)
        sum += lanes[lane];
    return sum;
}

#endif

/* A register of floats, for *_simd.c files. It has twice the lanes of lanes.h. */
#ifndef MERCER_BASE_FLOATS_H
#define MERCER_BASE_FLOATS_H

#include "base/lanes.h"

enum { MC_FLOAT_LANES = 2 * MC_LANES };

typedef float mc_floats __attribute__((vector_size(sizeof(mc_lanes))));
typedef int32_t mc_float_mask __attribute__((vector_size(sizeof(mc_lanes))));
typedef uint32_t mc_float_bits __attribute__((vector_size(sizeof(mc_lanes))));

MC_INLINE mc_floats mc_load_floats(const float *values)
{
    mc_floats lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

MC_INLINE void mc_store_floats(float *values, mc_floats lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

MC_INLINE mc_floats mc_broadcast_float(float value)
{
    return value - (mc_floats){0};
}

/* MC_LANES floats, as doubles. */
MC_INLINE mc_lanes mc_load_widened(const float *values)
{
#if defined MC_AVX512
    return _mm512_cvtps_pd(_mm256_loadu_ps(values));
#elif defined MC_AVX2 && !defined MC_EIGHT_LANES
    return _mm256_cvtps_pd(_mm_loadu_ps(values));
#else
    mc_lanes lanes = {0};
    for (int lane = 0; lane < MC_LANES; lane++)
        lanes[lane] = values[lane];
    return lanes;
#endif
}

/* a * b + c */
MC_INLINE mc_floats mc_multiply_add_floats(mc_floats a, mc_floats b, mc_floats c)
{
#if defined MC_AVX512
    return _mm512_fmadd_ps(a, b, c);
#elif defined MC_EIGHT_LANES
    for (int lane = 0; lane < MC_FLOAT_LANES; lane++)
        c[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
    return c;
#elif defined MC_AVX2
    return _mm256_fmadd_ps(a, b, c);
#elif defined __aarch64__
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

#endif

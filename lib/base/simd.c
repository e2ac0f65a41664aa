#include "base/simd.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

static mc_path path = MC_PATH_PORTABLE;

static void examine_processor(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        getenv("MERCER_PORTABLE") != NULL)
        return;
#ifdef MC_EIGHT_LANES
    const bool has_eight_lanes = true; /* this file is part of the emulation */
#else
    const bool has_eight_lanes =
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
#endif
    path = has_eight_lanes && getenv("MERCER_NO_AVX512") == NULL ? MC_PATH_AVX512 : MC_PATH_AVX2;
#endif
}

mc_path mc_simd_path(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine_processor);
    return path;
}

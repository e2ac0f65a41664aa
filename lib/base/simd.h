/* Vector code chosen at run time.
 *
 * A file named *_simd.c is compiled twice, for any processor and for AVX2 with FMA, and names its
 * functions through MC_SIMD. Its header declares both with MC_SIMD_DECLARE, and callers use
 * MC_SIMD_PICK. */
#ifndef MERCER_BASE_SIMD_H
#define MERCER_BASE_SIMD_H

#include <stdbool.h>

#ifdef MC_AVX2
#define MC_SIMD(name) name##_avx2
#else
#define MC_SIMD(name) name##_portable
#endif

#define MC_SIMD_DECLARE(result, name, parameters) \
    result name##_portable parameters;            \
    result name##_avx2 parameters

#ifdef __x86_64__
#define MC_SIMD_PICK(name) (mc_use_avx2() ? name##_avx2 : name##_portable)
#else
#define MC_SIMD_PICK(name) name##_portable
#endif

/* True if the processor has AVX2 and FMA, unless MERCER_PORTABLE is set in the environment. */
bool mc_use_avx2(void);

#endif

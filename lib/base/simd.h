/* Vector code chosen at run time.
 *
 * A file named *_simd.c is compiled three times: for any processor, for AVX2 with FMA, and for
 * AVX-512. It names its functions through MC_SIMD. Its header declares all three with
 * MC_SIMD_DECLARE, and callers use MC_SIMD_PICK.
 *
 * The Makefile defines MC_AVX2 for the second and third, and MC_EIGHT_LANES and MC_AVX512 for the
 * third. Some tests are linked with an emulation of the third, which lacks MC_AVX512 and so runs on
 * any processor with AVX2. So only lanes.h, floats.h and bytes.h may ask for MC_AVX512. */
#ifndef MERCER_BASE_SIMD_H
#define MERCER_BASE_SIMD_H

#if defined MC_EIGHT_LANES
#define MC_SIMD(name) name##_avx512
#elif defined MC_AVX2
#define MC_SIMD(name) name##_avx2
#else
#define MC_SIMD(name) name##_portable
#endif

#define MC_SIMD_DECLARE(result, name, parameters) \
    result name##_portable parameters;            \
    result name##_avx2 parameters;                \
    result name##_avx512 parameters

#ifdef __x86_64__
#define MC_SIMD_PICK(name)                            \
    (mc_simd_path() == MC_PATH_AVX512 ? name##_avx512 \
     : mc_simd_path() == MC_PATH_AVX2 ? name##_avx2   \
                                      : name##_portable)
#else
#define MC_SIMD_PICK(name) name##_portable
#endif

/* The doubles in the widest register, for code that pads or allocates on behalf of any path. */
enum { MC_MOST_LANES = 8 };

typedef enum { MC_PATH_PORTABLE, MC_PATH_AVX2, MC_PATH_AVX512 } mc_path;

/* The widest that the processor has, unless MERCER_PORTABLE or MERCER_NO_AVX512 is set in the
 * environment. */
__attribute__((const)) mc_path mc_simd_path(void);

#endif

/* Many processors take a hundred times as long over a subnormal number. Floats meet them soon: the
 * product of two entries of 1e-20 is one. */
#ifndef MERCER_BASE_SUBNORMAL_H
#define MERCER_BASE_SUBNORMAL_H

#include <stdbool.h>
#include <stdint.h>

#if defined __x86_64__
#include <pmmintrin.h>

enum { MC_FLUSH_BITS = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON };

static inline uint64_t mc_float_mode(void)
{
    return _mm_getcsr();
}

static inline void mc_set_float_mode(const uint64_t *mode)
{
    _mm_setcsr((unsigned)*mode);
}
#elif defined __aarch64__
enum { MC_FLUSH_BITS = 1 << 24 };

static inline uint64_t mc_float_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void mc_set_float_mode(const uint64_t *mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(*mode) : "memory");
}
#else
enum { MC_FLUSH_BITS = 0 };

static inline uint64_t mc_float_mode(void)
{
    return 0;
}

static inline void mc_set_float_mode(const uint64_t *mode)
{
    (void)mode;
}
#endif

/* Gives the mode that it replaces. */
static inline uint64_t mc_flush_subnormals(bool wanted)
{
    const uint64_t mode = mc_float_mode();
    if (wanted)
        mc_set_float_mode(&(uint64_t){mode | MC_FLUSH_BITS});
    return mode;
}

/* If wanted, the calling thread takes subnormal numbers for 0 until the enclosing block ends. */
#define MC_FLUSH_SUBNORMALS(wanted)                                                 \
    __attribute__((cleanup(mc_set_float_mode), unused)) const uint64_t float_mode = \
        mc_flush_subnormals(wanted)

#endif

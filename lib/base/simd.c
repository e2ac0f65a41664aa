#include "base/simd.h"

#include <pthread.h>
#include <stdlib.h>

static bool use_avx2;

static void examine_processor(void)
{
#ifdef __x86_64__
    use_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               getenv("MERCER_PORTABLE") == NULL;
#endif
}

bool mc_use_avx2(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine_processor);
    return use_avx2;
}

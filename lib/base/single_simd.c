#include "base/floats.h"
#include "base/single.h"

#include <float.h>
#include <math.h>

void MC_SIMD(mc_narrow)(const double *from, float *to, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

void MC_SIMD(mc_widen)(const float *from, double *to, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* Several registers go through each step together, or every step would wait for the last. */
enum { CHAINS = 4, STRIDE = CHAINS * MC_FLOAT_LANES };

/* exp(x) = 2^k exp(r), where r = x - k log 2 is so small that the Taylor series is done at r^7. */
MC_INLINE void decay_registers(float *values, size_t count, float factor)
{
    static const float series[] = {1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24, 1.F / 6, 0.5F, 1, 1};
    /* The head of log 2 is so short that its product with k is exact, even without FMA. */
    const float log2_head = 0x1.62e4p-1F, log2_tail = (float)(M_LN2 - 0x1.62e4p-1);
    const float log_of_least_normal = -87.33F;
    const float rounder = 0x1.8p23F; /* adding it leaves a whole number in the lowest bits */
    mc_floats x[CHAINS], rounded[CHAINS], r[CHAINS], sum[CHAINS];
    for (size_t c = 0; c < count; c++) {
        x[c] = mc_load_floats(values + c * MC_FLOAT_LANES) * factor;
        rounded[c] = mc_multiply_add_floats(x[c], mc_broadcast_float((float)M_LOG2E),
                                            mc_broadcast_float(rounder));
        const mc_floats k = rounded[c] - rounder;
        r[c] = mc_multiply_add_floats(k, mc_broadcast_float(-log2_head), x[c]);
        r[c] = mc_multiply_add_floats(k, mc_broadcast_float(-log2_tail), r[c]);
        sum[c] = mc_broadcast_float(series[0]);
    }
    for (size_t term = 1; term < sizeof series / sizeof *series; term++)
        for (size_t c = 0; c < count; c++)
            sum[c] = mc_multiply_add_floats(sum[c], r[c], mc_broadcast_float(series[term]));
    for (size_t c = 0; c < count; c++) {
        const mc_float_bits scaled =
            (mc_float_bits)sum[c] + ((mc_float_bits)rounded[c] << (FLT_MANT_DIG - 1));
        mc_store_floats(values + c * MC_FLOAT_LANES,
                        (mc_floats)((mc_float_mask)scaled & (x[c] >= log_of_least_normal)));
    }
}

void MC_SIMD(mc_single_decay)(float *values, size_t count, double rate)
{
    const float factor = (float)-fmin(rate, FLT_MAX);
    size_t i = 0;
    for (; i + STRIDE <= count; i += STRIDE)
        decay_registers(values + i, CHAINS, factor);
    if (i < count) {
        float rest[STRIDE] = {0};
        memcpy(rest, values + i, (count - i) * sizeof *values);
        decay_registers(rest, CHAINS, factor);
        memcpy(values + i, rest, (count - i) * sizeof *values);
    }
}

void MC_SIMD(mc_single_sqrt)(float *values, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = sqrtf(values[i]);
}

bool MC_SIMD(mc_single_all_finite)(const float *values, size_t count)
{
    int finite = 1;
#pragma omp simd reduction(& : finite)
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) <= FLT_MAX;
    return finite != 0;
}

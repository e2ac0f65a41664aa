#include "base/array.h"
#include "base/lanes.h"

#include <float.h>
#include <math.h>

/* SLEEF's functions, which are within one unit in the last place; else the C library's. */
#ifdef MC_AVX2
#include <immintrin.h>
#include <sleef.h>

/* Four lanes at a time on any path, so that AVX2 and AVX-512 give the same bits. */
typedef union {
    mc_lanes lanes;
    __m256d fours[MC_LANES / 4];
} split_lanes;

MC_INLINE mc_lanes by_fours(__m256d (*function)(__m256d), mc_lanes lanes)
{
    split_lanes split = {lanes};
    for (size_t i = 0; i < MC_LANES / 4; i++)
        split.fours[i] = function(split.fours[i]);
    return split.lanes;
}

static inline mc_lanes lanes_power(mc_lanes lanes, double exponent)
{
    split_lanes split = {lanes};
    for (size_t i = 0; i < MC_LANES / 4; i++)
        split.fours[i] = Sleef_powd4_u10avx2(split.fours[i], _mm256_set1_pd(exponent));
    return split.lanes;
}

#define LANES_OF(function, v) by_fours(Sleef_##function##d4_u10avx2, v)
#else
#define LANES_OF(function, v) ((mc_lanes){function((v)[0]), function((v)[1])})

static inline mc_lanes lanes_power(mc_lanes lanes, double exponent)
{
    return (mc_lanes){pow(lanes[0], exponent), pow(lanes[1], exponent)};
}
#endif

typedef mc_lanes (*lane_function)(mc_lanes lanes, double parameter);

MC_INLINE void apply(lane_function function, double *values, size_t count, double parameter)
{
    size_t i = 0;
    for (; i + MC_LANES <= count; i += MC_LANES)
        mc_store(values + i, function(mc_load(values + i), parameter));
    if (i < count) {
        double rest[MC_LANES] = {0};
        memcpy(rest, values + i, (count - i) * sizeof(double));
        mc_store(rest, function(mc_load(rest), parameter));
        memcpy(values + i, rest, (count - i) * sizeof(double));
    }
}

static const double log_of_least_normal = -708.39;

#ifdef MC_FUSED
/* Several registers go through each step together, or every step would wait for the last. */
enum { EXP_CHAINS = 4, EXP_STRIDE = EXP_CHAINS * MC_LANES };

/* exp(x) = 2^k exp(r), where r = x - k log 2 is so small that the Taylor series is done at r^13.
 * This too is within one unit in the last place, in a third of the time of a call to SLEEF. */
MC_INLINE void exp_registers(double *values, size_t count, double factor)
{
    static const double series[] = {1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800,
                                    1. / 362880,     1. / 40320,     1. / 5040,     1. / 720,
                                    1. / 120,        1. / 24,        1. / 6,        1. / 2};
    const double log2_tail = 0x1.abc9e3b39803fp-56; /* log 2 - M_LN2 */
    const double log_of_largest = 0x1.62e42fefa39efp9;
    const double rounder = 0x1.8p52; /* adding it leaves a whole number in the lowest bits */
    mc_lanes x[EXP_CHAINS], rounded[EXP_CHAINS], r[EXP_CHAINS], sum[EXP_CHAINS];
    for (size_t c = 0; c < count; c++) {
        x[c] = mc_load(values + c * MC_LANES) * factor;
        rounded[c] = mc_multiply_add(x[c], mc_broadcast(M_LOG2E), mc_broadcast(rounder));
        const mc_lanes k = rounded[c] - rounder;
        r[c] = mc_multiply_add(k, mc_broadcast(-M_LN2), x[c]);
        r[c] = mc_multiply_add(k, mc_broadcast(-log2_tail), r[c]);
        sum[c] = mc_broadcast(series[0]);
    }
    for (size_t term = 1; term < sizeof series / sizeof *series; term++)
        for (size_t c = 0; c < count; c++)
            sum[c] = mc_multiply_add(sum[c], r[c], mc_broadcast(series[term]));
    for (size_t c = 0; c < count; c++) {
        const mc_lanes exp_r = 1 + mc_multiply_add(r[c] * r[c], sum[c], r[c]);
        const mc_lanes scaled =
            (mc_lanes)((mc_bits)exp_r + ((mc_bits)rounded[c] << (DBL_MANT_DIG - 1)));
        const mc_lanes result = mc_choose(x[c] <= log_of_largest, scaled, x[c] + INFINITY);
        mc_store(values + c * MC_LANES, mc_keep(~(x[c] < log_of_least_normal), result));
    }
}

static inline mc_lanes lanes_exp(mc_lanes lanes, double factor)
{
    double values[MC_LANES];
    mc_store(values, lanes);
    exp_registers(values, 1, factor);
    return mc_load(values);
}

void MC_SIMD(mc_array_exp)(double *values, size_t count, double factor)
{
    size_t i = 0;
    for (; i + EXP_STRIDE <= count; i += EXP_STRIDE)
        exp_registers(values + i, EXP_CHAINS, factor);
    apply(lanes_exp, values + i, count - i, factor);
}
#else
void MC_SIMD(mc_array_exp)(double *values, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] * factor < log_of_least_normal ? 0 : exp(values[i] * factor);
}
#endif

static inline mc_lanes lanes_log1p(mc_lanes lanes, double unused)
{
    (void)unused;
    return LANES_OF(log1p, lanes);
}

void MC_SIMD(mc_array_log1p)(double *values, size_t count)
{
    apply(lanes_log1p, values, count, 0);
}

static inline mc_lanes lanes_tanh(mc_lanes lanes, double unused)
{
    (void)unused;
    return LANES_OF(tanh, lanes);
}

void MC_SIMD(mc_array_tanh)(double *values, size_t count)
{
    apply(lanes_tanh, values, count, 0);
}

static inline mc_lanes lanes_sin(mc_lanes lanes, double unused)
{
    (void)unused;
    return LANES_OF(sin, lanes);
}

void MC_SIMD(mc_array_sin)(double *values, size_t count)
{
    apply(lanes_sin, values, count, 0);
}

static inline mc_lanes lanes_whole_power(mc_lanes lanes, double exponent)
{
    mc_lanes result = mc_broadcast(1);
    for (unsigned bits = (unsigned)exponent; bits != 0; bits >>= 1) {
        if (bits & 1)
            result *= lanes;
        lanes *= lanes;
    }
    return result;
}

void MC_SIMD(mc_array_power)(double *values, size_t count, double exponent)
{
    if (exponent == 1)
        return;
    if (exponent == 0.5)
        for (size_t i = 0; i < count; i++)
            values[i] = sqrt(values[i]);
    else if (exponent >= 0 && exponent <= 16 && exponent == floor(exponent))
        apply(lanes_whole_power, values, count, exponent);
    else
        apply(lanes_power, values, count, exponent);
}

void MC_SIMD(mc_array_affine)(double *values, size_t count, double factor, double offset)
{
    if (factor == 1 && offset == 0)
        return;
    for (size_t i = 0; i < count; i++)
        values[i] = factor * values[i] + offset;
}

void MC_SIMD(mc_array_over_roots)(double *values, size_t count, double a, const double *b, double c,
                                  const double *d)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] * a * b[i] / sqrt(c * d[i]);
}

double MC_SIMD(mc_array_sum)(const double *values, size_t count)
{
    /* Eight lanes add in the order of four, so that AVX2 and AVX-512 give the same bits. */
    enum { WIDTH = MC_LANES < 4 ? MC_LANES : 4, STRIDE = 4 * WIDTH, CHAINS = STRIDE / MC_LANES };
    mc_lanes chain[CHAINS] = {{0}};
    size_t i = 0;
    for (; i + STRIDE <= count; i += STRIDE)
        for (size_t c = 0; c < CHAINS; c++)
            chain[c] += mc_load(values + i + c * MC_LANES);
    double parts[4][WIDTH], sum = 0;
    memcpy(parts, chain, sizeof parts);
    for (size_t lane = 0; lane < WIDTH; lane++)
        sum += (parts[0][lane] + parts[1][lane]) + (parts[2][lane] + parts[3][lane]);
    for (; i < count; i++)
        sum += values[i];
    return sum;
}

double MC_SIMD(mc_array_largest)(const double *values, size_t count)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    return largest;
}

size_t MC_SIMD(mc_array_first_nonfinite)(const double *values, size_t count)
{
    /* A finite sum proves that every term is finite. */
    if (isfinite(MC_SIMD(mc_array_sum)(values, count)))
        return count;
    size_t i = 0;
    while (i < count && isfinite(values[i]))
        i++;
    return i;
}

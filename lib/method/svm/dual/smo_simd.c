#include "method/svm/dual/smo_simd.h"

#include "base/lanes.h"

#include <math.h>

MC_INLINE mc_lanes gather(const double *row, const size_t *indices)
{
    mc_lanes lanes = {0};
    for (size_t lane = 0; lane < MC_LANES; lane++)
        lanes[lane] = row[indices[lane]];
    return lanes;
}

/* The least value that each lane has seen, and the round in which it first did. */
typedef struct {
    mc_lanes least, when, now;
} search;

MC_INLINE search start_search(void)
{
    return (search){.least = mc_broadcast(INFINITY)};
}

MC_INLINE void consider(search *seen, mc_lanes values)
{
    seen->when = mc_choose(values < seen->least, seen->now, seen->when);
    seen->least = mc_lesser(values, seen->least);
    seen->now += MC_LANES;
}

/* It halves the lanes again and again, so that few comparisons wait for another. */
MC_INLINE double least_lane(mc_lanes lanes)
{
    double values[MC_LANES];
    mc_store(values, lanes);
    for (int half = MC_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            values[lane] = values[lane + half] < values[lane] ? values[lane + half] : values[lane];
    return values[0];
}

/* The first position of the least value, whatever the number of lanes. */
MC_INLINE size_t finish_search(const search *seen, double *least)
{
    static const double lanes[MC_MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    *least = least_lane(seen->least);
    const mc_lanes positions =
        mc_choose(seen->least == *least, seen->when + mc_load(lanes), mc_broadcast(INFINITY));
    return (size_t)(int64_t)least_lane(positions);
}

void MC_SIMD(mc_smo_update)(mc_smo_set *set, const double *rising, const double *falling,
                            double step)
{
    const mc_smo_set in = *set;
    search risers = start_search();
    mc_lanes lowest = mc_broadcast(INFINITY);
    for (size_t t = 0; t < in.count; t += MC_LANES) {
        const mc_lanes change = gather(falling, in.index + t) - gather(rising, in.index + t);
        const mc_lanes gradient =
            mc_multiply_add(change, mc_broadcast(step), mc_load(in.gradient + t));
        mc_store(in.gradient + t, gradient);
        consider(&risers, mc_load(in.at_upper + t) - gradient);
        lowest = mc_lesser(mc_load(in.at_lower + t) + gradient, lowest);
    }
    double least;
    set->max_violator = finish_search(&risers, &least);
    set->highest = -least;
    set->lowest = least_lane(lowest);
}

size_t MC_SIMD(mc_smo_select_second)(const mc_smo_set *set, const double *row, double tau)
{
    const double own = set->diagonal[set->max_violator];
    search losses = start_search();
    for (size_t t = 0; t < set->count; t += MC_LANES) {
        const mc_lanes drop =
            mc_load(set->gradient + t) + mc_load(set->at_lower + t) - set->highest;
        const mc_lanes curvature =
            own + mc_load(set->diagonal + t) - 2 * gather(row, set->index + t);
        const mc_lanes gain =
            drop * (drop / mc_choose(curvature > 0, curvature, mc_broadcast(tau)));
        consider(&losses, mc_choose(drop < 0, -gain, mc_broadcast(INFINITY)));
    }
    double least;
    return finish_search(&losses, &least);
}

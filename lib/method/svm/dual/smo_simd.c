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

/* The first position of the least value, whatever the number of lanes. */
MC_INLINE size_t finish_search(const search *seen, double *least)
{
    size_t first = 0;
    *least = INFINITY;
    for (int lane = 0; lane < MC_LANES; lane++) {
        const size_t position = (size_t)((int64_t)seen->when[lane] + lane);
        if (seen->least[lane] < *least || (seen->least[lane] == *least && position < first)) {
            *least = seen->least[lane];
            first = position;
        }
    }
    return first;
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
    set->lowest = INFINITY;
    for (int lane = 0; lane < MC_LANES; lane++)
        set->lowest = lowest[lane] < set->lowest ? lowest[lane] : set->lowest;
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

#include "base/lanes.h"
#include "method/near/offer.h"

enum { GROUP = MC_OFFER_GROUP, REGISTERS = GROUP / MC_LANES };

MC_INLINE mc_lanes greater(mc_lanes a, mc_lanes b)
{
    return mc_choose(a > b, a, b);
}

MC_INLINE double largest_of_group(const double *values)
{
    mc_lanes lanes = mc_load(values);
    for (size_t r = 1; r < REGISTERS; r++)
        lanes = greater(lanes, mc_load(values + r * MC_LANES));
    double largest = lanes[0];
    for (int lane = 1; lane < MC_LANES; lane++)
        largest = lanes[lane] > largest ? lanes[lane] : largest;
    return largest;
}

void MC_SIMD(mc_offer_row)(mc_best *best, size_t item, size_t first_neighbor, const double *values,
                           size_t count)
{
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t end = mc_min(first + GROUP, count);
        if (end - first < GROUP ||
            mc_best_wants(best, item, first_neighbor + first, largest_of_group(values + first)))
            for (size_t j = first; j < end; j++)
                mc_best_offer(best, item, first_neighbor + j, values[j]);
    }
}

MC_INLINE void largest_of_columns(const gsl_matrix *tile, double largest[GROUP])
{
    mc_lanes lanes[REGISTERS];
    memcpy(lanes, tile->data, sizeof lanes);
    for (size_t i = 1; i < tile->size1; i++)
        for (size_t r = 0; r < REGISTERS; r++)
            lanes[r] = greater(lanes[r], mc_load(mc_row(tile, i) + r * MC_LANES));
    memcpy(largest, lanes, sizeof lanes);
}

void MC_SIMD(mc_offer_columns)(mc_best *best, size_t first_item, size_t first_neighbor,
                               const gsl_matrix *tile)
{
    const bool whole = tile->size2 == GROUP;
    double largest[GROUP];
    if (whole)
        largest_of_columns(tile, largest);
    for (size_t j = 0; j < tile->size2; j++)
        if (!whole || mc_best_wants(best, first_item + j, first_neighbor, largest[j]))
            for (size_t i = 0; i < tile->size1; i++)
                mc_best_offer(best, first_item + j, first_neighbor + i, mc_row(tile, i)[j]);
}

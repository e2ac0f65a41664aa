#include "method/svm/dual/block_simd.h"

#include "base/floats.h"

#include <float.h>

/* A key is an integer in the order of a float, with a member's number in place of the last bits. So
 * one maximum finds both a nearly greatest value and whose it is. */
enum { MEMBER_BITS = MC_BLOCK_MOST - 1 };

typedef struct {
    mc_block *block;
    _Alignas(64) float diagonal[MC_BLOCK_MOST];
    float gradient[MC_BLOCK_MOST];
    float at_upper[MC_BLOCK_MOST], at_lower[MC_BLOCK_MOST]; /* infinity at that bound, else 0 */
    int32_t members[MC_BLOCK_MOST];                         /* 0, 1, 2 and so on */
} solver;

/* The keys that are greatest so far, lane by lane. */
typedef mc_float_mask keys;

MC_INLINE keys no_keys(void)
{
    return (keys){0} + INT32_MIN;
}

MC_INLINE keys greater_keys(keys a, keys b)
{
    for (int lane = 0; lane < MC_FLOAT_LANES; lane++)
        a[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return a;
}

MC_INLINE keys keys_of(const solver *state, mc_floats values, size_t t)
{
    keys members;
    memcpy(&members, state->members + t, sizeof members);
    const keys bits = (keys)values, ordered = bits ^ ((bits >> 31) & INT32_MAX);
    return (ordered & ~MEMBER_BITS) | members;
}

MC_INLINE size_t greatest_member(keys best)
{
    int32_t key = INT32_MIN;
    for (int lane = 0; lane < MC_FLOAT_LANES; lane++)
        key = best[lane] > key ? best[lane] : key;
    return (size_t)(key & MEMBER_BITS);
}

static void set_bound_flags(solver *state, size_t t)
{
    const mc_smo_variable *variable = &state->block->variables[t];
    state->at_upper[t] = variable->value < variable->upper ? 0 : INFINITY;
    state->at_lower[t] = variable->value > variable->lower ? 0 : INFINITY;
}

/* The member of a group that can rise and has the highest gradient, and how far the lowest of those
 * that can fall lies below it. */
typedef struct {
    size_t group, rising;
    float violation;
} violator;

/* Takes step x (row i - row j) from the gradients of a group, and finds their extremes. */
MC_INLINE violator update(solver *state, size_t group, size_t i, size_t j, float step)
{
    mc_block *block = state->block;
    const float *rising = mc_single_row(&block->entries, i);
    const float *falling = mc_single_row(&block->entries, j);
    keys highest = no_keys(), lowest = no_keys();
    for (size_t t = block->starts[group], end = block->starts[group + 1]; t < end;
         t += MC_FLOAT_LANES) {
        const mc_floats change = mc_load_floats(falling + t) - mc_load_floats(rising + t);
        const mc_floats gradient = mc_multiply_add_floats(change, mc_broadcast_float(step),
                                                          mc_load_floats(state->gradient + t));
        mc_store_floats(state->gradient + t, gradient);
        highest = greater_keys(highest,
                               keys_of(state, gradient - mc_load_floats(state->at_upper + t), t));
        lowest = greater_keys(lowest,
                              keys_of(state, -gradient - mc_load_floats(state->at_lower + t), t));
    }
    const size_t top = greatest_member(highest), bottom = greatest_member(lowest);
    return (violator){group, top,
                      (state->gradient[top] - state->at_upper[top]) -
                          (state->gradient[bottom] + state->at_lower[bottom])};
}

MC_INLINE violator update_groups(solver *state, size_t i, size_t j, float step)
{
    violator worst = {0};
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        if (state->block->starts[g] < state->block->starts[g + 1]) {
            const violator found = update(state, g, i, j, step);
            worst = found.violation > worst.violation ? found : worst;
        }
    return worst;
}

/* The member whose fall gains most, together with the rise of the violator. A curvature counts as
 * at least the given one. */
MC_INLINE size_t select_second(const solver *state, violator first, float least)
{
    const mc_block *block = state->block;
    const float *row = mc_single_row(&block->entries, first.rising);
    const float highest = state->gradient[first.rising], own = state->diagonal[first.rising];
    keys best = no_keys();
    for (size_t t = block->starts[first.group]; t < block->starts[first.group + 1];
         t += MC_FLOAT_LANES) {
        const mc_floats drop =
            highest - mc_load_floats(state->gradient + t) - mc_load_floats(state->at_lower + t);
        const mc_floats curvature =
            mc_multiply_add_floats(mc_load_floats(row + t), mc_broadcast_float(-2),
                                   own + mc_load_floats(state->diagonal + t));
        const mc_floats divisor =
            (mc_floats)greater_keys((keys)curvature, (keys)mc_broadcast_float(least));
        const mc_floats gain = drop * (mc_floats)((keys)drop & INT32_MAX) / divisor;
        best = greater_keys(best, keys_of(state, gain, t));
    }
    return greatest_member(best);
}

/* Returns the step in the block's unit. */
MC_INLINE float move_pair(solver *state, size_t i, size_t j, float least)
{
    mc_block *block = state->block;
    const float curvature =
        state->diagonal[i] + state->diagonal[j] - 2 * mc_single_row(&block->entries, i)[j];
    if (curvature < block->least_curvature) {
        block->least_curvature = curvature;
        block->least_curved[0] = i;
        block->least_curved[1] = j;
    }
    const float best =
        (state->gradient[i] - state->gradient[j]) / (curvature > least ? curvature : least);
    if (!(best > 0))
        return 0;
    const double step = mc_smo_move(&block->variables[i], &block->variables[j], best * block->unit);
    set_bound_flags(state, i);
    set_bound_flags(state, j);
    return (float)(step / block->unit);
}

size_t MC_SIMD(mc_block_solve)(mc_block *block, float goal, size_t most_steps)
{
    solver state = {block};
    for (size_t t = 0; t < block->starts[MC_SMO_GROUPS]; t++) {
        state.diagonal[t] = mc_single_row(&block->entries, t)[t];
        state.gradient[t] = block->gradient[t];
        state.members[t] = (int32_t)t;
        set_bound_flags(&state, t);
    }
    block->least_curvature = 0;
    size_t steps = 0;
    for (violator first = update_groups(&state, 0, 0, 0);
         first.violation > goal && steps < most_steps; steps++) {
        const size_t i = first.rising;
        const float least = block->tau + FLT_EPSILON * fabsf(state.diagonal[i]);
        const size_t j = select_second(&state, first, least);
        first = update_groups(&state, i, j, move_pair(&state, i, j, least));
    }
    return steps;
}

/* Variables in separate parts of a causal graph are independent. So a skeleton is wrong if it
 * separates two that surely are not. That happens when variables are near copies: either hides what
 * the other has to do with a third, so the third may lose its edges to both. */
#include "method/causal/search.h"

/* For each variable, those that a path joins it to, and itself. */
static void find_components(const mc_pdag *graph, mc_variables components[MC_MOST_VARIABLES])
{
    for (size_t a = 0; a < graph->count; a++)
        components[a] = graph->arcs[a] | mc_only(a);
    for (size_t via = 0; via < graph->count; via++)
        for (size_t a = 0; a < graph->count; a++)
            components[a] |= mc_among(via, components[a]) ? components[via] : 0;
}

/* The likelier edge has withstood larger sets, or else has the stronger dependence. */
static bool is_likelier(mc_pair_record a, mc_pair_record b)
{
    return a.level != b.level ? a.level > b.level : a.strength > b.strength;
}

/* Restores the likeliest edge between two components, and any that tie with it, so that the order
 * of the variables does not matter. It is false if there is none. */
static bool restore_likeliest(mc_pdag *graph, const mc_pair_records *records)
{
    mc_variables components[MC_MOST_VARIABLES] = {0};
    find_components(graph, components);
    mc_pair_record best = {0};
    mc_pdag restored = *graph;
    for (size_t y = 0; y < graph->count; y++)
        for (size_t x = 0; x < y; x++) {
            const mc_pair_record own = records->at[x][y];
            if (own.strength == 0 || mc_among(y, components[x]) || is_likelier(best, own))
                continue;
            if (is_likelier(own, best))
                restored = *graph;
            best = own;
            restored.arcs[x] |= mc_only(y);
            restored.arcs[y] |= mc_only(x);
        }
    *graph = restored;
    return best.strength > 0;
}

void mc_causal_reconnect(mc_pdag *graph, const mc_pair_records *records)
{
    while (restore_likeliest(graph, records))
        continue;
}

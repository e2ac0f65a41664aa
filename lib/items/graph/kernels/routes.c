#include "items/graph/kernels/routes.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t unreached = UINT32_MAX;

void mc_routes_clear(mc_routes *routes)
{
    free(routes->to);
    free(routes->hops);
}

mc_status mc_routes_begin(mc_routes *routes, mc_graph graph, mc_context *context)
{
    routes->graph = graph;
    routes->to = mc_allocate(graph.size, sizeof *routes->to, context);
    return routes->to != NULL ? MC_OK : MC_NO_MEMORY;
}

void mc_routes_start(mc_routes *routes, uint32_t source)
{
    for (size_t node = 0; node < routes->graph.size; node++)
        routes->to[node] = (mc_route){.distance = node == source ? 0 : unreached};
    routes->used = 0;
}

static uint64_t rank_of(mc_hop hop)
{
    return (uint64_t)hop.step << 32 | hop.label;
}

/* Merges some sorted hops into a route that has the capacity for them, and gives its new length.
 * The merge runs backwards, so that it overwrites nothing that it has yet to read. */
static size_t unite(mc_hop *route, size_t length, const mc_hop *hops, size_t count)
{
    const size_t end = length + count;
    size_t next = end;
    while (count > 0) {
        const uint64_t own = length > 0 ? rank_of(route[length - 1]) : 0;
        const uint64_t other = rank_of(hops[count - 1]);
        route[--next] = own > other ? route[length - 1] : hops[count - 1];
        length -= own >= other;
        count -= own <= other;
    }
    if (next > length)
        memmove(route + length, route + next, (end - next) * sizeof *route);
    return length + (end - next);
}

mc_status mc_routes_extend(mc_routes *routes, uint32_t node, uint32_t distance, mc_context *context)
{
    const mc_graph graph = routes->graph;
    mc_route route = {routes->used, 0, distance};
    for (size_t edge = graph.edge_starts[node]; edge < graph.edge_starts[node + 1]; edge++) {
        const mc_route before = routes->to[graph.neighbors[edge]];
        if (before.distance != distance - 1)
            continue;
        MC_TRY(mc_reserve(&routes->hops, &routes->capacity,
                          route.start + route.count + before.count + 1, sizeof(mc_hop), context));
        mc_hop *hops = routes->hops + route.start;
        route.count = unite(hops, route.count, routes->hops + before.start, before.count);
        route.count = unite(hops, route.count, &(mc_hop){distance, graph.edge_labels[edge]}, 1);
    }
    routes->to[node] = route;
    routes->used += route.count;
    return MC_OK;
}

/* The edge labels along the shortest paths from one node of a graph to the others.
 *
 * Several shortest paths may join two nodes, even exponentially many, and to take any one of them
 * would make a kernel depend on the order of the nodes. So a route says, for each step from the
 * source, which labels any of those paths has there. */
#ifndef MERCER_ITEMS_GRAPH_KERNELS_ROUTES_H
#define MERCER_ITEMS_GRAPH_KERNELS_ROUTES_H

#include "items/graph/graphs.h"

/* A route is a list of these, in order of step and then label, with none twice. Steps count
 * from 1. */
typedef struct {
    uint32_t step, label;
} mc_hop;

typedef struct {
    size_t start, count; /* of its hops */
    uint32_t distance;
} mc_route;

/* It owns its arrays, and begins as zeros. */
typedef struct {
    mc_graph graph;
    mc_route *to; /* each node */
    mc_hop *hops;
    size_t used, capacity;
} mc_routes;

#define MC_AUTO_ROUTES MC_CLEANUP(mc_routes_clear)
void mc_routes_clear(mc_routes *routes);

mc_status mc_routes_begin(mc_routes *routes, mc_graph graph, mc_context *context);

/* Forgets all routes, but for the empty one from a source to itself. */
void mc_routes_start(mc_routes *routes, uint32_t source);

/* Finds the route to a node at a distance from the source. Those to all nearer nodes are known. */
mc_status mc_routes_extend(mc_routes *routes, uint32_t node, uint32_t distance,
                           mc_context *context);

#endif

#include "reference/graph_features.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MOST = REFERENCE_MOST_NODES, UNCONNECTED = 1000 };

/* Floyd and Warshall's method. */
static void find_distances(const reference_labelled_graph *g, size_t distances[MOST][MOST])
{
    for (size_t a = 0; a < g->nodes; a++)
        for (size_t b = 0; b < g->nodes; b++)
            distances[a][b] = a == b ? 0 : g->joined[a][b] ? 1 : UNCONNECTED;
    for (size_t via = 0; via < g->nodes; via++)
        for (size_t a = 0; a < g->nodes; a++)
            for (size_t b = 0; b < g->nodes; b++)
                if (distances[a][via] + distances[via][b] < distances[a][b])
                    distances[a][b] = distances[a][via] + distances[via][b];
}

/* For each step from a to b, a bit for each label that a shortest path has there. An edge from u to
 * v is on such a path if the distances to u and from v add up. */
static void find_route(const reference_labelled_graph *g, size_t distances[MOST][MOST], size_t a,
                       size_t b, uint32_t route[MOST])
{
    memset(route, 0, MOST * sizeof *route);
    for (size_t u = 0; u < g->nodes; u++)
        for (size_t v = 0; distances[a][u] + distances[u][b] == distances[a][b] && v < g->nodes;
             v++)
            if (g->joined[u][v] && distances[a][u] + 1 + distances[v][b] == distances[a][b])
                route[distances[a][u]] |= 1U << g->joined[u][v];
}

typedef struct {
    size_t from, to, distance;
    uint32_t route[MOST];
} path;

/* Lists the ordered pairs of distinct, connected nodes, and gives their number. */
static size_t list_paths(const reference_labelled_graph *g, path *paths)
{
    size_t distances[MOST][MOST], count = 0;
    find_distances(g, distances);
    for (size_t a = 0; a < g->nodes; a++)
        for (size_t b = 0; b < g->nodes; b++)
            if (a != b && distances[a][b] < UNCONNECTED) {
                paths[count] = (path){g->labels[a], g->labels[b], distances[a][b]};
                find_route(g, distances, a, b, paths[count++].route);
            }
    return count;
}

double reference_shortest_paths(const reference_labelled_graph *g,
                                const reference_labelled_graph *h)
{
    static path of_g[MOST * MOST], of_h[MOST * MOST];
    const size_t in_g = list_paths(g, of_g), in_h = list_paths(h, of_h);
    double pairs = 0;
    for (const path *p = of_g; p < of_g + in_g; p++)
        for (const path *q = of_h; q < of_h + in_h; q++)
            pairs += p->from == q->from && p->to == q->to && p->distance == q->distance &&
                     memcmp(p->route, q->route, sizeof p->route) == 0;
    return pairs;
}

/* Whether the neighbours of a and of b can be paired off, like with like and over edges of one
 * label. As likeness is an equivalence, any partner that is free will do. */
static bool pair_off(const reference_labelled_graph *g, size_t a, const reference_labelled_graph *h,
                     size_t b, bool alike[MOST][MOST])
{
    static const unsigned char none[MOST];
    unsigned char unpaired[MOST];
    memcpy(unpaired, h->joined[b], sizeof unpaired);
    for (size_t u = 0; u < g->nodes; u++) {
        if (!g->joined[a][u])
            continue;
        size_t v = 0;
        while (v < h->nodes && !(unpaired[v] == g->joined[a][u] && alike[u][v]))
            v++;
        if (v == h->nodes)
            return false;
        unpaired[v] = 0;
    }
    return memcmp(unpaired, none, h->nodes) == 0;
}

/* For each pair of nodes, the number of rounds in which it has one colour. Those are the first. */
static void count_rounds(const reference_labelled_graph *g, const reference_labelled_graph *h,
                         size_t steps, size_t rounds[MOST][MOST])
{
    bool alike[MOST][MOST] = {0};
    bool before[MOST][MOST];
    for (size_t round = 0; round <= steps; round++) {
        memcpy(before, alike, sizeof before);
        for (size_t a = 0; a < g->nodes; a++)
            for (size_t b = 0; b < h->nodes; b++) {
                alike[a][b] = round == 0 ? g->labels[a] == h->labels[b]
                                         : before[a][b] && pair_off(g, a, h, b, before);
                rounds[a][b] = (round > 0 ? rounds[a][b] : 0) + alike[a][b];
            }
    }
}

double reference_weisfeiler_lehman(const reference_labelled_graph *g,
                                   const reference_labelled_graph *h, size_t steps)
{
    size_t rounds[MOST][MOST];
    count_rounds(g, h, steps, rounds);
    double pairs = 0;
    for (size_t a = 0; a < g->nodes; a++)
        for (size_t b = 0; b < h->nodes; b++)
            pairs += (double)rounds[a][b];
    return pairs;
}

/* Within one colour, pairs can be made until one graph has no node left. */
double reference_color_intersection(const reference_labelled_graph *g,
                                    const reference_labelled_graph *h, size_t steps)
{
    size_t rounds[MOST][MOST];
    count_rounds(g, h, steps, rounds);
    double pairs = 0;
    for (size_t round = 0; round <= steps; round++) {
        bool taken[MOST] = {0};
        for (size_t a = 0; a < g->nodes; a++) {
            size_t b = 0;
            while (b < h->nodes && (taken[b] || rounds[a][b] <= round))
                b++;
            if (b < h->nodes) {
                taken[b] = true;
                pairs++;
            }
        }
    }
    return pairs;
}

/* The best score of the first so many rows, each with a column that is not yet taken, or with none.
 * NOLINTNEXTLINE(misc-no-recursion): it is as deep as a graph has nodes. */
static double best_matching(size_t scores[MOST][MOST], size_t rows, size_t columns, uint64_t taken)
{
    if (rows-- == 0)
        return 0;
    double best = best_matching(scores, rows, columns, taken);
    for (size_t b = 0; b < columns; b++)
        if ((taken >> b & 1) == 0)
            best = fmax(best, (double)scores[rows][b] +
                                  best_matching(scores, rows, columns, taken | UINT64_C(1) << b));
    return best;
}

double reference_best_assignment(const reference_labelled_graph *g,
                                 const reference_labelled_graph *h, size_t steps)
{
    size_t rounds[MOST][MOST];
    count_rounds(g, h, steps, rounds);
    return best_matching(rounds, g->nodes, h->nodes, 0);
}

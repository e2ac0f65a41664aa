#include "reference/graph_features.h"

#include <string.h>

enum { MOST = REFERENCE_MOST_NODES, UNCONNECTED = 1000 };

/* Floyd and Warshall's method. */
static void find_distances(const reference_labelled_graph *g, size_t distances[MOST][MOST])
{
    for (size_t a = 0; a < g->nodes; a++)
        for (size_t b = 0; b < g->nodes; b++)
            distances[a][b] = g->joined[a][b] ? 1 : UNCONNECTED;
    for (size_t via = 0; via < g->nodes; via++)
        for (size_t a = 0; a < g->nodes; a++)
            for (size_t b = 0; b < g->nodes; b++)
                if (distances[a][via] + distances[via][b] < distances[a][b])
                    distances[a][b] = distances[a][via] + distances[via][b];
}

double reference_shortest_paths(const reference_labelled_graph *g,
                                const reference_labelled_graph *h)
{
    size_t in_g[MOST][MOST];
    size_t in_h[MOST][MOST];
    find_distances(g, in_g);
    find_distances(h, in_h);
    double pairs = 0;
    for (size_t a = 0; a < g->nodes; a++)
        for (size_t c = 0; c < h->nodes; c++)
            for (size_t b = 0; g->labels[a] == h->labels[c] && b < g->nodes; b++)
                for (size_t d = 0; d < h->nodes; d++)
                    pairs += g->labels[b] == h->labels[d] && a != b && c != d &&
                             in_g[a][b] < UNCONNECTED && in_g[a][b] == in_h[c][d];
    return pairs;
}

/* Whether the neighbours of a and of b can be paired off, like with like. As likeness is an
 * equivalence, any partner that is free will do. */
static bool pair_off(const reference_labelled_graph *g, size_t a, const reference_labelled_graph *h,
                     size_t b, bool alike[MOST][MOST])
{
    bool unpaired[MOST];
    memcpy(unpaired, h->joined[b], sizeof unpaired);
    for (size_t u = 0; u < g->nodes; u++) {
        if (!g->joined[a][u])
            continue;
        size_t v = 0;
        while (v < h->nodes && !(unpaired[v] && alike[u][v]))
            v++;
        if (v == h->nodes)
            return false;
        unpaired[v] = false;
    }
    return memchr(unpaired, true, h->nodes) == NULL;
}

double reference_weisfeiler_lehman(const reference_labelled_graph *g,
                                   const reference_labelled_graph *h, size_t steps)
{
    bool alike[MOST][MOST] = {0};
    bool before[MOST][MOST];
    double pairs = 0;
    for (size_t round = 0; round <= steps; round++) {
        memcpy(before, alike, sizeof before);
        for (size_t a = 0; a < g->nodes; a++)
            for (size_t b = 0; b < h->nodes; b++) {
                alike[a][b] = round == 0 ? g->labels[a] == h->labels[b]
                                         : before[a][b] && pair_off(g, a, h, b, before);
                pairs += alike[a][b];
            }
    }
    return pairs;
}

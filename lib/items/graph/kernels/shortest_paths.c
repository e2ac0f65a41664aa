/* The shortest-path kernel (Borgwardt and Kriegel, 2005), by a breadth-first search from every
 * node. A feature is a distance and the labels at its two ends, in order, and is named like 2:H-O.
 * With edge labels it has the route between them too, as in 2:C-[a][a|b]-O.
 *
 * Limits: a graph of n nodes and m edges takes n (n + 2m) steps, and more than 10^10 over all the
 * graphs are refused. Each connected pair stands for at least three of those steps, so a graph's
 * counts add up to less than 2^32. The counts must also fit the memory budget. */
#include "items/graph/kernels/counts.h"
#include "items/graph/kernels/routes.h"

#include <stdlib.h>
#include <string.h>

#define MAX_WORK 10000000000
_Static_assert(MAX_WORK / 3 < UINT32_MAX, "the counts must suit the sparse product");

/* With edge labels, a limit on those steps times the hops that a route may have. */
static const double most_route_work = 1e11;

/* With edge labels, the hops of a route follow these. */
enum { DISTANCE, FROM, TO, KEY_LENGTH };
enum { HOP_WORDS = sizeof(mc_hop) / sizeof(uint32_t) };

/* While its graph is counted, a feature takes the memory of about so many entries. */
enum { PATH_ENTRIES = 6 };

typedef struct {
    mc_graph graph;
    uint32_t *queue;      /* the nodes reached, nearest first */
    bool *reached;        /* all false between searches */
    uint32_t *with_label; /* how many nodes of a level have each label; zeros between levels */
    mc_routes *routes;    /* if edges have labels, else NULL */
} search;

/* The features of one graph. */
typedef struct {
    mc_interner keys;
    uint32_t *counts;
    size_t capacity;
    uint32_t *key; /* the next, if it has a route */
    size_t key_capacity;
} path_counts;

static void clear_paths(path_counts *paths)
{
    mc_interner_clear(&paths->keys);
    free(paths->counts);
    free(paths->key);
}

static mc_status add_paths(path_counts *paths, const uint32_t *key, size_t length, uint32_t count,
                           mc_context *context)
{
    const size_t before = paths->keys.count;
    uint32_t number = 0;
    MC_TRY(mc_intern(&paths->keys, key, length * sizeof *key, &number, context));
    if (number == before) {
        MC_TRY(mc_reserve(&paths->counts, &paths->capacity, before + 1, sizeof count, context));
        paths->counts[number] = 0;
    }
    paths->counts[number] += count;
    return MC_OK;
}

static mc_status buffer_paths(const path_counts *paths, size_t graph, mc_count_buffer *buffer,
                              mc_context *context)
{
    const size_t count = paths->keys.count;
    MC_AUTO mc_query *keys = mc_allocate(count, sizeof *keys, context);
    if (keys == NULL)
        return MC_NO_MEMORY;
    for (uint32_t k = 0; k < count; k++) {
        const mc_span key = mc_interned_text(&paths->keys, k);
        keys[k] = mc_query_of(key.data, key.size);
    }
    MC_TRY(mc_buffer_intern(buffer, keys, count, context));
    for (size_t k = 0; k < count; k++)
        mc_buffer_add(buffer, graph, (mc_term){keys[k].number, paths->counts[k]});
    return MC_OK;
}

/* Queues the new neighbours of the level that ends the queue, and gives the queue's new end. */
static size_t expand_level(const search *job, size_t level, size_t end)
{
    const size_t *edge_starts = job->graph.edge_starts;
    const uint32_t *neighbors = job->graph.neighbors;
    uint32_t *queue = job->queue;
    bool *reached = job->reached;
    size_t next = end;
    /* A node that was reached before is written too, and then overwritten, to save a branch. */
    for (size_t i = level; i < end; i++)
        for (size_t e = edge_starts[queue[i]], last = edge_starts[queue[i] + 1]; e < last; e++) {
            const uint32_t neighbor = neighbors[e];
            queue[next] = neighbor;
            next += !reached[neighbor];
            reached[neighbor] = true;
        }
    return next;
}

/* Each label of a level is looked up once, however many nodes have it. */
static mc_status count_level(const search *job, size_t level, size_t end, uint32_t distance,
                             path_counts *paths, mc_context *context)
{
    const uint32_t *labels = job->graph.labels;
    for (size_t i = level; i < end; i++)
        job->with_label[labels[job->queue[i]]]++;
    for (size_t i = level; i < end; i++) {
        const uint32_t key[KEY_LENGTH] = {distance, labels[job->queue[0]], labels[job->queue[i]]};
        uint32_t *count = &job->with_label[key[TO]];
        if (*count > 0)
            MC_TRY(add_paths(paths, key, KEY_LENGTH, *count, context));
        *count = 0;
    }
    return MC_OK;
}

static mc_status count_routes(const search *job, size_t level, size_t end, uint32_t distance,
                              path_counts *paths, mc_context *context)
{
    for (size_t i = level; i < end; i++) {
        const uint32_t node = job->queue[i];
        MC_TRY(mc_routes_extend(job->routes, node, distance, context));
        const mc_route route = job->routes->to[node];
        const size_t length = KEY_LENGTH + HOP_WORDS * route.count;
        MC_TRY(mc_reserve(&paths->key, &paths->key_capacity, length, sizeof *paths->key, context));
        uint32_t *key = paths->key;
        key[DISTANCE] = distance;
        key[FROM] = job->graph.labels[job->queue[0]];
        key[TO] = job->graph.labels[node];
        memcpy(key + KEY_LENGTH, job->routes->hops + route.start, route.count * sizeof(mc_hop));
        MC_TRY(add_paths(paths, key, length, 1, context));
    }
    return MC_OK;
}

static mc_status count_from(const search *job, uint32_t source, path_counts *paths,
                            mc_context *context)
{
    job->queue[0] = source;
    job->reached[source] = true;
    if (job->routes != NULL)
        mc_routes_start(job->routes, source);
    size_t level = 0;
    size_t end = 1;
    for (uint32_t distance = 1; level < end; distance++) {
        const size_t next = expand_level(job, level, end);
        MC_TRY(job->routes != NULL ? count_routes(job, end, next, distance, paths, context)
                                   : count_level(job, end, next, distance, paths, context));
        level = end;
        end = next;
    }
    for (size_t i = 0; i < end; i++)
        job->reached[job->queue[i]] = false;
    return MC_OK;
}

static mc_status count_graph(size_t item, mc_count_buffer *buffer, mc_context *context)
{
    const mc_graph graph = mc_graph_at(mc_graphs_of(buffer->kernel), item);
    MC_AUTO uint32_t *queue = mc_allocate(graph.size + 1, sizeof *queue, context);
    MC_AUTO bool *reached = mc_allocate(graph.size, sizeof *reached, context);
    if (queue == NULL || reached == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_ROUTES mc_routes routes = {0};
    const search job = {graph, queue, reached, buffer->scratch,
                        graph.edge_labels != NULL ? &routes : NULL};
    if (job.routes != NULL)
        MC_TRY(mc_routes_begin(&routes, graph, context));
    MC_CLEANUP(clear_paths) path_counts paths = {0};
    for (uint32_t source = 0; source < graph.size; source++) {
        MC_TRY(count_from(&job, source, &paths, context));
        const size_t of_routes = job.routes != NULL ? paths.keys.size / sizeof(mc_count_entry) : 0;
        MC_TRY(
            mc_buffer_check_memory(buffer, PATH_ENTRIES * paths.keys.count + of_routes, context));
    }
    return buffer_paths(&paths, item, buffer, context);
}

static mc_status count_paths(mc_count_buffer *buffer, mc_context *context)
{
    const size_t labels = mc_graph_label_count(buffer->kernel);
    if (buffer->scratch == NULL)
        buffer->scratch = mc_allocate(labels, sizeof *buffer->scratch, context);
    if (buffer->scratch == NULL)
        return MC_NO_MEMORY;
    for (size_t g = buffer->first; g < buffer->end; g++)
        MC_TRY(count_graph(g, buffer, context));
    return MC_OK;
}

static double search_work(mc_graph graph)
{
    return (double)graph.size * (double)(graph.size + mc_total_degree(graph));
}

/* No distance is more than twice the greatest from the first node of its component. */
static size_t bound_distances(const search *job)
{
    size_t most = 0;
    memset(job->reached, 0, job->graph.size * sizeof *job->reached);
    for (uint32_t source = 0; source < job->graph.size; source++) {
        if (job->reached[source])
            continue;
        job->queue[0] = source;
        job->reached[source] = true;
        for (size_t level = 0, end = 1, distance = 0; level < end; distance++) {
            const size_t next = expand_level(job, level, end);
            level = end;
            end = next;
            most = mc_max(most, distance);
        }
    }
    return 2 * most;
}

/* The distinct edge labels of a graph. It sets last_user[label] to a stamp that is new. */
static size_t count_edge_labels(mc_graph graph, size_t *last_user, size_t stamp)
{
    size_t count = 0;
    for (size_t edge = graph.edge_starts[0]; edge < graph.edge_starts[graph.size]; edge++) {
        count += last_user[graph.edge_labels[edge]] != stamp;
        last_user[graph.edge_labels[edge]] = stamp;
    }
    return count;
}

/* A route has at most a hop for each edge, and at most one for each step and label. */
static mc_status check_route_work(const mc_kernel *kernel, size_t largest, mc_context *context)
{
    const mc_graphs *graphs = mc_graphs_of(kernel);
    MC_AUTO uint32_t *queue = mc_allocate(largest + 1, sizeof *queue, context);
    MC_AUTO bool *reached = mc_allocate(largest, sizeof *reached, context);
    MC_AUTO size_t *last_user = mc_allocate(mc_graph_label_count(kernel), sizeof(size_t), context);
    if (queue == NULL || reached == NULL || last_user == NULL)
        return MC_NO_MEMORY;
    double work = 0;
    for (size_t g = 0; g < graphs->count; g++) {
        const mc_graph graph = mc_graph_at(graphs, g);
        const size_t hops = bound_distances(&(search){graph, queue, reached}) *
                            count_edge_labels(graph, last_user, g + 1);
        work += search_work(graph) * (double)mc_min(hops, mc_total_degree(graph) / 2);
    }
    if (work <= most_route_work)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the edge labels of the shortest paths may take %.3g steps, over the limit of "
                   "%.3g; use smaller graphs or kgraph -k wl",
                   work, most_route_work);
}

static mc_status check_work(const mc_kernel *kernel, mc_context *context)
{
    const mc_graphs *graphs = mc_graphs_of(kernel);
    double work = 0;
    size_t largest = 0;
    for (size_t g = 0; g < graphs->count; g++) {
        work += search_work(mc_graph_at(graphs, g));
        largest = mc_max(largest, mc_graph_at(graphs, g).size);
    }
    if (work <= MAX_WORK)
        return graphs->edge_labels != NULL ? check_route_work(kernel, largest, context) : MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the shortest paths take %.3g steps, over the limit of %.3g; "
                   "use smaller graphs or kgraph -k wl",
                   work, (double)MAX_WORK);
}

/* Names list their parts by text, as numbers depend on the input's order. */
static int compare_labels(const void *first, const void *second)
{
    return mc_compare_texts(*(const mc_span *)first, *(const mc_span *)second);
}

static mc_status name_route(mc_naming *name, mc_context *context)
{
    const mc_hop *hops = (const mc_hop *)(name->key + KEY_LENGTH);
    const size_t count = (name->key_length - KEY_LENGTH) / HOP_WORDS;
    MC_AUTO mc_span *labels = mc_allocate(count, sizeof *labels, context);
    if (labels == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0, of_step = 0; i < count; i++) {
        labels[of_step++] = mc_graph_label(name->kernel, hops[i].label);
        if (i + 1 < count && hops[i + 1].step == hops[i].step)
            continue;
        qsort(labels, of_step, sizeof *labels, compare_labels);
        MC_TRY(mc_naming_add_edge(name, labels, of_step, context));
        of_step = 0;
    }
    return mc_naming_add(name, "-", 1, context);
}

static mc_status name_path(mc_naming *name, mc_context *context)
{
    MC_TRY(mc_naming_add_label(name, name->key[FROM], context));
    MC_TRY(mc_naming_add(name, "-", 1, context));
    if (name->key_length > KEY_LENGTH)
        MC_TRY(name_route(name, context));
    return mc_naming_add_label(name, name->key[TO], context);
}

const mc_counting_kind mc_shortest_paths = {
    {{"shortestpath", "pairs of nodes with the same labels and distance"},
     MC_GRAPH_COUNT_FUNCTIONS},
    .check = check_work,
    .count = count_paths,
    .write_name = name_path,
};

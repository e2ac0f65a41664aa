/* The shortest-path kernel, by a breadth-first search from every node. A feature is a distance and
 * the labels at its two ends, in order, and is named like 2:H-O.
 *
 * Limits: a graph of n nodes and m edges takes n (n + 2m) steps, and more than 10^10 over all the
 * graphs are refused. Each connected pair stands for at least three of those steps, so a graph's
 * counts add up to less than 2^32. The counts must also fit the memory budget. */
#include "graph/census.h"

#include <stdlib.h>

#define MAX_WORK 10000000000
_Static_assert(MAX_WORK / 3 < UINT32_MAX, "the counts must suit the sparse product");

enum { DISTANCE, FROM, TO, KEY_LENGTH };

typedef struct {
    const mc_graphs *graphs;
    size_t first;         /* node of the present graph */
    uint32_t *queue;      /* the nodes reached, nearest first */
    bool *reached;        /* all false between searches */
    uint32_t *with_label; /* how many nodes of a level have each label; zeros between levels */
} search;

static mc_status check_work(const mc_graphs *graphs, mc_context *context)
{
    double work = 0;
    for (size_t g = 0; g < graphs->count; g++) {
        const size_t first = graphs->starts[g];
        const size_t end = graphs->starts[g + 1];
        const size_t ends = graphs->edge_starts[end] - graphs->edge_starts[first];
        work += (double)(end - first) * (double)(end - first + ends);
    }
    if (work <= MAX_WORK)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the shortest paths take %.3g steps, over the limit of %.3g; "
                   "use smaller graphs or -k wl",
                   work, (double)MAX_WORK);
}

/* Queues the new neighbours of the level that ends the queue, and gives the queue's new end. */
static size_t spread(const search *job, size_t level, size_t end)
{
    const size_t *edge_starts = job->graphs->edge_starts + job->first;
    const uint32_t *neighbors = job->graphs->neighbors;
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
                             mc_census *census, mc_context *context)
{
    const uint32_t *labels = job->graphs->labels + job->first;
    for (size_t i = level; i < end; i++)
        job->with_label[labels[job->queue[i]]]++;
    for (size_t i = level; i < end; i++) {
        const uint32_t key[KEY_LENGTH] = {distance, labels[job->queue[0]], labels[job->queue[i]]};
        uint32_t *count = &job->with_label[key[TO]];
        uint32_t feature = 0;
        if (*count > 0)
            MC_TRY(mc_census_add(census, key, KEY_LENGTH, *count, &feature, context));
        *count = 0;
    }
    return MC_OK;
}

static mc_status count_from(const search *job, uint32_t source, mc_census *census,
                            mc_context *context)
{
    job->queue[0] = source;
    job->reached[source] = true;
    size_t level = 0;
    size_t end = 1;
    for (uint32_t distance = 1; level < end; distance++) {
        const size_t next = spread(job, level, end);
        MC_TRY(count_level(job, end, next, distance, census, context));
        level = end;
        end = next;
    }
    for (size_t i = 0; i < end; i++)
        job->reached[job->queue[i]] = false;
    return MC_OK;
}

static mc_status count_paths(const mc_kernel *kernel, mc_census *census, mc_context *context)
{
    const mc_graphs *graphs = mc_census_graphs(kernel);
    MC_TRY(check_work(graphs, context));
    const size_t most = mc_census_most_nodes(graphs);
    MC_AUTO uint32_t *queue = mc_allocate(most + 1, sizeof *queue, context);
    MC_AUTO bool *reached = mc_allocate(most, sizeof *reached, context);
    MC_AUTO uint32_t *with_label = mc_allocate(graphs->label_count, sizeof *with_label, context);
    if (queue == NULL || reached == NULL || with_label == NULL)
        return MC_NO_MEMORY;
    for (size_t g = 0; g < graphs->count; g++) {
        const search job = {graphs, graphs->starts[g], queue, reached, with_label};
        for (uint32_t source = 0; source < graphs->starts[g + 1] - job.first; source++)
            MC_TRY(count_from(&job, source, census, context));
        mc_census_end_graph(census);
    }
    return MC_OK;
}

static mc_status name_path(mc_naming *name, uint32_t feature, mc_context *context)
{
    MC_TRY(mc_naming_add_number(name, mc_census_key(name->census, feature, DISTANCE), context));
    MC_TRY(mc_naming_add_label(name, mc_census_key(name->census, feature, FROM), context));
    MC_TRY(mc_naming_add(name, "-", 1, context));
    return mc_naming_add_label(name, mc_census_key(name->census, feature, TO), context);
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    return mc_census_prepare(kernel, count_paths, context);
}

static mc_status features(const mc_kernel *kernel, mc_feature_list *list, mc_context *context)
{
    return mc_census_features(kernel, count_paths, name_path, list, context);
}

const mc_kind mc_shortest_paths = {
    .formula = {"shortestpath", "pairs of nodes with the same labels and distance"},
    .prepare = prepare,
    .free_index = mc_census_free,
    .fill = mc_census_fill,
    .diagonal = mc_census_diagonal,
    .features = features,
};

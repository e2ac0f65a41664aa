/* What the kernels share that count parts of graphs and multiply the counts. */
#ifndef MERCER_GRAPH_CENSUS_H
#define MERCER_GRAPH_CENSUS_H

#include "graph/graphs.h"
#include "kernel/sparse.h"

/* How often each graph has each feature. A feature is known by its key, a list of numbers. */
typedef struct {
    const mc_interner *known; /* training's keys, whose numbers come first; or NULL */
    mc_interner keys;         /* the others */
    mc_counts counts;         /* counts.items is the graph being counted */
    size_t used, capacity;    /* of the terms */
    size_t *latest;           /* for each feature, 1 more than the place of its last term, or 0 */
    size_t latest_capacity;
    mc_sparse_index *columns; /* in a training leaf */
} mc_census;

/* Counts the graphs of a leaf in order, or refuses work past a limit. A graph's counts must add up
 * to less than 2^32. */
typedef mc_status (*mc_counter)(const mc_kernel *kernel, mc_census *census, mc_context *context);

/* Adds to the present graph's count of a feature, and gives the feature's number. */
mc_status mc_census_add(mc_census *census, const uint32_t *key, size_t length, uint32_t count,
                        uint32_t *feature, mc_context *context);
void mc_census_end_graph(mc_census *census);

/* One number of a key, and how many it has, in a census that knows no training keys. */
uint32_t mc_census_key(const mc_census *census, uint32_t feature, size_t place);
size_t mc_census_key_length(const mc_census *census, uint32_t feature);

/* The functions of an mc_kind. */
mc_status mc_census_prepare(mc_kernel *kernel, mc_counter count, mc_context *context);
void mc_census_free(void *index);
mc_status mc_census_fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                         mc_context *context);
mc_status mc_census_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                             mc_context *context);

/* The names of features, one after another. The last is in the making. */
typedef struct {
    const mc_kernel *kernel;
    const mc_census *census;
    mc_interner earlier; /* by feature */
    char *text;
    size_t length, capacity;
} mc_naming;

mc_status mc_naming_add(mc_naming *name, const char *text, size_t length, mc_context *context);
/* A colon follows the number. */
mc_status mc_naming_add_number(mc_naming *name, uint32_t number, mc_context *context);
/* The empty label is written as *. In others, a control character, a space or a sign that names
 * use becomes \xHH, so that different features have different names. */
mc_status mc_naming_add_label(mc_naming *name, uint32_t label, mc_context *context);

/* Writes the name of a feature. They are named in order. */
typedef mc_status (*mc_namer)(mc_naming *name, uint32_t feature, mc_context *context);

mc_status mc_census_features(const mc_kernel *kernel, mc_counter count, mc_namer write_name,
                             mc_feature_list *list, mc_context *context);

static inline const mc_graphs *mc_census_graphs(const mc_kernel *kernel)
{
    return &((const mc_graph_leaf *)kernel->state)->graphs;
}

static inline size_t mc_census_most_nodes(const mc_graphs *graphs)
{
    size_t most = 0;
    for (size_t g = 0; g < graphs->count; g++)
        most = mc_max(most, graphs->starts[g + 1] - graphs->starts[g]);
    return most;
}

#endif

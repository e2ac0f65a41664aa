/* What the Weisfeiler-Lehman and shortest-path kernels share. They count features of each graph,
 * and their value is the dot product of the counts. */
#ifndef MERCER_ITEMS_GRAPH_KERNELS_COUNTS_H
#define MERCER_ITEMS_GRAPH_KERNELS_COUNTS_H

#include "items/counts/sparse.h"
#include "items/graph/graphs.h"
#include "items/graph/kernels/dictionary.h"

/* How often each graph has each feature. A feature is known by its key, a list of numbers. */
typedef struct {
    mc_dictionary dictionary;
    mc_counts counts;
    size_t capacity;          /* of the terms */
    atomic_size_t bytes;      /* roughly what it all takes, with the inverted index */
    mc_sparse_index *columns; /* in a training leaf */
} mc_graph_counts;

typedef struct {
    uint32_t graph;
    mc_term term;
} mc_count_entry;

/* A per-thread buffer for the counts of a few graphs, which is then merged with the rest. */
typedef struct {
    const mc_kernel *kernel;
    mc_graph_counts *counted;
    size_t first, end; /* of the graphs */
    mc_count_entry *entries;
    size_t count, capacity;
    uint32_t *scratch; /* NULL until a kernel allocates it; it is kept for later graphs */
} mc_count_buffer;

/* Sets the keys' numbers to those of their features, and reserves as many entries. */
mc_status mc_buffer_intern(mc_count_buffer *buffer, mc_query *keys, size_t count,
                           mc_context *context);

static inline void mc_buffer_add(mc_count_buffer *buffer, size_t graph, mc_term term)
{
    buffer->entries[buffer->count++] = (mc_count_entry){(uint32_t)graph, term};
}

/* Fails unless all the counts so far, and so many more entries, fit the memory budget. */
mc_status mc_buffer_check_memory(const mc_count_buffer *buffer, size_t more, mc_context *context);

/* The names of the features so far, and the key and text of the next. */
typedef struct {
    const mc_kernel *kernel;
    mc_interner earlier; /* by feature */
    uint32_t *key;
    char *text;
    size_t key_length, key_capacity, length, capacity;
} mc_naming;

mc_status mc_naming_add(mc_naming *name, const char *text, size_t length, mc_context *context);
/* The empty label is written as *. In others, a control character, a space or a sign that names
 * use becomes \xHH, so that different features have different names. */
mc_status mc_naming_add_label(mc_naming *name, uint32_t label, mc_context *context);
/* Adds the texts of some edge labels in brackets, as [a] or [a|b]. */
mc_status mc_naming_add_edge(mc_naming *name, const mc_span *labels, size_t count,
                             mc_context *context);

typedef struct {
    mc_kind kind; /* whose functions are MC_GRAPH_COUNT_FUNCTIONS */
    /* Refuses work past a limit. A graph's counts must add up to less than 2^32. */
    mc_status (*check)(const mc_kernel *kernel, mc_context *context);
    /* Adds each feature of each of the buffer's graphs once, in any order. */
    mc_status (*count)(mc_count_buffer *buffer, mc_context *context);
    /* Ends a name, which begins with the key's first number and a colon. */
    mc_status (*write_name)(mc_naming *name, mc_context *context);
} mc_counting_kind;

extern const mc_counting_kind mc_shortest_paths, mc_weisfeiler_lehman, mc_optimal_assignment;

static inline const mc_counting_kind *mc_counting_kind_of(const mc_kernel *kernel)
{
    return (const mc_counting_kind *)kernel->formula;
}

/* Counts the leaf's graphs, with a dictionary that has begun. Clear the counts even on failure. */
mc_status mc_count_graph_features(const mc_kernel *kernel, mc_graph_counts *counted,
                                  mc_context *context);
void mc_graph_counts_clear(mc_graph_counts *counted);

#define MC_GRAPH_COUNT_FUNCTIONS                                                                   \
    mc_graph_counts_prepare, mc_graph_counts_free, mc_graph_counts_fill, mc_graph_counts_diagonal, \
        mc_graph_counts_features, .factors = mc_graph_counts_factors
mc_status mc_graph_counts_prepare(mc_kernel *kernel, mc_context *context);
void mc_graph_counts_free(void *index);
mc_sparse_factors mc_graph_counts_factors(const mc_kernel *kernel);
mc_status mc_graph_counts_fill(const mc_kernel *kernel, bool scaled, mc_index rows,
                               mc_index columns, gsl_matrix *tile, mc_context *context);
mc_status mc_graph_counts_diagonal(const mc_kernel *kernel, bool scaled, mc_index rows,
                                   double *values, mc_context *context);
mc_status mc_graph_counts_features(const mc_kernel *kernel, mc_feature_list *list,
                                   mc_context *context);

#endif

#include "items/string/kernels/kmers_sum.h"

#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

/* SHAPE_WORK is the fixed cost of a shape, in windows. The sizes are in bytes. */
enum { SHAPE_WORK = 1000, SHAPE_SIZE = 3000, TERM_SIZE = 16, KMER_SIZE = 36, ITEM_SIZE = 24 };
enum { MOST_LISTED = 1000000000 };

/* A layer with its counts. */
typedef struct {
    mc_layer layer;
    size_t first, end;        /* its shapes, among the leaf's */
    uint64_t *squares;        /* of each item's counts */
    mc_counts counts;         /* by the training leaf's numbers */
    mc_sparse_index *columns; /* in a training leaf */
} counted_layer;

typedef struct {
    size_t count;
    counted_layer *layers;
    size_t shapes;
    mc_kmers *kmers; /* for each shape; only a training leaf keeps their numbers */
} kmer_sum;

/* The training leaf's layer that a layer multiplies, or NULL. */
static const counted_layer *partner_layer(const mc_kernel *kernel, const mc_layer *layer)
{
    const kmer_sum *training = mc_column_kernel(kernel)->derived;
    return layer->partner < training->count ? &training->layers[layer->partner] : NULL;
}

typedef struct {
    const mc_kernel *kernel;
    const mc_strings *strings;
    kmer_sum *sum;
    mc_counts *parts; /* for each shape */
} preparation;

mc_status mc_check_kmer_work(double windows, const char *remedy, mc_context *context)
{
    if (windows <= MC_MAX_KMER_WORK)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the kernel would count %.2g k-mers or more, over the limit of %d; %s", windows,
                   MC_MAX_KMER_WORK, remedy);
}

/* Counts the shapes, and fails if their work or memory is over a limit. */
static mc_status check_size(const mc_strings *strings, const mc_layer *layers, size_t count,
                            size_t base, size_t *shapes, const char *remedy, mc_context *context)
{
    const double items = (double)strings->count;
    const bool single = count == 1 && layers->shortest == layers->longest && layers->masked == 0;
    double work = 0;
    double bytes = 0;
    for (const mc_layer *layer = layers; layer < layers + count; layer++)
        for (size_t length = layer->shortest; length <= layer->longest; length++) {
            const double masks = mc_mask_count(length, layer->masked);
            const double windows = (double)mc_total_windows(strings, length);
            const double possible =
                mc_possible_kmers((mc_kmer_shape){length, mc_first_mask(layer->masked), base});
            work += masks * (windows + items + SHAPE_WORK);
            bytes += masks * (SHAPE_SIZE + TERM_SIZE * fmin(windows, possible * items) +
                              KMER_SIZE * fmin(windows, possible) + ITEM_SIZE * items);
            if (!single)
                MC_TRY(mc_check_kmer_work(work, remedy, context));
            *shapes += (size_t)masks;
        }
    if (work > UINT32_MAX)
        return mc_fail(context, MC_BAD_DATA,
                       "the strings have more k-mers than the limit of %u; use less text",
                       UINT32_MAX);
    return single ? MC_OK : mc_require_memory(bytes, "counting the k-mers", remedy, context);
}

static void list_shapes(kmer_sum *sum, mc_layer layer, size_t base)
{
    const size_t first = sum->shapes;
    for (size_t length = layer.shortest; length <= layer.longest; length++) {
        uint64_t mask = mc_first_mask(layer.masked);
        for (size_t left = (size_t)mc_mask_count(length, layer.masked); left > 0; left--) {
            sum->kmers[sum->shapes++].shape = (mc_kmer_shape){length, mask, base, layer.unknown};
            mask = left > 1 ? mc_next_mask(mask) : 0;
        }
    }
    sum->layers[sum->count++] = (counted_layer){layer, first, sum->shapes};
}

/* Counts a shape by the leaf's own numbers, which a bound leaf needs for k(x,x) alone. */
static mc_status learn_shape(void *data, size_t shape, size_t worker, mc_context *context)
{
    (void)worker;
    const preparation *job = data;
    mc_kmers *kmers = &job->sum->kmers[shape];
    if (kmers->shape.unknown == 0)
        MC_TRY(mc_kmers_learn(kmers, kmers->shape, job->strings, &job->parts[shape], context));
    if (job->kernel->training != NULL)
        mc_kmers_clear(kmers);
    return MC_OK;
}

/* Counts a bound leaf's layer by the training leaf's numbers. */
static mc_status find_layer(const preparation *job, counted_layer *layer,
                            const counted_layer *partner, mc_context *context)
{
    const kmer_sum *training = job->kernel->training->derived;
    const mc_kmers *kmers = training->kmers + partner->first;
    const size_t shapes = mc_min(layer->end - layer->first, partner->end - partner->first);
    mc_counts *parts = job->parts + layer->first;
    for (size_t k = 0; k < shapes; k++)
        MC_TRY(mc_kmers_find(&kmers[k], layer->layer.unknown, job->strings, &parts[k], context));
    return mc_counts_join(&layer->counts, parts, shapes, context);
}

static mc_status finish_layer(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const preparation *job = data;
    counted_layer *layer = &job->sum->layers[step];
    mc_counts *parts = job->parts + layer->first;
    const size_t shapes = layer->end - layer->first;
    layer->squares = mc_allocate(job->strings->count, sizeof *layer->squares, context);
    if (layer->squares == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0; k < shapes; k++)
        for (size_t i = 0; i < parts[k].items; i++)
            layer->squares[i] += parts[k].squares[i];
    if (job->kernel->training == NULL) {
        MC_TRY(mc_counts_join(&layer->counts, parts, shapes, context));
        layer->columns = mc_sparse_index_new(&layer->counts, context);
        return layer->columns != NULL ? MC_OK : MC_NO_MEMORY;
    }
    for (size_t k = 0; k < shapes; k++)
        mc_counts_clear(&parts[k]);
    const counted_layer *partner = partner_layer(job->kernel, &layer->layer);
    return partner != NULL ? find_layer(job, layer, partner, context) : MC_OK;
}

/* Each shape is counted on a thread of its own, and then each layer is joined on one. */
static mc_status count_layers(const mc_kernel *kernel, mc_context *context)
{
    kmer_sum *sum = kernel->derived;
    MC_AUTO mc_counts *parts = mc_allocate(sum->shapes, sizeof *parts, context);
    if (parts == NULL)
        return MC_NO_MEMORY;
    preparation job = {kernel, mc_strings_of(kernel), sum, parts};
    mc_status status =
        mc_parallel(&(mc_loop){"counting k-mers", sum->shapes, learn_shape, .data = &job}, context);
    if (status == MC_OK)
        status = mc_parallel(&(mc_loop){NULL, sum->count, finish_layer, .data = &job}, context);
    for (size_t k = 0; k < sum->shapes; k++)
        mc_counts_clear(&parts[k]);
    return status;
}

mc_status mc_kmer_sum_prepare(mc_kernel *kernel, const mc_layer *layers, size_t count, size_t base,
                              const char *remedy, mc_context *context)
{
    size_t shapes = 0;
    MC_TRY(check_size(mc_strings_of(kernel), layers, count, base, &shapes, remedy, context));
    kmer_sum *sum = kernel->derived = mc_allocate(1, sizeof *sum, context);
    if (sum == NULL)
        return MC_NO_MEMORY;
    sum->layers = mc_allocate(count, sizeof *sum->layers, context);
    sum->kmers = mc_allocate(shapes, sizeof *sum->kmers, context);
    if (sum->layers == NULL || sum->kmers == NULL)
        return MC_NO_MEMORY;
    for (size_t l = 0; l < count; l++)
        list_shapes(sum, layers[l], base);
    MC_TRY(count_layers(kernel, context));
    kernel->cost = 0.5;
    for (size_t l = 0; l < count; l++) {
        const counted_layer *partner = partner_layer(kernel, &layers[l]);
        kernel->cost += partner != NULL ? mc_sparse_cost(partner->columns) : 0;
    }
    return MC_OK;
}

void mc_kmer_sum_free(void *index)
{
    kmer_sum *sum = index;
    for (size_t l = 0; l < sum->count; l++) {
        free(sum->layers[l].squares);
        mc_counts_clear(&sum->layers[l].counts);
        mc_sparse_index_free(sum->layers[l].columns);
    }
    for (size_t k = 0; k < sum->shapes; k++)
        mc_kmers_clear(&sum->kmers[k]);
    free(sum->layers);
    free(sum->kmers);
    free(sum);
}

static double weight_of(const counted_layer *layer, bool scaled)
{
    return scaled ? layer->layer.scaled_weight : layer->layer.weight;
}

static void add_weighted(gsl_matrix *tile, double weight, const gsl_matrix *products)
{
    for (size_t i = 0; i < tile->size1; i++)
        for (size_t j = 0; j < tile->size2; j++)
            mc_row(tile, i)[j] += weight * mc_row(products, i)[j];
}

static mc_sparse_factors factors_of(const mc_kernel *kernel, bool scaled)
{
    const kmer_sum *sum = kernel->derived;
    const counted_layer *layer = sum->layers;
    const counted_layer *partner = sum->count == 1 ? partner_layer(kernel, &layer->layer) : NULL;
    return partner != NULL && weight_of(layer, scaled) == 1
               ? (mc_sparse_factors){&layer->counts, partner->columns}
               : (mc_sparse_factors){0};
}

mc_sparse_factors mc_kmer_sum_factors(const mc_kernel *kernel)
{
    return factors_of(kernel, true).rows != NULL ? factors_of(kernel, false)
                                                 : (mc_sparse_factors){0};
}

mc_status mc_kmer_sum_fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                           gsl_matrix *tile, mc_context *context)
{
    const kmer_sum *sum = kernel->derived;
    const mc_sparse_factors factors = factors_of(kernel, scaled);
    if (factors.rows != NULL)
        return mc_sparse_multiply(factors.rows, rows, factors.columns, columns, tile, context);
    MC_AUTO_MATRIX gsl_matrix *products = mc_matrix_new(rows.count, columns.count, context);
    if (products == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows.count; i++)
        memset(mc_row(tile, i), 0, columns.count * sizeof(double));
    for (const counted_layer *layer = sum->layers; layer < sum->layers + sum->count; layer++) {
        const counted_layer *partner = partner_layer(kernel, &layer->layer);
        if (partner == NULL || weight_of(layer, scaled) == 0)
            continue;
        MC_TRY(
            mc_sparse_multiply(&layer->counts, rows, partner->columns, columns, products, context));
        add_weighted(tile, weight_of(layer, scaled), products);
    }
    return MC_OK;
}

mc_status mc_kmer_sum_diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                               mc_context *context)
{
    (void)context;
    const kmer_sum *sum = kernel->derived;
    for (size_t i = 0; i < rows.count; i++) {
        values[i] = 0;
        for (const counted_layer *layer = sum->layers; layer < sum->layers + sum->count; layer++)
            values[i] += weight_of(layer, scaled) * (double)layer->squares[mc_at(rows, i)];
    }
    return MC_OK;
}

mc_status mc_check_kmer_listing(double symbols, mc_context *context)
{
    if (symbols <= MOST_LISTED)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the feature table is too large: its features occur with over %d symbols in "
                   "all; use less text or smaller features",
                   MOST_LISTED);
}

/* The life of an mc_gram, and what it caches: the whole matrix, blocks, or bands of a triangle. */
#include "gram/gram.h"

#include "gram/bands.h"
#include "gram/shared/sharing.h"
#include "kernel/stored/stored.h"

#include <math.h>
#include <stdlib.h>

/* In nanoseconds an entry. Fetching a scattered entry of a large matrix takes about half of it. */
enum { COSTLY = 20 };

/* mc_kernel_cost overstates a cheap entry in a large tile by about this factor. */
enum { TILE_DISCOUNT = 4 };

/* Nanoseconds to touch the memory for an entry for the first time, for plans that cannot measure.
 */
static const double usual_fresh_memory = 12.5;

/* If caching saves so many nanoseconds an entry, the cost of memory is not even measured. */
enum { WORTH_ANY_MEMORY = 30 };

/* What a process holds besides entries: code, stacks, the buffers of BLAS and a modest input. */
enum { PROGRAM_BYTES = 40 << 20 };

/* A block pays if many pairs use it, and if it is not so large that they skip most of it. */
enum { MANY_GROUPS = 5, LARGEST_BLOCK = 2048 };

/* The whole matrix is cached if an entry costs this much, and it fits this share of the budget and
 * these bytes. The rest of the budget is for the solvers' own rows and factors. */
static const struct {
    double least_cost, share, most_bytes;
} policies[] = {
    [MC_READ_PRODUCTS] = {INFINITY}, /* one triangle will do; see bands_that_fit */
    [MC_READ_ROWS] = {COSTLY, 2.0 / 3, INFINITY},
    [MC_READ_FOLDS] = {COSTLY / 2.0, 0.5, INFINITY},
    [MC_READ_ONCE] = {COSTLY, 0.5, 256 << 20},
    [MC_READ_FEW] = {INFINITY},
};

bool mc_is_costly(const mc_kernel *kernel)
{
    return mc_kernel_cost(kernel) >= COSTLY;
}

double mc_gram_allowance(mc_access access, const mc_context *context)
{
    return fmin(policies[access].share * (double)context->memory, policies[access].most_bytes);
}

static bool fits(mc_access access, double bytes, const mc_context *context)
{
    return bytes <= mc_gram_allowance(access, context);
}

static double matrix_bytes(const mc_kernel *kernel)
{
    return (double)kernel->rows * (double)kernel->rows * sizeof(double);
}

bool mc_gram_would_cache(const mc_kernel *kernel, mc_access access, const mc_context *context)
{
    return mc_kernel_stored(kernel) == NULL &&
           mc_kernel_cost(kernel) >= policies[access].least_cost &&
           fits(access, matrix_bytes(kernel), context);
}

/* Frees an mc_gram but for the matrix of its stored copy, if it made one. */
static gsl_matrix *salvage_matrix(mc_gram *gram)
{
    mc_stored *copy = gram != NULL && gram->is_copy ? mc_row_items(gram->kernel) : NULL;
    gsl_matrix *matrix = copy != NULL ? MC_TAKE(copy->values) : NULL;
    mc_gram_free(gram);
    return matrix;
}

mc_gram *mc_gram_reopen(mc_gram *earlier, mc_kernel *kernel, mc_access access, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = salvage_matrix(earlier);
    MC_AUTO_GRAM mc_gram *gram = mc_allocate(1, sizeof *gram, context);
    if (gram == NULL || mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    gram->size = mc_kernel_rows(kernel);
    gram->ranks = 1;
    if (!mc_gram_would_cache(kernel, access, context)) {
        gram->kernel = mc_kernel_retain(kernel);
        return MC_TAKE(gram);
    }
    const mc_index all = mc_range(0, gram->size);
    if (matrix == NULL)
        matrix = mc_matrix_new(gram->size, gram->size, context);
    if (matrix == NULL || mc_kernel_fill_all(kernel, all, all, matrix, context) != MC_OK)
        return NULL;
    gram->kernel = mc_stored_new(MC_TAKE(matrix), NULL, context);
    if (gram->kernel == NULL || mc_kernel_prepare(gram->kernel, context) != MC_OK)
        return NULL;
    gram->is_copy = true;
    gram->reserved = mc_budget_reserve(matrix_bytes(kernel), context);
    return MC_TAKE(gram);
}

mc_gram *mc_gram_open(mc_kernel *kernel, mc_access access, mc_context *context)
{
    return mc_gram_reopen(NULL, kernel, access, context);
}

void mc_gram_free(mc_gram *gram)
{
    if (gram == NULL)
        return;
    if (gram->sharing != NULL)
        gram->sharing->holds_bands = false;
    mc_budget_release(&gram->reserved);
    mc_kernel_release(gram->kernel);
    free(gram->means);
    free(gram->cache);
    free(gram->blocks);
    free(gram);
}

void mc_free_gram_variable(mc_gram **variable)
{
    mc_gram_free(*variable);
}

mc_status mc_gram_cache_blocks(mc_gram *gram, const size_t *members, const size_t *starts,
                               size_t groups, mc_context *context)
{
    size_t entries = 0, largest = 0;
    for (size_t g = 0; g < groups; g++) {
        const size_t count = starts[g + 1] - starts[g];
        entries += count * count;
        largest = mc_max(largest, count);
    }
    /* A costly kernel is cached whole, here or by each row cache. */
    const double bytes = (double)entries * sizeof(double);
    if (gram->reserved.bytes > 0 || mc_is_costly(gram->kernel) || groups < MANY_GROUPS ||
        largest > LARGEST_BLOCK || !fits(MC_READ_ROWS, bytes, context))
        return MC_OK;
    double *next = gram->cache = mc_allocate_raw(entries, sizeof *next, context);
    gram->blocks = mc_allocate(groups, sizeof *gram->blocks, context);
    if (next == NULL || gram->blocks == NULL)
        return MC_NO_MEMORY;
    gram->reserved = mc_budget_reserve(bytes, context);
    for (size_t g = 0; g < groups; g++) {
        const mc_index group = mc_list(members + starts[g], starts[g + 1] - starts[g]);
        gram->blocks[g] = mc_view(next, group.count, group.count);
        MC_TRY(mc_kernel_fill_all(gram->kernel, group, group, &gram->blocks[g], context));
        next += group.count * group.count;
    }
    return MC_OK;
}

double mc_gram_budget(const mc_context *context)
{
    const double memory = (double)context->memory;
    return memory - fmax(memory / 10, fmin(memory / 2, PROGRAM_BYTES));
}

/* How many of the first bands fit beside the spare bytes. */
static size_t bands_that_fit(const mc_gram *gram, size_t bands, double spare_bytes,
                             const mc_context *context)
{
    const double capacity = (mc_gram_budget(context) - spare_bytes) / sizeof(double);
    while (bands > 0 && (double)mc_gram_entries_before(gram, bands) > capacity)
        bands--;
    return bands;
}

size_t mc_uncached_passes(const mc_kernel *kernel)
{
    return (size_t)(usual_fresh_memory * TILE_DISCOUNT / fmax(mc_kernel_cost(kernel), 1));
}

mc_status mc_gram_allocate_bands(mc_gram *gram, double spare_bytes, mc_context *context)
{
    if (mc_kernel_stored(gram->kernel) == NULL)
        gram->cached_bands = bands_that_fit(gram, mc_gram_own_bands(gram), spare_bytes, context);
    gram->cache =
        mc_allocate_raw(mc_gram_entries_before(gram, gram->cached_bands), sizeof(double), context);
    return gram->cache != NULL ? MC_OK : context->status;
}

/* Once the expected passes are mostly made, as many again as have been made are taken to remain. */
mc_status mc_gram_claim_bands(mc_gram *gram, mc_context *context)
{
    const size_t entries = mc_gram_entries_before(gram, gram->cached_bands);
    const double made = (double)gram->passes,
                 left = fmax((double)gram->expected_passes - made, made);
    const double worth = left * mc_kernel_cost(gram->kernel) / TILE_DISCOUNT;
    if (worth >= WORTH_ANY_MEMORY)
        gram->touched.entries = entries;
    MC_TRY(mc_touch_while_cheap(gram->cache, entries, worth, &gram->touched, context));
    while (gram->filled_bands < gram->cached_bands &&
           mc_gram_entries_before(gram, gram->filled_bands + 1) <= gram->touched.entries)
        gram->filled_bands++;
    return MC_OK;
}

void mc_gram_spare(mc_gram *gram, double spare_bytes, const mc_context *context)
{
    const size_t bands = bands_that_fit(gram, gram->cached_bands, spare_bytes, context);
    if (bands == gram->cached_bands)
        return;
    double *shrunk =
        realloc(gram->cache, mc_max(mc_gram_entries_before(gram, bands), 1) * sizeof(double));
    if (shrunk == NULL)
        free(gram->cache);
    gram->cache = shrunk;
    gram->cached_bands = shrunk != NULL ? bands : 0;
    gram->filled_bands = mc_min(gram->filled_bands, gram->cached_bands);
}

double mc_gram_recomputing_cost(const mc_gram *gram)
{
    const double all = (double)mc_gram_entries_before(gram, mc_gram_own_bands(gram));
    if (mc_kernel_stored(gram->kernel) != NULL || all == 0)
        return 0;
    return mc_kernel_cost(gram->kernel) *
           (1 - (double)mc_gram_entries_before(gram, gram->cached_bands) / all);
}

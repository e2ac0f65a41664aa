#include "method/near/pairs.h"

#include "base/parallel.h"
#include "method/near/offer.h"

#include <math.h>
#include <pthread.h>

enum { GROUP = MC_OFFER_GROUP };

/* Dense items are computed fastest in a squarish tile. An index looks up each row's features once
 * for each tile, so there it is wide. The heights are multiples of GROUP. */
typedef struct {
    size_t height, width;
} tile_shape;
static const tile_shape dense_shape = {128, 512}, indexed_shape = {32, 16384};

typedef struct {
    const mc_kernel *kernel;
    mc_best *best;
    tile_shape shape;
    size_t bands;           /* of rows */
    gsl_matrix *tiles;      /* a row for each worker */
    pthread_mutex_t *locks; /* one for the heaps of each GROUP items */
} search;

static void offer_rows(const search *job, size_t first_row, size_t first_column,
                       const gsl_matrix *tile)
{
    for (size_t group = 0; group < tile->size1; group += GROUP) {
        pthread_mutex_t *lock = &job->locks[(first_row + group) / GROUP];
        pthread_mutex_lock(lock);
        for (size_t i = group; i < mc_min(group + GROUP, tile->size1); i++)
            mc_offer_row(job->best, first_row + i, first_column, mc_row(tile, i), tile->size2);
        pthread_mutex_unlock(lock);
    }
}

static void offer_mirror_images(const search *job, size_t first_row, size_t first_column,
                                const gsl_matrix *tile)
{
    for (size_t j = 0; j < tile->size2; j += GROUP) {
        const gsl_matrix part = mc_part(tile, 0, j, tile->size1, mc_min(GROUP, tile->size2 - j));
        pthread_mutex_t *lock = &job->locks[(first_column + j) / GROUP];
        pthread_mutex_lock(lock);
        mc_offer_columns(job->best, first_column + j, first_row, &part);
        pthread_mutex_unlock(lock);
    }
}

/* Of a training kernel's tile on the diagonal, only what lies below the diagonal counts. */
static mc_status search_tile(const search *job, mc_index rows, mc_index columns, size_t worker,
                             mc_context *context)
{
    const bool mirrored = !mc_kernel_is_bound(job->kernel);
    gsl_matrix tile = mc_view(mc_row(job->tiles, worker), rows.count, columns.count);
    MC_TRY(mc_kernel_fill(job->kernel, rows, columns, &tile, context));
    for (size_t i = 0; mirrored && rows.first == columns.first && i < rows.count; i++)
        for (size_t j = i; j < columns.count; j++)
            mc_row(&tile, i)[j] = -INFINITY;
    offer_rows(job, rows.first, columns.first, &tile);
    if (mirrored)
        offer_mirror_images(job, rows.first, columns.first, &tile);
    return MC_OK;
}

/* The tiles on the diagonal come first: in a sorted file they have the best neighbours, and the
 * heaps then seldom change. The others go by blocks of columns, whose items stay in the cache. */
static mc_status search_step(void *data, size_t step, size_t worker, mc_context *context)
{
    const search *job = data;
    const size_t band = step % job->bands, pass = step / job->bands;
    const size_t height = job->shape.height, width = job->shape.width;
    const mc_index rows = mc_slice(mc_range(0, job->best->items), band * height, height);
    const bool mirrored = !mc_kernel_is_bound(job->kernel);
    if (pass == 0)
        return mirrored ? search_tile(job, rows, rows, worker, context) : MC_OK;
    const mc_index columns = mc_range(0, mirrored ? rows.first : mc_kernel_columns(job->kernel));
    const size_t first = (pass - 1) * width;
    return first < columns.count
               ? search_tile(job, rows, mc_slice(columns, first, width), worker, context)
               : MC_OK;
}

mc_status mc_search_all_pairs(const mc_kernel *kernel, mc_best *best, mc_context *context)
{
    const tile_shape shape = mc_kernel_is_dense(kernel) ? dense_shape : indexed_shape;
    const size_t bands = mc_parts(best->items, shape.height), groups = mc_parts(best->items, GROUP);
    const size_t columns = mc_kernel_columns(kernel), passes = 1 + mc_parts(columns, shape.width);
    MC_AUTO_MATRIX gsl_matrix *tiles =
        mc_matrix_new(context->threads,
                      mc_min(shape.height, best->items) * mc_min(shape.width, columns), context);
    MC_AUTO pthread_mutex_t *locks = mc_allocate_raw(groups, sizeof(pthread_mutex_t), context);
    if (tiles == NULL || locks == NULL)
        return MC_NO_MEMORY;
    for (size_t g = 0; g < groups; g++)
        pthread_mutex_init(&locks[g], NULL);
    search job = {kernel, best, shape, bands, tiles, locks};
    const mc_status status = mc_parallel(
        &(mc_loop){"finding neighbours", bands * passes, search_step, .data = &job}, context);
    for (size_t g = 0; g < groups; g++)
        pthread_mutex_destroy(&locks[g]);
    return status;
}

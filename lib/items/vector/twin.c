#include "items/vector/twin.h"

#include "base/array.h"
#include "base/parallel.h"
#include "items/vector/rows/shares.h"
#include "items/vector/rows/single_pairs.h"
#include "items/vector/vector.h"

#include <float.h>
#include <stdlib.h>

/* So many columns of a tile are shaped while they are still in the cache. */
enum { BLOCK_COLUMNS = 256 };

/* Coordinates beyond these sizes would overflow or underflow a float as they are squared. */
static const double LEAST_SIZE = 1e-12, MOST_SIZE = 1e12;

typedef struct {
    gsl_matrix_float rows;
    float *panels;  /* of a training twin, as is the next */
    double *origin; /* what was taken from each row: for a distance the mean, else zeros */
    double largest; /* the greatest size of a coordinate */
} twin_state;

static void clear(void *state)
{
    twin_state *own = state;
    free(own->rows.data);
    free(own->panels);
    free(own->origin);
}

static void shape(const mc_kernel *twin, float *values, size_t count)
{
    const mc_vector_kind *kind = mc_vector_kind_of(twin);
    if (kind->takes_root)
        mc_single_sqrt(values, count);
    if (kind->shape_single != NULL) {
        kind->shape_single(values, count, twin->parameters);
    } else if (kind->shape != NULL) {
        double wide[BLOCK_COLUMNS];
        mc_widen(values, wide, count);
        kind->shape(wide, count, twin->parameters);
        mc_narrow(wide, values, count);
    }
}

static void fill_block(const mc_kernel *twin, const mc_kernel *other, mc_index rows,
                       mc_index columns, gsl_matrix_float *block)
{
    const twin_state *own = twin->state, *theirs = other->state;
    mc_measure_single_pairs(mc_vector_kind_of(twin)->measure, (mc_single_vectors){&own->rows, rows},
                            (mc_single_vectors){&theirs->rows, columns, theirs->panels}, block);
    for (size_t i = 0; i < rows.count; i++)
        shape(twin, mc_single_row(block, i), columns.count);
}

static mc_status fill_single(const mc_kernel *twin, mc_index rows, mc_index columns,
                             gsl_matrix_float *tile, mc_context *context)
{
    (void)context;
    for (size_t j = 0; j < columns.count; j += BLOCK_COLUMNS) {
        const mc_index across = mc_slice(columns, j, BLOCK_COLUMNS);
        gsl_matrix_float block = mc_single_part(tile, 0, j, rows.count, across.count);
        fill_block(twin, mc_column_kernel(twin), rows, across, &block);
    }
    return MC_OK;
}

static mc_status fill(const mc_kernel *twin, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    MC_AUTO float *values =
        mc_allocate_raw(rows.count * mc_min(BLOCK_COLUMNS, columns.count), sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < columns.count; j += BLOCK_COLUMNS) {
        const mc_index across = mc_slice(columns, j, BLOCK_COLUMNS);
        gsl_matrix_float block = mc_single_view(values, rows.count, across.count);
        fill_block(twin, mc_column_kernel(twin), rows, across, &block);
        for (size_t i = 0; i < rows.count; i++)
            mc_widen(mc_single_row(&block, i), mc_row(tile, i) + j, across.count);
    }
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *twin, mc_index rows, double *values, mc_context *context)
{
    (void)context;
    for (size_t i = 0; i < rows.count; i++) {
        float value;
        gsl_matrix_float entry = mc_single_view(&value, 1, 1);
        fill_block(twin, twin, mc_slice(rows, i, 1), mc_slice(rows, i, 1), &entry);
        values[i] = value;
    }
    return MC_OK;
}

/* Rounding moves each coordinate by a share of its size. A sum of squares, in whatever order, is
 * then off by that share for each term and for a few steps more, or by what underflows. */
static double bound_error(const mc_kernel *twin)
{
    const mc_vector_kind *kind = mc_vector_kind_of(twin);
    const twin_state *state = twin->state;
    const double width = (double)state->rows.size2, share = 1.01 * FLT_EPSILON / 2;
    if (kind->single_error == NULL || twin->training != NULL || share * width > 0.01)
        return INFINITY;
    return kind->single_error(twin->parameters,
                              sqrt(width) * (2 * share * state->largest + sqrtf(FLT_MIN)),
                              share * (width + 8));
}

static const mc_kernel_type twin_type = {
    .name = "single",
    .state_size = sizeof(twin_state),
    .fill = fill,
    .diagonal = diagonal,
    .fill_single = fill_single,
    .single_error = bound_error,
    .overflow_remedy = "scale the columns, as kgram -S does, or do without --single",
    .clear = clear,
};

static double *find_origin(const mc_kernel *training, mc_context *context)
{
    const gsl_matrix *rows = mc_term_rows(training, 0)->dense;
    double *origin = mc_allocate(rows->size2, sizeof *origin, context);
    if (origin == NULL || !mc_is_distance(mc_vector_kind_of(training)->measure))
        return origin;
    for (size_t i = 0; i < rows->size1; i++)
        for (size_t j = 0; j < rows->size2; j++)
            origin[j] += mc_row(rows, i)[j];
    mc_array_affine(origin, rows->size2, 1 / (double)rows->size1, 0);
    return origin;
}

enum { STEP_ROWS = 32 * MC_SINGLE_PANEL };

typedef struct {
    const twin_state *state;
    const gsl_matrix *rows;
    const double *origin;
    double *reaches; /* for each row */
} rounding;

static mc_status round_some_rows(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const rounding *job = data;
    const size_t first = step * STEP_ROWS, width = job->rows->size2;
    const gsl_matrix_float part = mc_single_part(
        &job->state->rows, first, 0, mc_min(STEP_ROWS, job->rows->size1 - first), width);
    MC_AUTO double *moved = mc_allocate_raw(width, sizeof *moved, context);
    if (moved == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < part.size1; i++) {
        for (size_t j = 0; j < width; j++)
            moved[j] = mc_row(job->rows, first + i)[j] - job->origin[j];
        job->reaches[first + i] = mc_array_largest(moved, width);
        mc_narrow(moved, mc_single_row(&part, i), width);
    }
    if (job->state->panels != NULL)
        mc_pack_single_panels(&part, job->state->panels + first * width);
    return MC_OK;
}

/* It also packs them, if the state has memory for panels. */
static mc_status round_rows(mc_kernel *twin, const gsl_matrix *rows, const double *origin,
                            mc_context *context)
{
    const size_t steps = mc_parts(rows->size1, STEP_ROWS);
    twin_state *state = twin->state;
    twin->per_item = mc_matrix_new(rows->size1, 1, context);
    float *values = mc_allocate_raw(rows->size1 * rows->size2, sizeof *values, context);
    state->rows = mc_single_view(values, rows->size1, rows->size2);
    if (twin->per_item == NULL || values == NULL)
        return MC_NO_MEMORY;
    rounding job = {state, rows, origin, twin->per_item->data};
    MC_TRY(mc_parallel(&(mc_loop){NULL, steps, round_some_rows, .data = &job}, context));
    state->largest = mc_array_largest(job.reaches, rows->size1);
    return MC_OK;
}

static mc_kernel *new_twin(const mc_kernel *leaf, mc_kernel *training, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *twin = mc_leaf_copy(&twin_type, leaf, training, context);
    if (twin == NULL)
        return NULL;
    twin_state *state = twin->state;
    twin->cost = leaf->cost / 2;
    const gsl_matrix *rows = mc_term_rows(leaf, 0)->dense;
    if (training == NULL) {
        state->origin = find_origin(leaf, context);
        state->panels = mc_allocate_raw(mc_parts(rows->size1, MC_SINGLE_PANEL) * MC_SINGLE_PANEL,
                                        rows->size2 * sizeof(float), context);
        if (state->origin == NULL || state->panels == NULL)
            return NULL;
    }
    const twin_state *of_training = mc_column_state(twin);
    if (round_rows(twin, rows, of_training->origin, context) != MC_OK)
        return NULL;
    return MC_TAKE(twin);
}

static bool is_plainly_dense(const mc_kernel *leaf, size_t width)
{
    const mc_vector_rows *rows = mc_term_rows(leaf, 0);
    return rows->dense->size2 == width && rows->categories == 0 && !mc_is_sparse(rows);
}

static double largest_coordinate(const mc_kernel *twin)
{
    return ((const twin_state *)twin->state)->largest;
}

mc_kernel *mc_vector_twin(mc_kernel *leaf, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    const mc_kernel *training = mc_column_kernel(leaf);
    const size_t width = mc_term_rows(training, 0)->dense->size2;
    if (kind->fill != NULL || !mc_has_single_loop(kind->measure) || width == 0 ||
        !is_plainly_dense(training, width) || !is_plainly_dense(leaf, width))
        return mc_kernel_retain(leaf);
    MC_AUTO_KERNEL mc_kernel *columns = new_twin(training, NULL, context);
    MC_AUTO_KERNEL mc_kernel *twin = columns != NULL && leaf != training
                                         ? new_twin(leaf, columns, context)
                                         : mc_kernel_retain(columns);
    if (columns == NULL || twin == NULL)
        return NULL;
    const bool in_range = largest_coordinate(columns) >= LEAST_SIZE &&
                          fmax(largest_coordinate(columns), largest_coordinate(twin)) <= MOST_SIZE;
    return mc_kernel_retain(in_range ? twin : leaf);
}

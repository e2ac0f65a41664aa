/* k(x,z) - m(x) - m(z) + M, where m(x) is the mean of k(x,t) over the training items t, and M the
 * mean of their m. Finding them takes a pass over the matrix, so it waits until they are needed. */
#include "base/array.h"
#include "base/parallel.h"
#include "kernel/nodes.h"

enum { BAND = 24, STRETCH = 2048 };

typedef struct {
    gsl_matrix *means; /* of the rows; NULL until prepared or loaded */
    double mean_of_means;
} centre;

typedef struct {
    const mc_kernel *kernel;
    double *means;
} averaging;

/* Each row is added up in the same order whatever the threads, so the means repeat exactly. */
static mc_status average_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const averaging *job = data;
    const mc_index rows = mc_slice(mc_range(0, job->kernel->rows), step * BAND, BAND);
    const mc_index all = mc_range(0, job->kernel->columns);
    MC_AUTO double *room =
        mc_allocate_raw(BAND * mc_min(STRETCH, all.count), sizeof *room, context);
    if (room == NULL)
        return MC_NO_MEMORY;
    double sums[BAND] = {0};
    for (size_t j = 0; j < all.count; j += STRETCH) {
        const mc_index columns = mc_slice(all, j, STRETCH);
        gsl_matrix tile = mc_view(room, rows.count, columns.count);
        MC_TRY(mc_kernel_fill(job->kernel, rows, columns, &tile, context));
        for (size_t i = 0; i < rows.count; i++)
            sums[i] += mc_array_sum(mc_row(&tile, i), columns.count);
    }
    for (size_t i = 0; i < rows.count; i++)
        job->means[rows.first + i] = sums[i] / (double)all.count;
    return MC_OK;
}

static mc_status prepare(mc_kernel *node, mc_context *context)
{
    centre *self = node->state;
    if (node->training != NULL)
        MC_TRY(mc_kernel_prepare(node->training, context));
    if (self->means == NULL) {
        MC_AUTO_MATRIX gsl_matrix *means = mc_matrix_new(node->rows, 1, context);
        if (means == NULL)
            return MC_NO_MEMORY;
        averaging job = {node->operands[0], means->data};
        const mc_loop loop = {"centring", mc_parts(node->rows, BAND), average_band, .data = &job};
        MC_TRY(mc_parallel(&loop, context));
        self->means = MC_TAKE(means);
    }
    const centre *training = mc_column_state(node);
    self->mean_of_means =
        mc_array_sum(training->means->data, node->columns) / (double)node->columns;
    return MC_OK;
}

static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    const centre *self = node->state;
    const centre *training = mc_column_state(node);
    const double mean_of_means = self->mean_of_means;
    MC_AUTO double *column_means = mc_gather(training->means->data, columns, context);
    if (column_means == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++) {
        const double mean = self->means->data[mc_at(rows, i)];
        double *row = mc_row(tile, i);
        for (size_t j = 0; j < columns.count; j++)
            row[j] = row[j] - (mean + column_means[j]) + mean_of_means;
    }
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *node, mc_index rows, double *values, mc_context *context)
{
    const centre *self = node->state;
    MC_TRY(mc_diagonal_of_operand(node, 0, rows, values, context));
    for (size_t i = 0; i < rows.count; i++)
        values[i] = values[i] - 2 * self->means->data[mc_at(rows, i)] + self->mean_of_means;
    return MC_OK;
}

static void save(const mc_kernel *node, mc_encoder *encoder)
{
    mc_put_matrix(encoder, ((const centre *)node->state)->means);
}

static void load(mc_kernel *node, mc_decoder *decoder)
{
    centre *self = node->state;
    self->means = mc_get_matrix(decoder);
    mc_expect(decoder, self->means == NULL || mc_has_shape(self->means, node->rows, 1));
}

static void clear(void *state)
{
    gsl_matrix_free(((centre *)state)->means);
}

const mc_kernel_type mc_center_type = {
    .name = "center",
    .arity = 1,
    .state_size = sizeof(centre),
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .save = save,
    .load = load,
    .clear = clear,
};

mc_kernel *mc_kernel_center(mc_kernel *kernel, mc_context *context)
{
    if (kernel->type == &mc_center_type)
        return mc_kernel_retain(kernel);
    return mc_node_new(&mc_center_type, kernel, NULL, 0, context);
}

mc_kernel *mc_kernel_uncentered(mc_kernel *kernel)
{
    while (kernel->type == &mc_center_type)
        kernel = kernel->operands[0];
    return kernel;
}

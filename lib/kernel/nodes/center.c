/* k(x,z) - m(x) - m(z) + M, where m(x) is the mean of k(x,t) over the training items t, and M the
 * mean of their m. Finding them takes a pass over the matrix, so it waits until they are needed.
 * A low-rank method cannot afford that pass, and has the means taken over a few anchor items. */
#include "base/array.h"
#include "base/random.h"
#include "kernel/core/copies.h"
#include "kernel/nodes/nodes.h"

#include <stdlib.h>

/* The node's per_item is m, once it is prepared or loaded. */
typedef struct {
    double mean_of_means;
    size_t *anchors; /* NULL if all items count, and in a bound node */
    size_t anchor_count;
} centre;

static mc_index anchors_of(const mc_kernel *node)
{
    const centre *training = mc_column_state(node);
    return training->anchors != NULL ? mc_list(training->anchors, training->anchor_count)
                                     : mc_range(0, node->columns);
}

static mc_status set_anchors(mc_kernel *node, mc_index anchors, mc_context *context)
{
    centre *self = node->state;
    self->anchor_count = anchors.count;
    self->anchors = mc_index_list(anchors, context);
    return self->anchors != NULL ? MC_OK : MC_NO_MEMORY;
}

static mc_status prepare(mc_kernel *node, mc_context *context)
{
    centre *self = node->state;
    if (node->per_item == NULL) {
        MC_AUTO_MATRIX gsl_matrix *means = mc_matrix_new(node->rows, 1, context);
        if (means == NULL)
            return MC_NO_MEMORY;
        MC_TRY(
            mc_kernel_row_means(node->operands[0], anchors_of(node), means->data, NULL, context));
        node->per_item = MC_TAKE(means);
    }
    const mc_index anchors = anchors_of(node);
    MC_AUTO double *means = mc_gather(mc_column_kernel(node)->per_item->data, anchors, context);
    if (means == NULL)
        return MC_NO_MEMORY;
    self->mean_of_means = mc_array_sum(means, anchors.count) / (double)anchors.count;
    return MC_OK;
}

static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    const centre *self = node->state;
    const double mean_of_means = self->mean_of_means;
    MC_AUTO double *column_means =
        mc_gather(mc_column_kernel(node)->per_item->data, columns, context);
    if (column_means == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++) {
        const double mean = node->per_item->data[mc_at(rows, i)];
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
        values[i] = values[i] - 2 * node->per_item->data[mc_at(rows, i)] + self->mean_of_means;
    return MC_OK;
}

static bool needs_all_items(const mc_kernel *node)
{
    return ((const centre *)node->state)->anchors == NULL;
}

static mc_status pick(mc_kernel *picked, const mc_kernel *node, mc_index items, mc_context *context)
{
    centre *self = picked->state;
    const mc_index anchors = anchors_of(node);
    self->anchor_count = anchors.count;
    self->anchors = mc_allocate(anchors.count, sizeof *self->anchors, context);
    if (self->anchors == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < anchors.count; i++)
        while (mc_at(items, self->anchors[i]) != mc_at(anchors, i))
            if (++self->anchors[i] == items.count)
                return mc_fail(context, MC_BAD_USAGE,
                               "the picked items lack an anchor of centring");
    return MC_OK;
}

static mc_status copy(mc_kernel *copied, const mc_kernel *node, mc_context *context)
{
    return needs_all_items(node) ? MC_OK : set_anchors(copied, anchors_of(node), context);
}

static void save(const mc_kernel *node, mc_encoder *encoder)
{
    const centre *self = node->state;
    mc_put_matrix(encoder, node->per_item);
    mc_put_size(encoder, self->anchor_count);
    mc_put_array(encoder, self->anchors, self->anchor_count, sizeof *self->anchors);
}

static void load(mc_kernel *node, mc_decoder *decoder)
{
    centre *self = node->state;
    node->per_item = mc_get_matrix(decoder);
    mc_expect(decoder, node->per_item == NULL || mc_has_shape(node->per_item, node->rows, 1));
    self->anchor_count = mc_get_size(decoder, node->rows);
    if (self->anchor_count > 0)
        self->anchors = mc_get_array(decoder, self->anchor_count, sizeof *self->anchors);
    for (size_t i = 0; self->anchors != NULL && i < self->anchor_count; i++)
        mc_expect(decoder, self->anchors[i] < node->rows);
}

static void clear(void *state)
{
    free(((centre *)state)->anchors);
}

const mc_kernel_type mc_center_type = {
    .name = "center",
    .arity = 1,
    .state_size = sizeof(centre),
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .chain = mc_chain_linear,
    .copy = copy,
    .pick = pick,
    .needs_all_items = needs_all_items,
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

mc_kernel *mc_kernel_center_on(mc_kernel *kernel, mc_index anchors, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *node = mc_node_new(&mc_center_type, kernel, NULL, 0, context);
    return node != NULL && set_anchors(node, anchors, context) == MC_OK ? MC_TAKE(node) : NULL;
}

mc_index mc_kernel_anchors(const mc_kernel *kernel)
{
    mc_index most = kernel->type == &mc_center_type ? anchors_of(kernel) : mc_range(0, 0);
    for (size_t i = 0; i < kernel->type->arity; i++) {
        const mc_index inner = mc_kernel_anchors(kernel->operands[i]);
        most = inner.count > most.count ? inner : most;
    }
    return most;
}

static bool centers_on_all(const mc_kernel *kernel)
{
    bool found = kernel->type == &mc_center_type && needs_all_items(kernel);
    for (size_t i = 0; i < kernel->type->arity && !found; i++)
        found = centers_on_all(kernel->operands[i]);
    return found;
}

/* The result is borrowed. */
static mc_kernel *rebuild(mc_copies *copies, mc_kernel *node, mc_index anchors, mc_context *context)
{
    if (node == NULL || !centers_on_all(node))
        return node;
    if (mc_copy_of(copies, node) != NULL)
        return mc_copy_of(copies, node);
    mc_kernel *first = rebuild(copies, node->operands[0], anchors, context);
    mc_kernel *second = rebuild(copies, node->operands[1], anchors, context);
    return mc_keep_copy(copies, node,
                        node->type == &mc_center_type ? mc_kernel_center_on(first, anchors, context)
                                                      : mc_node_like(node, first, second, context),
                        context);
}

mc_kernel *mc_kernel_sample_centers(mc_kernel *kernel, size_t rank, mc_context *context)
{
    enum { LEAST_ANCHORS = 1000 };
    const size_t count = mc_min(kernel->rows, mc_max(rank, LEAST_ANCHORS));
    MC_AUTO size_t *anchors = mc_random_sample(kernel->rows, count, context);
    MC_AUTO_COPIES mc_copies copies = {0};
    return anchors != NULL
               ? mc_kernel_retain(rebuild(&copies, kernel, mc_list(anchors, count), context))
               : NULL;
}

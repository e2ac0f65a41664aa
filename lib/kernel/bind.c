#include "kernel/bind.h"

#include "kernel/nodes.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    mc_kernel *leaf;
    mc_source *twin; /* if it shares another input's source */
    void *reader;
    mc_kernel *batch;
} input;

struct mc_binder {
    mc_kernel *training;
    size_t done;
    size_t count;
    input inputs[];
};

static input *input_of(mc_binder *binder, const mc_kernel *leaf)
{
    for (size_t i = 0; i < binder->count; i++)
        if (binder->inputs[i].leaf == leaf)
            return &binder->inputs[i];
    return NULL;
}

/* The outermost input node with the least number above the given one, or NULL. */
static mc_kernel *next_marked(mc_kernel *node, double after)
{
    if (node->type == &mc_input_type)
        return node->number > after ? node : NULL;
    mc_kernel *least = NULL;
    for (size_t i = 0; i < node->type->arity; i++) {
        mc_kernel *found = next_marked(node->operands[i], after);
        if (found != NULL && (least == NULL || found->number < least->number))
            least = found;
    }
    return least;
}

static void list_unmarked(mc_binder *binder, mc_kernel *node)
{
    if (node->type->reader != NULL && input_of(binder, node) == NULL)
        binder->inputs[binder->count++].leaf = node;
    for (size_t i = 0; i < node->type->arity; i++)
        list_unmarked(binder, node->operands[i]);
}

/* Lists each leaf that reads items once, in the order of the files that it was composed from. */
static void list_inputs(mc_binder *binder, mc_kernel *node)
{
    mc_kernel *marked = next_marked(node, -INFINITY);
    for (; marked != NULL; marked = next_marked(node, marked->number))
        list_inputs(binder, marked->operands[0]);
    list_unmarked(binder, node);
}

void mc_close_binder_variable(mc_binder **variable)
{
    mc_binder *binder = *variable;
    for (size_t i = 0; binder != NULL && i < binder->count; i++) {
        input *each = &binder->inputs[i];
        mc_kernel_release(each->batch);
        if (each->reader != NULL)
            each->leaf->type->reader->close(each->reader);
        mc_source_close(each->twin);
    }
    free(binder);
}

static mc_status open_readers(mc_binder *binder, mc_source *const *sources, size_t count,
                              mc_context *context)
{
    if (binder->count == 0 || binder->training->training != NULL)
        return mc_fail(context, MC_BAD_DATA, "this kernel takes no new items");
    if (count != 1 && count != binder->count)
        return mc_fail(context, MC_BAD_USAGE, "the kernel has %zu input%s, but %zu files are given",
                       binder->count, mc_plural(binder->count), count);
    for (size_t i = count; i < binder->count; i++) {
        binder->inputs[i].twin = mc_source_twin(sources[0], context);
        if (binder->inputs[i].twin == NULL)
            return MC_NO_MEMORY;
    }
    for (size_t i = 0; i < binder->count; i++) {
        input *each = &binder->inputs[i];
        each->reader = each->leaf->type->reader->open(each->leaf,
                                                      i < count ? sources[i] : each->twin, context);
        if (each->reader == NULL)
            return context->status;
    }
    return MC_OK;
}

mc_binder *mc_binder_open(mc_kernel *training, mc_source *const *sources, size_t count,
                          mc_context *context)
{
    MC_AUTO_BINDER mc_binder *binder =
        mc_allocate(1, sizeof *binder + training->nodes * sizeof(input), context);
    if (binder == NULL)
        return NULL;
    binder->training = training;
    list_inputs(binder, training);
    return open_readers(binder, sources, count, context) == MC_OK ? MC_TAKE(binder) : NULL;
}

/* The same tree over the current batches, each node bound to the one that it copies. */
static mc_kernel *bind_node(mc_binder *binder, mc_kernel *node, mc_context *context)
{
    if (node->type->arity == 0) {
        const input *own = input_of(binder, node);
        return own != NULL ? mc_kernel_retain(own->batch)
                           : mc_leaf_new(node->type, binder->inputs[0].batch->rows, node, context);
    }
    MC_AUTO_KERNEL mc_kernel *first = bind_node(binder, node->operands[0], context);
    MC_AUTO_KERNEL mc_kernel *second = NULL;
    if (first != NULL && node->type->arity == 2)
        second = bind_node(binder, node->operands[1], context);
    if (first == NULL || (node->type->arity == 2 && second == NULL))
        return NULL;
    return mc_node_bound(node->type, first, second, node->number, node, context);
}

mc_status mc_binder_next(mc_binder *binder, size_t limit, mc_kernel **bound, mc_context *context)
{
    *bound = NULL;
    for (size_t i = 0; i < binder->count; i++) {
        input *each = &binder->inputs[i];
        mc_kernel_release(each->batch);
        each->batch = each->leaf->type->reader->next(each->reader, limit, context);
        if (each->batch == NULL)
            return context->status;
        each->batch->skipped = binder->done;
        const size_t rows = binder->inputs[0].batch->rows;
        if (each->batch->rows != rows)
            return mc_fail(context, MC_BAD_DATA,
                           "inputs 1 and %zu have different numbers of items: one ends after %zu",
                           i + 1, binder->done + mc_min(rows, each->batch->rows));
    }
    if (binder->inputs[0].batch->rows == 0)
        return MC_OK;
    binder->done += binder->inputs[0].batch->rows;
    *bound = bind_node(binder, binder->training, context);
    return *bound != NULL ? MC_OK : context->status;
}

size_t mc_binder_batch(const mc_binder *binder, const mc_context *context)
{
    enum { ITEMS = 4096, STORED_ENTRIES = 1 << 22 };
    for (size_t i = 0; i < binder->count; i++)
        if (binder->inputs[i].leaf->type == &mc_stored_type)
            return mc_min(ITEMS, mc_parts(STORED_ENTRIES, binder->training->rows));
    return mc_max(ITEMS, 256 * context->threads);
}

mc_kernel *mc_kernel_bind(mc_kernel *training, mc_source *items, mc_context *context)
{
    MC_AUTO_BINDER mc_binder *binder = mc_binder_open(training, &items, 1, context);
    mc_kernel *bound = NULL;
    if (binder != NULL && mc_binder_next(binder, SIZE_MAX, &bound, context) == MC_OK &&
        bound == NULL)
        mc_fail_at(context, mc_source_place(items), "the input is empty");
    return bound;
}

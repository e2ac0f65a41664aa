/* What a rank other than the first does with each order. */
#include "base/threads.h"
#include "gram/bands.h"
#include "gram/shared/orders.h"
#include "gram/shared/recipe.h"
#include "kernel/core/type.h"

#include <math.h>

/* The bands that a rank holds from one order to the next. */
typedef struct {
    mc_gram *gram;
    mc_replica replica;
} holding;

static void holding_clear(holding *held)
{
    mc_gram_free(MC_TAKE(held->gram));
    mc_replica_clear(&held->replica);
}

static mc_status receive(const mc_sharing *sharing, mc_decoder *recipe, mc_context *context)
{
    *recipe = (mc_decoder){"the order of rank 0", context, .version = MC_SAVED_VERSION};
    return mc_ranks_send_bytes(sharing->ranks, MC_OK, &recipe->bytes, &recipe->size, context);
}

static void open_bands(mc_sharing *sharing, mc_order order, holding *held, mc_context *context)
{
    holding_clear(held);
    MC_AUTO_DECODER mc_decoder recipe = {0};
    if (receive(sharing, &recipe, context) != MC_OK)
        return;
    const mc_transport *transport = &sharing->ranks->transport;
    const mc_gram_part part = {transport->rank, transport->count, order.caches ? 0 : INFINITY,
                               order.count};
    if (mc_get_recipe(&recipe, sharing, &held->replica) == MC_OK)
        held->gram = mc_gram_open_part(held->replica.kernel, part, context);
    mc_sum_first_pass(sharing, held->gram, context);
}

/* The cached bands give way to the vectors and the copies that a product makes of them. */
static gsl_matrix *allocate_vectors(mc_gram *gram, size_t count, mc_context *context)
{
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): no pass is ordered unless all have opened.
    const double bytes =
        (double)((mc_gram_copies(context) + 1) * count) * (double)gram->size * sizeof(double);
    // NOLINTEND(clang-analyzer-core.NullDereference)
    if (mc_require_memory(bytes, "a block of vectors", "raise --memory", context) != MC_OK)
        return NULL;
    mc_gram_spare(gram, bytes, context);
    return mc_matrix_new(count, gram->size, context);
}

static void multiply(mc_sharing *sharing, mc_order order, mc_gram *gram, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *vectors = allocate_vectors(gram, order.count, context);
    if (mc_ranks_send(sharing->ranks, vectors != NULL ? MC_OK : context->status, vectors,
                      context) != MC_OK)
        return;
    gram->skips_diagonal = order.skips_diagonal;
    const mc_status status = mc_gram_operator(gram).multiply(gram, vectors, vectors, context);
    mc_ranks_sum(sharing->ranks, status, vectors, context);
}

static void apply_weights(mc_sharing *sharing, mc_context *context)
{
    MC_AUTO_DECODER mc_decoder recipe = {0};
    if (receive(sharing, &recipe, context) != MC_OK)
        return;
    MC_CLEANUP(mc_replica_clear) mc_replica replica = {0};
    recipe.status = mc_get_recipe(&recipe, sharing, &replica);
    MC_AUTO_MATRIX gsl_matrix *weights = mc_get_matrix(&recipe);
    const size_t count = weights != NULL ? weights->size1 : 0;
    const size_t first = mc_get_size(&recipe, MC_MAX_ITEMS);
    MC_AUTO size_t *list =
        mc_get_size(&recipe, 1) > 0 ? mc_get_array(&recipe, count, sizeof *list) : NULL;
    gsl_matrix_free(mc_sum_times(sharing, recipe.status == MC_OK ? replica.kernel : NULL,
                                 (mc_index){list, first, count}, weights, context));
}

void mc_serve(mc_sharing *sharing, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    MC_CLEANUP(holding_clear) holding held = {0};
    /* The first rank is doing the same. A failure comes again with the order that needs this. */
    mc_kernel_prepare(sharing->kernel, context);
    for (mc_order order = {0}; order.kind != MC_ORDER_STOP;) {
        context->status = MC_OK; /* the first rank may go on after a failure */
        sharing->ranks->transport.broadcast(&order, sizeof order, 0);
        if (order.kind == MC_ORDER_OPEN)
            open_bands(sharing, order, &held, context);
        else if (order.kind == MC_ORDER_PASS)
            multiply(sharing, order, held.gram, context);
        else if (order.kind == MC_ORDER_TIMES)
            apply_weights(sharing, context);
    }
}

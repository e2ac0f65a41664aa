#include "gram/shared/recipe.h"

#include "gram/weighted.h"
#include "kernel/core/parameters.h"
#include "kernel/nodes/nodes.h"

#include <stdlib.h>

/* A kernel, and what is left as each step is undone. */
typedef struct {
    const mc_weighting *weighting; /* or NULL */
    mc_kernel *unweighted, *whole, *uncentered;
} steps;

static steps undo(mc_kernel *kernel)
{
    steps found = {mc_weighting_of(kernel)};
    found.whole = found.unweighted = found.weighting != NULL ? found.weighting->kernel : kernel;
    while (found.whole->source != NULL)
        found.whole = found.whole->source;
    found.uncentered = found.whole;
    /* Centring on a few anchors is no such step. */
    while (found.uncentered->type == &mc_center_type &&
           mc_center_type.needs_all_items(found.uncentered))
        found.uncentered = found.uncentered->operands[0];
    return found;
}

mc_sharing *mc_sharing_of(mc_kernel *kernel)
{
    mc_sharing *sharing = undo(kernel).uncentered->sharing;
    return sharing != NULL && sharing->ranks != NULL ? sharing : NULL;
}

static void put_parameters(mc_encoder *encoder, const mc_kernel *kernel)
{
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    if (kernel != kernel->sharing->kernel &&
        mc_kernel_parameters(kernel, &list, encoder->context) != MC_OK)
        encoder->status = encoder->context->status;
    mc_put_size(encoder, list.count);
    for (size_t i = 0; i < list.count; i++) {
        mc_put_text(encoder, list.at[i].name);
        mc_put_number(encoder, list.at[i].value);
    }
}

static mc_kernel *get_parameters(mc_decoder *decoder, mc_kernel *kernel)
{
    const size_t count = mc_get_size(decoder, (size_t)MC_MAX_NODES * MC_MAX_PARAMETERS);
    if (count == 0)
        return mc_kernel_retain(kernel);
    MC_AUTO mc_setting *settings = mc_allocate(count, sizeof *settings, decoder->context);
    if (settings == NULL)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        settings[i].name = mc_get_text(decoder);
        settings[i].value = mc_get_number(decoder);
    }
    return mc_kernel_with_parameters(kernel, settings, count, decoder->context);
}

/* The items that a view shows as its rows; or none, for a kernel that is NULL or no view. */
static void put_items(mc_encoder *encoder, const mc_kernel *view)
{
    const size_t count = view != NULL && view->source != NULL ? view->rows : 0;
    MC_AUTO size_t *items = mc_index_list(mc_range(0, count), encoder->context);
    if (items == NULL) {
        encoder->status = MC_NO_MEMORY;
        return;
    }
    if (count > 0)
        mc_kernel_viewed(view, items, count);
    mc_put_size(encoder, count);
    mc_put_array(encoder, items, count, sizeof *items);
}

/* It takes the kernel, which may be NULL, and gives that if there are no items. */
static mc_kernel *get_view(mc_decoder *decoder, mc_kernel *kernel,
                           mc_kernel *(*select)(mc_kernel *, mc_index, mc_context *))
{
    MC_AUTO_KERNEL mc_kernel *source = kernel;
    const size_t count = mc_get_size(decoder, MC_MAX_ITEMS);
    MC_AUTO size_t *items = mc_get_array(decoder, count, sizeof *items);
    if (source == NULL || decoder->status != MC_OK)
        return NULL;
    return count > 0 ? select(source, mc_list(items, count), decoder->context) : MC_TAKE(source);
}

static void put_weighting(mc_encoder *encoder, const mc_weighting *weighting)
{
    const size_t size = weighting->kernel->rows;
    const mc_centering centering = weighting->centering;
    mc_put_array(encoder, weighting->roots, size, sizeof(double));
    mc_put_size(encoder, centering.means != NULL);
    if (centering.means != NULL)
        mc_put_array(encoder, centering.means, size, sizeof(double));
    mc_put_number(encoder, centering.grand_mean);
    mc_put_number(encoder, weighting->shift);
}

static mc_kernel *get_weighting(mc_decoder *decoder, mc_replica *replica)
{
    const size_t size = replica->unweighted->rows;
    replica->roots = mc_get_array(decoder, size, sizeof(double));
    if (mc_get_size(decoder, 1) > 0)
        replica->means = mc_get_array(decoder, size, sizeof(double));
    mc_weighting weighting = {replica->unweighted, replica->roots, {replica->means}};
    weighting.centering.grand_mean = mc_get_number(decoder);
    weighting.shift = mc_get_number(decoder);
    return decoder->status == MC_OK ? mc_kernel_weighted(&weighting, decoder->context) : NULL;
}

void mc_put_recipe(mc_encoder *encoder, mc_kernel *kernel)
{
    const steps taken = undo(kernel);
    put_parameters(encoder, taken.uncentered);
    mc_put_size(encoder, taken.whole != taken.uncentered);
    put_items(encoder, mc_column_kernel(taken.unweighted));
    put_items(encoder, mc_kernel_is_bound(taken.unweighted) ? taken.unweighted : NULL);
    mc_put_size(encoder, taken.weighting != NULL);
    if (taken.weighting != NULL)
        put_weighting(encoder, taken.weighting);
}

mc_status mc_get_recipe(mc_decoder *decoder, const mc_sharing *sharing, mc_replica *replica)
{
    mc_context *context = decoder->context;
    MC_AUTO_KERNEL mc_kernel *uncentered = get_parameters(decoder, sharing->kernel);
    if (uncentered == NULL)
        return context->status;
    mc_kernel *whole = mc_get_size(decoder, 1) > 0 ? mc_kernel_center(uncentered, context)
                                                   : mc_kernel_retain(uncentered);
    mc_kernel *training = get_view(decoder, whole, mc_kernel_select);
    replica->unweighted = get_view(decoder, training, mc_kernel_select_new);
    if (replica->unweighted == NULL)
        return context->status;
    MC_TRY(mc_kernel_prepare(replica->unweighted, context));
    replica->kernel = mc_get_size(decoder, 1) > 0 ? get_weighting(decoder, replica)
                                                  : mc_kernel_retain(replica->unweighted);
    return replica->kernel != NULL ? mc_kernel_prepare(replica->kernel, context) : context->status;
}

void mc_replica_clear(mc_replica *replica)
{
    mc_kernel_release(replica->kernel);
    mc_kernel_release(replica->unweighted);
    free(replica->roots);
    free(replica->means);
    *replica = (mc_replica){0};
}

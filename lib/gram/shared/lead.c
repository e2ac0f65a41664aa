#include "gram/shared/lead.h"

#include "gram/shared/recipe.h"
#include "kernel/core/bands.h"
#include "kernel/core/type.h"

#include <math.h>
#include <omp.h>

void mc_share_kernel(mc_sharing *sharing, mc_ranks *ranks, mc_kernel *kernel)
{
    *sharing = (mc_sharing){ranks, mc_kernel_uncentered(kernel)};
    /* Every rank has all the entries of a stored matrix already. */
    if (ranks->transport.count > 1 && mc_kernel_stored(sharing->kernel) == NULL)
        sharing->kernel->sharing = sharing;
}

/* Only one thread may lead, so a step of a parallel loop works alone. */
static mc_sharing *available(mc_kernel *kernel)
{
    return omp_in_parallel() ? NULL : mc_sharing_of(kernel);
}

size_t mc_gram_processes(mc_kernel *kernel)
{
    const mc_sharing *sharing = available(kernel);
    return sharing != NULL ? sharing->ranks->transport.count : 1;
}

static void announce(mc_sharing *sharing, mc_order order)
{
    sharing->passes += order.kind != MC_ORDER_STOP;
    sharing->ranks->transport.broadcast(&order, sizeof order, 0);
}

/* For an order with a recipe. */
static mc_status send_order(mc_sharing *sharing, mc_order order, mc_encoder *recipe)
{
    MC_TRY(recipe->status);
    announce(sharing, order);
    return mc_ranks_send_bytes(sharing->ranks, MC_OK, &recipe->bytes, &recipe->size,
                               recipe->context);
}

mc_status mc_lead_opening(mc_kernel *kernel, mc_gram_part *part, mc_sharing **sharing,
                          mc_context *context)
{
    mc_sharing *found = available(kernel);
    if (found == NULL || found->holds_bands)
        return MC_OK;
    MC_AUTO_ENCODER mc_encoder recipe = {.context = context};
    mc_put_recipe(&recipe, kernel);
    const mc_order order = {MC_ORDER_OPEN, part->passes, .caches = isfinite(part->spare_bytes)};
    MC_TRY(send_order(found, order, &recipe));
    part->ranks = found->ranks->transport.count;
    *sharing = found;
    return MC_OK;
}

mc_status mc_lead_pass(const mc_gram *gram, gsl_matrix *vectors, mc_context *context)
{
    announce(gram->sharing,
             (mc_order){MC_ORDER_PASS, vectors->size1, .skips_diagonal = gram->skips_diagonal});
    return mc_ranks_send(gram->sharing->ranks, MC_OK, vectors, context);
}

gsl_matrix *mc_gram_times(mc_kernel *kernel, mc_index columns, const gsl_matrix *weights,
                          mc_context *context)
{
    mc_sharing *sharing = available(kernel);
    if (sharing == NULL)
        return mc_kernel_times(kernel, columns, weights, context);
    MC_AUTO_ENCODER mc_encoder recipe = {.context = context};
    mc_put_recipe(&recipe, kernel);
    mc_put_matrix(&recipe, weights);
    mc_put_size(&recipe, columns.first);
    mc_put_size(&recipe, columns.list != NULL);
    if (columns.list != NULL)
        mc_put_array(&recipe, columns.list, columns.count, sizeof *columns.list);
    if (send_order(sharing, (mc_order){MC_ORDER_TIMES}, &recipe) != MC_OK)
        return NULL;
    return mc_sum_times(sharing, kernel, columns, weights, context);
}

void mc_dismiss(mc_sharing *sharing)
{
    if (sharing->ranks != NULL)
        announce(sharing, (mc_order){MC_ORDER_STOP});
    sharing->ranks = NULL;
}

#include "gram/shared/orders.h"

#include "kernel/core/bands.h"

mc_status mc_sum_first_pass(mc_sharing *sharing, mc_gram *part, mc_context *context)
{
    mc_ranks *ranks = sharing->ranks;
    if (part == NULL)
        return mc_ranks_sum(ranks, context->status, NULL, context);
    gsl_matrix means_and_diagonal = mc_view(part->means, 2, part->size);
    MC_TRY(mc_ranks_sum(ranks, MC_OK, &means_and_diagonal, context));
    ranks->transport.reduce(&part->largest, 1, MC_REDUCE_MAX);
    if (mc_is_first_rank(ranks)) {
        part->sharing = sharing;
        sharing->holds_bands = true;
    }
    return MC_OK;
}

gsl_matrix *mc_sum_times(mc_sharing *sharing, const mc_kernel *kernel, mc_index columns,
                         const gsl_matrix *weights, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *product =
        kernel != NULL ? mc_matrix_zeros(mc_kernel_rows(kernel), weights->size2, context) : NULL;
    if (product == NULL) {
        mc_ranks_sum(sharing->ranks, context->status, NULL, context);
        return NULL;
    }
    const size_t rank = sharing->ranks->transport.rank, ranks = sharing->ranks->transport.count;
    const size_t first = product->size1 * rank / ranks, end = product->size1 * (rank + 1) / ranks;
    const mc_status status = mc_kernel_times_rows(kernel, mc_range(first, end - first), columns,
                                                  weights, product, context);
    gsl_matrix entries = mc_view(product->data, 1, product->size1 * product->size2);
    return mc_ranks_sum(sharing->ranks, status, &entries, context) == MC_OK ? MC_TAKE(product)
                                                                            : NULL;
}

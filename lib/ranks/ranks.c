#include "ranks/ranks.h"

#include <stdio.h>

/* Each rank puts forward a number, and the largest wins: 0 for success, and otherwise the more the
 * lower the rank. It gives the rank that failed, or the count of ranks. */
static size_t first_failure(const mc_transport *transport, mc_status status)
{
    double claim = status != MC_OK ? (double)(transport->count - transport->rank) : 0;
    transport->reduce(&claim, 1, MC_REDUCE_MAX);
    transport->broadcast(&claim, sizeof claim, 0);
    return transport->count - (size_t)claim;
}

mc_status mc_ranks_agree(const mc_ranks *ranks, mc_status status, mc_context *context)
{
    const mc_transport *transport = &ranks->transport;
    const size_t failed = first_failure(transport, status);
    if (failed == transport->count)
        return MC_OK;
    struct {
        mc_status status;
        char origin[sizeof ranks->host + 32], message[MC_MESSAGE_SIZE];
    } failure = {status};
    if (transport->rank > 0)
        snprintf(failure.origin, sizeof failure.origin, "rank %zu on %s: ", transport->rank,
                 ranks->host);
    snprintf(failure.message, sizeof failure.message, "%s", context->message);
    transport->broadcast(&failure, sizeof failure, failed);
    return mc_fail(context, failure.status, "%s%s", failure.origin, failure.message);
}

mc_status mc_ranks_send_bytes(const mc_ranks *ranks, mc_status status, char **bytes, size_t *size,
                              mc_context *context)
{
    ranks->transport.broadcast(size, sizeof *size, 0);
    if (!mc_is_first_rank(ranks) && (*bytes = mc_allocate_raw(*size, 1, context)) == NULL)
        status = MC_NO_MEMORY;
    MC_TRY(mc_ranks_agree(ranks, status, context));
    ranks->transport.broadcast(*bytes, *size, 0);
    return MC_OK;
}

/* These two go row by row, since a matrix may be a part of a wider one. */
mc_status mc_ranks_send(mc_ranks *ranks, mc_status status, gsl_matrix *matrix, mc_context *context)
{
    MC_TRY(mc_ranks_agree(ranks, status, context));
    for (size_t i = 0; i < matrix->size1; i++)
        ranks->transport.broadcast(mc_row(matrix, i), matrix->size2 * sizeof(double), 0);
    ranks->bytes += matrix->size1 * matrix->size2 * sizeof(double);
    return MC_OK;
}

mc_status mc_ranks_sum(mc_ranks *ranks, mc_status status, gsl_matrix *matrix, mc_context *context)
{
    MC_TRY(mc_ranks_agree(ranks, status, context));
    for (size_t i = 0; i < matrix->size1; i++)
        ranks->transport.reduce(mc_row(matrix, i), matrix->size2, MC_REDUCE_SUM);
    ranks->bytes += matrix->size1 * matrix->size2 * sizeof(double);
    return MC_OK;
}

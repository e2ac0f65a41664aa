/* The steps that the ranks of a job take together. Every rank makes the same calls in the same
 * order.
 *
 * A rank that has failed makes its next call all the same, and passes its status. The call then
 * fails on all of them, so that none waits for another that has given up. */
#ifndef MERCER_RANKS_RANKS_H
#define MERCER_RANKS_RANKS_H

#include "base/memory.h"
#include "ranks/transport.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    mc_transport transport;
    char host[64]; /* this rank's machine, for messages */
    size_t bytes;  /* of the matrices that this rank has sent and summed */
} mc_ranks;

static inline bool mc_is_first_rank(const mc_ranks *ranks)
{
    return ranks->transport.rank == 0;
}

/* Waits for all ranks. If any has failed, each context gets the failure of the first of those,
 * which is named unless it is rank 0. */
mc_status mc_ranks_agree(const mc_ranks *ranks, mc_status status, mc_context *context);

/* Gives each other rank a copy of the first one's bytes, which it must free. */
mc_status mc_ranks_send_bytes(const mc_ranks *ranks, mc_status status, char **bytes, size_t *size,
                              mc_context *context);

/* These take a matrix of one shape on each rank, or NULL after a failure. The first copies rank 0's
 * over the others, and the second adds the others to it. */
mc_status mc_ranks_send(mc_ranks *ranks, mc_status status, gsl_matrix *matrix, mc_context *context);
mc_status mc_ranks_sum(mc_ranks *ranks, mc_status status, gsl_matrix *matrix, mc_context *context);

#endif

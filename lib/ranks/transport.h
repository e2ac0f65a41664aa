/* How the processes of one job, its ranks, reach each other. Only cmd/mpi knows that it is by MPI.
 *
 * Every rank makes the same calls in the same order, with the same sizes. None returns a failure: a
 * transport that breaks ends the job. */
#ifndef MERCER_RANKS_TRANSPORT_H
#define MERCER_RANKS_TRANSPORT_H

#include <stddef.h>

typedef enum { MC_REDUCE_SUM, MC_REDUCE_MAX } mc_reduction;

typedef struct {
    size_t rank, count; /* this process, from 0, and how many there are */

    /* Copies the root's bytes over those of the other ranks. */
    void (*broadcast)(void *bytes, size_t size, size_t root);

    /* Combines all the ranks' values into those of the first. */
    void (*reduce)(double *values, size_t count, mc_reduction reduction);
} mc_transport;

#endif

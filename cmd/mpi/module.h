/* The module that a tool loads under --mpi. It alone is linked with MPI, so that no other run needs
 * MPI or waits for it to load. */
#ifndef MERCER_MPI_MODULE_H
#define MERCER_MPI_MODULE_H

#include "ranks/transport.h"

/* The ranks on this one's machine, itself included, and the processors that any of them may use. */
typedef struct {
    size_t ranks, processors;
} mercer_mpi_machine;

typedef struct {
    /* Joins the job, and fills the transport. If MPI later fails or a rank falls silent, some
     * thread calls report with the cause, and then ends every rank. */
    mercer_mpi_machine (*join)(mc_transport *transport, void (*report)(const char *cause));

    /* Every rank calls it after its last use of the transport. */
    void (*leave)(void);
} mercer_mpi_module;

/* The module's one symbol. Its number changes whenever this file or ranks/transport.h does. */
extern const mercer_mpi_module mercer_mpi_1;
#define MERCER_MPI_SYMBOL "mercer_mpi_1"

#endif

/* The module that a tool loads under --mpi. It alone is linked with MPI, so that no other run needs
 * MPI or waits for it to load. */
#ifndef MERCER_MPI_MODULE_H
#define MERCER_MPI_MODULE_H

#include "ranks/transport.h"

/* A rank that is silent for so many seconds counts as dead. */
enum { MPI_MODULE_PATIENCE = 30 };

typedef struct {
    /* Joins the job, and fills the transport. If MPI fails or a rank falls silent, some thread
     * calls report with the cause, and then ends every rank. */
    void (*join)(mc_transport *transport, void (*report)(const char *cause));

    /* Waits for every rank to leave. */
    void (*leave)(void);
} mpi_module;

/* The module's one symbol. Its number changes whenever this file or ranks/transport.h does. */
extern const mpi_module mercer_mpi_1;
#define MPI_MODULE_SYMBOL "mercer_mpi_1"

#endif

/* Calls to MPI from two threads, and the end of a job that has broken. */
#ifndef MERCER_MPI_CALLS_H
#define MERCER_MPI_CALLS_H

#include <mpi.h>

#pragma GCC visibility push(hidden)

/* Set once, before any other use of this file. */
typedef struct {
    int rank, count;
    void (*report)(const char *cause);
} job_state;
extern job_state job;

/* Makes a call while no other thread does, and ends the job if it fails. */
#define CALL_MPI(call) (begin_call(), end_call(call))
void begin_call(void);
void end_call(int code);

/* Reports the cause, and ends every rank. */
_Noreturn void end_job(const char *cause);

#pragma GCC visibility pop

#endif

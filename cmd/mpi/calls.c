#include "mpi/calls.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

job_state job;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The lock must be held. */
static _Noreturn void abort_job(const char *cause)
{
    job.report(cause);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

void begin_call(void)
{
    pthread_mutex_lock(&lock);
}

/* Many ranks may see the same break. For the sake of one message, each gives the launcher some
 * seconds to end the job, and the others give rank 0 some more. */
void end_call(int code)
{
    if (code == MPI_SUCCESS) {
        pthread_mutex_unlock(&lock);
        return;
    }
    sleep(job.rank == 0 ? 2 : 5);
    char text[MPI_MAX_ERROR_STRING] = "", cause[200];
    int length = 0, class = code;
    MPI_Error_class(code, &class);
    MPI_Error_string(class, text, &length);
    snprintf(cause, sizeof cause,
             "rank %d has lost touch with another, which may have died: %.120s", job.rank, text);
    abort_job(cause);
}

void end_job(const char *cause)
{
    begin_call();
    abort_job(cause);
}

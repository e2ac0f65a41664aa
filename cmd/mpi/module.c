/* The transport on MPI, and a heartbeat that finds a dead rank where the launcher would not. */
#include "mpi/module.h"

#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* MPI counts in int. */
enum { MOST_AT_ONCE = 1 << 27 };

/* A wait polls this often without a pause, and then sleeps between polls for a share of the time
 * that it has lasted, up to a limit. */
enum { BUSY_POLLS = 200, SLEEP_SHARE = 256, LONGEST_SLEEP_NANOSECONDS = 200000 };

/* The heartbeat has a thread of its own, so each call to MPI holds this lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int own_rank, rank_count;
static void (*report_failure)(const char *cause);

static _Noreturn void end_job(const char *cause)
{
    report_failure(cause);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

static void check(int code)
{
    if (code == MPI_SUCCESS)
        return;
    char text[MPI_MAX_ERROR_STRING], cause[200];
    int length = 0, class = code;
    MPI_Error_class(code, &class);
    MPI_Error_string(class, text, &length);
    snprintf(cause, sizeof cause, "rank %d has lost touch with the others: %.120s", own_rank, text);
    end_job(cause);
}

#define LOCKED(call)                 \
    do {                             \
        pthread_mutex_lock(&lock);   \
        check(call);                 \
        pthread_mutex_unlock(&lock); \
    } while (0)

/* MPI's own waits spin, on a core that the first rank may need while it works alone. */
static void await(MPI_Request *request)
{
    long slept = 0;
    for (int done = 0, polls = 0;; polls += polls < BUSY_POLLS) {
        LOCKED(MPI_Test(request, &done, MPI_STATUS_IGNORE));
        if (done)
            return;
        if (polls < BUSY_POLLS) {
            sched_yield();
            continue;
        }
        slept += slept < LONGEST_SLEEP_NANOSECONDS ? LONGEST_SLEEP_NANOSECONDS / SLEEP_SHARE : 0;
        nanosleep(&(struct timespec){.tv_nsec = slept}, NULL);
    }
}

static int next_count(size_t left)
{
    return left < MOST_AT_ONCE ? (int)left : MOST_AT_ONCE;
}

static void broadcast(void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += MOST_AT_ONCE) {
        MPI_Request request;
        LOCKED(MPI_Ibcast((char *)bytes + done, next_count(size - done), MPI_BYTE, 0,
                          MPI_COMM_WORLD, &request));
        await(&request);
    }
}

static void reduce(double *values, size_t count, mc_reduction reduction)
{
    for (size_t done = 0; done < count; done += MOST_AT_ONCE) {
        MPI_Request request;
        LOCKED(MPI_Ireduce(own_rank == 0 ? MPI_IN_PLACE : values + done,
                           own_rank == 0 ? values + done : NULL, next_count(count - done),
                           MPI_DOUBLE, reduction == MC_REDUCE_SUM ? MPI_SUM : MPI_MAX, 0,
                           MPI_COMM_WORLD, &request));
        await(&request);
    }
}

static void all_gather(const void *own, size_t size, void *all)
{
    MPI_Request request;
    LOCKED(MPI_Iallgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD,
                          &request));
    await(&request);
}

static void join(mc_transport *transport, void (*report)(const char *cause))
{
    int level = 0;
    report_failure = report;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    *transport =
        (mc_transport){(size_t)own_rank, (size_t)rank_count, broadcast, reduce, all_gather};
}

static void leave(void)
{
    MPI_Finalize();
}

const mpi_module mercer_mpi_1 = {join, leave};

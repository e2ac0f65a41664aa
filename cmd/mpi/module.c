/* The transport on MPI. */
#include "mpi/module.h"

#include "mpi/calls.h"
#include "mpi/heartbeat.h"

#include <sched.h>
#include <stdbool.h>
#include <time.h>

/* MPI counts in int. */
enum { MOST_AT_ONCE = 1 << 27 };

/* Ranks wait for each other only in calls of at most so many bytes. A larger one follows such a
 * call, and moves only while it is polled. */
enum { SMALL = 2048 };

enum { BUSY_POLLS = 100, LONGEST_SLEEP_NANOSECONDS = 500000 };

/* MPI's own waits spin, on a core that another rank may need. This one sleeps, the longer the more
 * often it has polled. */
static void await(MPI_Request *request, size_t bytes)
{
    for (long polls = 0;; polls++) {
        int done = 0;
        CALL_MPI(MPI_Test(request, &done, MPI_STATUS_IGNORE));
        if (done)
            return;
        const long pause =
            polls < LONGEST_SLEEP_NANOSECONDS / 1000 ? 1000 * polls : LONGEST_SLEEP_NANOSECONDS;
        if (bytes > SMALL || polls < BUSY_POLLS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
    }
}

static int next_count(size_t left)
{
    return left < MOST_AT_ONCE ? (int)left : MOST_AT_ONCE;
}

static void broadcast(void *bytes, size_t size, size_t root)
{
    for (size_t done = 0; done < size; done += MOST_AT_ONCE) {
        MPI_Request request;
        CALL_MPI(MPI_Ibcast((char *)bytes + done, next_count(size - done), MPI_BYTE, (int)root,
                            MPI_COMM_WORLD, &request));
        await(&request, size);
    }
}

static void reduce(double *values, size_t count, mc_reduction reduction)
{
    const bool is_first = job.rank == 0;
    for (size_t done = 0; done < count; done += MOST_AT_ONCE) {
        MPI_Request request;
        CALL_MPI(MPI_Ireduce(is_first ? MPI_IN_PLACE : values + done,
                             is_first ? values + done : NULL, next_count(count - done), MPI_DOUBLE,
                             reduction == MC_REDUCE_SUM ? MPI_SUM : MPI_MAX, 0, MPI_COMM_WORLD,
                             &request));
        await(&request, count * sizeof *values);
    }
}

static mercer_mpi_machine survey_machine(void)
{
    MPI_Comm neighbours;
    int count = 0;
    cpu_set_t processors;
    CPU_ZERO(&processors);
    sched_getaffinity(0, sizeof processors, &processors);
    CALL_MPI(
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours));
    CALL_MPI(MPI_Comm_size(neighbours, &count));
    CALL_MPI(
        MPI_Allreduce(MPI_IN_PLACE, &processors, sizeof processors, MPI_BYTE, MPI_BOR, neighbours));
    CALL_MPI(MPI_Comm_free(&neighbours));
    return (mercer_mpi_machine){(size_t)count, (size_t)CPU_COUNT(&processors)};
}

static mercer_mpi_machine join(mc_transport *transport, void (*report)(const char *cause))
{
    int level = MPI_THREAD_SINGLE;
    job.report = report;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.count);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (level < MPI_THREAD_SERIALIZED)
        end_job("this MPI was built without support for threads");
    const mercer_mpi_machine machine = survey_machine();
    if (job.count > 1)
        start_heartbeat();
    *transport = (mc_transport){(size_t)job.rank, (size_t)job.count, broadcast, reduce};
    return machine;
}

static void leave(void)
{
    if (job.count > 1)
        stop_heartbeat();
#ifdef MPICH
    /* Over UCX's TCP, MPI_Finalize waits for an answer from each peer, and then answers no more. A
     * rank that answered another from an earlier call would be left waiting for ever. So all make
     * their last call together, and pause until the slowest is out of it. */
    CALL_MPI(MPI_Barrier(MPI_COMM_WORLD));
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
#endif
    MPI_Finalize();
}

const mercer_mpi_module mercer_mpi_1 = {join, leave};

#include "mpi/heartbeat.h"

#include "mpi/calls.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum { PATIENCE_SECONDS = 30, STACK = 1 << 20, POLLS_A_SECOND = 2000 };

/* The tags of the messages, which are empty. */
typedef enum { BEAT, LAST_BEAT } beat_kind;

static pthread_t thread;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t told;
static bool must_stop;

/* The rank before this one has sent its last beat. */
static bool has_left;

static int previous_rank(void)
{
    return (job.rank + job.count - 1) % job.count;
}

/* It does not wait, since the next rank may be dead. */
static void send_beat(beat_kind kind)
{
    MPI_Request request;
    CALL_MPI(MPI_Isend(NULL, 0, MPI_BYTE, (job.rank + 1) % job.count, (int)kind, MPI_COMM_WORLD,
                       &request));
    CALL_MPI(MPI_Request_free(&request)); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
}

/* Takes the beats that have come, and tells whether there were any. */
static bool take_beats(void)
{
    for (bool any = false;; any = true) {
        int arrived = 0;
        MPI_Status beat;
        CALL_MPI(MPI_Iprobe(previous_rank(), MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &beat));
        if (!arrived)
            return any;
        CALL_MPI(MPI_Recv(NULL, 0, MPI_BYTE, previous_rank(), beat.MPI_TAG, MPI_COMM_WORLD,
                          MPI_STATUS_IGNORE));
        has_left |= beat.MPI_TAG == LAST_BEAT;
    }
}

static _Noreturn void give_up(void)
{
    char cause[200];
    snprintf(cause, sizeof cause,
             "rank %d has been silent for %d seconds; it may have run out of memory, or lost its "
             "machine",
             previous_rank(), PATIENCE_SECONDS);
    end_job(cause);
}

/* Sleeps for a second, unless it is told to stop. */
static bool goes_on(void)
{
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_sec++;
    pthread_mutex_lock(&lock);
    for (int late = 0; !must_stop && late == 0;)
        late = pthread_cond_timedwait(&told, &lock, &end);
    const bool stops = must_stop;
    pthread_mutex_unlock(&lock);
    return !stops;
}

/* Silence is counted in turns, not by the clock, so that a job may be suspended and resumed. */
static void *beat(void *unused)
{
    for (int silent = 0; goes_on();) {
        send_beat(BEAT);
        silent = take_beats() || has_left ? 0 : silent + 1;
        if (silent == PATIENCE_SECONDS)
            give_up();
    }
    send_beat(LAST_BEAT);
    for (int silent = 0; !has_left;) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / POLLS_A_SECOND}, NULL);
        silent = take_beats() ? 0 : silent + 1;
        if (silent == PATIENCE_SECONDS * POLLS_A_SECOND)
            give_up();
    }
    return unused;
}

void start_heartbeat(void)
{
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&told, &clock);
    pthread_condattr_destroy(&clock);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK);
    if (pthread_create(&thread, &attributes, beat, NULL) != 0)
        end_job("a rank was refused a thread; check ulimit -a");
    pthread_attr_destroy(&attributes);
}

void stop_heartbeat(void)
{
    pthread_mutex_lock(&lock);
    must_stop = true;
    pthread_cond_signal(&told);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}

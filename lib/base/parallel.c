#include "base/parallel.h"

#include "base/memory.h"

#include <omp.h>
#include <pthread.h>
#include <stdbool.h>

/* A thread's place in a team. It lies on that thread's stack. */
typedef struct member {
    struct team *team;
    struct member *next;
    size_t step; /* that it is running */
} member;

/* The lock guards all that follows it. */
typedef struct team {
    const mc_loop *loop;
    const char *task;
    pthread_mutex_t lock;
    pthread_cond_t step_ended;
    size_t begun, finished;
    mc_status status;
    member *members;
} team;

/* The calling thread's place in its innermost loop. */
static _Thread_local member *current;

static bool is_running(const team *shared, size_t step)
{
    const member *other = shared->members;
    while (other != NULL && other->step != step)
        other = other->next;
    return other != NULL;
}

bool mc_await_step(size_t step)
{
    team *shared = current->team;
    pthread_mutex_lock(&shared->lock);
    while (shared->status == MC_OK && is_running(shared, step))
        pthread_cond_wait(&shared->step_ended, &shared->lock);
    const bool goes_on = shared->status == MC_OK;
    pthread_mutex_unlock(&shared->lock);
    return goes_on;
}

/* The lock must be held. Workers sleep until their turn. OpenMP's own ordering spins, and so takes
 * the core from the very process that has to empty the pipe. */
static void finish_step(team *shared, size_t step, size_t worker, mc_status status,
                        mc_context *context)
{
    const mc_loop *loop = shared->loop;
    if (loop->finish != NULL) {
        while (shared->finished != step)
            pthread_cond_wait(&shared->step_ended, &shared->lock);
        if (status == MC_OK && shared->status == MC_OK)
            status = loop->finish(loop->data, step, worker, context);
    }
    if (status != MC_OK)
        shared->status = status;
    shared->finished++;
    mc_progress(context, shared->task, (double)shared->finished, (double)loop->steps);
    pthread_cond_broadcast(&shared->step_ended);
}

static void leave(const member *self)
{
    member **link = &self->team->members;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
}

static void work(team *shared, size_t worker, mc_context *context)
{
    const mc_loop *loop = shared->loop;
    member *const outer = current;
    pthread_mutex_lock(&shared->lock);
    member self = {shared, shared->members};
    current = shared->members = &self;
    while (shared->status == MC_OK && shared->begun < loop->steps) {
        self.step = shared->begun++;
        pthread_mutex_unlock(&shared->lock);
        mc_status status = mc_check_cancelled(context);
        if (status == MC_OK)
            status = loop->run(loop->data, self.step, worker, context);
        pthread_mutex_lock(&shared->lock);
        finish_step(shared, self.step, worker, status, context);
    }
    leave(&self);
    pthread_mutex_unlock(&shared->lock);
    current = outer;
}

mc_status mc_parallel(const mc_loop *loop, mc_context *context)
{
    const bool nested = omp_in_parallel();
    const size_t workers = nested ? 1 : mc_min(context->threads, loop->steps);
    team shared = {.loop = loop,
                   .task = nested ? NULL : loop->task,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .step_ended = PTHREAD_COND_INITIALIZER};
    if (loop->steps > 0)
        mc_progress(context, shared.task, 0, 1);
    if (workers <= 1) {
        work(&shared, 0, context);
        return shared.status;
    }
    MC_BLAS_THREADS(1);
#pragma omp parallel num_threads((int)workers)
    {
        /* A list in OMP_NUM_THREADS has a number of its own for this level. */
        omp_set_num_threads(1);
        work(&shared, (size_t)omp_get_thread_num(), context);
    }
    return shared.status;
}

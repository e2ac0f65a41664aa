#include "gram/first_touch.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <time.h>

enum { PAGE = 4096 / sizeof(double), SLICE = MC_HUGE_PAGE / sizeof(double) };

typedef struct {
    double *array;
    size_t count;
    double worth;
    atomic_size_t entries;
    _Atomic double cost;
} toucher;

/* This clock stands still while other threads have the core. */
static double thread_nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static mc_status touch_slice(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)step;
    (void)worker;
    (void)context;
    toucher *job = data;
    if (job->cost > job->worth)
        return MC_OK;
    const size_t first = atomic_fetch_add(&job->entries, SLICE);
    const double start = thread_nanoseconds();
    for (size_t i = first; i < mc_min(first + SLICE, job->count); i += PAGE)
        job->array[i] = 0;
    const double cost = (thread_nanoseconds() - start) / SLICE;
    job->cost = (3 * job->cost + cost) / 4;
    return MC_OK;
}

mc_status mc_touch_while_cheap(double *array, size_t count, double worth, mc_touched *touched,
                               mc_context *context)
{
    if (touched->entries >= count || touched->cost > worth)
        return MC_OK;
    toucher job = {NULL, count, worth, touched->entries, touched->cost};
    job.array = array;
    const mc_loop loop = {NULL, mc_parts(count - touched->entries, SLICE), touch_slice,
                          .data = &job};
    MC_TRY(mc_parallel(&loop, context));
    *touched = (mc_touched){mc_min(job.entries, count), job.cost};
    return MC_OK;
}

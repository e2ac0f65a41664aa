/* The one way that work is spread over threads. */
#ifndef MERCER_BASE_PARALLEL_H
#define MERCER_BASE_PARALLEL_H

#include "base/error.h"
#include "base/threads.h"

enum { MC_MAX_THREADS = 1024 };

/* One step of a loop. No two steps run at once with the same worker, a number below
 * context->threads, so it may index scratch space. */
typedef mc_status (*mc_step)(void *data, size_t step, size_t worker, mc_context *context);

typedef struct {
    const char *task; /* its name in progress reports, or NULL for none */
    size_t steps;
    mc_step run;
    mc_step finish; /* if not NULL, follows run on the same worker, one step at a time, in order */
    void *data;
} mc_loop;

/* Runs the steps, handing them out in order, and stops at the first failure or on cancellation.
 * While it has several threads, BLAS has one, and a loop inside it runs on the calling thread and
 * reports no progress. */
mc_status mc_parallel(const mc_loop *loop, mc_context *context);

/* For a step that needs the results of an earlier one in the same loop: sleeps until that has
 * ended. It is false once the loop has failed, and the caller should then just return MC_OK. */
bool mc_await_step(size_t step);

#endif

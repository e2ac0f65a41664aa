/* The course of a job: each rank reads the kernel, all check that it is the same one, the others
 * serve the first, and all leave with its status. */
#include "ranks/job.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

/* For a kernel with fewer items, how the work was shared is not worth a note. */
enum { LARGE_KERNEL = 2001 };

typedef enum { NO_KERNEL, KERNEL_IN_FILE, KERNEL_SENT } kernel_way;

/* The first rank's first message. */
typedef struct {
    kernel_way way;
    char version[16];
    char preamble[MC_PREAMBLE_SIZE]; /* of its kernel, which holds the size and the checksum */
} opening;

static bool is_regular_file(const char *path)
{
    struct stat status;
    return path != NULL && strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
           S_ISREG(status.st_mode);
}

static mc_status peek_preamble(mc_source *source, char preamble[MC_PREAMBLE_SIZE],
                               mc_context *context)
{
    mc_span head;
    MC_TRY(mc_source_peek(source, MC_PREAMBLE_SIZE, &head, context));
    if (head.size > 0)
        memcpy(preamble, head.data, mc_min(head.size, MC_PREAMBLE_SIZE));
    return MC_OK;
}

/* A pipe has only one reader, so the first rank passes its bytes on. It consumes none. */
static mc_status send_kernel(const ranks_job *job, mc_source *source, mc_context *context)
{
    mc_span all;
    const mc_status status = mc_source_peek(source, SIZE_MAX, &all, context);
    MC_AUTO char *bytes = status == MC_OK ? mc_duplicate(all.data, all.size, 1, context) : NULL;
    return mc_ranks_send_bytes(&job->ranks, bytes != NULL ? MC_OK : context->status, &bytes,
                               &all.size, context);
}

static mc_source *receive_kernel(const ranks_job *job, mc_context *context)
{
    MC_AUTO char *bytes = NULL;
    size_t size = 0;
    if (mc_ranks_send_bytes(&job->ranks, MC_OK, &bytes, &size, context) != MC_OK)
        return NULL;
    return mc_source_of_bytes("the kernel", bytes, size, context);
}

/* Shares a kernel if every rank has read its own. It is NULL if this one has not. */
static mc_status begin_sharing(ranks_job *job, mc_kernel *kernel, mc_context *context)
{
    MC_TRY(mc_ranks_agree(&job->ranks, kernel != NULL ? MC_OK : context->status, context));
    double threads = (double)context->threads;
    job->ranks.transport.reduce(&threads, 1, MC_REDUCE_SUM);
    job->threads = (size_t)threads;
    mc_share_kernel(&job->sharing, &job->ranks, kernel);
    return MC_OK;
}

static mc_status check_lazy(mc_source *source, mc_context *context)
{
    mc_form form;
    mc_span head;
    MC_TRY(mc_source_form(source, &form, context));
    MC_TRY(mc_source_peek(source, 1, &head, context));
    if (form == MC_LAZY)
        return MC_OK;
    return mc_fail_at(context, mc_source_location(source), "%s",
                      head.size == 0 ? "the input is empty"
                                     : "--mpi needs a lazy kernel, and this is none; make one with "
                                       "kgram -z, or its like");
}

mc_kernel *ranks_read_kernel(ranks_job *job, mc_source *source, const char *path,
                             mc_context *context)
{
    opening first = {is_regular_file(path) ? KERNEL_IN_FILE : KERNEL_SENT, MC_VERSION};
    if (check_lazy(source, context) != MC_OK ||
        peek_preamble(source, first.preamble, context) != MC_OK)
        return NULL;
    job->has_begun = true;
    job->ranks.transport.broadcast(&first, sizeof first, 0);
    const mc_status status = first.way == KERNEL_SENT ? send_kernel(job, source, context) : MC_OK;
    MC_AUTO_KERNEL mc_kernel *kernel =
        status == MC_OK ? mc_kernel_read(source, NULL, context) : NULL;
    return begin_sharing(job, kernel, context) == MC_OK ? MC_TAKE(kernel) : NULL;
}

static mc_status check_same(const opening *first, mc_source *source, mc_context *context)
{
    char preamble[MC_PREAMBLE_SIZE] = "";
    if (strncmp(first->version, MC_VERSION, sizeof first->version) != 0)
        return mc_fail(context, MC_BAD_USAGE, "it runs Mercer %s, but rank 0 runs %.15s",
                       MC_VERSION, first->version);
    MC_TRY(peek_preamble(source, preamble, context));
    if (memcmp(preamble, first->preamble, sizeof preamble) == 0)
        return MC_OK;
    return mc_fail_at(context, mc_source_location(source),
                      "this is not the kernel that rank 0 has read; give every rank the same file");
}

void ranks_serve(ranks_job *job, mc_status status, const char *path, mc_context *context)
{
    opening first = {NO_KERNEL};
    job->has_begun = true;
    job->ranks.transport.broadcast(&first, sizeof first, 0);
    if (first.way == NO_KERNEL)
        return;
    MC_AUTO_SOURCE mc_source *sent = first.way == KERNEL_SENT ? receive_kernel(job, context) : NULL;
    const bool has_own = first.way == KERNEL_IN_FILE || is_regular_file(path);
    MC_AUTO_SOURCE mc_source *own =
        status == MC_OK && has_own ? mc_source_open(path, context) : NULL;
    mc_source *source = has_own ? own : sent;
    MC_AUTO_KERNEL mc_kernel *kernel =
        status == MC_OK && source != NULL && check_same(&first, source, context) == MC_OK
            ? mc_kernel_read(source, NULL, context)
            : NULL;
    if (begin_sharing(job, kernel, context) == MC_OK)
        mc_serve(&job->sharing, context);
}

static void note_sharing(const ranks_job *job, const mc_context *context)
{
    const mc_sharing *sharing = &job->sharing;
    const size_t ranks = job->ranks.transport.count;
    if (ranks == 1 || sharing->ranks == NULL || mc_kernel_rows(sharing->kernel) < LARGE_KERNEL)
        return;
    if (sharing->passes == 0)
        mc_note(context, "rank 0 did all the work, which had no pass that others could share");
    else
        mc_note(context,
                "%zu ranks with %zu threads in all shared %zu pass%s over the kernel, and %s of "
                "vectors%s",
                ranks, job->threads, sharing->passes, sharing->passes == 1 ? "" : "es",
                mc_format_size((double)job->ranks.bytes).text,
                sharing->has_triangle ? "; but rank 0 factored the matrix alone" : "");
}

mc_status ranks_leave(ranks_job *job, mc_status status, mc_context *context)
{
    if (job->module == NULL)
        return status;
    const bool is_first = mc_is_first_rank(&job->ranks);
    if (!job->has_begun)
        job->ranks.transport.broadcast(&(opening){NO_KERNEL}, sizeof(opening), 0);
    if (is_first && status == MC_OK)
        note_sharing(job, context);
    if (is_first)
        mc_dismiss(&job->sharing);
    status = mc_ranks_agree(&job->ranks, is_first ? status : MC_OK, context);
    job->module->leave();
    job->module = NULL;
    return status;
}

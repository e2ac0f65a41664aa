/* A tool's part in a job under --mpi, from joining it to leaving it. */
#ifndef MERCER_RANKS_JOB_H
#define MERCER_RANKS_JOB_H

#include "gram/shared/sharing.h"
#include "mpi/module.h"

/* All zeros is a tool that runs alone. */
typedef struct {
    const mercer_mpi_module *module; /* NULL before joining and after leaving */
    mc_ranks ranks;
    mc_sharing sharing;
    bool has_begun; /* the first rank has told the others whether to read a kernel */
    size_t threads; /* on the first rank: those of all ranks */
} ranks_job;

/* The settings that the user gave, and that are therefore not divided. */
typedef struct {
    bool threads, memory;
} ranks_given;

/* Loads MPI and joins the job. The ranks of one machine divide its threads and memory. The function
 * is that of mercer_mpi_module. */
mc_status ranks_join(ranks_job *job, ranks_given given, void (*report)(const char *cause),
                     mc_context *context);

/* For the first rank: reads the lazy kernel that it has opened at this path, which may be NULL. The
 * others read theirs meanwhile, and then serve its passes. */
mc_kernel *ranks_read_kernel(ranks_job *job, mc_source *source, const char *path,
                             mc_context *context);

/* For the others, with the status so far. It returns once the first leaves. */
void ranks_serve(ranks_job *job, mc_status status, const char *path, mc_context *context);

/* Every rank leaves with the first one's status, which this returns. Only the first call counts. */
mc_status ranks_leave(ranks_job *job, mc_status status, mc_context *context);

#endif

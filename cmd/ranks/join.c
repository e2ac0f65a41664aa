/* Finding MPI, and this process's share of its machine. */
#include "base/resources.h"
#include "ranks/job.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The module lies beside the folder of the tools, both where they are built and once installed.
 * Open MPI's own plug-ins need its symbols to be global. */
static const mercer_mpi_module *load_module(mc_context *context)
{
    char tool[PATH_MAX] = "", path[PATH_MAX + 32];
    const char *name =
        readlink("/proc/self/exe", tool, sizeof tool - 1) > 0 ? strrchr(tool, '/') : tool;
    snprintf(path, sizeof path, "%.*s/../lib/mercer/mpi.so", (int)(name - tool), tool);
    if (access(path, F_OK) != 0) {
        mc_fail(context, MC_IO_FAILED,
                "there is no %s: this Mercer was built without MPI, or the tool was moved; install "
                "Open MPI or MPICH (on Debian, libopenmpi-dev and openmpi-bin), and run make again",
                path);
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    const mercer_mpi_module *module = library != NULL ? dlsym(library, MERCER_MPI_SYMBOL) : NULL;
    if (module == NULL)
        mc_fail(context, MC_IO_FAILED,
                "MPI cannot be loaded: %s; install the MPI that Mercer was built with, or load its "
                "environment module",
                dlerror());
    return module;
}

/* How many processes the launcher says that it has started: Open MPI's, MPICH's or Slurm's. Either
 * of the first two may itself run under Slurm. */
static size_t launched_processes(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < MC_COUNT(names); i++) {
        const size_t count = mc_parse_limit(getenv(names[i]), 1);
        if (count != SIZE_MAX)
            return count;
    }
    return 1;
}

mc_status ranks_join(ranks_job *job, ranks_given given, void (*report)(const char *cause),
                     mc_context *context)
{
    const size_t launched = launched_processes();
    job->module = load_module(context);
    if (job->module == NULL)
        return context->status;
    const mercer_mpi_machine machine = job->module->join(&job->ranks.transport, report);
    gethostname(job->ranks.host, sizeof job->ranks.host - 1);
    if (!given.memory)
        context->memory /= machine.ranks;
    if (!given.threads)
        mc_context_set_threads(context,
                               mc_min(context->threads, machine.processors / machine.ranks));
    /* srun gives its input to every rank, and would wait for these to read it. */
    if (!mc_is_first_rank(&job->ranks) && freopen("/dev/null", "r", stdin) == NULL)
        close(STDIN_FILENO);
    /* Each process would do the whole job, and write the result. */
    if (job->ranks.transport.count == 1 && launched > 1)
        return mc_fail(
            context, MC_BAD_USAGE,
            "%zu processes were started, but MPI finds this one alone; use the mpirun of "
            "the MPI that Mercer was built with, or give srun --mpi=pmix for Open MPI "
            "and --mpi=pmi2 for MPICH",
            launched);
    return MC_OK;
}

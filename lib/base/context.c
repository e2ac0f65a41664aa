/* What this process may use of the machine. */
#include "base/memory.h"
#include "base/parallel.h"

#include <gsl/gsl_errno.h>
#include <limits.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Finds the first line of a file that begins with key, and gives what follows the key. */
static const char *find_line(const char *path, const char *key, char line[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return NULL;
    const char *rest = NULL;
    while (rest == NULL && fgets(line, PATH_MAX, file) != NULL)
        if (strncmp(line, key, strlen(key)) == 0)
            rest = line + strlen(key);
    fclose(file);
    return rest;
}

/* The positive number that text begins with, in the given unit; else no limit. */
static size_t limit_in(const char *text, size_t unit)
{
    const size_t number = text != NULL ? strtoul(text, NULL, 10) : 0;
    return number > 0 && number < SIZE_MAX / unit ? number * unit : SIZE_MAX;
}

static size_t limit_in_file(const char *path, const char *key, size_t unit)
{
    char line[PATH_MAX];
    return limit_in(find_line(path, key, line), unit);
}

/* A container or batch job is bounded by its own control group and by each one above it. */
static size_t control_group_limit(void)
{
    size_t limit = limit_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", 1);
    char line[PATH_MAX];
    const char *group = find_line("/proc/self/cgroup", "0::", line);
    if (group == NULL)
        return limit;
    for (int length = (int)strcspn(group, "\n"); length >= 0; length--) {
        if (group[length] != '/' && group[length] != '\n')
            continue;
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "/sys/fs/cgroup%.*s/memory.max", length, group);
        limit = mc_min(limit, limit_in_file(path, "", 1));
    }
    return limit;
}

/* What is left under a ulimit, after what the libraries have mapped already. */
static size_t room_under(const struct rlimit *limit, const char *key_of_use)
{
    if (limit->rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    const size_t used = limit_in_file("/proc/self/status", key_of_use, 1024);
    return used < limit->rlim_cur ? limit->rlim_cur - used : limit->rlim_cur;
}

static size_t available_memory(void)
{
    size_t memory = limit_in_file("/proc/meminfo", "MemAvailable:", 1024);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        memory = mc_min(memory, room_under(&limit, "VmSize:"));
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        memory = mc_min(memory, room_under(&limit, "VmData:"));
    return mc_min(memory, control_group_limit());
}

/* Under ulimit -v, threads may take three quarters of the space, and the budget is what they leave.
 */
static void fit_address_space(mc_context *context)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return;
    const size_t space = limit.rlim_cur >> 20;
    while (context->threads > 1 &&
           MC_SPACE_OF_LIBRARIES + context->threads * MC_SPACE_OF_THREAD > space - space / 4)
        context->threads--;
    const size_t taken = MC_SPACE_OF_LIBRARIES + context->threads * MC_SPACE_OF_THREAD;
    if (space > taken)
        context->memory = mc_min(context->memory, (space - taken) << 20);
}

void mc_context_init(mc_context *context)
{
    gsl_set_error_handler_off();
    *context = (mc_context){.memory = available_memory() / 2, .seed = 1};
    /* OpenMP has already weighed the affinity mask and OMP_NUM_THREADS. */
    mc_context_set_threads(
        context, mc_min((size_t)omp_get_max_threads(), limit_in(getenv("SLURM_CPUS_PER_TASK"), 1)));
}

void mc_context_set_threads(mc_context *context, size_t threads)
{
    context->threads = mc_min(mc_max(threads, 1), MC_MAX_THREADS);
    fit_address_space(context);
    mc_set_blas_threads(context->threads);
}

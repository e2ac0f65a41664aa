#include "base/resources.h"

#include "base/memory.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

size_t mc_parse_limit(const char *text, size_t unit)
{
    const size_t number = text != NULL ? strtoul(text, NULL, 10) : 0;
    return number > 0 && number < SIZE_MAX / unit ? number * unit : SIZE_MAX;
}

/* The limit that follows key, on the first line of the file that begins with key. */
static size_t limit_in_file(const char *path, const char *key, size_t unit)
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return SIZE_MAX;
    char line[256];
    const char *rest = NULL;
    while (rest == NULL && fgets(line, sizeof line, file) != NULL)
        if (strncmp(line, key, strlen(key)) == 0)
            rest = line + strlen(key);
    fclose(file);
    return mc_parse_limit(rest, unit);
}

/* The least value of a setting in a group and its ancestors. Slurm limits the job, and runs the
 * process two groups below it. A container may show its own group as the root, and no other. */
static size_t inherited_limit(const char *root, const char *hierarchy, const char *group,
                              const char *setting)
{
    size_t limit = SIZE_MAX;
    for (int length = strcmp(group, "/") == 0 ? 0 : (int)strlen(group); length >= 0; length--) {
        char path[PATH_MAX];
        if ((group[length] == '/' || group[length] == '\0') &&
            snprintf(path, sizeof path, "%s%s%.*s/%s", root, hierarchy, length, group, setting) <
                PATH_MAX)
            limit = mc_min(limit, limit_in_file(path, "", 1));
    }
    return limit;
}

/* A line is "number:controllers:group". Version 2 names no controllers, and above memory.high it
 * slows a process almost to a halt. */
static size_t limit_of_membership(char *line, const char *root)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    if (group == NULL)
        return SIZE_MAX;
    if (*controllers == '\0')
        return mc_min(inherited_limit(root, "", group, "memory.max"),
                      inherited_limit(root, "", group, "memory.high"));
    while (controllers != NULL)
        if (strcmp(strsep(&controllers, ","), "memory") == 0)
            return inherited_limit(root, "/memory", group, "memory.limit_in_bytes");
    return SIZE_MAX;
}

size_t mc_cgroup_memory_limit(const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    if (file == NULL)
        return inherited_limit(root, "/memory", "/", "memory.limit_in_bytes");
    size_t limit = SIZE_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file) != NULL)
        limit = mc_min(limit, limit_of_membership(line, root));
    fclose(file);
    return limit;
}

static size_t ulimit_bytes(int resource)
{
    struct rlimit limit;
    return getrlimit((unsigned)resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? limit.rlim_cur
               : SIZE_MAX;
}

/* What is left under a ulimit, after what the libraries have mapped already. */
static size_t unused_part(size_t limit, const char *key_of_use)
{
    if (limit == SIZE_MAX)
        return SIZE_MAX;
    const size_t used = limit_in_file("/proc/self/status", key_of_use, 1024);
    return used < limit ? limit - used : limit;
}

size_t mc_available_memory(void)
{
    size_t memory = limit_in_file("/proc/meminfo", "MemAvailable:", 1024);
    memory = mc_min(memory, unused_part(ulimit_bytes(RLIMIT_AS), "VmSize:"));
    memory = mc_min(memory, unused_part(ulimit_bytes(RLIMIT_DATA), "VmData:"));
    return mc_min(memory, mc_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

size_t mc_address_space_limit(void)
{
    const size_t bytes = ulimit_bytes(RLIMIT_AS);
    return bytes == SIZE_MAX ? SIZE_MAX : bytes >> 20;
}

const char *mc_find_variable(char *const *environment, const char *name)
{
    const size_t length = strlen(name);
    for (; environment != NULL && *environment != NULL; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

/* A number, and B, K, M or G in either case. K is the default. */
static size_t parse_stack_size(const char *text)
{
    static const char units[] = "bBkKmMgG";
    const char *unit = text != NULL ? strpbrk(text, units) : NULL;
    const size_t power = unit != NULL ? (size_t)(strchr(units, *unit) - units) / 2 : 1;
    const size_t bytes = mc_parse_limit(text, (size_t)1 << 10 * power);
    return bytes != SIZE_MAX ? bytes : 0;
}

size_t mc_openmp_stack_size(char *const *environment)
{
    const size_t bytes = parse_stack_size(mc_find_variable(environment, "OMP_STACKSIZE"));
    return bytes > 0 ? bytes : parse_stack_size(mc_find_variable(environment, "GOMP_STACKSIZE"));
}

/* The MiB by which a new thread's stack exceeds the usual. Under an unlimited ulimit -s it is
 * small. */
static size_t extra_stack(char *const *environment)
{
    size_t bytes = mc_openmp_stack_size(environment);
    if (bytes == 0)
        bytes = ulimit_bytes(RLIMIT_STACK);
    return bytes == SIZE_MAX ? 0 : mc_max(bytes >> 20, MC_USUAL_STACK) - MC_USUAL_STACK;
}

/* Threads may take three quarters of ulimit -v, with the libraries' code. Of ulimit -d, which does
 * not count code, they may take the half that the default budget leaves. */
size_t mc_threads_within_ulimits(char *const *environment)
{
    const size_t space = mc_address_space_limit(), share = space - space / 4;
    const size_t mebibytes =
        mc_min(share - mc_min(share, MC_SPACE_OF_LIBRARIES), (ulimit_bytes(RLIMIT_DATA) >> 20) / 2);
    const size_t after_first = mebibytes - mc_min(mebibytes, MC_SPACE_OF_THREAD);
    return 1 + after_first / (MC_SPACE_OF_THREAD + extra_stack(environment));
}

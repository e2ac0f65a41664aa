#include "startup.h"

#include "base/parallel.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char variable[] = "OMP_NUM_THREADS=";

static size_t threads_at_start(char *const *environment)
{
    for (; *environment != NULL; environment++)
        if (strncmp(*environment, variable, strlen(variable)) == 0) {
            const size_t threads = strtoul(*environment + strlen(variable), NULL, 10);
            if (threads > 0)
                return threads;
            break;
        }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}

/* Returns only if it fails. The first of two settings of a variable is the one that counts. */
static void restart(char *const *argv, char *const *environment, size_t threads)
{
    size_t count = 0;
    while (environment[count] != NULL)
        count++;
    char setting[64];
    snprintf(setting, sizeof setting, "%s%zu", variable, threads);
    char **changed = calloc(count + 2, sizeof *changed);
    if (changed != NULL) {
        changed[0] = setting;
        memcpy(changed + 1, environment, count * sizeof *changed);
        execve("/proc/self/exe", argv, changed);
    }
    free(changed);
}

void cli_fit_address_space(int argc, char **argv, char **environment)
{
    struct rlimit limit;
    if (argc < 1 || getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return;
    const size_t room = limit.rlim_cur >> 20;
    const size_t threads =
        room > MC_SPACE_OF_LIBRARIES ? (room - MC_SPACE_OF_LIBRARIES) / MC_SPACE_OF_THREAD : 0;
    if (threads >= threads_at_start(environment))
        return;
    if (threads > 0)
        restart(argv, environment, threads);
    dprintf(STDERR_FILENO, "%s: ulimit -v leaves %zu MiB, but OpenBLAS needs %d and %d a thread\n",
            basename(argv[0]), room, MC_SPACE_OF_LIBRARIES, MC_SPACE_OF_THREAD);
    _exit(EXIT_FAILURE);
}

void cli_reserve_standard_streams(void)
{
    /* A new descriptor gets the lowest free number. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH);
}

/* By default an idle OpenMP thread spins for milliseconds, on a core that another tool may need.
 * libgomp asks for its settings as it is loaded, when setenv has no lasting effect yet, so the
 * tools answer in place of the C library. Programs that they start inherit nothing of this. */
char *getenv(const char *name)
{
    static char brief_spin[] = "1000";
    char *value = secure_getenv(name);
    if (value == NULL && strcmp(name, "GOMP_SPINCOUNT") == 0 &&
        secure_getenv("OMP_WAIT_POLICY") == NULL)
        return brief_spin;
    return value;
}

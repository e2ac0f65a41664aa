#include "startup.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/resources.h"
#include "io/stream/path.h"
#include "signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t usable_processors(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}

/* A variable's entry in an environment, or else the NULL that ends it. */
static char **find_entry(char **environment, const char *name)
{
    const size_t length = strlen(name);
    while (*environment != NULL &&
           (strncmp(*environment, name, length) != 0 || (*environment)[length] != '='))
        environment++;
    return environment;
}

/* Starts the tool again with a variable set to a number, and returns only if that fails. */
static void restart(char *const *argv, char *const *environment, const char *name, size_t value)
{
    size_t count = 0;
    while (environment[count] != NULL)
        count++;
    char setting[64];
    snprintf(setting, sizeof setting, "%s=%zu", name, value);
    MC_AUTO char **changed = calloc(count + 2, sizeof *changed);
    if (changed == NULL)
        return;
    memcpy(changed, environment, count * sizeof *changed);
    *find_entry(changed, name) = setting;
    execve("/proc/self/exe", argv, changed);
}

static void require_address_space(const char *program)
{
    const size_t space = mc_address_space_limit();
    if (space >= MC_SPACE_OF_LIBRARIES + MC_SPACE_OF_THREAD)
        return;
    dprintf(STDERR_FILENO, "%s: ulimit -v leaves %zu MiB, but OpenBLAS needs %d and %d a thread\n",
            mc_file_name(program), space, MC_SPACE_OF_LIBRARIES, MC_SPACE_OF_THREAD);
    _exit(EXIT_FAILURE);
}

/* Unless it is told, OpenBLAS counts the machine's processors, whatever the affinity mask. */
static void fit_threads(char *const *argv, char *const *environment)
{
    const size_t fitting = mc_threads_within_ulimits(environment);
    if (fitting >= MC_MAX_THREADS)
        return;
    const size_t asked = mc_parse_limit(mc_find_variable(environment, "OMP_NUM_THREADS"), 1);
    if (mc_min(asked, (size_t)sysconf(_SC_NPROCESSORS_CONF)) > fitting)
        restart(argv, environment, "OMP_NUM_THREADS",
                mc_min(fitting, asked != SIZE_MAX ? asked : usable_processors()));
}

/* The entry of PATH, while it is out of the environment. */
static char *displaced_path;

/* By default an idle OpenMP thread spins for milliseconds, on a core that another tool may need.
 * libgomp reads its settings only as it is loaded. Until then setenv has no lasting effect and the
 * environment cannot grow, so the setting borrows the entry of PATH, which no library reads yet.
 * Without a PATH, the default stays. */
static void shorten_spinning(char **environment)
{
    static char setting[] = "GOMP_SPINCOUNT=1000";
    if (*find_entry(environment, "GOMP_SPINCOUNT") != NULL ||
        *find_entry(environment, "OMP_WAIT_POLICY") != NULL)
        return;
    char **entry = find_entry(environment, "PATH");
    displaced_path = *entry;
    if (displaced_path != NULL)
        *entry = setting;
}

/* A program's constructors run after those of its libraries. */
__attribute__((constructor)) static void restore_path(void)
{
    if (displaced_path != NULL)
        *find_entry(environ, "GOMP_SPINCOUNT") = displaced_path;
}

/* Runs before the libraries read the environment. It starts the tool again with as many threads as
 * fit under ulimit -v and -d, since OpenBLAS maps a buffer for each as it is loaded, and with
 * stacks that are large enough. If not even one thread fits, it ends the tool with a message. */
static void before_libraries(int argc, char **argv, char **environment)
{
    mc_claim_blas();
    if (argc < 1)
        return;
    require_address_space(argv[0]);
    cli_guard_stacks(mc_file_name(argv[0]));
    const size_t stack = mc_openmp_stack_size(environment);
    if (stack > 0 && stack < CLI_MIN_STACK)
        restart(argv, environment, "OMP_STACKSIZE", CLI_MIN_STACK >> 10);
    fit_threads(argv, environment);
    shorten_spinning(environment);
}

__attribute__((section(".preinit_array"), used)) static __typeof__(before_libraries) *const hook =
    before_libraries;

/* musl runs no .preinit_array. This does the part that can wait until the libraries are set up. */
__attribute__((constructor)) static void catch_up(void)
{
    if (mc_blas_is_claimed())
        return;
    mc_claim_blas();
    cli_guard_stacks(program_invocation_short_name);
}

/* OpenBLAS maps a buffer when it first needs one, and if that is refused it tries again: for ever,
 * or in later versions ten times. Nobody can tell beforehand whether the input will leave enough,
 * so the tools interpose mmap, and end when a thread is refused time after time. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    enum { MOST_REFUSALS = 8 };
    static _Thread_local unsigned refusals;
    __typeof__(mmap) *const next = __extension__(__typeof__(mmap) *) dlsym(RTLD_NEXT, "mmap");
    void *const mapped = next(address, size, protection, flags, file, offset);
    refusals = mapped == MAP_FAILED && errno == ENOMEM && file < 0 ? refusals + 1 : 0;
    if (refusals == MOST_REFUSALS)
        cli_die("out of memory: OpenBLAS cannot map a buffer; raise ulimit -d or ulimit -v");
    return mapped;
}

void cli_reserve_standard_streams(void)
{
    /* A new descriptor gets the lowest free number. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH);
}

/* Running gnuplot. Its three streams are files in memory, so neither side waits on the other. */
#include "plot/plot.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

typedef struct {
    FILE *file[STREAMS]; /* by gnuplot's descriptor */
} streams;

static void close_streams(streams *opened)
{
    for (size_t i = 0; i < STREAMS; i++)
        if (opened->file[i] != NULL)
            fclose(opened->file[i]);
}

static mc_status cannot_run(int error, mc_context *context)
{
    if (error == ENOENT)
        return mc_fail(context, MC_IO_FAILED,
                       "picture files need gnuplot, which is not on the PATH; install it (Debian: "
                       "gnuplot-nox), or leave out -o to draw as text");
    return mc_fail(context, MC_IO_FAILED, "cannot run gnuplot: %s", strerror(error));
}

static mc_status open_streams(streams *opened, mc_context *context)
{
    for (size_t i = 0; i < STREAMS; i++) {
        const int descriptor = memfd_create("gnuplot", MFD_CLOEXEC);
        if (descriptor < 0)
            return cannot_run(errno, context);
        opened->file[i] = fdopen(descriptor, "w+");
        if (opened->file[i] == NULL) {
            close(descriptor);
            return cannot_run(ENOMEM, context);
        }
    }
    return MC_OK;
}

/* Gnuplot takes no notice of a write that fails, so a limit on the size of files must kill it,
 * even if the caller ignores or blocks that signal. Returns 0 or an error number. */
static int spawn(pid_t *child, const posix_spawn_file_actions_t *actions)
{
    char program[] = "gnuplot", no_startup_files[] = "--default-settings", script[] = "/dev/stdin";
    char *const arguments[] = {program, no_startup_files, script, NULL};
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error != 0)
        return error;
    sigset_t fatal, blocked;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &fatal);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigdelset(&blocked, SIGXFSZ);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    error = posix_spawnp(child, program, actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Returns 0 or an error number. */
static int run(const streams *opened, int *outcome)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error != 0)
        return error;
    for (int i = 0; i < STREAMS && error == 0; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(opened->file[i]), i);
    pid_t child = 0;
    if (error == 0)
        error = spawn(&child, &actions);
    posix_spawn_file_actions_destroy(&actions);
    while (error == 0 && waitpid(child, outcome, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    return error;
}

/* The last line of gnuplot's standard error gives the cause. */
static mc_status report_failure(FILE *errors, int outcome, mc_context *context)
{
    char line[MC_MESSAGE_SIZE / 2], cause[sizeof line] = "";
    const bool readable = fseek(errors, 0, SEEK_SET) == 0;
    while (readable && fgets(line, sizeof line, errors) != NULL) {
        const char *words = line + strspn(line, " \t\n");
        if (*words != '\0')
            snprintf(cause, sizeof cause, "%.*s", (int)strcspn(words, "\n"), words);
    }
    if (WIFSIGNALED(outcome))
        return mc_fail(context, MC_IO_FAILED,
                       "gnuplot was stopped: %s%s%s; leave out -o to draw as text",
                       strsignal(WTERMSIG(outcome)), *cause != '\0' ? ", after: " : "", cause);
    return mc_fail(context, MC_IO_FAILED, "gnuplot failed: %s; leave out -o to draw as text",
                   *cause != '\0' ? cause : "it gave no picture and no reason");
}

static mc_status copy_picture(mc_sink *sink, FILE *picture, mc_context *context)
{
    if (fseek(picture, 0, SEEK_SET) != 0)
        return cannot_run(errno, context);
    while (!feof(picture)) {
        char bytes[BUFSIZ];
        const size_t size = fread(bytes, 1, sizeof bytes, picture);
        if (ferror(picture))
            return cannot_run(errno, context);
        MC_TRY(mc_sink_write(sink, bytes, size, context));
    }
    return MC_OK;
}

mc_status mc_gnuplot_write(mc_sink *sink, const mc_figure *figure, mc_context *context)
{
    MC_CLEANUP(close_streams) streams opened = {0};
    MC_TRY(open_streams(&opened, context));
    FILE *script = opened.file[STDIN_FILENO], *picture = opened.file[STDOUT_FILENO];
    mc_gnuplot_script(script, figure);
    if (ferror(script) || fseek(script, 0, SEEK_SET) != 0)
        return cannot_run(errno, context);
    int outcome = 0;
    const int error = run(&opened, &outcome);
    if (error != 0)
        return cannot_run(error, context);
    if (outcome != 0 || lseek(fileno(picture), 0, SEEK_END) <= 0)
        return report_failure(opened.file[STDERR_FILENO], outcome, context);
    return copy_picture(sink, picture, context);
}

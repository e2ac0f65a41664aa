#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A signal handler can be told of these in no other way. */
static const cli_session *volatile running;
static const char *volatile tool_name;

static void abandon_outputs(void)
{
    const cli_session *session = running;
    if (session != NULL) {
        mc_sink_abandon(session->output);
        mc_sink_abandon(session->model);
    }
}

static void end_by_signal(int signal_number)
{
    abandon_outputs();
    raise(signal_number);
}

/* A page of a mapped file is gone. Several threads may find that at once, and one speaks. */
static void report_lost_input(int signal_number)
{
    static const char cause[] = ": an input file was cut short or became unreadable while in use; "
                                "leave it unchanged until the tool ends\n";
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)signal_number;
    while (atomic_flag_test_and_set(&reported))
        pause();
    abandon_outputs();
    if (write(STDERR_FILENO, tool_name, strlen(tool_name)) > 0)
        (void)!write(STDERR_FILENO, cause, sizeof cause - 1);
    _exit(EXIT_FAILURE);
}

void cli_watch_signals(const char *tool, const cli_session *session)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGPIPE};
    running = session;
    tool_name = tool;
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < MC_COUNT(fatal); i++) {
        struct sigaction old;
        sigaction(fatal[i], NULL, &old);
        if (old.sa_handler != SIG_IGN || fatal[i] == SIGPIPE)
            sigaction(fatal[i], &action, NULL);
    }
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = report_lost_input}, NULL);
    /* A file size limit then fails a write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    /* OpenMP and OpenBLAS call exit when they are refused memory or a thread. */
    atexit(abandon_outputs);
}

void cli_forget_session(void)
{
    running = NULL;
}

#include "signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Globals, because the signal handlers need them. */
static const cli_session *volatile running;
static const char *volatile tool_name = "mercer";
static volatile uintptr_t stack_top;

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

/* Several threads may fail at once, and only the first prints its message. */
void cli_say_last(const char *cause)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&reported))
        pause();
    abandon_outputs();
    cli_forget_session();
    const char *const parts[] = {tool_name, ": ", cause, "\n"};
    for (size_t i = 0; i < MC_COUNT(parts); i++)
        (void)!write(STDERR_FILENO, parts[i], strlen(parts[i]));
}

void cli_die(const char *cause)
{
    cli_say_last(cause);
    _exit(EXIT_FAILURE);
}

/* SIGBUS means that a page of a mapped file is gone. */
static void report_lost_input(int signal_number)
{
    (void)signal_number;
    cli_die("an input file was cut short or became unreadable while in use; leave it unchanged "
            "until the tool ends");
}

/* OpenMP and OpenBLAS call exit when they are refused memory or a thread. */
static void report_early_exit(void)
{
    if (running != NULL)
        cli_die("a library was refused memory or a thread; try -j 1, and check ulimit -a and "
                "OMP_STACKSIZE");
}

/* Any other fault happens again on return, and then has its default action. */
static void report_stack_overflow(int signal_number, siginfo_t *fault, void *registers)
{
    (void)signal_number;
    (void)registers;
    if (stack_top - (uintptr_t)fault->si_addr < 2 * (uintptr_t)CLI_MIN_STACK)
        cli_die("out of stack space; raise ulimit -s");
}

void cli_guard_stacks(const char *tool)
{
    tool_name = tool;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= CLI_MIN_STACK)
        return;
    static char handler_stack[1 << 16];
    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = report_stack_overflow,
                                  .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)},
              NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, CLI_MIN_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

/* A parent may leave signals blocked or ignored. Those that ask a tool to end stay so, as nohup
 * needs, but not those that tell it of its own pipes, files and children. */
static void reset_inherited_signals(void)
{
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGPIPE);
    sigaddset(&own, SIGBUS);
    sigaddset(&own, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    /* While this is ignored, the system discards a child's exit status. */
    signal(SIGCHLD, SIG_DFL);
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
    reset_inherited_signals();
    atexit(report_early_exit);
}

void cli_forget_session(void)
{
    running = NULL;
}

#include "terminal.h"

#include "options.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DELAY_SECONDS = 2, TICK_NANOSECONDS = 200000000, NANOSECONDS = 1000000000 };
enum { TICKER_STACK = 1 << 20 };

/* A tool that uses less of a core than this is waiting for another in its pipeline, and draws no
 * bar. */
static const double busy_share = 0.02;

static double seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / NANOSECONDS;
}

static void erase(cli_terminal *terminal)
{
    if (terminal->drawn)
        fputs("\r\033[K", stderr);
    terminal->drawn = false;
}

void cli_say(cli_terminal *terminal, const char *kind, const char *text)
{
    char fitted[MC_MESSAGE_SIZE];
    cli_fit_advice(terminal->tool, text, fitted);
    pthread_mutex_lock(&terminal->lock);
    erase(terminal);
    fprintf(stderr, "%s: %s%s\n", terminal->tool->name, kind, fitted);
    pthread_mutex_unlock(&terminal->lock);
}

/* Each fold or batch may give the same note, which is shown once. */
static void show_note(void *listener, const char *text)
{
    cli_terminal *terminal = listener;
    for (size_t i = 0; i < CLI_REMEMBERED_NOTES; i++)
        if (strcmp(terminal->notes[i], text) == 0)
            return;
    snprintf(terminal->notes[terminal->note_count++ % CLI_REMEMBERED_NOTES], MC_MESSAGE_SIZE, "%s",
             text);
    cli_say(terminal, "note: ", text);
}

/* Results may go to the same screen, so the line is cleared as an outermost task begins or ends. */
static void record_progress(void *listener, const char *task, double fraction)
{
    cli_terminal *terminal = listener;
    pthread_mutex_lock(&terminal->lock);
    const bool first = terminal->progress.count == 0;
    cli_progress_report(&terminal->progress, task, fraction, seconds(CLOCK_MONOTONIC));
    if (first || terminal->progress.count == 0)
        erase(terminal);
    pthread_mutex_unlock(&terminal->lock);
}

/* The last column is left free: writing there would wrap the line. */
static size_t line_width(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col > 0 ? size.ws_col - 1U : CLI_LINE_SIZE - 1U;
}

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* True while an earlier tool of the pipeline is still writing to this one. That tool shows the
 * progress of both. */
static bool is_being_fed(void)
{
    struct stat status;
    struct pollfd input = {.fd = STDIN_FILENO};
    return fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) && poll(&input, 1, 0) == 0;
}

static void draw(cli_terminal *terminal, double now, double worked)
{
    cli_line line = cli_progress_line(&terminal->progress, terminal->tool->name, now, line_width());
    if (line.text[0] == '\0' && !is_being_fed())
        line = cli_elapsed_line(terminal->tool->name, "working", worked, line_width());
    if (line.text[0] == '\0' || in_background())
        return;
    fprintf(stderr, "\r%s\033[K", line.text);
    terminal->drawn = true;
}

/* Sleeps with the lock released, and tells whether to go on. */
static bool await_tick(cli_terminal *terminal)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    time.tv_sec += (time.tv_nsec + TICK_NANOSECONDS) / NANOSECONDS;
    time.tv_nsec = (time.tv_nsec + TICK_NANOSECONDS) % NANOSECONDS;
    int late = 0;
    while (terminal->ticking && late == 0)
        late = pthread_cond_timedwait(&terminal->stop, &terminal->lock, &time);
    return terminal->ticking;
}

static void *tick(void *data)
{
    cli_terminal *terminal = data;
    double before = seconds(CLOCK_MONOTONIC), used_before = 0, worked = 0;
    pthread_mutex_lock(&terminal->lock);
    while (await_tick(terminal)) {
        const double now = seconds(CLOCK_MONOTONIC), used = seconds(CLOCK_PROCESS_CPUTIME_ID);
        if (used - used_before >= busy_share * (now - before)) {
            worked += now - before;
            if (worked >= DELAY_SECONDS)
                draw(terminal, now, worked);
        }
        before = now;
        used_before = used;
    }
    erase(terminal);
    pthread_mutex_unlock(&terminal->lock);
    return NULL;
}

void cli_listen(cli_terminal *terminal, mc_context *context)
{
    context->listener = terminal;
    context->note = show_note;
    if (!isatty(STDERR_FILENO))
        return;
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&terminal->stop, &steady);
    pthread_condattr_destroy(&steady);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TICKER_STACK);
    terminal->ticking = true;
    if (pthread_create(&terminal->ticker, &attributes, tick, terminal) == 0)
        context->progress = record_progress;
    else
        terminal->ticking = false;
    pthread_attr_destroy(&attributes);
}

void cli_end_progress(cli_terminal *terminal)
{
    if (!terminal->ticking)
        return;
    pthread_mutex_lock(&terminal->lock);
    terminal->ticking = false;
    pthread_cond_signal(&terminal->stop);
    pthread_mutex_unlock(&terminal->lock);
    pthread_join(terminal->ticker, NULL);
}

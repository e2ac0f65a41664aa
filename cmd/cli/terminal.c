#include "terminal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 2, DRAWS_A_SECOND = 5, BAR_WIDTH = 20 };

static double seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void erase(cli_terminal *terminal)
{
    if (terminal->drawn)
        fputs("\r\033[K", stderr);
    terminal->drawn = false;
}

void cli_say(cli_terminal *terminal, const char *kind, const char *text)
{
    erase(terminal);
    fprintf(stderr, "%s: %s%s\n", terminal->tool, kind, text);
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

static void draw(cli_terminal *terminal, double fraction, double now)
{
    static const char full[BAR_WIDTH + 1] = "####################";
    const long left = lround(fmin((now - terminal->task_since) * (1 - fraction) / fraction, 1e8));
    fprintf(stderr, "\r%s: %s [%-*.*s] %2.0f%%, %ld:%02ld left\033[K", terminal->tool,
            terminal->task, BAR_WIDTH, (int)(fraction * BAR_WIDTH), full, floor(100 * fraction),
            left / 60, left % 60);
    terminal->drawn = true;
    terminal->drawn_at = now;
}

static void show_progress(void *listener, const char *task, double fraction)
{
    cli_terminal *terminal = listener;
    const double now = seconds();
    if (terminal->busy_since == 0)
        terminal->busy_since = now;
    if (fraction <= 0 || task != terminal->task)
        terminal->task_since = now;
    terminal->task = task;
    if (fraction >= 1)
        erase(terminal);
    else if (fraction > 0 && now - terminal->busy_since >= PATIENCE_SECONDS &&
             (now - terminal->drawn_at) * DRAWS_A_SECOND >= 1)
        draw(terminal, fraction, now);
}

void cli_listen(cli_terminal *terminal, mc_context *context)
{
    context->listener = terminal;
    context->note = show_note;
    context->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
}

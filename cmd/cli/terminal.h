/* Standard error: notes, the error line, and a progress bar when it is a terminal. */
#ifndef MERCER_CLI_TERMINAL_H
#define MERCER_CLI_TERMINAL_H

#include "cli.h"
#include "progress.h"

#include <pthread.h>
#include <stdbool.h>

enum { CLI_REMEMBERED_NOTES = 8 };

typedef struct {
    const cli_tool *tool;
    pthread_t ticker;     /* draws the bar, even while the work is inside one long call */
    pthread_mutex_t lock; /* guards the rest, and standard error */
    pthread_cond_t stop;
    bool ticking, drawn;
    cli_progress progress;
    char notes[CLI_REMEMBERED_NOTES][MC_MESSAGE_SIZE]; /* the latest */
    size_t note_count;
} cli_terminal;

#define CLI_TERMINAL(owner)                                \
    {                                                      \
        .tool = (owner), .lock = PTHREAD_MUTEX_INITIALIZER \
    }

/* Has the context's notes and progress shown. The terminal must outlive that use, and
 * cli_end_progress must follow. */
void cli_listen(cli_terminal *terminal, mc_context *context);

/* Erases the bar, and draws no more. */
void cli_end_progress(cli_terminal *terminal);

/* Writes "tool: " and the two texts on a line, without advice that the tool cannot follow. */
void cli_say(cli_terminal *terminal, const char *kind, const char *text);

#endif

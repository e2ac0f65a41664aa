/* Standard error: notes, the error line, and a progress bar when it is a terminal. */
#ifndef MERCER_CLI_TERMINAL_H
#define MERCER_CLI_TERMINAL_H

#include "mercer/context.h"

#include <stdbool.h>

enum { CLI_REMEMBERED_NOTES = 8 };

typedef struct {
    const char *tool;
    const char *task;
    double busy_since, task_since, drawn_at; /* seconds; busy_since is 0 before any task */
    bool drawn;
    char notes[CLI_REMEMBERED_NOTES][MC_MESSAGE_SIZE]; /* the latest */
    size_t note_count;
} cli_terminal;

/* Has the context's notes and progress shown. The terminal must outlive that use. */
void cli_listen(cli_terminal *terminal, mc_context *context);

/* Writes "tool: " and the two texts on a line. */
void cli_say(cli_terminal *terminal, const char *kind, const char *text);

#endif

/* Signals end a tool without leaving temporary files of its outputs behind. */
#ifndef MERCER_CLI_SIGNALS_H
#define MERCER_CLI_SIGNALS_H

#include "cli.h"

/* cli_forget_session must follow before the session's sinks are closed. */
void cli_watch_signals(const char *tool, const cli_session *session);
void cli_forget_session(void);

enum { CLI_MIN_STACK = 1 << 20 };

/* Under a smaller ulimit -s, gives new threads a stack of that size. The main thread's cannot grow,
 * so its overflow gets a message. */
void cli_guard_stacks(const char *tool);

/* Discards the outputs and prints a last message, from any thread or from a signal handler. The
 * second then ends the tool with status 1. */
void cli_say_last(const char *cause);
_Noreturn void cli_die(const char *cause);

#endif

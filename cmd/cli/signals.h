/* Signals end a tool without leaving drafts of its outputs behind. */
#ifndef MERCER_CLI_SIGNALS_H
#define MERCER_CLI_SIGNALS_H

#include "cli.h"

/* cli_forget_session must follow before the session's sinks are closed. */
void cli_watch_signals(const char *tool, const cli_session *session);
void cli_forget_session(void);

#endif

/* The library does not know which tool it runs in, so its advice may name an option that this tool
 * lacks. Such advice is left out. */
#ifndef MERCER_CLI_ADVICE_H
#define MERCER_CLI_ADVICE_H

#include "cli.h"

/* A message is its cause, then pieces of advice that each follow "; " or ", or ". This copies it
 * without the pieces that name an option which neither is the tool's nor follows the name of
 * another command, as in "kgram -x". */
void cli_fit_advice(const cli_tool *tool, const char *message, char fitted[MC_MESSAGE_SIZE]);

#endif

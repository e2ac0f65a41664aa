/* The command line: the options of every tool, getopt_long over the tables, and the help. */
#ifndef MERCER_CLI_OPTIONS_H
#define MERCER_CLI_OPTIONS_H

#include "cli.h"

typedef struct {
    bool help, version, list_options, quiet, names, mpi;
    ranks_given given;
    const char *output, *labels, *model;
    unsigned form; /* an mc_form plus 1, or 0 if none was chosen */
    size_t digits, rank;
    mc_dialect dialect;
    const char *repeated; /* the name of an option whose first value a second replaced, or NULL */
} cli_common;

/* Sets the tool's targets, the common options and the context. The arguments that are not options
 * are then argv[*first_argument..argc). */
mc_status cli_parse(const cli_tool *tool, int argc, char **argv, cli_common *common,
                    int *first_argument, mc_context *context);

/* True if the word, such as -o or --output, is an option of the tool. */
bool cli_has_option(const cli_tool *tool, mc_span word);

/* A message is its cause, then pieces of advice that each follow "; " or ", or ". This copies it
 * without the pieces that name an option which neither is the tool's nor follows the name of
 * another command, as in "kgram -x". */
void cli_fit_advice(const cli_tool *tool, const char *message, char fitted[MC_MESSAGE_SIZE]);

mc_status cli_help(const cli_tool *tool, mc_sink *sink, mc_context *context);

/* For shells that complete: a line for each spelling of each option, and what it takes. */
mc_status cli_list_options(const cli_tool *tool, mc_sink *sink, mc_context *context);

#endif

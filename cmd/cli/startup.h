/* What has to happen before a tool begins, or even before its libraries set themselves up. */
#ifndef MERCER_CLI_STARTUP_H
#define MERCER_CLI_STARTUP_H

/* Under ulimit -v, starts the tool again with as many threads as fit, or ends it with a message.
 * OpenBLAS maps its buffers as it is loaded, and spins for ever if it cannot. */
void cli_fit_address_space(int argc, char **argv, char **environment);

/* Puts a descriptor that can be neither read nor written in the place of each closed standard
 * stream. Otherwise the next file opened would take that place, and notes would go into it. */
void cli_reserve_standard_streams(void);

#endif

/* What has to happen before a tool begins, or even before its libraries set themselves up. */
#ifndef MERCER_CLI_STARTUP_H
#define MERCER_CLI_STARTUP_H

/* Runs before the libraries read the environment. It starts the tool again with as many threads as
 * fit under ulimit -v and -d, since OpenBLAS maps a buffer for each as it is loaded, and with
 * stacks that are large enough. If not even one thread fits, it ends the tool with a message. */
void cli_fit_address_space(int argc, char **argv, char **environment);

/* Puts a descriptor that can be neither read nor written in the place of each closed standard
 * stream. Otherwise the next file opened would take that place, and notes would go into it. */
void cli_reserve_standard_streams(void);

#endif

/* Options that take a list of candidates: a method's own, and a producer's parameters. */
#ifndef MERCER_CLI_LISTS_H
#define MERCER_CLI_LISTS_H

#include "cli.h"
#include "kernel/core/formula.h"

typedef struct {
    double values[MC_MAX_CANDIDATES];
    size_t count; /* 0 if the option was not given */
} cli_numbers;

/* Parses numbers between commas, each finite and at least 0, into a cli_numbers. */
cli_parser cli_number_list;

/* cli_setting gives its mc_choice the first value of a list, and keeps the list for these two. The
 * first checks the lists before any input is read; the second gives them to the kernel. */
mc_status cli_check_lists(const cli_session *session, mc_formula_table formulas, bool bound);
mc_status cli_attach_lists(const cli_session *session, mc_kernel *kernel);

/* The list that was given for a parameter of a leaf, or else its one value. */
mc_value_list cli_candidates(mc_kernel *leaf, size_t parameter);

#endif

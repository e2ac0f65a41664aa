/* Kernel tests on the columns of a table, for the causal search. */
#ifndef MERCER_METHOD_CAUSAL_KERNEL_TESTS_H
#define MERCER_METHOD_CAUSAL_KERNEL_TESTS_H

#include "mercer/kernel.h"
#include "method/causal/search.h"

/* Sets up tests at the level alpha on a copy of finite data, which has a column for each variable.
 * A constant one is independent of all. The answers depend neither on the order of the columns nor
 * on the threads. The test starts as zeros; clear it whether or not this succeeds. */
mc_status mc_kernel_tests_prepare(const gsl_matrix *data, double alpha, mc_causal_test *test,
                                  mc_context *context);

/* Notes how many of the answers so far may be wrong. */
void mc_note_doubtful_tests(const mc_causal_test *test, mc_context *context);

#define MC_AUTO_KERNEL_TESTS MC_CLEANUP(mc_kernel_tests_clear)
void mc_kernel_tests_clear(mc_causal_test *test);

/* observations.c: the columns of a table as variables, and the kernels on sets of them. */

typedef struct {
    gsl_matrix *values; /* a standardised row for each variable; zeros for a constant */
    mc_variables varying;
    /* The variables sorted by their values, and the inverse. Computations follow this order, so
     * that not even its rounding depends on the order of the columns. */
    size_t order[MC_MOST_VARIABLES], rank[MC_MOST_VARIABLES];
} mc_observations;

/* Sets a struct of all zeros from finite data, which has a column for each variable. The caller
 * frees its values, even on failure. */
mc_status mc_observations_init(mc_observations *self, const gsl_matrix *data, mc_context *context);

/* The Gaussian kernel on a set of variables, at the median width. The caller releases it. */
mc_kernel *mc_observations_kernel(const mc_observations *self, mc_variables set,
                                  mc_context *context);

bool mc_column_is_constant(const gsl_matrix *data, size_t column);

#endif

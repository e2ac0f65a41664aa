/* What the unit tests share. Each test_*.c is a program that defines add_tests. */
#ifndef MERCER_TESTS_SUPPORT_H
#define MERCER_TESTS_SUPPORT_H

#include "base/random.h"
#include "kernel/core/kernel.h"

#include <check.h>

void add_tests(TCase *tests);

/* Check cannot choose tests by name. These skip a test whose name lacks the word in $ONLY. */
void add_if_chosen(TCase *tests, const TTest *test, int first, int end);
#undef tcase_add_test
#undef tcase_add_loop_test
#define tcase_add_test(tests, test) add_if_chosen(tests, test, 0, 1)
#define tcase_add_loop_test add_if_chosen

/* A fresh context and a seeded generator for each test, and the notes given so far. */
#pragma GCC diagnostic ignored "-Wshadow" /* by the parameters of inline functions in lib/ */
extern mc_context *context;
extern gsl_rng *generator;
extern char notes[];

#define assert_ok(call) ck_assert_msg((call) == MC_OK, "%s: %s", #call, context->message)
#define assert_made(pointer) ck_assert_msg((pointer) != NULL, "%s: %s", #pointer, context->message)

/* Asserts that text, such as context->message or notes, holds the part. */
void assert_contains(const char *text, const char *part);

/* Asserts that no entry differs by more than tolerance times the largest expected, or times 1. */
void assert_close(const gsl_matrix *actual, const gsl_matrix *expected, double tolerance);

/* The caller frees or closes what these return. */
mc_source *source_of(const char *text);
gsl_matrix *matrix_of(size_t rows, size_t columns, const double *values);
/* Entries drawn uniformly from [low, high). */
gsl_matrix *random_matrix(size_t rows, size_t columns, double low, double high);
/* The whole matrix of a kernel, which is asserted to have been made. */
gsl_matrix *entries_of(mc_kernel *kernel);

/* Asserts the promises of the kernel interface: scattered tiles, single entries and the diagonal
 * have the bits of the whole matrix, which is symmetric in a training kernel, and the kernel comes
 * back the same from a lazy stream. */
void assert_kernel_promises(mc_kernel *kernel);

#endif

/* The subsequence kernels against their definitions, and beyond the range of a double. */
/* Runs on every SIMD path. */
#include "items/string/kernels/subsequence_sums.h"
#include "reference/subsequence.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <string.h>

enum { COUNT = 11, LONGEST = 7 };

static const struct {
    mc_choice choice;
    mc_subsequence_rule rule;
} cases[] = {
    {{"allsubseq"}, {MC_ANY_LENGTH, 1}},
    {{"subseq", {{"length", 1}}}, {1, 1}},
    {{"subseq"}, {3, 1}},
    {{"gapped", {{"length", 1}}}, {1, 0.5}},
    {{"gapped", {{"length", 2}, {"lambda", 0.3}}}, {2, 0.3}},
    {{"gapped", {{"lambda", 0.7}}}, {3, 0.7}},
    {{"gapped", {{"length", 4}, {"lambda", 0.9}}}, {4, 0.9}},
    {{"gapped", {{"length", 5}, {"lambda", 0.9}}}, {5, 0.9}},
    {{"gapped", {{"length", 6}, {"lambda", 0.95}}}, {6, 0.95}},
};

/* Strings of every length from 0, and the file that holds them. For UTF-8, T is spelt as a theta.
 */
typedef struct {
    char strings[COUNT][LONGEST + 1];
    char file[COUNT * (2 * LONGEST + 1) + 1];
} sample;

static sample random_sample(const char *alphabet, bool utf8)
{
    sample made = {0};
    char *end = made.file;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < mc_min(5 * i % COUNT, LONGEST); j++) {
            const char symbol = alphabet[gsl_rng_uniform_int(generator, strlen(alphabet))];
            made.strings[i][j] = symbol;
            end = stpcpy(end, utf8 && symbol == 'T' ? "\xce\xb8" : (char[]){symbol, '\0'});
        }
        *end++ = '\n';
    }
    return made;
}

static mc_kernel *kernel_of(const char *file, mc_choice choice, bool both_strands)
{
    MC_AUTO_SOURCE mc_source *source = source_of(file);
    const mc_string_options options = {choice, .reverse_complement = both_strands};
    mc_kernel *kernel = mc_string_read(source, &options, context);
    assert_made(kernel);
    return kernel;
}

static double by_definition(const char *s, const char *t, mc_subsequence_rule rule,
                            bool both_strands)
{
    char reversed[LONGEST + 1] = "";
    for (size_t j = 0; j < strlen(t); j++)
        reversed[j] = t[strlen(t) - 1 - j] == 'A' ? 'T' : 'A';
    const double forward = reference_subsequence_kernel(s, t, rule.length, rule.decay);
    return both_strands
               ? 2 * (forward + reference_subsequence_kernel(s, reversed, rule.length, rule.decay))
               : forward;
}

static void assert_defined(mc_kernel *kernel, const sample *rows, const sample *columns,
                           mc_subsequence_rule rule, bool both_strands)
{
    assert_kernel_promises(kernel);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_new(COUNT, COUNT, context);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < COUNT; j++)
            mc_row(expected, i)[j] =
                by_definition(rows->strings[i], columns->strings[j], rule, both_strands);
    MC_AUTO_MATRIX gsl_matrix *actual = mc_kernel_matrix(kernel, context);
    assert_close(actual, expected, 1e-13);
}

START_TEST(each_kernel_equals_its_definition)
{
    const sample training = random_sample("AT", true);
    const sample others = random_sample("AATTG", true);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(training.file, cases[_i].choice, false);
    assert_defined(kernel, &training, &training, cases[_i].rule, false);
    MC_AUTO_SOURCE mc_source *source = source_of(others.file);
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(kernel, source, context);
    assert_defined(bound, &others, &training, cases[_i].rule, false);

    const sample dna = random_sample("AT", false);
    MC_AUTO_KERNEL mc_kernel *both = kernel_of(dna.file, cases[_i].choice, true);
    assert_defined(both, &dna, &dna, cases[_i].rule, true);
}
END_TEST

START_TEST(features_multiply_to_the_kernel)
{
    const sample strings = random_sample("AACT", false);
    MC_AUTO_KERNEL mc_kernel *plain = kernel_of(strings.file, cases[_i].choice, _i % 2 == 1);
    MC_AUTO_KERNEL mc_kernel *normalized = mc_kernel_normalize(plain, context);
    assert_kernel_promises(normalized);
    for (int pass = 0; pass < 2; pass++) {
        MC_AUTO_FEATURES mc_features map = {0};
        assert_ok(mc_kernel_features(pass == 0 ? plain : normalized, &map, context));
        MC_AUTO_MATRIX gsl_matrix *product = mc_matrix_new(COUNT, COUNT, context);
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, map.values, map.values, 0, product);
        MC_AUTO_MATRIX gsl_matrix *matrix =
            mc_kernel_matrix(pass == 0 ? plain : normalized, context);
        assert_close(product, matrix, 1e-13);
    }
}
END_TEST

START_TEST(wide_sums_equal_plain_ones)
{
    uint32_t symbols[300];
    for (size_t i = 0; i < MC_COUNT(symbols); i++)
        symbols[i] = (uint32_t)gsl_rng_uniform_int(generator, 2);
    const mc_subsequence_rule rules[] = {{MC_ANY_LENGTH, 1}, {4, 0.5}, {70, 0.99}, {9, 1e-3}};
    mc_sequence_pair pair = {{symbols, 300}, {symbols + 40, 250}};
    MC_AUTO void *scratch = mc_allocate_raw(mc_subsequence_scratch(rules[_i], 250), 1, context);
    mc_subsequence_sums(rules[_i], &pair, 1, scratch);
    const double wide = mc_wide_value(mc_subsequence_wide_sum(rules[_i], &pair, scratch), 0);
    ck_assert_double_eq_tol(wide / pair.sum, 1, 1e-12);
}
END_TEST

static double log_choose(double n, double k)
{
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
}

/* The normalised kernel of runs of one letter. */
static double normalized_runs(size_t first, size_t second, mc_choice choice)
{
    MC_AUTO char *file = mc_allocate(first + second + 2, 1, context);
    memset(file, 'A', first + second + 1);
    file[first] = '\n';
    MC_AUTO_KERNEL mc_kernel *plain = kernel_of(file, choice, false);
    MC_AUTO_KERNEL mc_kernel *normalized = mc_kernel_normalize(plain, context);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(normalized, context);
    assert_made(matrix);
    ck_assert_double_eq(mc_row(matrix, 1)[1], 1);
    return mc_row(matrix, 0)[1];
}

START_TEST(normalised_values_are_right_where_raw_ones_leave_the_range)
{
    /* Runs of m and n letters share C(m + n, n) pairs of subsequences. */
    const double expected =
        exp(log_choose(1300, 600) - (log_choose(1200, 600) + log_choose(1400, 700)) / 2);
    ck_assert_double_eq_tol(normalized_runs(600, 700, (mc_choice){"allsubseq"}), expected, 1e-10);
    const mc_choice vanishing = {"gapped", {{"length", 5}, {"lambda", 1e-200}}};
    ck_assert_double_eq_tol(normalized_runs(9, 20, vanishing), 1, 1e-14);
}
END_TEST

START_TEST(a_string_past_the_limit_is_refused)
{
    MC_AUTO char *file = mc_allocate(100001, 1, context);
    memset(file, 'A', 100000);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(file, (mc_choice){"gapped"}, false);
    ck_assert_int_eq(mc_kernel_prepare(kernel, context), MC_BAD_DATA);
    assert_contains(context->message, "line 1 has 100000 symbols");
}
END_TEST

/* 550 of 1100 equal symbols can be picked in about 1e329 ways. */
START_TEST(a_feature_that_overflows_is_refused)
{
    MC_AUTO char *file = mc_allocate(1101, 1, context);
    memset(file, 'A', 1100);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(file, (mc_choice){"allsubseq"}, false);
    MC_AUTO_FEATURES mc_features map = {0};
    ck_assert_int_eq(mc_kernel_features(kernel, &map, context), MC_BAD_DATA);
    assert_contains(context->message, "a feature of line 1 overflows");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kernel_equals_its_definition, 0, MC_COUNT(cases));
    tcase_add_loop_test(tests, features_multiply_to_the_kernel, 0, MC_COUNT(cases));
    tcase_add_loop_test(tests, wide_sums_equal_plain_ones, 0, 4);
    tcase_add_test(tests, normalised_values_are_right_where_raw_ones_leave_the_range);
    tcase_add_test(tests, a_string_past_the_limit_is_refused);
    tcase_add_test(tests, a_feature_that_overflows_is_refused);
}

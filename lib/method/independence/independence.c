/* The three tests of kindep(1), from kernels to a result. */
#include "base/options.h"
#include "base/threads.h"
#include "mercer/vector.h"
#include "method/independence/conditional.h"
#include "method/independence/factor.h"
#include "method/independence/null.h"
#include "method/independence/rescale.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_ITEMS = 4, MOST_GROUPS = 100 };
enum { USUAL_PERMUTATIONS = 999, MOST_ITEMS_PERMUTED = 1000 };

/* Truncating the factor of a tested kernel only lowers the test's power. Truncating that of the
 * given kernel can raise its rate of false positives. */
enum { TESTED_RANK = 256, GIVEN_RANK = 2048 };

/* The fraction of the trace that the factor of a tested kernel may miss. */
static const double TESTED_TOLERANCE = 1e-8;

static mc_status require_testable(size_t first, size_t second, mc_context *context)
{
    if (first != second)
        return mc_fail(context, MC_BAD_DATA,
                       "the kernels have %zu and %zu items; give kernels of the same items", first,
                       second);
    if (first < LEAST_ITEMS)
        return mc_fail(context, MC_BAD_DATA, "a test cannot be made on %zu item%s; give %d or more",
                       first, mc_plural(first), LEAST_ITEMS);
    return MC_OK;
}

/* Checks the options and a list of so many kernels. */
static mc_status check_arguments(mc_kernel *const *kernels, size_t count,
                                 const mc_test_options *given, mc_test_options *options,
                                 mc_context *context)
{
    MC_TRY(mc_copy_options(options, sizeof *options, given, context));
    if (options->permutations > (options->gamma ? 0 : MC_MAX_PERMUTATIONS))
        return mc_fail(context, MC_BAD_USAGE,
                       "ask for at most %d permutations, and for none with the gamma approximation",
                       MC_MAX_PERMUTATIONS);
    for (size_t i = 0; i < count; i++) {
        if (kernels[i] == NULL)
            return mc_fail(context, MC_BAD_USAGE, "the test needs %zu kernel%s", count,
                           mc_plural(count));
        MC_TRY(mc_require_training(kernels[i], context));
        if (i > 0)
            MC_TRY(require_testable(mc_kernel_rows(*kernels), mc_kernel_rows(kernels[i]), context));
    }
    return MC_OK;
}

/* HSIC with the p-value that the options ask for. */
static mc_status test_hsic(mc_kernel *x, mc_kernel *y, const mc_test_options *options,
                           mc_test_result *result, mc_context *context)
{
    const bool by_default = !options->gamma && options->permutations == 0;
    result->permutations = by_default && mc_kernel_rows(x) <= MOST_ITEMS_PERMUTED
                               ? USUAL_PERMUTATIONS
                               : options->permutations;
    return mc_test_kernels(x, y, result, context);
}

static void note_method(const char *test, const mc_test_options *options,
                        const mc_test_result *result, const mc_context *context)
{
    if (result->permutations > 0)
        mc_note(context, "the test is %s, with %zu permutations", test, result->permutations);
    else if (options->gamma)
        mc_note(context, "the test is %s, with the gamma approximation", test);
    else
        mc_note(context,
                "the test is %s, with the gamma approximation, as above %d items; see "
                "--permutations",
                test, MOST_ITEMS_PERMUTED);
}

static void note_seen_labels(mc_kernel *const *kernels, const mc_context *context)
{
    for (; *kernels != NULL; kernels++)
        if (mc_kernel_taught_by(*kernels) != NULL)
            mc_note(context,
                    "%s learnt a kernel's weights from labels, so the p-value "
                    "is too small if the other kernel depends on those",
                    mc_kernel_taught_by(*kernels));
}

mc_test_result *mc_test_independence(mc_kernel *x, mc_kernel *y, const mc_test_options *options,
                                     mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    mc_kernel *const kernels[] = {x, y, NULL};
    mc_test_options own;
    mc_test_result result = {0};
    if (check_arguments(kernels, 2, options, &own, context) != MC_OK ||
        test_hsic(x, y, &own, &result, context) != MC_OK)
        return NULL;
    note_method("HSIC", &own, &result, context);
    note_seen_labels(kernels, context);
    return mc_duplicate(&result, 1, sizeof result, context);
}

/* MMD as HSIC. With a kernel that is 1 / n_g within a group of n_g items and else 0, n^2 HSIC is
 * the sum of n_g |mean of the group - mean of all|^2. */
static mc_status test_groups(mc_kernel *kernel, const mc_labels *groups,
                             const mc_test_options *options, mc_test_result *result,
                             mc_context *context)
{
    if (groups == NULL)
        return mc_fail(context, MC_BAD_USAGE, "a test of groups needs labels");
    const size_t count = groups->classes.count;
    if (groups->count != mc_kernel_rows(kernel))
        return mc_fail(context, MC_BAD_DATA, "there are %zu labels for %zu items", groups->count,
                       mc_kernel_rows(kernel));
    MC_TRY(require_testable(groups->count, groups->count, context));
    if (mc_kernel_taught_by(kernel) != NULL)
        return mc_fail(
            context, MC_BAD_DATA,
            "%s learnt this kernel's weights from the labels, so the test "
            "would find groups even in noise; test each of the kernels that it was given",
            mc_kernel_taught_by(kernel));
    if (count < 2 || count > MOST_GROUPS || count == groups->count)
        return mc_fail(context, MC_BAD_DATA,
                       "the labels put %zu items in %zu group%s; give 2 to %d groups, fewer than "
                       "the items, or test measurements as a second kernel",
                       groups->count, count, mc_plural(count), MOST_GROUPS);
    double sizes[MOST_GROUPS] = {0};
    for (size_t i = 0; i < groups->count; i++)
        sizes[groups->class_of[i]]++;
    MC_AUTO_MATRIX gsl_matrix *indicators = mc_matrix_zeros(groups->count, count, context);
    if (indicators == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < groups->count; i++)
        mc_row(indicators, i)[groups->class_of[i]] = 1 / sqrt(sizes[groups->class_of[i]]);
    MC_AUTO_KERNEL mc_kernel *membership =
        mc_vector_kernel(indicators, &(mc_vector_options){0}, context);
    if (membership == NULL)
        return context->status;
    MC_TRY(test_hsic(kernel, membership, options, result, context));
    const double n = (double)groups->count;
    double unlike_pairs = 0;
    for (size_t g = 0; g < count; g++)
        unlike_pairs += sizes[g] * (n - sizes[g]) / 2;
    return mc_set_test_result(result->statistic * (n * n * n / unlike_pairs), result->p_value,
                              result, context);
}

mc_test_result *mc_test_groups(mc_kernel *kernel, const mc_labels *groups,
                               const mc_test_options *options, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    mc_test_options own;
    mc_test_result result = {0};
    if (check_arguments(&kernel, 1, options, &own, context) != MC_OK ||
        test_groups(kernel, groups, &own, &result, context) != MC_OK)
        return NULL;
    note_method("MMD between the groups", &own, &result, context);
    return mc_duplicate(&result, 1, sizeof result, context);
}

static void note_cut(const char *role, size_t rank, size_t most, const char *consequence,
                     const mc_context *context)
{
    mc_note(context, "the %s kernel is cut to rank %zu%s%s", role, rank,
            rank < most ? " by --memory" : "", consequence);
}

static gsl_matrix *factor_of(mc_kernel *kernel, const char *role, mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    const size_t rank = mc_min(TESTED_RANK, mc_affordable_rank(size, context));
    gsl_matrix *factor = mc_centered_factor(kernel, TESTED_TOLERANCE, rank, context);
    if (factor != NULL && factor->size1 == rank && rank + 1 < size)
        note_cut(role, rank, TESTED_RANK, "", context);
    return factor;
}

static mc_status test_conditional(mc_kernel *const kernels[3], mc_test_result *result,
                                  mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *x = factor_of(kernels[0], "first", context);
    MC_AUTO_MATRIX gsl_matrix *y = x != NULL ? factor_of(kernels[1], "second", context) : NULL;
    if (y == NULL)
        return context->status;
    const size_t rank = mc_kernel_holds_matrix(kernels[2])
                            ? mc_min(GIVEN_RANK, mc_affordable_rank(y->size2, context))
                            : mc_condition_rank(y->size2, GIVEN_RANK, context->memory);
    const size_t pair[] = {0, 1};
    const mc_regressands tested = {(const gsl_matrix[]){*x, *y}, MC_COUNT(pair)};
    MC_AUTO_CONDITION mc_condition condition = {kernels[2], rank, tested};
    mc_conditional_result found = {0};
    MC_AUTO_KERNEL mc_kernel *rescaled = NULL;
    MC_TRY(mc_rescale_given(kernels[2], x, y, &rescaled, context));
    MC_AUTO_CONDITION mc_condition other = {rescaled, rank, tested};
    bool is_better = false;
    if (rescaled != NULL)
        MC_TRY(mc_compare_conditions(&condition, &other, pair, &is_better, context));
    mc_condition_clear(is_better ? &condition : &other);
    MC_TRY(mc_test_given(is_better ? &other : &condition, pair, &found, context));
    if (found.cut)
        note_cut("given", rank, GIVEN_RANK, ", so the p-value may be too small", context);
    if (found.is_weak)
        mc_note(context,
                "the regressions leave about %.0f degrees of freedom of %zu, so the test is weak "
                "and its p-value may be far off; use more items, or give fewer variables",
                found.freedom, y->size2);
    *result = found.test;
    return MC_OK;
}

mc_test_result *mc_test_conditional(mc_kernel *x, mc_kernel *y, mc_kernel *given,
                                    const mc_test_options *options, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    mc_kernel *const kernels[] = {x, y, given, NULL};
    mc_test_options own;
    mc_test_result result = {0};
    if (check_arguments(kernels, 3, options, &own, context) != MC_OK)
        return NULL;
    if (own.permutations > 0) {
        mc_fail(context, MC_BAD_USAGE, "the conditional test does not permute");
        return NULL;
    }
    if (test_conditional(kernels, &result, context) != MC_OK)
        return NULL;
    mc_note(context, "the test is the kernel conditional independence test, KCI");
    note_seen_labels(kernels, context);
    return mc_duplicate(&result, 1, sizeof result, context);
}

void mc_test_result_free(mc_test_result *result)
{
    free(result);
}

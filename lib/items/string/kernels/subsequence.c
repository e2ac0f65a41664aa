/* The kernels whose features are subsequences: of any length, of length p, and of length p weighted
 * by lambda for each symbol spanned (Lodhi, Saunders, Shawe-Taylor, Cristianini and Watkins, 2002).
 *
 * A pair takes length x length x p steps, so a string for which that is over most_steps is refused.
 */
#include "base/parallel.h"
#include "items/string/kernels/subsequence_sums.h"

#include <stdlib.h>

enum { LENGTH, LAMBDA };
enum { DIAGONAL_BATCH = 16 };
static const double most_steps = 2e10;

static mc_subsequence_rule rule_of(const mc_kernel *kernel)
{
    const mc_kind *kind = mc_kind_of(kernel);
    return (mc_subsequence_rule){kind == &mc_all_subsequences ? MC_ANY_LENGTH
                                                              : (size_t)kernel->parameters[LENGTH],
                                 kind == &mc_gapped ? kernel->parameters[LAMBDA] : 1};
}

/* A leaf's derived data is the diagonal: the sum of each item with itself. */
static mc_status sum_diagonal(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const mc_kernel *kernel = data;
    const mc_strings *strings = mc_strings_of(kernel);
    const mc_index items =
        mc_slice(mc_range(0, kernel->rows), step * DIAGONAL_BATCH, DIAGONAL_BATCH);
    return mc_sum_item_pairs(rule_of(kernel), strings, items, strings, items,
                             (mc_wide *)kernel->derived + items.first, context);
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const mc_subsequence_rule rule = rule_of(kernel);
    const double levels = (double)mc_max(rule.length, 1);
    double total = 0;
    for (size_t i = 0; i < kernel->rows; i++) {
        const double length = (double)mc_strand_of(strings, i, 0).length;
        if (length < levels)
            continue;
        if (length * length * levels > most_steps)
            return mc_fail(
                context, MC_BAD_DATA,
                "%s has %.0f symbols, over this kernel's limit of %.0f; kstring -k spectrum has "
                "none",
                mc_describe_item(kernel, i).text, length, floor(sqrt(most_steps / levels)));
        total += length * (double)strings->strands;
    }
    kernel->cost = 50 + 0.15 * levels * pow(total / (double)kernel->rows, 2);
    kernel->derived = mc_allocate(kernel->rows, sizeof(mc_wide), context);
    if (kernel->derived == NULL)
        return MC_NO_MEMORY;
    const mc_loop loop = {"measuring the strings", mc_parts(kernel->rows, DIAGONAL_BATCH),
                          sum_diagonal, .data = kernel};
    return mc_parallel(&loop, context);
}

/* decay^(2p), which the sums lack. */
static mc_wide common_factor(const mc_kernel *kernel)
{
    const mc_subsequence_rule rule = rule_of(kernel);
    return mc_wide_power(mc_wide_of(rule.decay), 2 * rule.length);
}

/* The true value of a sum, or one scaled by the powers of two nearest its two items' norms. */
static double value_of(bool scaled, mc_wide factor, mc_wide sum, mc_wide row_self,
                       mc_wide column_self)
{
    return scaled ? mc_wide_value(sum, -mc_wide_log2(row_self) / 2 - mc_wide_log2(column_self) / 2)
                  : mc_wide_value(mc_wide_multiply(sum, factor), 0);
}

static mc_status fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                      gsl_matrix *tile, mc_context *context)
{
    const mc_strings *own = mc_strings_of(kernel),
                     *training = mc_strings_of(mc_column_kernel(kernel));
    const mc_wide *row_diagonal = kernel->derived;
    const mc_wide *column_diagonal = mc_column_kernel(kernel)->derived;
    const mc_wide factor = common_factor(kernel);
    MC_AUTO mc_wide *sums = mc_allocate_raw(columns.count, sizeof *sums, context);
    if (sums == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = mc_at(rows, i);
        MC_TRY(mc_sum_item_pairs(rule_of(kernel), own, mc_range(row, 1), training, columns, sums,
                                 context));
        for (size_t j = 0; j < columns.count; j++)
            mc_row(tile, i)[j] = value_of(scaled, factor, sums[j], row_diagonal[row],
                                          column_diagonal[mc_at(columns, j)]);
    }
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                          mc_context *context)
{
    (void)context;
    const mc_wide factor = common_factor(kernel);
    const mc_wide *sums = kernel->derived;
    for (size_t i = 0; i < rows.count; i++) {
        const mc_wide self = sums[mc_at(rows, i)];
        values[i] = value_of(scaled, factor, self, self, self);
    }
    return MC_OK;
}

static mc_status features(const mc_kernel *kernel, mc_feature_list *list, mc_context *context)
{
    return mc_list_subsequences(kernel, rule_of(kernel), list, context);
}

#define SHARED_FUNCTIONS prepare, free, fill, diagonal, features, .traits = MC_NO_WINDOWS

const mc_kind mc_all_subsequences = {
    {"allsubseq", "occurrences of u, of any length from 0, as a subsequence"},
    SHARED_FUNCTIONS,
};

const mc_kind mc_subsequences = {
    {"subseq",
     "occurrences of u, of the given length, as a subsequence",
     {{"length", 3, MC_WHOLE_FROM_1}}},
    SHARED_FUNCTIONS,
};

const mc_kind mc_gapped = {
    {"gapped",
     "the same, each weighted lambda^(symbols spanned)",
     {{"length", 3, MC_WHOLE_FROM_1}, {"lambda", 0.5, MC_ABOVE_0_TO_1}}},
    SHARED_FUNCTIONS,
};

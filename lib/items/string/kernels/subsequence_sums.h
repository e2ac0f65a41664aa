/* The dynamic programs that sum over the pairs of equal subsequences of two strings.
 *
 * For length p, P[l](i,j) sums the pairs of equal subsequences of length l within the first i and j
 * symbols, each weighted by decay for every symbol skipped since it began. With M(i,j) being 1
 * where symbols i and j are equal, and P[0] = 1:
 *
 *   R[l](i,j) = decay R[l](i,j-1) + M(i,j) P[l-1](i-1,j-1)
 *   P[l](i,j) = decay P[l](i-1,j) + R[l](i,j)
 *   sum       = the total of M(i,j) P[p-1](i-1,j-1)
 *
 * For all lengths at once there is one level, which feeds itself, begins at 1 and ends as the sum.
 * Nothing is subtracted, so no digits are lost. */
#ifndef MERCER_ITEMS_STRING_KERNELS_SUBSEQUENCE_SUMS_H
#define MERCER_ITEMS_STRING_KERNELS_SUBSEQUENCE_SUMS_H

#include "base/simd.h"
#include "base/wide.h"
#include "items/string/strings.h"

enum { MC_ANY_LENGTH = 0 };

typedef struct {
    size_t length; /* or MC_ANY_LENGTH, which has no decay */
    double decay;
} mc_subsequence_rule;

/* Memory grows with the inner sequence. */
typedef struct {
    mc_sequence outer, inner;
    double sum;
} mc_sequence_pair;

/* The bytes of scratch that either function below needs for inner sequences up to a length. */
static inline size_t mc_subsequence_scratch(mc_subsequence_rule rule, size_t inner_length)
{
    const size_t widest_register = MC_MOST_LANES * sizeof(double);
    return (inner_length + 2) * (mc_min(rule.length, inner_length) + 2) * widest_register;
}

/* Sets each pair's sum, which is infinite if it overflows. Neighbours share a register, so they
 * should have similar lengths. No inner sequence is shorter than the rule's length, and the scratch
 * is from mc_allocate_raw. */
MC_SIMD_DECLARE(void, mc_subsequence_sums,
                (mc_subsequence_rule rule, mc_sequence_pair *pairs, size_t count, void *scratch));
#define mc_subsequence_sums MC_SIMD_PICK(mc_subsequence_sums)

/* The sum of one pair, several times slower but of any size. */
mc_wide mc_subsequence_wide_sum(mc_subsequence_rule rule, const mc_sequence_pair *pair,
                                void *scratch);

/* Sums over all the strands of each of some columns' items, paired with the row at the same
 * position, or with the only row if there is one. A sum lacks the factor decay^(2p) that all share.
 */
mc_status mc_sum_item_pairs(mc_subsequence_rule rule, const mc_strings *of_rows, mc_index rows,
                            const mc_strings *of_columns, mc_index columns, mc_wide *sums,
                            mc_context *context);

/* Adds each item's subsequences, weighted by decay for every symbol that they span. */
mc_status mc_list_subsequences(const mc_kernel *kernel, mc_subsequence_rule rule,
                               mc_feature_list *list, mc_context *context);

#endif

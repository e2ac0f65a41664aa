/* Each subtree of the query has a row in a table: its Delta with every posting of its key, and
 * then a 0 that stands for all other subtrees, so that Delta is looked up without a branch.
 *
 * The same code serves doubles and mc_wide. Where the constant "wide" is false, a number
 * is just its fraction, and inlining leaves plain arithmetic on doubles. */
#include "items/tree/kernels/delta.h"

#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct mc_delta_row {
    size_t cell, first_link;
    uint32_t first, count; /* of the postings */
} row;

typedef struct {
    const mc_postings *index;
    const row *rows;
    double *fractions;
    int64_t *steps;
    size_t spare; /* the first of the cells after the rows, one for each child of a posting */
    mc_wide lambda, mu, lambda_squared, at_leaf;
    mc_wide at_cut; /* what a child adds by being left bare: 1, or 0 if subtrees are complete */
} table;

static const mc_wide zero = {0, 0};
static const mc_wide one = {1, 0};

INLINE mc_wide number(double value, bool wide)
{
    return wide ? mc_wide_of(value) : (mc_wide){value, 0};
}

INLINE mc_wide plus(mc_wide a, mc_wide b, bool wide)
{
    return wide ? mc_wide_add(a, b) : (mc_wide){a.fraction + b.fraction, 0};
}

INLINE mc_wide times(mc_wide a, mc_wide b, bool wide)
{
    return wide ? mc_wide_multiply(a, b) : (mc_wide){a.fraction * b.fraction, 0};
}

INLINE mc_wide get(const table *cells, size_t cell, bool wide)
{
    return (mc_wide){cells->fractions[cell], wide ? cells->steps[cell] : 0};
}

INLINE void put(const table *cells, size_t cell, mc_wide value, bool wide)
{
    cells->fractions[cell] = value.fraction;
    if (wide)
        cells->steps[cell] = value.steps;
}

INLINE mc_wide look_up(const table *cells, row subtree, uint32_t posting, bool wide)
{
    const uint32_t index = posting - subtree.first;
    return get(cells, subtree.cell + (index < subtree.count ? index : subtree.count), wide);
}

/* Delta = lambda times the product of (at_cut + Delta) over the inner children, for a whole row. */
INLINE void multiply_children(const table *cells, row own, const uint32_t *children, size_t arity,
                              bool wide)
{
    const mc_wide start = cells->lambda;
    bool started = false;
    for (size_t c = 0; c < arity; c++) {
        if (children[c] == MC_NO_SUBTREE || cells->rows[children[c]].count == 0)
            continue;
        const row child = cells->rows[children[c]];
        const uint32_t *links = cells->index->links + own.first_link + c;
        for (size_t k = 0; k < own.count; k++) {
            const mc_wide below = look_up(cells, child, links[k * arity], wide);
            const mc_wide so_far = started ? get(cells, own.cell + k, wide) : start;
            put(cells, own.cell + k, times(so_far, plus(cells->at_cut, below, wide), wide), wide);
        }
        started = true;
    }
    for (size_t k = 0; !started && k < own.count; k++)
        put(cells, own.cell + k, start, wide);
}

/* Moschitti's sum over pairs of subsequences of children. After child i, spare cell j holds the sum
 * over those that end by children i and j, times lambda for each child from their ends to there. */
INLINE mc_wide subsequences(const table *cells, const uint32_t *children, size_t arity,
                            const uint32_t *links, size_t link_count, bool wide)
{
    mc_wide sum = zero;
    for (size_t i = 0; i < arity; i++) {
        const row child = cells->rows[children[i]];
        mc_wide before = zero;
        mc_wide along = zero;
        for (size_t j = 0; j < link_count; j++) {
            const mc_wide ending =
                times(look_up(cells, child, links[j], wide), plus(one, before, wide), wide);
            sum = plus(sum, ending, wide);
            before = i > 0 ? get(cells, cells->spare + j, wide) : zero;
            along = plus(times(cells->lambda, along, wide), ending, wide);
            put(cells, cells->spare + j, plus(times(cells->lambda, before, wide), along, wide),
                wide);
        }
    }
    return sum;
}

INLINE void match_partially(const table *cells, row own, const uint32_t *children, size_t arity,
                            bool wide)
{
    const uint32_t *links = cells->index->links + own.first_link;
    for (size_t k = 0; k < own.count; k++) {
        const size_t link_count = cells->index->postings[own.first + k].arity;
        mc_wide value = cells->at_leaf;
        if (arity > 0 && link_count > 0) {
            const mc_wide sum = subsequences(cells, children, arity, links, link_count, wide);
            value = times(cells->mu, plus(cells->lambda_squared, sum, wide), wide);
        }
        put(cells, own.cell + k, value, wide);
        links += link_count;
    }
}

/* The sum of Delta over all pairs of one of some like children and a link, and of the products of
 * two such pairs that share neither. Spare cell j holds the sum for link j over the children so
 * far. Each term is a dot product of sums of features, or of their tensor products, and so a
 * kernel. */
INLINE mc_wide pair_like_children(const table *cells, const uint32_t *children, size_t count,
                                  const uint32_t *links, size_t link_count, bool wide)
{
    mc_wide sum = zero;
    for (size_t i = 0; i < count; i++) {
        const row child = cells->rows[children[i]];
        mc_wide left = zero;
        mc_wide above_left = one; /* the 1 is for a pair that stands alone */
        for (size_t j = 0; j < link_count; j++) {
            const mc_wide delta = look_up(cells, child, links[j], wide);
            const mc_wide above = i > 0 ? get(cells, cells->spare + j, wide) : zero;
            sum = plus(sum, plus(times(delta, above_left, wide), times(above, left, wide), wide),
                       wide);
            left = plus(left, delta, wide);
            above_left = plus(above_left, above, wide);
            put(cells, cells->spare + j, plus(above, delta, wide), wide);
        }
    }
    return sum;
}

/* How many of some children, from the first on, have its key. */
INLINE size_t count_like(const mc_subtree *subtrees, const uint32_t *children, size_t arity)
{
    size_t count = 1;
    while (count < arity && subtrees[children[count]].key == subtrees[children[0]].key)
        count++;
    return count;
}

/* Each group of like children is paired by itself. Until the last loop, a cell holds the sum over
 * all pairings but the empty one. */
INLINE void pair_children(const table *cells, const mc_forest *forest, const mc_dag *tree,
                          const mc_subtree *subtree, row own, bool wide)
{
    const mc_subtree_posting *postings = cells->index->postings + own.first;
    const uint32_t *children = forest->links + subtree->links;
    for (size_t k = 0; k < own.count; k++)
        put(cells, own.cell + k, zero, wide);
    for (size_t c = 0, like = 0; c < subtree->arity; c += like) {
        like = count_like(forest->subtrees + tree->first, children + c, subtree->arity - c);
        const uint32_t *links = cells->index->links + own.first_link;
        for (size_t k = 0; cells->rows[children[c]].count > 0 && k < own.count; k++) {
            const mc_wide so_far = get(cells, own.cell + k, wide);
            const mc_wide more =
                pair_like_children(cells, children + c, like, links, postings[k].arity, wide);
            put(cells, own.cell + k, plus(so_far, times(more, plus(one, so_far, wide), wide), wide),
                wide);
            links += postings[k].arity;
        }
    }
    for (size_t k = 0; k < own.count; k++) {
        const mc_wide sum = get(cells, own.cell + k, wide);
        mc_wide value = cells->at_leaf;
        if (forest->settings.variant != MC_PARTIAL)
            value = times(cells->lambda, plus(one, sum, wide), wide);
        else if (subtree->arity > 0 && postings[k].arity > 0)
            value = times(cells->mu, plus(cells->lambda_squared, sum, wide), wide);
        put(cells, own.cell + k, value, wide);
    }
}

INLINE void fill_row(const table *cells, const mc_forest *forest, const mc_dag *tree,
                     const mc_subtree *subtree, row own, bool pairs, bool wide)
{
    put(cells, own.cell + own.count, zero, wide);
    if (pairs)
        pair_children(cells, forest, tree, subtree, own, wide);
    else if (forest->settings.variant == MC_PARTIAL)
        match_partially(cells, own, forest->links + subtree->links, subtree->arity, wide);
    else
        multiply_children(cells, own, forest->links + subtree->links, subtree->arity, wide);
}

INLINE mc_status lay_out(mc_delta *delta, const mc_forest *forest, const mc_dag *query,
                         table *cells, bool wide, mc_context *context)
{
    MC_TRY(
        mc_reserve(&delta->rows, &delta->row_capacity, query->count, sizeof *delta->rows, context));
    MC_TRY(mc_reserve(&delta->matched, &delta->matched_capacity, query->count,
                      sizeof *delta->matched, context));
    size_t matched = 0;
    size_t used = 1; /* the empty rows share the first cell */
    for (size_t u = 0; u < query->count; u++) {
        const mc_posting_group *group =
            mc_postings_find(&delta->index, forest->subtrees[query->first + u].key);
        delta->rows[u] =
            (row){group->count > 0 ? used : 0, group->first_link, group->first, group->count};
        delta->matched[matched] = (uint32_t)u;
        matched += group->count > 0;
        used += group->count + (size_t)(group->count > 0);
    }
    delta->matched_count = matched;
    const size_t needed = used + delta->index.most_children;
    MC_TRY(mc_reserve(&delta->fractions, &delta->fraction_capacity, needed,
                      sizeof *delta->fractions, context));
    if (wide)
        MC_TRY(mc_reserve(&delta->steps, &delta->step_capacity, needed, sizeof *delta->steps,
                          context));
    const mc_tree_settings *settings = &forest->settings;
    *cells = (table){&delta->index, delta->rows, delta->fractions, delta->steps, used};
    put(cells, 0, zero, wide);
    cells->lambda = number(settings->lambda, wide);
    cells->mu = number(settings->mu, wide);
    cells->lambda_squared = times(cells->lambda, cells->lambda, wide);
    cells->at_leaf = times(number(settings->terminal, wide),
                           times(cells->mu, cells->lambda_squared, wide), wide);
    cells->at_cut = settings->variant == MC_SUBTREE ? zero : one;
    return MC_OK;
}

INLINE mc_status sum_rows(mc_delta *delta, const mc_forest *forest, size_t query, double *values,
                          bool pairs, mc_context *context)
{
    const mc_dag *tree = &forest->trees[query];
    table cells = {0};
    MC_TRY(lay_out(delta, forest, tree, &cells, false, context));
    memset(values, 0, delta->index.tree_count * sizeof *values);
    for (size_t m = 0; m < delta->matched_count; m++) {
        const size_t u = delta->matched[m];
        const mc_subtree subtree = forest->subtrees[tree->first + u];
        const row own = cells.rows[u];
        fill_row(&cells, forest, tree, &subtree, own, pairs, false);
        const mc_subtree_posting *postings = delta->index.postings + own.first;
        for (size_t k = 0; subtree.count != 0 && k < own.count; k++)
            values[postings[k].tree] +=
                subtree.count * postings[k].count * cells.fractions[own.cell + k];
    }
    return MC_OK;
}

/* Out of line, so that the loops of ordered trees keep their registers. */
__attribute__((noinline)) static mc_status sum_paired_rows(mc_delta *delta, const mc_forest *forest,
                                                           size_t query, double *values,
                                                           mc_context *context)
{
    return sum_rows(delta, forest, query, values, true, context);
}

mc_status mc_delta_sum(mc_delta *delta, const mc_forest *forest, size_t query, double *values,
                       mc_context *context)
{
    return forest->settings.pairs_children ? sum_paired_rows(delta, forest, query, values, context)
                                           : sum_rows(delta, forest, query, values, false, context);
}

/* a - b, where a is at least b. */
static mc_wide difference(mc_wide a, mc_wide b)
{
    if (b.fraction == 0)
        return a;
    const int64_t shift = -mc_wide_log2(a);
    const double share = mc_wide_value(b, shift) / mc_wide_value(a, shift);
    return mc_wide_multiply(a, mc_wide_of(fmax(0, 1 - share)));
}

mc_status mc_delta_sum_wide(mc_delta *delta, const mc_forest *forest, size_t query, mc_wide *value,
                            mc_context *context)
{
    const mc_dag *tree = &forest->trees[query];
    table cells = {0};
    MC_TRY(lay_out(delta, forest, tree, &cells, true, context));
    mc_wide included = zero;
    mc_wide excluded = zero;
    for (size_t m = 0; m < delta->matched_count; m++) {
        const size_t u = delta->matched[m];
        const mc_subtree subtree = forest->subtrees[tree->first + u];
        const row own = cells.rows[u];
        fill_row(&cells, forest, tree, &subtree, own, forest->settings.pairs_children, true);
        for (size_t k = 0; k < own.count; k++) {
            const double count = subtree.count * delta->index.postings[own.first + k].count;
            mc_wide *sum = count < 0 ? &excluded : &included;
            *sum = mc_wide_add(
                *sum, mc_wide_multiply(mc_wide_of(fabs(count)), get(&cells, own.cell + k, true)));
        }
    }
    *value = difference(included, excluded);
    return MC_OK;
}

void mc_delta_clear(mc_delta *delta)
{
    mc_postings_clear(&delta->index);
    free(delta->rows);
    free(delta->matched);
    free(delta->fractions);
    free(delta->steps);
}

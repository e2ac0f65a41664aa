/* One row's search of an inverted index, after the MaxScore method (Turtle and Flood, 1995), with
 * the bounds of L2AP (Anastasiu and Karypis, 2014).
 *
 * Only the postings of the row's rarest features are followed. By the Cauchy-Schwarz inequality,
 * the others add at most the product of the two vectors' norms over them. A column is a candidate
 * if its partial sum and that bound together pass the threshold. */
#ifndef MERCER_METHOD_NEAR_MAXSCORE_H
#define MERCER_METHOD_NEAR_MAXSCORE_H

#include "method/near/levels.h"
#include "method/near/similarity.h"

/* The postings of one of the row's features that lie ahead. */
typedef struct {
    const mc_posting *start, *first, *next, *end; /* those of the last run began at first */
    float count;
} mc_cursor;

/* A thread's workspace. All zeros but for the first two is a new one. */
typedef struct {
    const mc_sparse_index *index;
    const mc_levels *levels;

    const mc_term *first, *end; /* the row's terms */
    float tails[MC_LEVELS];     /* as in mc_levels */
    mc_cursor *cursors;         /* level after level */
    size_t cursor_capacity;
    size_t cursors_before[MC_LEVELS]; /* each level */
    uint32_t *counts;                 /* the row's, for every feature */

    float *sums;          /* for every column; zeros between calls */
    uint32_t *candidates; /* that mc_maxscore_filter has found */
    double work;          /* estimated nanoseconds so far */
} mc_maxscore;

void mc_maxscore_clear(mc_maxscore *query);

/* Turns to another row. */
mc_status mc_maxscore_begin(mc_maxscore *query, const mc_counts *rows, size_t row,
                            mc_context *context);

/* Lists the columns of a run whose product with the row may pass the threshold, in any order, and
 * returns their number. A row's runs must ascend. */
size_t mc_maxscore_filter(mc_maxscore *query, mc_index run, mc_threshold threshold);

/* Lets the runs begin again. */
void mc_maxscore_rewind(mc_maxscore *query);

/* The row's exact product with a column. */
uint64_t mc_maxscore_product(const mc_maxscore *query, size_t column);

/* A column's test, with the threshold lowered for the rounding of floats. */
typedef struct {
    const float *norms, *tails;
    float row_tail, constant, linear, quadratic;
} mc_bound;

static inline bool mc_may_pass(const mc_bound *bound, float sum, size_t column)
{
    const float norm = bound->norms[column];
    return sum + bound->row_tail * bound->tails[column] >
           bound->constant + norm * (bound->linear + norm * bound->quadratic);
}

/* Lists the columns of a run that pass that test, and returns their number. */
MC_SIMD_DECLARE(size_t, mc_scan_sums,
                (mc_bound bound, const float *sums, mc_index run, uint32_t *candidates));
#define mc_scan_sums MC_SIMD_PICK(mc_scan_sums)

#endif

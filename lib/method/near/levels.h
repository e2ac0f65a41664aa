/* The features of an index, graded by how many items have them. Level 0 has the rarest, and each
 * later one those that are up to 1.4 times as frequent. The last has the dense features, which have
 * no postings. */
#ifndef MERCER_METHOD_NEAR_LEVELS_H
#define MERCER_METHOD_NEAR_LEVELS_H

#include "items/counts/sparse_index.h"

enum { MC_DENSE_LEVEL = 24, MC_LEVELS };

typedef struct {
    size_t items;
    uint8_t *of_feature;
    float *tails; /* for each level, each item's norm over the features of that level and later */
} mc_levels;

void mc_levels_clear(mc_levels *levels);

/* Clear the levels whether or not this succeeds. */
mc_status mc_levels_init(mc_levels *levels, const mc_sparse_index *index, mc_context *context);

/* Those of level 0 are the whole norms. */
static inline const float *mc_tails_at(const mc_levels *levels, size_t level)
{
    return levels->tails + level * levels->items;
}

/* The tails of one vector, without any features that the index lacks. */
void mc_levels_measure(const mc_levels *levels, const mc_sparse_index *index,
                       const mc_counts *counts, size_t item, float tails[MC_LEVELS]);

#endif

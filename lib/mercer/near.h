/* Exact nearest neighbours under any kernel. See knear(1). */
#ifndef MERCER_NEAR_H
#define MERCER_NEAR_H

#include "mercer/kernel.h"

MC_BEGIN_PUBLIC

/* NULL, or all zeros but for the size, asks for the 10 largest kernel values of each item. */
typedef struct {
    size_t size;   /* of this struct */
    size_t count;  /* the most neighbours of an item; 0 for 10 */
    bool distance; /* the least distances in feature space instead */
    bool limited;  /* only values above the limit, or distances below it */
    double limit;
} mc_near_options;

typedef struct {
    size_t item, neighbor; /* a row and a column of the kernel, from 0 */
    double value;
} mc_near_pair;

/* The pairs are in order of their items. An item's best neighbour comes first, and the earlier of
 * two that tie. It owns the pairs. */
typedef struct {
    size_t count;
    mc_near_pair *pairs;
    size_t full; /* the items that have all that were asked for, and so may have more */
} mc_neighbors;

/* Finds each row's neighbours among the columns. In a training kernel an item is not its own
 * neighbour. The caller frees the result; freeing NULL does nothing. */
mc_neighbors *mc_find_neighbors(mc_kernel *kernel, const mc_near_options *options,
                                mc_context *context);
void mc_neighbors_free(mc_neighbors *neighbors);

MC_END_PUBLIC

#endif

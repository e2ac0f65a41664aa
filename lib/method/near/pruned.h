/* The search of a kernel of sparse counts, which computes only the pairs that its index leaves in
 * doubt. It finds just what a search of all pairs finds. */
#ifndef MERCER_METHOD_NEAR_PRUNED_H
#define MERCER_METHOD_NEAR_PRUNED_H

#include "kernel/core/kernel.h"
#include "method/near/best.h"

typedef enum { MC_IF_QUICKER, MC_IF_POSSIBLE } mc_pruning;

/* Fills new heaps from a prepared kernel and sets *done, or else leaves them as they are. */
mc_status mc_search_pruned(mc_kernel *kernel, mc_pruning when, mc_best *best, bool *done,
                           mc_context *context);

#endif

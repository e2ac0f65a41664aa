/* The search that suits any kernel: every pair is computed once, a tile at a time. */
#ifndef MERCER_METHOD_NEAR_PAIRS_H
#define MERCER_METHOD_NEAR_PAIRS_H

#include "kernel/core/kernel.h"
#include "method/near/best.h"

/* Offers each row of a prepared kernel all its columns, but for the item itself. */
mc_status mc_search_all_pairs(const mc_kernel *kernel, mc_best *best, mc_context *context);

#endif

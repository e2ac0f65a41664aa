/* Blocks of items, whose criteria are summed as if they were independent: a composite likelihood.
 * Its cost grows with the number of blocks, and with the cube of their size. */
#ifndef MERCER_TUNE_BLOCKS_H
#define MERCER_TUNE_BLOCKS_H

#include "kernel/core/kernel.h"

/* The blocks lie one after another in the list, and differ in size by at most one item. */
typedef struct {
    size_t *items;
    size_t count, blocks;
} mc_blocks;

#define MC_AUTO_BLOCKS MC_CLEANUP(mc_blocks_clear)
void mc_blocks_clear(mc_blocks *blocks);

/* The positions in the list of a block's items. */
static inline mc_index mc_block_range(const mc_blocks *blocks, size_t block)
{
    const size_t first = block * blocks->count / blocks->blocks;
    return mc_range(first, (block + 1) * blocks->count / blocks->blocks - first);
}

/* Sets at most so many blocks of at most this size, at random from some items by the context's
 * seed. If a prepared kernel is given, each block holds items that are near each other in its
 * feature space, so that it is as dense as the whole. Clear the blocks whether or not this
 * succeeds. */
mc_status mc_choose_blocks(mc_blocks *blocks, mc_index items, size_t size, size_t most,
                           const mc_kernel *kernel, mc_context *context);

#endif

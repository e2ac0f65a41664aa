/* The copies made so far of the nodes of a kernel that is being rebuilt. A node that is shared must
 * stay shared, or its parameters would be listed twice, under other names. */
#ifndef MERCER_KERNEL_CORE_COPIES_H
#define MERCER_KERNEL_CORE_COPIES_H

#include "kernel/core/kernel.h"

typedef struct {
    const mc_kernel *original;
    mc_kernel *copy;
} mc_copied_node;

/* It begins as zeros, and holds a reference to each copy. */
typedef struct {
    mc_copied_node *at;
    size_t count, capacity;
} mc_copies;

#define MC_AUTO_COPIES MC_CLEANUP(mc_copies_clear)
void mc_copies_clear(mc_copies *copies);

/* The copy of a node, which is borrowed; or NULL if it has none yet. */
mc_kernel *mc_copy_of(const mc_copies *copies, const mc_kernel *original);

/* Takes over the reference to a copy, and lends it back. It returns NULL on failure, and if the
 * copy is NULL because making that has failed. */
mc_kernel *mc_keep_copy(mc_copies *copies, const mc_kernel *original, mc_kernel *copy,
                        mc_context *context);

#endif

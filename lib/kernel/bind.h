/* Binding a training kernel to new items, a batch at a time. */
#ifndef MERCER_KERNEL_BIND_H
#define MERCER_KERNEL_BIND_H

#include "kernel/kernel.h"

typedef struct mc_binder mc_binder;

#define MC_AUTO_BINDER MC_CLEANUP(mc_close_binder_variable)
void mc_close_binder_variable(mc_binder **variable);

/* Takes one source for each input of the kernel, in the order in which they were composed, or one
 * for all. It borrows the kernel and the sources. */
mc_binder *mc_binder_open(mc_kernel *training, mc_source *const *sources, size_t count,
                          mc_context *context);

/* Sets *bound to the kernel of the next items, at most limit of them, or to NULL at the end. */
mc_status mc_binder_next(mc_binder *binder, size_t limit, mc_kernel **bound, mc_context *context);

/* How many new items to take at a time, so that memory stays small and threads stay busy. */
size_t mc_binder_batch(const mc_binder *binder, const mc_context *context);

#endif

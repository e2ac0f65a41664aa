/* One kernel on several ranks. Each has read the same lazy stream. The first runs the method, as
 * one process would, and its mc_gram leads the others through every pass. Those only serve: they
 * make no decision, so they may differ in their threads, memory and processors. */
#ifndef MERCER_GRAM_SHARED_SHARING_H
#define MERCER_GRAM_SHARED_SHARING_H

#include "kernel/core/kernel.h"
#include "ranks/ranks.h"

typedef struct mc_sharing {
    mc_ranks *ranks;   /* NULL once the others have been dismissed */
    mc_kernel *kernel; /* borrowed: what each has read, without any outermost centring */
    bool holds_bands;  /* the ranks serve an mc_gram, and can serve only one at a time */

    size_t passes;     /* that the ranks have shared */
    bool has_triangle; /* a method has asked for the whole matrix, which the first gives alone */
} mc_sharing;

/* Each rank begins with this. The kernel and the sharing must outlast its work. */
void mc_share_kernel(mc_sharing *sharing, mc_ranks *ranks, mc_kernel *kernel);

/* For any rank but the first: does its part of each pass until it is dismissed. A failure is not
 * its own to report, since the first rank's pass has failed with the same message. */
void mc_serve(mc_sharing *sharing, mc_context *context);

/* For the first rank: makes mc_serve return. Any later pass is its own. */
void mc_dismiss(mc_sharing *sharing);

#endif

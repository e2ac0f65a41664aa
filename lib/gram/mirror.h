/* Bands of a training kernel in order, for a matrix that is too large to hold. The blocks to the
 * right of the diagonal are kept, transposed, until the bands that have them on their left come, so
 * that little more than half of the entries are computed. At most a quarter of the matrix waits at
 * any time; with less memory than that, the blocks far from the diagonal are computed twice. */
#ifndef MERCER_GRAM_MIRROR_H
#define MERCER_GRAM_MIRROR_H

#include "kernel/core/single.h"

/* A block is a square as high as a band. Its distance is its band of columns less its band of rows.
 */
typedef struct {
    const mc_kernel *kernel; /* borrowed */
    size_t entry_size;       /* that of a double or of a float */
    size_t height;
    size_t nearest, farthest; /* the distances of the blocks that are kept */
    size_t *starts;           /* where each distance has its ring of blocks, and the last ends */
    char *blocks;
} mc_mirror;

#define MC_AUTO_MIRROR MC_CLEANUP(mc_mirror_clear)
void mc_mirror_clear(mc_mirror *mirror);

/* Takes no more than the given bytes for blocks. Clear the mirror even on failure. */
mc_status mc_mirror_init(mc_mirror *mirror, const mc_kernel *kernel, size_t entry_size,
                         size_t height, double bytes, mc_context *context);

/* The members fill and fill_single of mc_bands, with the mirror as their data. Threads may call
 * them at once, if a band begins only when those context->threads or more before it have ended. */
mc_status mc_mirror_fill(const void *data, size_t row, gsl_matrix *rows, mc_context *context);
mc_status mc_mirror_fill_single(const void *data, size_t row, gsl_matrix_float *rows,
                                mc_context *context);

#endif

/* Scratch space for LAPACK. Only LAPACKE's _work functions are called: the others allocate for
 * themselves, and when that fails they print to standard output, among the data. */
#ifndef MERCER_LINALG_WORKSPACE_H
#define MERCER_LINALG_WORKSPACE_H

#include "base/memory.h"

#include <lapacke.h>

/* It owns both arrays. All zeros is none. */
typedef struct {
    double *numbers;
    lapack_int size; /* of numbers */
    lapack_int *indices;
} mc_workspace;

#define MC_AUTO_WORKSPACE MC_CLEANUP(mc_workspace_clear)
void mc_workspace_clear(mc_workspace *space);

/* The size may be LAPACK's answer to a query, which is negative if its integers overflowed. Clear
 * the space whether or not this succeeds. */
mc_status mc_workspace_init(mc_workspace *space, double size, size_t indices, mc_context *context);

/* Fails unless a routine's code is 0, and says that the things sought were not found. */
mc_status mc_lapack_status(lapack_int code, const char *sought, mc_context *context);

#endif

/* Kernels on the three variables of a test of independence. */
#ifndef MERCER_TESTS_SAMPLE_H
#define MERCER_TESTS_SAMPLE_H

#include "unit/support.h"

enum { X, Y, Z, VARIABLES };

typedef struct {
    mc_kernel *of[VARIABLES];
} sample;

static inline void clear_sample(sample *kernels)
{
    for (size_t v = 0; v < VARIABLES; v++)
        mc_kernel_release(kernels->of[v]);
}
#define AUTO_SAMPLE MC_CLEANUP(clear_sample) sample

/* The caller frees it. */
static inline gsl_matrix *centered(mc_kernel *kernel)
{
    MC_AUTO_KERNEL mc_kernel *moved = mc_kernel_center(kernel, context);
    gsl_matrix *matrix = mc_kernel_matrix(moved, context);
    assert_made(matrix);
    return matrix;
}

#endif

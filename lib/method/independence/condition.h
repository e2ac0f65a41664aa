/* The kernels on which a conditional test may regress: the given one, and ever narrower Gaussian
 * kernels on the distance in its feature space. They need only its entries, so any kernel has them.
 * Each is decomposed when it is first wanted, and then serves every test with that condition. */
#ifndef MERCER_METHOD_INDEPENDENCE_CONDITION_H
#define MERCER_METHOD_INDEPENDENCE_CONDITION_H

#include "kernel/core/kernel.h"

/* Width 0 is the given kernel. Tier 0 has the lowest rank, and each next one 4 times more. */
enum { MC_WIDTHS = 6, MC_TIERS = 3, MC_FIRST_TIER_RANK = 128 };

/* The leading eigenvectors of a centred kernel, which is scaled to a mean diagonal entry of 1. */
typedef struct {
    gsl_matrix *vectors; /* a row for each, perhaps none */
    double *values;      /* largest first */
    double missed;       /* the sum of the other eigenvalues */
    bool complete;       /* a higher rank would add nothing */
} mc_eigenbasis;

/* The caller sets the first two members, and the rest begin as zeros. One thread may use it. */
typedef struct {
    mc_kernel *given; /* borrowed */
    size_t most_rank;

    /* These two are set with the first basis of width 0. */
    size_t widths; /* 1 if the given kernel has few dimensions, as a linear one has */
    double spread; /* its mean diagonal entry, once centred */
    mc_eigenbasis bases[MC_TIERS][MC_WIDTHS];
} mc_condition;

#define MC_AUTO_CONDITION MC_CLEANUP(mc_condition_clear)
void mc_condition_clear(mc_condition *condition);

/* True if no later tier has a higher rank. */
bool mc_is_last_tier(const mc_condition *condition, size_t tier);

/* A basis, which is borrowed until the next call. Ask for one of width 0 first, which fails if the
 * given kernel is clearly indefinite. */
const mc_eigenbasis *mc_condition_basis(mc_condition *condition, size_t tier, size_t width,
                                        mc_context *context);

#endif

/* The kernels on which a conditional test may regress: the given one, and ever narrower Gaussian
 * kernels on the distance in its feature space. They need only its entries, so any kernel has them.
 * Each is decomposed when it is first wanted, and then serves every test with that condition. */
#ifndef MERCER_METHOD_INDEPENDENCE_CONDITION_H
#define MERCER_METHOD_INDEPENDENCE_CONDITION_H

#include "method/independence/regression.h"

/* Width 0 is the given kernel. Tier 0 has the lowest rank, and each next one twice as much. */
enum { MC_WIDTHS = 6, MC_TIERS = 5, MC_FIRST_TIER_RANK = 128 };

/* One of those kernels at one rank. It owns what it points to. */
typedef struct {
    mc_eigenbasis basis;
    mc_signal_fit *fits; /* for each regressand */
} mc_regressor;

/* The caller sets the first three members, and the rest begin as zeros. One thread may use it. */
typedef struct {
    mc_kernel *given; /* borrowed */
    size_t most_rank;
    mc_regressands tested;

    /* These two are set with the first basis of width 0. */
    size_t widths; /* 1 if the given kernel has few dimensions, as a linear one has */
    double spread; /* its mean diagonal entry, once centred */
    mc_regressor regressors[MC_TIERS][MC_WIDTHS];
} mc_condition;

#define MC_AUTO_CONDITION MC_CLEANUP(mc_condition_clear)
void mc_condition_clear(mc_condition *condition);

/* True if no later tier has a higher rank. */
bool mc_is_last_tier(const mc_condition *condition, size_t tier);

/* A regressor, which is borrowed until the next call. Ask for one of width 0 first, which fails if
 * the given kernel is clearly indefinite. */
mc_regressor *mc_condition_regressor(mc_condition *condition, size_t tier, size_t width,
                                     mc_context *context);

/* The bytes that a condition of so many items needs for a rank, if no matrix is stored. */
size_t mc_condition_bytes(size_t size, size_t rank);

/* The highest rank, up to the wanted one, for which those are no more than the given bytes. */
size_t mc_condition_rank(size_t size, size_t wanted, size_t bytes);

#endif

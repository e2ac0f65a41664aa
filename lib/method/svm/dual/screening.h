/* Keeps a problem's w and Kw up to date between the rounds of decomposition.
 *
 * Kw is computed in double precision, except that single precision will do for an item without
 * weight which, by a bound on the twin's errors, is too far from the margin to matter. So the
 * extremes of each group's gradients, and with them the KKT violation, are always exact. */
#ifndef MERCER_METHOD_SVM_DUAL_SCREENING_H
#define MERCER_METHOD_SVM_DUAL_SCREENING_H

#include "method/svm/dual/active.h"

typedef struct {
    mc_smo *problem;
    bool *is_exact;  /* for each index: its Kw has no terms in single precision */
    double error;    /* a bound on the error of any other */
    bool *wanted;    /* scratch, for each index */
    double *changes; /* see below */
} mc_screening;

void mc_screening_clear(mc_screening *screening);

/* For a problem whose w and Kw are 0. Clear it even on failure. */
mc_status mc_screening_init(mc_screening *screening, mc_smo *problem, mc_context *context);

/* Sets the changes to how far the values have moved from w. Returns how many are not 0. */
size_t mc_screening_find_changes(const mc_screening *screening);

/* Brings w and Kw up to date. The active items are exact, and so are all if the bound on the errors
 * would exceed the given one. It adds to the problem's work. */
mc_status mc_screening_update(mc_screening *screening, const mc_active_set *active,
                              double most_error, mc_context *context);

/* Makes every item exact. The values must not have moved since the last update. */
mc_status mc_screening_end(mc_screening *screening, mc_context *context);

/* Computes w and Kw from the values alone, all exact. */
mc_status mc_screening_restart(mc_screening *screening, mc_context *context);

#endif

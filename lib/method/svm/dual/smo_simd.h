/* The two passes over the variables that each step of the solver makes. */
#ifndef MERCER_METHOD_SVM_DUAL_SMO_SIMD_H
#define MERCER_METHOD_SVM_DUAL_SMO_SIMD_H

#include "base/simd.h"

#include <stddef.h>

enum { MC_SMO_PADDING = MC_MOST_LANES };

/* The active set of a group. The arrays go on to a multiple of the padding
 * with variables that cannot move. */
typedef struct {
    size_t count;
    size_t *variable;
    size_t *index;    /* of its item in a row of the kernel */
    double *gradient; /* of the objective along it */
    double *diagonal; /* k(x,x) */
    double *at_upper; /* infinity at the upper bound, else 0 */
    double *at_lower; /* likewise at the lower bound */

    size_t max_violator; /* has the highest gradient of those that can rise */
    double highest;      /* that gradient, or minus infinity */
    double lowest;       /* the lowest gradient of those that can fall, or infinity */
} mc_smo_set;

/* Takes step x (rising - falling) from the gradients, and finds their extremes. */
MC_SIMD_DECLARE(void, mc_smo_update,
                (mc_smo_set * set, const double *rising, const double *falling, double step));
#define mc_smo_update MC_SIMD_PICK(mc_smo_update)

/* Second-order working set selection: the variable whose decrease gains most, together with an
 * increase of max_violator, whose row is given. Tau stands in for a curvature that is not positive.
 */
MC_SIMD_DECLARE(size_t, mc_smo_select_second,
                (const mc_smo_set *set, const double *row, double tau));
#define mc_smo_select_second MC_SIMD_PICK(mc_smo_select_second)

#endif

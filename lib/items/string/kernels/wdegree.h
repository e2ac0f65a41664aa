/* The inner loop of the weighted degree kernel. */
#ifndef MERCER_ITEMS_STRING_KERNELS_WDEGREE_H
#define MERCER_ITEMS_STRING_KERNELS_WDEGREE_H

#include "base/simd.h"
#include "items/string/strings.h"

/* The sum, over q from 1 to the degree, of degree - q + 1 times the number of positions at which
 * the q-mers of two equally long sequences agree. The skipped symbol agrees with nothing. */
MC_SIMD_DECLARE(double, mc_weigh_agreements,
                (mc_sequence x, mc_sequence z, size_t degree, uint32_t skipped));

#endif

/* Offering whole tiles of values. Most hold no new neighbour, which their maxima show quickly. */
#ifndef MERCER_METHOD_NEAR_OFFER_H
#define MERCER_METHOD_NEAR_OFFER_H

#include "base/simd.h"
#include "method/near/best.h"

/* The entries that share a maximum. */
enum { MC_OFFER_GROUP = 32 };

/* Offers an item the values of so many consecutive neighbours. */
MC_SIMD_DECLARE(void, mc_offer_row,
                (mc_best * best, size_t item, size_t first_neighbor, const double *values,
                 size_t count));
#define mc_offer_row MC_SIMD_PICK(mc_offer_row)

/* The same for each column of a tile that is at most MC_OFFER_GROUP wide. */
MC_SIMD_DECLARE(void, mc_offer_columns,
                (mc_best * best, size_t first_item, size_t first_neighbor, const gsl_matrix *tile));
#define mc_offer_columns MC_SIMD_PICK(mc_offer_columns)

#endif

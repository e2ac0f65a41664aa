/* Whether a cache is worth its memory. Touching a page for the first time costs about as much as
 * computing the entries of a cheap kernel in it once, or twenty times as much on some virtual
 * machines. So that cost is measured. No result depends on it, since an entry has the same bits
 * whether it is cached or computed again. */
#ifndef MERCER_GRAM_FIRST_TOUCH_H
#define MERCER_GRAM_FIRST_TOUCH_H

#include "base/memory.h"

/* All zeros is an array that has not been touched. */
typedef struct {
    size_t entries; /* the first so many have been */
    double cost;    /* a moving average of the processor's nanoseconds for each */
} mc_touched;

/* Touches further pages of an array of count entries, for as long as that cost is at most worth
 * nanoseconds an entry. It may overwrite the entries that it adds. */
mc_status mc_touch_while_cheap(double *array, size_t count, double worth, mc_touched *touched,
                               mc_context *context);

#endif

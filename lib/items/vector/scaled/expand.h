/* The rows as -k auto compares them. A table of d numeric columns is expanded to d standardised
 * values, d standardised ranks, and some standardised principal components. Its categories are
 * followed by one of two levels for each numeric column that had gaps in training. */
#ifndef MERCER_ITEMS_VECTOR_SCALED_EXPAND_H
#define MERCER_ITEMS_VECTOR_SCALED_EXPAND_H

#include "items/vector/set.h"

/* Sets the profiles, the axes and the fillers of a training set, and marks the gaps in its rows. */
mc_status mc_learn_profiles(mc_vector_set *training, mc_context *context);

/* Whether those that were loaded suit the rows. */
bool mc_profiles_fit(const mc_vector_set *training);

/* Sets the expanded rows of a set, which may be the training set itself. */
mc_status mc_expand_rows(mc_vector_set *set, const mc_vector_set *training, mc_context *context);

#endif

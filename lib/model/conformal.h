/* Quantiles of held-out errors, as conformal prediction takes them: a new item's error is at most
 * the k-th smallest of n others with the probability k / (n + 1).
 *
 * A table keeps the 32 largest errors, and ever fewer of the smaller ones, so it stays short. */
#ifndef MERCER_MODEL_CONFORMAL_H
#define MERCER_MODEL_CONFORMAL_H

#include "base/error.h"

size_t mc_conformal_table_size(size_t errors);

/* Sorts the errors, which are sizes, and fills their table. */
void mc_conformal_tabulate(double *errors, size_t count, double *table);

/* Fails unless so many errors can bound a new one with the probability of the level. */
mc_status mc_conformal_check(size_t count, double level, mc_context *context);

/* That bound, from the table of so many errors, for a level that has passed the check. */
double mc_conformal_quantile(const double *table, size_t count, double level);

#endif

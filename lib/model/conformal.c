/* Ranks count from the largest error, which has the rank 1. */
#include "model/conformal.h"

#include "base/memory.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* Saved models depend on this. */
enum { RANKS_A_STEP = 16 };

/* So that 0.9 counts as nine tenths, whichever way it was rounded. */
static const double SLACK = 1 + 1e-9;

/* The table's next rank. The last is that of the smallest error. */
static size_t next_rank(size_t rank, size_t count)
{
    return mc_min(rank + mc_max(1, rank / RANKS_A_STEP), count);
}

size_t mc_conformal_table_size(size_t errors)
{
    size_t size = 1;
    for (size_t rank = 1; rank < errors; rank = next_rank(rank, errors))
        size++;
    return size;
}

void mc_conformal_tabulate(double *errors, size_t count, double *table)
{
    gsl_sort(errors, 1, count);
    for (size_t rank = 1; rank < count; rank = next_rank(rank, count))
        *table++ = errors[count - rank];
    *table = errors[0];
}

static size_t rank_of(size_t count, double level)
{
    return mc_min((size_t)((double)(count + 1) * (1 - level) * SLACK), count);
}

mc_status mc_conformal_check(size_t count, double level, mc_context *context)
{
    if (rank_of(count, level) > 0)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "an interval of level %.15g needs the errors of %.0f held-out items, but this "
                   "model has %zu; ask for at most %g, or train on more items",
                   level, ceil(1 / ((1 - level) * SLACK)) - 1, count,
                   floor(1e4 * (double)count / (double)(count + 1)) / 1e4);
}

double mc_conformal_quantile(const double *table, size_t count, double level)
{
    const size_t wanted = rank_of(count, level);
    size_t rank = 1;
    for (; rank < wanted && next_rank(rank, count) <= wanted; rank = next_rank(rank, count))
        table++;
    if (rank == wanted)
        return table[0];
    const double share = (double)(wanted - rank) / (double)(next_rank(rank, count) - rank);
    return table[0] + share * (table[1] - table[0]);
}

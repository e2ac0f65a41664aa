/* The adjusted Rand index (Hubert and Arabie, 1985), from counts of pairs of items. */
#include "base/memory.h"
#include "mercer/cluster.h"

#include <stdlib.h>

typedef struct {
    double cluster, class;
} membership;

static int by_cluster(const void *first, const void *second)
{
    const membership *a = first, *b = second;
    return (a->cluster > b->cluster) - (a->cluster < b->cluster);
}

static int by_class(const void *first, const void *second)
{
    const membership *a = first, *b = second;
    return (a->class > b->class) - (a->class < b->class);
}

static int by_both(const void *first, const void *second)
{
    const int order = by_cluster(first, second);
    return order != 0 ? order : by_class(first, second);
}

/* Sorts the items, and counts the pairs that compare equal. */
static double count_pairs(membership *items, size_t count,
                          int (*compare)(const void *, const void *))
{
    qsort(items, count, sizeof *items, compare);
    double pairs = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        first = compare(&items[first], &items[i]) == 0 ? first : i;
        pairs += (double)(i - first);
    }
    return pairs;
}

mc_status mc_adjusted_rand_index(const gsl_matrix *answers, const mc_labels *labels, double *index,
                                 mc_context *context)
{
    const size_t count = labels->count;
    if (!mc_has_shape(answers, count, 1))
        return mc_fail(context, MC_BAD_DATA, "%zu labels need one column of as many clusters",
                       count);
    MC_AUTO membership *items = mc_allocate_raw(count, sizeof *items, context);
    if (items == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        items[i] = (membership){*mc_row(answers, i), (double)labels->class_of[i]};
    const double in_class = count_pairs(items, count, by_class),
                 in_cluster = count_pairs(items, count, by_cluster),
                 in_both = count_pairs(items, count, by_both);
    /* The formula is 0 / 0 if both put all the items together, or all apart. */
    *index = 1;
    if (in_both == in_class && in_both == in_cluster)
        return MC_OK;
    const double all = (double)count * (double)(count - 1) / 2;
    const double expected = in_class / all * in_cluster;
    *index = (in_both - expected) / ((in_class + in_cluster) / 2 - expected);
    return MC_OK;
}

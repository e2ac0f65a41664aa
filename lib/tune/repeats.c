/* Equal items have the same bits in their entries with any third one. So sorting by the entries
 * with a few probes brings them together, and their distance in feature space confirms it. */
#include "tune/repeats.h"

#include <stdlib.h>

enum { PROBES = 8, FEWEST_LEFT = 2, REPEATS_A_CONFLICT = 10 };

typedef struct {
    double entries[PROBES];
    size_t position;
} signature;

static int compare_numbers(const double *a, const double *b, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (a[k] != b[k])
            return a[k] > b[k] ? 1 : -1;
    return 0;
}

static int compare(const void *first, const void *second)
{
    const signature *a = first, *b = second;
    const int order = compare_numbers(a->entries, b->entries, PROBES);
    return order != 0 ? order : (a->position > b->position) - (a->position < b->position);
}

static bool have_same_labels(const gsl_matrix *targets, const size_t pair[2])
{
    bool same = true;
    for (size_t r = 0; r < targets->size1; r++)
        same &= mc_row(targets, r)[pair[0]] == mc_row(targets, r)[pair[1]];
    return same;
}

static mc_status sort_items(mc_kernel *kernel, mc_index items, signature *sorted,
                            mc_context *context)
{
    size_t probes[PROBES];
    for (size_t k = 0; k < PROBES; k++)
        probes[k] = mc_at(items, k * items.count / PROBES);
    MC_AUTO_MATRIX gsl_matrix *entries = mc_matrix_new(items.count, PROBES, context);
    MC_TRY(entries != NULL ? mc_kernel_prepare(kernel, context) : MC_NO_MEMORY);
    MC_TRY(mc_kernel_fill_all(kernel, items, mc_list(probes, PROBES), entries, context));
    for (size_t i = 0; i < items.count; i++) {
        sorted[i] = (signature){.position = i};
        memcpy(sorted[i].entries, mc_row(entries, i), sizeof sorted[i].entries);
    }
    qsort(sorted, items.count, sizeof *sorted, compare);
    return MC_OK;
}

static mc_status are_equal(mc_kernel *kernel, const size_t pair[2], bool *equal,
                           mc_context *context)
{
    double k[4];
    gsl_matrix tile = mc_view(k, 2, 2);
    MC_TRY(mc_kernel_fill(kernel, mc_list(pair, 2), mc_list(pair, 2), &tile, context));
    *equal = k[0] == k[1] && k[3] == k[1];
    return MC_OK;
}

/* Marks the positions of the repeats, unless too many equal items have different labels. */
static mc_status mark_repeats(mc_kernel *kernel, const mc_recipe *recipe, mc_index items,
                              bool *is_repeat, mc_context *context)
{
    MC_AUTO signature *sorted = mc_allocate_raw(items.count, sizeof *sorted, context);
    MC_TRY(sorted != NULL ? sort_items(kernel, items, sorted, context) : MC_NO_MEMORY);
    /* Of each run of equal items, all but one are repeats; or conflicts, if any labels differ. */
    size_t repeats = 0, conflicts = 0;
    for (size_t first = 0, end = 1; first < items.count; first = end++) {
        bool agree = true;
        for (; end < items.count; end++) {
            const size_t pair[] = {mc_at(items, sorted[first].position),
                                   mc_at(items, sorted[end].position)};
            bool equal = compare_numbers(sorted[first].entries, sorted[end].entries, PROBES) == 0;
            if (equal)
                MC_TRY(are_equal(kernel, pair, &equal, context));
            if (!equal)
                break;
            agree &= have_same_labels(recipe->targets, pair);
        }
        *(agree ? &repeats : &conflicts) += end - first - 1;
        for (size_t i = first + 1; agree && i < end; i++)
            is_repeat[sorted[i].position] = true;
    }
    if (conflicts * REPEATS_A_CONFLICT > repeats || items.count - repeats < FEWEST_LEFT)
        memset(is_repeat, 0, items.count * sizeof *is_repeat);
    return MC_OK;
}

/* Clears the marks of the items that are not repeats under one combination of the candidates. */
static mc_status confirm_repeats(mc_kernel *kernel, const mc_recipe *recipe, size_t row,
                                 mc_index items, bool *is_repeat, bool *any, mc_context *context)
{
    MC_AUTO bool *here = mc_allocate(items.count, sizeof *here, context);
    if (here == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_KERNEL mc_kernel *own = mc_grid_kernel(kernel, &recipe->starts, row, context);
    MC_TRY(own != NULL ? mark_repeats(mc_kernel_uncentered(own), recipe, items, here, context)
                       : context->status);
    *any = false;
    for (size_t i = 0; i < items.count; i++) {
        is_repeat[i] = here[i] && (row == 0 || is_repeat[i]);
        *any |= is_repeat[i];
    }
    return MC_OK;
}

mc_status mc_drop_repeats(mc_kernel *kernel, const mc_recipe *recipe, size_t *items, size_t *count,
                          mc_context *context)
{
    MC_AUTO bool *is_repeat = mc_allocate(*count, sizeof *is_repeat, context);
    if (is_repeat == NULL)
        return MC_NO_MEMORY;
    bool any = true;
    for (size_t row = 0; any && row < recipe->starts.values->size1; row++) {
        const mc_status status =
            confirm_repeats(kernel, recipe, row, mc_list(items, *count), is_repeat, &any, context);
        /* The search itself passes over a candidate that fails, or reports it. */
        if (status != MC_OK)
            return status == MC_BAD_DATA ? MC_OK : status;
    }
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (!is_repeat[i])
            items[kept++] = items[i];
    *count = kept;
    return MC_OK;
}

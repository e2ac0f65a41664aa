#include "method/svm/dual/screening.h"

#include "gram/row_sums.h"
#include "kernel/core/single.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>
#include <string.h>

static size_t count_items(const mc_screening *screening)
{
    return screening->problem->rows->items.count;
}

void mc_screening_clear(mc_screening *screening)
{
    free(screening->is_exact);
    free(screening->wanted);
    free(screening->changes);
}

mc_status mc_screening_init(mc_screening *screening, mc_smo *problem, mc_context *context)
{
    const size_t items = problem->rows->items.count;
    *screening = (mc_screening){problem, mc_allocate_raw(items, sizeof(bool), context), 0,
                                mc_allocate_raw(items, sizeof(bool), context),
                                mc_allocate_raw(items, sizeof(double), context)};
    if (screening->is_exact == NULL || screening->wanted == NULL || screening->changes == NULL)
        return MC_NO_MEMORY;
    memset(screening->is_exact, true, items * sizeof(bool));
    return MC_OK;
}

size_t mc_screening_find_changes(const mc_screening *screening)
{
    size_t count = 0;
    mc_smo_sum_weights(screening->problem, screening->changes);
    for (size_t i = 0; i < count_items(screening); i++) {
        screening->changes[i] -= screening->problem->weights[i];
        count += screening->changes[i] != 0;
    }
    return count;
}

static mc_status add_rows(const mc_screening *screening, const mc_kernel *kernel,
                          const double *factors, const bool *wanted, mc_context *context)
{
    mc_smo *problem = screening->problem;
    size_t rows = 0, columns = 0;
    for (size_t i = 0; i < count_items(screening); i++) {
        rows += factors[i] != 0;
        columns += wanted[i];
    }
    problem->work += (double)rows * (double)columns;
    return mc_add_kernel_rows(kernel, problem->rows->items, factors, wanted, problem->product,
                              context);
}

/* Computes Kw anew for the items that are wanted, but not exact. */
static mc_status make_exact(const mc_screening *screening, mc_context *context)
{
    const mc_smo *problem = screening->problem;
    for (size_t i = 0; i < count_items(screening); i++) {
        screening->wanted[i] &= !screening->is_exact[i];
        screening->is_exact[i] |= screening->wanted[i];
        if (screening->wanted[i])
            problem->product[i] = 0;
    }
    return add_rows(screening, problem->rows->gram->kernel, problem->weights, screening->wanted,
                    context);
}

/* Wants the items that are active, that have or had weight, or that are left out of the problem and
 * so get their decision values from Kw. */
static void want_needed(const mc_screening *screening, const mc_active_set *active)
{
    const mc_smo *problem = screening->problem;
    for (size_t i = 0; i < count_items(screening); i++)
        screening->wanted[i] = screening->changes[i] != 0;
    for (const mc_smo_variable *at = problem->variables; at < problem->variables + problem->count;
         at++)
        screening->wanted[at->index] |= at->value != 0 || at->lower == at->upper;
    for (const mc_active_variable *at = active->variables; at < mc_active_end(active); at++)
        screening->wanted[at->variable->index] = true;
}

/* Wants any item whose true gradient may lie beyond the extremes of the exact ones. */
static void want_doubtful(const mc_screening *screening)
{
    const mc_smo *problem = screening->problem;
    const mc_smo_variable *end = problem->variables + problem->count;
    double highest[] = {-INFINITY, -INFINITY}, lowest[] = {INFINITY, INFINITY};
    for (const mc_smo_variable *at = problem->variables; at < end; at++) {
        const double gradient = at->target - problem->product[at->index];
        if (screening->is_exact[at->index] && at->value < at->upper)
            highest[at->group] = fmax(highest[at->group], gradient);
        if (screening->is_exact[at->index] && at->value > at->lower)
            lowest[at->group] = fmin(lowest[at->group], gradient);
    }
    for (const mc_smo_variable *at = problem->variables; at < end; at++) {
        const double gradient = at->target - problem->product[at->index];
        screening->wanted[at->index] |=
            (at->value < at->upper && gradient + screening->error > highest[at->group]) ||
            (at->value > at->lower && gradient - screening->error < lowest[at->group]);
    }
}

mc_status mc_screening_update(mc_screening *screening, const mc_active_set *active,
                              double most_error, mc_context *context)
{
    const mc_smo *problem = screening->problem;
    const size_t items = count_items(screening);
    bool *wanted = screening->wanted, *is_exact = screening->is_exact;
    if (mc_screening_find_changes(screening) > 0)
        screening->error += mc_kernel_single_error(problem->rows->twin) *
                            cblas_dasum((int)items, screening->changes, 1);
    mc_smo_sum_weights(problem, problem->weights);
    want_needed(screening, active);
    const bool screens = screening->error <= most_error;
    for (size_t i = 0; i < items; i++) {
        wanted[i] |= !screens;
        is_exact[i] &= wanted[i];
    }
    MC_TRY(add_rows(screening, problem->rows->gram->kernel, screening->changes, is_exact, context));
    MC_TRY(make_exact(screening, context));
    for (size_t i = 0; i < items; i++)
        wanted[i] = !is_exact[i];
    MC_TRY(add_rows(screening, problem->rows->twin, screening->changes, wanted, context));
    memset(wanted, false, items * sizeof *wanted);
    want_doubtful(screening);
    return make_exact(screening, context);
}

mc_status mc_screening_end(mc_screening *screening, mc_context *context)
{
    memset(screening->wanted, true, count_items(screening) * sizeof(bool));
    return make_exact(screening, context);
}

mc_status mc_screening_restart(mc_screening *screening, mc_context *context)
{
    mc_smo_sum_weights(screening->problem, screening->problem->weights);
    memset(screening->is_exact, false, count_items(screening) * sizeof(bool));
    return mc_screening_end(screening, context);
}

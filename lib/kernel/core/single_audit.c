/* Checks a sample of a twin's entries against those of its kernel. */
#include "base/array.h"
#include "kernel/core/type.h"

#include <gsl/gsl_sort_double.h>

enum { MOST_AUDITED = 64, AUDITED_COLUMNS = 1024 };

/* The error that a twin may have, as a share of the largest entry. */
static const double SINGLE_TOLERANCE = 1e-5;

/* Rounding grows with a row's reach, so the sample takes the rows of rank 1, 2, 3, 4, 6, 9, 13 and
 * so on in it. A far cluster is then missed only if it is small beside the number of farther rows.
 */
static mc_status choose_rows(const mc_kernel *twin, size_t *chosen, size_t *count,
                             mc_context *context)
{
    while (twin->type->arity > 0)
        twin = twin->operands[0];
    const size_t rows = twin->rows;
    MC_AUTO size_t *order = mc_index_list(mc_range(0, rows), context);
    MC_AUTO double *reaches = mc_allocate_raw(rows, sizeof *reaches, context);
    if (order == NULL || reaches == NULL)
        return MC_NO_MEMORY;
    const gsl_matrix *of_items = mc_kernel_viewed(twin, order, rows)->per_item;
    for (size_t i = 0; i < rows; i++)
        reaches[i] = of_items->data[order[i]];
    gsl_sort_index(order, reaches, 1, rows);
    for (size_t rank = 1; rank <= rows; rank += mc_max(1, rank / 2))
        chosen[(*count)++] = order[rows - rank];
    return MC_OK;
}

/* Sets the largest error in a sample of rows, as a share of their largest entry. Whole rows hold
 * each item's nearest neighbours, with which a narrow kernel loses the most digits. */
static mc_status audit(const mc_kernel *kernel, const mc_kernel *twin, double *error,
                       mc_context *context)
{
    size_t chosen[MOST_AUDITED], count = 0;
    MC_TRY(choose_rows(twin, chosen, &count, context));
    const mc_index rows = mc_list(chosen, count);
    MC_AUTO_MATRIX gsl_matrix *both = mc_matrix_new(2, rows.count * AUDITED_COLUMNS, context);
    if (both == NULL)
        return MC_NO_MEMORY;
    double largest = 0, worst = 0;
    for (size_t j = 0; rows.count > 0 && j < kernel->columns; j += AUDITED_COLUMNS) {
        const mc_index columns = mc_slice(mc_range(0, kernel->columns), j, AUDITED_COLUMNS);
        gsl_matrix exact = mc_view(mc_row(both, 0), rows.count, columns.count);
        gsl_matrix rough = mc_view(mc_row(both, 1), rows.count, columns.count);
        MC_TRY(mc_kernel_fill(kernel, rows, columns, &exact, context));
        MC_TRY(twin->type->fill(twin, rows, columns, &rough, context));
        for (size_t k = 0; k < rows.count * columns.count; k++)
            rough.data[k] = isfinite(rough.data[k]) ? rough.data[k] - exact.data[k] : exact.data[k];
        largest = fmax(largest, mc_array_largest(exact.data, rows.count * columns.count));
        worst = fmax(worst, mc_array_largest(rough.data, rows.count * columns.count));
    }
    *error = worst > 0 ? worst / largest : 0;
    return MC_OK;
}

mc_kernel *mc_kernel_audited_single(mc_kernel *kernel, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *twin = mc_kernel_single(kernel, context);
    double error = 0;
    if (twin == NULL || (twin != kernel && audit(kernel, twin, &error, context) != MC_OK))
        return NULL;
    if (error <= SINGLE_TOLERANCE)
        return MC_TAKE(twin);
    mc_note(context,
            "single precision would put entries off by %.1g of the largest, so they are computed "
            "in double and then rounded",
            error);
    return mc_kernel_retain(kernel);
}

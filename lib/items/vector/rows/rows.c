#include "items/vector/rows/shares.h"

#include <math.h>
#include <stdlib.h>

void mc_vector_rows_clear(mc_vector_rows *rows)
{
    gsl_matrix_free(rows->dense);
    free(rows->codes);
    mc_sparse_rows_clear(&rows->sparse);
    mc_bit_set_clear(&rows->bits);
    gsl_matrix_free(rows->norms);
    free(rows->panels);
    mc_free_inverted_variable(&(mc_inverted *){rows->inverted});
}

mc_status mc_vector_rows_gather(mc_vector_rows *rows, const mc_vector_rows *source, mc_index items,
                                mc_context *context)
{
    rows->categories = source->categories;
    rows->dense = mc_gather_rows(source->dense, items, context);
    rows->codes = mc_allocate_raw(items.count * rows->categories, sizeof *rows->codes, context);
    if (rows->dense == NULL || rows->codes == NULL)
        return MC_NO_MEMORY;
    for (size_t c = 0; c < rows->categories; c++)
        for (size_t i = 0; i < items.count; i++)
            mc_codes_of(rows, c)[i] = mc_codes_of(source, c)[mc_at(items, i)];
    if (mc_has_bits(source))
        return mc_bits_gather(&rows->bits.rows, &source->bits.rows, items, context);
    return mc_is_sparse(source) ? mc_sparse_gather(&rows->sparse, &source->sparse, items, context)
                                : MC_OK;
}

mc_status mc_vector_rows_finish(mc_vector_rows *rows, mc_context *context)
{
    if (mc_has_bits(rows))
        return mc_count_ones(&rows->bits, rows->dense->size1, context);
    if (!mc_is_sparse(rows))
        return MC_OK;
    rows->norms = mc_matrix_zeros(2, rows->dense->size1, context);
    if (rows->norms == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows->dense->size1; i++) {
        const mc_sparse_vector x = mc_sparse_row(&rows->sparse, i);
        double squares = 0, absolutes = 0;
        for (size_t k = 0; k < x.count; k++) {
            squares += x.values[k] * x.values[k];
            absolutes += fabs(x.values[k]);
        }
        mc_row(rows->norms, 0)[i] = squares;
        mc_row(rows->norms, 1)[i] = absolutes;
    }
    return MC_OK;
}

/* Of threads that index at the same time, the first to finish keeps its copy. */
mc_status mc_vector_rows_index(mc_vector_rows *rows, mc_context *context)
{
    enum { MOST_PANEL_BYTES = 64 << 20 };
    const size_t bytes = rows->dense->size1 * rows->dense->size2 * sizeof(double);
    if (rows->panels == NULL && bytes <= mc_min(MOST_PANEL_BYTES, context->memory / 8)) {
        double *panels = mc_pack_panels(rows->dense, context);
        if (panels == NULL)
            return MC_NO_MEMORY;
        if (!atomic_compare_exchange_strong(&rows->panels, &(double *){NULL}, panels))
            free(panels);
    }
    if (rows->inverted == NULL && mc_is_sparse(rows)) {
        mc_inverted *index = mc_invert(&rows->sparse, mc_range(0, rows->dense->size1), context);
        if (index == NULL)
            return MC_NO_MEMORY;
        if (!atomic_compare_exchange_strong(&rows->inverted, &(mc_inverted *){NULL}, index))
            mc_free_inverted_variable(&index);
    }
    return MC_OK;
}

double mc_vector_rows_cost(const mc_vector_rows *rows, mc_measure measure)
{
    const mc_inverted *index = rows->inverted;
    const bool divides = measure == MC_CHI_SQUARES;
    return (divides ? 0.4 : 0.06) * (double)rows->dense->size2 + 0.06 * (double)rows->categories +
           mc_bits_cost(&rows->bits) +
           (index != NULL ? 2 + (divides ? 1.5 : 0.8) * index->overlap : 0);
}

/* What the categories and sparse columns add to a row's measure with itself. */
static void add_own_shares(mc_measure measure, const mc_vector_rows *rows, size_t row,
                           double *entry)
{
    if (mc_is_distance(measure))
        return;
    if (rows->categories > 0)
        *entry += (double)mc_seen_levels(rows, row);
    if (mc_is_sparse(rows))
        *entry += mc_row(rows->norms, measure == MC_MINIMA)[row];
}

mc_status mc_measure_rows(mc_measure measure, mc_some_rows rows, mc_some_rows columns,
                          gsl_matrix *tile, mc_context *context)
{
    if (mc_has_bits(rows.set))
        return mc_measure_bits(mc_is_distance(measure) ? MC_DIFFERING_BITS : MC_SHARED_BITS,
                               (mc_some_bits){&rows.set->bits, rows.index},
                               (mc_some_bits){&columns.set->bits, columns.index}, tile, context);
    if (rows.set->dense->size2 > 0)
        mc_measure_pairs(measure, (mc_vectors){rows.set->dense, rows.index},
                         (mc_vectors){columns.set->dense, columns.index, columns.set->panels},
                         tile);
    else
        gsl_matrix_set_zero(tile);
    if (rows.set == columns.set && mc_has_shape(tile, 1, 1) &&
        mc_at(rows.index, 0) == mc_at(columns.index, 0)) {
        add_own_shares(measure, rows.set, mc_at(rows.index, 0), tile->data);
        return MC_OK;
    }
    if (rows.set->categories > 0)
        mc_add_category_shares(measure, rows, columns, tile);
    return mc_is_sparse(rows.set) ? mc_add_sparse_shares(measure, rows, columns, tile, context)
                                  : MC_OK;
}

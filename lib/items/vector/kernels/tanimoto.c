/* <x,z> / (<x,x> + <z,z> - <x,z>). On bits it is the share of their ones that both rows have, the
 * Jaccard index. The denominator is at least half of <x,x> + <z,z>, so no digits cancel. */
#include "base/array.h"
#include "items/vector/kernels/kinds.h"

/* A long double holds the product of any two doubles. */
static long double wide_product(const mc_vector_rows *first, size_t i, const mc_vector_rows *second,
                                size_t j)
{
    long double sum = 0;
    for (size_t k = 0; k < mc_min(first->dense->size2, second->dense->size2); k++)
        sum += (long double)mc_row(first->dense, i)[k] * mc_row(second->dense, j)[k];
    for (size_t c = 0; c < first->categories; c++)
        sum += mc_codes_of(first, c)[i] == mc_codes_of(second, c)[j] &&
               mc_codes_of(first, c)[i] != MC_UNSEEN_LEVEL;
    const mc_sparse_vector x = mc_sparse_row(&first->sparse, i);
    const mc_sparse_vector z = mc_sparse_row(&second->sparse, j);
    for (size_t k = 0; k < x.count; k++) {
        const size_t at = mc_find_index(z.indices, z.count, x.indices[k]);
        sum += at < z.count ? (long double)x.values[k] * z.values[at] : 0;
    }
    return sum;
}

static double wide_entry(const mc_vector_tile *pairs, size_t row, size_t column)
{
    const mc_vector_rows *x = &mc_set_of(pairs->leaf)->rows, *z = &mc_set_of(pairs->other)->rows;
    const size_t i = mc_at(pairs->rows, row), j = mc_at(pairs->columns, column);
    const long double product = wide_product(x, i, z, j);
    return (double)(product / (wide_product(x, i, x, i) + wide_product(z, j, z, j) - product));
}

/* Each row's <x,x>, or NaN if its products may leave the range of a double. */
static gsl_matrix *derive(const mc_kernel *leaf, mc_context *context)
{
    const mc_vector_rows *rows = &mc_set_of(leaf)->rows;
    const size_t count = mc_has_bits(rows) ? 0 : leaf->rows;
    MC_AUTO_MATRIX gsl_matrix *squares = mc_matrix_new(count, 1, context);
    for (size_t i = 0; squares != NULL && i < count; i++) {
        const mc_some_rows row = {rows, mc_range(i, 1)};
        gsl_matrix entry = mc_view(squares->data + i, 1, 1);
        if (mc_measure_rows(MC_PRODUCTS, row, row, &entry, context) != MC_OK)
            return NULL;
        const double square = squares->data[i];
        if (square > 0x1p900 || (square < 0x1p-500 && wide_product(rows, i, rows, i) > 0))
            squares->data[i] = NAN;
    }
    return MC_TAKE(squares);
}

static mc_status fill_from_products(const mc_vector_tile *pairs, gsl_matrix *tile,
                                    mc_context *context)
{
    const size_t count = tile->size2;
    MC_AUTO double *squares = mc_gather(pairs->other->per_item->data, pairs->columns, context);
    if (squares == NULL)
        return MC_NO_MEMORY;
    const bool in_range = mc_array_first_nonfinite(squares, count) == count;
    MC_TRY(mc_vector_measure(MC_PRODUCTS, pairs, tile, context));
    for (size_t i = 0; i < tile->size1; i++) {
        const double square = pairs->leaf->per_item->data[mc_at(pairs->rows, i)];
        /* The products of a row of zeros are 0, so any denominator but 0 serves. */
        const double own = square == 0 ? 1 : square;
        double *row = mc_row(tile, i);
        for (size_t j = 0; j < count; j++)
            row[j] /= own + squares[j] - row[j];
        for (size_t j = 0; (isnan(own) || !in_range) && j < count; j++)
            if (isnan(own + squares[j]))
                row[j] = wide_entry(pairs, i, j);
    }
    return MC_OK;
}

static mc_status fill(const mc_vector_tile *pairs, gsl_matrix *tile, mc_context *context)
{
    const mc_bit_set *x = mc_packed_rows(pairs->leaf), *z = mc_packed_rows(pairs->other);
    if (x->rows.width == 0 || x->rows.width != z->rows.width)
        return fill_from_products(pairs, tile, context);
    return mc_measure_bits(MC_TANIMOTO_OF_BITS, (mc_some_bits){x, pairs->rows},
                           (mc_some_bits){z, pairs->columns}, tile, context);
}

const mc_vector_kind mc_tanimoto = {
    {"tanimoto", "<x,z> / (<x,x> + <z,z> - <x,z>)"},
    MC_PRODUCTS,
    .derive = derive,
    .fill = fill,
    .packs_binary = true,
    .version = 2,
};

/* The kernel interface over rows of numbers. */
#include "base/array.h"
#include "items/vector/rows/shares.h"
#include "items/vector/scaled/scales.h"
#include "items/vector/store.h"
#include "items/vector/twin.h"
#include "kernel/core/row_reader.h"

/* The measures of this many entries are still in the L1 cache when they are shaped. */
enum { CACHED_ENTRIES = 3072, LEAST_COLUMNS = 256 };

/* The state of a leaf of this type is the index of the parameter. */
static const mc_kernel_type derivative_type;

static void differentiate(const mc_kernel *leaf, double *measures, size_t count)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    const size_t by = *(const size_t *)leaf->state;
    double values[CACHED_ENTRIES];
    for (size_t first = 0; first < count; first += CACHED_ENTRIES) {
        const size_t size = mc_min(CACHED_ENTRIES, count - first);
        double *part = measures + first;
        memcpy(values, part, size * sizeof *values);
        kind->shape(values, size, leaf->parameters);
        for (size_t j = 0; j < size; j++)
            part[j] = kind->derivative(part[j], values[j], leaf->parameters, by);
    }
}

static mc_status fill_block(const mc_vector_tile *pairs, gsl_matrix *tile, mc_context *context)
{
    const mc_kernel *leaf = pairs->leaf;
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    if (kind->fill != NULL)
        return kind->fill(pairs, tile, context);
    MC_TRY(mc_vector_measure(kind->measure, pairs, tile, context));
    for (size_t i = 0; kind->shape != NULL && i < tile->size1; i++) {
        if (kind->takes_root)
            mc_array_power(mc_row(tile, i), tile->size2, 0.5);
        if (leaf->type == &derivative_type)
            differentiate(leaf, mc_row(tile, i), tile->size2);
        else
            kind->shape(mc_row(tile, i), tile->size2, leaf->parameters);
    }
    return MC_OK;
}

static mc_status fill(const mc_kernel *leaf, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    /* A sparse row looks up each of its columns once for each block, and a row of bits its ones. */
    const size_t width =
        mc_is_sparse(&mc_set_of(leaf)->rows) || mc_packed_rows(leaf)->rows.width > 0
            ? columns.count
            : LEAST_COLUMNS * mc_parts(CACHED_ENTRIES / LEAST_COLUMNS, rows.count);
    for (size_t j = 0; j < columns.count; j += width) {
        const mc_vector_tile pairs = {leaf, mc_column_kernel(leaf), rows,
                                      mc_slice(columns, j, width)};
        gsl_matrix part = mc_part(tile, 0, j, rows.count, pairs.columns.count);
        MC_TRY(fill_block(&pairs, &part, context));
    }
    return MC_OK;
}

static bool is_dense(const mc_kernel *leaf)
{
    return !mc_is_sparse(&mc_set_of(leaf)->rows);
}

static bool has_measure(const mc_kernel *leaf)
{
    return mc_vector_kind_of(leaf)->fill == NULL && mc_vector_kind_of(leaf)->shape != NULL;
}

static mc_status fill_measures(const mc_kernel *leaf, mc_index rows, mc_index columns,
                               gsl_matrix *tile, mc_context *context)
{
    return mc_vector_measure(mc_vector_kind_of(leaf)->measure,
                             &(mc_vector_tile){leaf, mc_column_kernel(leaf), rows, columns}, tile,
                             context);
}

static mc_status diagonal(const mc_kernel *leaf, mc_index rows, double *values, mc_context *context)
{
    /* Every row is at a distance of 0 from itself. */
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    const bool is_constant = kind->fill == NULL && mc_is_distance(kind->measure);
    for (size_t i = 0; i < rows.count; i++) {
        if (is_constant && i > 0) {
            values[i] = values[0];
            continue;
        }
        const mc_vector_tile pair = {leaf, leaf, mc_slice(rows, i, 1), mc_slice(rows, i, 1)};
        gsl_matrix entry = mc_view(values + i, 1, 1);
        MC_TRY(fill_block(&pair, &entry, context));
    }
    return MC_OK;
}

static mc_status settle(mc_kernel *training, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(training);
    if (kind->check != NULL)
        MC_TRY(kind->check(training->parameters, context));
    return kind->learn != NULL ? kind->learn(training, context) : MC_OK;
}

static mc_status prepare(mc_kernel *leaf, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    const mc_kernel *training = mc_column_kernel(leaf);
    if (training->scales != NULL)
        MC_TRY(mc_apply_scales(leaf, context));
    leaf->cost = 1 + kind->cost;
    for (size_t t = 0; t < mc_term_count(leaf); t++) {
        if (leaf->training == NULL)
            MC_TRY(mc_vector_rows_index(mc_term_rows(leaf, t), context));
        leaf->cost += mc_vector_rows_cost(mc_term_rows(training, t), kind->measure);
    }
    if (mc_set_of(leaf)->packed.rows.width > 0 && mc_set_of(training)->packed.rows.width > 0)
        leaf->cost = 1 + mc_bits_cost(mc_packed_rows(leaf));
    if (kind->derive == NULL)
        return MC_OK;
    leaf->per_item = kind->derive(leaf, context);
    return leaf->per_item != NULL ? MC_OK : context->status;
}

static const mc_kernel_type derivative_type = {
    "derivative", 0, sizeof(size_t), .prepare = prepare, .fill = fill, .diagonal = diagonal};

static mc_status features(const mc_kernel *leaf, mc_features *map, mc_context *context)
{
    if (mc_vector_kind_of(leaf)->features == NULL)
        return mc_fail(
            context, MC_BAD_USAGE,
            "the %s kernel has no finite feature map; linear, poly, cosine and bilinear do",
            leaf->formula->name);
    return mc_vector_kind_of(leaf)->features(leaf, map, context);
}

/* New rows may have columns beyond the training rows', which add nothing to a product. */
static mc_status linear(const mc_kernel *leaf, mc_index items, mc_linear_rows *rows,
                        mc_context *context)
{
    const mc_vector_set *training = mc_column_items(leaf);
    const mc_vector_rows *own = &mc_set_of(leaf)->rows;
    if (!mc_vector_kind_of(leaf)->is_linear || mc_column_kernel(leaf)->scales != NULL ||
        mc_has_bits(own) || own->dense->size2 < training->rows.dense->size2)
        return MC_OK;
    *rows = (mc_linear_rows){*own->dense, own->sparse, own->codes, training->columns.categories,
                             own->categories};
    rows->dense.size2 = training->rows.dense->size2;
    rows->sparse.width = mc_is_sparse(&training->rows) ? training->rows.sparse.width : 0;
    if (mc_vector_kind_of(leaf)->shape != NULL)
        mc_vector_kind_of(leaf)->shape(&rows->offset, 1, leaf->parameters);
    return mc_linear_rows_finish(rows, items, context);
}

mc_table_options mc_vector_table_options(const mc_kernel *training)
{
    const mc_vector_set *set = mc_set_of(training);
    return (mc_table_options){.header = set->header,
                              .libsvm = set->libsvm,
                              .sparse = true,
                              .fingerprints = true,
                              .allow_missing = set->fillers != NULL,
                              .automatic = mc_vector_kind_of(training)->automatic,
                              .negative_error = mc_vector_kind_of(training)->negative_error};
}

static mc_status open_rows(void *reader, const mc_kernel *training, mc_source *source,
                           mc_context *context)
{
    return mc_row_reader_open(reader, source, mc_vector_table_options(training),
                              &mc_set_of(training)->columns, context);
}

static mc_status read_rows(void *reader, mc_kernel *leaf, size_t limit, mc_context *context)
{
    MC_AUTO_TABLE mc_table batch = {0};
    MC_TRY(mc_row_reader_next(reader, leaf, limit, &batch, context));
    return leaf->rows > 0 ? mc_store_new(leaf, &batch, context) : MC_OK;
}

static bool needs_all_items(const mc_kernel *leaf)
{
    return mc_vector_kind_of(leaf)->needs_all_rows;
}

/* Categories never sum to 0, and centring would not have left rows sparse. */
static bool is_centered(const mc_kernel *leaf)
{
    const mc_vector_rows *rows = &mc_set_of(leaf)->rows;
    if (mc_vector_kind_of(leaf)->measure != MC_PRODUCTS || rows->categories > 0 ||
        mc_is_sparse(rows))
        return false;
    double squared_sum = 0, squares = 0;
    for (size_t j = 0; j < rows->dense->size2; j++) {
        double sum = 0;
        for (size_t i = 0; i < leaf->rows; i++) {
            const double value = mc_row(rows->dense, i)[j];
            sum += value;
            squares += value * value;
        }
        squared_sum += sum * sum;
    }
    return mc_sum_is_cancelled(squared_sum, squares);
}

static void load(mc_kernel *leaf, mc_decoder *decoder)
{
    mc_vector_load(leaf, decoder);
    if (decoder->status != MC_OK || leaf->training != NULL)
        return;
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    if (mc_expect(decoder, kind->takes_matrix == (mc_set_of(leaf)->bilinear != NULL) &&
                               (kind->check == NULL ||
                                kind->check(leaf->parameters, decoder->context) == MC_OK)))
        decoder->status = settle(leaf, decoder->context);
}

const mc_kernel_type mc_vector_type = {
    .name = "vector",
    .items_size = sizeof(mc_vector_set),
    .formulas = mc_vector_formulas,
    .settle = settle,
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .overflow_remedy = "scale the columns, as kgram -S does",
    .single = mc_vector_twin,
    .is_dense = is_dense,
    .linear = linear,
    .derivative = &derivative_type,
    .features = features,
    .reader =
        &(const mc_item_reader){sizeof(mc_row_reader), open_rows, read_rows, mc_row_reader_clear},
    .pick = mc_vector_pick,
    .needs_all_items = needs_all_items,
    .find_column = mc_vector_find_column,
    .has_measure = has_measure,
    .fill_measures = fill_measures,
    .shape = mc_term_shape,
    .scales_fit = mc_scales_fit,
    .is_centered = is_centered,
    .version = mc_vector_version,
    .save = mc_vector_save,
    .load = load,
    .clear_items = mc_vector_clear,
};

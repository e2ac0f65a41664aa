/* Copying, saving and loading the item set. */
#include "items/vector/explicit.h"
#include "items/vector/scaled/expand.h"

#include <stdlib.h>

static bool copy_matrix(gsl_matrix **copy, const gsl_matrix *matrix, mc_context *context)
{
    return matrix == NULL || (*copy = mc_matrix_copy(matrix, context)) != NULL;
}

static bool copy_list(uint32_t **copy, const uint32_t *list, size_t count, mc_context *context)
{
    return list == NULL || (*copy = mc_duplicate(list, count, sizeof *list, context)) != NULL;
}

mc_status mc_vector_pick(mc_kernel *picked, const mc_kernel *leaf, mc_index items,
                         mc_context *context)
{
    const mc_vector_set *set = mc_set_of(leaf);
    mc_vector_set *copy = mc_row_items(picked);
    copy->header = set->header;
    copy->libsvm = set->libsvm;
    copy->scaled_count = set->scaled_count;
    MC_TRY(mc_vector_rows_gather(&copy->rows, &set->rows, items, context));
    if (!copy_list(&copy->frequent, set->frequent, set->rows.dense->size2, context) ||
        !copy_list(&copy->scaled, set->scaled, set->scaled_count, context) ||
        !copy_matrix(&copy->bilinear, set->bilinear, context) ||
        !copy_matrix(&copy->profiles, set->profiles, context) ||
        !copy_matrix(&copy->axes, set->axes, context) ||
        !copy_matrix(&copy->fillers, set->fillers, context) ||
        !copy_matrix(&copy->scaling, set->scaling, context))
        return MC_NO_MEMORY;
    MC_TRY(mc_columns_copy(&copy->columns, &set->columns, context));
    return mc_finish_items(picked, context);
}

mc_status mc_vector_rotate_column(const mc_kernel *leaf, size_t column, size_t first,
                                  mc_context *context)
{
    mc_vector_set *set = mc_row_items(leaf);
    mc_vector_rows *rows = &set->rows;
    const size_t width = rows->dense->size2;
    if (column < width) {
        gsl_vector values = gsl_matrix_column(rows->dense, column).vector;
        for (size_t i = first; i + 1 < leaf->rows; i++)
            gsl_vector_swap_elements(&values, i, i + 1);
    } else {
        uint32_t *codes = mc_codes_of(rows, column - width) + first;
        const uint32_t code = codes[0];
        memmove(codes, codes + 1, (leaf->rows - first - 1) * sizeof *codes);
        codes[leaf->rows - first - 1] = code;
    }
    /* What was derived from the rows is out of date. */
    gsl_matrix_free(MC_TAKE(set->one_hot));
    mc_bit_set_clear(&set->packed);
    mc_vector_rows_clear(&set->expanded);
    set->expanded = (mc_vector_rows){0};
    return mc_finish_items(leaf, context);
}

size_t mc_vector_version(const mc_kernel *leaf)
{
    const mc_vector_set *set = mc_set_of(leaf);
    return mc_is_dense(&set->rows)
               ? mc_max(mc_columns_version(&set->columns), mc_vector_kind_of(leaf)->version)
               : 2;
}

/* Sparse rows begin with an absent matrix, so that others have the layout of version 1. */
void mc_vector_save(const mc_kernel *leaf, mc_encoder *encoder)
{
    const mc_vector_set *set = mc_set_of(leaf);
    const mc_vector_rows *rows = &set->rows;
    if (mc_is_sparse(rows)) {
        mc_put_matrix(encoder, NULL);
        mc_put_sparse(encoder, &rows->sparse, leaf->rows);
    }
    mc_lend_matrix(encoder, rows->dense);
    if (leaf->training == NULL) {
        mc_put_formula(encoder, leaf->formula, leaf->parameters);
        mc_put_matrix(encoder, set->bilinear);
        mc_put_matrix(encoder, set->fillers);
        mc_put_matrix(encoder, set->scaling);
        mc_put_columns(encoder, &set->columns);
        mc_put_size(encoder, set->header);
        mc_put_size(encoder, set->libsvm);
    }
    if (set->profiles != NULL) {
        mc_put_matrix(encoder, set->profiles);
        mc_put_matrix(encoder, set->axes);
    }
    if (leaf->training == NULL && mc_is_sparse(rows)) {
        mc_put_array(encoder, set->frequent, rows->dense->size2, sizeof *set->frequent);
        mc_put_size(encoder, set->scaled_count);
        mc_put_array(encoder, set->scaled, set->scaled_count, sizeof *set->scaled);
    }
    mc_put_array(encoder, rows->codes, leaf->rows * rows->categories, sizeof *rows->codes);
    if (mc_has_bits(rows))
        mc_put_bits(encoder, &rows->bits.rows, leaf->rows);
}

static uint32_t *get_increasing(mc_decoder *decoder, size_t count, size_t width)
{
    uint32_t *columns = mc_get_array(decoder, count, sizeof *columns);
    for (size_t j = 0; columns != NULL && j < count; j++)
        mc_expect(decoder, columns[j] < width && (j == 0 || columns[j - 1] < columns[j]));
    return columns;
}

/* Fingerprints are bits, unless the kernel or the scaling has made their columns dense. */
static bool holds_bits(const mc_vector_set *training)
{
    return training->columns.fingerprint_type != NULL && training->rows.dense->size2 == 0;
}

static void get_training(mc_decoder *decoder, mc_kernel *leaf)
{
    mc_vector_set *set = mc_row_items(leaf);
    const size_t dense = set->rows.dense->size2;
    leaf->formula = mc_get_formula(decoder, leaf->type->formulas, leaf->parameters);
    set->bilinear = mc_get_matrix(decoder);
    set->fillers = mc_get_matrix(decoder);
    set->scaling = mc_get_matrix(decoder);
    mc_get_columns(decoder, &set->columns);
    set->header = (mc_header)mc_get_size(decoder, MC_HEADER_ABSENT);
    set->libsvm = mc_get_size(decoder, 1);
    if (decoder->status == MC_OK && mc_vector_kind_of(leaf)->automatic) {
        set->profiles = mc_get_matrix(decoder);
        set->axes = mc_get_matrix(decoder);
        mc_expect(decoder, mc_profiles_fit(set));
    }
    const size_t width = mc_is_sparse(&set->rows) ? set->rows.sparse.width
                         : holds_bits(set)        ? set->columns.count
                                                  : dense;
    if (mc_is_sparse(&set->rows)) {
        set->frequent = get_increasing(decoder, dense, width);
        set->scaled_count = mc_get_size(decoder, width);
        set->scaled = get_increasing(decoder, set->scaled_count, width);
    }
    const size_t scaled = dense + set->scaled_count;
    mc_expect(decoder, set->columns.count == width && width + set->columns.category_count > 0);
    mc_expect(decoder,
              (set->columns.runs != NULL) == (mc_is_sparse(&set->rows) || holds_bits(set)));
    mc_expect(decoder, set->fillers == NULL || mc_has_shape(set->fillers, 1, scaled));
    mc_expect(decoder, set->scaling == NULL || mc_has_shape(set->scaling, 2, scaled));
}

static void get_codes(mc_decoder *decoder, mc_kernel *leaf, const mc_columns *columns)
{
    mc_vector_rows *rows = &((mc_vector_set *)mc_row_items(leaf))->rows;
    rows->categories = columns->category_count;
    rows->codes = mc_get_array(decoder, leaf->rows * rows->categories, sizeof *rows->codes);
    for (size_t c = 0; rows->codes != NULL && c < rows->categories; c++)
        for (size_t i = 0; i < leaf->rows; i++) {
            const uint32_t code = mc_codes_of(rows, c)[i];
            mc_expect(decoder, code < columns->categories[c].levels.count ||
                                   (code == MC_UNSEEN_LEVEL && leaf->training != NULL));
        }
}

/* Only dense rows with no categories may be wider than the training rows. */
static bool has_parts_of(const mc_vector_rows *rows, const mc_vector_set *training)
{
    const size_t dense = training->rows.dense->size2;
    if (training->columns.fingerprint_type != NULL)
        return !mc_is_sparse(rows) && rows->dense->size2 == dense;
    if (!mc_is_sparse(rows))
        return !mc_is_sparse(&training->rows) &&
               (rows->categories == 0 ? rows->dense->size2 >= dense : rows->dense->size2 == dense);
    return rows->dense->size2 == dense && rows->sparse.width >= training->columns.count &&
           rows->categories == 0;
}

void mc_vector_load(mc_kernel *leaf, mc_decoder *decoder)
{
    mc_vector_rows *rows = &((mc_vector_set *)mc_row_items(leaf))->rows;
    rows->dense = mc_get_matrix(decoder);
    if (rows->dense == NULL && mc_expect(decoder, decoder->version > MC_FIRST_VERSION)) {
        mc_get_sparse(decoder, &rows->sparse, leaf->rows);
        rows->dense = mc_get_matrix(decoder);
    }
    if (!mc_expect(decoder, rows->dense != NULL && rows->dense->size1 == leaf->rows))
        return;
    if (leaf->training == NULL)
        get_training(decoder, leaf);
    if (decoder->status != MC_OK)
        return;
    const mc_vector_set *training = mc_column_items(leaf);
    get_codes(decoder, leaf, &training->columns);
    if (holds_bits(training))
        mc_get_bits(decoder, &rows->bits.rows, leaf->rows, training->columns.count);
    if (mc_expect(decoder, has_parts_of(rows, training) &&
                               (mc_is_dense(rows) || !mc_vector_kind_of(leaf)->needs_dense)))
        decoder->status = mc_finish_items(leaf, decoder->context);
}

void mc_vector_clear(void *data)
{
    mc_vector_set *set = data;
    mc_vector_rows_clear(&set->rows);
    gsl_matrix_free(set->one_hot);
    mc_bit_set_clear(&set->packed);
    mc_vector_rows_clear(&set->expanded);
    gsl_matrix_free(set->profiles);
    gsl_matrix_free(set->axes);
    free(set->frequent);
    free(set->scaled);
    gsl_matrix_free(set->fillers);
    gsl_matrix_free(set->scaling);
    gsl_matrix_free(set->bilinear);
    mc_columns_clear(&set->columns);
}

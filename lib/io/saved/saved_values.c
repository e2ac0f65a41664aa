/* The values inside a saved file. */
#include "base/array.h"
#include "io/saved/saved.h"

#include <string.h>

void mc_put_array(mc_encoder *encoder, const void *array, size_t count, size_t size)
{
    const size_t bytes = count * size;
    if (encoder->status == MC_OK)
        encoder->status = mc_reserve(&encoder->bytes, &encoder->capacity, encoder->size + bytes, 1,
                                     encoder->context);
    if (encoder->status == MC_OK && bytes > 0) {
        memcpy(encoder->bytes + encoder->size, array, bytes);
        encoder->size += bytes;
    }
}

void mc_put_size(mc_encoder *encoder, size_t value)
{
    mc_put_array(encoder, &value, 1, sizeof value);
}

void mc_put_number(mc_encoder *encoder, double value)
{
    mc_put_array(encoder, &value, 1, sizeof value);
}

void mc_put_text(mc_encoder *encoder, const char *text)
{
    mc_put_array(encoder, text, strlen(text) + 1, 1);
}

void mc_put_names(mc_encoder *encoder, const mc_names *names)
{
    mc_put_size(encoder, names->count);
    for (size_t i = 0; i < names->count; i++)
        mc_put_text(encoder, names->text[i]);
}

void mc_put_interner(mc_encoder *encoder, const mc_interner *keys)
{
    mc_put_size(encoder, keys->count);
    for (uint32_t i = 0; i < keys->count; i++) {
        size_t size;
        const char *key = mc_interned(keys, i, &size);
        mc_put_size(encoder, size);
        mc_put_array(encoder, key, size, 1);
    }
}

static void put_shape(mc_encoder *encoder, const gsl_matrix *matrix)
{
    mc_put_size(encoder, matrix != NULL);
    if (matrix == NULL)
        return;
    mc_put_size(encoder, matrix->size1);
    mc_put_size(encoder, matrix->size2);
}

void mc_put_matrix(mc_encoder *encoder, const gsl_matrix *matrix)
{
    put_shape(encoder, matrix);
    for (size_t i = 0; matrix != NULL && i < matrix->size1; i++)
        mc_put_array(encoder, mc_row(matrix, i), matrix->size2, sizeof(double));
}

void mc_lend_array(mc_encoder *encoder, const void *array, size_t count, size_t size)
{
    if (encoder->borrows && encoder->loan_count < MC_MOST_LOANS)
        encoder->loans[encoder->loan_count++] = (mc_loan){encoder->size, {array, count * size}};
    else
        mc_put_array(encoder, array, count, size);
}

void mc_lend_matrix(mc_encoder *encoder, const gsl_matrix *matrix)
{
    if (matrix->tda != matrix->size2) {
        mc_put_matrix(encoder, matrix);
        return;
    }
    put_shape(encoder, matrix);
    mc_lend_array(encoder, matrix->data, matrix->size1 * matrix->size2, sizeof(double));
}

void mc_call_damaged(mc_decoder *decoder)
{
    if (decoder->status == MC_OK)
        decoder->status = mc_fail_at(decoder->context, (mc_location){.file = decoder->name},
                                     "the file is damaged: its parts do not fit together");
}

void mc_unknown_name(mc_decoder *decoder, const char *name)
{
    if (decoder->status == MC_OK)
        decoder->status = mc_fail_at(decoder->context, (mc_location){.file = decoder->name},
                                     "the file uses '%.40s', so it needs a newer Mercer", name);
}

/* Consumes count elements and gives their address, or NULL if there are not so many. */
static const char *take(mc_decoder *decoder, size_t count, size_t size)
{
    if (!mc_expect(decoder, size == 0 || count <= (decoder->size - decoder->position) / size))
        return NULL;
    decoder->position += count * size;
    return decoder->bytes + decoder->position - count * size;
}

size_t mc_get_size(mc_decoder *decoder, size_t most)
{
    size_t value = 0;
    const char *bytes = take(decoder, 1, sizeof value);
    if (bytes != NULL)
        memcpy(&value, bytes, sizeof value);
    return mc_expect(decoder, value <= most) ? value : 0;
}

double mc_get_number(mc_decoder *decoder)
{
    double value = 0;
    const char *bytes = take(decoder, 1, sizeof value);
    if (bytes != NULL)
        memcpy(&value, bytes, sizeof value);
    return value;
}

const char *mc_get_text(mc_decoder *decoder)
{
    const size_t length =
        strnlen(decoder->bytes + decoder->position, decoder->size - decoder->position);
    const char *text = take(decoder, length + 1, 1);
    return text != NULL ? text : "";
}

void mc_get_names(mc_decoder *decoder, mc_names *names)
{
    const size_t count = mc_get_size(decoder, decoder->size);
    for (size_t i = 0; i < count && decoder->status == MC_OK; i++) {
        const char *text = mc_get_text(decoder);
        if (decoder->status == MC_OK)
            decoder->status = mc_names_add_text(names, text, decoder->context);
    }
}

void mc_get_interner(mc_decoder *decoder, mc_interner *keys)
{
    const size_t count = mc_get_size(decoder, INT32_MAX);
    for (size_t i = 0; i < count && decoder->status == MC_OK; i++) {
        const size_t size = mc_get_size(decoder, SIZE_MAX);
        MC_AUTO char *key = mc_get_array(decoder, size, 1);
        uint32_t number = 0;
        if (decoder->status == MC_OK)
            decoder->status = mc_intern(keys, key, size, &number, decoder->context);
        mc_expect(decoder, number == i);
    }
}

void *mc_get_array(mc_decoder *decoder, size_t count, size_t size)
{
    const char *bytes = take(decoder, count, size);
    void *array = bytes != NULL ? mc_duplicate(bytes, count, size, decoder->context) : NULL;
    if (bytes != NULL && array == NULL)
        decoder->status = MC_NO_MEMORY;
    return array;
}

gsl_matrix *mc_get_matrix(mc_decoder *decoder)
{
    if (mc_get_size(decoder, 1) == 0)
        return NULL;
    const size_t rows = mc_get_size(decoder, UINT32_MAX);
    const size_t columns = mc_get_size(decoder, UINT32_MAX);
    const size_t count = rows * columns;
    MC_AUTO double *values = mc_get_array(decoder, count, sizeof *values);
    if (values == NULL || !mc_expect(decoder, mc_array_first_nonfinite(values, count) == count))
        return NULL;
    gsl_matrix *matrix = mc_matrix_adopt(MC_TAKE(values), rows, columns, decoder->context);
    if (matrix == NULL)
        decoder->status = MC_NO_MEMORY;
    return matrix;
}

mc_status mc_decoder_finish(mc_decoder *decoder)
{
    mc_expect(decoder, decoder->position == decoder->size);
    return decoder->status;
}

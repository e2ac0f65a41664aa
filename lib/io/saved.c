#include "io/saved.h"

#include "base/array.h"
#include "io/magic.h"
#include "io/sink.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    char magic[sizeof MC_SAVED_MAGIC - 1];
    uint32_t version;
    uint32_t kind;
    uint64_t size;
    uint64_t checksum; /* of the values that follow */
} preamble;

void mc_encoder_clear(mc_encoder *encoder)
{
    free(MC_TAKE(encoder->bytes));
}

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

void mc_put_matrix(mc_encoder *encoder, const gsl_matrix *matrix)
{
    mc_put_size(encoder, matrix != NULL);
    if (matrix == NULL)
        return;
    mc_put_size(encoder, matrix->size1);
    mc_put_size(encoder, matrix->size2);
    for (size_t i = 0; i < matrix->size1; i++)
        mc_put_array(encoder, mc_row(matrix, i), matrix->size2, sizeof(double));
}

mc_status mc_encoder_write(const mc_encoder *encoder, mc_sink *sink)
{
    MC_TRY(encoder->status);
    preamble head = {.version = MC_SAVED_VERSION,
                     .kind = encoder->kind,
                     .size = encoder->size,
                     .checksum = XXH3_64bits(encoder->bytes, encoder->size)};
    memcpy(head.magic, MC_SAVED_MAGIC, sizeof head.magic);
    MC_TRY(mc_sink_write(sink, &head, sizeof head, encoder->context));
    return mc_sink_write(sink, encoder->bytes, encoder->size, encoder->context);
}

void mc_decoder_clear(mc_decoder *decoder)
{
    free(MC_TAKE(decoder->bytes));
}

static const char *kind_name(mc_saved_kind kind)
{
    return kind == MC_SAVED_MODEL ? "model" : "lazy kernel";
}

static mc_status read_preamble(preamble *head, mc_source *source, mc_saved_kind kind,
                               mc_context *context)
{
    const mc_place place = mc_source_place(source);
    size_t got;
    MC_TRY(mc_source_read(source, head, sizeof *head, &got, context));
    if (got == 0 || memcmp(head->magic, MC_SAVED_MAGIC, mc_min(got, sizeof head->magic)) != 0)
        return mc_fail_at(context, place, "this is not a %s, or it is damaged", kind_name(kind));
    if (got < sizeof *head)
        return mc_fail_at(context, place, "the %s is truncated", kind_name(kind));
    if (head->version != MC_SAVED_VERSION)
        return mc_fail_at(context, place,
                          "the %s has format version %u, so it is damaged or needs a newer Mercer",
                          kind_name(kind), head->version);
    if (head->kind == kind)
        return MC_OK;
    if (head->kind != MC_SAVED_KERNEL && head->kind != MC_SAVED_MODEL)
        return mc_fail_at(context, place, "the %s is damaged", kind_name(kind));
    return mc_fail_at(context, place, "this is a %s, but a %s is needed here",
                      kind_name(head->kind), kind == MC_SAVED_MODEL ? "model" : "kernel");
}

mc_status mc_decoder_read(mc_decoder *decoder, mc_source *source, mc_saved_kind kind,
                          mc_context *context)
{
    enum { FIRST_READ = 1 << 20 };
    const mc_place place = mc_source_place(source);
    *decoder = (mc_decoder){.name = place.file, .context = context};
    preamble head = {0};
    MC_TRY(read_preamble(&head, source, kind, context));
    /* The stated size is not trusted: the buffer grows only as the bytes arrive. */
    for (size_t capacity = 0; decoder->size < head.size;) {
        const size_t wanted = mc_min(head.size - decoder->size, mc_max(decoder->size, FIRST_READ));
        size_t got;
        MC_TRY(mc_reserve(&decoder->bytes, &capacity, decoder->size + wanted, 1, context));
        MC_TRY(mc_source_read(source, decoder->bytes + decoder->size, wanted, &got, context));
        decoder->size += got;
        if (got < wanted)
            return mc_fail_at(context, place, "the %s is truncated or damaged", kind_name(kind));
    }
    if (decoder->size == 0 || XXH3_64bits(decoder->bytes, decoder->size) != head.checksum)
        return mc_fail_at(context, place, "the %s is damaged: its checksum is wrong",
                          kind_name(kind));
    mc_span rest;
    MC_TRY(mc_source_peek(source, 1, &rest, context));
    if (rest.size > 0)
        return mc_fail_at(context, place, "the %s is followed by other data", kind_name(kind));
    return MC_OK;
}

void mc_call_damaged(mc_decoder *decoder)
{
    if (decoder->status == MC_OK)
        decoder->status = mc_fail_at(decoder->context, (mc_place){.file = decoder->name},
                                     "the file is damaged: its parts do not fit together");
}

void mc_unknown_name(mc_decoder *decoder, const char *name)
{
    if (decoder->status == MC_OK)
        decoder->status = mc_fail_at(decoder->context, (mc_place){.file = decoder->name},
                                     "the file uses '%.40s', so it needs a newer Mercer", name);
}

/* Uses up count elements and gives their address, or NULL if there are not so many. */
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
            decoder->status = mc_names_add(names, text, strlen(text), decoder->context);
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

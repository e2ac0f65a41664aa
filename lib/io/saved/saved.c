/* The container: a preamble, and a checksum of the values behind it. */
#include "io/saved/saved.h"

#include "io/stream/sink.h"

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

_Static_assert(sizeof(preamble) == MC_PREAMBLE_SIZE, "the format fixes it");

void mc_encoder_clear(mc_encoder *encoder)
{
    free(MC_TAKE(encoder->bytes));
}

/* The values are the encoder's own bytes and its loans in turn, so the odd pieces are loans. */
static mc_span piece_at(const mc_encoder *encoder, size_t piece)
{
    const size_t loan = piece / 2;
    if (piece % 2 == 1)
        return encoder->loans[loan].span;
    const size_t first = loan > 0 ? encoder->loans[loan - 1].position : 0;
    const size_t end = loan < encoder->loan_count ? encoder->loans[loan].position : encoder->size;
    return (mc_span){encoder->bytes + first, end - first};
}

mc_status mc_encoder_write(const mc_encoder *encoder, mc_sink *sink)
{
    MC_TRY(encoder->status);
    const size_t pieces = 2 * encoder->loan_count + 1;
    preamble head = {.version = (uint32_t)mc_max(encoder->version, MC_FIRST_VERSION),
                     .kind = encoder->kind};
    memcpy(head.magic, MC_SAVED_MAGIC, sizeof head.magic);
    XXH3_state_t hash = {0};
    XXH3_64bits_reset(&hash);
    for (size_t i = 0; i < pieces; i++) {
        const mc_span piece = piece_at(encoder, i);
        XXH3_64bits_update(&hash, piece.data, piece.size);
        head.size += piece.size;
    }
    head.checksum = XXH3_64bits_digest(&hash);
    MC_TRY(mc_sink_write(sink, &head, sizeof head, encoder->context));
    for (size_t i = 0; i < pieces; i++) {
        const mc_span piece = piece_at(encoder, i);
        MC_TRY(mc_sink_write(sink, piece.data, piece.size, encoder->context));
    }
    return MC_OK;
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
    const mc_location location = mc_source_location(source);
    size_t got;
    MC_TRY(mc_source_read(source, head, sizeof *head, &got, context));
    if (got == 0 || memcmp(head->magic, MC_SAVED_MAGIC, mc_min(got, sizeof head->magic)) != 0)
        return mc_fail_at(context, location, "this is not a %s, or it is damaged", kind_name(kind));
    if (got < sizeof *head)
        return mc_fail_at(context, location, "the %s is truncated", kind_name(kind));
    if (head->version > MC_SAVED_VERSION)
        return mc_fail_at(context, location,
                          "the %s has the later format version %u, and this Mercer reads up to %d; "
                          "it needs a newer Mercer, unless it is damaged",
                          kind_name(kind), head->version, MC_SAVED_VERSION);
    if (head->version == 0 || (head->kind != MC_SAVED_KERNEL && head->kind != MC_SAVED_MODEL))
        return mc_fail_at(context, location, "the %s is damaged", kind_name(kind));
    if (head->kind == kind)
        return MC_OK;
    return mc_fail_at(context, location, "this is a %s, but a %s is needed here",
                      kind_name(head->kind), kind == MC_SAVED_MODEL ? "model" : "kernel");
}

mc_status mc_decoder_read(mc_decoder *decoder, mc_source *source, mc_saved_kind kind,
                          mc_context *context)
{
    enum { FIRST_READ = 1 << 20 };
    const mc_location location = mc_source_location(source);
    *decoder = (mc_decoder){.name = location.file, .context = context};
    preamble head = {0};
    MC_TRY(read_preamble(&head, source, kind, context));
    decoder->version = head.version;
    /* The stated size is not trusted: the buffer grows only as the bytes arrive. */
    for (size_t capacity = 0; decoder->size < head.size;) {
        const size_t wanted = mc_min(head.size - decoder->size, mc_max(decoder->size, FIRST_READ));
        size_t got;
        MC_TRY(mc_reserve(&decoder->bytes, &capacity, decoder->size + wanted, 1, context));
        MC_TRY(mc_source_read(source, decoder->bytes + decoder->size, wanted, &got, context));
        decoder->size += got;
        if (got < wanted)
            return mc_fail_at(context, location, "the %s is truncated or damaged", kind_name(kind));
    }
    if (decoder->size == 0 || XXH3_64bits(decoder->bytes, decoder->size) != head.checksum)
        return mc_fail_at(context, location, "the %s is damaged: its checksum is wrong",
                          kind_name(kind));
    mc_span rest;
    MC_TRY(mc_source_peek(source, 1, &rest, context));
    if (rest.size > 0)
        return mc_fail_at(context, location, "the %s is followed by other data", kind_name(kind));
    return MC_OK;
}

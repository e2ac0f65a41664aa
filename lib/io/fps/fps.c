#include "io/fps/fps.h"

bool mc_is_fps_banner(mc_span line)
{
    return mc_span_is(mc_span_trim(mc_span_take(&(mc_span){line.data, line.size}, "\t")),
                      "#FPS1") ||
           mc_span_begins(line, "#num_bits=");
}

mc_status mc_fps_read_header(mc_passage line, size_t most_bits, mc_fps_header *header,
                             mc_context *context)
{
    mc_span value = mc_span_after(line.text, 1);
    const mc_span key = mc_span_trim(mc_span_take(&value, "="));
    value = mc_span_trim(value);
    *header = (mc_fps_header){0};
    if (mc_span_is(key, "type"))
        header->type = value;
    if (!mc_span_is(key, "num_bits") ||
        (mc_span_to_size(value, &header->bits) && header->bits > 0 && header->bits <= most_bits))
        return MC_OK;
    return mc_fail_at(context, mc_location_within(line, (size_t)(value.data - line.text.data)),
                      "num_bits is '%s', but must be a whole number from 1 to %zu",
                      mc_excerpt_of(value).text, most_bits);
}

/* These two have no branches, so that the compiler turns their loops into vector instructions. */
static uint8_t is_hex(char digit)
{
    return (uint8_t)(((uint8_t)(digit - '0') < 10) | ((uint8_t)((digit | 0x20) - 'a') < 6));
}

static uint8_t value_of(char digit)
{
    return (uint8_t)((digit & 15) + (digit > '9' ? 9 : 0));
}

static mc_status refuse_digit(mc_passage hex, mc_context *context)
{
    size_t at = 0;
    while (is_hex(hex.text.data[at]))
        at++;
    const mc_location location = mc_location_within(hex, at);
    if (at > 0 && mc_is_among(hex.text.data[at], " ,;"))
        return mc_fail_at(context, location,
                          "'%c' follows the fingerprint, but only tabs separate the fields of FPS",
                          hex.text.data[at]);
    return mc_fail_at(context, location,
                      "'%s' is not hexadecimal; a line of FPS begins with a fingerprint",
                      mc_excerpt_of(mc_span_after(hex.text, at)).text);
}

mc_status mc_fps_check(mc_passage hex, size_t bits, mc_context *context)
{
    const size_t size = hex.text.size, wanted = 2 * mc_parts(bits, 8);
    uint8_t valid = 1;
    for (size_t i = 0; i < size; i++)
        valid &= is_hex(hex.text.data[i]);
    if (!valid)
        return refuse_digit(hex, context);
    if (size == 0)
        return mc_fail_at(context, hex.location, "the line has no fingerprint");
    if (size == wanted)
        return MC_OK;
    return mc_fail_at(context, mc_location_within(hex, mc_min(size, wanted)),
                      "the fingerprint has %zu hexadecimal digit%s, but %zu bits take %zu", size,
                      mc_plural(size), bits, wanted);
}

/* The first two digits are the byte of bits 0 to 7, and the machine is little-endian. */
mc_status mc_fps_decode(mc_passage hex, size_t bits, uint64_t *words, mc_context *context)
{
    const size_t last = (bits - 1) / 64, size = hex.text.size / 2;
    const char *digits = hex.text.data;
    uint8_t *bytes = (uint8_t *)words;
    words[last] = 0;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value_of(digits[2 * i]) << 4 | value_of(digits[2 * i + 1]));
    if (bits % 64 == 0 || words[last] >> bits % 64 == 0)
        return MC_OK;
    return mc_fail_at(context, mc_location_within(hex, hex.text.size - 2),
                      "the fingerprint sets a bit beyond the %zu of num_bits", bits);
}

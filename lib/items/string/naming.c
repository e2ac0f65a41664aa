/* Escaping text for the names of items and features. */
#include "items/common/unicode.h"
#include "items/string/strings.h"

#include <string.h>

enum { MOST_PER_BYTE = 4 };

/* Writes the character or byte at *offset, and advances that. Returns the end of the output. */
static char *escape_next(char *out, mc_span text, size_t *offset, mc_unit unit)
{
    const char *bytes = text.data + *offset;
    const mc_character next = unit == MC_BYTES
                                  ? (mc_character){(*bytes & 0x80) != 0 ? -1 : *bytes, 1}
                                  : mc_character_at(text, *offset);
    *offset += next.size;
    if (next.code == '\\')
        *out++ = '\\';
    if ((next.code >= ' ' && next.code <= '~') || next.code >= 0xa0)
        return mempcpy(out, bytes, next.size);
    for (size_t i = 0; i < next.size; i++) {
        static const char digits[] = "0123456789abcdef";
        const uint8_t byte = (uint8_t)bytes[i];
        const char escape[MOST_PER_BYTE] = {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        out = mempcpy(out, escape, sizeof escape);
    }
    return out;
}

static char *escape_all(char *out, mc_span text, mc_unit unit)
{
    for (size_t offset = 0; offset < text.size;)
        out = escape_next(out, text, &offset, unit);
    return out;
}

mc_abridged mc_abridge(mc_span text, mc_unit unit)
{
    static const char ellipsis[] = "\xe2\x80\xa6";
    mc_abridged abridged = {0};
    char *out = abridged.text;
    size_t offset = 0;
    for (size_t count = 0; count < MC_ABRIDGED_CHARACTERS && offset < text.size; count++)
        out = escape_next(out, text, &offset, unit);
    if (offset < text.size)
        memcpy(out, ellipsis, sizeof ellipsis);
    return abridged;
}

mc_status mc_names_add_escaped(mc_names *names, mc_span text, mc_context *context)
{
    MC_AUTO char *name = mc_allocate(text.size + 1, MOST_PER_BYTE, context);
    if (name == NULL)
        return MC_NO_MEMORY;
    const char *end = escape_all(name, text, MC_CHARACTERS);
    return mc_names_add(names, name, (size_t)(end - name), context);
}

static mc_span text_of(const mc_kernel *kernel, uint32_t symbol)
{
    return symbol == MC_GAP ? (mc_span){".", 1}
                            : mc_symbol_text(mc_row_items(kernel), mc_column_items(kernel), symbol);
}

mc_status mc_string_feature_find(const mc_kernel *kernel, mc_feature_list *list, const char *prefix,
                                 mc_sequence feature, uint32_t *number, mc_context *context)
{
    const mc_string_set *training = mc_column_items(kernel);
    const bool has_gaps = mc_kind_of(kernel)->traits & MC_HAS_GAPS;
    size_t capacity = strlen(prefix) + 1;
    for (size_t i = 0; i < feature.length; i++)
        capacity += 1 + MOST_PER_BYTE * text_of(kernel, feature.symbols[i]).size;
    MC_AUTO char *name = mc_allocate_raw(capacity, 1, context);
    if (name == NULL)
        return MC_NO_MEMORY;
    char *end = stpcpy(name, prefix);
    for (size_t i = 0; i < feature.length; i++) {
        const mc_span text = text_of(kernel, feature.symbols[i]);
        if (i > 0 && training->unit == MC_WORDS)
            *end++ = ' ';
        const bool looks_like_gap =
            has_gaps && feature.symbols[i] != MC_GAP && text.size == 1 && *text.data == '.';
        end = looks_like_gap ? stpcpy(end, "\\x2e") : escape_all(end, text, training->unit);
    }
    return mc_feature_find(list, name, (size_t)(end - name), number, context);
}

mc_status mc_string_feature_add(const mc_kernel *kernel, mc_feature_list *list, size_t item,
                                const char *prefix, mc_sequence feature, double weight,
                                mc_context *context)
{
    uint32_t number = 0;
    MC_TRY(mc_string_feature_find(kernel, list, prefix, feature, &number, context));
    mc_feature_add_to(list, item, number, weight);
    return MC_OK;
}

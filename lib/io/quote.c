#include "io/quote.h"

#include "io/number.h"

#include <csv.h>
#include <string.h>
#include <utf8proc.h>

/* Quotes the text if it has any of the given characters, or the separator, or would look blank. */
static mc_status write_quoted(mc_sink *sink, const char *text, const char *special, char separator,
                              mc_context *context)
{
    const size_t length = strlen(text);
    if (length > 0 && text[0] != ' ' && text[length - 1] != ' ' && strpbrk(text, special) == NULL &&
        strchr(text, separator) == NULL)
        return mc_sink_write(sink, text, length, context);
    const size_t room = 2 * length + 2;
    MC_AUTO char *quoted = mc_allocate_raw(room, 1, context);
    if (quoted == NULL)
        return MC_NO_MEMORY;
    return mc_sink_write(sink, quoted, csv_write(quoted, room, text, length), context);
}

mc_status mc_write_cell(mc_sink *sink, const char *text, char separator, mc_context *context)
{
    return write_quoted(sink, text, separator == '\t' ? "\r\n" : "\"\r\n", separator, context);
}

mc_status mc_write_heading(mc_sink *sink, const char *text, char separator, mc_context *context)
{
    const size_t length = strlen(text);
    static const char confusing[] = "\"\r\n\t;#";
    double number;
    if (length < 2 || strchr("=+-@\t\r", text[0]) == NULL || mc_number_parse(text, length, &number))
        return write_quoted(sink, text, confusing, separator, context);
    MC_AUTO char *guarded = mc_allocate_raw(length + 2, 1, context);
    if (guarded == NULL)
        return MC_NO_MEMORY;
    guarded[0] = '\'';
    memcpy(guarded + 1, text, length + 1);
    return write_quoted(sink, guarded, confusing, separator, context);
}

mc_shown mc_show_within(const char *text, size_t width)
{
    enum { REPLACEMENT = 0xfffd, ELLIPSIS = 0x2026, LONGEST_CODE = 4 };
    mc_shown shown = {0};
    size_t size = 0;
    for (bool full = false; *text != '\0' && !full;) {
        utf8proc_int32_t code;
        const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        text += length > 0 ? length : 1;
        if (length <= 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC ||
            (code > REPLACEMENT && code <= UINT16_MAX))
            code = REPLACEMENT;
        full = shown.width + (size_t)utf8proc_charwidth(code) + (*text != '\0') > width ||
               size + 2 * (size_t)LONGEST_CODE >= sizeof shown.text;
        code = full ? ELLIPSIS : code;
        size += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)shown.text + size);
        shown.width += (size_t)utf8proc_charwidth(code);
    }
    return shown;
}

mc_shown mc_show(const char *text)
{
    return mc_show_within(text, MC_SHOWN_WIDTH);
}

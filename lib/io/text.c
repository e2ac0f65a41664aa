#include "io/text.h"

#include <string.h>

static bool begins_with(mc_span text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

mc_status mc_text_begin(mc_source *source, mc_context *context)
{
    static const struct {
        const char *magic, *complaint;
    } refused[] = {
        {"\xff\xfe", "the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"},
        {"\xfe\xff", "the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"},
        {"\x1f\x8b", "the input is compressed with gzip; pass it through zcat"},
        {"PK\x03\x04", "the input is a zip archive or a spreadsheet; unpack it or save it as CSV"},
        {"\x93NUM", "the input is an npy array, but text is needed here"},
        {"\x89MER", "the input is a lazy kernel or a model, but items are needed here"},
    };
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    enum { EXAMINED = 8 };
    mc_span head;
    MC_TRY(mc_source_peek(source, EXAMINED, &head, context));
    for (size_t i = 0; i < MC_COUNT(refused); i++)
        if (begins_with(head, refused[i].magic))
            return mc_fail_at(context, mc_source_place(source), "%s", refused[i].complaint);
    if (memchr(head.data, '\0', mc_min(head.size, EXAMINED)) != NULL)
        return mc_fail_at(context, mc_source_place(source),
                          "the input is not UTF-8 text; if it is UTF-16, convert it with iconv");
    if (begins_with(head, byte_order_mark))
        mc_source_skip(source, strlen(byte_order_mark));
    return MC_OK;
}

size_t mc_line_length(mc_span text, size_t *ending)
{
    /* Searching a stretch at a time keeps a file with only CR, or only LF, linear. */
    enum { STRETCH = 1024 };
    for (size_t start = 0; start < text.size; start += STRETCH) {
        const char *from = text.data + start;
        const size_t size = mc_min(STRETCH, text.size - start);
        const char *feed = memchr(from, '\n', size);
        const char *carriage = memchr(from, '\r', feed != NULL ? (size_t)(feed - from) : size);
        if (feed == NULL && carriage == NULL)
            continue;
        const size_t length = (size_t)((carriage != NULL ? carriage : feed) - text.data);
        *ending = carriage != NULL && length + 1 < text.size && carriage[1] == '\n' ? 2 : 1;
        return length;
    }
    *ending = 0;
    return text.size;
}

mc_status mc_text_line(mc_source *source, mc_span *line, mc_context *context)
{
    size_t length = 0;
    *line = (mc_span){0};
    for (;;) {
        /* Two bytes past the line show its whole ending. */
        const size_t wanted = length + 2;
        mc_span text;
        size_t ending;
        MC_TRY(mc_source_peek(source, wanted, &text, context));
        length += mc_line_length((mc_span){text.data + length, text.size - length}, &ending);
        const bool whole = ending > 0 && (length + 1 < text.size || text.data[length] == '\n');
        if (whole || text.size < wanted) {
            *line = (mc_span){text.size > 0 ? text.data : NULL, length};
            mc_source_skip(source, length + ending);
            return MC_OK;
        }
    }
}

#include "io/text.h"

#include <string.h>

enum { LONGEST_LINE = 256 << 20 };

mc_status mc_text_begin(mc_source *source, mc_context *context)
{
    static const struct {
        const char *magic, *complaint;
    } refused[] = {
        {"\xff\xfe", "the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"},
        {"\xfe\xff", "the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"},
        {"\x1f\x8b", "the input is compressed with gzip; pass it through zcat"},
        {"PK\x03\x04", "the input is a zip archive, a spreadsheet or an npz file; unzip it, or "
                       "save it as CSV or npy"},
        {"\x93NUM", "the input is an npy array, but text is needed here"},
        {"\x89MER", "the input is a lazy kernel or a model, but items are needed here"},
    };
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    enum { EXAMINED = 8 };
    mc_span head;
    MC_TRY(mc_source_peek(source, EXAMINED, &head, context));
    for (size_t i = 0; i < MC_COUNT(refused); i++)
        if (mc_span_begins(head, refused[i].magic))
            return mc_fail_at(context, mc_source_place(source), "%s", refused[i].complaint);
    if (memchr(head.data, '\0', mc_min(head.size, EXAMINED)) != NULL)
        return mc_fail_at(context, mc_source_place(source),
                          "the input is not UTF-8 text; if it is UTF-16, convert it with iconv");
    if (mc_span_begins(head, byte_order_mark))
        mc_source_skip(source, strlen(byte_order_mark));
    return MC_OK;
}

/* *ending receives the length of the line's ending, which is 0 if the text runs out first. */
static size_t line_length(mc_span text, size_t *ending)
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

static mc_status check_reach(const mc_source *source, size_t offset, size_t length,
                             mc_context *context)
{
    if (length > LONGEST_LINE)
        return mc_fail_at(context, mc_source_place(source),
                          "a line is longer than the limit of 256 MiB");
    if (offset > LONGEST_LINE && offset > context->memory)
        return mc_fail(context, MC_NO_MEMORY,
                       "%s: more than %s of text would have to be held at once; look for an "
                       "unclosed quote, or raise --memory",
                       mc_source_name(source), mc_format_size((double)offset).text);
    return MC_OK;
}

mc_status mc_text_peek_line(mc_source *source, size_t *offset, mc_span *line, mc_context *context)
{
    *line = (mc_span){0};
    for (size_t end = *offset;;) {
        /* Two bytes past the line show its whole ending. */
        const size_t wanted = end + 2;
        mc_span text;
        size_t ending;
        MC_TRY(mc_source_peek(source, wanted, &text, context));
        if (text.size == *offset)
            return MC_OK;
        end += line_length(mc_span_after(text, end), &ending);
        MC_TRY(check_reach(source, *offset, end - *offset, context));
        if (text.size < wanted || (ending > 0 && (end + 1 < text.size || text.data[end] == '\n'))) {
            *line = (mc_span){text.data + *offset, end - *offset};
            *offset = end + ending;
            return MC_OK;
        }
    }
}

mc_status mc_text_line(mc_source *source, mc_span *line, mc_context *context)
{
    size_t next = 0;
    MC_TRY(mc_text_peek_line(source, &next, line, context));
    mc_source_skip(source, next);
    return MC_OK;
}

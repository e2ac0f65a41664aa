#include "io/comment_header.h"

/* Gives the text after the marks, whose data is NULL if there is no comment. */
static mc_status find_comment(mc_records *records, const mc_sample *sample, mc_span *comment,
                              mc_context *context)
{
    *comment = (mc_span){0};
    for (records->next = sample->origin; records->next.offset < sample->rows[0].start.offset;) {
        mc_span line;
        MC_TRY(mc_records_line(records, &line, context));
        if (mc_records_kind(records, line) != MC_LINE_COMMENT || mc_span_begins(line, "`"))
            continue;
        for (*comment = mc_span_trim(line); mc_span_begins(*comment, "#");)
            *comment = mc_span_after(*comment, 1);
    }
    return MC_OK;
}

static bool has_words_only(const mc_records *fields, size_t width)
{
    bool words = fields->count == width;
    for (size_t i = 0; words && i < width; i++)
        words = mc_cell_read(fields->fields[i]).kind == MC_CELL_TEXT;
    return words;
}

/* Prose has spaces both within its phrases and after its commas. */
static bool is_evident(const mc_records *fields, mc_span comment, char rows_separator)
{
    bool phrases = false;
    for (size_t i = 0; i < fields->count; i++) {
        const mc_span word = mc_span_unquote(fields->fields[i]);
        if (fields->count > 1 && mc_is_label_heading(word))
            return true;
        phrases |= memchr(word.data, ' ', word.size) != NULL;
    }
    const bool spaced =
        memmem(comment.data, comment.size, (char[]){rows_separator, ' '}, 2) != NULL;
    return fields->count > 1 && fields->separator != MC_SPACES &&
           (!phrases || (fields->separator == rows_separator && !spaced));
}

mc_status mc_read_comment_header(mc_records *records, const mc_sample *sample, size_t width,
                                 mc_names *headings, bool *evident, mc_context *context)
{
    mc_span comment;
    *evident = false;
    MC_TRY(find_comment(records, sample, &comment, context));
    /* numpy writes the header as it is given, whatever separates the numbers. */
    const char separators[] = {records->separator, ',', MC_SPACES};
    MC_AUTO_RECORDS mc_records fields = {.source = records->source};
    for (size_t i = 0; comment.data != NULL && i < MC_COUNT(separators); i++) {
        fields.separator = separators[i];
        MC_TRY(mc_records_split(&fields, comment, context));
        if (!has_words_only(&fields, width))
            continue;
        *evident = is_evident(&fields, comment, records->separator);
        for (size_t j = 0; j < width; j++) {
            const mc_span word = mc_span_unquote(fields.fields[j]);
            MC_TRY(mc_names_add(headings, word.data, word.size, context));
        }
        break;
    }
    return MC_OK;
}

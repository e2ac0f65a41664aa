#include "io/text/quote.h"

#include "io/text/number.h"

#include <stdio.h>
#include <string.h>

/* How a text is to be written. */
typedef struct {
    char separator;
    const char *special; /* the characters that call for quotes */
    bool guarded;        /* by an apostrophe */
    const char *raw;     /* the control codes that are left as they are; NULL for all */
} escaping;

/* Quotes the text if it has a special character or the separator, or a space at an end, or is
 * empty. */
static mc_status write_quoted(mc_sink *sink, const char *text, escaping how, mc_context *context)
{
    const size_t length = strlen(text);
    if (length > 0 && text[0] != ' ' && text[length - 1] != ' ' &&
        strpbrk(text, how.special) == NULL && strchr(text, how.separator) == NULL)
        return mc_sink_write(sink, text, length, context);
    MC_AUTO char *quoted = mc_allocate_raw(2 * length + 2, 1, context);
    if (quoted == NULL)
        return MC_NO_MEMORY;
    size_t size = 0;
    quoted[size++] = '"';
    for (; *text != '\0'; text++) {
        if (*text == '"')
            quoted[size++] = '"';
        quoted[size++] = *text;
    }
    quoted[size++] = '"';
    return mc_sink_write(sink, quoted, size, context);
}

static mc_status write_escaped(mc_sink *sink, const char *text, escaping how, mc_context *context)
{
    enum { ESCAPE = sizeof "\\x1b" - 1 };
    if (!how.guarded && how.raw == NULL)
        return write_quoted(sink, text, how, context);
    MC_AUTO char *escaped = mc_allocate(strlen(text) + 1, ESCAPE, context);
    if (escaped == NULL)
        return MC_NO_MEMORY;
    char *end = stpcpy(escaped, how.guarded ? "'" : "");
    while (*text != '\0') {
        const size_t control =
            how.raw == NULL || strchr(how.raw, *text) != NULL ? 0 : mc_control_length(text);
        if (control == 0)
            *end++ = *text++;
        for (size_t i = 0; i < control; i++)
            end += snprintf(end, ESCAPE + 1, "\\x%02x", (unsigned char)*text++);
    }
    return write_quoted(sink, escaped, how, context);
}

/* True if a spreadsheet would run the text as a formula. */
static bool would_run(mc_span text)
{
    if (text.size < 2 || strchr("+-@", text.data[0]) == NULL)
        return text.size > 0 && text.data[0] == '=';
    return mc_span_has(text, '(') || mc_span_has(text, '|') || mc_span_has(text, '!');
}

mc_span mc_unguard_formula(mc_span text)
{
    const bool guarded = mc_span_begins(text, "'") && would_run(mc_span_after(text, 1));
    return mc_span_after(text, guarded);
}

mc_status mc_write_cell(mc_sink *sink, const char *text, char separator, mc_context *context)
{
    const escaping how = {separator, separator == '\t' ? "\r\n" : "\"\r\n",
                          would_run(mc_span_of(text)), mc_sink_is_terminal(sink) ? "" : NULL};
    return write_escaped(sink, text, how, context);
}

mc_status mc_write_name(mc_sink *sink, const char *text, char separator, mc_context *context)
{
    const escaping how = {separator, "\"\r\n\t,;#", would_run(mc_span_of(text)),
                          mc_sink_is_terminal(sink) ? "" : NULL};
    return write_escaped(sink, text, how, context);
}

mc_status mc_write_word(mc_sink *sink, const char *text, mc_context *context)
{
    const escaping how = {' ', "\"\r\n", false, mc_sink_is_terminal(sink) ? "" : "\t\r\n"};
    return write_escaped(sink, text, how, context);
}

mc_status mc_write_heading(mc_sink *sink, const char *text, char separator, mc_context *context)
{
    const size_t length = strlen(text);
    double number;
    const bool formula = length > 1 && strchr("=+-@\t\r", text[0]) != NULL &&
                         !mc_number_parse(text, length, &number);
    const escaping how = {separator, "\"\r\n\t;#", formula, mc_sink_is_terminal(sink) ? "" : NULL};
    return write_escaped(sink, text, how, context);
}

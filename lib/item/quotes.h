/* The double quotes that R and spreadsheets put around a field. */
#ifndef MERCER_ITEM_QUOTES_H
#define MERCER_ITEM_QUOTES_H

#include "io/text/lines.h"

#include <string.h>

static inline bool mc_is_in_quotes(mc_span text)
{
    return text.size > 1 && text.data[0] == '"' && text.data[text.size - 1] == '"';
}

/* Drops them, unless there are more inside: programs differ in how they write those. */
static inline mc_passage mc_drop_quotes(mc_passage field)
{
    const mc_span text = field.text;
    if (mc_is_in_quotes(text) && memchr(text.data + 1, '"', text.size - 2) == NULL) {
        field.text = (mc_span){text.data + 1, text.size - 2};
        field.place.column++;
    }
    return field;
}

#endif

#include "base/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mc_names_clear(mc_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->text[i]);
    free(names->text);
    *names = (mc_names){0};
}

/* Takes over text, which is NULL if it could not be allocated. */
static mc_status append(mc_names *names, char *text, mc_context *context)
{
    if (text == NULL)
        return mc_fail(context, MC_NO_MEMORY, "out of memory");
    /* The list doubles whenever its count is a power of two, so it needs no record of its room. */
    size_t room = names->count;
    if ((room & (room - 1)) == 0 &&
        mc_reserve(&names->text, &room, room + 1, sizeof *names->text, context) != MC_OK) {
        free(text);
        return MC_NO_MEMORY;
    }
    names->text[names->count++] = text;
    return MC_OK;
}

mc_status mc_names_add(mc_names *names, const char *text, size_t length, mc_context *context)
{
    return append(names, strndup(length > 0 ? text : "", length), context);
}

mc_status mc_names_add_format(mc_names *names, mc_context *context, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return append(names, length >= 0 ? text : NULL, context);
}

mc_status mc_names_add_all(mc_names *names, const mc_names *others, mc_context *context)
{
    for (size_t i = 0; i < others->count; i++)
        MC_TRY(append(names, strdup(others->text[i]), context));
    return MC_OK;
}

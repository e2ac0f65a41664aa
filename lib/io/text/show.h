/* Users' text as it is shown in tables and pictures. */
#ifndef MERCER_IO_SHOW_H
#define MERCER_IO_SHOW_H

#include "base/names.h"
#include "io/stream/span.h"

/* Text fit for a terminal: cut to at most MC_SHOWN_WIDTH columns, with a mark in place of each
 * control character and invalid byte. */
enum { MC_SHOWN_WIDTH = 32 };
typedef struct {
    char text[8 * MC_SHOWN_WIDTH];
    size_t width; /* in columns */
} mc_shown;
mc_shown mc_show(const char *text);
mc_shown mc_show_within(const char *text, size_t width);

/* The columns that shown text takes. */
size_t mc_text_width(mc_span shown);

/* Adds each of the names as it is shown in a table. Names that differ are shown differently: where
 * cutting would make two alike, they are shown longer, and as a last resort numbered. */
mc_status mc_show_names(mc_names *shown, const mc_names *names, mc_context *context);

#endif

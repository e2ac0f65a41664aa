/* Users' text as a cell of our output. */
#ifndef MERCER_IO_QUOTE_H
#define MERCER_IO_QUOTE_H

#include "io/sink.h"

/* Writes a cell of CSV or TSV that reads back as the same text. */
mc_status mc_write_cell(mc_sink *sink, const char *text, char separator, mc_context *context);

/* The same for a heading. One that a spreadsheet would run as a formula gets an apostrophe. */
mc_status mc_write_heading(mc_sink *sink, const char *text, char separator, mc_context *context);

/* Text fit for a terminal: cut to at most MC_SHOWN_WIDTH columns, with a mark in place of each
 * control character and invalid byte. */
enum { MC_SHOWN_WIDTH = 32 };
typedef struct {
    char text[8 * MC_SHOWN_WIDTH];
    size_t width; /* in columns */
} mc_shown;
mc_shown mc_show(const char *text);
mc_shown mc_show_within(const char *text, size_t width);

#endif

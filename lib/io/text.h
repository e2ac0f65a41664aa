/* Reading a source as lines of UTF-8 text. */
#ifndef MERCER_IO_TEXT_H
#define MERCER_IO_TEXT_H

#include "io/source.h"

/* Skips a byte order mark, and refuses what is plainly not UTF-8 text, naming the remedy. */
mc_status mc_text_begin(mc_source *source, mc_context *context);

/* The length of the first line of text, up to LF, CRLF or CR. *ending receives the length of the
 * line's ending, which is 0 if the text runs out first. */
size_t mc_line_length(mc_span text, size_t *ending);

/* Reads the next line, without its ending. It is valid until the source is next used.
 * line->data is NULL at the end of the input. */
mc_status mc_text_line(mc_source *source, mc_span *line, mc_context *context);

#endif

/* Reading a source as lines of UTF-8 text. */
#ifndef MERCER_IO_TEXT_H
#define MERCER_IO_TEXT_H

#include "io/source.h"

/* Skips a byte order mark, and refuses what is plainly not UTF-8 text, naming the remedy. */
mc_status mc_text_begin(mc_source *source, mc_context *context);

/* Shows the line that begins *offset bytes ahead, without its ending of LF, CRLF or CR, and moves
 * *offset to the next. It uses nothing up. A line of more than 256 MiB is an error. */
mc_status mc_text_peek_line(mc_source *source, size_t *offset, mc_span *line, mc_context *context);

/* Reads the next line, without its ending. It is valid until the source is next used.
 * line->data is NULL at the end of the input. */
mc_status mc_text_line(mc_source *source, mc_span *line, mc_context *context);

#endif

/* A cursor over the rows of delimited text. It looks ahead in its source and uses nothing up, so
 * it can be sent back to any position that it has had. */
#ifndef MERCER_IO_RECORDS_H
#define MERCER_IO_RECORDS_H

#include "io/cell.h"
#include "io/source.h"

/* Separators besides the comma, the semicolon and the tab. */
enum { MC_SPACES = ' ', MC_UNSPLIT = '\n' };

typedef struct {
    size_t offset; /* from the source's next byte */
    size_t lines;  /* that come before it */
} mc_position;

/* Begin with {.source = ..., .separator = ...}. */
typedef struct {
    mc_source *source;
    char separator;
    bool literal_quotes, literal_hashes;
    mc_position next;

    /* The current row, valid until the cursor or its source is next used. */
    mc_position start;
    mc_span *fields; /* trimmed and unquoted */
    size_t count;    /* 0 at the end of the input */
    size_t filled;   /* the count, less the empty fields at the end */
    bool begins_quoted;

    size_t fields_room, unquoted_room;
    char *unquoted;
} mc_records;

#define MC_AUTO_RECORDS MC_CLEANUP(mc_records_clear)
void mc_records_clear(mc_records *records);

/* Moves to the next row that is neither blank nor a comment. */
mc_status mc_records_next(mc_records *records, mc_context *context);

/* Moves to the row at a position. */
mc_status mc_records_seek(mc_records *records, mc_position position, mc_context *context);

/* Moves past one line, whatever it holds. line->data is NULL at the end of the input. */
mc_status mc_records_line(mc_records *records, mc_span *line, mc_context *context);

/* True of a comment, Markdown's code fence, and a line with nothing but separators and spaces. */
bool mc_records_ignores(const mc_records *records, mc_span line);

/* Uses up the source as far as the next row. Earlier positions become void. */
void mc_records_release(mc_records *records);

/* A field of the current row, counted from 0. It is empty past the end of the row. */
mc_span mc_records_field(const mc_records *records, size_t field);
mc_place mc_records_place(const mc_records *records, size_t field);

/* Fails unless the current row has that many fields, and perhaps empty ones after them. */
mc_status mc_records_require_width(const mc_records *records, size_t width, mc_context *context);

#endif

/* Line input for the readers of strings, trees and graphs: fields, headers, blank lines, batches,
 * several files, and notes on what was skipped. */
#ifndef MERCER_ITEMS_COMMON_INPUT_H
#define MERCER_ITEMS_COMMON_INPUT_H

#include "items/common/cells.h"
#include "kernel/core/type.h"

/* A common format of sequences, trees or graphs, which a message can name. */
typedef struct {
    const char *name;
    const char *remedy; /* for a user who gave it to a reader of something else */
} mc_known_format;

/* Sets *format to what the first lines of the source look like, or to NULL. It consumes no input,
 * and does not wait for more if the input pauses. */
mc_status mc_recognize_file(mc_source *source, const mc_known_format **format, mc_context *context);

/* The format of a line that holds a whole graph, such as SMILES or sparse6; or NULL. */
const mc_known_format *mc_recognize_graph(mc_span line);

/* How a reader takes its lines. */
typedef struct {
    size_t field; /* as in mc_lines */
    bool header;
    const char *format;  /* the name of the known format that it reads, or NULL */
    const char *reading; /* if almost any text parses, what a line is read as: "a string" */
    bool skips_blanks;   /* even without a field; from the second field on, every reader does */
    bool needs_text;     /* there is no empty item */
    /* For items that are not lines, as in mc_cells_open_records. If there are no headings, the
     * advice applies only where the items have no field. */
    const char *headings, *advice;
} mc_item_layout;

/* Changes training's field and header to what the source's dialect says of new items. It refuses
 * FASTA and FASTQ records, unless kind is not NULL; that is then changed too. */
mc_status mc_obey_dialect(mc_item_layout *layout, const mc_source *source, mc_record_kind *kind,
                          mc_context *context);

/* Counts the items of each of an input's files. It begins as zeros. */
typedef struct {
    size_t items; /* in the open file, those left out included */
    bool several;
} mc_file_tally;

/* Call this at the end of a file. It notes one of several that had no items, and sets *turned if
 * the source has gone on to another. */
mc_status mc_end_file(mc_file_tally *tally, mc_source *source, bool *turned, mc_context *context);

/* It borrows its source. Unless that has metadata or several files, it owns nothing. */
typedef struct {
    mc_lines lines;
    mc_item_layout layout;
    mc_item_cells cells;
    size_t first_field; /* that an item was in; the layout's, unless a label or id left just one */
    size_t most_fields; /* of a line, if the item's field was found in that way; else 0 */
    mc_file_tally tally;
    struct mc_finished_file {
        const char *name;
        size_t end; /* the number of items in the batch up to there */
    } * finished;   /* during this batch */
    size_t finished_count, finished_capacity;
    const mc_known_format *other_format; /* that the input looks like, until the user is told */
    bool ended;                          /* the input has ended, and has not just paused */
    bool stuck;                          /* after a failure that reading cannot continue past */
    size_t first_blank;                  /* the first line that was skipped, or 0 */
    bool blank_noted;
} mc_item_input;

mc_status mc_item_input_open(mc_item_input *input, mc_source *source, mc_item_layout layout,
                             mc_context *context);

void mc_item_input_clear(mc_item_input *input);

/* True if each item is a field of its line. */
static inline bool mc_item_input_has_field(const mc_item_input *input)
{
    return input->layout.field > 0 || mc_cells_claim_fields(&input->cells);
}

/* Reads a batch as mc_item_reader does, from one file after another. The given function adds to the
 * leaf from the open file, until that or the batch ends. */
mc_status mc_item_input_read(mc_item_input *input,
                             mc_status (*read_file)(void *state, mc_kernel *leaf, size_t limit,
                                                    mc_context *context),
                             void *state, mc_kernel *leaf, size_t limit, mc_context *context);

/* The file and line of one of the items that have just been read. */
mc_location mc_item_input_locate(const mc_item_input *input, const mc_kernel *leaf, size_t item);

/* Call this once for each item. It collects the cells beside it, and clears *wanted if the item is
 * to be left out. */
mc_status mc_item_input_admit(mc_item_input *input, mc_location location, bool *wanted,
                              mc_context *context);

/* Reads the next item of a batch that has count items; its text.data is NULL at the end of the
 * batch or file. A skipped blank line gets a note, unless only blank lines follow. Under
 * MC_KEEP_EMPTY it is an empty item instead. */
mc_status mc_item_input_next(mc_item_input *input, size_t count, mc_passage *item,
                             mc_context *context);

/* As mc_batch_forgive, but a failure that reading cannot continue past is not forgiven. */
mc_status mc_item_input_forgive(const mc_item_input *input, size_t count, mc_status status,
                                mc_context *context);

/* The number of items and gaps in a batch that has count items. */
size_t mc_item_input_taken(const mc_item_input *input, size_t count);

/* Notes, once, that the first blank line was skipped. */
void mc_note_blank_line(mc_item_input *input, const mc_context *context);

/* Passes on the status of reading count items. If the input looks like another format, it names
 * that format in the failure's message, or else in a note. */
mc_status mc_name_other_format(mc_item_input *input, size_t count, mc_status status,
                               mc_context *context);

/* A line without the byte order mark that it has if cat joined another file on there. */
mc_span mc_after_byte_order_mark(mc_span line);

/* Notes "file:line: text" and sets *noted, unless that is set already. */
void mc_note_once(bool *noted, mc_location location, const mc_context *context, const char *format,
                  ...) MC_PRINTF(4, 5);

/* Copies of lines that must outlive the source's buffer. All zeros is an empty one. */
typedef struct {
    char *bytes; /* each line, and one unused byte after it */
    size_t size, capacity;
    struct mc_buffered_line {
        size_t start, size;
        mc_location location;
    } * lines;
    size_t count, lines_capacity;
} mc_line_buffer;

mc_status mc_line_buffer_add(mc_line_buffer *buffer, mc_passage line, mc_context *context);
void mc_line_buffer_clear(mc_line_buffer *buffer);

static inline mc_passage mc_line_buffer_at(const mc_line_buffer *buffer, size_t index)
{
    const struct mc_buffered_line line = buffer->lines[index];
    return (mc_passage){{buffer->bytes + line.start, line.size}, line.location};
}

#endif

/* Reading bytes from a source. */
#ifndef MERCER_IO_SOURCE_H
#define MERCER_IO_SOURCE_H

#include "base/memory.h"
#include "io/stream/span.h"
#include "mercer/io.h"

/* Options for reading lines. They are saved in files, so their values never change. */
typedef enum {
    MC_NO_COMMENTS = 1, /* a line that begins with # is an item */
    MC_KEEP_EMPTY = 2,  /* an empty line, or a row without values, is an item */
    MC_KEEP_CR = 4,     /* a carriage return ends a line only before a line feed */
    MC_ALL_LINE_RULES = 7
} mc_line_rule;

typedef enum {
    MC_AS_IN_TRAINING,
    MC_ITEM_A_LINE,
    MC_FASTA_RECORDS,
    MC_FASTQ_RECORDS
} mc_record_kind;

/* The name of the option that asks for such records, without its dashes. */
static inline const char *mc_records_option(mc_record_kind records)
{
    return records == MC_FASTA_RECORDS ? "fasta" : records == MC_FASTQ_RECORDS ? "fastq" : "lines";
}

/* What the user says about a text input. All zeros is the default. */
typedef struct {
    mc_header header; /* unless it is a guess, it overrules the reader's own options */
    unsigned line_rules;
    /* How new strings, trees or graphs are laid out. In MC_ITEM_A_LINE an item is the given
     * tab-separated field, from 1, or else the whole line. */
    mc_record_kind records;
    size_t field;
} mc_dialect;

#define MC_AUTO_SOURCE MC_CLEANUP(mc_close_source_variable)
void mc_close_source_variable(mc_source **variable);

/* The path, or "stdin". */
const char *mc_source_name(const mc_source *source);

/* The location for a message about the whole source. */
mc_location mc_source_location(const mc_source *source);

bool mc_source_is_pipe(const mc_source *source);

/* How the source's text is to be read, which a tee inherits. Set it before anything is read. */
mc_dialect mc_source_dialect(const mc_source *source);
void mc_source_set_dialect(mc_source *source, mc_dialect dialect);

static inline bool mc_source_obeys(const mc_source *source, mc_line_rule rule)
{
    return (mc_source_dialect(source).line_rules & rule) != 0;
}

/* What the dialect says of the header, or else what the reader's own option says. */
mc_header mc_source_header(const mc_source *source, mc_header option);

/* The batch that is being read, which is borrowed and may be NULL. See io/text/batch.h. */
typedef struct mc_batch mc_batch;
mc_batch *mc_source_batch(const mc_source *source);
void mc_source_set_batch(mc_source *source, mc_batch *batch);

/* The cells to collect beside the items, which are borrowed and may be NULL. A tee has none. See
 * io/text/metadata.h. */
typedef struct mc_metadata mc_metadata;
mc_metadata *mc_source_metadata(const mc_source *source);
void mc_source_set_metadata(mc_source *source, mc_metadata *metadata);

/* Lists all the files of an input, of which the source has the first open. It borrows the paths.
 * Such a source must not have a tee. */
void mc_source_set_files(mc_source *source, char *const *paths, size_t count);
bool mc_source_has_next_file(const mc_source *source);

/* Turns the source to the start of the next of those files. Earlier names stay valid. */
mc_status mc_source_next_file(mc_source *source, mc_context *context);

/* The file's name without its folders, unless that would confuse two of the input's files. */
mc_span mc_source_short_name(const mc_source *source);

/* False of a regular file, and of any input that has ended. */
bool mc_source_may_pause(const mc_source *source);

/* True if a peek can show no more than it has shown. */
bool mc_source_has_ended(const mc_source *source);

/* False if the file neither has more to give nor ends within so many seconds. */
bool mc_source_wait(const mc_source *source, double seconds);

/* The unread bytes that are in memory already. They stay valid as those of a peek do. */
mc_span mc_source_buffered(const mc_source *source);

/* Shows the next bytes without consuming them: at least wanted, unless the input ends first, and
 * perhaps more. They stay valid until the next peek or read of this source or a tee. */
mc_status mc_source_peek(mc_source *source, size_t wanted, mc_span *bytes, mc_context *context);

/* The same, but it does not wait for more once it has a line feed, which may be all that the
 * writer sends until it is answered. */
mc_status mc_source_peek_head(mc_source *source, size_t wanted, mc_span *bytes,
                              mc_context *context);

/* Consumes bytes that a peek has shown. */
void mc_source_skip(mc_source *source, size_t count);

/* Reads wanted bytes, or fewer at the end of the input. Large reads bypass the buffer. */
mc_status mc_source_read(mc_source *source, void *bytes, size_t wanted, size_t *got,
                         mc_context *context);

/* The first bytes of the binary forms, whose numbers are written as they lie in memory. */
#define MC_NPY_MAGIC "\x93NUMPY"
#define MC_SAVED_MAGIC "\x89MERCER\n"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "the binary forms need a little-endian 64-bit machine");

/* Tells from the first bytes whether the input is MC_NPY, MC_LAZY (a model too) or text, which it
 * calls MC_CSV. It consumes nothing. */
mc_status mc_source_form(mc_source *source, mc_form *form, mc_context *context);

/* Maps the whole file, for the caller to clear, and sets *start to the offset of the next unread
 * byte. It consumes nothing. It gives no mapping of a pipe, or if fewer than least bytes are left.
 */
mc_mapping mc_source_map(const mc_source *source, size_t least, size_t *start);

/* Consumes all that is left of a file that could be mapped. */
void mc_source_skip_file(mc_source *source);

/* A second reader of the same input, from the same point on. The two hold whatever one has read and
 * another has not, so they should keep roughly in step. They may be closed in any order. */
mc_source *mc_source_tee(mc_source *source, mc_context *context);

#endif

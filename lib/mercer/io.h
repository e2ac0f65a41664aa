/* Files in and out, and the forms that a matrix is written in. See mercer-formats(5). */
#ifndef MERCER_IO_H
#define MERCER_IO_H

#include "mercer/context.h"

#include <gsl/gsl_matrix.h>
#include <stdbool.h>

MC_BEGIN_PUBLIC

/* A buffered input. The caller closes each one; closing NULL does nothing. */
typedef struct mc_source mc_source;

/* Opens a file or pipe; a path of NULL or "-" is standard input. */
mc_source *mc_source_open(const char *path, mc_context *context);
/* Reads from a copy of the bytes. Messages call it by the name. */
mc_source *mc_source_of_bytes(const char *name, const void *bytes, size_t size,
                              mc_context *context);
/* Reads from an exact copy of a matrix, as from an npy file. Each row is an item. */
mc_source *mc_source_of_matrix(const char *name, const gsl_matrix *rows, mc_context *context);
void mc_source_close(mc_source *source);

/* An output. A regular file appears whole at mc_sink_commit, or not at all. */
typedef struct mc_sink mc_sink;

/* A path of NULL or "-" is standard output. */
mc_sink *mc_sink_open(const char *path, mc_context *context);
mc_status mc_sink_commit(mc_sink *sink, mc_context *context);
/* Frees the sink, and discards a file that was not committed. Closing NULL does nothing. */
void mc_sink_close(mc_sink *sink);

/* A list of strings that owns them. All zeros is the empty list. */
typedef struct {
    char **text;
    size_t count;
} mc_names;

/* Frees the strings and leaves the list empty. */
void mc_names_clear(mc_names *names);

/* One label or target for each item. */
typedef struct {
    size_t count;
    mc_names classes; /* the distinct labels as written: sorted by value if all are numbers,
                         else by bytes */
    size_t *class_of; /* each item's index in classes */
    double *values;   /* each item's label as a number; NULL unless all are numbers */
} mc_labels;

/* Reads the labels of exactly count items from a column: a heading, a number from 1, or NULL for
 * the last. The caller frees them; freeing NULL does nothing. */
mc_labels *mc_labels_read(mc_source *source, const char *column, size_t count, mc_context *context);
/* The same from memory, with a label for each item. Texts that are all numbers count as numbers. */
mc_labels *mc_labels_of_texts(const char *const *texts, size_t count, mc_context *context);
mc_labels *mc_labels_of_numbers(const double *numbers, size_t count, mc_context *context);
void mc_labels_free(mc_labels *labels);

/* One or more columns of labels for the same items. All zeros has none. */
typedef struct {
    mc_names headings;  /* one for each column, and "" for one that has none */
    mc_labels **labels; /* one for each heading */
} mc_targets;

/* Whether the first row of an input names its columns. */
typedef enum { MC_HEADER_GUESS, MC_HEADER_PRESENT, MC_HEADER_ABSENT } mc_header;

/* The syntax of a table. MC_SYNTAX_DELIMITED is any table but those of the other values. */
typedef enum {
    MC_SYNTAX_ANY,
    MC_SYNTAX_ARFF,
    MC_SYNTAX_MATRIX_MARKET,
    MC_SYNTAX_DELIMITED,
    MC_SYNTAX_FPS
} mc_syntax;

typedef enum { MC_CSV, MC_TSV, MC_TABLE, MC_NPY, MC_LIBSVM, MC_LAZY } mc_form;

/* How to write a matrix. All zeros is plain CSV. It borrows what it points to. */
typedef struct {
    mc_form form;
    int digits;                   /* significant digits; 0 is all that matter, or 4 in a table */
    const mc_names *row_names;    /* shown in a table; NULL or empty if not known */
    const mc_names *column_names; /* likewise */
    bool header;                  /* write column_names in CSV and TSV too */
    const mc_labels *labels;      /* one for each row, for MC_LIBSVM */
} mc_style;

/* Writes a matrix in any form but MC_LAZY. A value that is not finite is an error. */
mc_status mc_write_matrix(mc_sink *sink, const gsl_matrix *matrix, const mc_style *style,
                          mc_context *context);

MC_END_PUBLIC

#endif

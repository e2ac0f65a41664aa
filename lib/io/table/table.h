/* Tables of numbers: text as people save it, npy arrays, ARFF, the sparse rows of LIBSVM and
 * Matrix Market, and the fingerprints of FPS. One reader serves data and matrices. It reads all the
 * files of its source, and fills the source's metadata, if it has any. mercer-formats(5) gives the
 * rules. */
#ifndef MERCER_IO_TABLE_H
#define MERCER_IO_TABLE_H

#include "io/saved/saved.h"

/* What the caller expects, so that a matrix too large to hold is refused at its first rows, with
 * its size and the advice to use -z, and one that fits is allocated once. */
typedef enum {
    MC_DATA_TABLE,
    MC_SQUARE_MATRIX, /* the caller still checks the shape that it gets */
    MC_ANY_MATRIX,    /* taken to be square if its first rows look symmetric */
    MC_MATRIX_ROWS    /* some rows of a matrix, never taken to be square */
} mc_table_role;

/* All zeros reads every numeric column of a text or npy table. */
typedef struct {
    mc_table_role role;
    const char *keep, *drop; /* names, numbers from 1 and ranges, between commas; or NULL */
    mc_header header;
    bool libsvm;
    mc_syntax syntax;           /* that the user has named, if any */
    bool sparse;                /* LIBSVM and Matrix Market rows may be given as mc_sparse_rows */
    bool fingerprints;          /* FPS is read, and given as mc_bit_rows */
    const char *categorical;    /* columns to read as categories, where "text" is a word; or NULL */
    bool offers_categories;     /* the caller takes categories, and has --categorical */
    bool allow_missing;         /* a missing value is read as NaN */
    const char *negative_error; /* if not NULL, a negative value is an error with this cause */
    bool with_label;            /* a numeric column headed as a label is read like any other */
    bool may_be_data;           /* leave out a label column even from a matrix, with a note */
    size_t expected_columns;    /* if not 0, --keep-going skips a first row of another width */
    /* For a table of data as it comes; kgram(1) gives the rules. It implies allow_missing and
     * offers_categories, which is all that it does to sparse rows and to new ones. */
    bool automatic;
} mc_table_options;

/* Why a column is read as categories. */
typedef enum {
    MC_FOR_TEXT,       /* it has text, or its first rows do not tell what it has */
    MC_BY_DECLARATION, /* it is a nominal attribute of ARFF */
    MC_BY_OPTION       /* options->categorical names it */
} mc_category_basis;

/* A column that is read as categories. Its levels are numbered as they first come, and a gap is the
 * level "". */
typedef struct {
    size_t position; /* in the file, from 0 */
    mc_interner levels;
    bool numeric;            /* the 1.0 of a new row may match the level 1 */
    bool named;              /* the user chose this very column; not saved */
    mc_category_basis basis; /* not saved */
} mc_category;

/* The code of a level that the training table lacks. */
#define MC_UNSEEN_LEVEL UINT32_MAX

/* Compressed sparse rows. The indices of a row increase, count from 0, and have no value of 0.
 * Under allow_missing a value may be NaN. */
typedef struct {
    size_t *starts; /* of each row's entries, and then the end of the last; NULL if not sparse */
    uint32_t *indices;
    double *values;
    size_t width; /* every index is below it */
} mc_sparse_rows;

/* The non-zeros of one row or of one column, which are borrowed. The indices increase. */
typedef struct {
    const uint32_t *indices;
    const double *values;
    size_t count;
} mc_sparse_vector;

/* It is empty if there are no sparse rows. */
static inline mc_sparse_vector mc_sparse_row(const mc_sparse_rows *rows, size_t row)
{
    if (rows->starts == NULL)
        return (mc_sparse_vector){0};
    const size_t start = rows->starts[row];
    return (mc_sparse_vector){rows->indices + start, rows->values + start,
                              rows->starts[row + 1] - start};
}

void mc_sparse_rows_clear(mc_sparse_rows *sparse);

/* Rows of 0 and 1, packed. Column k is bit k % 64 of word k / 64, and any bits after the last are
 * 0. */
typedef struct {
    uint64_t *words; /* row after row */
    size_t width;    /* in bits; 0 if there are no such rows */
} mc_bit_rows;

static inline size_t mc_word_count(const mc_bit_rows *rows)
{
    return mc_parts(rows->width, 64);
}

static inline uint64_t *mc_bit_row(const mc_bit_rows *rows, size_t row)
{
    return rows->words + row * mc_word_count(rows);
}

static inline bool mc_bit_at(const mc_bit_rows *rows, size_t row, size_t column)
{
    return (mc_bit_row(rows, row)[column / 64] >> column % 64 & 1) != 0;
}

/* Neighbouring columns of sparse rows that are all read. */
typedef struct {
    size_t first, end; /* their positions in the file */
    size_t index;      /* of the first, among the columns read */
} mc_column_run;

/* Which columns of a file were read: all that is needed to read new rows in the same way. */
typedef struct {
    size_t count;
    size_t file_width;       /* the columns of the file, with those left out */
    size_t *positions;       /* of each column read, from 0; NULL if there are runs */
    mc_names headings;       /* of all file_width columns; empty if there was no header */
    size_t label;            /* the column left out as the likely label, or file_width if none */
    bool label_is_text;      /* it had no numbers */
    bool from_zero;          /* sparse rows count their indices from 0 */
    bool listed;             /* options->keep chose them, so wider sparse rows add no columns */
    mc_category *categories; /* in the training table's order; not among the count above */
    size_t category_count;
    mc_column_run *runs; /* what sparse rows or bits have in place of positions; else NULL */
    size_t run_count;
    size_t *reserved; /* the positions of the targets, and then of the id */
    size_t target_count, id_count;
    bool id_is_text;
    bool automatic;         /* options->automatic chose them */
    char *fingerprint_type; /* of FPS: its #type, or "" if it states none; else NULL */
    bool *
        dates; /* for each of the count, whether it is dates, as days since 1970; NULL if none is */
} mc_columns;

/* True if one of the count columns read is dates. The columns may be NULL. */
static inline bool mc_column_is_date(const mc_columns *columns, size_t index)
{
    return columns != NULL && columns->dates != NULL && columns->dates[index];
}

/* The position in the file of one of the count columns read. */
size_t mc_column_position(const mc_columns *columns, size_t index);

/* The lowest version of saved file that mc_put_columns can write them in. */
size_t mc_columns_version(const mc_columns *columns);

void mc_columns_clear(mc_columns *columns);
mc_status mc_columns_copy(mc_columns *copy, const mc_columns *columns, mc_context *context);
void mc_put_columns(mc_encoder *encoder, const mc_columns *columns);
void mc_get_columns(mc_decoder *decoder, mc_columns *columns);

/* Tells ARFF, Matrix Market and FPS from other text, by their first lines. It consumes nothing. */
mc_status mc_find_syntax(mc_source *source, mc_syntax *syntax, mc_context *context);

/* The position of the column with that number or heading. */
mc_status mc_find_column(mc_span name, const mc_names *headings, size_t width, size_t *position,
                         mc_location location, mc_context *context);

typedef struct {
    gsl_matrix *values; /* every row, but no columns if they are sparse, bits or categories */
    uint32_t *codes;    /* for each row, its level in each of the categories; or NULL */
    mc_sparse_rows sparse;
    mc_bit_rows bits;
    mc_columns columns;
    mc_names row_names; /* from a first column that is an index or text, if left out; or empty */
    mc_form form;       /* MC_CSV, MC_TSV, MC_NPY or MC_LIBSVM */
    mc_mapping mapping; /* the file that values is a view of, if mc_npy_map set them */
} mc_table;

#define MC_AUTO_TABLE MC_CLEANUP(mc_table_clear)
void mc_table_clear(mc_table *table);

/* Reads a whole table, of at least one row and one column, into a table of all zeros. Clear the
 * table whether or not this succeeds. */
mc_status mc_table_read(mc_source *source, const mc_table_options *options, mc_table *table,
                        mc_context *context);

/* Turns sparse rows or bits, and their columns, into those of a dense table. It fails if they do
 * not fit the budget, and changes nothing in a dense table. */
mc_status mc_table_densify(mc_table *table, mc_context *context);

/* If the rest of the source is one large npy array of float64 in C order, in a file that can be
 * mapped, this consumes it, checks it, and sets the table's mapping and its read-only values.
 * Otherwise it leaves both as they were. Clear the table whether or not this succeeds. */
mc_status mc_npy_map(mc_source *source, mc_table *table, mc_context *context);

/* Reads new rows in batches, with memory for one batch. */
typedef struct mc_table_reader mc_table_reader;

/* It borrows all its arguments. If training is not NULL, it ignores options->keep, drop and
 * categorical, and reads the columns of the training table: by name if both have a header, else by
 * position, with or without the columns that training left out. */
mc_table_reader *mc_table_reader_open(mc_source *source, const mc_table_options *options,
                                      const mc_columns *training, mc_context *context);

/* Sets all but the columns in a table of all zeros to the next rows: exactly limit of them, fewer
 * only at the end, and none after that. An input with no row at all is an error. Sparse rows may
 * have more columns than in training, never fewer. Under options->sparse a batch is sparse if its
 * file is, or if the training table was. */
mc_status mc_table_reader_next(mc_table_reader *reader, size_t limit, mc_table *batch,
                               mc_context *context);

/* The columns read, which are borrowed, and known once a batch has been read. */
const mc_columns *mc_table_reader_columns(const mc_table_reader *reader);

void mc_table_reader_close(mc_table_reader *reader);

#endif

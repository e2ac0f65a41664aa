/* The rows of a table as they arrive, kept within the memory budget, and the readers that bring
 * them. */
#ifndef MERCER_IO_ROWS_H
#define MERCER_IO_ROWS_H

#include "io/csv/layout.h"
#include "io/table/table.h"

enum { MC_WIDEST = 1 << 30 };
#define MC_WIDEST_SPARSE ((size_t)UINT32_MAX - 1)

typedef struct {
    mc_table_role role;
    const char *file;
    size_t limit;  /* the most rows wanted */
    size_t before; /* the rows of earlier batches */
    size_t count, columns, categories, capacity;
    double *values;
    uint32_t *codes;
    mc_sparse_rows sparse; /* until mc_sparse_finish, with the indices that LIBSVM would write */
    size_t entries, entry_capacity;
    mc_bit_rows bits;
    mc_names names;
} mc_rows;

void mc_rows_clear(mc_rows *rows);

/* Makes sure that one more row fits. If it has to grow, it grows to fit all those expected. */
mc_status mc_rows_reserve(mc_rows *rows, size_t expected, mc_context *context);

static inline double *mc_rows_end(const mc_rows *rows)
{
    return rows->values + rows->count * rows->columns;
}

/* Names the rows that have no name by their numbers, where some files name theirs and others not.
 */
mc_status mc_rows_number_unnamed(mc_rows *rows, mc_context *context);

/* Makes sure that one more sparse row fits, with so many entries. */
mc_status mc_rows_reserve_entries(mc_rows *rows, size_t more, mc_context *context);

static inline void mc_rows_add_entry(mc_rows *rows, size_t index, double value)
{
    rows->sparse.indices[rows->entries] = (uint32_t)index;
    rows->sparse.values[rows->entries++] = value;
}

static inline void mc_rows_end_entries(mc_rows *rows)
{
    rows->sparse.starts[++rows->count] = rows->entries;
}

/* What stands for a position: LIBSVM's label, the name of the file, and a column that is absent. */
#define MC_LABEL_FIELD (SIZE_MAX - 2)
#define MC_FILE_FIELD (SIZE_MAX - 1)
#define MC_NO_FIELD SIZE_MAX

/* The fields that are taken as text: those of the metadata, and then one for each category. For
 * each row, a format sets the cells of those that are its columns. */
typedef struct {
    size_t *fields;
    mc_span *cells;
    size_t count, metadata_count, capacity;
} mc_text_fields;

void mc_text_fields_clear(mc_text_fields *text);
mc_status mc_text_fields_add(mc_text_fields *text, size_t field, mc_context *context);

/* What every form of table is read from. */
typedef struct {
    mc_source *source;
    mc_table_options options;
    const mc_columns *training; /* that this file is matched with, or NULL */
    mc_columns reference;       /* what training points to, if the reader had to make it */
    bool learns;                /* these are training rows, though the file may be a later one */
    size_t file;                /* how many came before this one */
    bool has_item_column;       /* the first column may prove to be names; see screen/ */
    struct mc_level_lookup *lookups; /* one for each category, or NULL; see levels.c */

    /* These are the current file's, and are set by the time its first rows have been read. */
    mc_columns columns;
    mc_text_fields text;
    mc_form form;
    char separator;
} mc_table_input;

/* The columns that say what a row is made of: the training table's, or else this file's. */
static inline const mc_columns *mc_defining_columns(const mc_table_input *input)
{
    return input->training != NULL ? input->training : &input->columns;
}

static inline bool mc_has_categories(const mc_table_input *input)
{
    return input->training != NULL ? input->training->category_count > 0
                                   : input->options.categorical != NULL;
}

/* True if cells of text may be inputs, as categories or as dates, so that a row need have no
 * number. */
static inline bool mc_reads_text(const mc_table_input *input)
{
    return mc_has_categories(input) ||
           (input->training != NULL ? input->training->dates != NULL : input->options.automatic);
}

static inline size_t mc_reserved_count(const mc_columns *columns)
{
    return columns->target_count + columns->id_count;
}

/* The index among the columns read of the one at a position, or MC_NO_FIELD. The positions must
 * increase, as those of a training table do. */
size_t mc_column_index(const mc_columns *columns, size_t position);

/* Fails if dense rows of that width are past the limit or the budget. */
mc_status mc_require_width(size_t width, mc_context *context);

/* Replaces any runs with positions. */
mc_status mc_columns_expand(mc_columns *columns, mc_context *context);

/* Fills input->columns, of all zeros, and input->text: with those of the training table if there is
 * one, else those that the options ask for. A layout without content has numbers throughout. */
mc_status mc_columns_choose(mc_table_input *input, const mc_layout *layout, mc_context *context);

/* The same where there is a training table. */
mc_status mc_columns_match(mc_table_input *input, const mc_layout *layout, mc_context *context);

/* Once the columns are chosen: a first column of text names the rows, unless it is an input or a
 * target. */
bool mc_first_column_names_rows(const mc_table_input *input, const mc_layout *layout);

/* True if the options ask for every column of text as a category. */
bool mc_wants_text(const mc_table_options *options, const mc_names *headings);

/* Sets input->text to the fields of the source's metadata, and the headings of the metadata. The
 * map gives this file's position for each of the training table's, or is NULL. */
mc_status mc_find_metadata(mc_table_input *input, const mc_layout *layout, const size_t *map,
                           mc_context *context);

/* These two take the cells of input->text, from the row at that line. The first comes before the
 * row is judged, which is left out if *wanted is cleared. The second adds a dense row
 * whose numbers are in place, with its codes, and its name unless that is NULL. */
mc_status mc_add_metadata(const mc_table_input *input, size_t line, bool *wanted,
                          mc_context *context);
mc_status mc_end_row(mc_table_input *input, size_t line, const mc_span *name, mc_rows *rows,
                     mc_context *context);

/* Sets the codes of the next row, from the cells of input->text. */
mc_status mc_add_levels(mc_table_input *input, size_t line, mc_rows *rows, mc_context *context);
void mc_level_lookups_clear(mc_table_input *input);

/* Notes the first two levels of a category that are spelt almost alike, for at most so many. */
mc_status mc_note_alike_levels(const mc_columns *columns, size_t most, const char *file,
                               mc_context *context);

/* True if the cell is a level of any of the categories, and not empty. */
bool mc_is_known_level(mc_span cell, const mc_columns *columns);

/* Sets input->columns to those that the options ask for, among sparse rows of that width. */
mc_status mc_sparse_choose_columns(mc_table_input *input, size_t width, mc_context *context);

/* Chooses the columns of a batch of sparse rows if none are known, and numbers its entries by them.
 */
mc_status mc_sparse_finish(mc_table_input *input, mc_rows *rows, mc_context *context);

/* Turns dense rows into finished sparse ones. */
mc_status mc_sparse_of_dense(mc_rows *rows, mc_context *context);

/* Notes a last row that is the sum of the others in every column. */
void mc_note_totals(const gsl_matrix *values, const char *file, const mc_context *context);

typedef struct {
    size_t state_size; /* the state begins as zeros, and is cleared even if open fails */
    mc_status (*open)(void *state, mc_table_input *input, mc_context *context);
    /* Adds rows up to the limit, or to the end of the batch or the file, which it then has
     * consumed. For dense rows it sets rows->columns and rows->categories. */
    mc_status (*read)(void *state, mc_table_input *input, mc_rows *rows, mc_context *context);
    void (*clear)(void *state); /* or NULL */
    bool sparse;
} mc_table_format;

extern const mc_table_format mc_text_format, mc_npy_format, mc_arff_format, mc_libsvm_format,
    mc_mtx_format, mc_fps_format;

/* The format of the source's current file, whose form it sets. It consumes nothing. */
mc_status mc_choose_format(mc_table_input *input, const mc_table_format **format,
                           mc_context *context);

/* Why the options forbid a value, as the end of a sentence about it; or NULL if they allow it. */
const char *mc_value_fault(double value, const mc_table_options *options);

/* Fails with that fault. What describes the value, or is NULL to quote it as a number. */
mc_status mc_fail_value(double value, const char *what, const mc_table_options *options,
                        mc_location location, mc_context *context);

#endif

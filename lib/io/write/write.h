/* Writing a matrix that is computed a band of rows at a time. */
#ifndef MERCER_IO_WRITE_H
#define MERCER_IO_WRITE_H

#include "base/single.h"
#include "io/stream/sink.h"

/* Columns of text that stand before the numbers, in CSV and TSV. It borrows what it points to. */
typedef struct {
    size_t count;
    char *const *headings; /* written if the style has a header */
    char *const *cells;    /* row after row, from the first that is written */
} mc_text_cells;

typedef struct {
    size_t first_row; /* of the whole matrix, for a shard; names and labels count from the whole */
    size_t rows, columns;
    size_t band_rows; /* the height that suits fill; very wide bands get less */
    /* Fills the band that begins at the given row with finite values. Threads call it at once. */
    mc_status (*fill)(const void *data, size_t row, gsl_matrix *band, mc_context *context);
    const void *data;
    mc_text_cells text;
    /* For npy alone. If it is not NULL it takes the place of fill, and the array is float32. */
    mc_status (*fill_single)(const void *data, size_t row, gsl_matrix_float *band,
                             mc_context *context);
} mc_bands;

/* The bands of a matrix, which they borrow. Filling one fails at a value that is not finite. */
mc_bands mc_bands_of(const gsl_matrix *matrix);

/* The rows of every band that mc_write_bands fills, but the last. */
size_t mc_band_height(const mc_sink *sink, const mc_bands *bands, mc_form form);

/* Computes and formats bands on all threads, and writes them in order. When it begins a band, all
 * that are context->threads or more before it have been written. For a table, it first fills the
 * top rows once more. */
mc_status mc_write_bands(mc_sink *sink, const mc_bands *bands, const mc_style *style,
                         mc_context *context);

/* How each form of a matrix is spelt: what comes before the rows, and a row. */
typedef struct {
    mc_style style;
    size_t columns;
    size_t entry_size;                /* in npy */
    mc_names row_names, column_names; /* as a table shows them; empty in other forms */
    size_t *widths;                   /* of a table's columns */
    size_t name_width;                /* of a table's row names, if it has them */
    size_t row_size;                  /* the most bytes that a row takes as text */
} mc_format;

#define MC_AUTO_FORMAT MC_CLEANUP(mc_format_clear)
void mc_format_clear(mc_format *format);

/* Clear the format whether or not this succeeds. */
mc_status mc_format_init(mc_format *format, const mc_style *style, size_t columns,
                         mc_context *context);

/* Widens a table's columns to fit these rows. */
void mc_format_measure(mc_format *format, const gsl_matrix *rows);

mc_status mc_format_head(const mc_format *format, size_t rows, mc_sink *sink, mc_context *context);

/* Writes the row with the given index in the whole matrix as text, and returns the text's end. */
char *mc_format_row(const mc_format *format, size_t row, const double *values, char *text);

#endif

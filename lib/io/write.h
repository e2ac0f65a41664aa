/* Writing a matrix that is computed a band of rows at a time. */
#ifndef MERCER_IO_WRITE_H
#define MERCER_IO_WRITE_H

#include "io/sink.h"

typedef struct {
    size_t first_row; /* of the whole matrix, for a shard; names and labels count from the whole */
    size_t rows, columns;
    size_t band_rows; /* the least height at which fill works well */
    /* Fills the band that begins at the given row with finite values. Threads call it at once. */
    mc_status (*fill)(const void *data, size_t row, gsl_matrix *band, mc_context *context);
    const void *data;
} mc_bands;

/* Computes and formats bands on all threads, and writes them in order. */
mc_status mc_write_bands(mc_sink *sink, const mc_bands *bands, const mc_style *style,
                         mc_context *context);

/* Writes text as one cell of CSV, TSV or a table, so that it reads back as written. */
mc_status mc_write_cell(mc_sink *sink, const char *text, mc_form form, mc_context *context);

#endif

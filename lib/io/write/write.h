/* Writing a matrix that is computed a band of rows at a time. */
#ifndef MERCER_IO_WRITE_H
#define MERCER_IO_WRITE_H

#include "io/stream/sink.h"

typedef struct {
    size_t first_row; /* of the whole matrix, for a shard; names and labels count from the whole */
    size_t rows, columns;
    size_t band_rows; /* the height that suits fill; very wide bands get less */
    /* Fills the band that begins at the given row with finite values. Threads call it at once. */
    mc_status (*fill)(const void *data, size_t row, gsl_matrix *band, mc_context *context);
    const void *data;
} mc_bands;

/* Computes and formats bands on all threads, and writes them in order. */
mc_status mc_write_bands(mc_sink *sink, const mc_bands *bands, const mc_style *style,
                         mc_context *context);

#endif

/* Finding the one cell for each item in a text file of labels. */
#ifndef MERCER_IO_LABEL_COLUMN_H
#define MERCER_IO_LABEL_COLUMN_H

#include "base/names.h"
#include "io/source.h"

typedef struct {
    mc_names cells;
    size_t *lines; /* of each cell; NULL if they are simply numbered */
    size_t field;  /* from 0 */
    bool decimal_commas;
} mc_label_column;

void mc_label_column_clear(mc_label_column *column);

/* Fills a column of all zeros with exactly count cells. The name is as for mc_labels_read. */
mc_status mc_label_column_read(mc_label_column *column, mc_source *source, const char *name,
                               size_t count, mc_context *context);

/* The error for a file with the wrong number of rows. The detail may be "". */
mc_status mc_fail_label_count(const mc_source *source, size_t rows, const char *detail,
                              size_t count, mc_context *context);

#endif

/* Finding the one cell for each item in a text file of labels. */
#ifndef MERCER_IO_LABEL_COLUMN_H
#define MERCER_IO_LABEL_COLUMN_H

#include "io/csv/layout.h"
#include "io/labels/labels.h"
#include "io/text/metadata.h"

/* How the top row was read, if only the number of rows decided whether it is a header. */
typedef enum { MC_TOP_CERTAIN, MC_TOP_TAKEN_AS_LABEL, MC_TOP_TAKEN_AS_HEADER } mc_top_row;

typedef struct {
    const char *file;        /* borrowed */
    mc_label_origin *origin; /* borrowed */
    mc_top_row top;
    mc_names cells;
    size_t *lines;               /* of each cell; NULL if they are simply numbered */
    const mc_metadata_row *rows; /* borrowed; if not NULL, they locate the cells instead */
    size_t field;                /* from 0 */
    char separator;              /* 0 in an array */
    bool is_nominal; /* its file declares classes, which are then no amounts even if numbers */
} mc_label_column;

void mc_label_column_clear(mc_label_column *column);

mc_location mc_label_location(const mc_label_column *column, size_t item);

/* Between commas, a label such as "1,5" is a word. */
bool mc_label_is_number(const mc_label_column *column, mc_cell cell);

/* Sets the cursor's separator and quoting for a file that should label count items in the named
 * column, and samples the file with them. */
mc_status mc_choose_label_split(mc_records *records, const char *name, size_t count,
                                mc_sample *sample, mc_context *context);

/* Fills a column that has only its file and origin with exactly count cells. The name is as for
 * mc_labels_read. */
mc_status mc_label_column_read(mc_label_column *column, mc_source *source, const char *name,
                               size_t count, mc_context *context);

/* The same from an ARFF file. */
mc_status mc_label_column_read_arff(mc_label_column *column, mc_source *source, const char *name,
                                    size_t count, mc_context *context);

/* Notes what is readable, but probably not what was meant. It fails only if numbers seem to have
 * thousands separators, or for want of memory. */
mc_status mc_check_label_column(const mc_labels *labels, const mc_label_column *column,
                                mc_context *context);

/* The labels that the cells spell. The caller frees them. */
mc_labels *mc_labels_of_column(const mc_label_column *column, mc_context *context);

/* The error for a file with the wrong number of rows. The detail may be "". */
mc_status mc_fail_label_count(const mc_label_column *column, const mc_source *source, size_t rows,
                              const char *detail, size_t count, mc_context *context);

/* Sets the column's field to the one with a heading or number, or to the first of a range. */
mc_status mc_find_label_field(mc_label_column *column, const char *name, const mc_names *headings,
                              size_t width, mc_location location, mc_context *context);

#endif

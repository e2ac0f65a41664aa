/* Formats that users may take for tables, told by their first lines, so that an error can name the
 * format and not just the first row that does not fit. */
#ifndef MERCER_IO_FOREIGN_H
#define MERCER_IO_FOREIGN_H

#include "io/stream/span.h"

typedef struct {
    const char *complaint;
    bool misleads; /* it could pass for a table, and give wrong numbers */
} mc_foreign_format;

/* The format that a text begins as, or NULL. */
const mc_foreign_format *mc_find_foreign_format(mc_span text);

#endif

/* How far to sample a table of new rows whose writer may be waiting for the first answer. */
#ifndef MERCER_IO_HORIZON_H
#define MERCER_IO_HORIZON_H

#include "io/records.h"
#include "io/table.h"

/* If the input pauses before there is a whole sample, but after a line that could be an item, this
 * sets the cursor's horizon there, and otherwise sets none. With so few rows to go by, a *header
 * that is a guess becomes certain if the first row has a heading of the training table, which may
 * be NULL. */
mc_status mc_find_horizon(mc_records *records, const mc_columns *training, mc_header *header,
                          mc_context *context);

#endif

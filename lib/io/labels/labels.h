/* Reading labels together with what their file says about them. */
#ifndef MERCER_IO_LABELS_H
#define MERCER_IO_LABELS_H

#include "base/names.h"
#include "io/stream/span.h"

/* Begin with zeros, and set wants_items to have the items filled in. */
typedef struct {
    const size_t *rows; /* if not NULL, just so many rows are wanted, at these increasing indices */
    size_t row_count;
    const char *noun; /* what messages call a value, such as "weight"; NULL for a label */
    bool wants_items;
    bool takes_range;         /* the column may be a range, whose first is then read */
    size_t range_end;         /* the field after its last, or 0 if it is no range */
    mc_names items;           /* the file's first column, if it may name the items; else empty */
    size_t field;             /* of the labels, from 0 */
    mc_excerpt heading;       /* theirs; may be empty */
    mc_excerpt label_heading; /* of another column that is headed as labels, if the last was taken
                                 by default */
    bool among_numbers;       /* they are numbers beside other numbers, and not headed as labels */
    size_t first_missing;     /* the line of a label that its format marks as missing, or 0 */
    bool miscounted;          /* reading failed for the number of rows */
} mc_label_origin;

static inline const char *mc_label_noun(const mc_label_origin *origin)
{
    return origin->noun != NULL ? origin->noun : "label";
}

static inline void mc_label_origin_clear(mc_label_origin *origin)
{
    mc_names_clear(&origin->items);
}

/* Like mc_labels_read. Clear the origin whether or not this succeeds. */
mc_labels *mc_labels_read_with_origin(mc_source *source, const char *column, size_t count,
                                      mc_label_origin *origin, mc_context *context);

#endif

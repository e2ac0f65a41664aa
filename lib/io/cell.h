/* What one cell of a text table holds. */
#ifndef MERCER_IO_CELL_H
#define MERCER_IO_CELL_H

#include "io/source.h"

typedef enum {
    MC_CELL_EMPTY,
    MC_CELL_MISSING, /* NA, NaN, ?, #N/A and the like */
    MC_CELL_TEXT,
    MC_CELL_NUMBER,       /* perhaps infinite */
    MC_CELL_COMMA_NUMBER, /* with a decimal comma */
    MC_CELL_GROUPED       /* with thousands separators, and so without a value */
} mc_cell_kind;

typedef struct {
    mc_cell_kind kind;
    double value;
} mc_cell;

mc_cell mc_cell_read(mc_span text);

static inline bool mc_cell_is_numeral(mc_span text)
{
    return mc_cell_read(text).kind >= MC_CELL_NUMBER;
}

/* True of digits in groups of three, such as 1,065 or 12 500.5. */
bool mc_cell_looks_grouped(mc_span text);

/* True if the text begins with a spreadsheet's error value. */
bool mc_begins_with_sheet_error(mc_span text);

/* True of label, class and target, in any letter case. */
bool mc_is_label_heading(mc_span text);

/* True of the headings that R and pandas give to their row names. */
bool mc_is_index_heading(mc_span text);

/* True if the text is nothing but digits, and not too many. */
bool mc_span_to_size(mc_span text, size_t *value);

mc_span mc_span_of(const char *text);
mc_span mc_span_trim(mc_span text);
bool mc_span_is(mc_span text, const char *word);

/* The beginning of the text, as a string for a message. */
typedef struct {
    char text[48];
} mc_excerpt;
mc_excerpt mc_excerpt_of(mc_span text);

#endif

/* Judging a column of numbers. Distinct whole numbers may as well be years or prices as ids, so an
 * id takes more evidence: its heading, or that it numbers the rows. */
#include "io/table/screen/screen.h"

#include <math.h>

enum {
    FEWEST_COUNTED = 10,  /* the rows that it takes to trust 1, 2, 3 and so on */
    FEWEST_SHUFFLED = 50, /* and to trust a numbering in any order, or with holes */
};

typedef struct {
    size_t filled; /* the cells that are no gaps */
    double least, most;
    bool has_fraction;
    size_t starts;    /* the cells that are not 1 more than the one above */
    bool starts_high; /* one of those is neither 0 nor 1 */
} summary;

static summary summarize(const gsl_matrix *values, size_t index)
{
    summary column = {.least = INFINITY, .most = -INFINITY};
    double above = NAN;
    for (size_t i = 0; i < values->size1; i++) {
        const double value = mc_row(values, i)[index];
        if (isnan(value))
            continue;
        column.filled++;
        column.least = fmin(column.least, value);
        column.most = fmax(column.most, value);
        column.has_fraction |= value > floor(value);
        column.starts += value != above + 1;
        column.starts_high |= value != above + 1 && value > 1;
        above = value;
        /* Measurements show themselves at once, which spares a pass over their column. */
        if (column.has_fraction && column.least < column.most)
            break;
    }
    return column;
}

static mc_status count_distinct(const gsl_matrix *values, size_t index, size_t *count,
                                mc_context *context)
{
    MC_AUTO_INTERNER mc_interner seen = {0};
    uint32_t number;
    for (size_t i = 0; i < values->size1; i++)
        if (!isnan(mc_row(values, i)[index]))
            MC_TRY(mc_intern(&seen, &mc_row(values, i)[index], sizeof(double), &number, context));
    *count = seen.count;
    return MC_OK;
}

static bool may_be_years(const summary *column)
{
    enum { FIRST_YEAR = 1500, LAST_YEAR = 2200 };
    return column->least >= FIRST_YEAR && column->most <= LAST_YEAR;
}

/* True if distinct numbers fill half of their range, which begins near 0 or as serial numbers do.
 */
static bool is_numbering(const summary *column)
{
    enum { LEAST_SERIAL = 1000 };
    const double count = (double)column->filled;
    return column->most - column->least < 2 * count &&
           (column->least <= count / 10 || column->least >= LEAST_SERIAL);
}

mc_status mc_judge_numbers(const mc_table *table, size_t index, size_t files, mc_verdict *verdict,
                           mc_context *context)
{
    const summary column = summarize(table->values, index);
    *verdict = column.filled == 0            ? MC_COLUMN_EMPTY
               : column.least == column.most ? MC_COLUMN_CONSTANT
                                             : MC_COLUMN_AS_READ;
    const size_t position = table->columns.positions[index];
    const mc_span heading = mc_heading_at(&table->columns, position);
    if (*verdict != MC_COLUMN_AS_READ || column.has_fraction || column.least < 0 ||
        mc_is_axis_heading(heading))
        return MC_OK;
    const bool headed = mc_is_id_heading(heading);
    const bool counts_rows = column.starts <= files && !column.starts_high;
    if (counts_rows && (headed || column.filled >= FEWEST_COUNTED)) {
        *verdict = MC_COLUMN_ID;
        return MC_OK;
    }
    if (!headed && (position > 0 || column.filled < FEWEST_SHUFFLED || may_be_years(&column)))
        return MC_OK;
    size_t distinct;
    MC_TRY(count_distinct(table->values, index, &distinct, context));
    if (headed && mc_looks_like_id(distinct, column.filled))
        *verdict = MC_COLUMN_ID;
    else if (!headed && distinct == column.filled)
        *verdict = is_numbering(&column) ? MC_COLUMN_ID : MC_COLUMN_PERHAPS_KEY;
    return MC_OK;
}

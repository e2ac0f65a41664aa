/* Columns that prove, once all the rows are read, to name the rows rather than describe them. */
#include "io/table/column_list.h"
#include "io/table/screen/screen.h"
#include "io/text/cell.h"

#include <math.h>

static mc_status find_repeat(const mc_names *names, bool *repeats, mc_context *context)
{
    MC_AUTO_INTERNER mc_interner seen = {0};
    uint32_t number;
    for (size_t i = 0; i < names->count && seen.count == i; i++)
        MC_TRY(mc_intern(&seen, names->text[i], strlen(names->text[i]), &number, context));
    *repeats = seen.count < names->count;
    return MC_OK;
}

/* What the numbers in a first column are like. */
typedef struct {
    size_t fractions;
    double largest; /* in size */
    size_t runs;    /* in which they rise, as the numbers of one file's rows do */
} numbering;

static numbering numbering_of(const gsl_matrix *values)
{
    numbering found = {0};
    for (size_t i = 0; i < values->size1; i++) {
        const double value = mc_row(values, i)[0];
        found.fractions += value > floor(value);
        found.largest = fmax(found.largest, fabs(value));
        found.runs += i == 0 || !(value > mc_row(values, i - 1)[0]);
    }
    return found;
}

mc_status mc_settle_item_column(mc_table *table, size_t files, const char *file,
                                mc_context *context)
{
    const mc_columns *columns = &table->columns;
    const gsl_matrix *values = table->values;
    bool repeats;
    MC_TRY(find_repeat(&table->row_names, &repeats, context));
    if (columns->count == 0 || columns->positions[0] != 0) {
        if (repeats)
            mc_note(context, "%s: left out column '" MC_ITEM_HEADING "' (no numbers)", file);
        return MC_OK;
    }
    const numbering numbers = numbering_of(values);
    const bool counts_rows = numbers.runs <= files && numbers.fractions == 0 &&
                             numbers.largest <= 2 * (double)values->size1;
    const char *reason = columns->count + columns->category_count == 1 ? "there are no others"
                         : 2 * numbers.fractions > values->size1
                             ? "most are fractions; -x leaves it out"
                         : repeats && !counts_rows ? "its values repeat; -x leaves it out"
                                                   : NULL;
    if (reason != NULL) {
        mc_note(context,
                "%s: column '" MC_ITEM_HEADING "' is read as numbers, not as names, for %s", file,
                reason);
        mc_names_clear(&table->row_names);
        return MC_OK;
    }
    if (!counts_rows)
        mc_note(context, "%s: left out column '" MC_ITEM_HEADING "' (names; -f can name it)", file);
    MC_AUTO mc_verdict *verdicts = mc_allocate(columns->file_width, sizeof *verdicts, context);
    if (verdicts == NULL)
        return MC_NO_MEMORY;
    verdicts[0] = MC_COLUMN_ID;
    return mc_apply_verdicts(table, verdicts, context);
}

bool mc_looks_like_id(size_t distinct, size_t cells)
{
    enum { FEWEST_ROWS = 4, FEWEST_FOR_NEARLY = 50 };
    return cells >= FEWEST_ROWS &&
           (distinct == cells || (cells >= FEWEST_FOR_NEARLY && 10 * distinct >= 9 * cells));
}

mc_status mc_settle_identifiers(mc_table *table, const char *file, mc_context *context)
{
    const mc_columns *columns = &table->columns;
    const size_t rows = table->values->size1;
    if (columns->category_count == 0)
        return MC_OK;
    MC_AUTO mc_verdict *verdicts = mc_allocate(columns->file_width, sizeof *verdicts, context);
    if (verdicts == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < columns->category_count; j++) {
        const mc_category *category = &columns->categories[j];
        const size_t levels = category->levels.count;
        const bool names = !category->named && category->position == 0 && levels == rows &&
                           columns->headings.count > 1 &&
                           mc_is_item_heading(mc_heading_at(columns, 0));
        const bool id = !names && mc_looks_like_id(levels, rows);
        if (id)
            mc_note(context,
                    "%s: column %s has %zu levels in %zu rows, so it looks like an id%s; give it "
                    "to --id or -x%s",
                    file, mc_name_column(&columns->headings, category->position).text, levels, rows,
                    category->named ? "" : " and is left out",
                    category->named ? " if it is one" : ", or name it in --categorical");
        if (names || (id && !category->named))
            verdicts[category->position] = MC_COLUMN_ID;
    }
    MC_TRY(mc_apply_verdicts(table, verdicts, context));
    if (columns->count + columns->category_count == 0)
        return mc_fail_at(context, (mc_location){file},
                          "there is no column to read but those that look like ids");
    return MC_OK;
}

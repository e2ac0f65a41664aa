/* Judging a category by its levels. A column is read as a category whenever its first rows leave
 * room for doubt, since the levels keep every spelling and the input cannot be read again. */
#include "io/table/column_list.h"
#include "io/table/screen/screen.h"
#include "io/text/cell.h"
#include "io/text/date.h"

#include <math.h>

typedef enum {
    GAP,
    NUMBER,
    AMOUNT,   /* a number with a sign beside it, or with thousands separators */
    QUANTITY, /* a number or an amount with a unit, such as 5 kg or $2M */
    DATE,
    OTHER_DATE,
    WORD,
    LEVEL_KINDS
} level_kind;

typedef struct {
    size_t levels[LEVEL_KINDS];  /* how many are of each kind */
    uint32_t first[LEVEL_KINDS]; /* the code of the first of those */
    size_t values;               /* the levels that are no gaps */
    size_t filled;               /* the rows that have one of those */
    bool has_point, has_comma;   /* in a number */
    mc_grouping grouping;
} census;

/* The one short word that follows a number or an amount, or an empty span. */
static mc_span unit_of(mc_span level)
{
    enum { LONGEST_UNIT = 10 };
    mc_span number = level;
    while (number.size > 0 && !mc_is_among(number.data[number.size - 1], "0123456789"))
        number.size--;
    const mc_span unit = mc_span_trim(mc_span_after(level, number.size));
    const bool fits = number.size > 0 && unit.size <= LONGEST_UNIT && !mc_span_has(unit, ' ') &&
                      (mc_cell_is_numeral(number) || mc_cell_is_amount(number));
    return fits ? unit : mc_span_of("");
}

static level_kind kind_of(mc_span level, bool tries_other_dates)
{
    double days;
    if (mc_date_read(level, &days))
        return isnan(days) ? GAP : DATE;
    const mc_cell cell = mc_cell_read(level);
    if (isfinite(cell.value))
        return NUMBER;
    if (cell.kind == MC_CELL_GROUPED || mc_cell_is_amount(level))
        return AMOUNT;
    if (tries_other_dates && mc_looks_like_date(level))
        return OTHER_DATE;
    return unit_of(level).size > 0 ? QUANTITY : WORD;
}

static void add_levels(census *found, level_kind kind, uint32_t first, size_t count)
{
    if (found->levels[kind] == 0 || first < found->first[kind])
        found->first[kind] = first;
    found->levels[kind] += count;
}

static mc_status take_census(const mc_table *table, size_t index, census *found,
                             mc_context *context)
{
    enum { TRIED_WORDS = 100 };
    enum { MOST_UNITS = 3 }; /* with more they are codes, such as the seats 12A to 12F */
    const mc_interner *levels = &table->columns.categories[index].levels;
    MC_AUTO_INTERNER mc_interner units = {0};
    MC_AUTO bool *is_gap = mc_allocate(levels->count, sizeof *is_gap, context);
    if (is_gap == NULL)
        return MC_NO_MEMORY;
    for (uint32_t code = 0, number; code < levels->count; code++) {
        const mc_span level = mc_interned_span(levels, code);
        /* Trying every spelling of a date is slow, and futile once the levels are plainly words. */
        const level_kind kind =
            kind_of(level, found->levels[WORD] < TRIED_WORDS + found->levels[OTHER_DATE]);
        add_levels(found, kind, code, 1);
        is_gap[code] = kind == GAP;
        if (kind == NUMBER) {
            found->has_point |= mc_span_has(level, '.');
            found->has_comma |= mc_span_has(level, ',');
            mc_grouping_add(&found->grouping, level, (mc_location){0});
        } else if (kind == QUANTITY) {
            const mc_span unit = unit_of(level);
            MC_TRY(mc_intern(&units, unit.data, unit.size, &number, context));
        }
    }
    if (units.count > MOST_UNITS) {
        add_levels(found, WORD, found->first[QUANTITY], found->levels[QUANTITY]);
        found->levels[QUANTITY] = 0;
    }
    found->values = levels->count - found->levels[GAP];
    for (size_t i = 0; i < table->values->size1; i++)
        found->filled += !is_gap[table->codes[i * table->columns.category_count + index]];
    return MC_OK;
}

/* True if the levels are numbers, and any commas in them can only be decimal. */
static bool are_plain_numbers(const census *found)
{
    return found->levels[NUMBER] == found->values &&
           (!found->has_comma || (!found->has_point && found->grouping.settled));
}

/* Where few rows are filled, that they are filled may be what matters. */
static bool are_ids(const census *found, size_t rows)
{
    enum { FEWEST_FILLED = 50 };
    return mc_looks_like_id(found->values, found->filled) &&
           (found->filled >= FEWEST_FILLED || 2 * found->filled > rows);
}

/* A few levels that recur, such as 1, 2 and 3+, make a good category however they are spelt. So do
 * codes of which many have letters. */
static bool are_spoilt_numbers(const census *found, size_t rows)
{
    enum { FEW_LEVELS = 12, FEW_WORDS = 2 };
    const size_t numbers = found->levels[NUMBER] + found->levels[AMOUNT] + found->levels[QUANTITY];
    const size_t words = found->values - numbers;
    if (numbers <= words || (found->values <= FEW_LEVELS && found->filled >= 2 * found->values))
        return false;
    return words <= mc_max(FEW_WORDS, numbers / 4) || are_ids(found, rows);
}

/* The code of the first level that is neither a gap nor of that kind, or else of the first of it.
 */
static uint32_t first_stray(const census *found, level_kind expected)
{
    uint32_t code = UINT32_MAX;
    for (level_kind kind = NUMBER; kind < LEVEL_KINDS; kind++)
        if (kind != expected && found->levels[kind] > 0 && found->first[kind] < code)
            code = found->first[kind];
    return code != UINT32_MAX ? code : found->first[expected];
}

static mc_status fail_level(const mc_table *table, size_t index, uint32_t code, const char *fault,
                            const char *file, mc_context *context)
{
    const mc_columns *columns = &table->columns;
    const mc_category *category = &columns->categories[index];
    size_t row = 0;
    while (table->codes[row * columns->category_count + index] != code)
        row++;
    return mc_fail_at(context, (mc_location){file},
                      "'%s' in column %s of item %zu %s, or name the column in --categorical or -x",
                      mc_excerpt_of(mc_interned_span(&category->levels, code)).text,
                      mc_name_column(&columns->headings, category->position).text, row + 1, fault);
}

static const char *number_fault(const census *found, uint32_t code, const mc_interner *levels)
{
    const level_kind kind = kind_of(mc_interned_span(levels, code), false);
    if (found->levels[NUMBER] == found->values)
        return "is among numbers whose commas may be decimal or group thousands; save them with "
               "points and no grouping";
    return kind == AMOUNT || kind == QUANTITY
               ? "is not a number, because of a sign, a unit or thousands separators; save plain "
                 "numbers"
               : "is not a number, but others there are; mend it or make it a gap";
}

/* The verdict on levels that are neither plain numbers nor dates. */
static mc_verdict judge_words(const census *found, const mc_category *category, size_t rows)
{
    if (category->levels.count == 1)
        return found->values == 0 ? MC_COLUMN_EMPTY : MC_COLUMN_CONSTANT;
    if (2 * (found->levels[DATE] + found->levels[OTHER_DATE]) > found->values)
        return MC_COLUMN_OTHER_DATES;
    if (are_ids(found, rows))
        return MC_COLUMN_ID;
    return category->basis == MC_FOR_TEXT && found->levels[NUMBER] + found->levels[AMOUNT] > 0
               ? MC_COLUMN_MIXED
               : MC_COLUMN_WORDS;
}

mc_status mc_judge_category(const mc_table *table, size_t index, const char *file,
                            mc_verdict *verdict, mc_context *context)
{
    const mc_category *category = &table->columns.categories[index];
    const size_t rows = table->values->size1;
    *verdict = MC_COLUMN_AS_READ;
    if (category->basis == MC_BY_OPTION)
        return MC_OK;
    census found = {0};
    MC_TRY(take_census(table, index, &found, context));
    const bool guessed = category->basis == MC_FOR_TEXT;
    const bool dates = found.levels[DATE] == found.values;
    const bool headed = mc_is_id_heading(mc_heading_at(&table->columns, category->position));
    if (guessed && headed && !dates && !category->named && are_ids(&found, rows)) {
        *verdict = MC_COLUMN_ID;
        return MC_OK;
    }
    if (found.values > 0 && (dates || (guessed && are_plain_numbers(&found)))) {
        *verdict = found.values == 1 && !category->named ? MC_COLUMN_CONSTANT
                   : dates                               ? MC_COLUMN_DATES
                                                         : MC_COLUMN_NUMBERS;
        return MC_OK;
    }
    *verdict = judge_words(&found, category, rows);
    if (mc_is_left_out(*verdict) && category->named)
        *verdict = *verdict == MC_COLUMN_OTHER_DATES ? MC_COLUMN_DATES_AS_WORDS : MC_COLUMN_WORDS;
    if (!guessed || (headed && are_ids(&found, rows)))
        return MC_OK;
    if (2 * found.levels[DATE] > found.values)
        return fail_level(table, index, first_stray(&found, DATE),
                          MC_DATE_FAULT ", but others there are; mend it or make it a gap", file,
                          context);
    if (!are_spoilt_numbers(&found, rows))
        return MC_OK;
    const uint32_t stray = first_stray(&found, NUMBER);
    return fail_level(table, index, stray, number_fault(&found, stray, &category->levels), file,
                      context);
}

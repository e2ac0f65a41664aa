/* Screening every column of a table as it comes, and saying what became of them. */
#include "io/table/column_list.h"
#include "io/table/screen/screen.h"

#include <stdio.h>

enum { MOST_NAMED = 5 };

/* The columns with one verdict, as in "columns 'a', 'b' and 3 more". */
typedef struct {
    size_t count;
    char text[MOST_NAMED * (sizeof(mc_column_name) + 2) + 48];
} column_phrase;

static column_phrase phrase_of(const mc_columns *columns, const mc_verdict *verdicts,
                               mc_verdict verdict)
{
    column_phrase phrase = {0};
    for (size_t i = 0; i < columns->file_width; i++)
        phrase.count += verdicts[i] == verdict;
    snprintf(phrase.text, sizeof phrase.text, "column%s", mc_plural(phrase.count));
    size_t size = strlen(phrase.text);
    for (size_t i = 0, named = 0; named < mc_min(phrase.count, MOST_NAMED); i++) {
        if (verdicts[i] != verdict)
            continue;
        snprintf(phrase.text + size, sizeof phrase.text - size, "%s %s", named++ > 0 ? "," : "",
                 mc_name_column(&columns->headings, i).text);
        size = strlen(phrase.text);
    }
    if (phrase.count > MOST_NAMED)
        snprintf(phrase.text + size, sizeof phrase.text - size, " and %zu more",
                 phrase.count - MOST_NAMED);
    return phrase;
}

static void note_verdicts(const mc_columns *columns, const mc_verdict *verdicts, const char *file,
                          const mc_context *context)
{
    static const struct {
        mc_verdict verdict;
        const char *verb, *reason;
    } notes[] = {
        {MC_COLUMN_WORDS, "read", "as categories"},
        {MC_COLUMN_MIXED, "read",
         "as categories, for words stand among the numbers; if those mean gaps, empty their cells"},
        {MC_COLUMN_DATES_AS_WORDS, "read",
         "as categories, for the dates are not ISO 8601; write them as 2024-03-01"},
        {MC_COLUMN_DATES, "read", "as dates, in days since 1970"},
        {MC_COLUMN_PERHAPS_KEY, "read",
         "as numbers, though no two are alike; if they are ids, give the column to --id or -x"},
        {MC_COLUMN_ID, "left out", "(ids; -f can name what to read)"},
        {MC_COLUMN_CONSTANT, "left out", "(constant)"},
        {MC_COLUMN_EMPTY, "left out", "(no values)"},
        {MC_COLUMN_OTHER_DATES, "left out",
         "(dates, but not ISO 8601); write them as 2024-03-01, or give --categorical"}};
    for (size_t i = 0; i < MC_COUNT(notes); i++) {
        const column_phrase phrase = phrase_of(columns, verdicts, notes[i].verdict);
        if (phrase.count > 0)
            mc_note(context, "%s: %s %s %s", file, notes[i].verb, phrase.text, notes[i].reason);
    }
}

static size_t count_inputs(const mc_columns *columns, const mc_verdict *verdicts)
{
    size_t count = columns->count + columns->category_count;
    for (size_t i = 0; i < columns->file_width; i++)
        count -= mc_is_left_out(verdicts[i]);
    return count;
}

/* If nothing else is left, numbers that count the rows are the axis of a series. */
static void spare_axis(const mc_columns *columns, mc_verdict *verdicts)
{
    for (size_t j = 0; j < columns->count; j++) {
        const size_t position = columns->positions[j];
        if (verdicts[position] == MC_COLUMN_ID &&
            !mc_is_id_heading(mc_heading_at(columns, position))) {
            verdicts[position] = MC_COLUMN_AS_READ;
            return;
        }
    }
}

mc_status mc_screen_automatically(mc_table *table, size_t files, const char *file,
                                  mc_context *context)
{
    mc_columns *columns = &table->columns;
    columns->automatic = true;
    MC_AUTO mc_verdict *verdicts = mc_allocate(columns->file_width, sizeof *verdicts, context);
    if (verdicts == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < columns->count && !columns->listed; j++) {
        MC_TRY(mc_check_cancelled(context));
        MC_TRY(mc_judge_numbers(table, j, files, &verdicts[columns->positions[j]], context));
    }
    for (size_t j = 0; j < columns->category_count; j++) {
        MC_TRY(mc_check_cancelled(context));
        MC_TRY(
            mc_judge_category(table, j, file, &verdicts[columns->categories[j].position], context));
    }
    if (count_inputs(columns, verdicts) == 0)
        spare_axis(columns, verdicts);
    note_verdicts(columns, verdicts, file, context);
    if (count_inputs(columns, verdicts) == 0)
        return mc_fail_at(context, (mc_location){file},
                          "no column is left to read: %s; -f can name what to read",
                          table->values->size1 == 1
                              ? "with one row, each is constant"
                              : "each is an id, constant, empty, or dates that are not ISO 8601");
    return mc_apply_verdicts(table, verdicts, context);
}

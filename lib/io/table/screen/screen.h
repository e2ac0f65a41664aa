/* Screening the columns of a dense table, once all its rows are read. Only then is it known that a
 * column is constant, differs in every row, or has nothing but dates. */
#ifndef MERCER_IO_SCREEN_H
#define MERCER_IO_SCREEN_H

#include "io/table/table.h"

/* What a column proves to be. */
typedef enum {
    MC_COLUMN_AS_READ,

    /* These stay as they were read, but are worth a note. */
    MC_COLUMN_WORDS,          /* a category that the user did not ask for */
    MC_COLUMN_MIXED,          /* such a category with numbers among its levels */
    MC_COLUMN_DATES_AS_WORDS, /* such a category of dates, which -f keeps */
    MC_COLUMN_PERHAPS_KEY,    /* numbers that could be ids or measurements */

    /* These were read as categories, and become numbers. */
    MC_COLUMN_NUMBERS,
    MC_COLUMN_DATES,

    /* These are left out. */
    MC_COLUMN_ID,
    MC_COLUMN_CONSTANT,
    MC_COLUMN_EMPTY,
    MC_COLUMN_OTHER_DATES, /* not spelt as ISO 8601 has it */
} mc_verdict;

static inline bool mc_becomes_numbers(mc_verdict verdict)
{
    return verdict == MC_COLUMN_NUMBERS || verdict == MC_COLUMN_DATES;
}

static inline bool mc_is_left_out(mc_verdict verdict)
{
    return verdict >= MC_COLUMN_ID;
}

/* Leaves out the categories that only identify the rows, or notes them. */
mc_status mc_settle_identifiers(mc_table *table, const char *file, mc_context *context);

/* Leaves out a first column headed as --names heads it, unless its numbers are unlike the names of
 * the rows of so many files. */
mc_status mc_settle_item_column(mc_table *table, size_t files, const char *file,
                                mc_context *context);

/* Screens a table that was read with options.automatic, and notes what it did. */
mc_status mc_screen_automatically(mc_table *table, size_t files, const char *file,
                                  mc_context *context);

/* The rest is shared by the files of this folder. */

/* True if all or nearly all of so many cells differ. */
bool mc_looks_like_id(size_t distinct, size_t cells);

/* True if the heading is one such as id, row, customer_id or OrderNo. */
bool mc_is_id_heading(mc_span heading);

/* True if it is one such as year or time_s, of a quantity that data are often laid out along. */
bool mc_is_axis_heading(mc_span heading);

/* The heading at a position, which is empty if there is no header. */
static inline mc_span mc_heading_at(const mc_columns *columns, size_t position)
{
    return mc_span_of(position < columns->headings.count ? columns->headings.text[position] : "");
}

/* The verdict on one column of numbers, in a table from so many files. */
mc_status mc_judge_numbers(const mc_table *table, size_t index, size_t files, mc_verdict *verdict,
                           mc_context *context);

/* The verdict on one category. It fails if the column is numbers or dates but for a few cells. */
mc_status mc_judge_category(const mc_table *table, size_t index, const char *file,
                            mc_verdict *verdict, mc_context *context);

/* Carries out the verdicts, of which there is one for each column of the file. Like any first
 * column of text that is left out, a category of ids there then names the rows. */
mc_status mc_apply_verdicts(mc_table *table, const mc_verdict *verdicts, mc_context *context);

#endif

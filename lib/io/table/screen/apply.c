/* Removing columns from a table, and turning categories into numbers. It works in place, in one
 * pass over the rows however many columns change. */
#include "io/table/screen/screen.h"
#include "io/text/cell.h"
#include "io/text/date.h"
#include "io/text/quote.h"

#include <stdlib.h>

/* Where a column of numbers is to come from. */
typedef struct {
    size_t position;      /* in the file */
    size_t index;         /* among the table's numbers, or among its categories */
    double *level_values; /* of a category; else NULL */
} origin;

typedef struct {
    origin *columns;
    size_t count;
} origin_list;

static void origins_clear(origin_list *origins)
{
    for (size_t j = 0; j < origins->count; j++)
        free(origins->columns[j].level_values);
    free(origins->columns);
}

static double *values_of_levels(const mc_interner *levels, mc_verdict verdict, mc_context *context)
{
    double *values = mc_allocate(levels->count, sizeof *values, context);
    for (uint32_t code = 0; values != NULL && code < levels->count; code++) {
        const mc_span level = mc_interned_span(levels, code);
        if (verdict == MC_COLUMN_DATES)
            mc_date_read(level, &values[code]);
        else
            values[code] = mc_cell_read(level).value;
    }
    return values;
}

static int compare_positions(const void *a, const void *b)
{
    return mc_compare_sizes(&((const origin *)a)->position, &((const origin *)b)->position);
}

static mc_status find_origins(const mc_columns *columns, const mc_verdict *verdicts,
                              origin_list *origins, mc_context *context)
{
    origins->columns =
        mc_allocate(columns->count + columns->category_count, sizeof(origin), context);
    if (origins->columns == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < columns->count; j++)
        if (!mc_is_left_out(verdicts[columns->positions[j]]))
            origins->columns[origins->count++] = (origin){columns->positions[j], j};
    for (size_t j = 0; j < columns->category_count; j++) {
        const mc_category *category = &columns->categories[j];
        if (!mc_becomes_numbers(verdicts[category->position]))
            continue;
        double *values = values_of_levels(&category->levels, verdicts[category->position], context);
        if (values == NULL)
            return MC_NO_MEMORY;
        origins->columns[origins->count++] = (origin){category->position, j, values};
    }
    qsort(origins->columns, origins->count, sizeof(origin), compare_positions);
    return MC_OK;
}

/* Makes room for rows of that width, and leaves the entries where they are. */
static mc_status make_room(gsl_matrix *values, size_t width, mc_context *context)
{
    MC_TRY(mc_require_memory((double)values->size1 * (double)(width * sizeof(double)),
                             "the table with its dates as numbers",
                             "use fewer rows or columns, or raise --memory", context));
    double *data = reallocarray(values->data, values->size1, width * sizeof *data);
    if (data == NULL)
        return mc_fail(context, MC_NO_MEMORY, "out of memory for %zu x %zu numbers", values->size1,
                       width);
    *values->block = (gsl_block){values->size1 * width, data};
    values->data = data;
    return MC_OK;
}

static mc_status rewrite_values(mc_table *table, const origin_list *origins, mc_context *context)
{
    gsl_matrix *values = table->values;
    const size_t rows = values->size1, width = origins->count;
    const bool widens = width > values->size2;
    MC_AUTO double *row = mc_allocate(width, sizeof *row, context);
    if (row == NULL)
        return MC_NO_MEMORY;
    if (widens)
        MC_TRY(make_room(values, width, context));
    for (size_t step = 0; step < rows; step++) {
        /* Rows that widen move towards the end, so the last must move first. */
        const size_t i = widens ? rows - 1 - step : step;
        const size_t first_code = i * table->columns.category_count;
        for (size_t j = 0; j < width; j++) {
            const origin *from = &origins->columns[j];
            row[j] = from->level_values != NULL
                         ? from->level_values[table->codes[first_code + from->index]]
                         : mc_row(values, i)[from->index];
        }
        memcpy(values->data + i * width, row, width * sizeof *row);
    }
    values->tda = values->size2 = width;
    return MC_OK;
}

/* The positions were allocated for every column of the file. */
static mc_status list_numbers(mc_columns *columns, const origin_list *origins,
                              const mc_verdict *verdicts, mc_context *context)
{
    columns->count = origins->count;
    for (size_t j = 0; j < origins->count; j++) {
        columns->positions[j] = origins->columns[j].position;
        if (verdicts[columns->positions[j]] != MC_COLUMN_DATES)
            continue;
        if (columns->dates == NULL)
            columns->dates = mc_allocate(columns->count, sizeof *columns->dates, context);
        if (columns->dates == NULL)
            return MC_NO_MEMORY;
        columns->dates[j] = true;
    }
    return MC_OK;
}

static mc_status name_rows_by_first_category(mc_table *table, mc_context *context)
{
    const mc_columns *columns = &table->columns;
    mc_names_clear(&table->row_names);
    for (size_t i = 0; i < table->values->size1; i++) {
        const mc_span name = mc_unguard_formula(mc_interned_span(
            &columns->categories[0].levels, table->codes[i * columns->category_count]));
        MC_TRY(mc_names_add(&table->row_names, name.data, name.size, context));
    }
    return MC_OK;
}

static bool stays_category(const mc_category *category, const mc_verdict *verdicts)
{
    const mc_verdict verdict = verdicts[category->position];
    return !mc_becomes_numbers(verdict) && !mc_is_left_out(verdict);
}

static void remove_categories(mc_table *table, const mc_verdict *verdicts)
{
    mc_columns *columns = &table->columns;
    const size_t count = columns->category_count;
    for (size_t i = 0, kept = 0; i < table->values->size1; i++)
        for (size_t j = 0; j < count; j++)
            if (stays_category(&columns->categories[j], verdicts))
                table->codes[kept++] = table->codes[i * count + j];
    columns->category_count = 0;
    for (size_t j = 0; j < count; j++)
        if (stays_category(&columns->categories[j], verdicts))
            columns->categories[columns->category_count++] = columns->categories[j];
        else
            mc_interner_clear(&columns->categories[j].levels);
    if (columns->category_count == 0)
        free(MC_TAKE(table->codes));
}

mc_status mc_apply_verdicts(mc_table *table, const mc_verdict *verdicts, mc_context *context)
{
    mc_columns *columns = &table->columns;
    MC_CLEANUP(origins_clear) origin_list origins = {0};
    MC_TRY(find_origins(columns, verdicts, &origins, context));
    bool changes = origins.count != columns->count;
    for (size_t j = 0; j < origins.count; j++)
        changes |= origins.columns[j].level_values != NULL;
    if (changes) {
        MC_TRY(rewrite_values(table, &origins, context));
        MC_TRY(list_numbers(columns, &origins, verdicts, context));
    }
    if (columns->category_count > 0 && columns->categories[0].position == 0 &&
        verdicts[0] == MC_COLUMN_ID)
        MC_TRY(name_rows_by_first_category(table, context));
    remove_categories(table, verdicts);
    return MC_OK;
}

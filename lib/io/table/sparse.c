/* Sparse rows: collecting their entries, choosing their columns, and making them dense. */
#include "io/table/column_list.h"
#include "io/table/rows.h"

#include <stdio.h>
#include <stdlib.h>

void mc_sparse_rows_clear(mc_sparse_rows *sparse)
{
    free(sparse->starts);
    free(sparse->indices);
    free(sparse->values);
    *sparse = (mc_sparse_rows){0};
}

mc_status mc_rows_reserve_entries(mc_rows *rows, size_t more, mc_context *context)
{
    mc_sparse_rows *sparse = &rows->sparse;
    const size_t needed = rows->entries + more + 1;
    if (needed <= rows->entry_capacity && rows->count + 2 <= rows->capacity)
        return MC_OK;
    char what[MC_MESSAGE_SIZE];
    snprintf(what, sizeof what, "%s: a sparse table of at least %zu rows and %zu entries",
             rows->file, rows->count + 1, rows->entries);
    MC_TRY(mc_require_memory(
        (double)(needed * (sizeof(uint32_t) + sizeof(double)) + rows->count * sizeof(size_t)), what,
        "use fewer rows, or raise --memory", context));
    size_t capacity = rows->entry_capacity;
    MC_TRY(mc_reserve(&sparse->indices, &capacity, needed, sizeof(uint32_t), context));
    MC_TRY(mc_reserve(&sparse->values, &rows->entry_capacity, needed, sizeof(double), context));
    MC_TRY(mc_reserve(&sparse->starts, &rows->capacity, rows->count + 2, sizeof(size_t), context));
    sparse->starts[0] = 0;
    return MC_OK;
}

/* A position where ranges that are kept, or dropped, begin (1) or end (-1). */
typedef struct {
    size_t position;
    int kept, dropped;
} boundary;

typedef struct {
    boundary *all;
    size_t count, capacity;
} boundaries;

static void boundaries_clear(boundaries *found)
{
    free(found->all);
}

static mc_status add_range(boundaries *found, mc_index_range range, bool kept, mc_context *context)
{
    MC_TRY(mc_reserve(&found->all, &found->capacity, found->count + 2, sizeof(boundary), context));
    found->all[found->count++] = (boundary){range.first, kept, !kept};
    found->all[found->count++] = (boundary){range.end, -kept, -!kept};
    return MC_OK;
}

static mc_status add_list(boundaries *found, const char *list, bool kept, size_t width,
                          mc_location location, mc_context *context)
{
    while (list != NULL) {
        mc_index_range range;
        MC_TRY(
            mc_find_range(mc_take_entry(&list), &(mc_names){0}, width, &range, location, context));
        MC_TRY(add_range(found, range, kept, context));
    }
    return MC_OK;
}

/* Sets the runs of columns that the options choose, by a sweep over the ends of their ranges. */
mc_status mc_sparse_choose_columns(mc_table_input *input, size_t width, mc_context *context)
{
    mc_columns *columns = &input->columns;
    const mc_location location = mc_source_location(input->source);
    MC_CLEANUP(boundaries_clear) boundaries found = {0};
    columns->file_width = width;
    columns->listed = input->options.keep != NULL;
    MC_TRY(add_list(&found, columns->listed ? input->options.keep : "1-", true, width, location,
                    context));
    MC_TRY(add_list(&found, input->options.drop, false, width, location, context));
    for (size_t i = 0; i < mc_reserved_count(columns); i++)
        MC_TRY(add_range(&found, (mc_index_range){columns->reserved[i], columns->reserved[i] + 1},
                         false, context));
    columns->runs = mc_allocate(found.count, sizeof *columns->runs, context);
    if (columns->runs == NULL || found.all == NULL)
        return MC_NO_MEMORY;
    qsort(found.all, found.count, sizeof *found.all, mc_compare_sizes);
    columns->label = width;
    boundary depth = {0};
    for (size_t i = 0; i <= found.count; i++) {
        const boundary next = i < found.count ? found.all[i] : (boundary){width};
        if (next.position > depth.position && depth.kept > 0 && depth.dropped == 0) {
            columns->runs[columns->run_count++] =
                (mc_column_run){depth.position, next.position, columns->count};
            columns->count += next.position - depth.position;
        } else if (next.position > depth.position) {
            columns->label = next.position - 1;
        }
        depth = (boundary){next.position, depth.kept + next.kept, depth.dropped + next.dropped};
    }
    return columns->count > 0
               ? MC_OK
               : mc_fail_at(context, location, "there is no column of numbers to read");
}

/* True if each row has its own number at index 0. */
static bool has_serials(const mc_rows *rows)
{
    const mc_sparse_rows *sparse = &rows->sparse;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t first = sparse->starts[i];
        if (first == sparse->starts[i + 1] || sparse->indices[first] != 0 ||
            sparse->values[first] != (double)(i + 1))
            return false;
    }
    return rows->count > 1;
}

static mc_status choose_columns(mc_table_input *input, const mc_rows *rows, bool has_zero,
                                size_t greatest, mc_context *context)
{
    const mc_location location = mc_source_location(input->source);
    if (greatest == 0 && !has_zero)
        return mc_fail_at(context, location, "no row has an entry of the form index:value");
    if (has_serials(rows) && input->options.keep == NULL && input->options.drop == NULL)
        mc_note(context,
                "%s: index 0 numbers the rows, as in a precomputed kernel, but is read as a "
                "feature; -x 1 leaves it out",
                location.file);
    input->columns.from_zero = has_zero;
    return mc_sparse_choose_columns(input, greatest + has_zero, context);
}

/* The index among the columns read of an index in the file, or MC_NO_FIELD if it is left out.
 * Columns beyond the training table's come last. */
static size_t renumber(size_t index, const mc_columns *columns, size_t width)
{
    if (index == 0 && !columns->from_zero)
        return columns->listed ? MC_NO_FIELD : width - 1;
    const size_t position = index - !columns->from_zero;
    if (position >= columns->file_width)
        return columns->listed ? MC_NO_FIELD : columns->count + position - columns->file_width;
    return columns->count == columns->file_width ? position : mc_column_index(columns, position);
}

static void renumber_rows(mc_rows *rows, const mc_columns *columns)
{
    mc_sparse_rows *sparse = &rows->sparse;
    size_t count = 0;
    for (size_t i = 0, first = 0; i < rows->count; i++) {
        const size_t end = sparse->starts[i + 1];
        const bool late = first < end && sparse->indices[first] == 0 && !columns->from_zero;
        const double late_value = late ? sparse->values[first++] : 0;
        for (; first < end + late; first++) {
            const double value = first < end ? sparse->values[first] : late_value;
            const size_t index =
                renumber(first < end ? sparse->indices[first] : 0, columns, sparse->width);
            if (index != MC_NO_FIELD && value != 0) {
                sparse->indices[count] = (uint32_t)index;
                sparse->values[count++] = value;
            }
        }
        first = end;
        sparse->starts[i + 1] = count;
    }
    rows->entries = count;
}

mc_status mc_sparse_finish(mc_table_input *input, mc_rows *rows, mc_context *context)
{
    mc_sparse_rows *sparse = &rows->sparse;
    MC_TRY(mc_rows_reserve_entries(rows, 0, context));
    bool has_zero = false;
    size_t greatest = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (sparse->starts[i] < sparse->starts[i + 1]) {
            has_zero |= sparse->indices[sparse->starts[i]] == 0;
            greatest = mc_max(greatest, sparse->indices[sparse->starts[i + 1] - 1]);
        }
    if (rows->count > 0 && input->training == NULL && input->columns.count == 0)
        MC_TRY(choose_columns(input, rows, has_zero, greatest, context));
    const mc_columns *columns = mc_defining_columns(input);
    const size_t width = mc_max(greatest + columns->from_zero, columns->file_width);
    /* Training rows that count from 0 need not have used index 0. It then comes last of all. */
    const bool late_zero = has_zero && !columns->from_zero;
    sparse->width =
        columns->count + (columns->listed ? 0 : width - columns->file_width + late_zero);
    if (late_zero)
        mc_note(context,
                "%s: index 0 is read as a feature that was 0 in every training row; if those count "
                "from 1 and these from 0, number them alike",
                rows->file);
    renumber_rows(rows, columns);
    return MC_OK;
}

mc_status mc_sparse_of_dense(mc_rows *rows, mc_context *context)
{
    MC_AUTO double *values = MC_TAKE(rows->values);
    const size_t count = rows->count, width = rows->sparse.width = rows->columns;
    rows->count = rows->capacity = rows->columns = 0;
    MC_TRY(mc_rows_reserve_entries(rows, 0, context));
    for (size_t i = 0; i < count; i++) {
        MC_TRY(mc_rows_reserve_entries(rows, width, context));
        for (size_t j = 0; j < width; j++)
            if (values[i * width + j] != 0)
                mc_rows_add_entry(rows, j, values[i * width + j]);
        mc_rows_end_entries(rows);
    }
    return MC_OK;
}

mc_status mc_table_densify(mc_table *table, mc_context *context)
{
    const mc_sparse_rows *sparse = &table->sparse;
    const size_t rows = table->values->size1, bits = table->bits.width;
    if (sparse->starts == NULL && bits == 0)
        return MC_OK;
    const size_t width = sparse->width + bits;
    MC_TRY(mc_columns_expand(&table->columns, context));
    char what[MC_MESSAGE_SIZE];
    snprintf(what, sizeof what, "sparse rows are held in full, and a table of %zu x %zu", rows,
             width);
    MC_TRY(mc_require_memory((double)rows * (double)width * sizeof(double), what,
                             "number the features without gaps, or raise --memory", context));
    gsl_matrix *values = mc_matrix_zeros(rows, width, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < rows; i++) {
        const mc_sparse_vector x = mc_sparse_row(sparse, i);
        for (size_t k = 0; k < x.count; k++)
            mc_row(values, i)[x.indices[k]] = x.values[k];
        for (size_t k = 0; k < bits; k++)
            mc_row(values, i)[k] = mc_bit_at(&table->bits, i, k);
    }
    gsl_matrix_free(table->values);
    table->values = values;
    mc_sparse_rows_clear(&table->sparse);
    free(table->bits.words);
    table->bits = (mc_bit_rows){0};
    return MC_OK;
}

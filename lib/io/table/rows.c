#include "io/table/rows.h"

#include "io/text/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPARED_ROWS = 16, WORTH_COUNTING = 1 << 21 };

void mc_rows_clear(mc_rows *rows)
{
    free(rows->values);
    free(rows->codes);
    free(rows->bits.words);
    mc_sparse_rows_clear(&rows->sparse);
    mc_names_clear(&rows->names);
    *rows = (mc_rows){0};
}

mc_status mc_rows_number_unnamed(mc_rows *rows, mc_context *context)
{
    while (rows->names.count < rows->count)
        MC_TRY(mc_names_add_format(&rows->names, context, "%zu",
                                   rows->before + rows->names.count + 1));
    return MC_OK;
}

static size_t row_bytes(const mc_rows *rows)
{
    return rows->columns * sizeof *rows->values + rows->categories * sizeof *rows->codes +
           mc_word_count(&rows->bits) * sizeof *rows->bits.words;
}

/* A corner of zeros or of one constant is symmetric too, but is no evidence of a square matrix. */
static bool looks_symmetric(const mc_rows *rows)
{
    const size_t size = mc_min(rows->count, COMPARED_ROWS), stride = rows->columns;
    bool varies = false;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++) {
            const double below = rows->values[i * stride + j], above = rows->values[j * stride + i];
            if (fabs(below - above) > 1e-6 * fabs(below))
                return false;
            varies |= below != rows->values[i * stride + i];
        }
    return varies;
}

static mc_status require_memory(const mc_rows *rows, size_t count, bool square, mc_context *context)
{
    char what[MC_MESSAGE_SIZE];
    const bool data = rows->role == MC_DATA_TABLE;
    snprintf(what, sizeof what, "%s: a %s of %s%zu x %zu", rows->file, data ? "table" : "matrix",
             square ? "" : "at least ", count, rows->columns + rows->categories + rows->bits.width);
    return mc_require_memory((double)count * (double)row_bytes(rows), what,
                             data ? "use fewer rows or columns, or raise --memory"
                                  : "make the kernel with -z, or raise --memory",
                             context);
}

/* A fresh allocation gets huge pages. Otherwise realloc is better, since it moves a large array
 * without copying it. */
static mc_status resize(mc_rows *rows, size_t capacity, bool fresh, mc_context *context)
{
    if (rows->categories > 0) {
        uint32_t *codes = reallocarray(rows->codes, capacity, rows->categories * sizeof *codes);
        if (codes == NULL)
            return mc_fail(context, MC_NO_MEMORY, "%s: out of memory", rows->file);
        rows->codes = codes;
    }
    if (rows->bits.width > 0) {
        uint64_t *words = reallocarray(rows->bits.words, capacity, row_bytes(rows));
        if (words == NULL)
            return mc_fail(context, MC_NO_MEMORY, "%s: out of memory", rows->file);
        rows->bits.words = words;
    }
    const size_t row_size = mc_max(rows->columns * sizeof(double), 1);
    double *values = fresh ? mc_allocate_raw(capacity, row_size, context)
                           : reallocarray(rows->values, capacity, row_size);
    if (values == NULL)
        return mc_fail(context, MC_NO_MEMORY, "%s: out of memory for %zu x %zu numbers", rows->file,
                       capacity, rows->columns);
    if (fresh && rows->values != NULL) {
        memcpy(values, rows->values, rows->count * row_size);
        free(rows->values);
    }
    rows->values = values;
    rows->capacity = capacity;
    return MC_OK;
}

mc_status mc_rows_reserve(mc_rows *rows, size_t expected, mc_context *context)
{
    if (rows->count < rows->capacity)
        return MC_OK;
    /* A small table is read to its end, so that the caller can give its shape. */
    if (rows->role == MC_SQUARE_MATRIX && rows->count > rows->columns &&
        rows->count * rows->columns > WORTH_COUNTING)
        return mc_fail_at(context, (mc_location){.file = rows->file},
                          "the matrix is at least %zu x %zu, but a kernel matrix is square; if it "
                          "is a table of data, run kgram first",
                          rows->count, rows->columns);
    const size_t needed = rows->count + mc_min(expected, rows->limit - rows->count);
    if (rows->limit == SIZE_MAX && needed <= rows->columns &&
        (rows->role == MC_SQUARE_MATRIX ||
         (rows->role == MC_ANY_MATRIX && looks_symmetric(rows)))) {
        MC_TRY(require_memory(rows, rows->columns, true, context));
        return resize(rows, rows->columns, true, context);
    }
    MC_TRY(require_memory(rows, needed, needed == rows->columns, context));
    const size_t affordable = context->memory / row_bytes(rows);
    const size_t doubled = mc_min(2 * rows->capacity, mc_min(affordable, rows->limit));
    return resize(rows, mc_max(needed, doubled), rows->count == 0, context);
}

const char *mc_value_fault(double value, const mc_table_options *options)
{
    if (isnan(value) && !options->allow_missing)
        return options->role == MC_DATA_TABLE ? "is a missing value; --missing mean or --missing "
                                                "zero fills such gaps, or -x leaves the column out"
                                              : "is a missing value";
    if (isinf(value))
        return "is infinite, or too large for a double";
    return value < 0 && options->negative_error != NULL ? "is negative: " : NULL;
}

mc_status mc_fail_value(double value, const char *what, const mc_table_options *options,
                        mc_location location, mc_context *context)
{
    char number[MC_NUMBER_SIZE + 2];
    snprintf(number, sizeof number, "'%s'", mc_format_number(value, 0).text);
    return mc_fail_at(context, location, "%s %s%s", what != NULL ? what : number,
                      mc_value_fault(value, options),
                      isfinite(value) ? options->negative_error : "");
}

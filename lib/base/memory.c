#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *mc_take_variable(void *variable)
{
    void *value;
    memcpy(&value, variable, sizeof value);
    memset(variable, 0, sizeof value);
    return value;
}

void mc_free_variable(void *variable)
{
    free(mc_take_variable(variable));
}

void mc_free_matrix_variable(gsl_matrix **variable)
{
    gsl_matrix_free(*variable);
}

static void *out_of_memory(double bytes, mc_context *context)
{
    mc_fail(context, MC_NO_MEMORY, "out of memory: cannot allocate %s", mc_format_size(bytes).text);
    return NULL;
}

void *mc_allocate(size_t count, size_t size, mc_context *context)
{
    void *array = calloc(mc_max(count, 1), mc_max(size, 1));
    return array != NULL ? array : out_of_memory((double)count * (double)size, context);
}

void *mc_allocate_raw(size_t count, size_t size, mc_context *context)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return out_of_memory((double)count * (double)size, context);
    const size_t alignment = bytes >= 2 * (size_t)MC_HUGE_PAGE ? MC_HUGE_PAGE : MC_CACHE_LINE;
    void *array;
    if (posix_memalign(&array, alignment, mc_max(bytes, 1)) != 0)
        return out_of_memory((double)bytes, context);
    if (alignment == MC_HUGE_PAGE)
        madvise(array, bytes, MADV_HUGEPAGE);
    return array;
}

void *mc_duplicate(const void *array, size_t count, size_t size, mc_context *context)
{
    void *copy = mc_allocate_raw(count, size, context);
    if (copy != NULL && count > 0)
        memcpy(copy, array, count * size);
    return copy;
}

char *mc_duplicate_text(const char *text, mc_context *context)
{
    return mc_duplicate(text, strlen(text) + 1, 1, context);
}

mc_status mc_reserve(void *address_of_array, size_t *capacity, size_t needed, size_t size,
                     mc_context *context)
{
    if (needed <= *capacity)
        return MC_OK;
    const size_t count = mc_max(needed, mc_max(16, 2 * *capacity));
    void *array;
    memcpy(&array, address_of_array, sizeof array);
    array = reallocarray(array, count, size);
    if (array == NULL) {
        out_of_memory((double)count * (double)size, context);
        return MC_NO_MEMORY;
    }
    memcpy(address_of_array, &array, sizeof array);
    *capacity = count;
    return MC_OK;
}

gsl_matrix *mc_matrix_adopt(double *values, size_t rows, size_t columns, mc_context *context)
{
    gsl_block *block = mc_allocate(1, sizeof *block, context);
    gsl_matrix *matrix = mc_allocate(1, sizeof *matrix, context);
    if (block == NULL || matrix == NULL) {
        free(values);
        free(block);
        free(matrix);
        return NULL;
    }
    *block = (gsl_block){.size = rows * columns, .data = values};
    *matrix = mc_view(values, rows, columns);
    matrix->block = block;
    matrix->owner = 1;
    return matrix;
}

gsl_matrix *mc_matrix_new(size_t rows, size_t columns, mc_context *context)
{
    size_t count;
    if (__builtin_mul_overflow(rows, columns, &count))
        return out_of_memory((double)rows * (double)columns * sizeof(double), context);
    double *values = mc_allocate_raw(count, sizeof *values, context);
    return values != NULL ? mc_matrix_adopt(values, rows, columns, context) : NULL;
}

gsl_matrix *mc_matrix_zeros(size_t rows, size_t columns, mc_context *context)
{
    gsl_matrix *matrix = mc_matrix_new(rows, columns, context);
    if (matrix != NULL)
        gsl_matrix_set_zero(matrix);
    return matrix;
}

mc_status mc_check_layout(const gsl_matrix *matrix, mc_context *context)
{
    if (matrix->size1 < 2 || matrix->tda >= matrix->size2)
        return MC_OK;
    return mc_fail(
        context, MC_BAD_USAGE,
        "the matrix has %zu columns but a tda of %zu, so its rows overlap; store it row by row",
        matrix->size2, matrix->tda);
}

gsl_matrix *mc_matrix_copy(const gsl_matrix *matrix, mc_context *context)
{
    gsl_matrix *copy = mc_matrix_new(matrix->size1, matrix->size2, context);
    for (size_t i = 0; copy != NULL && i < matrix->size1; i++)
        memcpy(mc_row(copy, i), mc_row(matrix, i), matrix->size2 * sizeof(double));
    return copy;
}

mc_status mc_mapping_new(mc_mapping *mapping, size_t size, mc_context *context)
{
    const size_t whole = mc_parts(size, MC_HUGE_PAGE) * MC_HUGE_PAGE;
    char *wider = mmap(NULL, whole + MC_HUGE_PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wider == MAP_FAILED) {
        out_of_memory((double)size, context);
        return MC_NO_MEMORY;
    }
    /* A huge page begins at a multiple of its size. */
    const size_t before = -(uintptr_t)wider % MC_HUGE_PAGE;
    if (before > 0)
        munmap(wider, before);
    munmap(wider + before + whole, MC_HUGE_PAGE - before);
    *mapping = (mc_mapping){wider + before, whole};
    madvise(mapping->bytes, whole, MADV_HUGEPAGE);
    return MC_OK;
}

mc_mapping mc_mapping_take(mc_mapping *mapping)
{
    return (mc_mapping){MC_TAKE(mapping->bytes), mapping->size};
}

void mc_mapping_clear(mc_mapping *mapping)
{
    if (mapping->bytes != NULL)
        munmap(MC_TAKE(mapping->bytes), mapping->size);
}

void mc_growing_clear(mc_growing_matrix *matrix)
{
    free(MC_TAKE(matrix->values));
}

mc_status mc_growing_append(mc_growing_matrix *matrix, const gsl_matrix *band, mc_context *context)
{
    matrix->columns = band->size2;
    MC_TRY(mc_reserve(&matrix->values, &matrix->capacity,
                      (matrix->rows + band->size1) * band->size2, sizeof(double), context));
    for (size_t i = 0; i < band->size1; i++)
        memcpy(matrix->values + matrix->rows++ * band->size2, mc_row(band, i),
               band->size2 * sizeof(double));
    return MC_OK;
}

mc_size_text mc_format_size(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < MC_COUNT(units); unit++)
        bytes /= 1000;
    mc_size_text size;
    snprintf(size.text, sizeof size.text, "%.3g %s", bytes, units[unit]);
    return size;
}

mc_status mc_require_memory(double bytes, const char *what, const char *remedy, mc_context *context)
{
    if (bytes <= (double)context->memory)
        return MC_OK;
    return mc_fail(context, MC_NO_MEMORY, "%s needs %s, over the memory budget of %s; %s", what,
                   mc_format_size(bytes).text, mc_format_size((double)context->memory).text,
                   remedy);
}

mc_reservation mc_budget_reserve(double bytes, mc_context *context)
{
    const size_t taken = bytes < (double)context->memory ? (size_t)bytes : context->memory;
    context->memory -= taken;
    return (mc_reservation){context, taken};
}

void mc_budget_release(mc_reservation *reservation)
{
    if (reservation->context != NULL)
        reservation->context->memory += reservation->bytes;
    *reservation = (mc_reservation){0};
}

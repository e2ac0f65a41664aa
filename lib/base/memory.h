/* Allocation that reports failure through the context, and the memory budget. */
#ifndef MERCER_BASE_MEMORY_H
#define MERCER_BASE_MEMORY_H

#include "base/error.h"

#include <gsl/gsl_matrix.h>
#include <stdbool.h>

/* A variable declared with one of these is freed when it goes out of scope. MC_TAKE gives its
 * value away and leaves NULL behind. */
#define MC_CLEANUP(function) __attribute__((cleanup(function)))
#define MC_AUTO MC_CLEANUP(mc_free_variable)
#define MC_AUTO_MATRIX MC_CLEANUP(mc_free_matrix_variable)
#define MC_TAKE(variable) ((__typeof__(variable))mc_take_variable(&(variable)))

void mc_free_variable(void *variable);
void mc_free_matrix_variable(gsl_matrix **variable);
void *mc_take_variable(void *variable);

#define MC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* An array of zeros, to be freed with free. A count of 0 is allowed. */
void *mc_allocate(size_t count, size_t size, mc_context *context);

/* The same, not cleared. A large array asks for huge pages. */
void *mc_allocate_raw(size_t count, size_t size, mc_context *context);

/* A copy of an array. */
void *mc_duplicate(const void *array, size_t count, size_t size, mc_context *context);

/* A copy of a string. */
char *mc_duplicate_text(const char *text, mc_context *context);

/* Grows the array whose pointer is at the given address to a capacity of at least needed elements,
 * by doubling. On failure the array is as it was. */
mc_status mc_reserve(void *address_of_array, size_t *capacity, size_t needed, size_t size,
                     mc_context *context);

/* A matrix, to be freed with gsl_matrix_free. Either size may be 0. The first is not cleared. */
gsl_matrix *mc_matrix_new(size_t rows, size_t columns, mc_context *context);
gsl_matrix *mc_matrix_zeros(size_t rows, size_t columns, mc_context *context);
gsl_matrix *mc_matrix_copy(const gsl_matrix *matrix, mc_context *context);

/* Fails unless a caller's matrix has its rows one after another, as GSL lays them out. */
mc_status mc_check_layout(const gsl_matrix *matrix, mc_context *context);

/* Wraps an array from malloc as a matrix, which owns it from then on, even on failure. */
gsl_matrix *mc_matrix_adopt(double *values, size_t rows, size_t columns, mc_context *context);

/* A region from mmap: a read-only file, or anonymous pages. All zeros is no mapping, which is what
 * mc_mapping_take leaves behind. */
typedef struct {
    char *bytes;
    size_t size;
} mc_mapping;

enum { MC_CACHE_LINE = 64, MC_HUGE_PAGE = 2 << 20 };

/* Maps anonymous pages. Unlike memory from malloc they are never reused, so they may be given to a
 * pipe with vmsplice. The size is rounded up to whole huge pages. */
mc_status mc_mapping_new(mc_mapping *mapping, size_t size, mc_context *context);
mc_mapping mc_mapping_take(mc_mapping *mapping);
void mc_mapping_clear(mc_mapping *mapping);

/* A matrix that grows by bands of rows. All zeros is an empty one. */
typedef struct {
    double *values;
    size_t rows, columns, capacity;
} mc_growing_matrix;

#define MC_AUTO_GROWING MC_CLEANUP(mc_growing_clear)
void mc_growing_clear(mc_growing_matrix *matrix);
mc_status mc_growing_append(mc_growing_matrix *matrix, const gsl_matrix *band, mc_context *context);

static inline double *mc_row(const gsl_matrix *matrix, size_t row)
{
    return matrix->data + row * matrix->tda;
}

static inline bool mc_has_shape(const gsl_matrix *matrix, size_t rows, size_t columns)
{
    return matrix != NULL && matrix->size1 == rows && matrix->size2 == columns;
}

/* Views that, unlike GSL's, may be empty. */
static inline gsl_matrix mc_view(double *values, size_t rows, size_t columns)
{
    return (gsl_matrix){.size1 = rows, .size2 = columns, .tda = columns, .data = values};
}

static inline gsl_matrix mc_part(const gsl_matrix *matrix, size_t row, size_t column, size_t rows,
                                 size_t columns)
{
    return (gsl_matrix){
        .size1 = rows, .size2 = columns, .tda = matrix->tda, .data = mc_row(matrix, row) + column};
}

static inline size_t mc_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t mc_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* For qsort and bsearch on size_t. */
static inline int mc_compare_sizes(const void *first, const void *second)
{
    const size_t a = *(const size_t *)first, b = *(const size_t *)second;
    return (a > b) - (a < b);
}

/* How many parts of the given size it takes to cover count. */
static inline size_t mc_parts(size_t count, size_t size)
{
    return count / size + (count % size != 0);
}

/* A size for people, such as "26.9 GB". */
typedef struct {
    char text[32];
} mc_size_text;
mc_size_text mc_format_size(double bytes);

/* Bytes that are taken out of a context's budget until they are released. All zeros is none. */
typedef struct {
    mc_context *context;
    size_t bytes;
} mc_reservation;

mc_reservation mc_budget_reserve(double bytes, mc_context *context);
void mc_budget_release(mc_reservation *reservation);
#define MC_AUTO_RESERVATION MC_CLEANUP(mc_budget_release) __attribute__((unused))

/* Fails with "WHAT needs SIZE, over the memory budget of SIZE; REMEDY" unless the bytes fit. */
mc_status mc_require_memory(double bytes, const char *what, const char *remedy,
                            mc_context *context);

#endif

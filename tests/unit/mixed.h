/* Random tables of categories, numbers and gaps, both as matrices and as text. */
#ifndef MERCER_TESTS_MIXED_H
#define MERCER_TESTS_MIXED_H

#include "items/vector/scaled/scales.h"
#include "unit/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = 3 };

/* The categories come first. Only the last columns of numbers have gaps. */
typedef struct {
    size_t categories, numbers, with_gaps;
} table_shape;

/* The numbers are skewed, so their ranks are unlike them, and those of the first column have ties.
 * The third row repeats the first. */
static inline gsl_matrix *random_cells(table_shape shape, size_t rows, size_t levels)
{
    const size_t width = shape.categories + shape.numbers;
    gsl_matrix *cells = random_matrix(rows, width, 0, 1);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < width; j++) {
            double *cell = mc_row(cells, i) + j;
            if (i == 2)
                *cell = cells->data[j];
            else if (j < shape.categories)
                *cell = floor(*cell * (double)levels);
            else if (j + shape.with_gaps >= width && (i + j) % 5 == 0)
                *cell = NAN;
            else
                *cell = j == shape.categories ? floor(8 * *cell * *cell) / 3 : exp(2 * *cell) / 3;
        }
    return cells;
}

/* With a header. The caller frees it. */
static inline char *text_of_cells(const gsl_matrix *cells, size_t categories)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(stream);
    for (size_t j = 0; j < cells->size2; j++)
        fprintf(stream, "c%zu%c", j + 1, j + 1 < cells->size2 ? ',' : '\n');
    for (size_t i = 0; i < cells->size1; i++)
        for (size_t j = 0; j < cells->size2; j++) {
            const double cell = mc_row(cells, i)[j];
            if (isnan(cell))
                fputs("NA", stream);
            else
                fprintf(stream, "%s%.17g", j < categories ? "level" : "", cell);
            fputc(j + 1 < cells->size2 ? ',' : '\n', stream);
        }
    ck_assert_int_eq(fclose(stream), 0);
    return text;
}

static inline mc_kernel *kernel_on_cells(mc_choice choice, const gsl_matrix *cells,
                                         size_t categories)
{
    MC_AUTO char *text = text_of_cells(cells, categories);
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    const mc_vector_options options = {choice, .header = MC_HEADER_PRESENT};
    const mc_vector_input input = {sizeof input, .categorical = "text"};
    mc_kernel *kernel = mc_vector_read_as(source, &options, &input, context);
    assert_made(kernel);
    return kernel;
}

#endif

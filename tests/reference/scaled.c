#include "reference/scaled.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_sort_vector.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { TERMS = 3, KNOTS = 17, MOST_COMPONENTS = 64, ROWS_A_COMPONENT = 8 };

/* Each matrix has a row for each of so many known items, and then one for each of the others. */
typedef struct {
    size_t known, categories, components;
    gsl_matrix *levels; /* with room for a category of gaps for each column of numbers */
    gsl_matrix *values, *ranks, *scores;
    double deviations[MOST_COMPONENTS]; /* of the principal components */
} items;

static double *cell(gsl_matrix *matrix, size_t row, size_t column)
{
    return gsl_matrix_ptr(matrix, row, column);
}

static items gather(reference_tables tables)
{
    const size_t known = tables.training->size1, count = known + tables.rows->size1;
    const size_t columns = tables.rows->size2, width = columns - tables.categories;
    const items all = {known,
                       tables.categories,
                       .levels = gsl_matrix_calloc(count, columns),
                       .values = gsl_matrix_calloc(count, width),
                       .ranks = gsl_matrix_calloc(count, width),
                       .scores = gsl_matrix_calloc(count, width)};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < columns; j++)
            *(j < all.categories ? cell(all.levels, i, j)
                                 : cell(all.values, i, j - all.categories)) =
                i < known ? gsl_matrix_get(tables.training, i, j)
                          : gsl_matrix_get(tables.rows, i - known, j);
    return all;
}

static void release(const items *all)
{
    gsl_matrix_free(all->levels);
    gsl_matrix_free(all->values);
    gsl_matrix_free(all->ranks);
    gsl_matrix_free(all->scores);
}

/* The known items' values in a column, in order and with the gaps last. The caller frees them. */
static gsl_vector *sorted_column(const items *all, size_t column, size_t *gaps)
{
    gsl_vector *sorted = gsl_vector_alloc(all->known);
    *gaps = 0;
    for (size_t i = 0; i < all->known; i++) {
        const double value = *cell(all->values, i, column);
        *gaps += isnan(value) != 0;
        sorted->data[i] = isnan(value) ? INFINITY : value;
    }
    gsl_sort_vector(sorted);
    return sorted;
}

/* A gap gets the upper median, and is a level of a new category if training had any there. */
static void fill_gaps(items *all, size_t column)
{
    size_t gaps = 0;
    gsl_vector *sorted = sorted_column(all, column, &gaps);
    for (size_t i = 0; i < all->values->size1; i++)
        if (isnan(*cell(all->values, i, column))) {
            *cell(all->values, i, column) = sorted->data[(all->known - gaps) / 2];
            *cell(all->levels, i, all->categories) = gaps > 0;
        }
    all->categories += gaps > 0;
    gsl_vector_free(sorted);
}

static void standardize(gsl_matrix *matrix, size_t known, size_t column)
{
    const double *first = cell(matrix, 0, column);
    const double mean = gsl_stats_mean(first, matrix->tda, known);
    const double deviation = gsl_stats_sd_with_fixed_mean(first, matrix->tda, known, mean);
    for (size_t i = 0; i < matrix->size1; i++)
        *cell(matrix, i, column) =
            deviation > 0 ? (*cell(matrix, i, column) - mean) / deviation : 0;
}

static double middle_rank(const gsl_vector *sorted, double value)
{
    double rank = 0;
    for (size_t i = 0; i < sorted->size; i++)
        rank += sorted->data[i] < value ? 1 : sorted->data[i] == value ? 0.5 : 0;
    return rank;
}

/* Ranks are exact at evenly spaced quantiles, linear between those, and constant beyond. */
static void find_ranks(const items *all, size_t column)
{
    gsl_vector *sorted = sorted_column(all, column, &(size_t){0});
    for (size_t i = 0; i < all->values->size1; i++) {
        const double value = *cell(all->values, i, column);
        double low = sorted->data[0], high = sorted->data[all->known - 1];
        for (size_t k = 0; k < KNOTS; k++) {
            const double knot = sorted->data[k * (all->known - 1) / (KNOTS - 1)];
            low = knot <= value ? fmax(low, knot) : low;
            high = knot >= value ? fmin(high, knot) : high;
        }
        const double fraction = high > low ? (value - low) / (high - low) : 0;
        *cell(all->ranks, i, column) =
            (1 - fraction) * middle_rank(sorted, low) + fraction * middle_rank(sorted, high);
    }
    gsl_vector_free(sorted);
}

/* GSL decomposes only tall matrices, so a wide table is decomposed as its transpose. */
static void find_components(items *all)
{
    const size_t known = all->known, width = all->values->size2, rank = GSL_MIN(known, width);
    const gsl_matrix rows = gsl_matrix_submatrix(all->values, 0, 0, known, width).matrix;
    gsl_matrix *left = gsl_matrix_alloc(GSL_MAX(known, width), rank);
    gsl_matrix *right = gsl_matrix_alloc(rank, rank);
    gsl_vector *singular = gsl_vector_alloc(rank), *workspace = gsl_vector_alloc(rank);
    (known < width ? gsl_matrix_transpose_memcpy : gsl_matrix_memcpy)(left, &rows);
    gsl_linalg_SV_decomp(left, right, singular, workspace);
    for (size_t k = 0; k < GSL_MIN(rank, MOST_COMPONENTS) && k * ROWS_A_COMPONENT < known &&
                       singular->data[k] > 3e-4 * singular->data[0];
         k++) {
        const gsl_vector axis = gsl_matrix_column(known < width ? left : right, k).vector;
        gsl_vector scores = gsl_matrix_column(all->scores, k).vector;
        all->deviations[all->components++] = singular->data[k] / sqrt((double)known);
        gsl_blas_dgemv(CblasNoTrans, 1 / all->deviations[k], all->values, &axis, 0, &scores);
    }
    gsl_matrix_free(left);
    gsl_matrix_free(right);
    gsl_vector_free(singular);
    gsl_vector_free(workspace);
}

/* Each column counts alike in each term, and all together make a distance of about 1. */
static gsl_matrix *first_scales(const items *all)
{
    const size_t width = all->values->size2, first = 1 + all->categories;
    const double share = 0.5 / (double)(width + all->categories);
    gsl_matrix *scales = gsl_matrix_alloc(TERMS, first + 2 * width);
    gsl_matrix_set_all(scales, share / 2);
    for (size_t k = 0; k < 2 * width; k++)
        *cell(scales, 0, first + k) = sqrt(share) / 2;
    const double mean = gsl_stats_mean(all->deviations, 1, all->components);
    for (size_t k = 0; k < all->components; k++)
        *cell(scales, 2, first + k) =
            sqrt(share * (double)width * all->deviations[k] / mean / (double)all->components);
    return scales;
}

/* The weighted number of the categories' 0/1 features in which an item and a known one differ. A
 * level that training lacks has no feature. */
static double mismatches(const items *all, const double *weights, size_t item, size_t other)
{
    double sum = 0;
    for (size_t c = 0; c < all->categories; c++) {
        const double level = *cell(all->levels, item, c);
        bool seen = false;
        for (size_t i = 0; i < all->known; i++)
            seen |= *cell(all->levels, i, c) == level;
        sum += level != *cell(all->levels, other, c) ? (1 + seen) * weights[c] : 0;
    }
    return sum;
}

typedef struct {
    size_t row, terms; /* its row of the scales, and the row at which any full metric begins */
    gsl_matrix *inputs, *ranks; /* there may be no ranks */
    size_t width;
    double power; /* of the differences that are summed */
} term;

static double distance(const items *all, const gsl_matrix *scales, const term *own, size_t item,
                       size_t other)
{
    const double *weights = gsl_matrix_const_ptr(scales, own->row, 0) + 1;
    const double *factors = weights + all->categories;
    const bool full = own->row == 0 && scales->size1 > own->terms;
    double sum = mismatches(all, weights, item, other);
    for (size_t j = 0; j < own->width; j++) {
        double difference = 0;
        for (size_t k = full ? 0 : j; k < (full ? own->width : j + 1); k++) {
            double part = factors[k] * (*cell(own->inputs, item, k) - *cell(own->inputs, other, k));
            if (own->ranks != NULL)
                part += factors[own->width + k] *
                        (*cell(own->ranks, item, k) - *cell(own->ranks, other, k));
            difference += full ? gsl_matrix_get(scales, own->terms + j, k) * part : part;
        }
        sum += pow(fabs(difference), own->power);
    }
    return sum;
}

gsl_matrix *reference_auto_kernel(reference_tables tables, const gsl_matrix *scales)
{
    items all = gather(tables);
    const size_t width = all.values->size2;
    for (size_t j = 0; j < width; j++) {
        fill_gaps(&all, j);
        find_ranks(&all, j);
        standardize(all.values, all.known, j);
        standardize(all.ranks, all.known, j);
    }
    if (width > 0)
        find_components(&all);
    gsl_matrix *first = first_scales(&all);
    scales = scales != NULL ? scales : first;
    const term terms[TERMS] = {{0, TERMS, all.values, all.ranks, width, 2},
                               {1, TERMS, all.values, all.ranks, width, 1},
                               {2, TERMS, all.scores, NULL, all.components, 2}};
    gsl_matrix *matrix = gsl_matrix_calloc(tables.rows->size1, all.known);
    double amplitudes = 0;
    for (size_t t = 0; t < TERMS; t++) {
        const double amplitude = gsl_matrix_get(scales, t, 0);
        amplitudes += amplitude;
        for (size_t i = 0; i < matrix->size1; i++)
            for (size_t j = 0; j < all.known; j++)
                *cell(matrix, i, j) +=
                    amplitude / (1 + distance(&all, scales, &terms[t], all.known + i, j));
    }
    gsl_matrix_scale(matrix, 1 / amplitudes);
    gsl_matrix_free(first);
    release(&all);
    return matrix;
}

gsl_matrix *reference_scaled_kernel(const char *name, const reference_parameters *given,
                                    reference_tables tables, const gsl_matrix *scales)
{
    const items all = gather(tables);
    const term only = {
        0, 1, all.values, NULL, all.values->size2, strcmp(name, "laplacian1") == 0 ? 1 : 2};
    gsl_matrix *matrix = gsl_matrix_alloc(tables.rows->size1, all.known);
    for (size_t i = 0; i < matrix->size1; i++)
        for (size_t j = 0; j < all.known; j++) {
            const double apart =
                pow(distance(&all, scales, &only, all.known + i, j), 1 / only.power);
            *cell(matrix, i, j) = reference_vector_kernel(name, given, &apart, &(double){0}, 1);
        }
    release(&all);
    return matrix;
}

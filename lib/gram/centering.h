/* Centring entries of a Gram matrix K, which gives H K H with H = I - 11'/n. */
#ifndef MERCER_GRAM_CENTERING_H
#define MERCER_GRAM_CENTERING_H

#include "kernel/core/kernel.h"

/* It borrows the means. */
typedef struct {
    const double *means; /* of K's rows; NULL leaves every entry as it is */
    double grand_mean;
} mc_centering;

/* The means may be NULL. */
mc_centering mc_centering_of(const double *means, size_t count);

/* Sets the means of a prepared training kernel's rows in one pass, with the same bits for any
 * number of threads, and *largest to its largest absolute entry. It fails if centring would
 * overflow. An mc_gram finds the same from one triangle. */
mc_status mc_centering_find(const mc_kernel *kernel, double *means, double *largest,
                            mc_context *context);

/* Fails if centring so many items, with entries up to the largest, would overflow. */
mc_status mc_check_centering_range(double largest, size_t size, mc_context *context);

static inline double mc_center_entry(mc_centering centering, double value, size_t row,
                                     size_t column)
{
    const double *means = centering.means;
    return means != NULL ? (value - means[column]) - (means[row] - centering.grand_mean) : value;
}

/* Centres the chosen columns of one row, which has the given mean and may be a new item's. */
void mc_center_row(mc_centering centering, double row_mean, mc_index columns, double *row);

/* Centres a tile of K. */
void mc_center_tile(mc_centering centering, mc_index rows, mc_index columns, gsl_matrix *tile);

#endif

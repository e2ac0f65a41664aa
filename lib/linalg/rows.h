/* Small operations on a matrix and on its rows, which are the vectors of all the solvers here. */
#ifndef MERCER_LINALG_ROWS_H
#define MERCER_LINALG_ROWS_H

#include "base/random.h"

/* The Euclidean length, even where its square is out of range. */
double mc_row_length(const gsl_matrix *matrix, size_t row);

double mc_sum_of_squares(const gsl_matrix *matrix);

/* Adds to each sum the weight times the squares in its column, one row after another. */
void mc_add_column_squares(const gsl_matrix *matrix, double weight, double *sums);

/* The largest absolute value of an entry, or 0 if there is none. */
double mc_largest_entry(const gsl_matrix *matrix);

/* The first row that holds a NaN or an infinity, or the number of rows if none does. */
size_t mc_first_nonfinite_row(const gsl_matrix *matrix);

/* Divides a matrix by a power of two, to a largest entry near 1, and gives the exponent. */
int mc_scale_to_unit(gsl_matrix *matrix);

/* Draws a row uniformly from the unit sphere. */
void mc_draw_unit_row(gsl_rng *generator, const gsl_matrix *matrix, size_t row);

/* True if so many values, a stride apart, all equal the first. */
bool mc_all_equal(const double *values, size_t stride, size_t count);

/* Subtracts from each value the mean of all. */
void mc_subtract_mean(double *values, size_t count);

/* Does that to each row. */
void mc_center_rows(gsl_matrix *rows);

/* Subtracts X B'B from the rows X, which removes their components along B if that is orthonormal.
 * It leaves X B' in the top left corner of overlaps. Either may have no rows. */
void mc_project_out(gsl_matrix *rows, const gsl_matrix *basis, const gsl_matrix *overlaps);

/* Replaces the rows by orthonormal ones whose span contains theirs, by Householder's QR. There must
 * be at least one, and no more than the columns. */
mc_status mc_orthonormalize_rows(gsl_matrix *rows, mc_context *context);

#define MC_SIGN_TIE 1e-9

/* The one rule that fixes the sign of an eigenvector: the factor, 1 or -1, that makes the entry of
 * largest size positive. Sizes within 1e-9 of the largest, relative to it, are a tie, which the
 * first of them wins. */
double mc_canonical_sign(const gsl_vector *vector);

#endif

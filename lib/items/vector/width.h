/* The width of a kernel on distances: given as sigma or gamma, or learnt from the data. */
#ifndef MERCER_ITEMS_VECTOR_WIDTH_H
#define MERCER_ITEMS_VECTOR_WIDTH_H

#include "items/vector/vector.h"

/* A kernel with a width lists sigma first, and gamma second if it has both. */
enum { MC_SIGMA, MC_GAMMA };

/* Refuses sigma and gamma together. */
mc_status mc_check_one_width(const double *parameters, mc_context *context);

/* The median of the distances above 0 between rows, or between a seeded sample of 2000 of them:
 * Manhattan for MC_ABSOLUTES, else Euclidean. It is 0 if there is none. */
mc_status mc_median_distance(const gsl_matrix *rows, mc_measure measure, double *median,
                             mc_context *context);

/* Unless it is given, sets sigma from the median distance, and says so in a note. */
mc_status mc_learn_sigma(mc_kernel *training, mc_context *context);

/* Unless a width is given, sets gamma to 1, so that it is a parameter that can be tuned. */
mc_status mc_default_gamma(mc_kernel *training, mc_context *context);

/* Gamma as given, else 1 / (2 sigma^2) or 1 / sigma. It is always finite. */
double mc_gamma_of_square(const double *parameters);
double mc_gamma_of_length(const double *parameters);

#endif

/* The kernels on vectors. A new one is declared here and listed in kinds.c. */
#ifndef MERCER_ITEMS_VECTOR_KERNELS_KINDS_H
#define MERCER_ITEMS_VECTOR_KERNELS_KINDS_H

#include "items/vector/vector.h"

extern const mc_vector_kind mc_linear, mc_cosine, mc_polynomial, mc_sigmoid, mc_tanimoto;
extern const mc_vector_kind mc_gaussian, mc_exponential, mc_laplacian, mc_laplacian1;
extern const mc_vector_kind mc_power_distance, mc_log_distance;
extern const mc_vector_kind mc_intersection, mc_chi_squared;
extern const mc_vector_kind mc_matern, mc_rational, mc_periodic;
extern const mc_vector_kind mc_anova, mc_bessel, mc_spline, mc_auto;
extern const mc_vector_kind mc_bilinear, mc_adaptive;

#endif

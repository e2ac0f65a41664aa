#include "items/vector/kernels/kinds.h"

const mc_formula *const mc_vector_formulas[] = {
    &mc_linear.formula,         &mc_polynomial.formula,
    &mc_gaussian.formula,       &mc_exponential.formula,
    &mc_laplacian.formula,      &mc_laplacian1.formula,
    &mc_power_distance.formula, &mc_log_distance.formula,
    &mc_intersection.formula,   &mc_chi_squared.formula,
    &mc_cosine.formula,         &mc_sigmoid.formula,
    &mc_bilinear.formula,       &mc_adaptive.formula,
    &mc_matern.formula,         &mc_rational.formula,
    &mc_periodic.formula,       &mc_anova.formula,
    &mc_bessel.formula,         &mc_spline.formula,
    &mc_auto.formula,           NULL,
};

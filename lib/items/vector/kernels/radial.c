/* Kernels that decay exponentially with the distance r or its square. */
#include "base/array.h"
#include "items/vector/kernels/kinds.h"
#include "items/vector/width.h"

#include <float.h>

enum { OFFSET = MC_GAMMA + 1 };

static void gaussian(double *values, size_t count, const double *parameters)
{
    mc_array_exp(values, count, -mc_gamma_of_square(parameters));
    mc_array_affine(values, count, 1, parameters[OFFSET]);
}

static void gaussian_single(float *values, size_t count, const double *parameters)
{
    mc_single_decay(values, count, mc_gamma_of_square(parameters));
    for (size_t i = 0; parameters[OFFSET] != 0 && i < count; i++)
        values[i] += (float)parameters[OFFSET];
}

/* The slope of exp(-gamma r^2) is below sqrt(gamma), and t exp(-t) is below 0.37. */
static double gaussian_single_error(const double *parameters, double shift, double share)
{
    return sqrt(mc_gamma_of_square(parameters)) * shift + 0.4 * share +
           FLT_EPSILON * (3 + fabs(parameters[OFFSET]));
}

static double gaussian_derivative(double measure, double value, const double *parameters, size_t by)
{
    if (by == OFFSET)
        return 1;
    const double by_gamma = -measure * (value - parameters[OFFSET]);
    return by == MC_GAMMA ? by_gamma
                          : -by_gamma * 2 * mc_gamma_of_square(parameters) / parameters[MC_SIGMA];
}

const mc_vector_kind mc_gaussian = {
    {"gaussian",
     "exp(-r^2 / (2 sigma^2)) + offset, or exp(-gamma r^2) + offset",
     {{"sigma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"gamma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"offset", 0, MC_ANY_NUMBER, MC_DIFFERENTIABLE}},
     "rbf"},
    MC_SQUARES,
    gaussian,
    gaussian_derivative,
    gaussian_single,
    gaussian_single_error,
    .check = mc_check_one_width,
    .learn = mc_learn_sigma,
    .cost = 2,
};

/* The exponent is then -1 at the median distance. */
static double exponential_sigma(double median)
{
    return sqrt(median / 2);
}

const mc_vector_kind mc_exponential = {
    {"exponential",
     "exp(-r / (2 sigma^2)) + offset, or exp(-gamma r) + offset",
     {{"sigma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"gamma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"offset", 0, MC_ANY_NUMBER, MC_DIFFERENTIABLE}}},
    MC_SQUARES,
    gaussian,
    gaussian_derivative,
    gaussian_single,
    .check = mc_check_one_width,
    .learn = mc_learn_sigma,
    .sigma_of = exponential_sigma,
    .takes_root = true,
    .cost = 3,
};

static void laplacian(double *values, size_t count, const double *parameters)
{
    mc_array_exp(values, count, -mc_gamma_of_length(parameters));
}

static void laplacian_single(float *values, size_t count, const double *parameters)
{
    mc_single_decay(values, count, mc_gamma_of_length(parameters));
}

static double laplacian_derivative(double distance, double value, const double *parameters,
                                   size_t by)
{
    const double sigma = parameters[MC_SIGMA];
    return by == MC_GAMMA ? -distance * value : distance * value / sigma / sigma;
}

const mc_vector_kind mc_laplacian1 = {
    {"laplacian1",
     "exp(-d / sigma), or exp(-gamma d), where d = sum |x_i - z_i|",
     {{"sigma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"gamma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE}}},
    MC_ABSOLUTES,
    laplacian,
    laplacian_derivative,
    laplacian_single,
    .check = mc_check_one_width,
    .learn = mc_learn_sigma,
    .cost = 2,
};

const mc_vector_kind mc_laplacian = {
    {"laplacian",
     "exp(-r / sigma), or exp(-gamma r)",
     {{"sigma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"gamma", NAN, MC_ABOVE_0, MC_DIFFERENTIABLE}}},
    MC_SQUARES,
    laplacian,
    laplacian_derivative,
    laplacian_single,
    .check = mc_check_one_width,
    .learn = mc_learn_sigma,
    .takes_root = true,
    .cost = 3,
};

/* Functions of the dot product. */
#include "base/array.h"
#include "items/vector/kernels/kinds.h"

#include <gsl/gsl_pow_int.h>

enum { OFFSET, GAMMA, DEGREE };

static void linear(double *values, size_t count, const double *parameters)
{
    mc_array_affine(values, count, 1, parameters[OFFSET]);
}

static mc_status linear_features(const mc_kernel *leaf, mc_features *features, mc_context *context)
{
    return mc_monomials(leaf, 1, leaf->parameters[OFFSET], 1, features, context);
}

static double linear_derivative(double product, double value, const double *parameters, size_t by)
{
    (void)product, (void)value, (void)parameters, (void)by;
    return 1;
}

const mc_vector_kind mc_linear = {
    {"linear", "<x,z> + offset", {{"offset", 0, MC_ANY_NUMBER, MC_DIFFERENTIABLE}}},
    MC_PRODUCTS,
    linear,
    linear_derivative,
    .features = linear_features,
    .is_linear = true,
};

const mc_vector_kind mc_cosine = {
    {"cosine", "<x,z> / (|x| |z|)"},
    MC_PRODUCTS,
    .features = linear_features,
    .is_linear = true,
    .normalized = true,
};

static void polynomial(double *values, size_t count, const double *parameters)
{
    mc_array_affine(values, count, parameters[GAMMA], parameters[OFFSET]);
    mc_array_power(values, count, parameters[DEGREE]);
}

static mc_status polynomial_features(const mc_kernel *leaf, mc_features *features,
                                     mc_context *context)
{
    const double *parameters = leaf->parameters;
    return mc_monomials(leaf, parameters[GAMMA], parameters[OFFSET], (size_t)parameters[DEGREE],
                        features, context);
}

static double polynomial_derivative(double product, double value, const double *parameters,
                                    size_t by)
{
    (void)value;
    const double base = parameters[GAMMA] * product + parameters[OFFSET];
    return parameters[DEGREE] * gsl_pow_int(base, (int)parameters[DEGREE] - 1) *
           (by == GAMMA ? product : 1);
}

const mc_vector_kind mc_polynomial = {
    {"poly",
     "(gamma <x,z> + offset)^degree",
     {{"offset", 1, MC_ANY_NUMBER, MC_DIFFERENTIABLE},
      {"gamma", 1, MC_ABOVE_0, MC_DIFFERENTIABLE},
      {"degree", 2, MC_WHOLE_FROM_1}}},
    MC_PRODUCTS,
    polynomial,
    polynomial_derivative,
    .features = polynomial_features,
    .cost = 1,
};

static void sigmoid(double *values, size_t count, const double *parameters)
{
    mc_array_affine(values, count, parameters[GAMMA], parameters[OFFSET]);
    mc_array_tanh(values, count);
}

static double sigmoid_derivative(double product, double value, const double *parameters, size_t by)
{
    (void)parameters;
    return (1 - value * value) * (by == GAMMA ? product : 1);
}

const mc_vector_kind mc_sigmoid = {
    {"sigmoid",
     "tanh(gamma <x,z> + offset)",
     {{"offset", 0, MC_ANY_NUMBER, MC_DIFFERENTIABLE},
      {"gamma", 1, MC_ABOVE_0, MC_DIFFERENTIABLE}}},
    MC_PRODUCTS,
    sigmoid,
    sigmoid_derivative,
    .cost = 10,
};

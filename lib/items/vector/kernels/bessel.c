/* kernlab's Bessel kernel: J_order(t) / t^order at t = gamma r, divided by its limit at 0. */
#include "base/array.h"
#include "items/vector/kernels/kinds.h"
#include "items/vector/width.h"

#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_sf_gamma.h>

enum { DEGREE = MC_GAMMA + 1, ORDER, MOST_ORDER = 100 };

/* Near 0 the quotient is 0 / 0 in floating point, but its power series converges at once. */
static double series(double t, double order)
{
    double sum = 1;
    double term = 1;
    for (int k = 1; fabs(term) > 1e-18; k++) {
        term *= -t * t / (4 * k * (k + order));
        sum += term;
    }
    return sum;
}

/* GSL divides by J of an order from -1/2 to 1/2, and where that is exactly 0 it gives NaN with no
 * error code. The next double is as good an argument. */
static double bessel_j(double t, double order)
{
    if (order == floor(order))
        return jn((int)order, t);
    const double value = gsl_sf_bessel_Jnu(order, t);
    return isfinite(value) ? value : gsl_sf_bessel_Jnu(order, nextafter(t, 0));
}

static double quotient(double t, double order)
{
    if (t * t <= 4 * (order + 1))
        return series(t, order);
    if (t > 1e15)
        return 0;
    return bessel_j(t, order) * exp(gsl_sf_lngamma(order + 1) + order * log(2 / t));
}

static void shape(double *values, size_t count, const double *parameters)
{
    const double gamma = mc_gamma_of_length(parameters);
    for (size_t i = 0; i < count; i++)
        values[i] = quotient(gamma * sqrt(values[i]), parameters[ORDER]);
    mc_array_power(values, count, parameters[DEGREE]);
}

static mc_status check(const double *parameters, mc_context *context)
{
    if (parameters[ORDER] > MOST_ORDER)
        return mc_fail(context, MC_BAD_USAGE, "--order must be at most %d", MOST_ORDER);
    return mc_check_one_width(parameters, context);
}

const mc_vector_kind mc_bessel = {
    {"bessel",
     "(order! (2 / t)^order J_order(t))^degree, where t = gamma r; gamma is 1, or 1 / sigma",
     {{"sigma", NAN, MC_ABOVE_0},
      {"gamma", NAN, MC_ABOVE_0},
      {"degree", 1, MC_WHOLE_FROM_1},
      {"order", 1, MC_FROM_0, .limit = MOST_ORDER}}},
    MC_SQUARES,
    shape,
    .check = check,
    .learn = mc_default_gamma,
    .cost = 100,
};

#include "reference/vector.h"

#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double distance(const double *x, const double *z, size_t size)
{
    double sum = 0;
    for (size_t k = 0; k < size; k++)
        sum += (x[k] - z[k]) * (x[k] - z[k]);
    return sqrt(sum);
}

static double dot(const double *x, const double *z, size_t size)
{
    double sum = 0;
    for (size_t k = 0; k < size; k++)
        sum += x[k] * z[k];
    return sum;
}

static double neighbor_distance(const reference_parameters *given, const double *x, size_t size)
{
    const gsl_matrix *rows = given->training;
    double *distances = calloc(rows->size1, sizeof *distances);
    if (distances == NULL)
        return NAN;
    for (size_t i = 0; i < rows->size1; i++)
        distances[i] = distance(x, gsl_matrix_const_ptr(rows, i, 0), size);
    gsl_sort(distances, 1, rows->size1);
    const double found = distances[distances[0] == 0 ? given->neighbors : given->neighbors - 1];
    free(distances);
    return found;
}

static double by_coordinate(const char *name, const reference_parameters *given, const double *x,
                            const double *z, size_t size)
{
    double manhattan = 0;
    double minima = 0;
    double chi = 0;
    double anova = 0;
    double spline = 1;
    double form = 0;
    for (size_t k = 0; k < size; k++) {
        const double m = fmin(x[k], z[k]);
        manhattan += fabs(x[k] - z[k]);
        minima += m;
        chi += x[k] + z[k] > 0 ? pow(x[k] - z[k], 2) / (x[k] + z[k]) : 0;
        anova += exp(-given->gamma * pow(x[k] - z[k], 2));
        spline *= 1 + x[k] * z[k] + x[k] * z[k] * m - (x[k] + z[k]) / 2 * m * m + pow(m, 3) / 3;
        if (given->bilinear != NULL)
            form += x[k] * dot(gsl_matrix_const_ptr(given->bilinear, k, 0), z, size);
    }
    if (strcmp(name, "laplacian1") == 0)
        return exp(given->sigma > 0 ? -manhattan / given->sigma : -given->gamma * manhattan);
    if (strcmp(name, "intersection") == 0)
        return minima;
    if (strcmp(name, "chi2") == 0)
        return exp(-given->gamma * chi);
    if (strcmp(name, "anova") == 0)
        return pow(anova, given->degree);
    if (strcmp(name, "spline") == 0)
        return spline;
    return strcmp(name, "bilinear") == 0 ? form : NAN;
}

static double by_distance(const char *name, const reference_parameters *given, double r)
{
    const double sigma = given->sigma;
    const double rate = sigma > 0 ? 1 / (2 * sigma * sigma) : given->gamma;
    if (strcmp(name, "gaussian") == 0)
        return exp(-rate * r * r) + given->offset;
    if (strcmp(name, "exponential") == 0)
        return exp(-rate * r) + given->offset;
    if (strcmp(name, "laplacian") == 0)
        return exp(sigma > 0 ? -r / sigma : -given->gamma * r);
    if (strcmp(name, "power") == 0)
        return -pow(r, given->degree);
    if (strcmp(name, "log") == 0)
        return -log(pow(r, given->degree) + 1);
    if (strcmp(name, "rational") == 0)
        return pow(1 + r * r / (2 * given->alpha * sigma * sigma), -given->alpha);
    if (strcmp(name, "periodic") == 0)
        return exp(-2 * pow(sin(M_PI * r / given->period) / sigma, 2));
    if (strcmp(name, "matern") == 0) {
        const double nu = given->nu;
        const double t = sqrt(2 * nu) * r / sigma;
        return r == 0 ? 1 : pow(2, 1 - nu) / tgamma(nu) * pow(t, nu) * gsl_sf_bessel_Knu(nu, t);
    }
    if (strcmp(name, "bessel") == 0) {
        const double order = given->order;
        const double t = given->gamma * r;
        return r == 0 ? 1
                      : pow(gsl_sf_bessel_Jnu(order, t) * pow(2 / t, order) * tgamma(order + 1),
                            given->degree);
    }
    return NAN;
}

double reference_vector_kernel(const char *name, const reference_parameters *given, const double *x,
                               const double *z, size_t size)
{
    const double product = dot(x, z, size);
    const double r = distance(x, z, size);
    if (strcmp(name, "linear") == 0)
        return product + given->offset;
    if (strcmp(name, "poly") == 0)
        return pow(given->gamma * product + given->offset, given->degree);
    if (strcmp(name, "sigmoid") == 0)
        return tanh(given->gamma * product + given->offset);
    if (strcmp(name, "cosine") == 0)
        return product / sqrt(dot(x, x, size) * dot(z, z, size));
    if (strcmp(name, "tanimoto") == 0)
        return product == 0 ? 0 : product / (dot(x, x, size) + dot(z, z, size) - product);
    if (strcmp(name, "adaptive") == 0)
        return exp(-r * r /
                   (neighbor_distance(given, x, size) * neighbor_distance(given, z, size)));
    const double value = by_distance(name, given, r);
    return isnan(value) ? by_coordinate(name, given, x, z, size) : value;
}

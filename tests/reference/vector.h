/* The kernels on vectors, straight from their definitions, one pair at a time. */
#ifndef MERCER_REFERENCE_VECTOR_H
#define MERCER_REFERENCE_VECTOR_H

#include <gsl/gsl_matrix.h>

typedef struct {
    double sigma, gamma, degree, offset, nu, alpha, period, order;
    size_t neighbors;
    const gsl_matrix *bilinear;
    const gsl_matrix *training; /* where the adaptive kernel looks for neighbours */
} reference_parameters;

/* Kernels with both widths use sigma, unless it is 0. An unknown name gives NaN. */
double reference_vector_kernel(const char *name, const reference_parameters *given, const double *x,
                               const double *z, size_t size);

#endif

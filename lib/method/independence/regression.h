/* Ridge regression of the rows of a factor on a kernel, in that kernel's eigenbasis, where trying a
 * penalty takes time in proportion to the rank.
 *
 * The model is that of tune/criterion.h: each row is a Gaussian process whose covariance is a
 * multiple of f K + I. So along an eigenvector of eigenvalue v, signal is to noise as f v is to 1.
 * With a ridge r, the residuals are R times a row, and R keeps r / (v + r) of that component. */
#ifndef MERCER_METHOD_INDEPENDENCE_REGRESSION_H
#define MERCER_METHOD_INDEPENDENCE_REGRESSION_H

#include "method/independence/basis.h"

typedef struct {
    double signal; /* f */
    double loss;   /* the negative log marginal likelihood of a row, less a constant */
} mc_signal_fit;

/* Finds the f of greatest marginal likelihood, from a factor's components and its sum of squares.
 * It is 0 for a factor of all zeros. */
mc_status mc_fit_signal(const mc_eigenbasis *basis, const gsl_matrix *components, double total,
                        mc_signal_fit *fit, mc_context *context);

/* The largest ridge, up to 1 / f and to the most, that leaves too little signal in the residuals to
 * bias a test. */
double mc_undersmoothed_ridge(const mc_eigenbasis *basis, double signal, double most);

/* True if the eigenvectors that the basis lacks hold enough signal to bias a test. */
bool mc_misses_signal(const mc_eigenbasis *basis, double signal);

/* The residuals of two of the regressands that the basis was made for, with those of the second
 * under those of the first. The caller frees them. */
gsl_matrix *mc_residuals(const mc_eigenbasis *basis, mc_regressands tested, const size_t pair[2],
                         const double ridges[2], mc_context *context);

/* The effective degrees of freedom that regressions R and S with these ridges leave to a test:
 * trace(RS)^2 / trace(R^2 S^2). */
double mc_residual_freedom(const mc_eigenbasis *basis, const double ridges[2]);

/* The correction of mc_test_residuals for those regressions. For noise of constant variance it is
 * trace(R^2 S^2) over the sum of (R^2)_ii (S^2)_ii. */
mc_status mc_find_correction(mc_eigenbasis *basis, const double ridges[2], double *correction,
                             mc_context *context);

#endif

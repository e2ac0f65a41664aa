/* How badly a kernel matrix suits some labels, and the gradient of that by the matrix.
 *
 * The model is a Gaussian process whose covariance is a multiple of f K + I, so that ridge
 * regression on f K with a penalty of 1 gives its mean. The multiple is that of the greatest
 * likelihood. */
#ifndef MERCER_TUNE_CRITERION_H
#define MERCER_TUNE_CRITERION_H

#include "base/memory.h"

typedef struct {
    /* What the loss takes of the negative log marginal likelihood, and of the negative log
     * probability of the labels when each is predicted from the others. */
    double likelihood_weight, loo_weight;
    bool classes;   /* the targets are rows of 0 and 1, one for each class */
    bool intercept; /* it has a flat prior; without one the targets must have a mean of about 0 */
    /* This share of the mean f k(x,x) is added to the noise; or of the variance in feature space,
     * where that is larger, as in a kernel that is only conditionally positive. */
    double floor;
    double factor; /* f */
    double slope;  /* of the softmax that turns classes' scores into probabilities */
} mc_loss_settings;

typedef struct {
    double loss, log_likelihood;
    double by_factor, by_slope; /* the derivatives of the loss by their logarithms */
} mc_loss;

/* Square matrices of one size. The first holds K, and the last receives the gradient by it. */
enum {
    MC_KERNEL_MATRIX,
    MC_INVERSE_MATRIX,
    MC_SCRATCH_MATRIX,
    MC_GRADIENT_MATRIX,
    MC_LOSS_MATRICES
};

/* The targets have a column for each item, and may be centred in place. Without with_gradient only
 * the first two members of the loss are set. With that or a weight for leaving out, the second
 * matrix is left as the inverse of f K + I. It fails with MC_BAD_DATA unless f K + I is positive
 * definite. */
mc_status mc_find_loss(const mc_loss_settings *settings, gsl_matrix matrices[MC_LOSS_MATRICES],
                       gsl_matrix *targets, bool with_gradient, mc_loss *loss, mc_context *context);

#endif

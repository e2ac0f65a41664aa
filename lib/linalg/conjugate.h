/* Preconditioned conjugate gradients, for several right-hand sides that share each product. */
#ifndef MERCER_LINALG_CONJUGATE_H
#define MERCER_LINALG_CONJUGATE_H

#include "linalg/operator.h"

typedef struct {
    mc_block_function multiply;
    mc_block_function precondition; /* a positive definite guess at the inverse */
    void *data;
    double tolerance; /* on the length of each residual, relative to its right-hand side */
    size_t most_steps;
    /* The caller has another way, which takes as long as most_steps. So give up as soon as the
     * steps that remain promise to be more than that, and at the latest after twice as many. */
    bool is_impatient;
} mc_linear_system;

typedef enum {
    MC_CONVERGED,
    MC_UNCONVERGED, /* the steps ran out, or rounding left a true residual far too long */
    MC_NOT_POSITIVE /* the matrix has a direction whose curvature is not above 0 */
} mc_convergence;

/* The matrices of the size of the right-hand sides that a solve allocates. */
enum { MC_CONJUGATE_COPIES = 3 };

/* Finds a row of solutions for each row of sides. Not to converge is an outcome, not a failure. */
mc_status mc_conjugate_gradients(const mc_linear_system *system, const gsl_matrix *sides,
                                 gsl_matrix *solutions, mc_convergence *outcome,
                                 mc_context *context);

#endif

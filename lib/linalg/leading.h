/* The largest eigenvalues of a symmetric matrix that is known only by its products. */
#ifndef MERCER_LINALG_LEADING_H
#define MERCER_LINALG_LEADING_H

#include "linalg/operator.h"

/* What a search is to find, and what its products take. */
typedef struct {
    size_t size, count; /* the matrix's rows, and the eigenvalues: at most a quarter as many */
    size_t copies;      /* how many copies of its vectors a product makes */
    double entry_cost;  /* rough nanoseconds that a pass takes to get an entry of one triangle */
    double most_bytes;  /* that a search may ever take */
    /* A pair is accepted when its residual is 1e-10 of its eigenvalue. If this is set, and the
     * block is wider than count, then also when it is 1e-7 of the gap to the nearest other
     * eigenvalue, which bounds the error of its vector. */
    bool by_gaps;
    double tolerance; /* in place of that 1e-10, if it is larger */
} mc_leading_problem;

/* The vectors that a pass multiplies, and the most that the basis holds. */
typedef struct {
    size_t width, capacity;
} mc_leading_plan;

/* The quickest plan within so many bytes. If they are too few for a sound basis, it takes up to
 * most_bytes; and if those are too few for any, it is the smallest of all. */
mc_leading_plan mc_leading_choose(const mc_leading_problem *problem, double bytes);

/* The bytes that a plan takes, with the result and the products' copies. */
double mc_leading_bytes(const mc_leading_problem *problem, mc_leading_plan plan);

/* How many passes a plan takes if the spectrum decays quickly. */
size_t mc_leading_passes(const mc_leading_problem *problem, mc_leading_plan plan);

/* Gives the eigenvalues, largest first and each as often as it occurs, and makes the rows of
 * vectors the matching unit eigenvectors. */
mc_status mc_leading_eigen(const mc_operator *matrix, const mc_leading_problem *problem,
                           mc_leading_plan plan, double *values, gsl_matrix *vectors,
                           mc_context *context);

#endif

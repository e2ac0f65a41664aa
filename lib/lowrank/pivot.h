/* Randomly pivoted partial Cholesky (Chen, Epperly, Tropp and Webber 2022): K is near F'F, for an F
 * of few rows. Each pivot is drawn in proportion to its diagonal entry in the residual, K - F'F. */
#ifndef MERCER_LOWRANK_PIVOT_H
#define MERCER_LOWRANK_PIVOT_H

#include "kernel/stored/rounding.h"

typedef struct {
    size_t max_rank;
    double tolerance; /* it stops after the block that brings the residual's trace down to this */
    /* If not NULL, the row means of the chosen items' matrix, which is then centred. */
    const double *means;
    const mc_rounding *rounding; /* to allow for; NULL for that of mc_kernel_rounding */
    /* If not NULL, how many items each stands for, in the draws and in the traces. */
    const double *weights;
    bool relative; /* the tolerance is a share of the trace */
} mc_pivot_options;

/* It owns what it points to. */
typedef struct {
    size_t *pivots;     /* as positions in the index, in the order of the factor's rows */
    gsl_matrix *factor; /* F: a row for each pivot, perhaps none, and a column for each item. The
                           pivots' columns are an upper triangle, but for rounding. */
    double trace, residual; /* the traces of K and of K - F'F */
    double scale;           /* the size of K's largest diagonal entry */
    mc_rounding rounding;   /* of K */
    double growth;          /* errors in K - F'F are taken to be at most so many times those in K */
    double depth;           /* how far below 0 the diagonal of K - F'F has been */
    bool indefinite;        /* it stopped since K - F'F has a clearly negative diagonal entry */
} mc_pivoted;

#define MC_AUTO_PIVOTED MC_CLEANUP(mc_pivoted_clear)
void mc_pivoted_clear(mc_pivoted *pivoted);

/* Factors some items of a prepared training kernel, by the context's seed, and stops early if only
 * rounding is left. The caller sees that max_rank x items.count numbers fit the budget. The result
 * starts as zeros; clear it whether or not this succeeds. */
mc_status mc_pivot(const mc_kernel *kernel, mc_index items, const mc_pivot_options *options,
                   mc_pivoted *result, mc_context *context);

/* L^-1, where L is the lower triangle for which the pivots' own matrix is L L'. It turns any item's
 * kernel values with the pivots into its column of the factor. The caller frees it. */
gsl_matrix *mc_pivot_inverse(const mc_pivoted *pivoted, mc_context *context);

enum { MC_AUDITED = 192 }; /* the most items whose pairs an audit tests */

/* Pivoting sees only the diagonal of the residual R, which bounds the rest if K is positive
 * semi-definite: |R_ij| <= sqrt(R_ii R_jj). This tests that bound on the whole diagonal and on the
 * pairs of a few items, given the kernel, items and means that the factor was made from. It sets
 * *excess to the largest violation if that shows K to be indefinite, and otherwise to 0. A stored
 * matrix that is only slightly so passes, with a note. */
mc_status mc_pivot_audit(const mc_kernel *kernel, mc_index items, const double *means,
                         const mc_pivoted *pivoted, double *excess, mc_context *context);

#endif

/* Fisher's discriminants from moments alone, and the method as cross-validation sees it. */
#ifndef MERCER_METHOD_FISHER_H
#define MERCER_METHOD_FISHER_H

#include "linalg/scatter.h"
#include "mercer/fisher.h"
#include "method/validate.h"

/* Its parameter is lambda. */
extern const mc_learner mc_fisher_learner;

/* Of items whose mean is 0. It owns what it points to. */
typedef struct {
    mc_scatter within; /* of each item about the mean of its class */
    gsl_matrix *means; /* a row for each class */
    double *counts;    /* of each class's items */
} mc_fisher_moments;

#define MC_AUTO_FISHER_MOMENTS MC_CLEANUP(mc_fisher_moments_clear)
void mc_fisher_moments_clear(mc_fisher_moments *moments);

/* The classes - 1 discriminants as rows, strongest first and of either sign, which the caller
 * frees. All but the first *found are null, and zeros. */
gsl_matrix *mc_fisher_solve(const mc_fisher_moments *moments, double lambda, size_t *found,
                            mc_context *context);

/* Gives a model, whose scores are the positions along those rows, what it needs to classify. */
mc_status mc_fisher_set_classes(mc_model *model, const mc_names *classes,
                                const mc_fisher_moments *moments, const gsl_matrix *directions,
                                mc_context *context);

#endif

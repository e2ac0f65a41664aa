/* The conditional test of kindep(1) and kcausal(1), with the tuning of its regressions. */
#ifndef MERCER_METHOD_INDEPENDENCE_CONDITIONAL_H
#define MERCER_METHOD_INDEPENDENCE_CONDITIONAL_H

#include "mercer/independence.h"
#include "method/independence/condition.h"

typedef struct {
    mc_test_result test;
    size_t width;     /* of the kernel that the regressions were on */
    double ridges[2]; /* for x and y, as fractions of its mean diagonal entry once centred */
    double freedom;   /* the effective degrees of freedom of the residuals */
    bool is_weak;     /* those are few for the items */
    bool cut;         /* the regressions needed a higher rank than the condition allows */
} mc_conditional_result;

/* Sets whether the second condition predicts two factors clearly better than the first. */
mc_status mc_compare_conditions(mc_condition *first, mc_condition *second, const gsl_matrix *x,
                                const gsl_matrix *y, bool *is_better, mc_context *context);

/* Tests two factors from mc_centered_factor. The result does not depend on the tests that the
 * condition has served before. */
mc_status mc_test_given(mc_condition *condition, const gsl_matrix *x, const gsl_matrix *y,
                        mc_conditional_result *result, mc_context *context);

#endif

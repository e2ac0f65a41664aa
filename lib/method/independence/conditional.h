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

/* Sets whether the second condition predicts a pair of its regressands, which the first has too,
 * clearly better. */
mc_status mc_compare_conditions(mc_condition *first, mc_condition *second, const size_t pair[2],
                                bool *is_better, mc_context *context);

/* Tests a pair of the condition's regressands. The result depends neither on the others nor on the
 * tests that the condition has served before. */
mc_status mc_test_given(mc_condition *condition, const size_t pair[2],
                        mc_conditional_result *result, mc_context *context);

#endif

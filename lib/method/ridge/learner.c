/* Ridge regression as a learner, and its public functions. */
#include "method/ridge/ridge.h"
#include "validate/validate.h"

#include <stdlib.h>

static mc_status check(const mc_learner *learner, const double *lambda, mc_context *context)
{
    const mc_ridge_options *options = learner->options;
    if (options->smooth || (*lambda >= 0 && *lambda <= 1e300))
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE, "lambda is %g; it must be from 0 to 1e300", *lambda);
}

static mc_ridge_problem problem_of(const mc_ridge_options *options, const mc_dataset *data,
                                   const double *lambdas, size_t count)
{
    return (mc_ridge_problem){data->views[0],
                              data->labels,
                              data->targets,
                              lambdas,
                              count,
                              options->rank,
                              options->classify,
                              .centered = !options->no_intercept && !options->smooth,
                              .calibrates = !data->skips_calibration};
}

static void problem_clear(mc_ridge_problem *problem)
{
    gsl_matrix_free(problem->targets);
    free(problem->means);
    free(problem->units);
    free(problem->weights);
}

static mc_status fit_weighted(const mc_learner *learner, const mc_dataset *data,
                              const double *lambdas, size_t count, mc_model **models,
                              mc_context *context)
{
    const mc_ridge_options *options = learner->options;
    MC_CLEANUP(problem_clear) mc_ridge_problem problem = problem_of(options, data, lambdas, count);
    MC_TRY(mc_dataset_weights(data, &problem.weights, context));
    mc_ridge_fitter *chosen = options->rank > 0 ? mc_ridge_fit_low_rank : mc_ridge_fit_exact;
    return (options->smooth ? mc_ridge_fit_smooth : chosen)(&problem, models, context);
}

static mc_status leave_out_weighted(const mc_learner *learner, const mc_dataset *data,
                                    const double *lambdas, size_t count,
                                    const mc_receiver *receiver, mc_context *context)
{
    const mc_ridge_options *options = learner->options;
    MC_CLEANUP(problem_clear) mc_ridge_problem problem = problem_of(options, data, lambdas, count);
    MC_TRY(mc_dataset_weights(data, &problem.weights, context));
    mc_ridge_validator *chosen = options->rank > 0 ? mc_ridge_loo_low_rank : mc_ridge_loo_exact;
    return (options->smooth ? mc_ridge_loo_smooth : chosen)(&problem, receiver, context);
}

static mc_status fit(const mc_learner *learner, const mc_dataset *data, const double *lambdas,
                     size_t count, mc_model **models, mc_context *context)
{
    return mc_fit_positive(fit_weighted, learner, data, lambdas, count, models, context);
}

static mc_status leave_one_out(const mc_learner *learner, const mc_dataset *data,
                               const double *lambdas, size_t count, const mc_receiver *receiver,
                               mc_context *context)
{
    return mc_leave_out_positive(leave_out_weighted, fit_weighted, learner, data, lambdas, count,
                                 receiver, context);
}

mc_learner *mc_ridge_learner(const mc_ridge_options *options, double lambda, mc_context *context)
{
    const mc_learner learner = {.task = options->classify ? MC_CLASSIFICATION : MC_REGRESSION,
                                .names = {"lambda"},
                                .values = {lambda},
                                .takes_weights = true,
                                .takes_several_targets = true,
                                .low_rank = options->rank > 0,
                                .no_intercept = options->no_intercept,
                                .check = check,
                                .fit = fit,
                                .leave_one_out = leave_one_out};
    return mc_learner_new(&learner, options, sizeof *options, context);
}

mc_model *mc_ridge_fit(mc_kernel *kernel, const mc_labels *labels, const mc_ridge_options *options,
                       double lambda, mc_context *context)
{
    MC_AUTO_LEARNER mc_learner *learner = mc_ridge_learner(options, lambda, context);
    return learner != NULL
               ? mc_learner_fit(learner, kernel, labels, NULL, MC_ANSWERS, NULL, context)
               : NULL;
}

mc_status mc_ridge_leave_one_out(mc_kernel *kernel, const mc_labels *labels,
                                 const mc_ridge_options *options, const double *lambdas,
                                 size_t count, double *scores, mc_context *context)
{
    MC_AUTO_LEARNER mc_learner *learner = mc_ridge_learner(options, 1, context);
    if (learner == NULL)
        return context->status;
    return mc_score_values(learner, &(mc_dataset){{kernel}, labels}, 0, lambdas, count, scores,
                           context);
}

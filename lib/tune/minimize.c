#include "tune/minimize.h"

#include "base/array.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <nlopt.h>
#include <string.h>

enum { REMEMBERED_STEPS = 30 };

typedef struct {
    const mc_minimization *problem;
    mc_context *context;
    nlopt_opt optimizer;
    mc_status status;
    size_t evaluations;
    double *best, *gradient, least; /* the lowest point so far, and what the function has there */
    double unit; /* NLopt gets the function in this unit, so that its first step has length 1 */
} search;

static void clear_search(search *job)
{
    nlopt_destroy(job->optimizer);
}

static mc_status evaluate(search *job, const double *x, double *value, double *gradient)
{
    const mc_minimization *problem = job->problem;
    const size_t bytes = problem->count * sizeof *x;
    job->evaluations++;
    MC_TRY(problem->function(problem->data, x, value, gradient, job->context));
    if (!isfinite(*value) || mc_array_first_nonfinite(gradient, problem->count) < problem->count)
        return mc_fail(job->context, MC_BAD_DATA,
                       "the criterion or its gradient overflows a double");
    if (*value < job->least) {
        job->least = *value;
        memmove(job->best, x, bytes);
        memmove(job->gradient, gradient, bytes);
    }
    return MC_OK;
}

static double callback(unsigned count, const double *x, double *gradient, void *data)
{
    search *job = data;
    double value = job->least;
    mc_status status = MC_OK;
    if (job->status == MC_OK && job->evaluations < job->problem->most_evaluations &&
        memcmp(x, job->best, count * sizeof *x) != 0)
        status = evaluate(job, x, &value, gradient);
    else
        memcpy(gradient, job->gradient, count * sizeof *x);
    if (status != MC_OK) {
        /* To the line search this looks like the far side of a valley. */
        value = job->least + job->unit;
        for (size_t i = 0; i < count; i++)
            gradient[i] = -job->gradient[i];
        if (status != MC_BAD_DATA)
            job->status = status;
    }
    if (job->status != MC_OK || job->evaluations >= job->problem->most_evaluations)
        nlopt_force_stop(job->optimizer);
    mc_array_affine(gradient, count, 1 / job->unit, 0);
    return value / job->unit;
}

static mc_status descend(search *job, double *x)
{
    const mc_minimization *problem = job->problem;
    job->unit = cblas_dnrm2((int)problem->count, job->gradient, 1);
    if (job->unit < problem->tolerance)
        return MC_OK;
    nlopt_set_ftol_abs(job->optimizer, problem->tolerance / job->unit);
    memcpy(x, job->best, problem->count * sizeof *x);
    if (nlopt_optimize(job->optimizer, x, &(double){0}) == NLOPT_OUT_OF_MEMORY)
        return mc_fail(job->context, MC_NO_MEMORY, "out of memory");
    return job->status;
}

double mc_minimization_bytes(size_t count)
{
    enum { OTHER_VECTORS = 20 };
    return (double)count * (2 * REMEMBERED_STEPS + OTHER_VECTORS) * sizeof(double);
}

mc_status mc_minimize(const mc_minimization *problem, double *x, double *value, mc_context *context)
{
    MC_AUTO double *space = mc_allocate(2 * problem->count, sizeof *space, context);
    MC_CLEANUP(clear_search)
    search job = {
        problem,   context,           nlopt_create(NLOPT_LD_LBFGS, (unsigned)problem->count),
        .best = x, .gradient = space, .least = INFINITY};
    if (space == NULL || job.optimizer == NULL ||
        nlopt_set_min_objective(job.optimizer, callback, &job) < 0 ||
        nlopt_set_lower_bounds(job.optimizer, problem->lower) < 0 ||
        nlopt_set_upper_bounds(job.optimizer, problem->upper) < 0 ||
        nlopt_set_vector_storage(job.optimizer, REMEMBERED_STEPS) < 0)
        return mc_fail(context, MC_NO_MEMORY, "out of memory");
    MC_TRY(evaluate(&job, x, value, space));
    /* One short step or failed line search ends a run, so another follows any that has gained much.
     */
    for (double before = INFINITY; before - job.least > 100 * problem->tolerance &&
                                   job.evaluations < problem->most_evaluations;) {
        before = job.least;
        MC_TRY(descend(&job, space + problem->count));
    }
    *value = job.least;
    return MC_OK;
}

#include "method/svm/dual/problem.h"

#include <string.h>

void mc_smo_sum_weights(const mc_smo *problem, double *weights)
{
    memset(weights, 0, problem->rows->items.count * sizeof *weights);
    for (size_t v = 0; v < problem->count; v++)
        weights[problem->variables[v].index] += problem->variables[v].value;
}

double mc_smo_goal(const mc_smo *problem)
{
    double goal = problem->tolerance;
    for (const mc_smo_variable *at = problem->variables; at < problem->variables + problem->count;
         at++)
        if (mc_smo_is_free(at))
            goal = fmax(goal, MC_SMO_RESOLUTION * fabs(at->target));
    return goal;
}

void mc_smo_meet_curvature(mc_smo *problem, size_t first, size_t second, double between)
{
    static const double CLEARLY = 1e-5;
    const double a = problem->rows->diagonal[first], b = problem->rows->diagonal[second];
    if (a + b - 2 * between < -CLEARLY * (fabs(a) + fabs(b)))
        problem->indefinite = true;
}

void mc_smo_report(const mc_smo *problem, double first, double least, double goal,
                   mc_context *context)
{
    if (problem->task != NULL && first > 10 * goal)
        mc_progress(context, problem->task, 0.99 * log(first / fmax(least, goal)),
                    log(first / goal));
}

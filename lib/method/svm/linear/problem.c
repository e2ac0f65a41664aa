#include "method/svm/linear/problem.h"

#include "base/array.h"
#include "base/parallel.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The nanoseconds of products that are worth a step of a parallel loop. */
static const double WORTH_A_STEP = 5e5;

void mc_linear_problem_clear(mc_linear_problem *problem)
{
    free(problem->squares);
    free(problem->vector);
    free(problem->gradients);
}

mc_status mc_linear_problem_init(mc_linear_problem *problem, mc_smo *dual,
                                 const mc_linear_rows *rows, mc_context *context)
{
    *problem = (mc_linear_problem){
        dual, rows, .squares = mc_allocate_raw(rows->count, sizeof(double), context),
        .vector = mc_allocate_raw(rows->width, sizeof(double), context),
        .gradients = mc_allocate_raw(dual->count, sizeof(double), context)};
    if (problem->squares == NULL || problem->vector == NULL || problem->gradients == NULL)
        return MC_NO_MEMORY;
    double sums[MC_SMO_GROUPS];
    mc_linear_excess(problem, sums);
    memcpy(problem->sums, sums, sizeof sums);
    for (size_t i = 0; i < rows->count; i++)
        problem->squares[i] = mc_linear_square(rows, i);
    const double mean = mc_array_sum(problem->squares, rows->count) / (double)rows->count;
    problem->mean_square = mean > 0 ? mean : 1;
    MC_TRY(mc_linear_check(problem, context));
    problem->first_violation = problem->least_violation = dual->violation;
    return MC_OK;
}

void mc_linear_excess(const mc_linear_problem *problem, double excess[MC_SMO_GROUPS])
{
    const mc_smo *dual = problem->dual;
    mc_compensated_sum first = {-problem->sums[0]}, second = {-problem->sums[1]};
    for (const mc_smo_variable *at = dual->variables; at < dual->variables + dual->count; at++)
        if (at->group == 0)
            mc_compensated_add(&first, at->value);
        else
            mc_compensated_add(&second, at->value);
    excess[0] = first.rounded + first.error;
    excess[1] = second.rounded + second.error;
}

/* The highest gradient of a group's variables that can rise, and the lowest of those that can fall.
 */
typedef struct {
    double highest, lowest;
} extremes;

static void find_extremes(const mc_linear_problem *problem, extremes groups[MC_SMO_GROUPS])
{
    groups[0] = groups[1] = (extremes){-INFINITY, INFINITY};
    for (size_t v = 0; v < problem->dual->count; v++) {
        const mc_smo_variable *variable = &problem->dual->variables[v];
        const double gradient = problem->gradients[v];
        extremes *own = &groups[variable->group];
        if ((variable->value < variable->upper) & (gradient > own->highest))
            own->highest = gradient;
        if ((variable->value > variable->lower) & (gradient < own->lowest))
            own->lowest = gradient;
    }
}

double mc_linear_violation(const mc_linear_problem *problem)
{
    extremes groups[MC_SMO_GROUPS];
    find_extremes(problem, groups);
    return fmax(groups[0].highest - groups[0].lowest, groups[1].highest - groups[1].lowest);
}

typedef struct {
    const mc_linear_rows *rows;
    const double *vector;
    double *products;
    size_t chunk;
} multiplying;

static mc_status multiply_chunk(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker, (void)context;
    const multiplying *job = data;
    const size_t end = mc_min((step + 1) * job->chunk, job->rows->count);
    for (size_t i = step * job->chunk; i < end; i++)
        job->products[i] = mc_linear_dot(job->rows, i, job->vector);
    return MC_OK;
}

mc_status mc_linear_multiply(mc_linear_problem *problem, const double *vector, double *products,
                             mc_context *context)
{
    const mc_linear_rows *rows = problem->rows;
    const double cost = (double)rows->count * mc_linear_visit_cost(rows);
    const size_t steps = mc_max(1, (size_t)(cost / WORTH_A_STEP));
    multiplying job = {rows, vector, .chunk = mc_parts(rows->count, steps)};
    job.products = products;
    problem->work += cost;
    if (job.chunk == rows->count)
        return multiply_chunk(&job, 0, 0, context);
    return mc_parallel(
        &(mc_loop){NULL, mc_parts(rows->count, job.chunk), multiply_chunk, .data = &job}, context);
}

/* Sets a value, or the bound that is within the noise of it, and returns how far it has risen. */
static double move(mc_smo_variable *variable, double value, double noise)
{
    const double old = variable->value;
    noise = fmin(noise, 1e-9 * (variable->upper - variable->lower));
    variable->value = value - variable->lower <= noise   ? variable->lower
                      : variable->upper - value <= noise ? variable->upper
                                                         : value;
    return variable->value - old;
}

/* The free variables share the excess equally, as far as they can. It returns what is left. */
static double share_among_free(mc_smo *dual, size_t group, double excess, double noise)
{
    size_t left = 0;
    for (size_t v = 0; v < dual->count; v++)
        left += dual->variables[v].group == group && mc_smo_is_free(&dual->variables[v]);
    for (mc_smo_variable *at = dual->variables; left > 0; at++)
        if (at->group == group && mc_smo_is_free(at))
            excess += move(at, at->value - excess / (double)left--, noise);
    return excess;
}

/* The variables whose gradients speak against it by at most the reach take the excess in turn. */
static double give_within(mc_linear_problem *problem, size_t group, double excess, double reach,
                          double noise)
{
    for (size_t v = 0; v < problem->dual->count && fabs(excess) > noise; v++) {
        mc_smo_variable *variable = &problem->dual->variables[v];
        if (variable->group == group && !(copysign(1, excess) * problem->gradients[v] > reach))
            excess += move(variable, variable->value - excess, noise);
    }
    return excess;
}

void mc_linear_make_feasible(mc_linear_problem *problem)
{
    mc_smo *dual = problem->dual;
    double excess[MC_SMO_GROUPS], noise = 0;
    mc_linear_excess(problem, excess);
    for (size_t v = 0; v < dual->count; v++)
        noise += DBL_EPSILON * fabs(dual->variables[v].value);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++) {
        double left = share_among_free(dual, g, excess[g], noise);
        left = share_among_free(dual, g, left, noise);
        double reach = dual->tolerance / 4;
        while (fabs(left) > noise && isfinite(reach)) {
            reach *= 2;
            left = give_within(problem, g, left, reach, noise);
        }
    }
}

/* The mean gradient of the free variables; without any, the middle of the range that is allowed. */
static double intercept_of(const mc_linear_problem *problem, size_t group, extremes range)
{
    double mean = 0, seen = 0;
    for (size_t v = 0; v < problem->dual->count; v++)
        if (problem->dual->variables[v].group == group &&
            mc_smo_is_free(&problem->dual->variables[v]))
            mean += (problem->gradients[v] - mean) / ++seen;
    if (seen > 0 || (isinf(range.highest) && isinf(range.lowest)))
        return mean;
    return mc_smo_middle(range.highest, range.lowest);
}

/* From the products of the centred items. */
static void set_gradients(mc_linear_problem *problem)
{
    const mc_smo *dual = problem->dual;
    for (size_t v = 0; v < dual->count; v++)
        problem->gradients[v] = dual->variables[v].target - dual->product[dual->variables[v].index];
    extremes groups[MC_SMO_GROUPS];
    find_extremes(problem, groups);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        problem->intercepts[g] = intercept_of(problem, g, groups[g]);
    for (size_t v = 0; v < dual->count; v++)
        problem->gradients[v] -= problem->intercepts[dual->variables[v].group];
}

mc_status mc_linear_check(mc_linear_problem *problem, mc_context *context)
{
    const mc_linear_rows *rows = problem->rows;
    mc_smo *dual = problem->dual;
    mc_smo_sum_weights(dual, dual->weights);
    memset(problem->vector, 0, rows->width * sizeof *problem->vector);
    const double total =
        mc_linear_combine(rows, mc_range(0, rows->count), dual->weights, problem->vector);
    MC_TRY(mc_linear_multiply(problem, problem->vector, dual->product, context));
    set_gradients(problem);
    double constant = total * rows->offset;
    for (size_t j = 0; j < rows->dense.size2; j++)
        constant += rows->center[j] * problem->vector[j];
    mc_array_affine(dual->product, rows->count, 1, constant);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        dual->offsets[g] = problem->intercepts[g] - constant;
    const bool finite = mc_array_first_nonfinite(dual->product, rows->count) == rows->count &&
                        isfinite(dual->offsets[0] + dual->offsets[1]);
    dual->violation = finite ? mc_linear_violation(problem) : INFINITY;
    return MC_OK;
}

mc_status mc_linear_report(mc_linear_problem *problem, double violation, mc_context *context)
{
    problem->least_violation = fmin(problem->least_violation, violation);
    mc_smo_report(problem->dual, problem->first_violation, problem->least_violation,
                  problem->dual->tolerance, context);
    return mc_check_cancelled(context);
}

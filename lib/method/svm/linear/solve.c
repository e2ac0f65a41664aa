/* No method is best on all data, and the condition of a problem is not known beforehand. So they
 * take turns, the cheapest first, and each gives up once it has cost about as much as the next
 * would. SMO is the last resort. */
#include "method/svm/linear/solve.h"

#include "method/svm/linear/descent.h"
#include "method/svm/linear/hessian.h"
#include "method/svm/linear/newton.h"

#include <string.h>

/* What the methods take on an ordinary problem. Newton's may take so many times more. */
enum { DESCENT_PASSES = 100, NEWTON_STEPS = 50, NEWTON_PATIENCE = 40 };

/* Where the costs of Newton's method and of SMO are within this factor, which is the quicker turns
 * on how hard the problem is. */
static const double HARDNESS = 10;

/* A violation below so many tolerances is near a solution. */
static const double NEAR = 100;

/* The least that SMO is allowed once rounding has stopped Newton's method. */
static const double LAST_VISITS = 1e9;

/* In nanoseconds: a visit of SMO, and the time below which SMO is not worth replacing. */
static const double SMO_VISIT = 2, NEGLIGIBLE = 1e6;

/* Estimated nanoseconds on an ordinary problem; infinite for a method that does not fit. */
typedef struct {
    double descent, newton, smo;
} costs;

static costs estimate(const mc_linear_rows *rows, size_t items, double entry, size_t bytes)
{
    const double count = (double)items, width = (double)rows->width;
    const double pass = count * mc_linear_visit_cost(rows);
    costs each = {NEGLIGIBLE + DESCENT_PASSES * pass + 10 * width,
                  NEGLIGIBLE + NEWTON_STEPS * (pass + mc_hessian_cost(rows->width, items / 16)),
                  count * count * (entry / 2 + SMO_VISIT)};
    if (width * sizeof(double) > (double)bytes)
        each.descent = INFINITY;
    if (mc_hessian_bytes(rows->width) > (double)bytes)
        each.newton = INFINITY;
    return each;
}

/* Descent is the least sure to finish in its time, so it must promise to be far quicker. */
static bool smo_is_cheapest(costs each)
{
    return each.smo <= fmin(4 * each.descent, each.newton);
}

mc_status mc_prefers_weight_vector(mc_kernel *kernel, size_t items, size_t fits, bool *prefers,
                                   mc_context *context)
{
    MC_AUTO_LINEAR mc_linear_rows rows = {0};
    MC_TRY(mc_kernel_prepare(kernel, context));
    MC_TRY(mc_kernel_linear(kernel, mc_range(0, 0), &rows, context));
    const double entry = mc_kernel_cost(kernel) / (double)fits;
    *prefers =
        rows.items != NULL && !smo_is_cheapest(estimate(&rows, items, entry, context->memory));
    return MC_OK;
}

static mc_status solve_by_smo(mc_smo *dual, double allowance, mc_context *context)
{
    mc_cache *cache = dual->rows;
    if (cache->on_demand) {
        cache->on_demand = false;
        MC_TRY(mc_cache_open(cache, cache->items, NULL, context));
    }
    return mc_smo_attempt(dual, allowance, context);
}

/* A step of SMO visits every item, and one of coordinate descent only the entries of one. Where
 * those are far fewer, descent is often the faster on a hard problem too, and may go on for longer.
 */
static double descent_limit(const mc_linear_rows *rows, costs each)
{
    const double advantage = (double)rows->count / (10 * mc_linear_visit_cost(rows));
    return fmin(each.newton / 2, each.smo * fmax(0.5, advantage));
}

/* A column of a large scale can hold descent up and yet hardly slow SMO, which moves like items
 * against each other. So they take turns of doubling length, each from the other's values. */
static mc_status descend_with_smo(mc_linear_problem *problem, double turn, double limit,
                                  mc_context *context)
{
    for (;;) {
        MC_TRY(mc_linear_descend(problem, fmin(limit, problem->work + turn), context));
        if (mc_linear_is_solved(problem) || problem->work + turn >= limit)
            return MC_OK;
        turn *= 2;
        MC_TRY(solve_by_smo(problem->dual, fmin(turn, limit - problem->work) / SMO_VISIT, context));
        problem->work += problem->dual->work * SMO_VISIT;
        MC_TRY(mc_linear_check(problem, context));
        if (mc_linear_is_solved(problem))
            return MC_OK;
    }
}

/* Rounding can keep it just short of the tolerance, from where SMO soon finishes. If it comes
 * nowhere near, it leaves the values as they were. */
static mc_status try_newton(mc_linear_problem *problem, double limit, mc_context *context)
{
    mc_smo *dual = problem->dual;
    MC_AUTO mc_smo_variable *start =
        mc_duplicate(dual->variables, dual->count, sizeof *start, context);
    if (start == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_linear_newton(problem, limit, context));
    if (mc_linear_is_solved(problem))
        return MC_OK;
    mc_linear_make_feasible(problem);
    MC_TRY(mc_linear_check(problem, context));
    if (dual->violation < NEAR * dual->tolerance)
        return MC_OK;
    memcpy(dual->variables, start, dual->count * sizeof *start);
    return mc_linear_check(problem, context);
}

static mc_status take_turns(mc_smo *dual, mc_linear_rows *rows, costs each, double limit,
                            bool *is_blurred, mc_context *context)
{
    MC_AUTO_LINEAR_PROBLEM mc_linear_problem problem = {0};
    mc_linear_center(rows);
    MC_TRY(mc_linear_problem_init(&problem, dual, rows, context));
    if (!mc_linear_is_solved(&problem) && !smo_is_cheapest(each) && 2 * each.descent < each.newton)
        MC_TRY(descend_with_smo(&problem, each.smo / 2, fmin(limit, descent_limit(rows, each)),
                                context));
    const bool in_reach =
        smo_is_cheapest(each) || each.newton < HARDNESS * fmax(each.smo, problem.work);
    if (!mc_linear_is_solved(&problem) && in_reach)
        MC_TRY(try_newton(&problem, fmin(limit, NEWTON_PATIENCE * each.newton), context));
    dual->work = problem.work / SMO_VISIT;
    *is_blurred = problem.is_blurred;
    return MC_OK;
}

/* Whether no sum can come near overflow, and the tolerance is clear of the targets' last digits. */
static bool is_in_range(const mc_smo *dual)
{
    const double large = 1e50;
    for (const mc_smo_variable *at = dual->variables; at < dual->variables + dual->count; at++)
        if (at->upper - at->lower > large || MC_SMO_RESOLUTION * fabs(at->target) > dual->tolerance)
            return false;
    return dual->rows->scale <= large && dual->tolerance <= large;
}

/* Far from the origin, SMO's own gradients have too few digits to tell. */
static bool is_surely_solved(const mc_smo *dual)
{
    return dual->violation < dual->tolerance && mc_smo_resolution(dual) <= dual->tolerance;
}

/* Where rounding has stopped Newton's method, SMO either finishes soon or never. */
static mc_status finish_by_smo(mc_smo *dual, bool is_blurred, mc_context *context)
{
    const double spent = dual->work, count = (double)dual->count;
    MC_TRY(solve_by_smo(dual, is_blurred ? fmax(LAST_VISITS, count * count) : INFINITY, context));
    dual->work += spent;
    if (!is_blurred || dual->violation < dual->tolerance)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "rounding keeps the solver from its tolerance, as the kernel's values times the "
                   "cost are too large; scale the data (kgram -S or -N), lower -C or raise "
                   "--tolerance");
}

mc_status mc_dual_solve(mc_smo *dual, double allowance, mc_context *context)
{
    const mc_kernel *kernel = dual->rows->gram->kernel;
    MC_AUTO_LINEAR mc_linear_rows rows = {0};
    MC_TRY(mc_kernel_linear(kernel, dual->rows->items, &rows, context));
    if (rows.items == NULL || !is_in_range(dual))
        return solve_by_smo(dual, allowance, context);
    const costs each = estimate(&rows, rows.count, mc_kernel_cost(kernel), dual->rows->budget);
    if (smo_is_cheapest(each)) {
        const double share = HARDNESS * each.newton / SMO_VISIT;
        MC_TRY(solve_by_smo(dual, fmin(allowance, share), context));
        if (is_surely_solved(dual) || allowance <= share)
            return MC_OK;
    }
    bool is_blurred = false;
    MC_TRY(take_turns(dual, &rows, each, allowance * SMO_VISIT, &is_blurred, context));
    if (dual->violation >= dual->tolerance)
        return isfinite(allowance) ? MC_OK : finish_by_smo(dual, is_blurred, context);
    mc_progress(context, dual->task, 1, 1);
    return mc_smo_check_rounding(dual, context);
}

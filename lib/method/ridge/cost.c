/* What each way of solving should cost, in nanoseconds on one core for each entry of the triangle.
 * Only the ratios matter. They are fixed, so that the choice never depends on timing. */
#include "linalg/tiled.h"
#include "lowrank/pivot.h"
#include "method/ridge/calibration.h"

#include <math.h>

/* The products that refinement usually takes, with the one that checks it. */
enum { USUAL_REFINEMENTS = 6 };

/* What a kernel's own estimate of its cost counts for, in the units here. */
static const double KERNEL_WEIGHT = 0.5;

typedef struct {
    size_t size, rows;
    size_t processes; /* that divide a pass among them, while one alone factors */
    /* The cost of computing entries that are not cached: now, and once the cache has made room for
     * a single or a double factor. */
    double recomputing, beside_single, beside_double;
} workload;

static double recomputing_beside(const mc_gram *gram, double bytes, const mc_context *context)
{
    const double kept = (mc_gram_budget(context) - bytes) / mc_tiled_bytes(gram->size, false);
    const double displaced = mc_kernel_stored(gram->kernel) != NULL
                                 ? 0
                                 : mc_kernel_cost(gram->kernel) * (1 - fmax(kept, 0));
    return KERNEL_WEIGHT * fmax(mc_gram_recomputing_cost(gram), displaced);
}

static workload workload_of(const mc_gram *gram, size_t rows, const mc_context *context)
{
    return (workload){
        gram->size,
        rows,
        gram->ranks,
        KERNEL_WEIGHT * mc_gram_recomputing_cost(gram),
        recomputing_beside(gram, mc_ridge_single_bytes(gram->size, rows, context), context),
        recomputing_beside(gram, mc_tiled_bytes(gram->size, false), context)};
}

static double step_cost(workload work)
{
    return (0.5 + 0.1 * (double)work.rows + work.recomputing) / (double)work.processes;
}

static double refinement_cost(workload work)
{
    return 0.8 + 0.15 * (double)work.rows + work.beside_single;
}

/* Of the arithmetic and the memory in double precision, which single precision halves. */
static double factor_cost(workload work)
{
    return (double)work.size / 110 + 4;
}

static double single_cost(workload work)
{
    return factor_cost(work) / 2 + work.beside_single + USUAL_REFINEMENTS * refinement_cost(work);
}

static double double_cost(workload work)
{
    return factor_cost(work) + work.beside_double + 0.1 * (double)work.rows;
}

/* A single factor may serve under a smaller lambda too, but cannot be counted on. */
static double direct_cost(workload work, double lambda, double largest)
{
    return lambda > mc_tiled_single_noise(work.size) * largest
               ? fmin(single_cost(work), double_cost(work))
               : double_cost(work);
}

bool mc_ridge_prefers_single(const mc_gram *gram, size_t rows, const mc_context *context)
{
    const workload work = workload_of(gram, rows, context);
    return mc_ridge_single_bytes(gram->size, rows, context) <= mc_gram_budget(context) &&
           single_cost(work) < double_cost(work);
}

size_t mc_ridge_iterating_steps(const mc_gram *gram, double lambda, size_t rows, bool holds_out,
                                const mc_context *context)
{
    const workload work = workload_of(gram, rows, context);
    /* To leave items out by a factor takes about as long as to make it. */
    const double direct =
        holds_out ? 2 * double_cost(work) : direct_cost(work, lambda, gram->largest);
    return (size_t)(direct / step_cost(work));
}

size_t mc_ridge_refining_steps(const mc_gram *gram, size_t rows, const mc_context *context)
{
    const workload work = workload_of(gram, rows, context);
    return (size_t)(double_cost(work) / refinement_cost(work));
}

/* A pilot takes a quarter of the preconditioner's pivots, and so a sixteenth of its time. Its last
 * few show what is left. */
enum { PILOT_SHARE = 4, LAST_PIVOTS = 32 };

/* About the fewest steps that the preconditioner of the full rank would leave, or 0 if the pilot
 * cannot tell.
 *
 * Let R be what pivots leave of K. On average the next one takes tr(R^2) / tr(R) from the trace,
 * which is the size of R's larger eigenvalues, and later ones take less. If at that rate the full
 * rank cannot use up the trace, it at best halves the steps. Those grow as the root of the
 * condition number, which is bounded by lambda, and also by how close R's eigenvalues lie to their
 * mean. The two constants were fitted to Gaussian kernels on six sets of data. */
static double fewest_steps(const mc_pivoted *pilot, size_t full_rank, double lambda)
{
    const size_t rank = pilot->factor->size1, size = pilot->factor->size2;
    if (pilot->indefinite || rank < LAST_PIVOTS)
        return 0;
    const gsl_matrix last = mc_part(pilot->factor, rank - LAST_PIVOTS, 0, LAST_PIVOTS, size);
    const double large = mc_sum_of_squares(&last) / LAST_PIVOTS;
    if (!(large * (double)(full_rank - rank) < pilot->residual))
        return 0;
    const double by_lambda = 16 * sqrt(1 + large / lambda);
    const double by_spread = 40 * large / (pilot->residual / (double)size);
    return 1 / hypot(1 / by_lambda, 1 / by_spread) / 2;
}

mc_status mc_ridge_forecast(const mc_ridge_problem *problem, mc_ridge_route *route,
                            mc_context *context)
{
    const size_t size = problem->targets->size2, rows = problem->targets->size1;
    mc_kernel *kernel = problem->centered ? mc_kernel_uncentered(problem->kernel) : problem->kernel;
    *route = MC_RIDGE_ITERATE;
    MC_TRY(mc_kernel_prepare(kernel, context));
    if (mc_is_costly(kernel) || !mc_ridge_can_factor(size, false, context))
        return MC_OK;
    double lambda = 0;
    for (size_t i = 0; i < problem->count; i++)
        lambda = fmax(lambda, mc_ridge_noise(problem->lambdas[i], problem->weights, size));
    const size_t full_rank = mc_ridge_most_rank(kernel, rows, false, context);
    const mc_pivot_options options = {full_rank / PILOT_SHARE, .rounding = &(mc_rounding){0}};
    MC_AUTO_PIVOTED mc_pivoted pilot = {0};
    MC_TRY(mc_pivot(kernel, mc_range(0, size), &options, &pilot, context));
    const workload work = {size, rows, mc_gram_processes(kernel)};
    /* Pivots and their products take 2 n r^2 operations, where a factor takes n^3 / 3. */
    const double pivoting = 6 * pow((double)full_rank / (double)size, 2) * factor_cost(work);
    if (pivoting + fewest_steps(&pilot, full_rank, lambda) * step_cost(work) >
        direct_cost(work, lambda, pilot.scale))
        *route = problem->count * USUAL_REFINEMENTS <= mc_uncached_passes(kernel)
                     ? MC_RIDGE_FACTOR_UNCACHED
                     : MC_RIDGE_FACTOR;
    return MC_OK;
}

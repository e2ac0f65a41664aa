/* Block Lanczos, with a block that may be much narrower than the number of eigenvalues. A narrow
 * block needs fewer products with a vector in all, and a wide one fewer passes.
 *
 * From a random block, Lanczos sees only as many directions in an eigenspace as the block is wide.
 * So if it finds that many copies of a value, it keeps what it has and searches again from another
 * random block, until a round adds nothing. */
#include "linalg/leading.h"

#include "base/array.h"
#include "base/threads.h"
#include "linalg/block.h"
#include "linalg/symmetric.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_machine.h>

/* Products are quickest on a multiple of so many vectors. */
enum { WIDTH_STEP = 8 };

enum { EXTRA_VECTORS = 6, LEAST_SPARE = 6, SOUND_BASIS = 20, AMPLE_BASIS = 512 };

enum { MOST_RESTARTS = 2000 };

/* If the spectrum decays quickly, a search multiplies two vectors for each eigenvalue, and makes
 * this many passes more. */
enum { DEPTH = 8 };

/* On a basis with fewer entries, the work between products is too short for threads. */
enum { ENTRIES_WORTH_THREADS = 1 << 19 };

/* Rough nanoseconds for a multiplication and an addition in a product of matrices. */
static const double arithmetic_cost = 0.025;

/* A search is small if its entries times its eigenvalues are fewer. */
static const double small_search = 5e7;

static const double value_tolerance = 1e-10, gap_tolerance = 1e-7;

/* The chance, over random blocks, that a search for a further copy ends although there is one. */
static const double risk = 1e-6;

/* Relative differences: values within the first are equal, and those within the second may be too
 * close for a search to have told them apart. */
static const double tie = 1e-9, crowding = 1e-5;

double mc_leading_bytes(const mc_leading_problem *problem, mc_leading_plan plan)
{
    const size_t beside = problem->count + problem->copies * plan.width;
    return (double)beside * (double)problem->size * sizeof(double) +
           mc_block_bytes(problem->size, plan.width, plan.capacity);
}

size_t mc_leading_passes(const mc_leading_problem *problem, mc_leading_plan plan)
{
    return 2 * problem->count / plan.width + DEPTH;
}

/* The width at which those passes take the least time. A small search in memory gains little from
 * few passes, and takes the narrowest block that can show a value to be simple. */
static size_t best_width(const mc_leading_problem *problem)
{
    const double size = (double)problem->size, count = (double)problem->count;
    if (problem->entry_cost < 1 && size * size * count < small_search)
        return 2;
    const double width = sqrt(count * problem->entry_cost / (DEPTH * arithmetic_cost));
    const size_t steps = (size_t)fmax(round(width / WIDTH_STEP), 1);
    return mc_min(steps, mc_parts(problem->count + EXTRA_VECTORS, WIDTH_STEP)) * WIDTH_STEP;
}

/* A shorter basis stalls on clusters, and on spectra with large negative eigenvalues. */
static size_t sound_capacity(size_t count, size_t width)
{
    return mc_max(2 * count + 2, SOUND_BASIS) + 3 * (width - 1);
}

/* The length at which the basis is first restarted. A longer one saves passes, until
 * orthogonalising against it costs as much as they do. */
static size_t first_length(const mc_leading_problem *problem, size_t width)
{
    const double affordable = (double)problem->size * problem->entry_cost / 8;
    const size_t least = mc_max(3 * problem->count + DEPTH * width, SOUND_BASIS);
    return mc_max(least, (size_t)fmin(AMPLE_BASIS, affordable));
}

/* Each restart lets the basis grow, since it takes a long one to resolve a cluster. */
static size_t ample_capacity(const mc_leading_problem *problem, size_t width)
{
    const size_t ample =
        mc_min(mc_max(first_length(problem, width), AMPLE_BASIS / 2), MC_MAX_EIGENVECTORS);
    return problem->size > width ? mc_min(ample, problem->size - width - 1) : 0;
}

/* Shortens the basis until the plan fits, but not below the least capacity. */
static mc_leading_plan shorten(const mc_leading_problem *problem, mc_leading_plan plan,
                               size_t least, double bytes)
{
    while (plan.capacity > least && mc_leading_bytes(problem, plan) > bytes)
        plan.capacity--;
    return plan;
}

mc_leading_plan mc_leading_choose(const mc_leading_problem *problem, double bytes)
{
    const size_t count = problem->count;
    for (size_t width = best_width(problem); width > 0;
         width = width > WIDTH_STEP ? width - WIDTH_STEP : width / 2) {
        const size_t sound = sound_capacity(count, width);
        const mc_leading_plan ample = {width, ample_capacity(problem, width)};
        const mc_leading_plan plan = shorten(problem, ample, sound, bytes);
        if (plan.capacity >= sound && mc_leading_bytes(problem, plan) <= bytes)
            return plan;
    }
    return shorten(problem, (mc_leading_plan){1, sound_capacity(count, 1)},
                   count + mc_max(count / 3, LEAST_SPARE), problem->most_bytes);
}

/* Its Ritz values and residuals are of the matrix over its norm. */
typedef struct {
    const mc_leading_problem *problem;
    mc_block_lanczos lanczos;
    size_t most_length, restarts;
    bool has_stalled;
    mc_solver_progress progress;
} search;

static void search_clear(search *self)
{
    mc_block_clear(&self->lanczos);
    mc_report_end(&self->progress);
}

/* Rounding leaves values of about this size in place of 0. */
static const double null_value = 4 * GSL_DBL_EPSILON;

/* No residual need be less than the rounding error of a product. */
static double tolerance_of(const search *self, size_t pair)
{
    const mc_block_lanczos *lanczos = &self->lanczos;
    const double *value = lanczos->values + pair;
    if (fabs(*value) <= null_value)
        return null_value;
    const double largest = mc_array_largest(lanczos->values, lanczos->ritz->size1);
    const double rounding = GSL_DBL_EPSILON * fmax(largest, 1 / sqrt((double)self->problem->size));
    const double gap = fmin(value[0] - value[1], pair > 0 ? value[-1] - value[0] : INFINITY);
    const bool by_gaps = self->problem->by_gaps && lanczos->block->size1 > self->problem->count;
    const double share = fmax(value_tolerance, self->problem->tolerance);
    const double tolerance =
        fmax(fmax(share * fabs(*value), rounding), by_gaps ? gap_tolerance * gap : 0);
    if (pair < self->problem->count)
        return tolerance;
    /* The pair after the wanted ones need only show that no copy of those is left. A copy's vector
     * has a part of about 1 / sqrt(n) in a random one, and the search enlarges that part, but in
     * this pair's vector it is at most the residual over the gap. */
    return fmax(tolerance, risk / sqrt((double)self->problem->size) * (value[-1] - value[0]));
}

/* The ratio of a residual to its tolerance, for the last of the leading pairs that has not
 * converged; at most 1 if all have. */
static double residual_ratio(const search *self, size_t pairs)
{
    double ratio = 0;
    while (pairs-- > 0 && ratio <= 1)
        ratio = mc_block_residual(&self->lanczos, pairs) / tolerance_of(self, pairs);
    return ratio;
}

/* Renewing the Ritz pairs is due when the passes since it was last done have cost as much, or are a
 * quarter of all. The costs are rough nanoseconds. */
static bool is_due(const search *self, size_t passes)
{
    const double size = (double)self->problem->size, rows = (double)self->lanczos.basis->size1;
    const double pass =
        size * size / 2 * self->problem->entry_cost +
        (double)self->lanczos.block->size1 * size * (size + 2 * rows) * arithmetic_cost;
    const double renewal = rows * rows * (100 + rows / 4);
    return (double)passes * pass >= renewal || 4 * passes >= self->lanczos.passes;
}

/* How many Ritz vectors the next restart keeps. With always the same number, the restarts can fall
 * into a cycle that gains nothing, as when a cluster has a few more values than that. */
static size_t kept_vectors(const search *self, size_t pairs)
{
    static const size_t tenths[] = {4, 4, 8, 1, 6, 9, 2, 7};
    const size_t spare = self->lanczos.capacity - pairs;
    return pairs + mc_min(spare * tenths[self->restarts % MC_COUNT(tenths)] / 10,
                          spare - self->lanczos.block->size1);
}

/* Makes at least so many passes, and goes on until the basis is longer than the number of pairs,
 * and is full or is due to have them renewed. */
static mc_status extend(search *self, size_t least_passes, size_t pairs, mc_context *context)
{
    mc_block_lanczos *lanczos = &self->lanczos;
    const size_t kept = kept_vectors(self, pairs);
    const bool restarts = mc_block_is_full(lanczos);
    self->restarts += restarts;
    for (size_t passes = 1;; passes++) {
        const double done = (double)lanczos->basis->size1 / (double)lanczos->capacity;
        mc_report_residual(&self->progress, 0, done / 2);
        const gsl_matrix keep = mc_part(lanczos->ritz, 0, 0, kept, lanczos->ritz->size2);
        MC_TRY(mc_block_extend(lanczos, keep, context));
        if (restarts && passes == 1)
            lanczos->capacity = mc_min(lanczos->capacity * 17 / 16, self->most_length);
        if (mc_block_is_full(lanczos) ||
            (passes >= least_passes && lanczos->basis->size1 > pairs && is_due(self, passes)))
            return mc_block_solve(lanczos, context);
    }
}

/* Searches from a random block until the leading pairs have converged, or the search has stalled. A
 * single pass may miss a large eigenvalue whose vector has a small part in that block. */
static mc_status converge(search *self, size_t pairs, mc_context *context)
{
    for (size_t least_passes = 2; self->restarts <= MOST_RESTARTS; least_passes = 1) {
        MC_TRY(extend(self, least_passes, pairs, context));
        const double ratio = residual_ratio(self, pairs);
        if (ratio <= 1)
            return MC_OK;
        mc_report_residual(&self->progress, ratio, (double)self->restarts / MOST_RESTARTS);
    }
    self->has_stalled = true;
    return MC_OK;
}

static bool exceeds(double value, double other, double margin)
{
    return value > other + margin * fabs(other) + null_value;
}

/* Only a further copy of a value above the last would change the result. */
static bool may_lack_copies(const double *values, size_t count, size_t width)
{
    for (size_t i = 0; i + width <= count && exceeds(values[i], values[count - 1], tie); i++)
        if (!exceeds(values[i], values[i + width - 1], crowding))
            return true;
    return false;
}

/* Copies the Ritz values, and tells whether any is larger than the value that it replaces. */
static bool take_values(const mc_block_lanczos *lanczos, size_t count, double *values)
{
    bool rose = false;
    for (size_t i = 0; i < count; i++) {
        rose |= exceeds(lanczos->values[i], values[i], tie);
        values[i] = lanczos->values[i];
    }
    return rose;
}

static mc_status try_plan(const mc_operator *matrix, const mc_leading_problem *problem,
                          mc_leading_plan plan, double *values, gsl_matrix *vectors, bool *found,
                          mc_context *context)
{
    const size_t count = problem->count;
    const size_t length = mc_min(first_length(problem, plan.width), plan.capacity);
    MC_BLAS_THREADS(problem->size * length < ENTRIES_WORTH_THREADS ? 1 : context->threads);
    MC_CLEANUP(search_clear)
    search self = {problem, .most_length = plan.capacity,
                   .progress = {"finding eigenvectors", context}};
    mc_block_lanczos *lanczos = &self.lanczos;
    MC_TRY(mc_block_init(lanczos, matrix, plan.width, plan.capacity, false, context));
    lanczos->capacity = length;
    MC_TRY(converge(&self, count, context));
    for (size_t i = 0; i < count; i++)
        values[i] = -2; /* below the whole spectrum */
    while (!self.has_stalled && take_values(lanczos, count, values) &&
           may_lack_copies(values, count, plan.width)) {
        mc_block_lock(lanczos, count);
        self.restarts = 0;
        /* With one pair more, the largest of the rest of the spectrum must converge. */
        MC_TRY(converge(&self, count + 1, context));
    }
    *found = !self.has_stalled;
    const gsl_matrix leading = mc_part(lanczos->ritz, 0, 0, count, lanczos->ritz->size2);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &leading, lanczos->basis, 0, vectors);
    mc_array_affine(values, count, matrix->norm, 0);
    return MC_OK;
}

mc_status mc_leading_eigen(const mc_operator *matrix, const mc_leading_problem *problem,
                           mc_leading_plan plan, double *values, gsl_matrix *vectors,
                           mc_context *context)
{
    bool found = false;
    MC_TRY(try_plan(matrix, problem, plan, values, vectors, &found, context));
    /* A single vector makes the most passes between restarts, and so resolves the most. */
    if (!found && plan.width > 1)
        MC_TRY(try_plan(matrix, problem, (mc_leading_plan){1, plan.capacity}, values, vectors,
                        &found, context));
    if (found)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the eigensolver did not converge in %d restarts; "
                   "ask for another number of components, raise --memory, or use --rank",
                   MOST_RESTARTS);
}

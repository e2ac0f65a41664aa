/* The ridge system by conjugate gradients. With A near F'F, the preconditioner is the inverse of
 * F'F + shift I, which by Woodbury's identity needs only a factor of the small F F' + shift I.
 *
 * To fit without some items, all vectors are kept at 0 on those, and the same pivots serve. */
#include "linalg/conjugate.h"
#include "linalg/rows.h"
#include "linalg/tile.h"
#include "linalg/tiled.h"
#include "lowrank/pivot.h"
#include "method/ridge/calibration.h"

#include <gsl/gsl_blas.h>
#include <math.h>

/* For each process that shares a pass. */
enum { MOST_STEPS = 1000 };

/* Once the trace left is so many lambdas, more pivots cost more than the steps that they save. */
static const double LAMBDAS_LEFT = 20;
/* Of the trace. Below this, Woodbury's subtraction would leave nothing but rounding. */
static const double LEAST_SHIFT = 1e-12;
/* A fit without some items stops once its residual is this share of theirs in the whole fit, which
 * is less than their held-out errors. Its own error then hardly adds to those. */
static const double HELD_OUT_SHARE = 0.1;

typedef struct {
    const mc_gram *gram;
    const mc_pivoted *pivoted;
    bool holds_out, can_factor;
    double lambda;
    gsl_matrix *inner;       /* F F' */
    gsl_matrix *core;        /* the factor of F F' + shift I; empty if nothing is known of A */
    gsl_matrix *coordinates; /* a row for each vector, a column for each pivot */
    mc_index absent;         /* the items that are held out */
    /* With those and an intercept: the unit vector along the other items' roots; else NULL. */
    gsl_matrix *null;
} solver;

/* Removes from each row what a solution has none of, if items are held out. */
static void constrain(const solver *job, gsl_matrix *vectors)
{
    const int size = (int)vectors->size2;
    for (size_t k = 0; k < vectors->size1; k++) {
        double *row = mc_row(vectors, k);
        for (size_t i = 0; i < job->absent.count; i++)
            row[mc_at(job->absent, i)] = 0;
        if (job->null != NULL)
            cblas_daxpy(size, -cblas_ddot(size, row, 1, job->null->data, 1), job->null->data, 1,
                        row, 1);
    }
}

static mc_status multiply(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *context)
{
    const solver *job = data;
    MC_TRY(mc_ridge_multiply(job->gram, job->lambda, vectors, products, context));
    constrain(job, products);
    return MC_OK;
}

/* It leaves out the factor 1 / shift, which makes no difference to the steps. */
static mc_status precondition(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                              mc_context *context)
{
    const solver *job = data;
    const gsl_matrix *factor = job->pivoted->factor;
    gsl_matrix_memcpy(products, vectors);
    if (job->core->size1 > 0) {
        const mc_tiled core = mc_tiled_square(job->core);
        gsl_matrix_set_zero(job->coordinates);
        MC_TRY(mc_subtract_product(job->coordinates, vectors, factor, true, context));
        gsl_matrix_scale(job->coordinates, -1);
        MC_TRY(mc_tiled_solve(&core, job->coordinates, context));
        MC_TRY(mc_subtract_product(products, job->coordinates, factor, false, context));
    }
    if (job->gram->centered && job->null == NULL)
        mc_center_rows(products);
    constrain(job, products);
    return MC_OK;
}

static mc_status fill_core(const void *data, size_t row, size_t column, gsl_matrix *part,
                           mc_context *context)
{
    (void)context;
    const solver *job = data;
    const mc_pivoted *pivoted = job->pivoted;
    const double shift = fmax(job->lambda + pivoted->residual / (double)job->gram->size,
                              LEAST_SHIFT * pivoted->trace);
    for (size_t i = row; i < row + part->size1; i++)
        for (size_t j = column; j < column + part->size2; j++)
            mc_row(part, i - row)[j - column] =
                j > i ? 0 : mc_row(job->inner, i)[j] + (i == j ? shift : 0);
    return MC_OK;
}

/* Factors the core for this lambda, and sets whether it could. */
static mc_status set_lambda(solver *job, double lambda, bool *has_core, mc_context *context)
{
    const mc_tiled core = mc_tiled_square(job->core);
    job->lambda = lambda;
    *has_core = true;
    return core.size > 0
               ? mc_tiled_factor(&core, &(mc_tiled_source){fill_core, job}, has_core, context)
               : MC_OK;
}

static size_t most_steps(const solver *job, size_t rows, const mc_context *context)
{
    return job->can_factor
               ? mc_ridge_iterating_steps(job->gram, job->lambda, rows, job->holds_out, context)
               : MOST_STEPS * job->gram->ranks;
}

static mc_status explain(const solver *job, mc_convergence outcome, mc_context *context)
{
    if (outcome == MC_NOT_POSITIVE)
        return mc_ridge_refuse(job->lambda,
                               !job->pivoted->indefinite &&
                                   job->lambda <= mc_ridge_indefinite_tolerance(job->gram),
                               context);
    return mc_fail(context, MC_BAD_DATA,
                   "conjugate gradients did not converge with lambda %g, as the kernel is singular "
                   "or nearly so; raise -l, use --rank, or raise --memory to %s for a direct solve",
                   job->lambda, mc_format_size(mc_ridge_factor_bytes(job->gram->size)).text);
}

static mc_status solve(solver *job, const gsl_matrix *targets, double lambda, gsl_matrix *solution,
                       bool *solved, mc_context *context)
{
    bool has_core = false;
    MC_TRY(set_lambda(job, lambda, &has_core, context));
    const mc_linear_system system = {multiply,
                                     precondition,
                                     job,
                                     MC_RIDGE_TOLERANCE,
                                     most_steps(job, targets->size1, context),
                                     job->can_factor};
    const bool singular =
        job->pivoted->residual == 0 && lambda <= mc_ridge_singular_tolerance(job->gram);
    mc_convergence outcome = MC_NOT_POSITIVE;
    if (has_core && !singular)
        MC_TRY(mc_conjugate_gradients(&system, targets, solution, &outcome, context));
    *solved = outcome == MC_CONVERGED;
    return *solved || job->can_factor ? MC_OK : explain(job, outcome, context);
}

/* Takes the held-out items' part out of F F', with the core as scratch. */
static void forget_absent(const solver *job)
{
    const size_t rank = job->core->size1;
    for (size_t first = 0; rank > 0 && first < job->absent.count; first += rank) {
        const mc_index items = mc_slice(job->absent, first, rank);
        gsl_matrix part = mc_part(job->core, 0, 0, rank, items.count);
        for (size_t j = 0; j < rank; j++)
            for (size_t i = 0; i < items.count; i++)
                mc_row(&part, j)[i] = mc_row(job->pivoted->factor, j)[mc_at(items, i)];
        gsl_blas_dsyrk(CblasLower, CblasNoTrans, -1, &part, 1, job->inner);
    }
}

static double refit_tolerance(const solver *job, const gsl_matrix *sides, const gsl_matrix *whole)
{
    double tolerance = HELD_OUT_SHARE;
    for (size_t k = 0; k < sides->size1; k++) {
        double missed = 0;
        for (size_t i = 0; i < job->absent.count; i++)
            missed = hypot(missed, job->lambda * mc_row(whole, k)[mc_at(job->absent, i)]);
        tolerance = fmin(tolerance, HELD_OUT_SHARE * missed / mc_row_length(sides, k));
    }
    return fmax(tolerance, sqrt(MC_RIDGE_TOLERANCE));
}

/* Sets the held-out errors of one lambda, whose solution on all items is known. */
static mc_status refit(solver *job, const gsl_matrix *targets, const double *roots,
                       const gsl_matrix *whole, mc_held_out *held, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *sides = mc_matrix_copy(targets, context);
    MC_AUTO_MATRIX gsl_matrix *solution = mc_matrix_copy(targets, context);
    if (sides == NULL || solution == NULL)
        return MC_NO_MEMORY;
    constrain(job, sides);
    const mc_linear_system system = {multiply, precondition, job,
                                     refit_tolerance(job, sides, whole),
                                     most_steps(job, targets->size1, context)};
    mc_convergence outcome = MC_UNCONVERGED;
    MC_TRY(mc_conjugate_gradients(&system, sides, solution, &outcome, context));
    if (outcome != MC_CONVERGED) {
        held->count = 0;
        return MC_OK;
    }
    gsl_matrix *excess = sides; /* on the fitted items, only what the intercept will take away */
    MC_TRY(mc_ridge_multiply(job->gram, job->lambda, solution, excess, context));
    gsl_matrix_sub(excess, targets);
    double total = 0; /* the length of the fitted items' roots */
    for (size_t i = 0; job->null != NULL && i < targets->size2; i++)
        total += job->null->data[i] * mc_weight_at(roots, i);
    for (size_t k = 0; k < targets->size1; k++) {
        const double *row = mc_row(excess, k);
        const double shift =
            job->null != NULL ? cblas_ddot((int)targets->size2, row, 1, job->null->data, 1) / total
                              : 0;
        for (size_t i = 0; i < held->count; i++)
            mc_row(held->errors, i)[k] = shift - row[held->items[i]] / sqrt(held->weights[i]);
    }
    return MC_OK;
}

static mc_status hold_out(solver job, const mc_ridge_problem *problem, const double *roots,
                          const gsl_matrix *solutions, const bool *solved, mc_held_out *held,
                          mc_context *context)
{
    const size_t rows = problem->targets->size1, size = job.gram->size;
    MC_AUTO_MATRIX gsl_matrix *null = mc_matrix_new(1, size, context);
    if (null == NULL)
        return MC_NO_MEMORY;
    job.absent = mc_list(held->items, held->count);
    forget_absent(&job);
    for (size_t i = 0; i < size; i++)
        null->data[i] = mc_weight_at(roots, i);
    constrain(&job, null);
    gsl_matrix_scale(null, 1 / mc_row_length(null, 0));
    job.null = problem->centered ? null : NULL;
    for (size_t i = 0; i < problem->count; i++) {
        const gsl_matrix whole = mc_part(solutions, i * rows, 0, rows, size);
        bool has_core = false;
        if (solved[i])
            MC_TRY(set_lambda(&job, problem->lambdas[i], &has_core, context));
        if (has_core)
            MC_TRY(refit(&job, problem->targets, roots, &whole, &held[i], context));
        else if (solved[i])
            held[i].count = 0;
    }
    return MC_OK;
}

mc_status mc_ridge_iterate(const mc_ridge_problem *problem, const mc_ridge_system *system,
                           gsl_matrix *solutions, bool *solved, mc_held_out *held,
                           mc_context *context)
{
    const mc_gram *gram = system->gram;
    const size_t rows = problem->targets->size1;
    MC_TRY(mc_require_memory(mc_ridge_vector_bytes(gram->size, rows, held != NULL, context),
                             "solving by conjugate gradients", "raise --memory, or use --rank",
                             context));
    mc_pivot_options options = {mc_ridge_most_rank(gram->kernel, rows, held != NULL, context),
                                INFINITY, gram->centered ? gram->means : NULL};
    for (size_t i = 0; i < problem->count; i++)
        options.tolerance = fmin(options.tolerance, LAMBDAS_LEFT * problem->lambdas[i]);
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    MC_TRY(mc_pivot(gram->kernel, mc_range(0, gram->size), &options, &pivoted, context));
    const size_t rank = pivoted.indefinite ? 0 : pivoted.factor->size1;
    MC_AUTO_MATRIX gsl_matrix *inner = mc_matrix_new(rank, rank, context);
    MC_AUTO_MATRIX gsl_matrix *core = mc_matrix_new(rank, rank, context);
    MC_AUTO_MATRIX gsl_matrix *coordinates = mc_matrix_new(rows, rank, context);
    if (inner == NULL || core == NULL || coordinates == NULL)
        return context->status;
    if (rank > 0)
        gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, pivoted.factor, 0, inner);
    solver job = {gram,
                  &pivoted,
                  held != NULL,
                  mc_ridge_can_factor(gram->size, held != NULL, context),
                  .inner = inner,
                  .core = core,
                  .coordinates = coordinates};
    for (size_t i = 0; i < problem->count; i++) {
        gsl_matrix solution = mc_part(solutions, i * rows, 0, rows, gram->size);
        if (!solved[i])
            MC_TRY(
                solve(&job, problem->targets, problem->lambdas[i], &solution, &solved[i], context));
    }
    return held != NULL && held->count > 0
               ? hold_out(job, problem, system->roots, solutions, solved, held, context)
               : MC_OK;
}

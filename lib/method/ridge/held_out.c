/* The held-out errors of an exact model. With the factor of its system each item is left out alone,
 * by the identity in loo.c. Without, a sample is left out together, and the rest fitted again.
 *
 * A model keeps no labels, but they are its system times its solution. */
#include "base/array.h"
#include "linalg/cholesky.h"
#include "linalg/rows.h"
#include "method/ridge/calibration.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_pow_int.h>
#include <math.h>

/* Up to so many items, factoring takes a few seconds at most. */
enum { MOST_FACTORED = 5000 };

enum { BAND = 128 };

/* Where the intercept cancels all but this share of G[i][i], the other items weigh nothing. */
static const double LEAST_SHARE = 1e-9;

/* The solution of the system: a row for each score, over the roots of any weights. */
static gsl_matrix *solution_of(const mc_model *model, mc_context *context)
{
    const double *weights = mc_ridge_item_weights(model);
    gsl_matrix *solution = mc_matrix_new(model->weights->size2, model->weights->size1, context);
    for (size_t k = 0; solution != NULL && k < solution->size1; k++)
        for (size_t i = 0; i < solution->size2; i++)
            mc_row(solution, k)[i] = mc_row(model->weights, i)[k] / sqrt(mc_weight_at(weights, i));
    return solution;
}

/* Sets the targets from the right-hand sides of the system, and the means of the kernel's rows. */
static void recover_targets(const mc_model *model, const gsl_matrix *sides, const double *means,
                            mc_held_out *held)
{
    const mc_ridge_state *state = model->state;
    const gsl_matrix *alpha = model->weights;
    for (size_t k = 0; k < sides->size1; k++) {
        const double mean = state->intercept ? model->offsets->data[k] +
                                                   cblas_ddot((int)alpha->size1, means, 1,
                                                              alpha->data + k, (int)alpha->tda)
                                             : 0;
        for (size_t i = 0; i < held->count; i++)
            mc_row(held->targets, i)[k] =
                mean + mc_row(sides, k)[held->items[i]] / sqrt(held->weights[i]);
    }
}

/* The items' entries on the diagonal of G, the inverse of L L': the squared lengths of those
 * columns of L's inverse, which begin with zeros. */
static mc_status invert_diagonal(const gsl_matrix *factor, mc_index items, double *diagonal,
                                 mc_context *context)
{
    static const char task[] = "leaving items out";
    const size_t size = factor->size2;
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(mc_min(BAND, items.count), size, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0; first < items.count; first += BAND) {
        MC_TRY(mc_check_cancelled(context));
        const mc_index chosen = mc_slice(items, first, BAND);
        const size_t skipped = mc_at(chosen, 0), rest = size - skipped;
        const gsl_matrix corner = mc_part(factor, skipped, skipped, rest, rest);
        gsl_matrix band = mc_view(workspace->data, chosen.count, rest);
        gsl_matrix_set_zero(&band);
        for (size_t i = 0; i < chosen.count; i++)
            mc_row(&band, i)[mc_at(chosen, i) - skipped] = 1;
        mc_cholesky_forward(&corner, &band);
        for (size_t i = 0; i < chosen.count; i++)
            diagonal[first + i] = gsl_pow_2(mc_row_length(&band, i));
        mc_progress(context, task, (double)(first + chosen.count), (double)items.count);
    }
    return MC_OK;
}

/* What G[i][i] loses for each unit of the item's weight, if G is to act only across the roots. */
static mc_status find_null_part(const mc_model *model, const gsl_matrix *factor, double *part,
                                mc_context *context)
{
    const size_t size = factor->size2;
    const double *weights = mc_ridge_item_weights(model);
    const double total = weights != NULL ? mc_array_sum(weights, size) : (double)size;
    MC_AUTO_MATRIX gsl_matrix *roots = mc_matrix_new(1, size, context);
    if (roots == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < size; i++)
        roots->data[i] = sqrt(mc_weight_at(weights, i)) / total;
    const gsl_matrix square = mc_part(factor, 0, 0, size, size);
    mc_cholesky_forward(&square, roots);
    *part = gsl_pow_2(mc_row_length(roots, 0));
    return MC_OK;
}

mc_status mc_ridge_leave_out(const mc_model *model, const gsl_matrix *factor, mc_held_out *held,
                             mc_context *context)
{
    const mc_ridge_state *state = model->state;
    double null_part = 0;
    double *diagonal = held->variances = mc_allocate(held->count, sizeof *diagonal, context);
    if (diagonal == NULL)
        return MC_NO_MEMORY;
    MC_TRY(invert_diagonal(factor, mc_list(held->items, held->count), diagonal, context));
    if (state->intercept)
        MC_TRY(find_null_part(model, factor, &null_part, context));
    size_t kept = 0;
    for (size_t i = 0; i < held->count; i++) {
        const size_t item = held->items[i];
        const double weight = held->weights[i], entry = diagonal[i] - weight * null_part;
        if (!(entry > LEAST_SHARE * diagonal[i]))
            continue;
        for (size_t k = 0; k < held->errors->size2; k++)
            mc_row(held->errors, kept)[k] = mc_row(model->weights, item)[k] / (weight * entry);
        held->variances[kept] = fmax(1 / entry - state->lambda, 0) / weight;
        held->weights[kept] = weight;
        held->items[kept++] = item;
    }
    held->count = kept;
    return MC_OK;
}

static mc_status hold_out_by_factor(const mc_model *model, mc_prepared *prepared, mc_held_out *held,
                                    mc_context *context)
{
    MC_TRY(mc_ridge_prepare_factor(model, prepared, context));
    const gsl_matrix *factor = mc_ridge_factor_of(model, prepared);
    const size_t size = factor->size2;
    MC_TRY(mc_held_out_draw(held, size, MC_MOST_HELD_OUT, mc_ridge_item_weights(model),
                            model->weights->size2, context));
    MC_TRY(mc_ridge_leave_out(model, factor, held, context));
    MC_AUTO_MATRIX gsl_matrix *sides = solution_of(model, context);
    if (sides == NULL)
        return MC_NO_MEMORY;
    const gsl_matrix square = mc_part(factor, 0, 0, size, size);
    gsl_blas_dtrmm(CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, 1, &square, sides);
    gsl_blas_dtrmm(CblasRight, CblasLower, CblasTrans, CblasNonUnit, 1, &square, sides);
    recover_targets(model, sides, mc_row(factor, size), held);
    return MC_OK;
}

/* It leaves no item held out if iteration gives up. */
static mc_status hold_out_by_refit(const mc_model *model, mc_held_out *held, mc_context *context)
{
    const mc_ridge_state *state = model->state;
    const size_t size = model->weights->size1, rows = model->weights->size2;
    MC_TRY(mc_held_out_draw(held, size, mc_ridge_sample_size(size, true),
                            mc_ridge_item_weights(model), rows, context));
    MC_AUTO_KERNEL mc_kernel *kernel = mc_ridge_support_kernel(model, context);
    if (kernel == NULL)
        return context->status;
    MC_AUTO_RIDGE_SYSTEM mc_ridge_system system = {0};
    MC_TRY(mc_ridge_system_open(&system, kernel, mc_ridge_item_weights(model), state->intercept,
                                mc_ridge_iteration_bytes(kernel, rows, true, context), context));
    MC_AUTO_MATRIX gsl_matrix *solution = solution_of(model, context);
    MC_AUTO_MATRIX gsl_matrix *sides = mc_matrix_new(rows, size, context);
    if (solution == NULL || sides == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_ridge_multiply(system.gram, state->lambda, solution, sides, context));
    recover_targets(model, sides, system.centering.means, held);
    const mc_ridge_problem problem = {
        .lambdas = &state->lambda, .count = 1, .centered = state->intercept, .targets = sides};
    return mc_ridge_iterate(&problem, &system, solution, &(bool){true}, held, context);
}

bool mc_ridge_calibrates_slowly(const mc_model *model)
{
    return model->method->calibrate == mc_ridge_calibrate_exact &&
           model->weights->size1 > MOST_FACTORED && !mc_ridge_loses_matrix(model->kernel);
}

mc_status mc_ridge_calibrate_exact(const mc_model *model, mc_prepared *prepared,
                                   mc_context *context)
{
    const mc_ridge_state *state = model->state;
    const size_t size = model->weights->size1;
    const bool can_factor = mc_ridge_factor_bytes(size) <= (double)context->memory;
    MC_AUTO_HELD_OUT mc_held_out together = {0};
    MC_AUTO_HELD_OUT mc_held_out alone = {0};
    if (state->factor == NULL && (size > MOST_FACTORED || !can_factor))
        MC_TRY(hold_out_by_refit(model, &together, context));
    if (together.count == 0)
        MC_TRY(hold_out_by_factor(model, prepared, &alone, context));
    mc_held_out *held = together.count > 0 ? &together : &alone;
    for (size_t i = 0; i < held->count; i++)
        held->items[i] = mc_at(mc_model_support(model), held->items[i]);
    prepared->calibration = mc_ridge_calibration(
        model, held, mc_ridge_noise(state->lambda, mc_ridge_item_weights(model), size), context);
    return prepared->calibration != NULL ? MC_OK : context->status;
}

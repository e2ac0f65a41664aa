/* Ridge regression on a Nystrom approximation: linear ridge on the items' coordinates z, whose
 * scatter is S. An item's leave-one-out error is its residual over 1 - h, where its leverage h is
 * z'(S + lambda I)^-1 z, plus 1/n with an intercept. With weights, n is their sum and h is
 * multiplied by the item's. The landmarks stay as they are. */
#include "base/array.h"
#include "linalg/cholesky.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/ridge/calibration.h"
#include "model/projection.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_pow_int.h>

/* With more leverage than this, nothing but the item itself determines its fit. */
static const double MOST_LEVERAGE = 1 - 1e-9;

static size_t save(const mc_model *model, mc_encoder *encoder)
{
    mc_put_matrix(encoder, ((const mc_ridge_state *)model->state)->calibration);
    return 1;
}

static void load(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder)
{
    (void)variant;
    mc_expect(decoder, mc_model_is_linear(model));
    mc_ridge_load_calibration(model, &extras[0], decoder);
}

const mc_method mc_low_rank_ridge_method = {
    .name = "kridge --rank",
    .state_size = sizeof(mc_ridge_state),
    .clear = mc_ridge_state_clear,
    .version = mc_ridge_low_rank_version,
    .save = save,
    .load = load,
    .check_result = mc_ridge_check_result,
    .prepare = mc_ridge_prepare,
    .probabilities = mc_ridge_probabilities,
    .margins = mc_ridge_margins,
};

/* Moves the origin of some coordinates to a point. */
static void subtract_from_rows(gsl_matrix *band, const double *point)
{
    for (size_t i = 0; i < band->size1; i++)
        cblas_daxpy((int)band->size2, -1, point, 1, mc_row(band, i), 1);
}

/* The moments with weights. A first pass checks the approximation and finds the weighted mean, and
 * a second sums about that. */
static mc_status weigh_moments(const mc_ridge_problem *problem, mc_embedding *embedding,
                               mc_moments *moments, mc_context *context)
{
    const size_t items = embedding->items, size = embedding->dimensions,
                 rows = problem->targets->size1, height = mc_embedding_band(embedding);
    const gsl_matrix weights = mc_view(problem->weights, 1, items);
    MC_TRY(mc_embedding_moments(embedding, &weights, moments, context));
    moments->counts[0] = mc_array_sum(problem->weights, items);
    for (size_t j = 0; embedding->centered && j < size; j++)
        moments->means->data[j] = moments->cross->data[j] / moments->counts[0];
    moments->scatter.noise *= moments->counts[0] / (double)items;
    gsl_matrix_set_zero(moments->scatter.matrix);
    gsl_matrix_free(moments->cross);
    moments->cross = mc_matrix_zeros(rows, size, context);
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(height, size + rows, context);
    if (moments->cross == NULL || workspace == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0; first < items; first += height) {
        const mc_index chosen = mc_slice(mc_range(0, items), first, height);
        gsl_matrix band = mc_view(workspace->data, chosen.count, size);
        gsl_matrix targets = mc_view(workspace->data + height * size, chosen.count, rows);
        MC_TRY(mc_embedding_fill(embedding, chosen, &band, context));
        subtract_from_rows(&band, moments->means->data);
        for (size_t i = 0; i < chosen.count; i++) {
            const double root = sqrt(problem->weights[first + i]);
            mc_array_affine(mc_row(&band, i), size, root, 0);
            for (size_t k = 0; k < rows; k++)
                mc_row(&targets, i)[k] = root * mc_row(problem->targets, k)[first + i];
        }
        gsl_blas_dsyrk(CblasLower, CblasTrans, 1, &band, 1, moments->scatter.matrix);
        gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, &targets, &band, 1, moments->cross);
        mc_progress(context, "weighing the items", (double)(first + chosen.count), (double)items);
    }
    return MC_OK;
}

/* The moments are about their one row of means, and their count is the sum of the weights. */
static mc_status embed(mc_ridge_problem *problem, mc_embedding *embedding, mc_moments *moments,
                       mc_context *context)
{
    MC_TRY(mc_ridge_set_targets(problem, context));
    MC_TRY(mc_embed(problem->kernel, problem->rank, problem->centered, embedding, context));
    return problem->weights != NULL
               ? weigh_moments(problem, embedding, moments, context)
               : mc_embedding_moments(embedding, problem->targets, moments, context);
}

/* The leverage of an item, given z'(S + lambda I)^-1 z. */
static double leverage_of(const mc_embedding *embedding, const mc_moments *moments, double weight,
                          double form)
{
    return weight * (form + (embedding->centered ? 1 / moments->counts[0] : 0));
}

/* Leaves out each of a sample, given the root of S + lambda I and the directions of the fit. */
static mc_status calibrate(mc_model *model, const mc_ridge_problem *problem,
                           const mc_embedding *embedding, const mc_moments *moments, double lambda,
                           const gsl_matrix *root, const gsl_matrix *directions,
                           mc_context *context)
{
    const size_t items = embedding->items, rows = directions->size1;
    MC_AUTO_HELD_OUT mc_held_out held = {0};
    MC_TRY(mc_held_out_draw(&held, items, mc_ridge_sample_size(items, false), problem->weights,
                            rows, context));
    mc_held_out_set_targets(&held, problem, NULL);
    const size_t height = mc_min(mc_embedding_band(embedding), held.count);
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(height, embedding->dimensions, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0; first < held.count; first += height) {
        const mc_index chosen = mc_slice(mc_list(held.items, held.count), first, height);
        gsl_matrix band = mc_part(workspace, 0, 0, chosen.count, workspace->size2);
        gsl_matrix fitted = mc_part(held.errors, first, 0, chosen.count, rows);
        MC_TRY(mc_embedding_fill(embedding, chosen, &band, context));
        if (problem->weights != NULL)
            subtract_from_rows(&band, moments->means->data);
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &band, directions, 0, &fitted);
        mc_cholesky_forward(root, &band);
        for (size_t i = first; i < first + chosen.count; i++) {
            const double leverage = leverage_of(embedding, moments, held.weights[i],
                                                gsl_pow_2(mc_row_length(&band, i - first)));
            if (!(leverage < MOST_LEVERAGE))
                return MC_OK;
            double *errors = mc_row(held.errors, i);
            for (size_t k = 0; k < rows; k++)
                errors[k] = (mc_row(held.targets, i)[k] - problem->units[k] * problem->means[k] -
                             errors[k]) /
                            (1 - leverage);
        }
    }
    return mc_ridge_keep_calibration(model, &held, mc_ridge_noise(lambda, problem->weights, items),
                                     context);
}

static mc_model *solve(const mc_ridge_problem *problem, const mc_embedding *embedding,
                       const mc_moments *moments, double lambda, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *root =
        mc_scatter_root(&moments->scatter, lambda, "the landmarks' scatter", context);
    MC_AUTO_MATRIX gsl_matrix *directions =
        root != NULL ? mc_matrix_copy(moments->cross, context) : NULL;
    if (directions == NULL)
        return NULL;
    mc_cholesky_solve(root, directions);
    for (size_t k = 0; k < directions->size1; k++)
        cblas_dscal((int)directions->size2, problem->units[k], mc_row(directions, k), 1);
    MC_AUTO_MODEL mc_model *model =
        mc_projection_model(&mc_low_rank_ridge_method, embedding, directions, context);
    if (model == NULL || mc_ridge_name_scores(model, problem, context) != MC_OK)
        return NULL;
    for (size_t k = 0; k < directions->size1; k++)
        model->offsets->data[k] +=
            problem->units[k] * problem->means[k] -
            cblas_ddot((int)directions->size2, mc_row(directions, k), 1, moments->means->data, 1);
    if (problem->calibrates &&
        calibrate(model, problem, embedding, moments, lambda, root, directions, context) != MC_OK)
        return NULL;
    return MC_TAKE(model);
}

mc_status mc_ridge_fit_low_rank(mc_ridge_problem *problem, mc_model **models, mc_context *context)
{
    MC_AUTO_EMBEDDING mc_embedding embedding = {0};
    MC_AUTO_MOMENTS mc_moments moments = {0};
    MC_TRY(embed(problem, &embedding, &moments, context));
    MC_TRY(mc_ridge_check_scale(problem, embedding.trace / (double)embedding.items, context));
    for (size_t i = 0; i < problem->count; i++) {
        models[i] = solve(problem, &embedding, &moments, problem->lambdas[i], context);
        if (models[i] == NULL)
            return context->status;
    }
    return MC_OK;
}

/* The problem in the basis of the eigenvectors of S, where (S + lambda I)^-1 is diagonal. */
typedef struct {
    const mc_embedding *embedding;
    const mc_moments *moments;
    const double *weights;
    const gsl_matrix *targets;
    const double *values;
    const gsl_matrix *vectors, *cross;
    double *scaled; /* scratch for one item */
} eigensystem;

/* Sets an item's column of errors, which has a row for each target. */
static mc_status leave_out(const eigensystem *system, double lambda, size_t item, const double *z,
                           gsl_matrix *errors, mc_context *context)
{
    const mc_embedding *embedding = system->embedding;
    const int size = (int)embedding->dimensions;
    for (int j = 0; j < size; j++)
        system->scaled[j] = z[j] / (system->values[j] + lambda);
    const double leverage =
        leverage_of(embedding, system->moments, mc_weight_at(system->weights, item),
                    cblas_ddot(size, z, 1, system->scaled, 1));
    if (!(leverage < MOST_LEVERAGE))
        return mc_ridge_refuse(lambda, true, context);
    for (size_t k = 0; k < errors->size1; k++) {
        const double fitted = cblas_ddot(size, mc_row(system->cross, k), 1, system->scaled, 1);
        mc_row(errors, k)[item] = (mc_row(system->targets, k)[item] - fitted) / (1 - leverage);
    }
    return MC_OK;
}

/* The errors have the targets' rows for each lambda in turn. */
static mc_status find_errors(const eigensystem *system, const double *lambdas, gsl_matrix *errors,
                             mc_context *context)
{
    static const char task[] = "leaving each item out";
    const mc_embedding *embedding = system->embedding;
    const size_t height = mc_embedding_band(embedding), size = embedding->dimensions,
                 targets = system->cross->size1;
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(2 * height, size, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0; first < embedding->items; first += height) {
        mc_progress(context, task, (double)first, (double)embedding->items);
        const mc_index items = mc_slice(mc_range(0, embedding->items), first, height);
        gsl_matrix band = mc_part(workspace, 0, 0, items.count, size);
        gsl_matrix in_basis = mc_part(workspace, height, 0, items.count, size);
        MC_TRY(mc_embedding_fill(embedding, items, &band, context));
        if (system->weights != NULL)
            subtract_from_rows(&band, system->moments->means->data);
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &band, system->vectors, 0, &in_basis);
        for (size_t row = 0; row < errors->size1; row += targets) {
            gsl_matrix part = mc_part(errors, row, 0, targets, errors->size2);
            for (size_t i = 0; i < items.count; i++)
                MC_TRY(leave_out(system, lambdas[row / targets], first + i, mc_row(&in_basis, i),
                                 &part, context));
        }
    }
    mc_progress(context, task, 1, 1);
    return MC_OK;
}

mc_status mc_ridge_loo_low_rank(mc_ridge_problem *problem, const mc_receiver *receiver,
                                mc_context *context)
{
    const mc_labels *labels = problem->labels;
    const size_t count = problem->count;
    MC_TRY(mc_require_memory(
        (double)(count * mc_ridge_rows(problem)) * (double)labels->count * sizeof(double),
        "an error for each item and lambda", "try fewer lambdas at a time", context));
    MC_AUTO_EMBEDDING mc_embedding embedding = {0};
    MC_AUTO_MOMENTS mc_moments moments = {0};
    MC_TRY(embed(problem, &embedding, &moments, context));
    const size_t size = embedding.dimensions, targets = problem->targets->size1;
    MC_AUTO double *values = mc_allocate(2 * size, sizeof *values, context);
    MC_AUTO_MATRIX gsl_matrix *cross = mc_matrix_new(targets, size, context);
    MC_AUTO_MATRIX gsl_matrix *errors = mc_matrix_new(count * targets, labels->count, context);
    if (values == NULL || cross == NULL || errors == NULL)
        return MC_NO_MEMORY;
    gsl_matrix *vectors = moments.scatter.matrix;
    MC_TRY(mc_symmetric_eigen(vectors, values, true, context));
    for (size_t i = 0; i < count; i++)
        if (values[size - 1] + problem->lambdas[i] <= moments.scatter.noise)
            return mc_ridge_refuse(problem->lambdas[i], true, context);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, moments.cross, vectors, 0, cross);
    const eigensystem system = {&embedding, &moments, problem->weights, problem->targets, values,
                                vectors,    cross,    values + size};
    MC_TRY(find_errors(&system, problem->lambdas, errors, context));
    for (size_t i = 0; i < count; i++) {
        const gsl_matrix part = mc_part(errors, i * targets, 0, targets, labels->count);
        MC_TRY(mc_ridge_predict(problem, &part, i, receiver, context));
    }
    return MC_OK;
}

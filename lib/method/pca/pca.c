/* Kernel PCA (Schölkopf, Smola and Müller, 1998). If H K H v = L v for a unit v, the items score
 * sqrt(L) v, and an item with kernel values k scores (k - K's row means)' v / sqrt(L). */
#include "mercer/pca.h"

#include "base/array.h"
#include "base/names.h"
#include "base/threads.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"
#include "method/pca/components.h"
#include "model/predict.h"
#include "model/projection.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

const mc_method mc_pca_method = {"pca", .unsupervised = true};

static mc_status check_options(const mc_pca_options *options, size_t items, mc_context *context)
{
    if (!(options->explained >= 0 && options->explained <= 1) ||
        (options->explained > 0 && options->components > 0))
        return mc_fail(context, MC_BAD_USAGE,
                       "ask for either a number of components or a share from 0 to 1");
    if (options->components > items)
        return mc_fail(context, MC_BAD_DATA,
                       "%zu components were asked of %zu item%s; ask for at most %zu",
                       options->components, items, mc_plural(items), items);
    return MC_OK;
}

/* The length of a component's column of scores. */
static double score_length(const mc_pca_options *options, double value, size_t items)
{
    if (options->whiten)
        return sqrt((double)items);
    return sqrt(value) * (options->scale == MC_PCA_KERNLAB ? sqrt((double)items) : 1);
}

static mc_status set_scores(mc_pca *pca, const mc_gram *gram, mc_spectrum *spectrum,
                            const mc_pca_options *options, mc_context *context)
{
    pca->scores = mc_matrix_zeros(gram->size, pca->components, context);
    pca->model = mc_model_new(&mc_pca_method, gram->kernel, mc_range(0, gram->size),
                              pca->components, context);
    if (pca->scores == NULL || pca->model == NULL)
        return context->status;
    for (size_t c = 0; c < pca->components; c++) {
        const double value = spectrum->values[c];
        if (value <= 0)
            continue;
        gsl_vector axis = gsl_matrix_row(spectrum->vectors, c).vector;
        mc_subtract_mean(axis.data, axis.size);
        gsl_blas_dscal(mc_canonical_sign(&axis) * score_length(options, value, gram->size), &axis);
        for (size_t i = 0; i < gram->size; i++) {
            const double weight = axis.data[i] / value;
            mc_row(pca->scores, i)[c] = axis.data[i];
            mc_row(pca->model->weights, i)[c] = weight;
            pca->model->offsets->data[c] -= gram->means[i] * weight;
        }
    }
    return MC_OK;
}

static mc_status fit_exactly(mc_pca *pca, mc_kernel *kernel, const mc_pca_options *options,
                             mc_context *context)
{
    const size_t items = mc_kernel_rows(kernel);
    MC_AUTO_GRAM mc_gram *gram = mc_spectrum_open(kernel, mc_pca_first_count(options, items),
                                                  !options->values_only, context);
    if (gram == NULL)
        return context->status;
    const mc_pca_source source = {gram, items, gram->trace, mc_spectrum_noise(gram),
                                  &gram->rounding};
    MC_AUTO_SPECTRUM mc_spectrum spectrum = {0};
    MC_TRY(mc_pca_choose(&source, options, &spectrum, &pca->components, context));
    if (!options->values_only)
        MC_TRY(set_scores(pca, gram, &spectrum, options, context));
    pca->trace = gram->trace;
    pca->eigenvalues = MC_TAKE(spectrum.values);
    return MC_OK;
}

/* The spectrum of the scatter matrix, which it takes, padded with zeros to at least min_count. */
static mc_status scatter_spectrum(mc_scatter *scatter, size_t min_count, bool vectors,
                                  mc_spectrum *spectrum, mc_context *context)
{
    spectrum->count = mc_max(min_count, scatter->matrix->size1);
    spectrum->vectors = MC_TAKE(scatter->matrix);
    spectrum->values = mc_allocate(spectrum->count, sizeof *spectrum->values, context);
    if (spectrum->values == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_symmetric_eigen(spectrum->vectors, spectrum->values, vectors, context));
    const double noise = fmax(scatter->noise, 1e-12 * spectrum->values[0]);
    for (size_t i = 0; i < spectrum->count; i++)
        spectrum->values[i] = spectrum->values[i] > noise ? spectrum->values[i] : 0;
    return MC_OK;
}

/* Gives each column of scores the canonical sign, in the model too. */
static void orient(mc_pca *pca)
{
    gsl_matrix *const signed_alike[] = {pca->scores, pca->model->weights, pca->model->offsets};
    for (size_t c = 0; c < pca->components; c++) {
        const gsl_vector scores = gsl_matrix_column(pca->scores, c).vector;
        const double sign = mc_canonical_sign(&scores);
        for (size_t i = 0; i < MC_COUNT(signed_alike); i++) {
            gsl_vector column = gsl_matrix_column(signed_alike[i], c).vector;
            gsl_vector_scale(&column, sign);
        }
    }
}

static mc_status set_low_rank_scores(mc_pca *pca, const mc_embedding *embedding,
                                     const mc_spectrum *spectrum, const mc_pca_options *options,
                                     mc_context *context)
{
    MC_TRY(mc_require_memory((double)embedding->items * (double)pca->components * sizeof(double),
                             "holding the scores", "ask for fewer components", context));
    MC_AUTO_MATRIX gsl_matrix *directions =
        mc_matrix_zeros(pca->components, embedding->dimensions, context);
    if (directions == NULL)
        return MC_NO_MEMORY;
    for (size_t c = 0; c < pca->components && spectrum->values[c] > 0; c++) {
        const double value = spectrum->values[c];
        const double factor = score_length(options, value, embedding->items) / sqrt(value);
        for (size_t j = 0; j < embedding->dimensions; j++)
            mc_row(directions, c)[j] = factor * mc_row(spectrum->vectors, c)[j];
    }
    pca->model = mc_projection_model(&mc_pca_method, embedding, directions, context);
    pca->scores = pca->model != NULL
                      ? mc_model_evaluate(pca->model, MC_SCORES, embedding->kernel, context)
                      : NULL;
    if (pca->scores == NULL)
        return context->status;
    orient(pca);
    return MC_OK;
}

/* Ordinary PCA of the items' coordinates. */
static mc_status fit_low_rank(mc_pca *pca, mc_kernel *kernel, const mc_pca_options *options,
                              mc_context *context)
{
    if (options->components > options->rank)
        return mc_fail(context, MC_BAD_USAGE, "%zu components need a rank of at least that",
                       options->components);
    MC_AUTO_EMBEDDING mc_embedding embedding = {0};
    MC_AUTO_MOMENTS mc_moments moments = {0};
    MC_AUTO_SPECTRUM mc_spectrum spectrum = {0};
    MC_TRY(mc_embed(kernel, options->rank, true, &embedding, context));
    MC_TRY(mc_embedding_moments(&embedding, NULL, &moments, context));
    MC_TRY(scatter_spectrum(&moments.scatter, options->components, !options->values_only, &spectrum,
                            context));
    const double explained = mc_array_sum(spectrum.values, spectrum.count);
    spectrum.rounded = mc_rounding_drop(&embedding.rounding, spectrum.values, spectrum.count);
    pca->trace = explained > 0 ? explained + moments.residual : 0;
    if (explained < (options->explained - 1e-9) * pca->trace - mc_embedding_trace_error(&embedding))
        return mc_fail(context, MC_BAD_DATA,
                       "all %zu components explain only %.4g of the variance; raise --rank",
                       embedding.dimensions, explained / pca->trace);
    const mc_pca_source source = {NULL, spectrum.count, pca->trace, moments.scatter.noise,
                                  &embedding.rounding};
    MC_TRY(mc_pca_choose(&source, options, &spectrum, &pca->components, context));
    if (!options->values_only)
        MC_TRY(set_low_rank_scores(pca, &embedding, &spectrum, options, context));
    pca->eigenvalues = MC_TAKE(spectrum.values);
    return MC_OK;
}

static mc_status fit(mc_pca *pca, mc_kernel *kernel, const mc_pca_options *options,
                     mc_context *context)
{
    const size_t items = mc_kernel_rows(kernel);
    MC_TRY(check_options(options, items, context));
    MC_TRY((options->rank > 0 ? fit_low_rank : fit_exactly)(pca, kernel, options, context));
    const gsl_matrix *weights = pca->model != NULL ? pca->model->weights : NULL;
    if (weights != NULL && mc_first_nonfinite_row(weights) < weights->size1)
        return mc_fail(
            context, MC_BAD_DATA,
            "an eigenvalue is too small to divide by; scale the kernel up with kcompose");
    const double divisor = options->scale == MC_PCA_KERNLAB ? (double)items : 1;
    pca->trace /= divisor;
    for (size_t c = 0; c < pca->components; c++) {
        pca->eigenvalues[c] = fmax(pca->eigenvalues[c], 0) / divisor;
        if (pca->model != NULL)
            MC_TRY(mc_names_add_format(&pca->model->headings, context, "PC%zu", c + 1));
    }
    return MC_OK;
}

mc_pca *mc_pca_fit(mc_kernel *kernel, const mc_pca_options *options, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    mc_pca *pca = mc_allocate(1, sizeof *pca, context);
    if (pca != NULL && fit(pca, kernel, options, context) != MC_OK)
        mc_pca_free(MC_TAKE(pca));
    return pca;
}

void mc_pca_free(mc_pca *pca)
{
    if (pca == NULL)
        return;
    free(pca->eigenvalues);
    gsl_matrix_free(pca->scores);
    mc_model_free(pca->model);
    free(pca);
}

gsl_matrix *mc_pca_shares(const mc_pca *pca, mc_context *context)
{
    if (pca->trace <= 0 && pca->eigenvalues[0] > 0) {
        mc_pca_refuse_trace(pca->trace, context);
        return NULL;
    }
    gsl_matrix *table = mc_matrix_new(pca->components, 3, context);
    double sum = 0;
    for (size_t c = 0; table != NULL && c < pca->components; c++) {
        const double value = pca->eigenvalues[c];
        sum += value;
        double *row = mc_row(table, c);
        row[0] = value;
        row[1] = value > 0 ? value / pca->trace : 0;
        row[2] = sum > 0 ? sum / pca->trace : 0;
    }
    return table;
}

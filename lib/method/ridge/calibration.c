/* From the errors of held-out items to a calibration. */
#include "method/ridge/calibration.h"

#include "base/array.h"
#include "base/random.h"
#include "kernel/core/bands.h"
#include "model/conformal.h"
#include "model/softmax.h"

#include <math.h>
#include <stdlib.h>

/* An eighth of the items are held out; but of few items, more. */
enum { FEWEST_ALONE = 500, FEWEST_TOGETHER = 250 };

/* Of the mean weight. The error of a lighter item is lost in the rounding of its coefficient. */
static const double LEAST_WEIGHT = 1e-8;

size_t mc_ridge_sample_size(size_t items, bool together)
{
    const size_t fewest = together ? mc_min(items / 4, FEWEST_TOGETHER) : FEWEST_ALONE;
    return mc_min(mc_max(items / 8, fewest), MC_MOST_HELD_OUT);
}

static double mean_weight(const double *weights, size_t items)
{
    return weights != NULL ? mc_array_sum(weights, items) / (double)items : 1;
}

double mc_ridge_noise(double lambda, const double *weights, size_t items)
{
    return lambda / mean_weight(weights, items);
}

void mc_held_out_clear(mc_held_out *held)
{
    free(held->items);
    gsl_matrix_free(held->targets);
    gsl_matrix_free(held->errors);
    free(held->weights);
    free(held->variances);
}

mc_status mc_held_out_draw(mc_held_out *held, size_t items, size_t most, const double *weights,
                           size_t scores, mc_context *context)
{
    const size_t drawn = items > 1 ? mc_min(items, most) : 0;
    held->items = mc_random_sample(items, mc_max(drawn, 1), context);
    held->targets = mc_matrix_zeros(drawn, scores, context);
    held->errors = mc_matrix_zeros(drawn, scores, context);
    held->weights = mc_allocate(drawn, sizeof *held->weights, context);
    if (held->items == NULL || held->targets == NULL || held->errors == NULL ||
        held->weights == NULL)
        return MC_NO_MEMORY;
    const double least = LEAST_WEIGHT * mean_weight(weights, items);
    for (size_t i = 0; i < drawn; i++) {
        const double weight = mc_weight_at(weights, held->items[i]);
        held->items[held->count] = held->items[i];
        held->weights[held->count] = weight;
        held->count += weight >= least;
    }
    return MC_OK;
}

void mc_held_out_set_targets(mc_held_out *held, const mc_ridge_problem *problem,
                             const double *roots)
{
    for (size_t i = 0; i < held->count; i++)
        for (size_t k = 0, item = held->items[i]; k < problem->targets->size1; k++)
            mc_row(held->targets, i)[k] =
                problem->units[k] *
                (mc_row(problem->targets, k)[item] / mc_weight_at(roots, item) + problem->means[k]);
}

typedef struct {
    mc_index support;
    const double *diagonal; /* of the support */
    const size_t *items;    /* or NULL */
    double *distances;      /* at first k(x,x) */
} search;

static mc_status search_band(void *data, size_t first, gsl_matrix *band, size_t worker,
                             mc_context *context)
{
    (void)worker;
    (void)context;
    const search *job = data;
    for (size_t i = first; i < first + band->size1; i++) {
        const double *row = mc_row(band, i - first);
        double least = INFINITY;
        for (size_t j = 0; j < band->size2; j++) {
            const double distance = (job->distances[i] - row[j]) + (job->diagonal[j] - row[j]);
            if (distance < least && (job->items == NULL || mc_at(job->support, j) != job->items[i]))
                least = distance;
        }
        const bool alone = job->items != NULL && isinf(least);
        job->distances[i] = alone ? 0 : fmax(least, 0);
    }
    return MC_OK;
}

gsl_matrix *mc_ridge_distances(const mc_model *model, mc_kernel *kernel, const size_t *items,
                               mc_context *context)
{
    const mc_index support = mc_model_support(model);
    MC_AUTO_MATRIX gsl_matrix *distances = mc_kernel_self_values(kernel, context);
    MC_AUTO double *diagonal =
        distances != NULL ? mc_allocate_raw(support.count, sizeof *diagonal, context) : NULL;
    if (diagonal == NULL ||
        mc_kernel_diagonal(model->kernel, support, diagonal, context) != MC_OK ||
        mc_visit_bands(kernel, support, "finding distances", search_band,
                       &(search){support, diagonal, items, distances->data}, context) != MC_OK)
        return NULL;
    return MC_TAKE(distances);
}

static gsl_matrix *calibrate_classes(const mc_held_out *held, mc_context *context)
{
    const size_t columns = held->targets->size2;
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(held->count, columns, context);
    MC_AUTO size_t *class_of = mc_allocate_raw(held->count, sizeof *class_of, context);
    if (scores == NULL || class_of == NULL)
        return NULL;
    for (size_t i = 0; i < held->count; i++) {
        class_of[i] = mc_class_of_scores(mc_row(held->targets, i), columns);
        for (size_t k = 0; k < columns; k++)
            mc_row(scores, i)[k] = mc_row(held->targets, i)[k] - mc_row(held->errors, i)[k];
    }
    mc_temperature found;
    if (mc_fit_temperature(scores, class_of, held->weights, &found, context) != MC_OK)
        return NULL;
    double row[] = {found.flat ? MC_FLAT_SLOPE : MC_SLOPE, (double)held->count, found.slope};
    const gsl_matrix view = mc_view(row, 1, MC_CALIBRATION_TABLE);
    return mc_matrix_copy(&view, context);
}

/* An item's deviation is the root of the base plus its spread. */
typedef struct {
    mc_calibration_kind kind;
    double base;
    const double *spreads; /* NULL for zeros */
} deviations;

static const deviations EQUAL_DEVIATIONS = {MC_BY_NOTHING, 1};

/* Fills a row for each target. */
static mc_status tabulate(const mc_held_out *held, deviations by, gsl_matrix rows,
                          mc_context *context)
{
    MC_AUTO double *sizes = mc_allocate_raw(held->count, sizeof *sizes, context);
    if (sizes == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0; k < rows.size1; k++) {
        for (size_t i = 0; i < held->count; i++)
            sizes[i] = fabs(mc_row(held->errors, i)[k]) /
                       sqrt(by.base + (by.spreads != NULL ? by.spreads[i] : 0));
        double *row = mc_row(&rows, k);
        row[MC_CALIBRATION_KIND] = by.kind;
        row[MC_CALIBRATION_ITEMS] = (double)held->count;
        row[MC_CALIBRATION_VALUE] = by.base;
        mc_conformal_tabulate(sizes, held->count, row + MC_CALIBRATION_TABLE);
    }
    return MC_OK;
}

/* A distance overstates what is unknown of an item, since all but one of its neighbours are
 * ignored. So the mean of the distances is added, and only an unusual one counts for much. */
static gsl_matrix *calibrate_amounts(const mc_model *model, const mc_held_out *held, double noise,
                                     mc_context *context)
{
    deviations by = {MC_BY_VARIANCE, noise, held->variances};
    MC_AUTO_MATRIX gsl_matrix *distances = NULL;
    if (held->variances == NULL) {
        MC_AUTO_KERNEL mc_kernel *rows =
            mc_kernel_rows_of(model->kernel, mc_list(held->items, held->count), context);
        distances = rows != NULL ? mc_ridge_distances(model, rows, held->items, context) : NULL;
        if (distances == NULL)
            return NULL;
        const double base =
            noise + mc_array_sum(distances->data, held->count) / (double)held->count;
        by = base > 0 ? (deviations){MC_BY_DISTANCE, base, distances->data} : EQUAL_DEVIATIONS;
    }
    /* New items may then come without k(x,x), and get intervals of one width from more rows. */
    const bool both = mc_ridge_loses_matrix(model->kernel);
    const size_t targets = held->errors->size2,
                 width = MC_CALIBRATION_TABLE + mc_conformal_table_size(held->count);
    MC_AUTO_MATRIX gsl_matrix *all = mc_matrix_new(both ? 2 * targets : targets, width, context);
    if (all == NULL || tabulate(held, by, mc_part(all, 0, 0, targets, width), context) != MC_OK ||
        (both && tabulate(held, EQUAL_DEVIATIONS, mc_part(all, targets, 0, targets, width),
                          context) != MC_OK) ||
        mc_require_finite(all, "a held-out error", context) != MC_OK)
        return NULL;
    return MC_TAKE(all);
}

gsl_matrix *mc_ridge_calibration(const mc_model *model, const mc_held_out *held, double noise,
                                 mc_context *context)
{
    if (held->count == 0) {
        mc_fail(context, MC_BAD_DATA,
                "no item of this model can be held out to calibrate it; train on more items");
        return NULL;
    }
    if (mc_require_finite(held->errors, "a held-out error", context) != MC_OK)
        return NULL;
    return model->classes.count > 0 ? calibrate_classes(held, context)
                                    : calibrate_amounts(model, held, noise, context);
}

mc_status mc_ridge_keep_calibration(mc_model *model, const mc_held_out *held, double noise,
                                    mc_context *context)
{
    mc_held_out without_factor = *held; /* since the model will have none */
    without_factor.variances = NULL;
    mc_context trial = mc_quiet_subcontext(context);
    mc_ridge_state *state = model->state;
    state->calibration = mc_ridge_calibration(model, &without_factor, noise, &trial);
    if (state->calibration != NULL || trial.status == MC_BAD_DATA)
        return mc_check_cancelled(context);
    return mc_fail(context, trial.status, "%s", trial.message);
}

static bool is_calibration(const gsl_matrix *saved, const mc_model *model)
{
    const bool classifies = model->classes.count > 0;
    const size_t targets = model->offsets->size2;
    const size_t rows = classifies                             ? 1
                        : mc_ridge_loses_matrix(model->kernel) ? 2 * targets
                                                               : targets;
    if (saved->size1 != rows || saved->size2 < MC_CALIBRATION_TABLE || !gsl_matrix_isnonneg(saved))
        return false;
    const double items = saved->data[MC_CALIBRATION_ITEMS];
    if (items < 1 || items > UINT32_MAX ||
        saved->size2 !=
            MC_CALIBRATION_TABLE + (classifies ? 0 : mc_conformal_table_size((size_t)items)))
        return false;
    for (size_t k = 0; k < rows; k++) {
        const double *row = mc_row(saved, k), kind = row[MC_CALIBRATION_KIND];
        const bool known = classifies
                               ? kind == MC_SLOPE || kind == MC_FLAT_SLOPE
                               : kind == MC_BY_NOTHING || (kind == MC_BY_DISTANCE && k < targets);
        if (!known || row[MC_CALIBRATION_ITEMS] != items || row[MC_CALIBRATION_VALUE] == 0)
            return false;
    }
    return true;
}

void mc_ridge_load_calibration(mc_model *model, gsl_matrix **saved, mc_decoder *decoder)
{
    if (*saved != NULL && mc_expect(decoder, is_calibration(*saved, model)))
        ((mc_ridge_state *)model->state)->calibration = MC_TAKE(*saved);
}

/* The intervals and probabilities of new items, from a model's calibration. */
#include "kernel/nodes/nodes.h"
#include "kernel/nodes/recipe.h"
#include "method/ridge/calibration.h"
#include "model/conformal.h"
#include "model/softmax.h"

#include <math.h>

/* Fitting p parameters to n items lowers their mean squared error by a share of p / n, and raises
 * that of new items by as much (Akaike's final prediction error). This sums p / n over tunings. */
static double parameters_an_item(const mc_kernel *node)
{
    if (node == NULL)
        return 0;
    const mc_recipe *recipe = node->type == &mc_tuned_type ? node->state : NULL;
    return (recipe != NULL && recipe->items > 0 ? recipe->parameters / (double)recipe->items : 0) +
           parameters_an_item(node->operands[0]) + parameters_an_item(node->operands[1]) +
           parameters_an_item(node->source);
}

/* How many times larger the errors of new items are expected to be than those of held-out ones,
 * whose labels ktune may have seen. It widens intervals, and raises the softmax's temperature. */
static double optimism(const mc_kernel *kernel)
{
    return sqrt(1 + 2 * parameters_an_item(kernel));
}

/* Whether a model holds enough to be calibrated after its fit. */
static bool can_calibrate(const mc_model *model)
{
    const mc_ridge_state *state = model->state;
    return model->method->calibrate != NULL &&
           (state->factor != NULL || !mc_ridge_loses_matrix(model->kernel));
}

static const gsl_matrix *calibration_of(const mc_model *model, const mc_prepared *prepared)
{
    const mc_ridge_state *state = model->state;
    return state->calibration != NULL ? state->calibration : prepared->calibration;
}

mc_status mc_ridge_check_result(const mc_model *model, mc_result result, mc_context *context)
{
    const bool classifies = model->classes.count > 0;
    if (result == MC_PROBABILITIES && !classifies)
        return mc_fail(context, MC_BAD_USAGE,
                       "a regression gives no probabilities; kpredict --interval gives its "
                       "uncertainty, and kridge --classify takes numbers as classes");
    if (result == MC_INTERVALS && classifies)
        return mc_fail(context, MC_BAD_USAGE,
                       "a classifier gives no intervals; kpredict --probability gives its "
                       "uncertainty");
    if ((result != MC_PROBABILITIES && result != MC_INTERVALS) ||
        calibration_of(model, &model->prepared) != NULL || can_calibrate(model))
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE,
                   "this model of %s gives no %s, as it has neither held-out errors nor the items "
                   "to find them; train it again, and if that is not enough, raise kridge -l",
                   mc_model_name(model), classifies ? "probabilities" : "intervals");
}

mc_status mc_ridge_prepare(const mc_model *model, mc_result result, mc_prepared *prepared,
                           mc_context *context)
{
    if (result == MC_VARIANCES)
        return mc_ridge_prepare_factor(model, prepared, context);
    if (result != MC_PROBABILITIES && result != MC_INTERVALS)
        return MC_OK;
    if (calibration_of(model, prepared) == NULL)
        MC_TRY(model->method->calibrate(model, prepared, context));
    const double *row = calibration_of(model, prepared)->data;
    if (row[MC_CALIBRATION_KIND] == MC_FLAT_SLOPE)
        mc_note(context,
                "the scores of held-out items say nothing of their classes, so all classes "
                "are about as probable; try another kernel, or a lower kridge -l");
    return result == MC_INTERVALS
               ? mc_conformal_check((size_t)row[MC_CALIBRATION_ITEMS], model->level, context)
               : MC_OK;
}

gsl_matrix *mc_ridge_probabilities(const mc_model *model, const gsl_matrix *scores,
                                   mc_context *context)
{
    const double slope = calibration_of(model, &model->prepared)->data[MC_CALIBRATION_VALUE];
    return mc_softmax_rows(scores, slope / optimism(model->kernel), context);
}

/* Whether the rows of a kernel have their k(x,x), which a new-by-training matrix may lack. */
static bool has_diagonal(const mc_kernel *kernel, const mc_context *context)
{
    mc_context trial = mc_quiet_subcontext(context);
    return mc_kernel_diagonal(kernel, mc_range(0, 1), &(double){0}, &trial) != MC_BAD_DATA;
}

gsl_matrix *mc_ridge_margins(const mc_model *model, mc_kernel *kernel, mc_context *context)
{
    const gsl_matrix *calibration = calibration_of(model, &model->prepared);
    const size_t items = mc_kernel_rows(kernel), targets = model->offsets->size2;
    const size_t first =
        calibration->size1 > targets && items > 0 && !has_diagonal(kernel, context) ? targets : 0;
    if (first > 0)
        mc_note(context,
                "the new items' k(x,x) is not known, so all intervals have one width; with "
                "kpredict -d they widen away from the data");
    const double kind = mc_row(calibration, first)[MC_CALIBRATION_KIND];
    MC_AUTO_MATRIX gsl_matrix *spreads =
        kind == MC_BY_VARIANCE   ? model->method->variances(model, kernel, context)
        : kind == MC_BY_DISTANCE ? mc_ridge_distances(model, kernel, NULL, context)
                                 : mc_matrix_zeros(items, 1, context);
    gsl_matrix *margins = spreads != NULL ? mc_matrix_new(items, targets, context) : NULL;
    for (size_t k = 0; margins != NULL && k < targets; k++) {
        const double *row = mc_row(calibration, first + k);
        const double quantile =
            optimism(model->kernel) * mc_conformal_quantile(row + MC_CALIBRATION_TABLE,
                                                            (size_t)row[MC_CALIBRATION_ITEMS],
                                                            model->level);
        for (size_t i = 0; i < items; i++)
            mc_row(margins, i)[k] = quantile * sqrt(row[MC_CALIBRATION_VALUE] + spreads->data[i]);
    }
    return margins;
}

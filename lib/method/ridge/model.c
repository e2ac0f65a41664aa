/* An exact ridge model, which is linear, and its saved form. */
#include "method/ridge/calibration.h"

static bool is_factor(const gsl_matrix *factor, size_t size)
{
    if (!mc_has_shape(factor, size + 1, size))
        return false;
    for (size_t i = 0; i < size; i++)
        if (mc_row(factor, i)[i] <= 0)
            return false;
    return true;
}

static size_t save(const mc_model *model, mc_encoder *encoder)
{
    const mc_ridge_state *state = model->state;
    const gsl_matrix settings = mc_view((double[]){state->lambda, state->intercept}, 1, 2);
    mc_put_matrix(encoder, &settings);
    mc_put_matrix(encoder, state->factor);
    mc_put_matrix(encoder, state->item_weights);
    mc_put_matrix(encoder, state->calibration);
    return 4;
}

static void load(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder)
{
    (void)variant;
    mc_ridge_state *state = model->state;
    if (!mc_expect(decoder, mc_has_shape(extras[0], 1, 2)))
        return;
    *state = (mc_ridge_state){extras[0]->data[0], extras[0]->data[1] != 0, MC_TAKE(extras[1])};
    mc_ridge_load_weights(model, &extras[2], decoder);
    mc_ridge_load_calibration(model, &extras[3], decoder);
    mc_expect(decoder,
              mc_model_is_linear(model) &&
                  (model->support == NULL || decoder->version > MC_FIRST_VERSION) &&
                  state->lambda >= 0 &&
                  (state->factor == NULL || is_factor(state->factor, model->weights->size1)));
}

const mc_method mc_ridge_method = {
    .name = "kridge",
    .state_size = sizeof(mc_ridge_state),
    .clear = mc_ridge_state_clear,
    .version = mc_ridge_version,
    .save = save,
    .load = load,
    .check_result = mc_ridge_check_result,
    .calibrate = mc_ridge_calibrate_exact,
    .prepare = mc_ridge_prepare,
    .probabilities = mc_ridge_probabilities,
    .margins = mc_ridge_margins,
    .variances = mc_ridge_variances,
};

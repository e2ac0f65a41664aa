/* What all kinds of ridge model have in common. */
#include "base/names.h"
#include "kernel/nodes/nodes.h"
#include "method/ridge/ridge.h"

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
bool mc_ridge_loses_matrix(const mc_kernel *kernel)
{
    return kernel != NULL &&
           (kernel->type == &mc_stored_type || mc_ridge_loses_matrix(kernel->operands[0]) ||
            mc_ridge_loses_matrix(kernel->operands[1]) || mc_ridge_loses_matrix(kernel->source));
}

mc_status mc_ridge_name_scores(mc_model *model, const mc_ridge_problem *problem,
                               mc_context *context)
{
    const mc_names *classes = &problem->labels->classes;
    if (problem->several != NULL)
        return mc_names_add_all(&model->headings, &problem->several->headings, context);
    if (!problem->classify)
        return MC_OK;
    if (classes->count == model->offsets->size2)
        MC_TRY(mc_names_add_all(&model->headings, classes, context));
    return mc_names_add_all(&model->classes, classes, context);
}

mc_model *mc_ridge_model_new(const mc_method *method, const mc_ridge_problem *problem,
                             mc_kernel *kernel, mc_context *context)
{
    const size_t items = problem->targets->size2;
    MC_AUTO_MODEL mc_model *model =
        mc_model_new(method, kernel, mc_range(0, items), problem->targets->size1, context);
    if (model == NULL || mc_ridge_name_scores(model, problem, context) != MC_OK)
        return NULL;
    if (problem->weights == NULL)
        return MC_TAKE(model);
    const gsl_matrix weights = mc_view(problem->weights, 1, items);
    mc_ridge_state *state = model->state;
    state->item_weights = mc_matrix_copy(&weights, context);
    return state->item_weights != NULL ? MC_TAKE(model) : NULL;
}

void mc_ridge_state_clear(void *state)
{
    gsl_matrix_free(((mc_ridge_state *)state)->factor);
    gsl_matrix_free(((mc_ridge_state *)state)->item_weights);
    gsl_matrix_free(((mc_ridge_state *)state)->calibration);
}

/* Version 1 has one target, no weights, and exact models only on all the items. It can hold a
 * calibration, which the first release passes over. */
size_t mc_ridge_low_rank_version(const mc_model *model)
{
    const bool several = model->classes.count == 0 && model->offsets->size2 > 1;
    return several ? 2 : MC_FIRST_VERSION;
}

size_t mc_ridge_version(const mc_model *model)
{
    const bool weighted = mc_ridge_item_weights(model) != NULL || model->support != NULL;
    return weighted ? 2 : mc_ridge_low_rank_version(model);
}

void mc_ridge_load_weights(mc_model *model, gsl_matrix **saved, mc_decoder *decoder)
{
    if (*saved == NULL || decoder->version == MC_FIRST_VERSION ||
        !mc_expect(decoder, mc_has_shape(*saved, 1, model->weights->size1)))
        return;
    mc_expect(decoder, gsl_matrix_min(*saved) > 0);
    ((mc_ridge_state *)model->state)->item_weights = MC_TAKE(*saved);
}

#include "method/model.h"

#include <stdlib.h>

void mc_model_free(mc_model *model)
{
    if (model == NULL)
        return;
    mc_kernel_release(model->kernel);
    gsl_matrix_free(model->weights);
    gsl_matrix_free(model->offsets);
    mc_names_clear(&model->headings);
    free(model);
}

void mc_free_model_variable(mc_model **variable)
{
    mc_model_free(*variable);
}

mc_model *mc_model_new(mc_method method, mc_kernel *kernel, size_t scores, mc_context *context)
{
    MC_AUTO_MODEL mc_model *model = mc_allocate(1, sizeof *model, context);
    if (model == NULL || mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    model->method = method;
    model->kernel = mc_kernel_retain(kernel);
    model->weights = mc_matrix_new(mc_kernel_rows(kernel), scores, context);
    model->offsets = mc_matrix_new(1, scores, context);
    if (model->weights == NULL || model->offsets == NULL)
        return NULL;
    gsl_matrix_set_zero(model->weights);
    gsl_matrix_set_zero(model->offsets);
    return MC_TAKE(model);
}

mc_status mc_model_write(mc_sink *sink, const mc_model *model, mc_context *context)
{
    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_MODEL, .context = context};
    mc_put_size(&encoder, model->method);
    mc_put_kernel(&encoder, model->kernel);
    mc_put_matrix(&encoder, model->weights);
    mc_put_matrix(&encoder, model->offsets);
    mc_put_names(&encoder, &model->headings);
    return mc_encoder_write(&encoder, sink);
}

static bool is_consistent(const mc_model *model)
{
    if (model->kernel == NULL || model->offsets == NULL || mc_kernel_is_bound(model->kernel))
        return false;
    const size_t scores = model->offsets->size2;
    return scores > 0 && model->offsets->size1 == 1 &&
           mc_has_shape(model->weights, mc_kernel_rows(model->kernel), scores) &&
           (model->headings.count == 0 || model->headings.count == scores);
}

mc_model *mc_model_read(mc_source *source, mc_context *context)
{
    MC_AUTO_DECODER mc_decoder decoder = {0};
    MC_AUTO_MODEL mc_model *model = mc_allocate(1, sizeof *model, context);
    if (model == NULL || mc_decoder_read(&decoder, source, MC_SAVED_MODEL, context) != MC_OK)
        return NULL;
    model->method = (mc_method)mc_get_size(&decoder, MC_METHOD_COUNT - 1);
    model->kernel = mc_get_kernel(&decoder);
    model->weights = mc_get_matrix(&decoder);
    model->offsets = mc_get_matrix(&decoder);
    mc_get_names(&decoder, &model->headings);
    mc_expect(&decoder, is_consistent(model));
    if (mc_decoder_finish(&decoder) != MC_OK || mc_kernel_prepare(model->kernel, context) != MC_OK)
        return NULL;
    return MC_TAKE(model);
}

/* A model in a saved file. See mercer-formats(5). */
#include "model/model.h"

#include <string.h>

mc_status mc_model_write(mc_sink *sink, const mc_model *model, mc_context *context)
{
    MC_TRY(mc_require_finite(model->weights, "a coefficient", context));
    MC_TRY(mc_require_finite(model->offsets, "a coefficient", context));
    const bool picks = model->support != NULL && mc_kernel_can_pick(model->kernel);
    MC_AUTO_KERNEL mc_kernel *kernel =
        picks ? mc_kernel_pick(model->kernel, mc_model_support(model), context)
              : mc_kernel_retain(model->kernel);
    if (kernel == NULL)
        return context->status;
    const size_t listed = model->support != NULL && !picks ? model->weights->size1 : 0;
    MC_AUTO_ENCODER mc_encoder encoder = {
        .kind = MC_SAVED_MODEL, .context = context, .borrows = true};
    if (model->method->version != NULL)
        encoder.version = model->method->version(model);
    mc_put_text(&encoder, mc_model_name(model));
    mc_put_kernel(&encoder, kernel);
    mc_put_size(&encoder, listed);
    mc_put_array(&encoder, model->support, listed, sizeof *model->support);
    mc_put_matrix(&encoder, model->weights);
    mc_put_matrix(&encoder, model->offsets);
    mc_put_names(&encoder, &model->headings);
    mc_put_names(&encoder, &model->classes);
    mc_put_size(&encoder, MC_SAVED_EXTRAS);
    size_t extras = model->method->save != NULL ? model->method->save(model, &encoder) : 0;
    for (; extras < MC_SAVED_EXTRAS; extras++)
        mc_put_matrix(&encoder, NULL);
    return mc_encoder_write(&encoder, sink);
}

static bool is_consistent(const mc_model *model, size_t listed)
{
    if (model->method == NULL || model->kernel == NULL || model->weights == NULL ||
        model->offsets == NULL || mc_kernel_is_bound(model->kernel))
        return false;
    const size_t items = mc_kernel_rows(model->kernel);
    const size_t scores = model->offsets->size2;
    for (size_t i = 0; i < listed; i++)
        if (model->support[i] >= items)
            return false;
    return items > 0 && model->weights->size1 == (listed > 0 ? listed : items) &&
           model->weights->size2 > 0 && model->offsets->size1 == 1 && scores > 0 &&
           (model->headings.count == 0 || model->headings.count == scores);
}

static const mc_method *get_method(mc_decoder *decoder, size_t *variant)
{
    const char *name = mc_get_text(decoder);
    for (const mc_method *const *method = mc_methods; *method != NULL; method++) {
        const char *const *others = (*method)->other_names;
        const char *known = (*method)->name;
        for (*variant = 0; known != NULL; known = others != NULL ? others[(*variant)++] : NULL)
            if (strcmp(known, name) == 0)
                return *method;
    }
    mc_unknown_name(decoder, name);
    return NULL;
}

static void get_state(mc_model *model, size_t variant, size_t listed, mc_decoder *decoder)
{
    gsl_matrix *extras[MC_SAVED_EXTRAS] = {0};
    const size_t count = mc_get_size(decoder, MC_SAVED_EXTRAS);
    for (size_t i = 0; i < count; i++)
        extras[i] = mc_get_matrix(decoder);
    if (mc_expect(decoder, decoder->status == MC_OK && is_consistent(model, listed))) {
        model->state = mc_allocate(1, model->method->state_size, decoder->context);
        if (model->state == NULL)
            decoder->status = MC_NO_MEMORY;
        else if (model->method->load != NULL)
            model->method->load(model, variant, extras, decoder);
        else
            mc_expect(decoder, mc_model_is_linear(model));
    }
    for (size_t i = 0; i < count; i++)
        gsl_matrix_free(extras[i]);
}

mc_model *mc_model_read(mc_source *source, mc_context *context)
{
    MC_AUTO_DECODER mc_decoder decoder = {0};
    MC_AUTO_MODEL mc_model *model = mc_allocate(1, sizeof *model, context);
    if (model == NULL || mc_decoder_read(&decoder, source, MC_SAVED_MODEL, context) != MC_OK)
        return NULL;
    size_t variant = 0;
    model->level = MC_DEFAULT_LEVEL;
    model->method = get_method(&decoder, &variant);
    model->kernel = mc_get_kernel(&decoder);
    const size_t listed = mc_get_size(&decoder, decoder.size);
    model->support = listed > 0 ? mc_get_array(&decoder, listed, sizeof *model->support) : NULL;
    model->weights = mc_get_matrix(&decoder);
    model->offsets = mc_get_matrix(&decoder);
    mc_get_names(&decoder, &model->headings);
    mc_get_names(&decoder, &model->classes);
    get_state(model, variant, listed, &decoder);
    if (mc_decoder_finish(&decoder) != MC_OK || mc_kernel_prepare(model->kernel, context) != MC_OK)
        return NULL;
    return MC_TAKE(model);
}

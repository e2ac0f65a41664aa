#include "kernel/nodes/recipe.h"

void mc_recipe_clear(void *recipe)
{
    mc_recipe *own = recipe;
    mc_grid_clear(&own->starts);
    gsl_matrix_free(MC_TAKE(own->targets));
}

static mc_status copy_without_targets(mc_recipe *copy, const mc_recipe *recipe, mc_context *context)
{
    *copy = *recipe;
    copy->starts = (mc_grid){0};
    copy->targets = NULL;
    if (recipe->starts.values == NULL)
        return MC_OK;
    MC_TRY(mc_names_add_all(&copy->starts.names, &recipe->starts.names, context));
    copy->starts.values = mc_matrix_copy(recipe->starts.values, context);
    return copy->starts.values != NULL ? MC_OK : MC_NO_MEMORY;
}

mc_status mc_recipe_duplicate(mc_recipe *copy, const mc_recipe *recipe, mc_context *context)
{
    MC_TRY(copy_without_targets(copy, recipe, context));
    if (recipe->targets != NULL &&
        (copy->targets = mc_matrix_copy(recipe->targets, context)) == NULL)
        return MC_NO_MEMORY;
    return MC_OK;
}

mc_status mc_recipe_copy(mc_kernel *copy, const mc_kernel *node, mc_context *context)
{
    return mc_recipe_duplicate(copy->state, node->state, context);
}

mc_status mc_recipe_pick(mc_kernel *picked, const mc_kernel *node, mc_index items,
                         mc_context *context)
{
    (void)items;
    return copy_without_targets(picked->state, node->state, context);
}

void mc_recipe_save(const mc_kernel *node, mc_encoder *encoder)
{
    const mc_recipe *recipe = node->state;
    if (node->training != NULL)
        return;
    mc_put_size(encoder, recipe->criterion);
    mc_put_size(encoder, recipe->scales);
    mc_put_names(encoder, &recipe->starts.names);
    mc_put_matrix(encoder, recipe->starts.values);
    mc_put_size(encoder, recipe->continuous);
    mc_put_size(encoder, recipe->classes);
    mc_put_matrix(encoder, encoder->kind == MC_SAVED_KERNEL ? recipe->targets : NULL);
    mc_put_size(encoder, recipe->items);
    mc_put_number(encoder, recipe->likelihood);
    mc_put_number(encoder, recipe->parameters);
}

static bool targets_fit(const mc_recipe *recipe, size_t items)
{
    const gsl_matrix *targets = recipe->targets;
    bool fit = targets->size1 > 0 && targets->size2 == items;
    for (size_t i = 0; fit && recipe->classes > 0 && i < items; i++)
        fit = targets->data[i] >= 0 && targets->data[i] < (double)recipe->classes;
    return fit;
}

void mc_recipe_load(mc_kernel *node, mc_decoder *decoder)
{
    mc_recipe *recipe = node->state;
    if (node->training != NULL)
        return;
    recipe->criterion = (mc_criterion)mc_get_size(decoder, MC_CRITERION_LIKELIHOOD);
    recipe->scales = (mc_scales)mc_get_size(decoder, MC_SCALES_FULL);
    mc_get_names(decoder, &recipe->starts.names);
    const gsl_matrix *starts = recipe->starts.values = mc_get_matrix(decoder);
    recipe->continuous = mc_get_size(decoder, recipe->starts.names.count);
    recipe->classes = mc_get_size(decoder, MC_MAX_ITEMS);
    recipe->targets = mc_get_matrix(decoder);
    recipe->items = mc_get_size(decoder, MC_MAX_ITEMS);
    recipe->likelihood = mc_get_number(decoder);
    recipe->parameters = mc_get_number(decoder);
    mc_expect(decoder, starts != NULL && starts->size1 > 0 &&
                           starts->size1 <= MC_MAX_COMBINATIONS &&
                           starts->size2 == recipe->starts.names.count && recipe->items > 0 &&
                           isfinite(recipe->likelihood) && isfinite(recipe->parameters) &&
                           recipe->parameters >= 0 &&
                           (recipe->targets == NULL ||
                            (targets_fit(recipe, node->rows) && recipe->classes <= node->rows)));
}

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
    if (recipe->classes == 0)
        return targets->size1 > 0 && targets->size2 == items;
    bool fit = recipe->classes <= items && mc_has_shape(targets, 1, items);
    for (size_t i = 0; fit && i < items; i++) {
        const double index = targets->data[i];
        fit = index >= 0 && index < (double)recipe->classes && index == floor(index);
    }
    return fit;
}

/* A parameter that is learnt by gradients moves by factors, so it must begin above 0. */
static bool start_fits(const mc_recipe *recipe, size_t column, const mc_parameter_list *list,
                       mc_context *context)
{
    const mc_kernel_parameter *own =
        mc_find_parameter(list, recipe->starts.names.text[column], context);
    bool fits = own != NULL;
    for (size_t row = 0; fits && row < recipe->starts.values->size1; row++) {
        const double value = mc_row(recipe->starts.values, row)[column];
        fits = mc_check_parameter(own->node->formula, own->index, value, context) == MC_OK &&
               (column >= recipe->continuous || (value > 0 && !own->range.whole));
    }
    return fits;
}

/* Only a recipe with targets is ever followed. */
static void check_for_following(const mc_kernel *node, mc_decoder *decoder)
{
    const mc_recipe *recipe = node->state;
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    if (mc_expect(decoder, targets_fit(recipe, node->rows)))
        decoder->status = mc_kernel_parameters(node->operands[0], &list, decoder->context);
    for (size_t j = 0; decoder->status == MC_OK && j < recipe->starts.names.count; j++)
        mc_expect(decoder, start_fits(recipe, j, &list, decoder->context));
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
                           recipe->parameters >= 0);
    if (decoder->status == MC_OK && starts != NULL && recipe->targets != NULL)
        check_for_following(node, decoder);
}

#include "model_plot/scene.h"

mc_status scene_trace(const model_scene *scene, const gsl_matrix *values, size_t column,
                      bool backwards, mc_context *context)
{
    for (size_t step = 0; step < scene->columns; step++) {
        const size_t node = backwards ? scene->columns - 1 - step : step;
        const mc_vertex at = {plane_node(scene->window.x, node, scene->columns),
                              mc_row(values, node)[column]};
        MC_TRY(mc_shapes_extend(&scene->figure->shapes, at, context));
    }
    return MC_OK;
}

mc_status scene_mark_labels(model_scene *scene, mc_context *context)
{
    const mc_labels *labels = scene->items->labels;
    return labels != NULL ? mc_key_set_labels(&scene->figure->key, labels, scene->inks, context)
                          : MC_OK;
}

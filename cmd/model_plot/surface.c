/* Contours of a regression or a principal component over two columns. */
#include "model_plot/kinds.h"
#include "model_plot/scene.h"

#include <float.h>

/* A component's areas: so many steps to each side of 0, towards these colours. */
enum { STEPS = 5, ABOVE = 0x5aae61, BELOW = 0x9970ab, CONTOUR_COLOR = 0x909090 };

/* Areas and points share one colour scale, so a point stands out by its error. */
static mc_status draw_values(model_scene *scene, const mc_field *field, mc_context *context)
{
    const mc_labels *labels = scene->items->labels;
    const gsl_matrix values = labels != NULL
                                  ? mc_view(labels->values, labels->count, 1)
                                  : model_items_part(scene->items, ITEM_RESULTS + scene->score, 1);
    mc_key *key = &scene->figure->key;
    scene->figure->key_title = scene->items->heading;
    mc_key_set_scale(key, mc_extent_round(mc_extent_of(&values)));
    for (size_t i = 0; i < values.size1; i++)
        scene->inks[i] = mc_level_of(key, *mc_row(&values, i));
    const size_t bands = scene->figure->canvas.medium == MC_PLAIN_TEXT ? MC_BANDS : MC_CONTOURS;
    for (size_t band = 0; band < bands; band++) {
        const mc_ink ink = (mc_ink)((2 * band + 1) * MC_LEVELS / (2 * bands));
        const double level = band > 0 ? plane_node(key->extent, band, bands + 1) : -DBL_MAX;
        MC_TRY(mc_add_contour(&scene->figure->shapes,
                              (mc_shape){MC_LEVEL, mc_ink_color(key, ink), .ink = ink}, field,
                              level, context));
    }
    return MC_OK;
}

/* Draws the contours above 0, at even steps up to the largest value. */
static mc_status draw_side(mc_shapes *shapes, const mc_field *field, double largest, mc_shape area,
                           mc_context *context)
{
    const uint32_t color = area.color;
    for (size_t step = 0; step < STEPS; step++) {
        const double level = largest * (double)step / STEPS;
        area.color = mc_pale(color, 0.88 - 0.6 * (double)step / STEPS);
        MC_TRY(mc_add_contour(shapes, area, field, level, context));
        area.name = mc_show("");
        if (step > 0)
            MC_TRY(
                mc_add_contour(shapes, (mc_shape){MC_GUIDE, CONTOUR_COLOR}, field, level, context));
    }
    return MC_OK;
}

static mc_status draw_component(model_scene *scene, mc_field *field, mc_context *context)
{
    mc_shapes *shapes = &scene->figure->shapes;
    const mc_extent extent = mc_extent_of(&field->values);
    const double largest = fmax(extent.high, -extent.low);
    char title[MC_SHOWN_WIDTH];
    snprintf(title, sizeof title, "component %zu", scene->score + 1);
    scene->figure->key_title = mc_show(title);
    MC_TRY(scene_mark_labels(scene, context));
    MC_TRY(draw_side(shapes, field, largest, (mc_shape){MC_SHADE, ABOVE, mc_show("above 0")},
                     context));
    MC_TRY(mc_add_contour(shapes, (mc_shape){MC_OUTLINE, MC_LINE_COLOR, mc_show("0")}, field, 0,
                          context));
    gsl_matrix_scale(&field->values, -1);
    return draw_side(shapes, field, largest, (mc_shape){MC_TINT, BELOW, mc_show("below 0")},
                     context);
}

mc_status draw_surface(model_scene *scene, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *scores = scene_evaluate(scene, MC_SCORES, context);
    MC_AUTO double *values =
        scores != NULL ? mc_allocate(scores->size1, sizeof *values, context) : NULL;
    if (values == NULL)
        return context->status;
    for (size_t node = 0; node < scores->size1; node++)
        values[node] = mc_row(scores, node)[scene->score];
    mc_field field = scene_field(scene, values);
    return is_regression(scene->plane->model) ? draw_values(scene, &field, context)
                                              : draw_component(scene, &field, context);
}

/* The curve of a regression or a principal component over one column, and its band. */
#include "model_plot/kinds.h"
#include "model_plot/scene.h"

/* The columns of a curve, as MC_INTERVALS has them for each target. */
enum { VALUE, LOW, HIGH, PARTS };

/* So many points would hide a band, which then gets edges above them. */
enum { CROWD = 300 };

/* The picture reaches at most so many times the height of the items above and below them. */
static const double most_reach = 1;

/* An item stands at its target, or else on the curve. */
static mc_status place_items(model_scene *scene, mc_context *context)
{
    const mc_labels *labels = scene->items->labels;
    const gsl_matrix rows = model_items_part(scene->items, 0, scene->items->rows.columns);
    const bool observed = is_regression(scene->plane->model) && labels != NULL;
    for (size_t i = 0; i < rows.size1; i++)
        mc_row(&rows, i)[ITEM_Y] =
            observed ? labels->values[i] : mc_row(&rows, i)[ITEM_RESULTS + scene->score];
    const mc_names *headings = &scene->plane->model->headings;
    scene->y_title = observed ? scene->items->heading
                              : mc_show(headings->count > 0 ? headings->text[scene->score] : "");
    return observed ? MC_OK : scene_mark_labels(scene, context);
}

/* Sets the three parts of the curve, and names its band if it has one. */
static mc_status find_curve(const model_scene *scene, gsl_matrix *curve, mc_shown *band,
                            mc_context *context)
{
    const mc_model *model = scene->plane->model;
    const bool intervals = scene->has_intervals;
    const double reach = svm_state_of(model).tube;
    MC_AUTO_MATRIX gsl_matrix *results =
        scene_evaluate(scene, intervals ? MC_INTERVALS : MC_SCORES, context);
    if (results == NULL)
        return context->status;
    for (size_t node = 0; node < curve->size1; node++) {
        const double *own = mc_row(results, node) + scene->score * (intervals ? PARTS : 1);
        mc_row(curve, node)[VALUE] = own[VALUE];
        mc_row(curve, node)[LOW] = intervals ? own[LOW] : own[VALUE] - reach;
        mc_row(curve, node)[HIGH] = intervals ? own[HIGH] : own[VALUE] + reach;
    }
    char name[MC_SHOWN_WIDTH];
    snprintf(name, sizeof name, "%g%% interval", 100 * model->level);
    *band = mc_show(intervals ? name : reach > 0 ? "tube" : "");
    return MC_OK;
}

static mc_status draw_band(const model_scene *scene, const gsl_matrix *curve, mc_shown name,
                           mc_context *context)
{
    mc_shapes *shapes = &scene->figure->shapes;
    MC_TRY(mc_shapes_add(shapes, (mc_shape){MC_SHADE, mc_pale(SCENE_CURVE_COLOR, 0.85), name},
                         context));
    MC_TRY(scene_trace(scene, curve, LOW, false, context));
    MC_TRY(scene_trace(scene, curve, HIGH, true, context));
    MC_TRY(mc_shapes_extend(shapes, (mc_vertex){scene->window.x.low, curve->data[LOW]}, context));
    if (scene->items->rows.rows < CROWD || mc_is_text(scene->figure->canvas.medium))
        return MC_OK;
    MC_TRY(mc_shapes_add(shapes, (mc_shape){MC_DASHES, SCENE_CURVE_COLOR}, context));
    MC_TRY(scene_trace(scene, curve, LOW, false, context));
    MC_TRY(mc_shapes_extend(shapes, MC_BREAK, context));
    return scene_trace(scene, curve, HIGH, false, context);
}

mc_status draw_curve(model_scene *scene, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *curve = mc_matrix_new(scene->columns, PARTS, context);
    mc_shown band = {0};
    MC_TRY(curve != NULL ? place_items(scene, context) : MC_NO_MEMORY);
    MC_TRY(find_curve(scene, curve, &band, context));
    const gsl_matrix heights = model_items_part(scene->items, ITEM_Y, 1);
    const mc_extent limit = mc_extent_pad(mc_extent_of(&heights), most_reach);
    const mc_extent all = mc_extent_join(mc_extent_of(&heights), mc_extent_of(curve));
    scene->window.y =
        mc_extent_pad((mc_extent){fmax(all.low, limit.low), fmin(all.high, limit.high)}, 0.04);
    const bool fitted = is_regression(scene->plane->model);
    /* On the curve, items without targets would look like a perfect fit. */
    for (size_t i = 0; fitted && scene->items->labels == NULL && i < heights.size1; i++)
        *mc_row(&heights, i) = plane_node(scene->window.y, 1, 50);
    MC_TRY(mc_shapes_add(&scene->figure->shapes,
                         (mc_shape){MC_CURVE, SCENE_CURVE_COLOR, mc_show(fitted ? "fit" : "")},
                         context));
    MC_TRY(scene_trace(scene, curve, VALUE, false, context));
    return band.width > 0 ? draw_band(scene, curve, band, context) : MC_OK;
}

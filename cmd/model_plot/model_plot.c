#include "model_plot/model_plot.h"

#include "model/predict.h"
#include "model_plot/dates.h"
#include "model_plot/kinds.h"
#include "model_plot/scene.h"

/* The nodes of the grid: across and up a plane, and along a line. */
enum { GRID_COLUMNS = 160, GRID_ROWS = 120, LINE_NODES = 500 };

/* The shares of the items' extent that are shown beyond it, in a plane and on a line. */
static const double plane_reach = 0.08, line_reach = 0.2;

static mc_status draw_rings(const model_scene *scene, mc_context *context)
{
    const gsl_matrix rows = model_items_part(scene->items, 0, ITEM_RESULTS);
    mc_shapes *shapes = &scene->figure->shapes;
    for (size_t i = 0, rings = 0; i < rows.size1; i++) {
        const double *row = mc_row(&rows, i);
        if (row[ITEM_IS_SUPPORT] == 0)
            continue;
        if (rings++ == 0)
            MC_TRY(mc_shapes_add(
                shapes, (mc_shape){MC_RINGS, MC_LINE_COLOR, mc_show("support vector")}, context));
        MC_TRY(mc_shapes_extend(shapes, (mc_vertex){row[ITEM_X], row[ITEM_Y]}, context));
    }
    return MC_OK;
}

static mc_status check_targets(const model_items *items, mc_context *context)
{
    if (!is_regression(items->model))
        return MC_OK;
    if (items->labels == NULL)
        mc_note(context,
                "no targets were found, so only the items' places are shown; -y gives targets");
    return items->labels == NULL || items->labels->values != NULL
               ? MC_OK
               : mc_fail(context, MC_BAD_DATA, "the model predicts numbers, but -y has words");
}

/* Around the file's items and the model's own. */
static mc_window find_window(const model_items *items)
{
    const gsl_matrix x = model_items_part(items, ITEM_X, 1), y = model_items_part(items, ITEM_Y, 1);
    const mc_kernel *kernel = items->model->kernel;
    mc_window window = {mc_extent_of(&x), mc_extent_of(&y), true};
    for (size_t i = 0; i < mc_kernel_rows(kernel); i++) {
        double at[PLANE_AXES] = {0};
        plane_locate(items->plane, kernel, i, at);
        window.x = mc_extent_join(window.x, (mc_extent){at[0], at[0]});
        window.y = mc_extent_join(window.y, (mc_extent){at[1], at[1]});
    }
    window.x = mc_extent_pad(window.x, items->plane->dimensions > 1 ? plane_reach : line_reach);
    window.y = mc_extent_pad(window.y, plane_reach);
    return window;
}

static mc_status draw_scene(const model_items *items, bool has_intervals, mc_figure *figure,
                            mc_context *context)
{
    const model_plane *plane = items->plane;
    const bool flat = plane->dimensions == PLANE_AXES;
    const mc_window window = find_window(items);
    MC_AUTO mc_ink *inks = mc_allocate(items->rows.rows, sizeof *inks, context);
    MC_TRY(inks != NULL ? check_targets(items, context) : MC_NO_MEMORY);
    model_scene scene = {figure,
                         plane,
                         items,
                         inks,
                         flat ? mc_window_balance(window, figure) : window,
                         flat ? GRID_COLUMNS : LINE_NODES,
                         flat ? GRID_ROWS : 1,
                         items->target,
                         has_intervals,
                         plane->axes[1].title};
    MC_TRY((items->model->classes.count > 0 ? draw_regions
            : flat                          ? draw_surface
                                            : draw_curve)(&scene, context));
    MC_TRY(draw_rings(&scene, context));
    mc_figure_name_axes(figure, plane->axes[0].title, scene.y_title);
    gsl_matrix places = model_items_part(items, ITEM_X, PLANE_AXES);
    const mc_points points = {&(mc_table){&places}, true, 1, .inks = inks, .window = &scene.window};
    MC_TRY(mc_plot_points(figure, &points, context));
    if (plane->axes[0].is_date)
        tick_dates(&figure->x, scene.window.x, mc_is_text(figure->canvas.medium) ? 3 : 4);
    if (plane->axes[1].is_date)
        tick_dates(&figure->y, scene.window.y, 5);
    figure->y.tick_count = scene.y_is_blank ? 0 : figure->y.tick_count;
    return MC_OK;
}

/* Unless a level was asked for, a model that cannot give intervals is drawn without them. */
static mc_status prepare_band(mc_model *model, double level, bool *has_intervals,
                              mc_context *context)
{
    if (!isnan(level)) {
        *has_intervals = true;
        MC_TRY(mc_model_set_level(model, level, context));
        return mc_model_prepare(model, MC_INTERVALS, context);
    }
    if (!is_regression(model) || model->method->margins == NULL)
        return MC_OK;
    mc_context trial = mc_subcontext(context);
    const mc_status status = mc_model_prepare(model, MC_INTERVALS, &trial);
    *has_intervals = status == MC_OK;
    if (status == MC_BAD_DATA || status == MC_BAD_USAGE)
        mc_note(context, "there is no band, since %s", trial.message);
    else if (status != MC_OK)
        return mc_fail(context, status, "%s", trial.message);
    return MC_OK;
}

static mc_status draw_plane(cli_session *session, mc_source *source, mc_model *model,
                            const model_plot_options *options, mc_figure *figure)
{
    mc_context *context = session->context;
    model_plane plane;
    MC_TRY(plane_find(&plane, model, context));
    if (options->score > 0 && model->classes.count > 0)
        return mc_fail(context, MC_BAD_USAGE,
                       "--score chooses a component or a target, and this model has classes");
    if (options->score > model->offsets->size2)
        return mc_fail(context, MC_BAD_USAGE, "--score is %zu, but the model has only %zu",
                       options->score, model->offsets->size2);
    if (!isnan(options->level) && plane.dimensions > 1)
        return mc_fail(context, MC_BAD_USAGE, "--interval is for a model of one column");
    bool has_intervals = false;
    if (plane.dimensions == 1)
        MC_TRY(prepare_band(model, options->level, &has_intervals, context));
    MODEL_AUTO_ITEMS model_items items = {model, &plane, MC_ANSWERS, mc_max(options->score, 1) - 1};
    MC_TRY(model_items_read(&items, session, source));
    return draw_scene(&items, has_intervals, figure, context);
}

static mc_status draw_ranking(cli_session *session, mc_source *source, mc_model *model,
                              const char *positive, mc_figure *figure)
{
    mc_context *context = session->context;
    if (model->classes.count == 0 || model->method->clusters)
        return mc_fail(context, MC_BAD_DATA, "such a curve is for a classifier, and this is none");
    MODEL_AUTO_ITEMS model_items items = {model, NULL, MC_CLASS_SCORES};
    MC_TRY(model_items_read(&items, session, source));
    if (items.labels == NULL)
        return mc_fail(context, MC_BAD_DATA, "no labels were found beside the items; give -y");
    const gsl_matrix found =
        model_items_part(&items, ITEM_RESULTS, items.rows.columns - ITEM_RESULTS);
    const size_t columns = is_one_class(model) ? 1 : model->classes.count;
    MC_AUTO_MATRIX gsl_matrix *scores = mc_matrix_new(found.size1, columns, context);
    if (scores == NULL)
        return MC_NO_MEMORY;
    /* Of two classes, the first's score is the opposite of the second's. */
    for (size_t i = 0; i < found.size1; i++)
        for (size_t c = 0; c < columns; c++)
            mc_row(scores, i)[c] = found.size2 == columns ? mc_row(&found, i)[c]
                                                          : (c == 0 ? -1 : 1) * *mc_row(&found, i);
    mc_column_run all = {0, columns};
    mc_table table = {scores, .columns = {columns, .runs = &all, .run_count = 1}};
    table.columns.headings = is_one_class(model) ? (mc_names){0} : model->classes;
    return mc_plot_ranking(figure, &table, items.labels,
                           (mc_ranking_options){positive, !is_one_class(model)}, context);
}

mc_status model_plot(cli_session *session, mc_source *source, const model_plot_options *options,
                     mc_figure *figure)
{
    MC_AUTO_SOURCE mc_source *saved = cli_open_extra(session, options->path);
    MC_AUTO_MODEL mc_model *model = saved != NULL ? mc_model_read(saved, session->context) : NULL;
    if (model == NULL)
        return session->context->status;
    return figure->type == MC_SCATTER
               ? draw_plane(session, source, model, options, figure)
               : draw_ranking(session, source, model, options->positive, figure);
}

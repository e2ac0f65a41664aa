/* A picture of a model while it is being made, and the ways to draw each kind of model. */
#ifndef MERCER_MODEL_PLOT_SCENE_H
#define MERCER_MODEL_PLOT_SCENE_H

#include "model_plot/items.h"
#include "plot/contour.h"

enum { SCENE_CURVE_COLOR = 0xd7005f };

/* It borrows what it points to. */
typedef struct {
    mc_figure *figure;
    const model_plane *plane;
    const model_items *items; /* with their answers; on one column, a drawer sets their y */
    mc_ink *inks;             /* for each item, which a drawer sets with the figure's key */
    mc_window window;         /* on one column, a drawer sets its y */
    size_t columns, rows;     /* of the grid */
    size_t score;             /* which to draw, from 0 */
    bool has_intervals;       /* the model has been prepared for them */
    mc_shown y_title;
    bool y_is_blank; /* heights mean nothing, and get no ticks */
} model_scene;

typedef mc_status scene_drawer(model_scene *scene, mc_context *context);

/* A classifier's regions; the contours of a score on two columns; and its curve on one. */
scene_drawer draw_regions, draw_surface, draw_curve;

/* A result at the nodes of the grid. The caller frees it. */
static inline gsl_matrix *scene_evaluate(const model_scene *scene, mc_result result,
                                         mc_context *context)
{
    return plane_evaluate(scene->plane, result, scene->window, scene->columns, scene->rows,
                          context);
}

/* A field of a value for each node. On one column it is the same at every height. */
static inline mc_field scene_field(const model_scene *scene, double *values)
{
    gsl_matrix grid = mc_view(values, mc_max(scene->rows, 2), scene->columns);
    grid.tda = scene->rows > 1 ? scene->columns : 0;
    return (mc_field){grid, scene->window.x, scene->window.y};
}

/* Adds a vertex for each node of a grid of one row to the last shape, with a column of the values
 * as its height; from the right if it runs backwards. */
mc_status scene_trace(const model_scene *scene, const gsl_matrix *values, size_t column,
                      bool backwards, mc_context *context);

/* Sets the key and the inks from the items' labels, if they have any. */
mc_status scene_mark_labels(model_scene *scene, mc_context *context);

#endif

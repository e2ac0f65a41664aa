/* Scatter plots of three columns: a box, in parallel projection, with a grid on its far walls. */
#include "plot/plot.h"

enum { AXES = 3, UP = 2, AXIS_CELLS = 1001 };

enum { WALL_COLOR = 0xf5f5f5, GRID_COLOR = 0xd0d0d0, EDGE_COLOR = 0x808080 };

/* How far outside the box the labels of ticks and the titles stand, if its longest side is 1. */
static const double tick_distance = 0.13, title_distance = 0.33, margin = 0.12;

/* A place in the box, whose walls are at -1 and 1. */
typedef struct {
    double at[AXES];
} place;

typedef struct {
    mc_axis axes[AXES];
    mc_shown titles[AXES];
    mc_vertex images[AXES]; /* of the way from the middle of the box to each wall at 1 */
    place far;              /* the corner at which the three visible walls meet */
    mc_shapes *shapes;
    mc_window window; /* around all that has been drawn */
    bool text;
} box;

static mc_vertex project(const box *self, place point)
{
    mc_vertex image = {0};
    for (size_t k = 0; k < AXES; k++) {
        image.x += point.at[k] * self->images[k].x;
        image.y += point.at[k] * self->images[k].y;
    }
    return image;
}

static place with(place point, size_t axis, double value)
{
    point.at[axis] = value;
    return point;
}

static double of_position(double position)
{
    return 2 * position / (AXIS_CELLS - 1) - 1;
}

static void set_view(box *self, mc_view_point view, bool equal)
{
    const double turn = view.azimuth * M_PI / 180, tilt = view.elevation * M_PI / 180;
    const mc_vertex directions[] = {
        {cos(turn), -sin(turn) * sin(tilt)}, {sin(turn), cos(turn) * sin(tilt)}, {0, cos(tilt)}};
    const long double least =
        fminl(self->axes[0].density, fminl(self->axes[1].density, self->axes[UP].density));
    for (size_t k = 0; k < AXES; k++) {
        const double half = equal ? (double)(least / self->axes[k].density) / 2 : 0.5;
        self->images[k] = (mc_vertex){half * directions[k].x, half * directions[k].y};
    }
    self->far = (place){{sin(turn) > 0 ? -1 : 1, cos(turn) > 0 ? 1 : -1, -1}};
}

static void take_in(box *self, mc_vertex at)
{
    self->window.x = mc_extent_join(self->window.x, (mc_extent){at.x - margin, at.x + margin});
    self->window.y =
        mc_extent_join(self->window.y, (mc_extent){at.y - margin / 2, at.y + margin / 2});
}

/* Adds the outline of the far wall that lies across an axis, as a shape of some kind. */
static mc_status add_wall(box *self, size_t across, mc_shape shape, mc_context *context)
{
    MC_TRY(mc_shapes_add(self->shapes, shape, context));
    place corner = self->far;
    for (size_t side = 0; side <= 4; side++) {
        take_in(self, project(self, corner));
        MC_TRY(mc_shapes_extend(self->shapes, project(self, corner), context));
        corner.at[(across + 1 + side % 2) % AXES] *= -1;
    }
    return MC_OK;
}

/* A line for each tick of an axis, on the two walls that run along it. */
static mc_status add_grid(const box *self, size_t axis, mc_context *context)
{
    MC_TRY(mc_shapes_add(self->shapes, (mc_shape){MC_GUIDE, GRID_COLOR}, context));
    for (size_t t = 0; t < self->axes[axis].tick_count; t++) {
        const place start =
            with(self->far, axis, of_position((double)self->axes[axis].ticks[t].cell));
        for (size_t other = (axis + 1) % AXES; other != axis; other = (other + 1) % AXES)
            MC_TRY(mc_shapes_segment(self->shapes, project(self, start),
                                     project(self, with(start, other, -start.at[other])), context));
    }
    return MC_OK;
}

static mc_status add_caption(box *self, mc_shown text, mc_vertex at, mc_vertex outwards,
                             double distance, mc_context *context)
{
    const double length = hypot(outwards.x, outwards.y), scale = length > 0 ? distance / length : 0;
    at = (mc_vertex){at.x + scale * outwards.x, at.y + scale * outwards.y};
    take_in(self, at);
    MC_TRY(mc_shapes_add(self->shapes, (mc_shape){MC_CAPTION, .name = text}, context));
    return mc_shapes_extend(self->shapes, at, context);
}

/* The level axes are labelled along the near edges of the floor, and the upright one at the left.
 */
static mc_status label_axis(box *self, size_t axis, mc_context *context)
{
    const place ends[] = {with(self->far, 0, -self->far.at[0]),
                          with(self->far, 1, -self->far.at[1])};
    const place edge =
        axis < UP ? ends[1 - axis] : ends[project(self, ends[1]).x < project(self, ends[0]).x];
    const mc_vertex along = self->images[axis], middle = project(self, with(edge, axis, 0));
    const mc_vertex outwards = axis == UP    ? (mc_vertex){-1, 0}
                               : along.x > 0 ? (mc_vertex){along.y, -along.x}
                                             : (mc_vertex){-along.y, along.x};
    MC_TRY(axis < UP ? add_caption(self, self->titles[axis], middle, outwards, title_distance * 0.8,
                                   context)
                     : add_caption(self, self->titles[axis], project(self, with(edge, UP, 1)),
                                   (mc_vertex){-0.5, 1}, tick_distance * 1.2, context));
    for (size_t t = 0; t < self->axes[axis].tick_count; t++) {
        const mc_tick *tick = &self->axes[axis].ticks[t];
        const place at = with(edge, axis, of_position((double)tick->cell));
        MC_TRY(add_caption(self, tick->label, project(self, at), outwards,
                           tick_distance * (axis == UP ? 1 : 0.7), context));
    }
    return MC_OK;
}

static mc_status draw_box(box *self, mc_context *context)
{
    for (size_t k = 0; !self->text && k < AXES; k++) {
        MC_TRY(add_wall(self, k, (mc_shape){MC_TINT, WALL_COLOR}, context));
        MC_TRY(add_grid(self, k, context));
    }
    for (size_t k = 0; k < AXES; k++) {
        MC_TRY(add_wall(self, k, (mc_shape){MC_GUIDE, EDGE_COLOR}, context));
        MC_TRY(label_axis(self, k, context));
    }
    return MC_OK;
}

mc_status mc_plot_box(mc_figure *figure, const mc_table *table, const mc_labels *labels,
                      mc_view_point view, mc_context *context)
{
    const size_t rows = table->values->size1;
    const char *const given[] = {figure->x_label, figure->y_label, view.z_label};
    MC_AUTO box *self = mc_allocate(1, sizeof *self, context);
    MC_AUTO_MATRIX gsl_matrix *images = mc_matrix_new(rows, 2, context);
    if (self == NULL || images == NULL)
        return MC_NO_MEMORY;
    self->shapes = &figure->shapes;
    self->window.tight = true;
    self->text = mc_is_text(figure->canvas.medium);
    for (size_t k = 0; k < AXES; k++) {
        const gsl_matrix column = mc_part(table->values, 0, k, rows, 1);
        self->axes[k].cells = AXIS_CELLS;
        mc_axis_fit(&self->axes[k], mc_extent_pad(mc_extent_of(&column), 0.04), AXIS_CELLS / 5);
        self->titles[k] = mc_show(given[k] != NULL ? given[k] : mc_plot_heading(table, k));
    }
    set_view(self, view, figure->equal);
    MC_TRY(draw_box(self, context));
    for (size_t i = 0; i < rows; i++) {
        place point;
        for (size_t k = 0; k < AXES; k++)
            point.at[k] =
                of_position(mc_axis_position(&self->axes[k], mc_row(table->values, i)[k]));
        mc_row(images, i)[0] = project(self, point).x;
        mc_row(images, i)[1] = project(self, point).y;
    }
    figure->equal = !self->text;
    const mc_points points = {&(mc_table){images}, true, 1, .labels = labels,
                              .window = &self->window};
    MC_TRY(mc_plot_points(figure, &points, context));
    figure->x.tick_count = figure->y.tick_count = 0;
    return MC_OK;
}

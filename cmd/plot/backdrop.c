#include "plot/backdrop.h"

#include "kernel/core/kernel.h"
#include "plot/pen.h"

/* A line is drawn as level up to the first slope on the screen, and as upright from the second. */
static const double level_slope = 0.7, upright_slope = 3;

/* The share of a cell by which rounding may have moved a position. */
static const double slack = 1e-6;

typedef struct {
    const mc_figure *figure;
    const mc_shape *shape;
    mc_backdrop *cells;
    bool *flips;  /* for each cell, whether an odd number of an area's edges lie just before it */
    bool crowded; /* the points would hide a curve */
} painter;

const char *mc_shade_of(mc_ink level)
{
    static const char *const shades[MC_BANDS] = {"·", "░", "▒", "▓", "█"};
    return shades[level / (MC_LEVELS / MC_BANDS)];
}

/* The step is in columns and rows, and a row is as tall as two columns are wide. */
static const char *line_mark(const mc_figure *figure, const mc_shape *shape, mc_vertex step)
{
    static const char *const numbers[MC_MAX_GROUPS] = {"1", "2", "3", "4", "5",
                                                       "6", "7", "8", "9", "0"};
    if (shape->kind == MC_GUIDE || shape->kind == MC_DASHES)
        return "·";
    if (shape->ink > 0 && figure->canvas.medium == MC_PLAIN_TEXT)
        return numbers[shape->ink];
    const double rise = 2 * fabs(step.y), run = fabs(step.x);
    return rise <= level_slope * run     ? "─"
           : rise >= upright_slope * run ? "│"
           : step.x * step.y < 0         ? "╱"
                                         : "╲";
}

mc_backdrop mc_backdrop_sample(const mc_figure *figure, const mc_shape *shape)
{
    const bool colored = figure->canvas.medium == MC_COLOR_TEXT;
    const uint32_t color = shape->color != MC_LINE_COLOR ? shape->color : MC_NO_COLOR;
    if (!mc_is_area(shape->kind))
        return (mc_backdrop){shape->kind == MC_RINGS ? "⊙"
                                                     : line_mark(figure, shape, (mc_vertex){1, 0}),
                             color, MC_NO_COLOR};
    if (colored)
        return (mc_backdrop){" ", MC_NO_COLOR, color};
    return (mc_backdrop){shape->kind == MC_LEVEL   ? mc_shade_of(shape->ink)
                         : shape->kind == MC_SHADE ? "░"
                                                   : NULL,
                         MC_NO_COLOR, MC_NO_COLOR};
}

static mc_vertex position_of(const painter *self, size_t vertex)
{
    const mc_vertex at = self->shape->vertices[vertex];
    return (mc_vertex){mc_axis_position(&self->figure->x, at.x),
                       mc_axis_position(&self->figure->y, at.y)};
}

/* The first whole number that is not below a position, within 0 and the count. */
static size_t cell_from(double position, size_t count)
{
    return (size_t)fmax(0, fmin(ceil(position - slack), (double)count));
}

/* The whole numbers from the lesser of two positions to below the greater plus a reach. */
static mc_index between(double a, double b, double reach, size_t count)
{
    const size_t first = cell_from(fmin(a, b), count);
    return mc_range(first, cell_from(fmax(a, b) + reach, count) - first);
}

/* NULL outside the frame. */
static mc_backdrop *cell_at(const painter *self, mc_vertex at)
{
    const double column = floor(at.x + 0.5 + slack), row = floor(at.y + 0.5 + slack);
    const size_t columns = self->figure->x.cells, rows = self->figure->y.cells;
    return column >= 0 && row >= 0 && column < (double)columns && row < (double)rows
               ? &self->cells[(size_t)row * columns + (size_t)column]
               : NULL;
}

static mc_vertex along(mc_vertex from, mc_vertex step, double share)
{
    return (mc_vertex){from.x + share * step.x, from.y + share * step.y};
}

/* Marks one cell in each column that a flat segment crosses, or in each row for a steep one. */
static void draw_segment(const painter *self, mc_vertex from, mc_vertex to)
{
    const mc_vertex step = {to.x - from.x, to.y - from.y};
    const bool flat = fabs(step.x) >= fabs(step.y);
    const mc_index crossed = flat ? between(from.x, to.x, 2 * slack, self->figure->x.cells)
                                  : between(from.y, to.y, 2 * slack, self->figure->y.cells);
    for (size_t i = 0; i < crossed.count; i++) {
        const double line = (double)mc_at(crossed, i);
        mc_backdrop *cell = cell_at(
            self, along(from, step, flat ? (line - from.x) / step.x : (line - from.y) / step.y));
        if (cell != NULL) {
            cell->mark = line_mark(self->figure, self->shape, step);
            cell->foreground = mc_backdrop_sample(self->figure, self->shape).foreground;
            cell->in_front = self->shape->kind == MC_CURVE && self->crowded;
        }
    }
}

static void cross_rows(const painter *self, mc_vertex from, mc_vertex to)
{
    const size_t columns = self->figure->x.cells;
    const mc_vertex step = {to.x - from.x, to.y - from.y};
    const mc_index rows = between(from.y, to.y, 0, self->figure->y.cells);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = mc_at(rows, i);
        const size_t column =
            cell_from(along(from, step, ((double)row - from.y) / step.y).x, columns);
        if (column < columns)
            self->flips[row * columns + column] ^= true;
    }
}

static void fill_area(const painter *self)
{
    const mc_backdrop paint = mc_backdrop_sample(self->figure, self->shape);
    const size_t columns = self->figure->x.cells;
    bool inside = false;
    for (size_t i = 0; i < columns * self->figure->y.cells; i++) {
        inside = (inside && i % columns > 0) ^ self->flips[i];
        self->flips[i] = false;
        if (inside)
            self->cells[i] = paint;
    }
}

/* A caption is left out if it would cover a point or touch another caption. */
static void place_caption(const painter *self)
{
    const mc_shown *name = &self->shape->name;
    const mc_vertex middle = position_of(self, 0);
    const double half = (double)(name->width - 1) / 2;
    mc_backdrop *first = cell_at(self, (mc_vertex){middle.x - half, middle.y});
    if (first == NULL || cell_at(self, (mc_vertex){middle.x + half, middle.y}) == NULL)
        return;
    const size_t start = (size_t)(first - self->cells), end = start + name->width;
    const size_t all = self->figure->x.cells * self->figure->y.cells;
    for (size_t i = start - (start > 0); i < mc_min(end + 1, all); i++)
        if (self->cells[i].caption != NULL || self->figure->cells[i] != MC_BLANK)
            return;
    for (size_t i = start; i < end; i++)
        self->cells[i].caption = name;
}

static void paint_shape(const painter *self)
{
    const mc_figure *figure = self->figure;
    const mc_shape *shape = self->shape;
    for (size_t i = 0; i < shape->count; i++) {
        const mc_vertex at = shape->vertices[i];
        if (shape->kind == MC_RINGS)
            self->cells[mc_axis_cell(&figure->y, at.y) * figure->x.cells +
                        mc_axis_cell(&figure->x, at.x)]
                .ringed = true;
        else if (i > 0 && !isnan(shape->vertices[i - 1].x) && !isnan(at.x))
            (mc_is_area(shape->kind) ? cross_rows : draw_segment)(self, position_of(self, i - 1),
                                                                  position_of(self, i));
    }
    if (mc_is_area(shape->kind))
        fill_area(self);
    if (shape->kind == MC_CAPTION && shape->name.width > 0)
        place_caption(self);
}

mc_backdrop *mc_backdrop_new(const mc_figure *figure, mc_context *context)
{
    const size_t count = figure->x.cells * figure->y.cells;
    MC_AUTO mc_backdrop *cells = mc_allocate(count, sizeof *cells, context);
    MC_AUTO bool *flips = mc_allocate(count, sizeof *flips, context);
    if (cells == NULL || flips == NULL)
        return NULL;
    size_t points = 0;
    for (size_t i = 0; i < count; i++) {
        cells[i].foreground = cells[i].background = MC_NO_COLOR;
        points += figure->cells != NULL && figure->cells[i] != MC_BLANK;
    }
    for (mc_shape_kind kind = 0; kind <= MC_CAPTION; kind++)
        for (size_t i = 0; i < figure->shapes.count; i++)
            if (figure->shapes.list[i].kind == kind)
                paint_shape(&(painter){figure, &figure->shapes.list[i], cells, flips,
                                       points > 2 * figure->x.cells});
    return MC_TAKE(cells);
}

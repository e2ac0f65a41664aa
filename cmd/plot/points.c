/* Scatter plots and line plots. */
#include "plot/plot.h"

/* A file shows up to MOST_DOTS points singly, and more as an image, with so many cells along its
 * longer side. */
enum { MOST_DOTS = 5000, SCATTER_CELLS = 200, LINE_CELLS = 400 };

static size_t row_count(const mc_points *points)
{
    return points->table->values->size1;
}

static mc_status name_series(mc_key *key, const mc_points *points, mc_context *context)
{
    if (points->series > MC_MAX_GROUPS)
        return mc_fail(context, MC_BAD_USAGE, "%zu lines are too many; choose at most %d with -f",
                       points->series, MC_MAX_GROUPS);
    for (size_t column = points->x_column; key->count < points->series; column++)
        key->names[key->count++] = mc_plot_column_name(points->table, column);
    return MC_OK;
}

static mc_extent extent_of_columns(const mc_points *points, size_t first, size_t count)
{
    const gsl_matrix part = mc_part(points->table->values, 0, first, row_count(points), count);
    return mc_extent_of(&part);
}

static mc_status fit_axes(mc_figure *figure, const mc_points *points, size_t cell_pixels,
                          mc_context *context)
{
    if (points->window != NULL) {
        mc_figure_fit(figure, *points->window, cell_pixels);
        return MC_OK;
    }
    const mc_extent y = extent_of_columns(points, points->x_column, points->series);
    const mc_extent x = points->x_column ? extent_of_columns(points, 0, 1)
                                         : (mc_extent){1, (double)row_count(points)};
    if ((points->log_x && x.low <= 0) || (points->log_y && y.low <= 0))
        return mc_fail(context, MC_BAD_DATA,
                       "a logarithmic axis cannot show %g; leave out such rows, or --log",
                       points->log_x && x.low <= 0 ? x.low : y.low);
    figure->x.kind = points->x_column ? MC_REAL_AXIS : MC_COUNTING_AXIS;
    figure->x.kind = points->log_x ? MC_LOG_AXIS : figure->x.kind;
    figure->y.kind = points->log_y ? MC_LOG_AXIS : MC_REAL_AXIS;
    mc_figure_fit(figure, (mc_window){x, y}, cell_pixels);
    return MC_OK;
}

static mc_dot dot_at(const mc_figure *figure, const mc_points *points, size_t row, size_t series)
{
    const double *values = mc_row(points->table->values, row);
    return (mc_dot){mc_axis_cell(&figure->x, points->x_column ? values[0] : (double)(row + 1)),
                    mc_axis_cell(&figure->y, values[points->x_column + series]), (mc_ink)series};
}

static mc_status list_dots(mc_figure *figure, const mc_points *points, const mc_ink *inks,
                           mc_context *context)
{
    figure->dots = mc_allocate(row_count(points) * points->series, sizeof(mc_dot), context);
    if (figure->dots == NULL)
        return MC_NO_MEMORY;
    for (size_t series = 0; series < points->series; series++)
        for (size_t i = 0; i < row_count(points); i++) {
            mc_dot dot = dot_at(figure, points, i, series);
            dot.ink = points->series == 1 ? inks[i] : dot.ink;
            figure->dots[figure->dot_count++] = dot;
        }
    return MC_OK;
}

/* The points in one cell. */
typedef union {
    size_t of_group[MC_MAX_GROUPS];
    struct {
        size_t count, sum;
    } levels;
} cell_counts;

/* The mean level of the points, or the group that has the most of them. */
static mc_ink cell_ink(const cell_counts *cell, bool continuous)
{
    if (continuous)
        return (mc_ink)(cell->levels.count > 0 ? cell->levels.sum / cell->levels.count : MC_BLANK);
    mc_ink ink = MC_BLANK;
    size_t most = 0;
    for (size_t group = 0; group < MC_MAX_GROUPS; group++)
        if (cell->of_group[group] > 0 && cell->of_group[group] >= most) {
            ink = cell->of_group[group] > most ? (mc_ink)group : MC_MIXED;
            most = cell->of_group[group];
        }
    return ink;
}

static mc_status bin_points(mc_figure *figure, const mc_points *points, const mc_ink *inks,
                            mc_context *context)
{
    const size_t cells = figure->x.cells * figure->y.cells;
    MC_AUTO cell_counts *counts = mc_allocate(cells, sizeof *counts, context);
    if (counts == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < row_count(points); i++) {
        const mc_dot dot = dot_at(figure, points, i, 0);
        cell_counts *cell = &counts[dot.row * figure->x.cells + dot.column];
        if (figure->key.continuous) {
            cell->levels.count++;
            cell->levels.sum += inks[i];
        } else {
            cell->of_group[inks[i]]++;
        }
    }
    for (size_t i = 0; i < cells; i++) {
        figure->cells[i] = cell_ink(&counts[i], figure->key.continuous);
        figure->mixed |= figure->cells[i] == MC_MIXED;
    }
    return MC_OK;
}

static size_t distance(size_t a, size_t b)
{
    return mc_max(a, b) - mc_min(a, b);
}

static size_t between(size_t from, size_t to, size_t step, size_t steps)
{
    return (from * (steps - step) + to * step + steps / 2) / steps;
}

/* A segment never covers a point. */
static void draw_segment(mc_figure *figure, mc_dot from, mc_dot to)
{
    const size_t steps = mc_max(distance(from.column, to.column), distance(from.row, to.row));
    for (size_t step = 1; step < steps; step++) {
        mc_ink *cell = mc_figure_cell(figure, between(from.column, to.column, step, steps),
                                      between(from.row, to.row, step, steps));
        if (*cell == MC_BLANK)
            *cell = (mc_ink)(MC_SEGMENT + to.ink);
    }
}

static void draw_line(mc_figure *figure, const mc_points *points, size_t series)
{
    mc_dot last = dot_at(figure, points, 0, series);
    for (size_t i = 0; i < row_count(points); i++) {
        const mc_dot dot = dot_at(figure, points, i, series);
        mc_ink *cell = mc_figure_cell(figure, dot.column, dot.row);
        const bool vacant = *cell == dot.ink || (*cell >= MC_SEGMENT && *cell != MC_MIXED);
        *cell = vacant ? dot.ink : MC_MIXED;
        figure->mixed |= !vacant;
        draw_segment(figure, last, dot);
        last = dot;
    }
}

mc_status mc_plot_points(mc_figure *figure, const mc_points *points, mc_context *context)
{
    MC_AUTO mc_ink *own = mc_allocate(row_count(points), sizeof *own, context);
    if (own == NULL)
        return MC_NO_MEMORY;
    if (points->labels != NULL)
        MC_TRY(mc_key_set_labels(&figure->key, points->labels, own, context));
    const mc_ink *inks = points->inks != NULL ? points->inks : own;
    const mc_table *table = points->table;
    if (points->window == NULL)
        mc_figure_name_axes(
            figure, mc_show(points->x_column ? mc_plot_heading(table, 0) : ""),
            mc_show(points->series == 1 ? mc_plot_heading(table, points->x_column) : ""));
    if (points->series > 1)
        MC_TRY(name_series(&figure->key, points, context));
    if (!mc_is_text(figure->canvas.medium) && row_count(points) * points->series <= MOST_DOTS) {
        MC_TRY(fit_axes(figure, points, 1, context));
        return list_dots(figure, points, inks, context);
    }
    const size_t cell_pixels = mc_parts(mc_max(figure->canvas.width, figure->canvas.height),
                                        figure->type == MC_LINE ? LINE_CELLS : SCATTER_CELLS);
    MC_TRY(fit_axes(figure, points, cell_pixels, context));
    MC_TRY(mc_figure_add_cells(figure, context));
    if (figure->type != MC_LINE)
        return bin_points(figure, points, inks, context);
    for (size_t series = 0; series < points->series; series++)
        draw_line(figure, points, series);
    return MC_OK;
}

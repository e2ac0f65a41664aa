/* Laying a part of the plane over a figure's two axes. */
#include "plot/plot.h"

/* Under equal axes, neither side is shorter than this share of the other. */
static const double least_side = 0.25;

/* Text may need so many more columns for the labels of the y axis once that is fitted again. */
enum { SPARE_COLUMNS = 2 };

static long double span_of(mc_extent extent)
{
    return (long double)extent.high - extent.low;
}

static mc_extent widen(mc_extent extent, long double span)
{
    return mc_extent_pad(extent, fmaxl(0, (span / span_of(extent) - 1) / 2));
}

mc_window mc_window_balance(mc_window window, const mc_figure *figure)
{
    window.x = mc_extent_pad(window.x, 0);
    window.y = mc_extent_pad(window.y, 0);
    const long double least = least_side * fmaxl(span_of(window.x), span_of(window.y));
    return figure->equal ? (mc_window){widen(window.x, least), widen(window.y, least), window.tight}
                         : window;
}

/* In a file, the cells that keep labels in a large font apart. */
static size_t lines_apart(const mc_figure *figure, const mc_axis *axis)
{
    const mc_canvas canvas = figure->canvas;
    const size_t pixels = axis == &figure->x ? canvas.width : canvas.height;
    return (size_t)(4.5 * canvas.font_size) * axis->cells / pixels;
}

/* The least distance between two ticks. */
static size_t gap_of(const mc_figure *figure, const mc_axis *axis)
{
    const size_t cells = axis->cells;
    if (!mc_is_text(figure->canvas.medium))
        return mc_max(mc_parts(cells, 9), mc_min(lines_apart(figure, axis), cells / 3));
    return axis == &figure->x ? mc_max(5, cells / 10)
           : cells < 8        ? 1
                              : mc_max(2, mc_parts(cells, 10));
}

/* In a file the ends of an axis stay free, so that no mark lies on the frame. */
static void fit_axis(const mc_figure *figure, mc_axis *axis, mc_extent extent, bool tight)
{
    const size_t gap = gap_of(figure, axis);
    const size_t margin = tight || mc_is_text(figure->canvas.medium) ? 0 : axis->cells / 40;
    axis->cells -= 2 * margin;
    mc_axis_fit(axis, extent, gap);
    axis->cells += 2 * margin;
    axis->first -= margin;
    for (size_t i = 0; i < axis->tick_count; i++)
        axis->ticks[i].cell += margin;
    if (tight)
        mc_axis_cover(axis, extent, axis->density, gap);
}

/* A character is about twice as tall as wide. */
static void fit_equally(mc_figure *figure, mc_window window, size_t columns, size_t rows)
{
    const size_t aspect = mc_is_text(figure->canvas.medium) ? 2 : 1;
    const long double needed = span_of(window.x) * aspect * (rows - 1) / (columns - 1);
    figure->x.cells = columns;
    figure->y.cells = rows;
    const size_t y_gap = gap_of(figure, &figure->y);
    const size_t x_gap = aspect > 1 ? gap_of(figure, &figure->x) : y_gap;
    mc_axis trial = {.cells = rows};
    mc_axis_fit(&trial, widen(window.y, needed), y_gap);
    mc_axis_cover(&figure->y, window.y, trial.density, y_gap);
    mc_axis_cover(&figure->x, window.x, aspect * trial.density, x_gap);
}

void mc_figure_fit(mc_figure *figure, mc_window window, size_t cell_pixels)
{
    const bool text = mc_is_text(figure->canvas.medium);
    if (figure->equal && !window.tight)
        window = (mc_window){mc_extent_pad(window.x, 0.03), mc_extent_pad(window.y, 0.03), true};
    if (window.tight)
        window = mc_window_balance(window, figure);
    const size_t rows = text ? mc_text_rows(figure) : figure->canvas.height / cell_pixels;
    figure->y.reversed = true;
    figure->y.cells = rows;
    fit_axis(figure, &figure->y, window.y, window.tight);
    const size_t columns = text ? mc_text_columns(figure) : figure->canvas.width / cell_pixels;
    figure->x.cells = columns;
    if (figure->equal)
        fit_equally(figure, window, columns - SPARE_COLUMNS, rows);
    else
        fit_axis(figure, &figure->x, window.x, window.tight);
}

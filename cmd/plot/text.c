/* Figures as lines of text, with a legend beside or below them. */
#include "plot/backdrop.h"
#include "plot/pen.h"

#include <stdio.h>

enum {
    FRAME_LINES = 3,    /* two edges, and the labels of the x axis */
    FRAME_COLUMNS = 3,  /* two edges, and a space after the labels of the y axis */
    LEGEND_COLUMNS = 3, /* a mark between spaces */
    LEAST_COLUMNS = 16,
    BAND_LEVELS = MC_LEVELS / MC_BANDS,
    TIE_WIDTH = 5,
    MOST_ENTRIES = 2 * MC_MAX_GROUPS + 4,
    RANGE_WIDTH = 16 /* reserved for a heat map's legend, which is known only later */
};

typedef struct {
    mc_backdrop marks[MOST_ENTRIES];
    mc_shown names[MOST_ENTRIES];
    size_t count;
    size_t width; /* of the longest name */
} text_legend;

static const char *mark_of(const mc_figure *figure, mc_ink ink)
{
    static const char *const letters[MC_MAX_GROUPS] = {"o", "+", "x", "#", "v",
                                                       "@", "=", "s", "%", "*"};
    static const char *const shapes[MC_MAX_GROUPS] = {"●", "▲", "■", "◆", "▼",
                                                      "○", "△", "□", "◇", "▽"};
    static const char *const weights[MC_BANDS] = {".", ":", "+", "#", "@"};
    const bool colored = figure->canvas.medium == MC_COLOR_TEXT;
    if (ink >= MC_SEGMENT)
        return ink == MC_MIXED ? "?" : "·";
    if (figure->type == MC_HEATMAP || mc_shapes_have(&figure->shapes, MC_LEVEL))
        return colored ? "█" : mc_shade_of(ink);
    if (figure->key.continuous)
        return colored ? shapes[0] : weights[ink / BAND_LEVELS];
    return (colored ? shapes : letters)[ink % MC_MAX_GROUPS];
}

static mc_backdrop inked(const mc_figure *figure, size_t ink)
{
    return (mc_backdrop){mark_of(figure, (mc_ink)ink), mc_ink_color(&figure->key, (mc_ink)ink),
                         MC_NO_COLOR};
}

static void add_entry(text_legend *legend, mc_backdrop mark, const char *name, size_t width)
{
    if (mark.mark == NULL || legend->count == MOST_ENTRIES)
        return;
    legend->marks[legend->count] = mark;
    legend->names[legend->count] = mc_show_within(name, width);
    legend->width = mc_max(legend->width, legend->names[legend->count++].width);
}

static void add_bands(text_legend *legend, const mc_figure *figure)
{
    const mc_key *key = &figure->key;
    for (size_t band = MC_BANDS; band-- > 0;) {
        char range[3 * sizeof(mc_shown)];
        snprintf(range, sizeof range, "%s to %s", key->names[band].text, key->names[band + 1].text);
        add_entry(legend, inked(figure, band * BAND_LEVELS + BAND_LEVELS / 2), range, sizeof range);
    }
}

static text_legend legend_of(const mc_figure *figure)
{
    const size_t width = figure->canvas.width / 4;
    const mc_key *key = &figure->key;
    text_legend legend = {0};
    if (key->continuous && key->count > 1)
        add_bands(&legend, figure);
    else
        for (size_t i = 0; i < key->count; i++)
            add_entry(&legend, inked(figure, key->continuous ? MC_LEVELS / 2 : i),
                      key->names[i].text, width);
    if (figure->mixed)
        add_entry(&legend, inked(figure, MC_MIXED), "(tie)", width);
    for (size_t i = 0; i < figure->shapes.count; i++) {
        const mc_shape *shape = &figure->shapes.list[i];
        if (mc_is_in_legend(shape))
            add_entry(&legend, mc_backdrop_sample(figure, shape), shape->name.text,
                      mc_max(width, LEAST_COLUMNS));
    }
    return legend;
}

static size_t label_width(const mc_axis *axis)
{
    size_t width = 0;
    for (size_t i = 0; i < axis->tick_count; i++)
        width = mc_max(width, axis->ticks[i].label.width);
    return width;
}

static size_t columns_left(const mc_figure *figure, size_t taken)
{
    return mc_max(figure->canvas.width, taken + FRAME_COLUMNS + LEAST_COLUMNS) - taken -
           FRAME_COLUMNS;
}

size_t mc_text_rows(const mc_figure *figure)
{
    return figure->canvas.height - FRAME_LINES - (figure->title != NULL) -
           (figure->x_title.width > 0) - (figure->y_title.width > 0);
}

size_t mc_text_columns(const mc_figure *figure)
{
    const text_legend legend = legend_of(figure);
    const size_t beside = legend.count > 0 ? LEGEND_COLUMNS + mc_max(legend.width, TIE_WIDTH) : 0;
    return columns_left(figure, label_width(&figure->y) + beside);
}

size_t mc_text_square(const mc_figure *figure)
{
    const size_t columns =
        columns_left(figure, figure->canvas.width / 6 + LEGEND_COLUMNS + RANGE_WIDTH);
    const size_t side = mc_min(columns, 2 * mc_text_rows(figure));
    return figure->canvas.medium == MC_COLOR_TEXT ? side : side / 2;
}

/* A character is about twice as tall as wide. So a heat map's square cell is two characters, or
 * with colour the half of one. */
typedef struct {
    const mc_figure *figure;
    const mc_backdrop *backdrop;
    mc_pen pen;
    size_t cell_columns, line_cells;
    size_t left, right; /* the columns of the frame's edges */
} page;

static void put_edge(page *out, size_t column, const char *mark)
{
    mc_pen_mark(&out->pen, column, mark, MC_NO_COLOR, MC_NO_COLOR);
}

/* The column at which text begins, to be centred on another. */
static size_t centered(const mc_shown *text, size_t column)
{
    return column - mc_min(column, text->width / 2);
}

static void write_caption(page *out, const mc_shown *text, size_t middle)
{
    const size_t last_start = out->figure->canvas.width - text->width;
    mc_pen_text(&out->pen, mc_min(centered(text, middle), last_start), text);
    mc_pen_end_line(&out->pen);
}

static size_t tick_column(const page *out, const mc_tick *tick)
{
    return out->left + 1 + tick->cell * out->cell_columns;
}

static void write_rule(page *out, const char *first, const char *last, size_t ticks)
{
    put_edge(out, out->left, first);
    for (size_t column = out->left + 1; column < out->right; column++) {
        bool ticked = false;
        for (size_t i = 0; i < ticks; i++)
            ticked |= tick_column(out, &out->figure->x.ticks[i]) == column;
        put_edge(out, column, ticked ? "┬" : "─");
    }
    put_edge(out, out->right, last);
    mc_pen_end_line(&out->pen);
}

/* A label is left out if it would touch the one before, or cross the edge of the canvas. */
static void write_x_labels(page *out)
{
    const mc_figure *figure = out->figure;
    for (size_t i = 0; i < figure->x.tick_count; i++) {
        const mc_tick *tick = &figure->x.ticks[i];
        const size_t start = centered(&tick->label, tick_column(out, tick));
        if ((i == 0 || start > out->pen.column) &&
            start + tick->label.width <= figure->canvas.width)
            mc_pen_text(&out->pen, start, &tick->label);
    }
    mc_pen_end_line(&out->pen);
}

static void write_y_label(page *out, size_t line)
{
    const mc_axis *axis = &out->figure->y;
    const mc_shown *label = NULL;
    for (size_t i = 0; i < axis->tick_count && label == NULL; i++)
        if (axis->ticks[i].cell / out->line_cells == line)
            label = &axis->ticks[i].label;
    if (label != NULL)
        mc_pen_text(&out->pen, out->left - 1 - label->width, label);
    put_edge(out, out->left, label != NULL ? "┤" : "│");
}

static void put_mark(page *out, size_t column, mc_backdrop mark)
{
    if (mark.mark != NULL)
        mc_pen_mark(&out->pen, column, mark.mark, mark.foreground, mark.background);
}

/* On a colour scale's own areas, a point in its colour would not be seen. */
static mc_backdrop point_over(const mc_figure *figure, mc_ink ink, mc_backdrop under)
{
    static const char *const ringed[] = {"⊙", "⊕", "⊗"};
    mc_backdrop point = inked(figure, ink);
    point.background = under.background;
    if (mc_shapes_have(&figure->shapes, MC_LEVEL))
        point = (mc_backdrop){"o", ink < MC_LEVELS / 2 ? 0xffffff : 0, under.background};
    if (under.ringed && ink != MC_MIXED)
        point.mark = ringed[ink < MC_COUNT(ringed) && !figure->key.continuous ? ink : 0];
    return point;
}

static void put_cell(page *out, size_t column, size_t cell)
{
    const mc_backdrop under = out->backdrop[cell];
    const mc_ink ink = out->figure->cells[cell];
    if (under.caption == NULL)
        put_mark(out, column,
                 ink != MC_BLANK && (!under.in_front || under.ringed)
                     ? point_over(out->figure, ink, under)
                     : under);
    else if (cell == 0 || out->backdrop[cell - 1].caption != under.caption)
        mc_pen_text(&out->pen, column, under.caption);
}

static uint32_t cell_color(const mc_figure *figure, size_t column, size_t row)
{
    return row < figure->y.cells ? mc_ink_color(&figure->key, *mc_figure_cell(figure, column, row))
                                 : MC_NO_COLOR;
}

static void write_cells(page *out, size_t line)
{
    const mc_figure *figure = out->figure;
    write_y_label(out, line);
    for (size_t column = out->left + 1; column < out->right; column++) {
        const size_t cell = (column - out->left - 1) / out->cell_columns;
        if (out->line_cells == 1)
            put_cell(out, column, line * figure->x.cells + cell);
        else
            mc_pen_mark(&out->pen, column, "▀", cell_color(figure, cell, 2 * line),
                        cell_color(figure, cell, 2 * line + 1));
    }
    put_edge(out, out->right, "│");
}

static void write_entry(page *out, const text_legend *legend, size_t entry, size_t column)
{
    put_mark(out, column, legend->marks[entry]);
    mc_pen_text(&out->pen, column + 2, &legend->names[entry]);
}

mc_status mc_text_write(mc_sink *sink, const mc_figure *figure, mc_context *context)
{
    const bool colored = figure->canvas.medium == MC_COLOR_TEXT, heat = figure->type == MC_HEATMAP;
    MC_AUTO mc_backdrop *backdrop = mc_backdrop_new(figure, context);
    if (backdrop == NULL)
        return MC_NO_MEMORY;
    page out = {figure,
                backdrop,
                {sink, context, colored},
                .cell_columns = heat && !colored ? 2 : 1,
                .line_cells = heat && colored ? 2 : 1,
                .left = label_width(&figure->y) + 1};
    out.right = out.left + 1 + figure->x.cells * out.cell_columns;
    const size_t middle = (out.left + out.right + 1) / 2;
    const size_t lines = mc_parts(figure->y.cells, out.line_cells);
    const text_legend legend = legend_of(figure);
    const bool beside =
        legend.count <= lines && out.right + LEGEND_COLUMNS + legend.width < figure->canvas.width;

    if (figure->title != NULL) {
        const mc_shown title = mc_show_within(figure->title, figure->canvas.width);
        write_caption(&out, &title, middle);
    }
    if (figure->y_title.width > 0)
        write_caption(&out, &figure->y_title, out.left);
    write_rule(&out, "┌", "┐", 0);
    for (size_t line = 0; line < lines; line++) {
        write_cells(&out, line);
        if (beside && line < legend.count)
            write_entry(&out, &legend, line, out.right + 2);
        mc_pen_end_line(&out.pen);
    }
    write_rule(&out, "└", "┘", figure->x.tick_count);
    write_x_labels(&out);
    if (figure->x_title.width > 0)
        write_caption(&out, &figure->x_title, middle);
    for (size_t entry = 0; !beside && entry < legend.count; entry++) {
        write_entry(&out, &legend, entry, out.left);
        mc_pen_end_line(&out.pen);
    }
    return out.pen.status;
}

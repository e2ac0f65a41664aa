#include "plot/gnuplot_layers.h"

/* Points shrink once there are more than this, down to half their size. */
static const double uncrowded = 200;

/* A line of more points than this has no marks. */
enum { MOST_MARKS = 40 };

/* Rows of column, row and ink for dots; for cells, of column, row, colour and opacity. */
static void write_points(FILE *script, const mc_figure *figure)
{
    /* On the areas of their own scale, cells are seen only if they are paler. */
    const double paleness = mc_shapes_have(&figure->shapes, MC_LEVEL) ? 0.35 : 0;
    fputs("$data << END\n", script);
    for (const mc_dot *dot = figure->dots; dot != NULL && dot < figure->dots + figure->dot_count;
         dot++)
        fprintf(script, "%zu %zu %d\n", dot->column, dot->row, dot->ink);
    for (size_t row = 0; figure->cells != NULL && row < figure->y.cells; row++)
        for (size_t column = 0; column < figure->x.cells; column++) {
            const mc_ink ink = *mc_figure_cell(figure, column, row);
            fprintf(script, "%zu %zu %u %d\n", column, row,
                    mc_pale(mc_ink_color(&figure->key, ink), paleness), ink == MC_BLANK ? 0 : 255);
        }
    const double count = figure->dots != NULL ? (double)figure->dot_count : INFINITY;
    fprintf(script, "END\ndot = %.2f * mark\n", fmax(0.5, fmin(1, pow(uncrowded / count, 0.25))));
}

/* A position, no farther from the axis than the reach, in cells. */
static double within(const mc_axis *axis, double value, double reach)
{
    return fmax(-0.5 - reach,
                fmin(mc_axis_position(axis, value), (double)axis->cells - 0.5 + reach));
}

/* An area is one polygon, which goes back to its first vertex after each piece. Those trips there
 * and back enclose nothing. */
static void write_vertices(FILE *script, const mc_figure *figure, size_t index)
{
    const mc_shape *shape = &figure->shapes.list[index];
    const bool area = mc_is_area(shape->kind);
    const double reach = area ? 0 : 1e5;
    fprintf(script, "$shape%zu << END\n", index);
    for (size_t i = 0; i < shape->count; i++) {
        const mc_vertex at = shape->vertices[area && isnan(shape->vertices[i].x) ? 0 : i];
        if (!isnan(at.x))
            fprintf(script, "%.2f %.2f", within(&figure->x, at.x, reach),
                    within(&figure->y, at.y, reach));
        fputc('\n', script);
    }
    fputs("END\n", script);
}

static void write_style(FILE *script, const mc_shape *shape)
{
    static const char *const styles[] = {
        [MC_GUIDE] = "lines linewidth 1",
        [MC_DASHES] = "lines linewidth 1.5 dashtype (16,12)",
        [MC_OUTLINE] = "lines linewidth 2.2",
        [MC_CURVE] = "lines linewidth 3.5",
        [MC_RINGS] = "points pointtype 6 pointsize 1.9 * dot linewidth 1.3 * (dot / mark)**2"};
    fprintf(script, " with %s linecolor rgb '#%06x'",
            mc_is_area(shape->kind) ? "filledcurves closed fillstyle solid noborder"
                                    : styles[shape->kind],
            shape->color);
}

static void plot_shapes(FILE *script, const mc_figure *figure, mc_shape_kind kind)
{
    for (size_t i = 0; i < figure->shapes.count; i++) {
        const mc_shape *shape = &figure->shapes.list[i];
        if (shape->kind != kind || shape->count == 0)
            continue;
        fprintf(script, "$shape%zu", i);
        if (kind == MC_CAPTION)
            fprintf(script, " using 1:2:(words_at(%zu)) with labels", MC_SHAPE_NAMES_LINE + i);
        else
            write_style(script, shape);
        fputs(" notitle, " MC_CONTINUED, script);
    }
}

static void write_group_style(FILE *script, const mc_figure *figure, size_t group, const char *size)
{
    static const int shapes[MC_MAX_GROUPS] = {7, 9, 5, 13, 11, 15, 8, 4, 12, 10};
    if (figure->type == MC_LINE && figure->dot_count > MOST_MARKS * mc_max(figure->key.count, 1)) {
        fprintf(script, " with lines linewidth 3 linecolor rgb '#%06x'", mc_group_color(group));
        return;
    }
    fprintf(script, " with %s pointtype %d pointsize %s linecolor rgb '#%06x'",
            figure->type == MC_LINE ? "linespoints linewidth 2.5" : "points",
            figure->dots != NULL ? shapes[group] : shapes[2], size, mc_group_color(group));
}

static void plot_points(FILE *script, const mc_figure *figure)
{
    const bool continuous = figure->key.continuous;
    if (figure->cells != NULL)
        fputs("$data using 1:2:(int($3) >> 16):(int($3) >> 8 & 255):(int($3) & 255):4 "
              "with rgbalpha notitle, " MC_CONTINUED,
              script);
    if (figure->dots != NULL && mc_shapes_have(&figure->shapes, MC_LEVEL))
        fputs("$data using 1:2 with points pointtype 7 pointsize 1.3 * dot linecolor rgb 'white' "
              "notitle, " MC_CONTINUED,
              script);
    if (continuous)
        fprintf(script, "%s with points pointtype 7 pointsize dot palette notitle, " MC_CONTINUED,
                figure->dots != NULL ? "$data using 1:2:3" : "'+' using (-9):(-9):(0)");
    for (size_t group = 0;
         !continuous && figure->dots != NULL && group < mc_max(figure->key.count, 1); group++) {
        fprintf(script, "$data using 1:($3 == %zu ? $2 : NaN)", group);
        write_group_style(script, figure, group, "dot");
        fputs(" notitle, " MC_CONTINUED, script);
    }
}

static void plot_legend(FILE *script, const mc_figure *figure)
{
    for (size_t group = 0; !figure->key.continuous && group < figure->key.count; group++) {
        fputs("keyentry", script);
        write_group_style(script, figure, group, "mark");
        fprintf(script, " title words_at(%zu), " MC_CONTINUED, MC_KEY_NAMES_LINE + group);
    }
    if (figure->mixed)
        fprintf(script,
                "keyentry with points pointtype 5 pointsize mark linecolor rgb '#%06x' "
                "title '(tie)', " MC_CONTINUED,
                mc_ink_color(&figure->key, MC_MIXED));
    for (size_t i = 0; i < figure->shapes.count; i++)
        if (mc_is_in_legend(&figure->shapes.list[i])) {
            fputs("keyentry", script);
            write_style(script, &figure->shapes.list[i]);
            fprintf(script, " title words_at(%zu), " MC_CONTINUED, MC_SHAPE_NAMES_LINE + i);
        }
}

void mc_gnuplot_layers(FILE *script, const mc_figure *figure)
{
    write_points(script, figure);
    for (size_t i = 0; i < figure->shapes.count; i++)
        write_vertices(script, figure, i);
    fputs("plot ", script);
    for (mc_shape_kind kind = 0; kind <= MC_CAPTION; kind++) {
        plot_shapes(script, figure, kind);
        if (kind == MC_GUIDE)
            plot_points(script, figure);
    }
    plot_legend(script, figure);
    fputc('\n', script);
}

/* The gnuplot script. Commands hold only fixed words and numbers, with coordinates in cells. The
 * user's text is in a data block, which gnuplot does not interpret, and is referred to by line. */
#include "plot/gnuplot_layers.h"
#include "plot/legend.h"

#include <string.h>

enum { PIXELS_PER_INCH = 100 };

/* The bar before the text keeps it from ending the block. A tick's label is taken as a format.
 * XML forbids "]]>", which gnuplot does not escape, so an invisible joiner splits it. */
static void write_text(FILE *script, const mc_shown *shown, bool is_format)
{
    fputc('|', script);
    for (const char *next = shown->text; *next != '\0'; next++) {
        fputc(*next, script);
        if (is_format && *next == '%')
            fputc('%', script);
        if (strncmp(next, "]]>", 3) == 0)
            fputs("\u2060", script);
    }
    fputc('\n', script);
}

static void write_texts(FILE *script, const mc_figure *figure)
{
    const mc_shown title = mc_show_within(figure->title != NULL ? figure->title : "",
                                          mc_canvas_letters(figure->canvas, figure->canvas.width));
    fputs("$text << END\n", script);
    write_text(script, &title, false);
    write_text(script, &figure->x_title, false);
    write_text(script, &figure->y_title, false);
    write_text(script, &figure->key_title, false);
    for (size_t i = 0; i < MC_MAX_GROUPS; i++)
        write_text(script, &figure->key.names[i], false);
    for (size_t i = 0; i < MC_MAX_TICKS; i++)
        write_text(script, &figure->x.ticks[i].label, true);
    for (size_t i = 0; i < MC_MAX_TICKS; i++)
        write_text(script, &figure->y.ticks[i].label, true);
    for (size_t i = 0; i < figure->shapes.count; i++)
        write_text(script, &figure->shapes.list[i].name, false);
    fputs("END\nrow_at(n) = $text[n]\nwords_at(n) = row_at(n)[2:]\n", script);
}

/* Each kind of file has its own unit for fonts, marks and lines. */
static double font_in(mc_medium medium, double points)
{
    return points * (medium == MC_PDF ? 16 : medium == MC_SVG ? 14 : 11) / 11;
}

static void write_terminal(FILE *script, mc_canvas canvas)
{
    const double font = canvas.font_size, own = font_in(canvas.medium, font);
    fputs("set encoding utf8\nset terminal ", script);
    if (canvas.medium == MC_PDF)
        fprintf(script, "pdfcairo font 'sans,%.1f' size %zu./%d,%zu./%d", own, canvas.width,
                PIXELS_PER_INCH, canvas.height, PIXELS_PER_INCH);
    else if (canvas.medium == MC_SVG)
        fprintf(script, "svg font 'sans-serif,%.1f' size %zu,%zu", own, canvas.width,
                canvas.height);
    else
        fprintf(script, "pngcairo font 'sans,%.1f' size %zu,%zu", own, canvas.width, canvas.height);
    fprintf(script, " rounded linewidth %.2f noenhanced background '#ffffff'\n",
            font / (canvas.medium == MC_PDF ? 10 : 14));
    fprintf(script, "mark = %.2f\n",
            font * (canvas.medium == MC_PNG   ? 0.11
                    : canvas.medium == MC_PDF ? 0.085
                                              : 0.052));
}

static void write_ticks(FILE *script, char name, const mc_axis *axis, size_t first_label)
{
    if (axis->tick_count == 0) {
        fprintf(script, "unset %ctics\n", name);
        return;
    }
    fprintf(script, "set %ctics out nomirror scale 0.6 (", name);
    for (size_t i = 0; i < axis->tick_count; i++)
        fprintf(script, "%swords_at(%zu) %zu", i > 0 ? ", " MC_CONTINUED : "", first_label + i,
                axis->ticks[i].cell);
    fputs(")\n", script);
}

static bool is_crowded(const mc_axis *axis, size_t letters)
{
    for (size_t i = 1; i < axis->tick_count; i++) {
        const mc_tick *left = &axis->ticks[i - 1], *right = &axis->ticks[i];
        if ((left->label.width + right->label.width) * axis->cells / 2 >
            (right->cell - left->cell) * letters)
            return true;
    }
    return false;
}

static void write_legend(FILE *script, const mc_figure *figure)
{
    static const char *const places[] = {[MC_BESIDE] = "outside right top",
                                         [MC_BELOW] = "below height 1",
                                         [MC_LOWER_LEFT] = "inside left bottom opaque",
                                         [MC_LOWER_RIGHT] = "inside right bottom opaque"};
    const mc_medium medium = figure->canvas.medium;
    const mc_legend_layout layout = mc_lay_out_legend(figure);
    fprintf(script, "set key %s Left reverse samplen %d width 1 spacing %s font ',%.1f'\n",
            places[layout.place], figure->shapes.count > 0 ? 2 : 1, medium == MC_SVG ? "1" : "1.2",
            font_in(medium, layout.font_size));
    if (!figure->key.continuous && figure->key_title.width > 0)
        fprintf(script, "set key title words_at(%d)\n", MC_KEY_TITLE_LINE);
}

static void write_frame(FILE *script, const mc_figure *figure)
{
    fprintf(
        script,
        "set title words_at(%d)\nset xlabel words_at(%d) offset 0,0.4\nset ylabel words_at(%d)\n",
        MC_TITLE_LINE, MC_X_TITLE_LINE, MC_Y_TITLE_LINE);
    fprintf(script, "set xrange [-0.5:%zu.5]\nset yrange [%zu.5:-0.5]\n", figure->x.cells - 1,
            figure->y.cells - 1);
    write_ticks(script, 'x', &figure->x, MC_X_LABELS_LINE);
    write_ticks(script, 'y', &figure->y, MC_Y_LABELS_LINE);
    if (is_crowded(&figure->x, mc_canvas_letters(figure->canvas, figure->canvas.width * 2 / 3)))
        fputs("set xtics rotate by 45 right\n", script);
    fputs("set border front linecolor rgb '#444444'\nset clip two\n", script);
    write_legend(script, figure);
    if (figure->equal)
        fputs("set size ratio -1\n", script);
    fputs(figure->type == MC_HEATMAP    ? "set size square\n"
          : figure->type == MC_SCATTER3 ? "unset border\n"
                                        : "set grid linetype 1 linecolor rgb '#e6e6e6'\n",
          script);
}

/* Over filled contours the scale has their steps. */
static void write_scale(FILE *script, const mc_figure *figure)
{
    const mc_key *key = &figure->key;
    const unsigned step = mc_shapes_have(&figure->shapes, MC_LEVEL) ? MC_LEVELS / MC_CONTOURS : 1;
    fprintf(script, "set cblabel words_at(%d)\n", MC_KEY_TITLE_LINE);
    fprintf(script, "set cbrange [0:%d]\nset palette defined (", MC_LEVELS);
    for (unsigned level = 0; level < MC_LEVELS; level++)
        fprintf(script, "%s%u '#%06x'", level > 0 ? ", " MC_CONTINUED : "", level,
                mc_ink_color(key, (mc_ink)(level / step * step + step / 2)));
    fputs(")\nset cbtics scale 0 (", script);
    for (size_t i = 0; i < key->count; i++)
        fprintf(script, "%swords_at(%zu) %zu", i > 0 ? ", " MC_CONTINUED : "",
                MC_KEY_NAMES_LINE + i, key->count > 1 ? i * MC_LEVELS / MC_BANDS : MC_LEVELS / 2);
    fputs(")\n", script);
}

void mc_gnuplot_script(FILE *script, const mc_figure *figure)
{
    write_terminal(script, figure->canvas);
    write_texts(script, figure);
    write_frame(script, figure);
    if (figure->key.continuous)
        write_scale(script, figure);
    mc_gnuplot_layers(script, figure);
}

#include "plot/legend.h"

/* The letters that an entry takes beside its name, and the pixels of its line for each point. */
enum { SAMPLE_LETTERS = 7 };
static const double line_pixels = 2.2;

/* The most that a legend may take: of the width, of the height below the picture, and of the height
 * inside it. */
static const double most_beside = 0.36, most_below = 0.22, most_inside = 0.45;

/* The shares of the canvas that titles and ticks leave. */
static const double free_width = 0.88, free_height = 0.82;

static const double least_font = 6;

typedef struct {
    double entries, letters; /* those of the longest */
} contents;

static void count_entry(contents *found, const mc_shown *name)
{
    found->entries++;
    found->letters = fmax(found->letters, (double)(name->width + SAMPLE_LETTERS));
}

static contents contents_of(const mc_figure *figure)
{
    contents found = {figure->mixed, SAMPLE_LETTERS};
    for (size_t i = 0; !figure->key.continuous && i < figure->key.count; i++)
        count_entry(&found, &figure->key.names[i]);
    for (size_t i = 0; i < figure->shapes.count; i++)
        if (mc_is_in_legend(&figure->shapes.list[i]))
            count_entry(&found, &figure->shapes.list[i].name);
    return found;
}

/* The share of the canvas's width that an entry takes. */
static double width_share(contents found, mc_canvas canvas)
{
    return found.letters / (double)mc_canvas_letters(canvas, canvas.width);
}

static double height_share(contents found, mc_canvas canvas, mc_legend_place place)
{
    const double columns = place == MC_BELOW ? fmax(1, floor(1 / width_share(found, canvas))) : 1;
    return ceil(found.entries / columns) * line_pixels * canvas.font_size / (double)canvas.height;
}

static bool fits(contents found, mc_canvas canvas, mc_legend_place place)
{
    const double width = width_share(found, canvas), height = height_share(found, canvas, place);
    return place == MC_BELOW    ? width <= 1 && height <= most_below
           : place == MC_BESIDE ? width <= most_beside && height <= free_height
                                : width <= 0.55 && height <= most_inside;
}

/* A model's legend goes below, unless equal axes come out larger with it beside them. */
static mc_legend_place choose_place(const mc_figure *figure, contents found)
{
    const mc_canvas canvas = figure->canvas;
    if (figure->type == MC_ROC || figure->type == MC_PRECISION_RECALL)
        return figure->type == MC_ROC ? MC_LOWER_RIGHT : MC_LOWER_LEFT;
    if (width_share(found, canvas) > 1.3 * most_beside)
        return MC_BELOW;
    if (figure->shapes.count == 0 || figure->type != MC_SCATTER)
        return MC_BESIDE;
    /* The height of equal axes that fill the canvas's width, as a share of its height. */
    const double filling =
        (double)(canvas.width * figure->y.cells) / (double)(canvas.height * figure->x.cells);
    const double beside = fmin(free_height, (free_width - width_share(found, canvas)) * filling);
    const double below =
        fmin(free_height - height_share(found, canvas, MC_BELOW), free_width * filling);
    return figure->equal && beside > below ? MC_BESIDE : MC_BELOW;
}

mc_legend_layout mc_lay_out_legend(const mc_figure *figure)
{
    const contents found = contents_of(figure);
    const mc_legend_place place = choose_place(figure, found);
    mc_canvas canvas = figure->canvas;
    while (canvas.font_size > least_font && !fits(found, canvas, place))
        canvas.font_size *= 0.95;
    return (mc_legend_layout){place, canvas.font_size};
}

#include "plot/plot.h"

#include <stdlib.h>
#include <string.h>

void mc_figure_clear(mc_figure *figure)
{
    free(MC_TAKE(figure->cells));
    free(MC_TAKE(figure->dots));
    mc_shapes_clear(&figure->shapes);
}

void mc_figure_name_axes(mc_figure *figure, mc_shown x, mc_shown y)
{
    const mc_canvas canvas = figure->canvas;
    const size_t across = mc_canvas_letters(canvas, canvas.width);
    const size_t down =
        mc_is_text(canvas.medium) ? across : mc_canvas_letters(canvas, canvas.height);
    figure->x_title = figure->x_label != NULL ? mc_show_within(figure->x_label, across) : x;
    figure->y_title = figure->y_label != NULL ? mc_show_within(figure->y_label, down) : y;
}

mc_status mc_figure_add_cells(mc_figure *figure, mc_context *context)
{
    figure->cells = mc_allocate_raw(figure->y.cells, figure->x.cells, context);
    if (figure->cells == NULL)
        return MC_NO_MEMORY;
    memset(figure->cells, MC_BLANK, figure->y.cells * figure->x.cells);
    return MC_OK;
}

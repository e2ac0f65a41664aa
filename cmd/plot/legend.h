/* Where a file's legend goes, and how large its text is. */
#ifndef MERCER_PLOT_LEGEND_H
#define MERCER_PLOT_LEGEND_H

#include "plot/plot.h"

typedef enum { MC_BESIDE, MC_BELOW, MC_LOWER_LEFT, MC_LOWER_RIGHT } mc_legend_place;

typedef struct {
    mc_legend_place place;
    double font_size; /* in points; less than the figure's if that would crowd out the picture */
} mc_legend_layout;

mc_legend_layout mc_lay_out_legend(const mc_figure *figure);

#endif

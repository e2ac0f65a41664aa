/* The part of a gnuplot script that draws a figure's shapes, points and legend. */
#ifndef MERCER_PLOT_GNUPLOT_LAYERS_H
#define MERCER_PLOT_GNUPLOT_LAYERS_H

#include "plot/plot.h"

/* The lines of the script's block of text, from 1. Its function words_at gives one. */
enum {
    MC_TITLE_LINE = 1,
    MC_X_TITLE_LINE,
    MC_Y_TITLE_LINE,
    MC_KEY_TITLE_LINE,
    MC_KEY_NAMES_LINE,
    MC_X_LABELS_LINE = MC_KEY_NAMES_LINE + MC_MAX_GROUPS,
    MC_Y_LABELS_LINE = MC_X_LABELS_LINE + MC_MAX_TICKS,
    MC_SHAPE_NAMES_LINE = MC_Y_LABELS_LINE + MC_MAX_TICKS
};

/* Continues a command. It follows each element of a list, as gnuplot 6.0.5 cuts a line of more than
 * about 1000 bytes in two. */
#define MC_CONTINUED "\\\n"

/* The script's variable "mark" must be the size of a point. */
void mc_gnuplot_layers(FILE *script, const mc_figure *figure);

#endif

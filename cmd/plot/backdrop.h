/* A figure's shapes as the characters of a picture in text. */
#ifndef MERCER_PLOT_BACKDROP_H
#define MERCER_PLOT_BACKDROP_H

#include "plot/plot.h"

typedef struct {
    const char *mark; /* or NULL */
    uint32_t foreground, background;
    bool ringed, in_front;
    const mc_shown *caption; /* that covers this cell, or NULL */
} mc_backdrop;

/* One for each of the figure's cells, in their order. The caller frees them. */
mc_backdrop *mc_backdrop_new(const mc_figure *figure, mc_context *context);

/* What stands for a shape in a legend. */
mc_backdrop mc_backdrop_sample(const mc_figure *figure, const mc_shape *shape);

/* The shade for a level of a colour scale, in plain text. */
const char *mc_shade_of(mc_ink level);

#endif

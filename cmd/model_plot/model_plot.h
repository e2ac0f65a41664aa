/* Pictures of a model over the items of a file. */
#ifndef MERCER_MODEL_PLOT_MODEL_PLOT_H
#define MERCER_MODEL_PLOT_MODEL_PLOT_H

#include "cli/cli.h"
#include "plot/plot.h"

typedef struct {
    const char *path;
    size_t score; /* from 1; 0 for the default */
    double level; /* of a band; NaN for the default */
    const char *positive;
} model_plot_options;

/* Draws the model in its plane, or for those types of figure its ROC or precision-recall curves. */
mc_status model_plot(cli_session *session, mc_source *source, const model_plot_options *options,
                     mc_figure *figure);

#endif

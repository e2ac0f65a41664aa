/* The one or two columns of a table that a model reads, as the coordinates of a picture. They are
 * in the table's own units, but for dates, which are in years. */
#ifndef MERCER_MODEL_PLOT_PLANE_H
#define MERCER_MODEL_PLOT_PLANE_H

#include "model/model.h"
#include "plot/plot.h"

enum { PLANE_AXES = 2 };

typedef struct {
    size_t position; /* of its column in the training table */
    mc_shown title;
    bool is_date;
} plane_axis;

/* It borrows the model. */
typedef struct {
    mc_model *model;
    size_t dimensions;
    plane_axis axes[PLANE_AXES];
    size_t row_width; /* of a row that every leaf can read */
    bool is_narrow;   /* that has just the axes, and not every column of the table */
    bool nonnegative; /* the kernel refuses a value below 0 */
} model_plane;

/* Fails, saying what to do, unless the model reads one or two columns of numbers. */
mc_status plane_find(model_plane *plane, mc_model *model, mc_context *context);

/* Sets the coordinates of an item of the model's kernel, or of one that is bound to it. That of a
 * gap is NaN. */
void plane_locate(const model_plane *plane, const mc_kernel *kernel, size_t item, double *at);

/* A result of the model at the nodes of an even grid over a window, row after row from the lowest.
 * On one column the grid has one row. The caller frees it. Afterwards the model reads
 * numbers in place of dates. */
gsl_matrix *plane_evaluate(const model_plane *plane, mc_result result, mc_window window,
                           size_t columns, size_t rows, mc_context *context);

/* Node i of so many, which are spread over an extent. */
static inline double plane_node(mc_extent extent, size_t i, size_t count)
{
    const double share = count > 1 ? (double)i / (double)(count - 1) : 0;
    return (1 - share) * extent.low + share * extent.high;
}

#endif

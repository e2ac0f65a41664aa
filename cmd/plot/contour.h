/* Contours of a function of two variables. */
#ifndef MERCER_PLOT_CONTOUR_H
#define MERCER_PLOT_CONTOUR_H

#include "plot/shapes.h"

/* Finite values on an even grid of at least 2 by 2, whose first row is at the lowest y. */
typedef struct {
    gsl_matrix values; /* borrowed */
    mc_extent x, y;
} mc_field;

/* Adds a shape whose pieces are the closed loops around where the field is above a level. Beyond
 * its edges the field goes on as it is there, and a loop closes well outside them. */
mc_status mc_add_contour(mc_shapes *shapes, mc_shape shape, const mc_field *field, double level,
                         mc_context *context);

#endif

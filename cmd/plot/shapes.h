/* What a figure draws besides its points: areas, lines, rings and words, in the units of its axes.
 */
#ifndef MERCER_PLOT_SHAPES_H
#define MERCER_PLOT_SHAPES_H

#include "plot/scales.h"

#include <math.h>

/* They are drawn in this order, and the points come after the guides. */
typedef enum {
    MC_TINT,    /* an area, which plain text leaves out */
    MC_SHADE,   /* an area, which plain text shades */
    MC_LEVEL,   /* an area whose ink is a level of the figure's colour scale */
    MC_GUIDE,   /* a thin line */
    MC_RINGS,   /* around points */
    MC_DASHES,  /* a broken line */
    MC_OUTLINE, /* a solid line */
    MC_CURVE,   /* a thick line; plain text draws any but that of ink 0 with its number */
    MC_CAPTION  /* its name, centred on its one vertex */
} mc_shape_kind;

static inline bool mc_is_area(mc_shape_kind kind)
{
    return kind <= MC_LEVEL;
}

/* One whose x is NaN ends a piece. A piece of an area ends where it began, and runs anticlockwise,
 * or clockwise around a hole. */
typedef struct {
    double x, y;
} mc_vertex;

#define MC_BREAK ((mc_vertex){NAN, NAN})

/* The colour of lines that stand for no group. Text draws them in the terminal's own. */
enum { MC_LINE_COLOR = 0x303030 };

typedef struct {
    mc_shape_kind kind;
    uint32_t color;
    mc_shown name; /* for the legend, if it has a width */
    mc_ink ink;
    mc_vertex *vertices;
    size_t count, capacity;
} mc_shape;

/* All zeros has none. */
typedef struct {
    mc_shape *list;
    size_t count, capacity;
} mc_shapes;

void mc_shapes_clear(mc_shapes *shapes);

/* Begins a shape, whose vertices must be NULL. */
mc_status mc_shapes_add(mc_shapes *shapes, mc_shape shape, mc_context *context);

/* Adds a vertex to the last shape. */
mc_status mc_shapes_extend(mc_shapes *shapes, mc_vertex vertex, mc_context *context);

/* Adds a piece of two vertices to it. */
mc_status mc_shapes_segment(mc_shapes *shapes, mc_vertex from, mc_vertex to, mc_context *context);

bool mc_shapes_have(const mc_shapes *shapes, mc_shape_kind kind);

static inline bool mc_is_in_legend(const mc_shape *shape)
{
    return shape->name.width > 0 && shape->kind != MC_CAPTION;
}

#endif

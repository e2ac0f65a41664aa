/* Marching squares. The grid gets two more nodes on each side: the inner repeats the edge, and the
 * outer is below every level, so that all contours close. */
#include "plot/contour.h"

enum { BORDER = 2, CORNERS = 4 };

/* Node n is in row n / width. Edge 2 n joins it to the next node, and 2 n + 1 to the one above. */
typedef struct {
    const mc_field *field;
    double level;
    size_t width, height;
    size_t *next; /* for each edge, that which the contour crosses next; or 0, which none crosses */
} grid;

static size_t inner_index(size_t index, size_t count)
{
    return mc_min(mc_max(index, BORDER) - BORDER, count - 1);
}

static double value_at(const grid *self, size_t node)
{
    const gsl_matrix *values = &self->field->values;
    const size_t column = node % self->width, row = node / self->width;
    if (column == 0 || row == 0 || column == self->width - 1 || row == self->height - 1)
        return -INFINITY;
    return mc_row(values, inner_index(row, values->size1))[inner_index(column, values->size2)];
}

static double coordinate(mc_extent extent, size_t index, size_t count)
{
    const size_t inner = inner_index(index, count);
    const double share =
        (double)inner / (double)(count - 1) + ((double)index - (double)(inner + BORDER)) / 2;
    return extent.low + share * (extent.high - extent.low);
}

static mc_vertex vertex_at(const grid *self, size_t node)
{
    const mc_field *field = self->field;
    return (mc_vertex){coordinate(field->x, node % self->width, field->values.size2),
                       coordinate(field->y, node / self->width, field->values.size1)};
}

static mc_vertex crossing(const grid *self, size_t edge)
{
    const size_t first = edge / 2, second = first + (edge % 2 == 0 ? 1 : self->width);
    const double a = value_at(self, first), b = value_at(self, second);
    const double share = isfinite(b - a) ? (self->level - a) / (b - a) : 0.5;
    const mc_vertex from = vertex_at(self, first), to = vertex_at(self, second);
    return (mc_vertex){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

/* Goes anticlockwise around the square above and to the right of a node. A contour runs from where
 * that leaves the area to where it next enters. */
static void link_square(const grid *self, const bool *above, size_t node)
{
    const size_t up = node + self->width;
    const bool inside[] = {above[node], above[node + 1], above[up + 1], above[up]};
    const size_t edges[] = {2 * node, 2 * (node + 1) + 1, 2 * up, 2 * node + 1};
    for (size_t from = 0; from < CORNERS; from++) {
        if (!inside[from] || inside[(from + 1) % CORNERS])
            continue;
        size_t to = from + 1;
        while (!inside[(to + 1) % CORNERS])
            to++;
        self->next[edges[from]] = edges[to % CORNERS];
    }
}

/* Adds the loop that crosses an edge, and forgets it. */
static mc_status follow_loop(const grid *self, size_t edge, mc_shapes *shapes, mc_context *context)
{
    while (edge != 0) {
        MC_TRY(mc_shapes_extend(shapes, crossing(self, edge), context));
        const size_t next = self->next[edge];
        self->next[edge] = 0;
        edge = next;
    }
    return mc_shapes_extend(shapes, MC_BREAK, context);
}

mc_status mc_add_contour(mc_shapes *shapes, mc_shape shape, const mc_field *field, double level,
                         mc_context *context)
{
    const size_t width = field->values.size2 + 2 * BORDER;
    const size_t height = field->values.size1 + 2 * BORDER, nodes = width * height;
    MC_AUTO size_t *next = mc_allocate(2 * nodes, sizeof *next, context);
    MC_AUTO bool *above = mc_allocate(nodes, sizeof *above, context);
    MC_TRY(next != NULL && above != NULL ? mc_shapes_add(shapes, shape, context) : MC_NO_MEMORY);
    const grid self = {field, level, width, height, next};
    for (size_t node = 0; node < nodes; node++)
        above[node] = value_at(&self, node) > level;
    /* A square that wraps around the end of a row has only outer nodes. */
    for (size_t node = 0; node + width + 1 < nodes; node++)
        link_square(&self, above, node);
    for (size_t edge = 0; edge < 2 * nodes; edge++)
        if (next[edge] != 0)
            MC_TRY(follow_loop(&self, edge, shapes, context));
    return MC_OK;
}

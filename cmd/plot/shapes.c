#include "plot/shapes.h"

#include <stdlib.h>

void mc_shapes_clear(mc_shapes *shapes)
{
    for (size_t i = 0; i < shapes->count; i++)
        free(shapes->list[i].vertices);
    free(shapes->list);
    *shapes = (mc_shapes){0};
}

mc_status mc_shapes_add(mc_shapes *shapes, mc_shape shape, mc_context *context)
{
    MC_TRY(mc_reserve(&shapes->list, &shapes->capacity, shapes->count + 1, sizeof shape, context));
    shapes->list[shapes->count++] = shape;
    return MC_OK;
}

mc_status mc_shapes_extend(mc_shapes *shapes, mc_vertex vertex, mc_context *context)
{
    mc_shape *last = &shapes->list[shapes->count - 1];
    MC_TRY(mc_reserve(&last->vertices, &last->capacity, last->count + 1, sizeof vertex, context));
    last->vertices[last->count++] = vertex;
    return MC_OK;
}

mc_status mc_shapes_segment(mc_shapes *shapes, mc_vertex from, mc_vertex to, mc_context *context)
{
    MC_TRY(mc_shapes_extend(shapes, from, context));
    MC_TRY(mc_shapes_extend(shapes, to, context));
    return mc_shapes_extend(shapes, MC_BREAK, context);
}

bool mc_shapes_have(const mc_shapes *shapes, mc_shape_kind kind)
{
    for (size_t i = 0; i < shapes->count; i++)
        if (shapes->list[i].kind == kind)
            return true;
    return false;
}

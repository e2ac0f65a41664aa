#include "tune/space.h"

#include <stdlib.h>

void mc_space_clear(mc_space *space)
{
    for (size_t i = 0; i < space->leaf_count; i++) {
        gsl_matrix_free(space->leaves[i].base);
        free(space->leaves[i].links);
    }
    free(space->leaves);
    free(space->coordinates);
    free(space->starts);
    *space = (mc_space){0};
}

mc_status mc_space_add(mc_space *space, mc_coordinate coordinate, size_t count, mc_context *context)
{
    MC_TRY(mc_reserve(&space->coordinates, &space->capacity, space->count + count,
                      sizeof coordinate, context));
    while (count-- > 0)
        space->coordinates[space->count++] = coordinate;
    return MC_OK;
}
